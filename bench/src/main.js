import { mkdtempSync, rmSync } from 'node:fs'
import { availableParallelism, cpus, tmpdir } from 'node:os'
import { join, resolve } from 'node:path'
import { loadPeer } from './files.js'
import { readOptions, USAGE } from './options.js'
import { capture, cold, suites } from './rows/browser.js'
import { definitions } from './rows/definitions.js'
import { mcp } from './rows/mcp.js'
import { mutation } from './rows/mutation.js'
import { plan } from './rows/plan.js'
import { report } from './rows/report.js'
import { scale } from './rows/scale.js'
import { watch, watchMemory } from './rows/watch.js'
import { webdriver } from './rows/webdriver.js'
import { printHeader, printRow } from './table.js'

/**
 * Writes its project to `dir`, and returns what measures it and prints the result.
 * @typedef {(dir: string, options: import('./options.js').Options) => Promise<() => Promise<void>>} Row
 */

/** @type {Record<string, Row>} */
const ROWS = { ...suites, cold, watch, 'watch-memory': watchMemory, webdriver, plan, definitions, capture, report, mcp, mutation, scale }

try {
  await main(readOptions(process.argv.slice(2)))
} catch (error) {
  fail(error)
}

/** @param {import('./options.js').Options} options */
async function main(options) {
  if (options.help) return console.log(USAGE)
  const unknown = options.names.find((name) => !(name in ROWS))
  if (unknown) throw new Error(`There is no benchmark called "${unknown}".\n\n${USAGE}`)
  const names = Object.keys(ROWS).filter((name) => options.names.length === 0 || options.names.includes(name))
  if (!options.write) return measure(names, options)
  for (const name of names) {
    const dir = resolve(options.write, name)
    await ROWS[name](dir, options)
    console.log(dir)
  }
}

/** A row that fails gets no figure, and the others still run. @param {string[]} names @param {import('./options.js').Options} options */
async function measure(names, options) {
  const peers = ['@playwright/test', 'playwright-bdd', '@cucumber/cucumber'].map((name) => `${name} ${loadPeer(`${name}/package.json`).version}`)
  console.log(`${availableParallelism()} cores of ${cpus()[0].model}; Node ${process.version}; ${peers.join('; ')}; rounds: ${options.rounds}\n`)
  printHeader()
  for (const name of names) {
    const dir = mkdtempSync(join(tmpdir(), `candor-bench-${name}-`))
    try {
      const run = await ROWS[name](dir, options)
      await run()
      rmSync(dir, { recursive: true })
    } catch (error) {
      printRow(name, `failed; kept in ${dir}`)
      fail(error)
    }
  }
}

/** @param {unknown} error */
function fail(error) {
  console.error(error instanceof Error ? error.message : error)
  process.exitCode = 1
}
