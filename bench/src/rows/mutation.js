import { createHash } from 'node:crypto'
import { once } from 'node:events'
import { readFile, readFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { availableParallelism } from 'node:os'
import { join } from 'node:path'
import { writeBrowserProject } from '../browser-project.js'
import { inBench, writeFiles } from '../files.js'
import { interleave, seconds } from '../measure.js'
import { executableOf } from '../options.js'
import { candor, playwright } from '../runners.js'
import todomvc from '../suites/static.js'
import { factor, printRow } from '../table.js'

/** @typedef {import('../browser-project.js').BrowserProject} Project @typedef {{ status: string, file: string, line: number, end_line: number, duration_ms: number }} Mutant */

const SEED = 1
/** Stryker makes 30 mutants of them. */
const STRYKER_LINES = 23

/** Stryker's report has no times, so each run of Playwright notes its own. */
const TIMED_CONFIG = `import { appendFileSync } from 'node:fs'

export { default } from './playwright.config.js'
const mutant = process.env.__STRYKER_ACTIVE_MUTANT__
if (mutant && !process.env.TEST_WORKER_INDEX) process.on('exit', () => appendFileSync('times.log', \`\${mutant} \${process.uptime()}\\n\`))
`

/** Stryker's switch reads the environment, which a page does not have. */
const FIXTURES = `import { test as base } from '@playwright/test'

export { expect } from '@playwright/test'
export const test = base.extend({
  baseURL: process.env.APP_URL,
  alice: async ({ page }, use) => {
    await page.addInitScript((activeMutant) => (globalThis.__stryker__ = { activeMutant }), process.env.__STRYKER_ACTIVE_MUTANT__)
    await use(page)
  },
})
`

/** Each side runs once, since a run is already a mean over its mutants. @type {import('../main.js').Row} */
export async function mutation(dir, options) {
  const project = await writeBrowserProject(todomvc, options.scaled(todomvc.scenarios / 2), dir)
  writeFiles(dir, { 'tests/actors.js': FIXTURES, 'timed.config.js': TIMED_CONFIG })
  return async () => {
    const [browser] = options.browsers
    const parallel = options.maxParallel('mutation', browser) ?? 'auto'
    const argv = [candor(project).argv[0], 'mutate', '--auto', '--json', `--seed=${SEED}`, `--sample=${options.scaled(100)}`, `--max-parallel=${parallel}`]
    const env = { CANDOR_BROWSER: executableOf(browser) }
    const elapsed = await seconds({ argv, dir, env, proof: /"inconclusive":\s*0,\s*"pending":\s*0/ })
    /** @type {{ mutants: Mutant[], score: { percent: number } }} */
    const { mutants, score } = JSON.parse(readFileSync(join(dir, 'output.log'), 'utf8'))
    const ours = elapsed / mutants.length
    const theirs = await stryker(project, browser, linesOf(mutants, STRYKER_LINES), options.workers('mutation', browser))
    printRow(
      `a mutant, ${project.count} scenarios, ${browser}`,
      `${ours.toPrecision(3)} s over ${mutants.length}, ${Math.round(score.percent)}% caught`,
      `Stryker ${theirs.each.toPrecision(3)} s over ${theirs.count}, ${theirs.percent}% caught`,
      factor(theirs.each / ours),
    )
    // Mutants overlap, so each gets its share of the whole run.
    const share = elapsed / sum(mutants.map((it) => it.duration_ms))
    /** @param {Mutant[]} some */
    const cost = (some) => (share * sum(some.map((it) => it.duration_ms))) / some.length
    const [caught, missed] = [true, false].map((wanted) => mutants.filter((it) => isCaught(it) === wanted))
    for (const [name, own, peer] of /** @type {const} */ ([
      ['caught', cost(caught), theirs.caught],
      ['that survives or is not covered', cost(missed), theirs.missed],
    ])) {
      printRow(`a mutant ${name}, ${browser}`, `${own.toPrecision(3)} s`, `Stryker ${peer.toPrecision(3)} s`, factor(peer / own))
    }
  }
}

/** @param {number[]} numbers */
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0)

