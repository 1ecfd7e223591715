import { availableParallelism } from 'node:os'
import { writeBrowserProject } from '../browser-project.js'
import { fastestWorkerCount, interleave, median, seconds } from '../measure.js'
import { executableOf } from '../options.js'
import { candor, playwright } from '../runners.js'
import actors from '../suites/actors.js'
import react from '../suites/react.js'
import server from '../suites/server.js'
import todomvc from '../suites/static.js'
import { factor, printRow, speedup, timing } from '../table.js'

/** @typedef {import('../main.js').Row} Row @typedef {import('../browser-project.js').BrowserProject} Project */

const SUITES = [todomvc, react, server, actors]
/** The suites' ratios so far, by browser. @type {Map<string, number[]>} */
const ratios = new Map()

/** @type {Record<string, Row>} */
export const suites = Object.fromEntries(SUITES.map((suite) => [suite.name, suiteRow(suite)]))

/** @param {import('../browser-project.js').Suite} suite @returns {Row} */
function suiteRow(suite) {
  return async (dir, options) => {
    const project = await writeBrowserProject(suite, options.scaled(suite.scenarios), dir)
    return async () => {
      for (const browser of options.browsers) {
        const runOurs = (/** @type {number} */ n) => inBrowser(project, browser, candor(project, `--max-parallel=${n}`))
        const runTheirs = (/** @type {number} */ n) => inBrowser(project, browser, playwright(project, `--workers=${n}`))
        const parallel = options.maxParallel(suite.name, browser) ?? (await fastestWorkerCount(availableParallelism(), runOurs))
        const workers = options.workers(suite.name, browser) ?? (await fastestWorkerCount(availableParallelism(), runTheirs))
        const [ours, theirs] = await interleave(options.rounds, [() => runOurs(parallel), () => runTheirs(workers)])
        printRow(
          `${suite.name}, ${project.count} scenarios, ${browser}`,
          `${timing(ours)}, ${parallel} at once`,
          `Playwright ${timing(theirs)}, ${workers} workers`,
          factor(speedup(ours, theirs)),
        )
        ratios.set(browser, [...(ratios.get(browser) ?? []), speedup(ours, theirs)])
      }
      if (suite === SUITES.at(-1)) printMeans()
    }
  }
}

function printMeans() {
  for (const [browser, all] of ratios) {
    const mean = all.reduce((product, ratio) => product * ratio) ** (1 / all.length)
    if (all.length === SUITES.length) printRow(`geometric mean of the suites, ${browser}`, '', 'Playwright', factor(mean))
  }
}

/** @type {Row} */
export async function cold(dir, options) {
  const project = await writeBrowserProject(todomvc, 1, dir)
  return async () => {
    for (const browser of options.browsers) {
      const commands = [candor(project), playwright(project, '--workers=1')]
      const [ours, theirs] = await interleave(options.rounds, commands.map((command) => () => inBrowser(project, browser, command)))
      printRow(`cold start, 1 scenario, ${browser}`, timing(ours), `Playwright ${timing(theirs)}`, factor(speedup(ours, theirs)))
    }
  }
}

/** @type {Row} */
export async function capture(dir, options) {
  const project = await writeBrowserProject(todomvc, options.scaled(2 * todomvc.scenarios), dir)
  return async () => {
    const [browser] = options.browsers
    const parallel = `--max-parallel=${options.maxParallel(todomvc.name, browser) ?? 'auto'}`
    const policies = ['screenshot', 'console', 'page-source', 'network'].map((kind) => `--capture=${kind}=on-failure`)
    const commands = [candor(project, parallel, ...policies), candor(project, parallel)]
    const [on, off] = await interleave(options.rounds, commands.map((command) => () => inBrowser(project, browser, command)))
    const cost = (median(on) / median(off) - 1).toLocaleString('en', { style: 'percent', signDisplay: 'always', maximumFractionDigits: 1 })
    printRow(`on-failure capture, ${project.count} green scenarios, ${browser}`, timing(on), `no capture ${timing(off)}`, cost)
  }
}

/** Each run gets a fresh app server, started off the clock. @param {Project} project @param {string} browser @param {import('../measure.js').Command} command */
async function inBrowser(project, browser, command) {
  const env = { CANDOR_BROWSER: executableOf(browser) }
  const stopApp = await project.startApp()
  try {
    return await seconds({ ...command, env })
  } finally {
    await stopApp()
  }
}
