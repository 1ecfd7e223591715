'use strict'
// One call of user code, from its start to its one result, and whom to blame for errors that nobody catches.
const { AsyncLocalStorage } = require('node:async_hooks')
const { exit, send, sendPassed } = require('./channel.js')
const { toFault } = require('./faults.js')
const { takePrinted } = require('./output.js')

/** @import { Fault, Request, Returned } from './wire' */
/** @import { Scenario } from './scenario.js' */

// Taken now, because step code may replace them with fakes.
const { setImmediate } = globalThis
const { uptime } = process
const now = () => uptime() * 1000

/** Follows code from the call that started it into its timers and promises. @type {AsyncLocalStorage<Scope>} */
const scopes = new AsyncLocalStorage()
/** @typedef {{ call: Call, timing?: import('candor').TimingSetting }} Scope */

/** Outermost first. @type {Call[]} */
const open = []

class Call {
  /** @type {'waiting' | 'open' | 'ended' | 'cancelled'} */
  state = 'waiting'
  started = 0
  /** What the code set off and may not wait for, though its result must. @type {Promise<unknown>[]} */
  unfinished = []
  /** A lost answer fails the call even if its code caught it, so the next step must not start. @type {Error | undefined} */
  broken
  /** @type {(passed: boolean) => void} */
  #next = () => {}
  #isLast = true

  /** @param {number} id @param {Request} request @param {Scenario | undefined} scenario */
  constructor(id, request, scenario) {
    this.id = id
    this.request = request
    this.scenario = scenario
    this.timeoutMs = request.op === 'step' ? request.timeoutMs : Infinity
  }

  /**
   * @param {(call: Call) => Returned | Promise<Returned>} perform
   * @param {(passed: boolean) => void} next may be called before this returns
   * @param {boolean} isLast of its batch
   */
  start(perform, next, isLast) {
    this.state = 'open'
    this.#next = next
    this.#isLast = isLast
    open.push(this)
    this.started = now()
    try {
      const returned = scopes.run({ call: this }, perform, this)
      if (returned instanceof Promise) {
        returned.then(
          (value) => this.#settle(value),
          (error) => this.fail(error),
        )
      } else this.#settle(returned)
    } catch (error) {
      this.fail(error)
    }
  }

  /** @param {Returned} returned */
  #settle(returned) {
    if (this.unfinished.length > 0) return void Promise.allSettled(this.unfinished.splice(0)).then(() => this.#settle(returned))
    if (this.broken) return this.fail(this.broken)
    const ms = now() - this.started
    if (ms > this.timeoutMs) return this.fail(`the step timed out after ${Math.round(this.timeoutMs)} ms`)
    // A promise that was rejected and dropped is announced only as the event loop turns. cucumber-js does not wait
    // for that between steps, so its steps wait once, at the end of their batch.
    const mayHurry = !this.#isLast && !returned.status && this.request.op === 'step' && !this.request.about
    if (mayHurry) this.#end(returned, ms)
    else setImmediate(() => this.#end(returned, ms))
  }

  /** @param {unknown} error */
  fail(error) {
    if (this.state !== 'open') return
    this.scenario?.errors.push(error)
    this.#end({ fault: toFault(error) }, now() - this.started)
  }

  /** Candor has stopped waiting for it. */
  cancel() {
    const wasOpen = this.state === 'open'
    this.state = 'cancelled'
    if (wasOpen) this.#close(false)
  }

  /** Keeps the call from timing out during the next `ms`. @param {number} ms */
  allow(ms) {
    this.timeoutMs = Math.max(this.timeoutMs, now() - this.started + ms + 1000)
    this.tell({ allow: ms })
  }

  /** @param {object} event */
  tell(event) {
    if (this.state === 'open') send(this.id, event)
  }

  /** @param {Returned & { fault?: Fault }} result @param {number} ms */
  #end({ status, value, fault }, ms) {
    if (this.state !== 'open') return
    const keepsLog = this.request.op === 'step' || this.request.op === 'hook' || this.request.op === 'runHook'
    const log = keepsLog ? takePrinted() : undefined
    if (status || fault || log || value !== undefined) send(this.id, { end: { status, value, fault, ms, log } })
    else sendPassed(this.id, ms)
    this.state = 'ended'
    this.#close(!status && !fault)
  }

  /** @param {boolean} passed */
  #close(passed) {
    if (open.at(-1) === this) open.pop()
    else open.splice(open.indexOf(this), 1)
    this.#next(passed)
  }
}

/** The call that code of this scenario acts for now; none if it has outlived its own. @param {Scenario} scenario */
function callOf(scenario) {
  const origin = scopes.getStore()?.call
  if (origin?.scenario === scenario && origin.state !== 'ended') return origin.state === 'open' ? origin : undefined
  return open.findLast((call) => call.scenario === scenario)
}

/** @param {unknown} error */
function blame(error) {
  const origin = scopes.getStore()?.call
  if (origin?.state === 'cancelled') return
  const call = origin?.scenario ? callOf(origin.scenario) : open.at(-1)
  if (call) return call.fail(error)
  const { id, name } = origin?.scenario ?? {}
  send(0, { stray: { scenario: id, name, fault: toFault(error) } })
}

function watchProcess() {
  process.on('uncaughtException', blame)
  process.on('unhandledRejection', (error) => process.listenerCount('unhandledRejection') === 1 && blame(error))
  process.exit = (code) => {
    const error = new Error(`process.exit(${code ?? ''}) was called`)
    const scenario = scopes.getStore()?.call.scenario
    // What a finished scenario left behind must not take the process from the one that has it now.
    if (scenario && !callOf(scenario)) throw error
    send(0, { exiting: toFault(error) })
    return exit(code)
  }
}

exports.Call = Call
exports.callOf = callOf
exports.scopes = scopes
exports.now = now
exports.watchProcess = watchProcess
