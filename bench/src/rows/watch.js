import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { appendFileSync } from 'node:fs'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { writeBrowserProject } from '../browser-project.js'
import { interleave, median, residentKilobytes } from '../measure.js'
import { executableOf } from '../options.js'
import { candor, playwright } from '../runners.js'
import todomvc from '../suites/static.js'
import { factor, printRow, speedup, timing } from '../table.js'
import { inBrowser } from './browser.js'

/** @typedef {import('../main.js').Row} Row @typedef {import('../browser-project.js').BrowserProject} Project */

const SAVES = 500

/** From saving a script of the app until the verdict has been printed, debounce included. @type {Row} */
export async function watch(dir, options) {
  const project = await writeBrowserProject(todomvc, 1, dir)
  return async () => {
    for (const browser of options.browsers) {
      await whileWatching(project, browser, async (save) => {
        const cold = () => inBrowser(project, browser, playwright(project, '--workers=1'))
        const [ours, theirs] = await interleave(options.rounds, [() => save('app/js/app.js'), cold])
        printRow(`watch, save to verdict, ${browser}`, timing(ours), `Playwright, cold, ${timing(theirs)}`, factor(speedup(ours, theirs)))
      })
    }
  }
}

/** Saves the app and the feature in turn, and compares the second tenth of the saves with the last. @type {Row} */
export async function watchMemory(dir, options) {
  const project = await writeBrowserProject(todomvc, 1, dir)
  const tenth = options.scaled(SAVES / 10)
  return () =>
    whileWatching(project, options.browsers[0], async (save, pid) => {
      const samples = []
      for (let n = 0; n < 10 * tenth; n++) {
        await save(n % 2 ? 'features/part-0.feature' : 'app/js/app.js')
        samples.push([await residentKilobytes(pid, false), await residentKilobytes(pid)])
      }
      for (const [column, what] of ['Candor alone', 'with its browser'].entries()) {
        const [early, late] = [samples.slice(tenth, 2 * tenth), samples.slice(-tenth)].map((part) => median(part.map((it) => it[column])) / 1024)
        printRow(`watch, ${10 * tenth} saves, ${what}`, `${late.toFixed(0)} MB at the end`, `${early.toFixed(0)} MB early on`, factor(late / early))
      }
    })
}

/** @param {{ dir: string, count: number }} project @param {string} browser @param {(save: (file: string) => Promise<number>, pid: number) => Promise<void>} use */
export async function whileWatching(project, browser, use) {
  const env = { ...process.env, CANDOR_BROWSER: executableOf(browser) }
  const child = spawn(candor(project).argv[0], ['watch', '--json'], { cwd: project.dir, env, stdio: ['ignore', 'pipe', 'inherit'] })
  const exited = once(child, 'exit')
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]()
  async function verdict() {
    for (let line; !(line = await lines.next()).done; ) {
      const { event, state, result } = JSON.parse(line.value)
      if (event === 'run-finished' && result.exit_code === 0) return
      if (event === 'run-finished' || state === 'blocked') throw new Error(`the scenario should pass:\n${line.value}`)
    }
    throw new Error('candor watch ended')
  }
  try {
    await verdict()
    await use(async (file) => {
      const started = performance.now()
      appendFileSync(join(project.dir, file), '\n')
      await verdict()
      return (performance.now() - started) / 1000
    }, child.pid ?? 0)
  } finally {
    child.kill('SIGINT')
    await exited
  }
}
