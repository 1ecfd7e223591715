'use strict'

/** @import { Bindings, Need, ScenarioInfo } from './wire' */

/** All that this process keeps for the scenario that has it. */
class Scenario {
  /** Candor sends it before any call but a cucumber-js step. */
  info = /** @type {ScenarioInfo} */ ({})
  /** Differs each time that its file has been written anew. @type {symbol | undefined} */
  revision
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

  /** @param {number} id @param {string} name */
  constructor(id, name) {
    this.id = id
    this.name = name
  }

  /** @param {Pick<Need, 'interface' | 'subject'>} wanted */
  capability(wanted) {
    return this.capabilities.find(({ need }) => need.interface === wanted.interface && need.subject === wanted.subject)
  }
}

exports.Scenario = Scenario
