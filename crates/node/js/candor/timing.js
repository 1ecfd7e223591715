'use strict'
// `ctx.timing`, `ctx.withTiming` and `ctx.pollUntil`.
const { now, scopes } = require('../calls.js')
const { FaultError, show, toFault } = require('../faults.js')
const { TIMING, check } = require('./shapes.js')
const { setTimeout, clearTimeout } = require('node:timers')

/** @import * as candor from 'candor' */

const HOOK_TIMING = { deadlineMs: 5000, intervalMs: 50, described: '5000 ms (the default for hooks)' }

/** @returns {import('../wire').Timing} */
function currentTiming() {
  const scope = scopes.getStore()
  const request = scope?.call.request
  const base = (request?.op === 'step' && request.about?.timing) || HOOK_TIMING
  const { deadlineMs, intervalMs = base.intervalMs } = scope?.timing ?? {}
  if (deadlineMs === undefined) return { ...base, intervalMs }
  return { deadlineMs, intervalMs, described: `${deadlineMs} ms (set by the step)` }
}

/** @type {candor.Context['withTiming']} */
function withTiming(timing, action) {
  check('the timing', timing, TIMING)
  const scope = scopes.getStore()
  return scope ? scopes.run({ call: scope.call, timing: { ...scope.timing, ...timing } }, action) : action()
}

/** @param {() => any} probe @param {candor.PollOptions} options */
function pollUntil(probe, { description = 'the condition', ...timing } = {}) {
  // Made now, while the user's line is still on the stack.
  const missed = new FaultError({ kind: 'wrong', message: `${description} did not hold` })
  const polled = withTiming(timing, () => poll(probe, missed))
  // Following `polled` itself would hide a rejection that the user's code drops.
  scopes.getStore()?.call.unfinished.push(polled)
  return polled.then((value) => value)
}

/** @param {() => any} probe @param {InstanceType<typeof FaultError>} missed */
async function poll(probe, missed) {
  const { deadlineMs, intervalMs, described } = currentTiming()
  const call = scopes.getStore()?.call
  call?.allow(deadlineMs)
  const end = now() + deadlineMs
  let actual = 'no answer yet'
  for (;;) {
    try {
      const answer = await within(end - now(), probe)
      if (answer?.value) return answer.value
      if (answer) actual = show(answer.value)
    } catch (error) {
      if (error instanceof FaultError && error.fault.kind !== 'wrong') throw error
      actual = toFault(error).message
    }
    if (now() >= end || call?.state === 'cancelled') break
    await new Promise((resolve) => setTimeout(resolve, Math.min(intervalMs, end - now())))
  }
  const message = `${missed.message} within ${described}`
  throw Object.assign(missed, { message, fault: { kind: 'wrong', message, actual } })
}

/** Gives up on a probe that hangs, but lets the last one finish if it is quick. @param {number} ms @param {() => any} probe */
async function within(ms, probe) {
  /** @type {NodeJS.Timeout | undefined} */
  let timer
  /** @type {Promise<undefined>} */
  const late = new Promise((resolve) => (timer = setTimeout(() => resolve(undefined), Math.max(ms, 0) + 250)))
  try {
    return await Promise.race([Promise.resolve(probe()).then((value) => ({ value })), late])
  } finally {
    clearTimeout(timer)
  }
}

module.exports = { currentTiming, withTiming, pollUntil }
