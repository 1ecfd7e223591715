// A browser-free cucumber-js project, which both runners take unchanged.
import { chunks, featureFiles, times, writeProject } from './files.js'

const THINGS = ['invoice', 'order', 'parcel', 'ticket', 'account', 'refund', 'coupon', 'booking', 'report', 'contract']
const PLACES = ['north', 'south', 'east', 'west', 'central', 'harbour']
/** Sixty topics of five definitions each. */
const TOPICS = PLACES.flatMap((place) => THINGS.map((thing) => `${place} ${thing}`))

/** @param {number} count @param {string} dir */
export function writeDefinitionsProject(count, dir) {
  const stepFiles = chunks(TOPICS, 5).map((topics, n) => [`features/steps/part-${n}.js`, HEADER + topics.map(definitions).join('')])
  writeProject(dir, { 'candor.toml': '', ...featureFiles(times(count, scenario), 25), ...Object.fromEntries(stepFiles) })
}

const HEADER = `import assert from 'node:assert/strict'
import { Given, Then, When } from '@cucumber/cucumber'
`

/** @param {string} topic */
const definitions = (topic) => `
Given('a(n) ${topic} ledger that holds {int} entries', function (entries) {
  this.entries = entries
})
When('{word} adds {int} entries to the ${topic} ledger', async function (clerk, more) {
  this.clerk = clerk
  this.entries += more
})
When(/^the ${topic} ledger is renamed to "([^"]*)"$/, function (name) {
  this.name = name
})
Then('the ${topic} ledger holds {int} entries', function (entries) {
  assert.equal(this.entries, entries)
})
Then('the ${topic} ledger is called {string}', function (name) {
  assert.equal(this.name, name)
})
`

/** Most step texts occur only once in the suite, so remembering a match gains little. @param {number} n */
function scenario(n) {
  const topic = TOPICS[(n * 7) % TOPICS.length]
  const more = n % 97
  return {
    name: `Ledger ${n}`,
    lines: [
      `Given a ${topic} ledger that holds ${n} entries`,
      `When clerk${n % 11} adds ${more} entries to the ${topic} ledger`,
      `And the ${topic} ledger is renamed to "Book ${n}"`,
      `Then the ${topic} ledger holds ${n + more} entries`,
      `And the ${topic} ledger is called "Book ${n}"`,
    ],
  }
}
