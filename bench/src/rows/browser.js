import { availableParallelism } from 'node:os'
import { writeBrowserProject } from '../browser-project.js'
import { fastestWorkerCount, interleave, median, seconds } from '../measure.js'
import { executableOf } from '../options.js'
import { BROWSER_PEERS, candor, playwright } from '../runners.js'
import actors from '../suites/actors.js'
import react from '../suites/react.js'
import server from '../suites/server.js'
import todomvc from '../suites/static.js'
import swagger from '../suites/swagger.js'
import wiki from '../suites/wiki.js'
import { factor, printRow, speedup, timing } from '../table.js'

/** @typedef {import('../main.js').Row} Row @typedef {import('../browser-project.js').BrowserProject} Project */

const SUITES = [todomvc, react, server, actors, wiki, swagger]
/** The suites' ratios so far, by browser and peer. @type {Map<string, number[]>} */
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
        const parallel = options.maxParallel(suite.name, browser) ?? (await fastestWorkerCount(availableParallelism(), runOurs))
        const peers = []
        for (const name of options.peers) {
          const run = (/** @type {number} */ n) => inBrowser(project, browser, BROWSER_PEERS[name](project, n))
          const workers = options.workers(suite.name, browser) ?? (await fastestWorkerCount(availableParallelism(), run))
          peers.push({ name, workers, run: () => run(workers) })
        }
        const floor = suite.bare ? [() => inBrowser(project, browser, candor(project, `--max-parallel=${parallel}`, '--config=bare.toml'))] : []
        const [ours, ...theirs] = await interleave(options.rounds, [() => runOurs(parallel), ...peers.map(({ run }) => run), ...floor])
        for (const bare of theirs.slice(peers.length)) {
          printRow(`${suite.name}, the browser alone, ${browser}`, timing(bare), `${peers[0].name} ${timing(theirs[0])}`, factor(speedup(bare, theirs[0])))
        }
        for (const [n, { name, workers }] of peers.entries()) {
          const ratio = speedup(ours, theirs[n])
          const work = `${suite.name}, ${project.count} scenarios, ${browser}`
          printRow(work, `${timing(ours)}, ${parallel} at once`, `${name} ${timing(theirs[n])}, ${workers} workers`, factor(ratio))
          ratios.set(`${browser} ${name}`, [...(ratios.get(`${browser} ${name}`) ?? []), ratio])
        }
      }
      if (suite === SUITES.at(-1)) printMeans()
    }
  }
}

function printMeans() {
  for (const [key, all] of ratios) {
    const [browser, peer] = key.split(' ')
    const mean = all.reduce((product, ratio) => product * ratio) ** (1 / all.length)
    if (all.length === SUITES.length) printRow(`geometric mean of the suites, ${browser}`, '', peer, factor(mean))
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
export async function inBrowser(project, browser, command) {
  const env = { CANDOR_BROWSER: executableOf(browser) }
  const stopApp = await project.startApp()
  try {
    return await seconds({ ...command, env })
  } finally {
    await stopApp()
  }
}
