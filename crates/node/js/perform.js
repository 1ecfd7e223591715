'use strict'
// Hands each call to the code that knows its rules. That code is loaded on first use, to keep start-up short.
const registry = require('./registry.js')

/** @import { Returned } from './wire' */
/** @import { Call } from './calls.js' */

/** @type {typeof import('./cucumber/run.js') | undefined} */
let cucumberRules
/** @type {typeof import('./candor/run.js') | undefined} */
let candorRules
const cucumber = () => (cucumberRules ??= require('./cucumber/run.js'))
const candor = () => (candorRules ??= require('./candor/run.js'))

/** @param {Call} call @returns {Returned | Promise<Returned>} */
function perform({ request, scenario }) {
  switch (request.op) {
    case 'ping':
      return {}
    case 'runHook':
      return cucumber().runHook(registry.runHooks[request.definition])
    case 'start':
      return require('./candor/groups.js').start(registry.groups[request.definition], request)
    case 'stop':
      return require('./candor/groups.js').stop()
  }
  if (!scenario) throw new Error(`"${request.op}" came outside a scenario`)
  switch (request.op) {
    case 'step': {
      const step = registry.steps[request.definition]
      return (step.cucumber ? cucumber() : candor()).step(step, request, scenario)
    }
    case 'hook': {
      const hook = registry.hooks[request.definition]
      return 'code' in hook ? cucumber().hook(hook, request, scenario) : candor().hook(hook, request, scenario)
    }
    case 'provision':
      return require('./candor/adapters.js').provision(request, scenario)
    case 'capture':
      return require('./candor/adapters.js').capture(request, scenario)
    case 'release':
      return require('./candor/adapters.js').release(request, scenario)
  }
}

module.exports = { perform }
