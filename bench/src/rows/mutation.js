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

/** @typedef {import('../browser-project.js').BrowserProject} Project @typedef {{ status: string, file: string, line: number, end_line: number }} Mutant */

const STRYKER_LINES = 8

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
  writeFiles(dir, { 'tests/actors.js': FIXTURES })
  return async () => {
    const [browser] = options.browsers
    const parallel = options.maxParallel('mutation', browser) ?? 'auto'
    const argv = [candor(project).argv[0], 'mutate', '--auto', '--json', '--seed=1', `--sample=${options.scaled(100)}`, `--max-parallel=${parallel}`]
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
  }
}

/** Stryker cannot draw a sample, so it gets some of the lines that Candor drew, evenly spread. @param {Mutant[]} mutants @param {number} count */
function linesOf(mutants, count) {
  const lines = [...new Set(mutants.filter((it) => it.line && it.line === it.end_line).map((it) => `${it.file}:${it.line}-${it.line}`))]
  return lines.filter((_, n) => n % Math.ceil(lines.length / count) === 0)
}

/** Its start and its first, unmutated run are not counted. @param {Project} project @param {string} browser @param {string[]} mutate */
async function stryker(project, browser, mutate, concurrency = availableParallelism()) {
  const command = playwright(project, '--workers=1', '--max-failures=1', '--output=test-results/$$').argv.map((word) => `"${word}"`)
  const config = { mutate, concurrency, inPlace: true, disableTypeChecks: false, reporters: ['json'], commandRunner: { command: command.join(' ') } }
  writeFiles(project.dir, { 'stryker.config.json': JSON.stringify(config) })
  const argv = [process.execPath, inBench('node_modules/@stryker-mutator/core/bin/stryker.js'), 'run']
  const { server, url } = await serveFromDisk(join(project.dir, 'app'))
  const run = { dir: project.dir, env: { CANDOR_BROWSER: executableOf(browser), APP_URL: url }, proof: /Initial test run succeeded/ }
  const [[start], [whole]] = await interleave(1, [
    () => seconds({ ...run, argv: [...argv, '--dryRunOnly'] }),
    () => seconds({ ...run, argv }),
  ]).finally(() => server.close())
  /** @type {{ files: Record<string, { mutants: { status: string }[] }> }} */
  const report = JSON.parse(readFileSync(join(project.dir, 'reports/mutation/mutation.json'), 'utf8'))
  const statuses = Object.values(report.files).flatMap((file) => file.mutants.map((it) => it.status))
  if (!statuses.includes('Killed')) throw new Error(`Stryker killed none of its mutants, so they may not have been on: ${statuses}`)
  const caught = statuses.filter((status) => status === 'Killed' || status === 'Timeout').length
  return { each: (whole - start) / statuses.length, count: statuses.length, percent: Math.round((100 * caught) / statuses.length) }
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
