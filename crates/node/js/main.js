'use strict'
// Loads the step files, tells Candor what they registered, then runs the calls that it sends.
const channel = require('./channel.js')
const { load } = require('./load.js')
const { takePrinted } = require('./output.js')

/** @import { Batch, PackedStep, StepRequest } from './wire' */
/** @import { Call } from './calls.js' */

const { setImmediate, setTimeout } = globalThis
/** Being woken for the next batch takes longer than a few simple steps do, so the event loop keeps turning this long. */
const STAY_AWAKE_MS = 0.08
/** How long unfinished work, such as a write that nobody awaited, may keep the process after the run. */
const LINGER_MS = 200

// A child that user code forks must not inherit the flag that the loader needs.
process.execArgv = process.execArgv.filter((flag) => flag !== '--expose-internals')

load().then((manifest) => {
  channel.send(0, { loaded: manifest })
  serve()
})

function serve() {
  const { Call, now, watchProcess } = require('./calls.js')
  const { perform } = require('./perform.js')
  const { Scenario } = require('./scenario.js')

  /** @type {InstanceType<typeof Scenario> | undefined} */
  let scenario
  /** Batches, of which there are several while steps run steps. @type {Call[][]} */
  const running = []
  /** @type {number | undefined} */
  let awakeUntil

  /** @param {Batch} batch */
  function run(batch) {
    if (batch.begin) {
      scenario = new Scenario(batch.begin[0], batch.begin[1])
      takePrinted()
    }
    if (scenario && batch.scenario) {
      if (scenario.info.file) scenario.revision = Symbol()
      scenario.info = batch.scenario
    }
    if (scenario && batch.bindings) scenario.bindings = batch.bindings
    if (scenario && batch.data) require('./candor/data.js').adopt(scenario, batch.data)
    const calls = batch.calls.map(({ 0: id, 1: sent }) => {
      const request = Array.isArray(sent) ? unpack(sent) : sent
      return new Call(id, request, request.op === 'runHook' ? undefined : scenario)
    })
    running.push(calls)
    let index = 0
    let isLooping = false
    let mayGoOn = true
    // Calls that end at once are taken in a loop, so that a long scenario needs no deep stack.
    const next = (/** @type {boolean} */ passed) => {
      if (!passed || calls[index]?.state !== 'waiting') return finish(calls)
      mayGoOn = true
      if (isLooping) return
      for (isLooping = true; mayGoOn; ) {
        mayGoOn = false
        calls[index++].start(perform, next, index === calls.length)
      }
      isLooping = false
    }
    next(true)
  }

  /** @param {Call[]} calls */
  function finish(calls) {
    running.splice(running.indexOf(calls), 1)
    const isAwake = awakeUntil !== undefined
    awakeUntil = now() + STAY_AWAKE_MS
    if (!isAwake) setImmediate(stayAwake)
  }

  function stayAwake() {
    if (awakeUntil !== undefined && now() < awakeUntil) setImmediate(stayAwake)
    else awakeUntil = undefined
  }

  watchProcess()
  const socket = channel.listen((message) => {
    if ('batch' in message) run(message.batch)
    else if ('cancel' in message) running.flat().find((call) => call.id === message.cancel)?.cancel()
    else {
      socket.unref()
      setTimeout(channel.exit, LINGER_MS, 0).unref()
    }
  })
  optimiseLater()
}

/** Arrays are taken apart by index here, which is far cheaper in code that is not optimised. @param {PackedStep} step @returns {StepRequest} */
function unpack({ 0: definition, 1: timeoutMs, 2: given, 3: block, 4: about }) {
  return { op: 'step', definition, timeoutMs, arguments: given, block, about }
}

/**
 * Node 20 optimises all that a few hundred steps have passed through, which costs more than it saves in ten thousand.
 * Code that is truly hot gets there a few milliseconds later.
 */
function optimiseLater() {
  if (process.versions.node.startsWith('20.')) require('node:v8').setFlagsFromString('--interrupt-budget=1000000')
}
