'use strict'
// A scenario's World, and the attachments that it makes.
const { callOf, scopes } = require('../calls.js')
const { encodeEvidence } = require('../evidence.js')
const { cucumber } = require('../registry.js')

/** @import { Scenario } from '../scenario.js' */

const EXCERPT_LENGTH = 2000

/** `this` in `BeforeAll` and `AfterAll`. What they write to its parameters reaches every World. */
const runContext = { parameters: cucumber.worldParameters }

/** @param {Scenario} scenario */
function worldOf(scenario) {
  return (scenario.world ??= new cucumber.World({
    attach: attach.bind(undefined, scenario),
    log: (/** @type {string} */ text) => attach(scenario, text, 'text/x.cucumber.log+plain'),
    link: (/** @type {string[]} */ ...urls) => attach(scenario, urls.join('\n'), 'text/uri-list'),
    parameters: isEmpty(runContext.parameters) ? {} : structuredClone(runContext.parameters),
  }))
}

/** @param {object} object */
const isEmpty = (object) => Object.keys(object).length === 0

function currentWorld() {
  const scenario = scopes.getStore()?.call.scenario
  if (!scenario) throw new Error('"world" can be used only in a step, or in a hook of a scenario')
  return worldOf(scenario)
}

/**
 * @param {Scenario} scenario
 * @param {any} data text, a Buffer or a stream
 * @param {string | { mediaType?: string, fileName?: string }} [options]
 * @param {(error?: unknown) => void} [callback]
 */
function attach(scenario, data, options, callback) {
  const { mediaType, fileName } = typeof options === 'string' ? { mediaType: options, fileName: undefined } : (options ?? {})
  const isStream = typeof data?.pipe === 'function'
  if (!mediaType && (isStream || Buffer.isBuffer(data))) throw new Error('a Buffer or a stream can be attached only with a media type')
  const call = callOf(scenario)
  if (!isStream) return call?.tell(attachment(data, mediaType, fileName))
  const read = require('node:stream/consumers').buffer(data)
  call?.unfinished.push(read)
  const attached = read.then((/** @type {Buffer} */ bytes) => call?.tell(attachment(bytes, mediaType, fileName)))
  return callback ? void attached.then(() => callback(), callback) : attached
}

/** @param {string | Buffer} data @param {string | undefined} fileName */
function attachment(data, mediaType = 'text/plain', fileName) {
  if (typeof data === 'string' && mediaType.startsWith('base64:')) {
    return attachment(Buffer.from(data, 'base64'), mediaType.slice('base64:'.length), fileName)
  }
  const kind = { 'text/x.cucumber.log+plain': 'log', 'text/uri-list': 'link' }[mediaType] ?? 'attachment'
  const excerpt = typeof data === 'string' ? data.slice(0, EXCERPT_LENGTH) + (data.length > EXCERPT_LENGTH ? '…' : '') : undefined
  const [, stem, extension] = /^(.+?)(?:\.(\w+))?$/.exec(fileName ?? '') ?? []
  return { attach: [stem ?? kind, encodeEvidence({ data, mediaType, extension, excerpt })] }
}

module.exports = { worldOf, currentWorld, runContext }
