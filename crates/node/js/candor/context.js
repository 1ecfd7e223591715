'use strict'
// `ctx`. Its own properties are the user's; Candor's parts are on its prototype, where they cannot be overwritten.
const { callOf, scopes } = require('../calls.js')
const { ask } = require('../channel.js')
const { blockArguments } = require('../data-table.js')
const { encodeEvidence } = require('../evidence.js')
const { FaultError, show } = require('../faults.js')
const { currentTiming, pollUntil, withTiming } = require('./timing.js')

/** @import { Scenario } from '../scenario.js' */
/** @import * as candor from 'candor' */

/** @param {Scenario} scenario */
function contextOf(scenario) {
  /** @param {string} name @param {() => unknown} get */
  const define = (name, get) => {
    const prototype = Object.getPrototypeOf(scenario.ctx)
    const set = () => {
      throw new TypeError(`ctx.${name} belongs to Candor and cannot be replaced`)
    }
    if (!Object.hasOwn(prototype, name)) Object.defineProperty(prototype, name, { get, set })
  }
  if (!scenario.ctx) {
    scenario.ctx = Object.create({})
    for (const [name, get] of Object.entries(candorsParts(scenario))) define(name, get)
  }
  // A live session gains interfaces as it goes.
  for (const name of ['web', ...scenario.info.needs.map((need) => need.interface)]) define(name, () => capabilityOf(scenario, name))
  return scenario.ctx
}

/** @param {Scenario} scenario @returns {Record<string, () => unknown>} */
function candorsParts(scenario) {
  /** @param {string} name @param {unknown} value */
  const bind = (name, value) => {
    if (!/^\p{L}[\p{L}\p{N}_]*$/u.test(name)) throw new TypeError(`${show(name)} is not a name that a binding can have`)
    const call = callOf(scenario)
    call?.tell({ bind: [name, String(value)] })
    if (call) scenario.bindings[name] = String(value)
  }
  /** @type {candor.Context['capture']} */
  const capture = (regex, text) => {
    const match = new RegExp(regex).exec(text)
    if (!match) throw new FaultError({ kind: 'wrong', message: `the text does not match ${regex}`, expected: String(regex), actual: show(text) })
    const groups = Object.entries(match.groups ?? {}).filter(([, value]) => value !== undefined)
    for (const [name, value] of groups) bind(name, value)
    return Object.fromEntries(groups)
  }
  /** @type {candor.Context['attach']} */
  const attach = (kind, data, options) => callOf(scenario)?.tell({ attach: [String(kind), encodeEvidence({ ...options, data })] })
  return {
    seed: () => scenario.info.seed,
    group: () => scenario.info.group ?? undefined,
    bindings: () => Object.freeze({ ...scenario.bindings }),
    step: () => describeStep(scenario),
    timing: () => {
      const { deadlineMs, intervalMs } = currentTiming()
      return Object.freeze({ deadlineMs, intervalMs })
    },
    capability: () => (/** @type {string} */ name, /** @type {string=} */ subject) => capabilityOf(scenario, name, subject),
    bind: () => bind,
    capture: () => capture,
    attach: () => attach,
    run: () => (/** @type {string} */ text) => runText(scenario, text),
    withTiming: () => withTiming,
    pollUntil: () => pollUntil,
  }
}

/** @param {Scenario} scenario */
function stepRequest(scenario) {
  const request = callOf(scenario)?.request
  return request?.op === 'step' ? request : undefined
}

/** @param {Scenario} scenario @returns {candor.StepInfo | undefined} */
function describeStep(scenario) {
  const { about, block } = stepRequest(scenario) ?? {}
  if (!about) return undefined
  const [argument] = blockArguments(block)
  return Object.freeze({
    keyword: about.keyword.trim(),
    text: about.text,
    subject: about.subject ?? undefined,
    interface: about.need?.interface,
    ...(typeof argument === 'string' ? { docString: argument } : argument && { table: argument }),
  })
}

/**
 * The handle of a project's adapter, or the steps of a browser. By default it is that of the step's own subject, or
 * else the scenario's only one.
 * @param {Scenario} scenario @param {string} name of an interface, or of its type @param {string} [subject]
 */
function capabilityOf(scenario, name, subject) {
  const about = stepRequest(scenario)?.about
  const { needs } = scenario.info
  const instance = about?.need?.type === name ? about.need.interface : name
  const ofInterface = needs.filter((need) => need.interface === instance)
  // The plan keeps a subject's type only where two types share the name.
  const qualified = ofInterface.find((need) => `:${need.subject}` === subject)?.subject
  const wanted = qualified ?? subject?.replace(/^:(.*\/)?/, '') ?? about?.subject
  const only = ofInterface.length === 1 && (!wanted || ofInterface[0].subject === null) ? ofInterface[0] : undefined
  const need = ofInterface.find((need) => need.subject === wanted) ?? only
  if (!need) {
    const actors = ofInterface.map((need) => need.subject).join(', ')
    const remedy = actors
      ? `name one of its actors (${actors}): ctx.capability('${name}', '${ofInterface[0].subject}')`
      : `declare it on a step of the scenario: { interface: '${name}', svo: { subject: 1 } }`
    throw new FaultError({ kind: 'wrong', message: `the plan gives ${wanted ?? 'this code'} no "${name}" capability`, remedy })
  }
  const live = scenario.capability(need)
  if (live || need.type !== 'web') return live?.handle
  return require('./web.js').webFor(need, (text) => runText(scenario, text).then(() => scenario.bindings))
}

/** @param {Scenario} scenario @param {string} text @returns {Promise<void>} */
function runText(scenario, text) {
  const scope = scopes.getStore()
  const call = scope?.call.scenario === scenario ? scope.call : callOf(scenario)
  // Made now, while the user's line is still on the stack.
  const error = new FaultError({ kind: 'wrong', message: 'ctx.run() was called after its step had ended' })
  if (call?.state !== 'open') return Promise.reject(error)
  // The steps that it runs have timeouts of their own.
  call.timeoutMs = Infinity
  const answered = ask(call.id, { run: { text: String(text), timing: scope?.timing ?? {} } })
  call.unfinished.push(answered)
  return answered.then(({ value, fault }) => {
    if (value) scenario.bindings = value
    if (fault?.kind === 'no-answer') call.broken ??= error
    if (fault) throw Object.assign(error, { fault, message: fault.message })
  })
}

module.exports = { contextOf }
