'use strict'
// Whatever user code throws, as a fault that Candor can report.
const { existsSync, readFileSync } = require('node:fs')
const path = require('node:path')
const { inspect, types } = require('node:util')
const { givenPlace, isOurs, placeInFrames } = require('./places.js')
const { workingFolder } = require('./setup.js')

/** @import { Fault, Place } from './wire' */

const MAX_TEXT = 64 * 1024

/** An error that knows which fault it is. */
class FaultError extends Error {
  /** @param {Fault} fault */
  constructor(fault) {
    super(fault.message)
    this.fault = fault
  }
}

/** @param {any} thrown @returns {Fault} */
function toFault(thrown) {
  if (!(thrown instanceof Error) && !types.isNativeError(thrown)) {
    return { kind: 'wrong', message: bounded(typeof thrown === 'string' ? thrown : `threw ${show(thrown)}`) }
  }
  /** @type {Error & { expected?: unknown, actual?: unknown, matcherResult?: any }} */
  const error = thrown
  const frames = String(error.stack).split('\n').filter(isUsersFrame)
  const place = givenPlace(error) ?? placeInFrames(frames)
  const stack = frames.length > 0 ? frames.join('\n') : undefined
  if (error instanceof FaultError) return { place, stack, ...error.fault }
  const { expected, actual } = error.matcherResult ?? error
  const compared = expected !== undefined && !isBareAssertion(error) && { expected: shown(expected), actual: shown(actual) }
  return { kind: 'wrong', message: bounded(messageOf(error, place)), ...compared, place, stack }
}

/** @param {string} line */
const isUsersFrame = (line) => /^\s+at /.test(line) && !isOurs(line) && !/[( ]node:|<anonymous>\)$/.test(line)

/** `assert(false)`, whose "expected true" says nothing. @param {any} error */
const isBareAssertion = (error) => error.code === 'ERR_ASSERTION' && error.operator === '==' && error.expected === true

/** @param {any} error @param {Place | undefined} place */
function messageOf(error, place) {
  // Node quotes the expression from the file on disk, at a position that holds only for the compiled code.
  const source = place && /\.[cm]?tsx?$/.test(place.file) && path.resolve(workingFolder, place.file)
  if (isBareAssertion(error) && error.generatedMessage && source && existsSync(source)) {
    const line = readFileSync(source, 'utf8').split('\n')[place.line - 1]
    return `The expression evaluated to a falsy value:\n\n  ${line?.trim()}`
  }
  const chain = []
  for (let link = error; link != null && chain.length < 5; link = link.cause ?? link.errors?.[0]) chain.push(headline(link))
  return chain.join('\ncaused by: ')
}

/** @param {any} error */
function headline(error) {
  if (typeof error.message !== 'string') return show(error)
  const message = error.message.trimEnd()
  if (!message) return String(error.name)
  return !error.name || error.name === 'Error' || error.name === 'AssertionError' ? message : `${error.name}: ${message}`
}

/** @param {unknown} value */
const show = (value) => inspect(value, { depth: 6, sorted: true, maxStringLength: null })

/** @param {unknown} value */
const shown = (value) => bounded(show(value))

/** @param {string} text */
const bounded = (text) => (text.length > MAX_TEXT ? `${text.slice(0, MAX_TEXT)}… (${text.length} characters in all)` : text)

module.exports = { FaultError, toFault, show }
