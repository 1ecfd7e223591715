import { cpSync } from 'node:fs'
import { inBench } from '../files.js'
import { actor, containing, field, role, testid, within } from '../steps.js'

const alice = actor('alice')
const tickets = testid('ticket')
/** @param {string} password */
const submit = (password) => [alice.fills(field('Password'), password), alice.clicks(role('button', 'Sign in'))]
/** @param {number} n */
const arrive = (n) => [alice.opens('/login'), alice.fills(field('User'), `agent${n}`)]

/** A help desk behind a sign-in form, whose pages and API answer in 100–300 ms. @type {import('../browser-project.js').Suite} */
export default {
  name: 'server',
  scenarios: 21,
  server: 'desk.js',
  writeApp: (app) => cpSync(inBench('apps/desk'), app, { recursive: true }),
  journeys: {
    'Open a ticket': (n) => [
      ...arrive(n),
      ...submit('sesame'),
      alice.seesText(`Signed in as agent${n}`),
      alice.counts(12, tickets),
      alice.fills(field('Title'), `Printer ${n} is jammed`),
      alice.selects('High', field('Priority')),
      alice.clicks(role('button', 'Open ticket')),
      alice.reads(containing(tickets, `Printer ${n} is jammed`), 'High'),
      alice.refreshes(),
      alice.counts(13, tickets),
    ],
    'Close a ticket': (n) => [
      ...arrive(n),
      ...submit('sesame'),
      alice.counts(12, tickets),
      alice.clicks(within(role('button', 'Close'), containing(role('row'), 'Laptop is slow'))),
      alice.reads(role('status'), 'Closed 1 ticket'),
      alice.missesText('Laptop is slow'),
      alice.fills(field('Search'), 'Phone'),
      alice.presses('Enter'),
      alice.counts(3, tickets),
    ],
    'Sign in and out': (n) => [
      ...arrive(n),
      ...submit('wrong'),
      alice.reads(role('alert'), 'Wrong password'),
      alice.fills(field('User'), `agent${n}`),
      ...submit('sesame'),
      alice.sees(role('heading', 'Tickets')),
      alice.clicks(role('button', 'Sign out')),
      alice.sees(role('heading', 'Help desk')),
      alice.missesText('Signed in as'),
    ],
  },
}
