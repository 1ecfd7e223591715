// Step definitions with which playwright-bdd and cucumber-js run the feature files that Candor runs.

/** @typedef {import('./steps.js').Step} Step @typedef {{ pattern: string, parameters: string[], step: Step, code: string }} Definition */

const QUOTED = /'[^']*'/g

/** All lie outside `features`, so Candor does not load them. @param {Step[]} steps @param {string} url */
export function gherkinPeerFiles(steps, url) {
  const definitions = definitionsOf(steps)
  const forBdd = definitions.map(
    ({ pattern, parameters, step, code }) => `Step(${pattern}, async (${[`{ ${step.actor} }`, ...parameters].join(', ')}) => {\n  ${code}\n})\n`,
  )
  const forCucumber = definitions.map(
    ({ pattern, parameters, step, code }) =>
      `defineStep(${pattern}, async function (${parameters.join(', ')}) {\n  const ${step.actor} = (this.${step.actor} ??= await newPage())\n  ${code}\n})\n`,
  )
  return { 'bdd.config.js': BDD_CONFIG, 'peers/bdd.js': BDD_HEADER + forBdd.join(''), 'peers/cucumber.js': cucumberHeader(url) + forCucumber.join('') }
}

/** One for each shape of step, with its quoted values as parameters, as a person would write them. @param {Step[]} steps */
function definitionsOf(steps) {
  /** @type {Map<string, Definition>} */
  const definitions = new Map()
  for (const step of steps) {
    const values = [...(step.gherkin.match(QUOTED) ?? [])]
    const parameters = values.map((_, n) => `value${n}`)
    const words = step.gherkin.split(QUOTED).map((text) => text.replace(/[\\/^$.*+?()[\]{}|]/g, '\\$&'))
    const pattern = `/^${step.actor} ${words.join("'([^']*)'")}$/`
    const code = step.playwright.replace(QUOTED, (value) => parameters[values.indexOf(value)] ?? value)
    if ((definitions.get(pattern)?.code ?? code) !== code) throw new Error(`${pattern} stands for two different calls`)
    definitions.set(pattern, { pattern, parameters, step, code })
  }
  return [...definitions.values()]
}

const BDD_CONFIG = `import { defineBddConfig } from 'playwright-bdd'
import config from './playwright.config.js'

export default { ...config, testDir: defineBddConfig({ features: 'features/*.feature', steps: 'peers/bdd.js' }) }
`

const BDD_HEADER = `import { expect } from '@playwright/test'
import { test as base, createBdd } from 'playwright-bdd'
import { actors } from '../tests/actors.js'

export const test = base.extend(actors)
const { Step } = createBdd(test)

`

/** A browser for each process, and a context for each actor. @param {string} url */
const cucumberHeader = (url) => `import { After, AfterAll, BeforeAll, defineStep, setDefaultTimeout } from '@cucumber/cucumber'
import { chromium, expect } from '@playwright/test'

let browser
const newPage = () => browser.newPage({ baseURL: '${url}' })

setDefaultTimeout(30_000)
BeforeAll(async () => {
  browser = await chromium.launch({ executablePath: process.env.CANDOR_BROWSER })
})
After(() => Promise.all(browser.contexts().map((context) => context.close())))
AfterAll(() => browser.close())

`
