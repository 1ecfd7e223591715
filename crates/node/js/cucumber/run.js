'use strict'
// cucumber-js's rules for what steps and hooks get and may return.
const { convertArguments } = require('../arguments.js')
const { askNow } = require('../channel.js')
const { blockArguments } = require('../data-table.js')
const { cucumber } = require('../registry.js')
const { runContext, worldOf } = require('./world.js')

/** @import { HookRequest, Returned, StepRequest } from '../wire' */
/** @import { Code, CucumberHook, Step } from '../registry.js' */
/** @import { Scenario } from '../scenario.js' */

/** @param {Step} definition @param {StepRequest} request @param {Scenario} scenario */
function step(definition, request, scenario) {
  const world = worldOf(scenario)
  const call = (/** @type {unknown[]} */ values) => invoke(definition, world, [...values, ...blockArguments(request.block)])
  const values = convertArguments(definition, request.arguments, world)
  return Array.isArray(values) ? call(values) : values.then(call)
}

/** @param {CucumberHook} definition @param {HookRequest} request @param {Scenario} scenario */
function hook(definition, request, scenario) {
  return invoke(definition, worldOf(scenario), [hookArgument(request, scenario)])
}

/** @param {CucumberHook} definition */
async function runHook(definition) {
  await invoke(definition, runContext, [])
  return {}
}

/** @type {WeakMap<Code, Function>} */
const wrapped = new WeakMap()

/** @param {Code} definition @param {unknown} self @param {unknown[]} values @returns {Returned | Promise<Returned>} */
function invoke(definition, self, values) {
  const { wrapper } = cucumber
  if (wrapper && !wrapped.has(definition)) wrapped.set(definition, wrapper(definition.code, definition.options.wrapperOptions))
  const code = wrapped.get(definition) ?? definition.code
  if (definition.code.length !== values.length + 1) {
    const returned = code.apply(self, values)
    return isPromise(returned) ? Promise.resolve(returned).then(toReturned) : toReturned(returned)
  }
  /** @type {(error: unknown, returned: unknown) => void} */
  let callback = () => {}
  const called = new Promise((resolve, reject) => (callback = (error, returned) => (error == null ? resolve(returned) : reject(error))))
  if (isPromise(code.call(self, ...values, callback))) {
    const message = 'the function takes a callback and also returns a promise: drop its last parameter, or return no promise'
    throw Object.assign(new Error(message), { place: definition.place })
  }
  return called.then(toReturned)
}

/** @param {any} value */
const isPromise = (value) => typeof value?.then === 'function'

/** @param {unknown} returned @returns {Returned} */
const toReturned = (returned) => (returned === 'pending' || returned === 'skipped' ? { status: returned } : {})

/** @param {HookRequest} request @param {Scenario} scenario */
function hookArgument({ step, outcome }, { info, errors }) {
  const pickle = () => featureMessages(info).pickles[info.line]
  const argument = {
    testCaseStartedId: String(info.id),
    get gherkinDocument() {
      return featureMessages(info).gherkinDocument
    },
    get pickle() {
      return pickle()
    },
  }
  if (step !== null) {
    Object.defineProperty(argument, 'pickleStep', { enumerable: true, get: () => pickle().steps[step] })
    Object.assign(argument, { testStepId: `${info.id}-${step}` })
  }
  if (!outcome) return argument
  const { status, error: fault, duration_ms: ms } = outcome
  const error = fault ? (errors.at(-1) ?? new Error(fault.message)) : undefined
  const result = {
    status: status === 'error' || status === 'incomplete' ? 'FAILED' : status.toUpperCase(),
    duration: { seconds: Math.floor(ms / 1000), nanos: Math.floor((ms % 1000) * 1e6) },
    ...(fault && {
      message: [fault.message, fault.stack].filter(Boolean).join('\n'),
      exception: { type: Object(error).name ?? 'Error', message: Object(error).message ?? fault.message, stackTrace: fault.stack },
    }),
  }
  return Object.assign(argument, { result, error }, step === null && { willBeRetried: false })
}

/** Scenarios come file by file, so one is enough to keep. */
let latest = { file: '', revision: /** @type {symbol | undefined} */ (undefined), gherkinDocument: {}, pickles: /** @type {Record<number, any>} */ ({}) }

/** The Cucumber messages of a feature file, with its pickles by line. @param {Scenario['info']} info */
function featureMessages({ file, revision }) {
  if (latest.file !== file || latest.revision !== revision) latest = { file, revision, ...askNow({ feature: file }) }
  return latest
}

module.exports = { step, hook, runHook }
