'use strict'
// The life of a capability from a project's own adapter. Its handle never leaves this process.
const { encodeEvidence } = require('../evidence.js')
const registry = require('../registry.js')

/** @import { Need, ProvisionRequest } from '../wire' */
/** @import { Scenario } from '../scenario.js' */

/** @param {ProvisionRequest} request @param {Scenario} scenario */
async function provision({ group, adapter: index, data, need, options, baseUrl }, scenario) {
  const adapter = (group === null ? registry.adapters : (registry.groups[group].adapters ?? []))[index]
  const { seed, group: started } = scenario.info
  const handle = await adapter.provision({
    subject: need.subject ?? undefined,
    interface: need.interface,
    options,
    baseUrl: baseUrl ?? undefined,
    data: data ?? undefined,
    group: started ?? undefined,
    seed,
  })
  scenario.capabilities.push({ need, adapter, handle })
  return {}
}

/** @param {{ need: Need, kind: string }} request @param {Scenario} scenario */
async function capture({ need, kind }, scenario) {
  const live = scenario.capability(need)
  const evidence = await live?.adapter.capture?.[kind]?.take(live.handle)
  return { value: evidence == null ? undefined : encodeEvidence(evidence) }
}

/** @param {{ need: Need }} request @param {Scenario} scenario */
async function release({ need }, scenario) {
  const live = scenario.capability(need)
  scenario.capabilities = scenario.capabilities.filter((other) => other !== live)
  await live?.adapter.release?.(live.handle)
  return {}
}

module.exports = { provision, capture, release }
