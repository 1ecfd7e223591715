'use strict'
// The registry as plain data, which is all that planning sees.
const registry = require('./registry.js')

/** @import { CucumberHook, Placed, Step } from './registry.js' */
/** @import * as candor from 'candor' */

/** Stands for cucumber-js's "no timeout". */
const WEEK_MS = 7 * 24 * 3600 * 1000

function describeRegistry() {
  const taken = new Set(registry.hooks.flatMap((hook) => ('code' in hook ? [] : [hook.name])))
  return {
    steps: registry.steps.map(describeStep),
    parameterTypes: registry.parameterTypes.map(({ name, regexes, place }) => ({ name, regexes, place })),
    hooks: registry.hooks.map((hook) => ('code' in hook ? describeCucumberHook(hook, taken) : describeHook(hook))),
    runHooks: registry.runHooks.map((hook) => describeCucumberHook(hook, taken)),
    groups: registry.groups.map(({ label, place, features, baseUrl, adapters = [], timeoutMs }) => {
      return { label, place, features, baseUrl, timeoutMs, adapters: adapters.map((adapter) => describeAdapter({ ...adapter, place })) }
    }),
    adapters: registry.adapters.map(describeAdapter),
  }
}

/** @param {Step} step */
function describeStep({ pattern, code, options, cucumber, place }) {
  const matched = typeof pattern === 'string' ? { pattern } : { pattern: pattern.source, flags: pattern.flags }
  if (cucumber) {
    // The last parameter of a function that is not async may be a callback.
    const arity = code.constructor.name === 'AsyncFunction' ? code.length : Math.max(code.length - 1, 0)
    return { ...matched, place, cucumber, arity, timeoutMs: cucumberTimeout(options) }
  }
  const { svo, ...declared } = options
  return { ...matched, place, ...declared, ...svo, arity: Math.max(code.length - 1, 0) }
}

/** @param {Placed & candor.Hook} hook */
function describeHook({ before, after, ...declared }) {
  return { ...declared, hasBefore: Boolean(before), hasAfter: Boolean(after) }
}

/** @param {CucumberHook} hook @param {Set<string>} taken */
function describeCucumberHook({ keyword, options, place }, taken) {
  const wanted = String(options.name || `${keyword} (${place?.file}:${place?.line})`)
  let name = wanted
  for (let n = 2; taken.has(name); n++) name = `${wanted} #${n}`
  taken.add(name)
  return {
    name,
    place,
    cucumber: true,
    global: true,
    tags: options.tags || undefined,
    perStep: keyword.endsWith('Step'),
    hasBefore: keyword.startsWith('Before'),
    hasAfter: keyword.startsWith('After'),
    timeoutMs: cucumberTimeout(options),
  }
}

/** @param {Record<string, any>} options */
function cucumberTimeout(options) {
  const ms = Number(options.timeout ?? registry.cucumber.timeoutMs)
  return ms >= 0 ? Math.min(Math.ceil(ms), WEEK_MS) : WEEK_MS
}

/** @param {Placed & candor.Adapter} adapter */
function describeAdapter({ name, type, place, abilities = [], capture = {}, timeoutMs }) {
  const kinds = Object.entries(capture).map(([name, { drains = false }]) => ({ name, drains }))
  return { name, type, place, abilities, capture: kinds, timeoutMs }
}

module.exports = { describeRegistry, describeAdapter }
