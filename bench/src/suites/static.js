import { cpSync } from 'node:fs'
import { join } from 'node:path'
import { inBench } from '../files.js'
import { actor, containing, css, placeholder, role, within } from '../steps.js'

const alice = actor('alice')
const todos = css('#todo-list li')
const counter = css('#todo-count')
/** @param {string} title */
const todo = (title) => containing(todos, title)
/** @param {string} title */
const add = (title) => [alice.fills(placeholder('What needs to be done?'), title), alice.presses('Enter')]
/** @param {number} n */
const start = (n) => [alice.opens('/'), ...add(`Buy milk ${n}`), ...add(`Walk the dog ${n}`), ...add(`Pay rent ${n}`), alice.counts(3, todos)]

/** TodoMVC in Backbone: plain files, state in localStorage. @type {import('../browser-project.js').Suite} */
export default {
  name: 'static',
  scenarios: 24,
  server: 'files.js',
  serve: true,
  writeApp: (app) => cpSync(join(inBench('node_modules'), 'todomvc/examples/backbone'), app, { recursive: true }),
  journeys: {
    'Complete and filter': (n) => [
      ...start(n),
      alice.checks(within(role('checkbox'), todo('Walk the dog'))),
      alice.reads(counter, '2 items left'),
      alice.clicks(role('link', 'Active')),
      alice.counts(2, todos),
      alice.clicks(role('link', 'Completed')),
      alice.counts(1, todos),
      alice.seesText(`Walk the dog ${n}`),
    ],
    'Edit and reload': (n) => [
      ...start(n),
      alice.doubleClicks(within(css('label'), todo('Buy milk'))),
      alice.fills(css('.editing .edit'), `Buy bread ${n}`),
      alice.presses('Enter'),
      alice.seesText(`Buy bread ${n}`),
      alice.refreshes(),
      alice.counts(3, todos),
      alice.missesText('Buy milk'),
    ],
    'Delete and clear': (n) => [
      ...start(n),
      alice.hovers(todo('Pay rent')),
      alice.clicks(within(css('.destroy'), todo('Pay rent'))),
      alice.missesText('Pay rent'),
      alice.checks(within(role('checkbox'), todo('Buy milk'))),
      alice.clicks(css('#clear-completed')),
      alice.counts(1, todos),
      alice.reads(counter, '1 item left'),
    ],
  },
}
