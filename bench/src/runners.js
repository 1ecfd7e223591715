// How each runner is called, and how it shows that it dealt with `count` scenarios.
import { resolve } from 'node:path'
import { inBench } from './files.js'

/** @typedef {(project: { dir: string, count: number }, ...args: string[]) => import('./measure.js').Command} Runner */

export const candorBinary = () => resolve(process.env.CANDOR ?? inBench('../target/release/candor'))

/** @type {Runner} */
export const candor = ({ dir, count }, ...args) => ({
  argv: [candorBinary(), 'run', ...args],
  dir,
  proof: new RegExp(`\\b(${count}|${count.toLocaleString('en')}) (scenario|passed)`),
})

/** @type {Runner} */
export const playwright = ({ dir, count }, ...args) => ({
  argv: [process.execPath, inBench('node_modules/@playwright/test/cli.js'), 'test', ...args],
  dir,
  proof: new RegExp(`\\b${count} passed`),
})

/** Its features become tests first, as they must after every edit. @type {Runner} */
export function playwrightBdd(project, ...args) {
  const test = playwright(project, '--config=bdd.config.js', ...args)
  const generator = inBench('node_modules/playwright-bdd/dist/cli/index.js')
  return { ...test, argv: ['sh', '-c', '"$1" "$0" --config=bdd.config.js && exec "$@"', generator, ...test.argv] }
}

/** A dry run exits with 0 even when steps are undefined, so the summary is what counts. @type {Runner} */
export const cucumber = ({ dir, count }, ...args) => ({
  argv: [process.execPath, inBench('node_modules/@cucumber/cucumber/bin/cucumber.js'), '--format', 'summary', ...args],
  dir,
  proof: new RegExp(`\\b${count} scenarios? \\(${count} ${args.includes('--dry-run') ? 'skipped' : 'passed'}\\)`),
})

/**
 * Who runs the browser suites, with a number of workers.
 * @type {Record<string, (project: { dir: string, count: number }, workers: number) => import('./measure.js').Command>}
 */
export const BROWSER_PEERS = {
  Playwright: (project, workers) => playwright(project, `--workers=${workers}`),
  'playwright-bdd': (project, workers) => playwrightBdd(project, `--workers=${workers}`),
  'cucumber-js': (project, workers) => cucumber(project, '--import=peers/cucumber.js', `--parallel=${workers > 1 ? workers : 0}`),
}