/** @param {{ status: string }} mutant */
const isCaught = ({ status }) => /^(killed|timeout)$/i.test(status)

/** Stryker cannot draw a sample, so it gets some of the lines that Candor drew, by the seed. @param {Mutant[]} mutants @param {number} count */
function linesOf(mutants, count) {
  const lines = [...new Set(mutants.filter((it) => it.line && it.line === it.end_line).map((it) => `${it.file}:${it.line}-${it.line}`))]
  const lot = (/** @type {string} */ line) => createHash('sha256').update(`${SEED} ${line}`).digest().readUInt32BE()
  return lines.toSorted((a, b) => lot(a) - lot(b)).slice(0, count)
}

/** Its start and its first, unmutated run are not counted. @param {Project} project @param {string} browser @param {string[]} mutate */
async function stryker(project, browser, mutate, concurrency = availableParallelism()) {
  const command = playwright(project, '--config=timed.config.js', '--workers=1', '--max-failures=1', '--output=test-results/$$').argv.map((word) => `"${word}"`)
  const config = { mutate, concurrency, inPlace: true, disableTypeChecks: false, reporters: ['json'], commandRunner: { command: command.join(' ') } }
  writeFiles(project.dir, { 'stryker.config.json': JSON.stringify(config), 'times.log': '' })
  const argv = [process.execPath, inBench('node_modules/@stryker-mutator/core/bin/stryker.js'), 'run']
  const { server, url } = await serveFromDisk(join(project.dir, 'app'))
  const run = { dir: project.dir, env: { CANDOR_BROWSER: executableOf(browser), APP_URL: url }, proof: /Initial test run succeeded/ }
  const [[start], [whole]] = await interleave(1, [
    () => seconds({ ...run, argv: [...argv, '--dryRunOnly'] }),
    () => seconds({ ...run, argv }),
  ]).finally(() => server.close())
  /** @type {{ files: Record<string, { mutants: { id: string, status: string }[] }> }} */
  const report = JSON.parse(readFileSync(join(project.dir, 'reports/mutation/mutation.json'), 'utf8'))
  const all = Object.values(report.files).flatMap((file) => file.mutants)
  const statuses = all.map((it) => it.status)
  if (!statuses.includes('Killed')) throw new Error(`Stryker killed none of its mutants, so they may not have been on: ${statuses}`)
  const missed = all.filter((it) => !isCaught(it)).map((it) => it.id)
  const times = readFileSync(join(project.dir, 'times.log'), 'utf8').split('\n').map((line) => line.split(' '))
  // A run that Stryker cuts off notes no time, so the caught get all that the others did not take.
  const onMissed = sum(times.filter(([id]) => missed.includes(id)).map(([, time]) => Number(time))) / concurrency
  const [total, caught] = [whole - start, all.length - missed.length]
  const costs = { each: total / all.length, caught: (total - onMissed) / caught, missed: onMissed / missed.length }
  return { ...costs, count: all.length, percent: Math.round((100 * caught) / all.length) }
}

/** The suite's own server reads its files once, which would be before Stryker has rewritten them. @param {string} root */
async function serveFromDisk(root) {
  const server = createServer((request, response) => {
    const { pathname } = new URL(request.url ?? '/', 'http://127.0.0.1')
    if (pathname.endsWith('.css')) response.setHeader('content-type', 'text/css')
    readFile(join(root, pathname === '/' ? 'index.html' : pathname), (error, body) => response.writeHead(error ? 404 : 200).end(body))
  }).listen(0, '127.0.0.1')
  await once(server, 'listening')
  return { server, url: `http://127.0.0.1:${/** @type {import('node:net').AddressInfo} */ (server.address()).port}` }
}
