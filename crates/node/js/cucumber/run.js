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
  const values = convertArguments(definition, request.arguments, world)
  if (Array.isArray(values)) return invoke(definition, world, withBlock(values, request))
  return values.then((given) => invoke(definition, world, withBlock(given, request)))
}

/** @param {unknown[]} values @param {StepRequest} request */
const withBlock = (values, { block }) => (block ? [...values, ...blockArguments(block)] : values)

/** @param {CucumberHook} definition @param {HookRequest} request @param {Scenario} scenario */
function hook(definition, request, scenario) {
  return invoke(definition, worldOf(scenario), [hookArgument(request, scenario)])
}

/** @param {CucumberHook} definition */
async function runHook(definition) {
  await invoke(definition, runContext, [])
  return {}
}

/** @param {Code} definition @param {unknown} self @param {unknown[]} values @returns {Returned | Promise<Returned>} */
function invoke(definition, self, values) {
  const code = (definition.wrapped ??= cucumber.wrapper?.(definition.code, definition.options.wrapperOptions) ?? definition.code)
  if ((definition.arity ??= definition.code.length) !== values.length + 1) {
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
function hookArgument({ step, outcome }, scenario) {
  const { id, info, errors } = scenario
  const pickle = () => featureMessages(scenario).pickles[info.line]
  const argument = {
    testCaseStartedId: String(id),
    get gherkinDocument() {
      return featureMessages(scenario).gherkinDocument
    },
    get pickle() {
      return pickle()
    },
  }
  if (step !== null) {
    Object.defineProperty(argument, 'pickleStep', { enumerable: true, get: () => pickle().steps[step] })
    Object.assign(argument, { testStepId: `${id}-${step}` })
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

/** The Cucumber messages of a feature file, with its pickles by line. @param {Scenario} scenario */
function featureMessages({ info: { file }, revision }) {
  if (latest.file !== file || latest.revision !== revision) latest = { file, revision, ...askNow({ feature: file }) }
  return latest
}

module.exports = { step, hook, runHook }
