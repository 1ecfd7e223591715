'use strict'
// Loads every step file, and reports each one that fails.
const { isUtf8 } = require('node:buffer')
const { readFileSync } = require('node:fs')
const loader = require('./loader/index.js')
const { describeRegistry } = require('./manifest.js')
const { takePrinted } = require('./output.js')
const { isOurs, placeOf } = require('./places.js')
const registry = require('./registry.js')
const setup = require('./setup.js')

// Taken now, because step code may replace it with a fake.
const { setImmediate } = globalThis
/** From Node 22 on, its loader alone fills the usual ten frames, and the user's line is lost. */
const FRAMES_WHILE_LOADING = 32

async function load() {
  const { diagnostics } = registry
  if (parseInt(process.versions.node) < 20) {
    const message = `step files need Node 20 or later, and the one on PATH is ${process.version}`
    return { diagnostics: [{ severity: 'error', code: 'node-too-old', message }] }
  }
  process.on('exit', reportExit)
  loader.install()
  const { stackTraceLimit } = Error
  Error.stackTraceLimit = FRAMES_WHILE_LOADING
  let files = setup.stepFiles
  /** @type {import('./cucumber/config.js').Settings | undefined} */
  let cucumber
  const { cucumberConfig } = setup
  if (cucumberConfig) {
    files = []
    await attempt(cucumberConfig, async () => {
      ;({ files, settings: cucumber } = await require('./cucumber/config.js').applyConfig(cucumberConfig))
    })
  }
  for (const file of files) await attempt(file, () => loader.load(file))
  registry.closed = true
  if (Error.stackTraceLimit === FRAMES_WHILE_LOADING) Error.stackTraceLimit = stackTraceLimit
  process.off('exit', reportExit)
  if (cucumber && registry.cucumber.restrictsParallel) cucumber.parallel = undefined
  const printed = takePrinted()
  if (printed) diagnostics.push({ severity: 'note', code: 'step-file-printed', message: `step files printed while loading:\n${printed.trimEnd()}` })
  return { ...describeRegistry(), cucumber, diagnostics, files: loader.projectFiles() }
}

function reportExit() {
  require('./channel.js').send(0, { exiting: require('./faults.js').toFault(new Error('process.exit() was called')) })
}

/** @param {string} file @param {() => Promise<unknown>} action */
async function attempt(file, action) {
  /** @type {(error: unknown) => void} */
  let fail = () => {}
  const stalled = () => fail('its top level awaits something that never happens')
  try {
    await new Promise((resolve, reject) => {
      process.on('uncaughtException', (fail = reject)).on('beforeExit', stalled)
      // A promise that was rejected and dropped is announced only as the event loop turns.
      action().then(() => setImmediate(resolve, undefined), reject)
    })
  } catch (error) {
    const fault = require('./faults.js').toFault(loader.locate(error))
    const { file: shown, line } = fault.place ?? placeOf(file, 1)
    const isMisread = error instanceof SyntaxError && !isUtf8(readFileSync(file))
    const cause = fault.message.split('\n').filter((text) => !(text.startsWith('- ') && isOurs(text))).join('\n')
    const message = `${placeOf(file, 1).file} did not load: ${cause}${isMisread ? '; it is not saved as UTF-8' : ''}`
    // Files that share a broken import all fail at the same place.
    if (!registry.diagnostics.some((known) => known.severity === 'error' && known.file === shown && known.line === line)) {
      registry.diagnostics.push({ severity: 'error', code: 'step-file', message, file: shown, line })
    }
  } finally {
    process.off('uncaughtException', fail).off('beforeExit', stalled)
  }
}

module.exports = { load }
