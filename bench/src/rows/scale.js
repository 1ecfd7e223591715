// Candor beside itself, on ten times the work. A ratio above 10 means that something grows faster than its job.
import { mkdirSync, renameSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { writeDefinitionsProject } from '../definitions-project.js'
import { featureFiles, times, writeFiles } from '../files.js'
import { interleave, seconds } from '../measure.js'
import { executableOf } from '../options.js'
import { candor, candorBinary } from '../runners.js'
import { factor, printRow, speedup, timing } from '../table.js'
import { connect } from './mcp.js'
import { whileWatching } from './watch.js'

/** @typedef {{ dir: string, count: number }} Project @typedef {(project: Project) => Promise<number>} Work */

const SHARDS = 4

/** @param {RegExp} proof @param {string[]} args @returns {Work} */
const command = (proof, ...args) => ({ dir }) => seconds({ argv: [candorBinary(), ...args], dir, proof })

/** @type {Record<string, Work>} */
const COMMANDS = {
  run: (project) => seconds(candor(project)),
  'run, with every report': (project) => seconds(candor(project, '--html=r.html', '--junit-xml=r.xml', '--messages=r.ndjson')),
  'run --dry-run': (project) => seconds(candor(project, '--dry-run')),
  fmt: command(/\d+ already formatted/, 'fmt', '--check', 'features'),
  parse: (project) => command(new RegExp(`"Ledger ${project.count - 1}"`), 'parse', 'features')(project),
  steps: command(/harbour contract ledger/, 'steps'),
  'report merge': (project) => seconds({ ...candor(project), argv: [candorBinary(), 'report', 'merge', 'shards', '--html=r.html'] }),
  async init(project) {
    rmSync(join(project.dir, 'candor.toml'))
    const time = await command(/created +candor.toml/, 'init')(project)
    writeFiles(project.dir, { 'candor.toml': '' })
    return time
  },
  docs: command(/# Built-in steps/, 'docs', 'steps'),
  doctor: command(/\bup\b/, 'doctor'),
  'watch, to the first verdict': (project) => timed(() => whileWatching(project, 'shell', async () => {})),
  'mcp, to a listing': ({ dir, count }) =>
    timed(async () => {
      const { call, close } = await connect(dir, [candorBinary(), 'mcp'])
      const listing = await call('list', { name: `^Ledger ${count - 1}$` }).finally(close)
      if (!listing.includes(`Ledger ${count - 1}`)) throw new Error(`The last scenario is not listed:\n${listing}`)
    }),
}

/** On an app with as many source files as the project's `count`. @type {Record<string, Work>} */
const APP_COMMANDS = {
  build: command(/app/, 'build'),
  status: command(/bundle +ok/, 'status'),
  eval: command(/42/, 'eval', '6 * 7'),
  mutate: command(/[1-9]\d* killed/, 'mutate', '--auto'),
}

/** One session of `count` steps. @type {Work} */
function repl({ dir, count }) {
  writeFiles(dir, { 'steps.txt': times(count, (n) => `a north order ledger that holds ${n + 1} entries\n`).join('') })
  return seconds({ argv: ['sh', '-c', 'exec "$0" repl < steps.txt', candorBinary()], dir, proof: new RegExp(`passed .* ${count} entries`) })
}

/** The same three browser steps, by who calls them. @type {Record<string, (n: number) => string[]>} */
const CALLERS = {
  'a feature': (n) => [
    `When I fill the 'Note' field with 'Order ${n}'`,
    "And I click the 'Save' button",
    `Then I should see 'Saved Order ${n}'`,
  ],
  TypeScript: (n) => [`When I save 'Order ${n}' from TypeScript`],
  Rust: (n) => [`When I save 'Order ${n}' from Rust`],
}

const TYPESCRIPT = `import { step } from 'candor'

step('{subject} saves {value} from TypeScript', { interface: 'web' }, async (ctx, _who: string, note: string) => {
  await ctx.web.fill({ role: 'field', name: 'Note' }, note)
  await ctx.web.click({ role: 'button', name: 'Save' })
  await ctx.web.see('Saved ' + note)
})
`

/** @type {import('../main.js').Row} */
export async function scale(dir, options) {
  const sizes = (/** @type {number} */ small) => [1, 10].map((tenfold) => tenfold * options.scaled(small))
  const projects = sizes(2000).map((count) => ({ dir: join(dir, `commands-${count}`), count }))
  for (const project of projects) writeDefinitionsProject(project.count, project.dir)
  const apps = sizes(1000).map((count) => writeApp(dir, count))
  const web = Object.keys(CALLERS).map((caller) => ({
    caller,
    bySuite: sizes(10).map((count) => writeWebProject(dir, caller, count, 50)),
    byPage: sizes(5000).map((elements) => writeWebProject(dir, caller, 1, elements)),
  }))

  /** @param {string} name @param {(string | number)[]} amounts @param {Project[]} pair @param {Work} work */
  async function compare(name, amounts, pair, work) {
    const [small, large] = await interleave(options.rounds, pair.map((project) => () => work(project)))
    printRow(`${name}, ${amounts[1]}`, timing(large), `Candor on ${amounts[0]}: ${timing(small)}`, `${factor(speedup(small, large))} as long`)
  }

  return async () => {
    for (const project of projects) await runShards(project)
    const scenarios = (/** @type {Project[]} */ pair) => pair.map(({ count }) => `${count} scenarios`)
    for (const [name, work] of Object.entries(COMMANDS)) await compare(name, scenarios(projects), projects, work)
    const sessions = sizes(100).map((count) => ({ dir: projects[0].dir, count }))
    await compare('repl', sessions.map(({ count }) => `${count} steps`), sessions, repl)
    for (const [name, work] of Object.entries(APP_COMMANDS)) await compare(name, apps.map(({ count }) => `${count} sources`), apps, work)
    const env = { CANDOR_BROWSER: executableOf(options.browsers[0]) }
    for (const { caller, bySuite, byPage } of web) {
      const program = caller === 'Rust' ? rustProgram() : candorBinary()
      /** @type {Work} */
      const work = (project) => seconds({ ...candor(project), argv: [program, 'run'], env })
      await compare(`steps from ${caller}`, scenarios(bySuite), bySuite, work)
      await compare(`steps from ${caller}`, sizes(5000).map((count) => `${count} elements`), byPage, work)
    }
  }
}

/** @param {Project} project */
async function runShards({ dir }) {
  mkdirSync(join(dir, 'shards'))
  for (let shard = 1; shard <= SHARDS; shard++) {
    await command(/passed/, 'run', '--seed=1', `--shard=${shard}/${SHARDS}`)({ dir, count: 0 })
    renameSync(join(dir, '.candor/runs'), join(dir, `shards/${shard}`))
  }
}

/** Its build costs nothing, so what is timed is Candor's judgement of it. @param {string} parent @param {number} count */
function writeApp(parent, count) {
  const dir = join(parent, `app-${count}`)
  // The page has a function to mutate for every hundred sources.
  const parts = Math.ceil(count / 100)
  writeFiles(dir, {
    'candor.toml': '[build.app]\ncommand = ["cp", "src/index.html", "dist"]\nsources = ["src"]\noutput = ["dist"]\n\n[[group]]\nlabel = "app"\nserve = "dist"\n',
    'features/app.feature': `Feature: App\nScenario: It adds\n* I open the browser to '/'\n* I should see the heading with exact text 'Total ${(parts * (parts + 1)) / 2}'\n`,
    'src/index.html': `<!doctype html><h1 id=total></h1><script>
let sum = 0
${times(parts, (n) => `function part${n}(x) { return x + ${n + 1} }\nsum += part${n}(0)`).join('\n')}
total.textContent = 'Total ' + sum</script>`,
    'dist/index.html': '',
    ...Object.fromEntries(times(count, (n) => [`src/${n % 100}/${n}.js`, `export const part = ${n}\n`.repeat(100)])),
  })
  return { dir, count }
}

/** @param {() => Promise<unknown>} action */
async function timed(action) {
  const started = performance.now()
  await action()
  return (performance.now() - started) / 1000
}

/** Each scenario saves five notes. @param {string} parent @param {string} caller @param {number} count @param {number} elements */
function writeWebProject(parent, caller, count, elements) {
  const dir = join(parent, `${caller} ${count} ${elements}`)
  const lines = ["Given I open the browser to '/'", ...times(5, CALLERS[caller]).flat()]
  // Five elements a row, among them a button and a field for every locator to pass over.
  const rows = times(elements / 5, (n) => `<li><b>Item ${n}</b> <label>Amount ${n} <input></label> <button>Remove ${n}</button></li>`)
  writeFiles(dir, {
    'candor.toml': '[[group]]\nlabel = "notes"\nserve = "app"\n\n[timing]\ndeadline-ms = 60000\n',
    'app/index.html': `<!doctype html><label>Note <input id=note></label>
<button onclick="saved.value = 'Saved ' + note.value">Save</button> <output id=saved></output><ul>${rows.join('')}</ul>`,
    ...featureFiles(times(count, (n) => ({ name: `Notes ${n}`, lines })), 10),
    ...(caller === 'TypeScript' && { 'features/steps.ts': TYPESCRIPT }),
  })
  return { dir, count }
}

function rustProgram() {
  if (!process.env.CANDOR_OWN_STEPS) throw new Error('Set CANDOR_OWN_STEPS to a build of crates/candor/examples/own_steps.rs.')
  return process.env.CANDOR_OWN_STEPS
}
