'use strict'
// What the step files registered, in order. Candor refers to entries by index.

/** @import { Diagnostic, Place } from './wire' */
/** @import * as candor from 'candor' */

/**
 * @typedef {{ place?: Place }} Placed
 * @typedef {Placed & { code: Function, options: Record<string, any>, wrapped?: Function, arity?: number }} Code
 * @typedef {Code & { pattern: string | RegExp, cucumber: boolean }} Step
 * @typedef {Code & { keyword: string }} CucumberHook
 * @typedef {Placed & { name: string, regexes: string[], transformer: Function, preferred: boolean }} ParameterType
 */

const registry = {
  /** @type {Step[]} */
  steps: [],
  /** @type {((Placed & candor.Hook) | CucumberHook)[]} */
  hooks: [],
  /** `BeforeAll` and `AfterAll`. @type {CucumberHook[]} */
  runHooks: [],
  /** @type {ParameterType[]} */
  parameterTypes: [],
  /** @type {(Placed & candor.Group)[]} */
  groups: [],
  /** @type {(Placed & candor.Adapter)[]} */
  adapters: [],
  /** @type {Diagnostic[]} */
  diagnostics: [],
  cucumber: {
    timeoutMs: 5000,
    /** @type {any} */
    World: undefined,
    /** @type {Record<string, unknown>} */
    worldParameters: {},
    /** @type {((code: Function, options: unknown) => Function) | undefined} */
    wrapper: undefined,
    /** `setParallelCanAssign` was called. */
    restrictsParallel: false,
  },
  closed: false,

  /** @param {string} name the function that was called */
  assertOpen(name) {
    if (registry.closed) throw new Error(`${name}() was called after the step files had loaded; call it at the top level`)
  },
}

module.exports = registry
