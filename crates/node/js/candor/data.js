'use strict'
// The user's part of `ctx`. Its values stay here; Candor gets a view of those that are JSON.
const { contextOf } = require('./context.js')

/** @import { Scenario } from '../scenario.js' */

const MAX_DEPTH = 32
const MAX_VALUES = 100_000

/** @param {unknown} value @returns {value is Record<string, unknown>} */
function isPlainObject(value) {
  return typeof value === 'object' && value !== null && [Object.prototype, null].includes(Object.getPrototypeOf(value))
}

/** Functions, class instances and cycles read as null, and so does whatever is past the limits. @param {unknown} root */
function jsonView(root) {
  let budget = MAX_VALUES
  /** @param {any} value @param {unknown[]} parents @returns {unknown} */
  const view = (value, parents) => {
    if (budget-- <= 0 || parents.length > MAX_DEPTH || parents.includes(value)) return null
    if (typeof value === 'bigint') return String(value)
    if (value instanceof Date || value instanceof URL) return value.toJSON()
    if (!Array.isArray(value) && !isPlainObject(value)) return ['string', 'number', 'boolean'].includes(typeof value) ? value : null
    const inside = [...parents, value]
    if (Array.isArray(value)) return value.map((item) => view(item, inside))
    return Object.fromEntries(Object.entries(value).flatMap(([key, item]) => (item === undefined ? [] : [[key, view(item, inside)]])))
  }
  return view(root, [])
}

/** Candor's own parts of the context cannot be overwritten. @param {Scenario} scenario @param {object} given */
function usersEntries(scenario, given) {
  const candors = Object.getPrototypeOf(contextOf(scenario))
  return Object.entries(given).filter(([key]) => !(key in candors) || (key in Object.prototype && key !== '__proto__'))
}

/** Merges what a Before returned. @param {Scenario} scenario @param {object} given @returns {object} its view */
function merge(scenario, given) {
  const entries = usersEntries(scenario, given)
  Object.assign(contextOf(scenario), Object.fromEntries(entries))
  const views = entries.map(([key, value]) => /** @type {const} */ ([key, jsonView(value)]))
  for (const [key, view] of views) scenario.shared.set(key, JSON.stringify(view))
  return Object.fromEntries(views)
}

/** @param {Scenario} scenario @param {object} given what a step returned */
function replace(scenario, given) {
  const ctx = contextOf(scenario)
  for (const key of Object.keys(ctx)) delete ctx[key]
  Object.assign(ctx, Object.fromEntries(usersEntries(scenario, given)))
}

/** The whole view, if it is no longer what Candor holds. @param {Scenario} scenario */
function changedView(scenario) {
  const views = Object.entries(contextOf(scenario)).map(([key, value]) => /** @type {const} */ ([key, jsonView(value)]))
  const before = scenario.shared
  scenario.shared = new Map(views.map(([key, view]) => [key, JSON.stringify(view)]))
  const same = before.size === views.length && [...scenario.shared].every(([key, json]) => before.get(key) === json)
  return same ? undefined : Object.fromEntries(views)
}

/** Takes over what code outside this process changed, and no more. @param {Scenario} scenario @param {object} data */
function adopt(scenario, data) {
  const ctx = contextOf(scenario)
  const before = scenario.shared
  scenario.shared = new Map()
  for (const [key, value] of usersEntries(scenario, data)) {
    const json = JSON.stringify(value)
    scenario.shared.set(key, json)
    if (before.get(key) !== json) ctx[key] = value
  }
  for (const key of before.keys()) if (!scenario.shared.has(key)) delete ctx[key]
}

module.exports = { isPlainObject, jsonView, merge, replace, changedView, adopt }
