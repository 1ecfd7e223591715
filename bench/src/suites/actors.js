import { cpSync } from 'node:fs'
import { inBench } from '../files.js'
import { actor, containing, field, role, testid, within } from '../steps.js'

const alice = actor('alice')
const bob = actor('bob')
const messages = testid('message')
/** @param {typeof alice} who @param {string} name @param {number} room */
const join = (who, name, room) => [who.opens(`/?room=${room}`), who.fills(field('Name'), name), who.clicks(role('button', 'Join'))]
/** @param {typeof alice} who @param {string} text */
const say = (who, text) => [who.fills(field('Message'), text), who.clicks(role('button', 'Send'))]
/** @param {number} n */
const meet = (n) => [...join(alice, 'Alice', n), ...join(bob, 'Bob', n), alice.seesText('Bob joined')]

/** Two people in a chat room, kept in step by server-sent events. @type {import('../browser-project.js').Suite} */
export default {
  name: 'actors',
  scenarios: 16,
  server: 'chat.js',
  writeApp: (app) => cpSync(inBench('apps/chat'), app, { recursive: true }),
  journeys: {
    'Ask and answer': (n) => [
      ...meet(n),
      ...say(alice, `Is order ${n} ready?`),
      bob.seesText(`Is order ${n} ready?`),
      ...say(bob, 'It ships today'),
      alice.reads(containing(messages, 'It ships today'), 'Bob'),
      alice.counts(2, messages),
      bob.counts(2, messages),
    ],
    'React to a message': (n) => [
      ...meet(n),
      ...say(bob, `Release ${n} is out`),
      alice.clicks(within(role('button', 'Like'), containing(messages, `Release ${n}`))),
      bob.reads(containing(messages, `Release ${n}`), 'Liked by Alice'),
      bob.missesText('Liked by Bob'),
      bob.refreshes(),
      bob.counts(1, messages),
    ],
  },
}
