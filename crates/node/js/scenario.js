'use strict'

/** @import { Bindings, Need, ScenarioInfo } from './wire' */

/** All that this process keeps for the scenario that has it. */
class Scenario {
  /** @type {Bindings} */
  bindings = {}
  /** The user's part of `ctx` as Candor holds it: JSON text by key. @type {Map<string, string>} */
  shared = new Map()
  /** @type {any} */
  ctx
  /** cucumber-js's World. @type {any} */
  world
  /** What its calls threw. @type {unknown[]} */
  errors = []
  /** @type {{ need: Need, adapter: import('candor').Adapter, handle: unknown }[]} */
  capabilities = []

  /** @param {ScenarioInfo} info */
  constructor(info) {
    this.info = info
  }

  /** @param {Pick<Need, 'interface' | 'subject'>} wanted */
  capability(wanted) {
    return this.capabilities.find(({ need }) => need.interface === wanted.interface && need.subject === wanted.subject)
  }
}

exports.Scenario = Scenario
