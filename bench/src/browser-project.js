// Writes one suite as a folder that is a project of Candor and of each peer.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { createServer } from 'node:net'
import { join } from 'node:path'
import { chunks, featureFiles, inBench, times, writeProject } from './files.js'
import { gherkinPeerFiles } from './gherkin-peers.js'

/**
 * @typedef {import('./steps.js').Step} Step
 * @typedef {{ name: string, steps: Step[] }} Scenario
 *
 * @typedef {object} Suite
 * @property {string} name
 * @property {number} scenarios How many, at scale 1.
 * @property {string} server A file in `servers/`.
 * @property {boolean} [serve] Candor uses its own static server instead.
 * @property {(dir: string) => void} writeApp
 * @property {Record<string, (n: number) => Step[]>} journeys
 * @property {Record<string, (n: number) => string>} [bare] Each journey as a script in the page: the app's work, without a runner's.
 *
 * @typedef {{ dir: string, count: number, startApp: () => Promise<() => Promise<void>> }} BrowserProject
 */

const SCENARIOS_PER_FILE = 8

/** @param {Suite} suite @param {number} count @param {string} dir @returns {Promise<BrowserProject>} */
export async function writeBrowserProject(suite, count, dir) {
  const scenarios = scenariosOf(suite, count)
  const port = await freePort()
  const url = `http://127.0.0.1:${port}`
  const server = [inBench(`src/servers/${suite.server}`), join(dir, 'app'), String(port)]
  const specs = chunks(scenarios, SCENARIOS_PER_FILE).map((part, n) => [`tests/part-${n}.spec.js`, spec(part)])
  const app = suite.serve
    ? 'serve = "app"'
    : `base-url = "${url}"\nstart = { command = ${JSON.stringify(['node', ...server])}, ready = "${url}/app.ready", reuse = true }`
  writeProject(dir, {
    'candor.toml': `[[group]]\nlabel = "${suite.name}"\nfeatures = ["features"]\n${app}\n`,
    ...featureFiles(scenarios.map(asGherkin), SCENARIOS_PER_FILE),
    ...(suite.bare && { 'bare.toml': `[[group]]\nlabel = "bare"\nfeatures = ["bare.feature"]\n${app}\n`, 'bare.feature': bareFeature(suite.bare, count) }),
    'playwright.config.js': playwrightConfig(url),
    'tests/actors.js': PLAYWRIGHT_FIXTURES,
    ...Object.fromEntries(specs),
    ...gherkinPeerFiles(scenarios.flatMap(({ steps }) => steps), url),
  })
  suite.writeApp(join(dir, 'app'))
  return { dir, count, startApp: () => startServer(server) }
}

/** @param {Suite} suite @param {number} count @returns {Scenario[]} */
function scenariosOf(suite, count) {
  const journeys = Object.entries(suite.journeys)
  return times(count, (n) => {
    const [name, steps] = journeys[n % journeys.length]
    return { name: `${name} ${n}`, steps: steps(n) }
  })
}

/** What a bare journey has to hand: synthetic events, as soon as their target exists, with no check and no wait for a frame. */
const BARE_TOOLS = `const find = async (css) => document.querySelector(css) ?? (await new Promise((go) => setTimeout(go)), find(css));
const click = async (css) => (await find(css)).click();
const fill = async (css, value) => Object.assign(await find(css), { value }).dispatchEvent(new Event("input"));
const press = async (css, keyCode) => (await find(css)).dispatchEvent(new KeyboardEvent("keydown", { keyCode, bubbles: true }));`

/** @param {NonNullable<Suite['bare']>} journeys @param {number} count */
function bareFeature(journeys, count) {
  const scripts = Object.values(journeys)
  const scenarios = times(count, (n) => {
    const script = `${BARE_TOOLS} ${scripts[n % scripts.length](n)}`.replaceAll(/\n */g, ' ')
    return `Scenario: Bare ${n}\n* I open the browser to '/'\n* I evaluate '${script}'\n`
  })
  return `Feature: Bare\n${scenarios.join('')}`
}

/** @param {Scenario} scenario */
function asGherkin({ name, steps }) {
  return { name, lines: steps.map((step) => `${step.asserts ? 'Then' : 'When'} ${step.actor} ${step.gherkin}`) }
}

/** @param {Scenario[]} scenarios */
function spec(scenarios) {
  const tests = scenarios.map(({ name, steps }) => {
    const actors = [...new Set(steps.map((step) => step.actor))].join(', ')
    return `test('${name}', async ({ ${actors} }) => {\n${steps.map((step) => `  ${step.playwright}\n`).join('')}})\n`
  })
  return ["import { expect, test } from './actors.js'\n", ...tests].join('\n')
}

const PLAYWRIGHT_FIXTURES = `import { test as base } from '@playwright/test'

export { expect } from '@playwright/test'
export const actors = {
  alice: ({ page }, use) => use(page),
  bob: async ({ browser }, use) => {
    const context = await browser.newContext()
    await use(await context.newPage())
    await context.close()
  },
}
export const test = base.extend(actors)
`

/** @param {string} url */
const playwrightConfig = (url) => `export default {
  testDir: 'tests',
  fullyParallel: true,
  reporter: 'dot',
  use: { baseURL: '${url}', launchOptions: { executablePath: process.env.CANDOR_BROWSER } },
}
`

/** @param {string[]} args */
async function startServer(args) {
  const server = spawn(process.execPath, args, { stdio: ['ignore', 'pipe', 'inherit'] })
  const exited = once(server, 'exit')
  const listening = await Promise.race([once(server.stdout, 'data').then(() => true), exited.then(() => false)])
  if (!listening) throw new Error(`${args[0]} did not start`)
  return async () => {
    server.kill()
    await exited
  }
}

async function freePort() {
  const probe = createServer().listen(0, '127.0.0.1')
  await once(probe, 'listening')
  const { port } = /** @type {import('node:net').AddressInfo} */ (probe.address())
  await once(probe.close(), 'close')
  return port
}
