import { existsSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { parseArgs } from 'node:util'
import { BROWSER_PEERS } from './runners.js'

export const USAGE = `Usage: bench/run [NAME…] [OPTIONS]

Names (default: all)
  static, react, server, actors,
  wiki, swagger                   browser suites, beside Playwright Test, playwright-bdd and cucumber-js
  cold                            one scenario from a cold start, beside Playwright Test
  watch                           from a save to its verdict, beside a cold Playwright Test run
  watch-memory                    memory over 500 saves
  webdriver                       Firefox over WebDriver, beside selenium-webdriver
  plan                            planning built-in steps, beside cucumber-js --dry-run
  definitions                     planning and running JavaScript steps, beside cucumber-js
  capture                         what on-failure capture costs a green run
  report                          opening a large HTML report
  mutation                        judging a mutant, beside Stryker over Playwright Test
  scale                           every command, and browser steps, on ten times the work
  mcp                             a warm step over MCP, beside @playwright/mcp

Options
  --rounds N            samples of each side (default 3)
  --browser shell|full  only the headless shell, or only full Chromium
  --scale X             multiplies the number of scenarios (default 1)
  --peers NAMES         of the browser suites (default Playwright,playwright-bdd,cucumber-js)
  --workers PINS        each peer's worker count; searched for where not pinned
  --max-parallel PINS   likewise for Candor
  --write DIR           writes the projects to DIR/NAME and times nothing

PINS is a list in which the last match wins: 2,server=6,server:full=4

Environment
  CANDOR                the binary to time, instead of building one
  CANDOR_OWN_STEPS      likewise crates/candor/examples/own_steps.rs, for the steps from Rust
  BENCH_SHELL           the headless shell, if it is not on PATH
  BENCH_FULL            full Chromium, if it is not on PATH`

/** @typedef {ReturnType<typeof readOptions>} Options */

/** @param {string[]} args */
export function readOptions(args) {
  const { values, positionals } = parseArgs({
    args,
    allowPositionals: true,
    options: {
      rounds: { type: 'string', default: '3' },
      browser: { type: 'string' },
      scale: { type: 'string', default: '1' },
      peers: { type: 'string' },
      workers: { type: 'string' },
      'max-parallel': { type: 'string' },
      write: { type: 'string' },
      help: { type: 'boolean', short: 'h' },
    },
  })
  const scale = positive('--scale', values.scale)
  if (values.browser && !(values.browser in BROWSERS)) throw new Error(`--browser is shell or full, not "${values.browser}"`)
  const peers = values.peers?.split(',') ?? Object.keys(BROWSER_PEERS)
  if (!peers.every((name) => name in BROWSER_PEERS)) throw new Error(`--peers takes ${Object.keys(BROWSER_PEERS)}, not "${values.peers}"`)
  return {
    peers,
    names: positionals,
    help: values.help,
    write: values.write,
    rounds: positive('--rounds', values.rounds),
    browsers: values.browser ? [values.browser] : Object.keys(BROWSERS),
    /** @param {number} count */
    scaled: (count) => Math.ceil(count * scale),
    workers: pins('--workers', values.workers),
    maxParallel: pins('--max-parallel', values['max-parallel']),
  }
}

/** @type {Record<string, string[]>} */
const BROWSERS = { shell: ['chromium-headless-shell', 'chrome-headless-shell'], full: ['chromium', 'chromium-browser', 'google-chrome'] }

/** @param {string} browser */
export function executableOf(browser) {
  const variable = `BENCH_${browser.toUpperCase()}`
  const folders = process.env.PATH?.split(delimiter) ?? []
  const found = process.env[variable] ?? BROWSERS[browser].flatMap((name) => folders.map((dir) => join(dir, name))).find(existsSync)
  if (!found) throw new Error(`${BROWSERS[browser][0]} is not on PATH. Install it, or set ${variable} to its path.`)
  return found
}

/** @param {string} option @param {string | undefined} text */
function pins(option, text) {
  const entries = (text?.split(',') ?? []).map((entry) => {
    const [count, scope] = entry.split('=').toReversed()
    return { scope, count: positive(option, count) }
  })
  return (/** @type {string} */ suite, /** @type {string} */ browser) =>
    entries.findLast(({ scope }) => [undefined, suite, `${suite}:${browser}`].includes(scope))?.count
}

/** @param {string} option @param {string} text */
function positive(option, text) {
  if (!(Number(text) > 0)) throw new Error(`${option} needs a number above 0, not "${text}"`)
  return Number(text)
}
