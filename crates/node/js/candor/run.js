'use strict'
// The rules for what Candor's own steps and hooks get and may return.
const { convertArguments } = require('../arguments.js')
const { blockArguments } = require('../data-table.js')
const { FaultError, show } = require('../faults.js')
const { contextOf } = require('./context.js')
const { changedView, isPlainObject, jsonView, merge, replace } = require('./data.js')
const { callOf } = require('../calls.js')

/** @import { HookRequest, Returned, StepRequest } from '../wire' */
/** @import { Scenario } from '../scenario.js' */
/** @import * as candor from 'candor' */

/** @param {import('../registry.js').Step} definition @param {StepRequest} request @param {Scenario} scenario @returns {Promise<Returned>} */
async function step(definition, request, scenario) {
  const ctx = contextOf(scenario)
  const values = await convertArguments(definition, request.arguments, ctx)
  const returned = await definition.code.call(undefined, ctx, ...values, ...blockArguments(request.block))
  if (returned === 'pending' || returned === 'skipped') return { status: returned }
  if (!callOf(scenario)) return {}
  if (isPlainObject(returned)) replace(scenario, returned)
  else if (returned != null && returned !== ctx) {
    throw new FaultError({
      kind: 'wrong',
      message: `the step returned ${show(returned)}`,
      remedy: `return nothing, 'pending', 'skipped', or a plain object that replaces ctx`,
      place: definition.place,
    })
  }
  return { value: changedView(scenario) }
}

/** Candor checks the shape of what it returns. @param {candor.Hook} definition @param {HookRequest} request @param {Scenario} scenario */
async function hook(definition, { outcome }, scenario) {
  const { feature, rule, file, line, tags, seed, artifactsDir, group, baseUrl } = scenario.info
  const ctx = contextOf(scenario)
  /** @type {candor.HookCall} */
  const call = {
    ctx,
    scenario: { name: scenario.name, feature, rule: rule ?? undefined, file, line, tags },
    seed,
    artifactsDir,
    group: group ?? undefined,
    baseUrl: baseUrl ?? undefined,
  }
  const result = outcome && { status: outcome.status, error: outcome.error ?? undefined, durationMs: outcome.duration_ms }
  /** @type {unknown} */
  const returned = await (result ? definition.after?.({ ...call, result }) : definition.before?.(call))
  if (returned == null || !callOf(scenario)) return {}
  if (!result && (isPlainObject(returned) || returned === ctx)) return { value: merge(scenario, returned) }
  return { value: jsonView(returned) ?? show(returned) }
}

module.exports = { step, hook }
