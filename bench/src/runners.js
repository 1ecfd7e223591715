// How each runner is called, and how it shows that it dealt with `count` scenarios.
import { resolve } from 'node:path'
import { inBench } from './files.js'

/** @typedef {(project: { dir: string, count: number }, ...args: string[]) => import('./measure.js').Command} Runner */

/** @type {Runner} */
export const candor = ({ dir, count }, ...args) => ({
  argv: [resolve(process.env.CANDOR ?? inBench('../target/release/candor')), 'run', ...args],
  dir,
  proof: new RegExp(`\\b(${count}|${count.toLocaleString('en')}) (scenario|passed)`),
})

/** @type {Runner} */
export const playwright = ({ dir, count }, ...args) => ({
  argv: [process.execPath, inBench('node_modules/@playwright/test/cli.js'), 'test', ...args],
  dir,
  proof: new RegExp(`\\b${count} passed`),
})

/** A dry run exits with 0 even when steps are undefined, so the summary is what counts. @type {Runner} */
export const cucumber = ({ dir, count }, ...args) => ({
  argv: [process.execPath, inBench('node_modules/@cucumber/cucumber/bin/cucumber.js'), '--format', 'summary', ...args],
  dir,
  proof: new RegExp(`\\b${count} scenarios? \\(${count} ${args.includes('--dry-run') ? 'skipped' : 'passed'}\\)`),
})
