'use strict'
// A group's `start` and `stop`. This process serves that one group, and no scenario.
const { isDeepStrictEqual } = require('node:util')
const { describeAdapter } = require('../manifest.js')
const { jsonView } = require('./data.js')
const { STARTED, check } = require('./shapes.js')

/** @import * as candor from 'candor' */

/** @type {candor.Started} */
let started = {}

/** @param {candor.Group} group @param {candor.GroupCall} call */
async function start(group, { config, seed, resultsDir }) {
  const returned = (await group.start?.({ config, seed, resultsDir })) ?? {}
  check('the result of start()', returned, STARTED)
  const declared = (group.adapters ?? []).map(describeAdapter)
  const adapters = (returned.adapters ?? (group.start ? [] : (group.adapters ?? []).map(({ name }) => ({ name })))).map((entry) => describe(entry, declared))
  const data = asData('data', returned.data)
  started = returned
  return { value: { baseUrl: returned.baseUrl, data, adapters } }
}

/**
 * What an entry leaves out is as it was declared. Candor compares the two.
 * @param {candor.StartedAdapter} entry @param {ReturnType<typeof describeAdapter>[]} declared
 */
function describe({ name, type, abilities, capture, data }, declared) {
  const known = declared.find((adapter) => adapter.name === name)
  const kind = (/** @type {string} */ name) => known?.capture.find((kind) => kind.name === name) ?? { name, drains: false }
  return {
    name,
    type: type ?? known?.type ?? '',
    abilities: abilities ?? known?.abilities,
    capture: capture?.map(kind) ?? known?.capture,
    timeoutMs: known?.timeoutMs,
    data: asData(`data for the adapter "${name}"`, data),
  }
}

/** @param {string} name @param {unknown} value */
function asData(name, value) {
  const view = jsonView(value)
  if (value !== undefined && !isDeepStrictEqual(view, JSON.parse(JSON.stringify(value) ?? '0'))) {
    throw new TypeError(`start() returned ${name} that is not JSON; scenarios run in other processes, so give them an address, not a connection`)
  }
  return view
}

async function stop() {
  await started.stop?.()
  return {}
}

module.exports = { start, stop }
