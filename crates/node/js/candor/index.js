'use strict'
// The module `candor`. Its types are in candor.d.ts.
const { DataTable } = require('../data-table.js')
const { callerOf } = require('../places.js')
const registry = require('../registry.js')
const { ADAPTER, GROUP, HOOK, STEP_OPTIONS, check } = require('./shapes.js')

/** @import * as candor from 'candor' */

/** @param {string | RegExp} pattern @param {any} options @param {any} [code] */
function step(pattern, options, code) {
  registry.assertOpen('step')
  if (code === undefined) [options, code] = [{}, options]
  if (typeof pattern !== 'string' && !(pattern instanceof RegExp)) throw new TypeError('step() needs a string or a regex first')
  if (typeof code !== 'function') throw new TypeError('step() needs a function last')
  check('step()', options, STEP_OPTIONS)
  registry.steps.push({ pattern, options, code, cucumber: false, place: callerOf(step) })
}

/** @param {candor.Hook} definition */
function hook(definition) {
  registry.assertOpen('hook')
  check('hook()', definition, HOOK)
  if (!definition.before && !definition.after) throw new TypeError('hook() needs "before", "after" or both')
  registry.hooks.push({ ...definition, place: callerOf(hook) })
}

/** @param {candor.Group} definition */
function group(definition) {
  registry.assertOpen('group')
  check('group()', definition, GROUP)
  registry.groups.push({ ...definition, place: callerOf(group) })
}

/** @param {candor.Adapter} definition */
function adapter(definition) {
  registry.assertOpen('adapter')
  check('adapter()', definition, ADAPTER)
  registry.adapters.push({ ...definition, place: callerOf(adapter) })
}

/** @param {'no-answer' | 'not-attempted'} kind @param {string} message @returns {Error} */
const faultError = (kind, message) => new (require('../faults.js').FaultError)({ kind, message: String(message) })
const noAnswer = (/** @type {string} */ message) => faultError('no-answer', message)
const notAttempted = (/** @type {string} */ message) => faultError('not-attempted', message)

module.exports = { step, hook, group, adapter, noAnswer, notAttempted, DataTable }
