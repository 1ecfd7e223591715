'use strict'
// What users may pass to `candor`, and what their `start` may return. A misspelt key is an error, never ignored.
const { inspect } = require('node:util')

/** Throws if the value does not fit. @typedef {(value: any, name: string) => void} Shape */

/** @param {string} wanted @param {(value: any) => boolean} fits @returns {Shape} */
const is = (wanted, fits) => (value, name) => {
  if (!fits(value)) throw new TypeError(`${name} must be ${wanted}, not ${inspect(value, { depth: 0 })}`)
}

const text = is('a string', (value) => typeof value === 'string' && value !== '')
const flag = is('true or false', (value) => typeof value === 'boolean')
const code = is('a function', (value) => typeof value === 'function')
const count = is('a whole number from 1', (value) => Number.isSafeInteger(value) && value >= 1)
const object = is('an object', (value) => typeof value === 'object' && value !== null && !Array.isArray(value))
const anything = () => {}
/** @param {string[]} choices */
const oneOf = (...choices) => is(`one of ${choices.join(', ')}`, (value) => choices.includes(value))

/** @param {Shape} item @returns {Shape} */
const listOf = (item) => (list, name) => {
  is('an array', Array.isArray)(list, name)
  for (const [index, value] of list.entries()) item(value, `${name}[${index}]`)
}

/** @param {Shape} item @returns {Shape} */
const recordOf = (item) => (record, name) => {
  object(record, name)
  for (const [key, value] of Object.entries(record)) item(value, `${name}.${key}`)
}

/** @param {Record<string, Shape>} required @param {Record<string, Shape>} optional @returns {Shape} */
const fields = (required, optional) => (given, name) => {
  object(given, name)
  const all = { ...required, ...optional }
  const unknown = Object.keys(given).find((key) => !Object.hasOwn(all, key))
  if (unknown) throw new TypeError(`${name} has no key "${unknown}"; its keys are ${Object.keys(all).join(', ')}`)
  for (const [key, shape] of Object.entries(all)) {
    if (key in required || given[key] !== undefined) shape(given[key], `${name}.${key}`)
  }
}

const texts = listOf(text)

const STEP_OPTIONS = fields(
  {},
  {
    interface: text,
    svo: fields({}, { subject: count, verb: text, object: count }),
    class: oneOf('action', 'assertion', 'navigation', 'message'),
    needs: texts,
    provides: texts,
    timeoutMs: count,
    help: text,
    example: text,
  },
)

const HOOK = fields(
  { name: text },
  { before: code, after: code, global: flag, tags: text, requiresSerial: flag, provides: texts, timeoutMs: count },
)

const ADAPTER = fields(
  { name: text, type: text, provision: code },
  { abilities: texts, release: code, capture: recordOf(fields({ take: code }, { drains: flag })), timeoutMs: count },
)

const GROUP = fields({ label: text }, { features: texts, baseUrl: text, adapters: listOf(ADAPTER), start: code, timeoutMs: count })

const STARTED_ADAPTER = fields({ name: text }, { type: text, abilities: texts, capture: texts, data: anything })

const STARTED = fields({}, { stop: code, baseUrl: text, data: anything, adapters: listOf(STARTED_ADAPTER) })

const TIMING = fields({}, { deadlineMs: is('a whole number', (ms) => Number.isSafeInteger(ms) && ms >= 0), intervalMs: count })

/** @param {string} name @param {unknown} value @param {Shape} shape */
const check = (name, value, shape) => shape(value, name)

module.exports = { STEP_OPTIONS, HOOK, ADAPTER, GROUP, STARTED, TIMING, check }
