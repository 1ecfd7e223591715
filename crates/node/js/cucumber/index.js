'use strict'
// The module `@cucumber/cucumber`: what support code imports from cucumber-js 12.
const { DataTable } = require('../data-table.js')
const { callerOf } = require('../places.js')
const registry = require('../registry.js')

const STATUSES = ['UNKNOWN', 'PASSED', 'SKIPPED', 'PENDING', 'UNDEFINED', 'AMBIGUOUS', 'FAILED']

/** @param {string | RegExp} pattern @param {any} options @param {any} [code] */
function defineStep(pattern, options, code) {
  registry.assertOpen('defineStep')
  if (code === undefined) [options, code] = [{}, options]
  if (typeof pattern !== 'string' && !(pattern instanceof RegExp)) throw new TypeError('a step needs a string or a regex first')
  registry.steps.push({ pattern, ...checked('a step', options, code), cucumber: true, place: callerOf(defineStep) })
}

/** @param {string} keyword */
function hookDefiner(keyword) {
  /** @param {any} options tags, or an object @param {any} [code] */
  return function define(options, code) {
    registry.assertOpen(keyword)
    if (code === undefined) [options, code] = [{}, options]
    if (typeof options === 'string') options = { tags: options }
    const hooks = keyword.endsWith('All') ? registry.runHooks : registry.hooks
    hooks.push({ keyword, ...checked(keyword, options, code), place: callerOf(define) })
  }
}

/** @param {string} name @param {any} options @param {any} code */
function checked(name, options, code) {
  if (typeof code !== 'function') throw new TypeError(`${name} needs a function last`)
  if (typeof options !== 'object' || options === null) throw new TypeError(`the options of ${name} must be an object`)
  if (options.tags != null && typeof options.tags !== 'string') throw new TypeError(`the tags of ${name} must be a string`)
  if (options.timeout != null && typeof options.timeout !== 'number') throw new TypeError(`the timeout of ${name} must be a number`)
  return { options, code }
}

/** @param {{ name: string, regexp: string | RegExp | (string | RegExp)[], transformer?: Function, preferForRegexpMatch?: boolean }} type */
function defineParameterType({ name, regexp, transformer = (/** @type {string} */ text) => text, preferForRegexpMatch = false }) {
  registry.assertOpen('defineParameterType')
  const regexes = [regexp].flat().map((regex) => {
    if (typeof regex === 'string') return regex
    if (!(regex instanceof RegExp)) throw new TypeError('the regexp of a parameter type must be a regex, a string, or an array of them')
    if (/[gimy]/.test(regex.flags)) throw new TypeError(`the regexp of a parameter type cannot have the flags "${regex.flags}"`)
    return regex.source
  })
  const place = callerOf(defineParameterType)
  registry.parameterTypes.push({ name: String(name ?? ''), regexes, transformer, preferred: preferForRegexpMatch, place })
}

function setParallelCanAssign() {
  registry.cucumber.restrictsParallel = true
  registry.diagnostics.push({
    severity: 'warning',
    code: 'cucumber-js-not-honoured',
    message: 'setParallelCanAssign() is not honoured, so neither is cucumber-js\'s "parallel"',
    suggestion: 'tag the scenarios that must run alone @serial, and set max-parallel in candor.toml',
    ...callerOf(setParallelCanAssign),
  })
}

class World {
  /** @param {{ attach: Function, log: Function, link: Function, parameters: unknown }} options */
  constructor({ attach, log, link, parameters }) {
    Object.assign(this, { attach, log, link, parameters })
  }
}
registry.cucumber.World = World

/** Stands for whatever `find` gives at the moment of each use. @param {() => any} find */
function standIn(find) {
  return new Proxy(
    {},
    {
      get: (_, key) => Reflect.get(find(), key),
      set: (_, key, value) => Reflect.set(find(), key, value),
      has: (_, key) => key in find(),
      deleteProperty: (_, key) => Reflect.deleteProperty(find(), key),
      ownKeys: () => Reflect.ownKeys(find()),
      getPrototypeOf: () => Reflect.getPrototypeOf(find()),
      getOwnPropertyDescriptor: (_, key) => Reflect.getOwnPropertyDescriptor(find(), key),
    },
  )
}

/** @template T @param {Promise<T>} promise @param {number} ms @param {string} [message] @returns {Promise<T>} */
function wrapPromiseWithTimeout(promise, ms, message) {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => reject(new Error(message || `the action did not end within ${ms} ms`)), ms)
    promise.then(resolve, reject).finally(() => clearTimeout(timer))
  })
}

/** Lets a file that defines a formatter load. Formatters never run, and planning says so where one is configured. */
class Formatter {}

module.exports = {
  version: '12.9.0',
  defineStep,
  Given: defineStep,
  When: defineStep,
  Then: defineStep,
  Before: hookDefiner('Before'),
  After: hookDefiner('After'),
  BeforeStep: hookDefiner('BeforeStep'),
  AfterStep: hookDefiner('AfterStep'),
  BeforeAll: hookDefiner('BeforeAll'),
  AfterAll: hookDefiner('AfterAll'),
  defineParameterType,
  // Its name in Cucumber's compatibility kit.
  ParameterType: defineParameterType,
  setDefaultTimeout: (/** @type {number} */ ms) => void (registry.cucumber.timeoutMs = ms),
  setWorldConstructor: (/** @type {Function} */ constructor) => void (registry.cucumber.World = constructor),
  setDefinitionFunctionWrapper: (/** @type {any} */ wrapper) => void (registry.cucumber.wrapper = wrapper),
  setParallelCanAssign,
  parallelCanAssignHelpers: { atMostOnePicklePerTag: () => () => true },
  World,
  world: standIn(() => require('./world.js').currentWorld()),
  context: standIn(() => require('./world.js').runContext),
  DataTable,
  Status: Object.fromEntries(STATUSES.map((status) => [status, status])),
  wrapPromiseWithTimeout,
  Formatter,
  JsonFormatter: Formatter,
  ProgressFormatter: Formatter,
  SummaryFormatter: Formatter,
  formatterHelpers: {},
}
