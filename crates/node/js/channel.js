'use strict'
// Lines of JSON to and from Candor. Writes block, so nothing that was sent is lost when user code exits or loops.
const { readSync, writeSync } = require('node:fs')
const { StringDecoder } = require('node:string_decoder')

/** @import { Message, Fault } from './wire' */

const INPUT = 3
const OUTPUT = 4
// Taken now, because step code may replace them with fakes.
const { parse, stringify } = JSON
const { setImmediate } = globalThis
const exit = process.exit.bind(process)

const chunk = Buffer.allocUnsafe(64 * 1024)
const decoder = new StringDecoder()
/** The start of a line whose end has not come yet. */
let partial = ''
/** @type {Message[]} */
const inbox = []
/** @type {Map<number, (reply: { value: any, fault: Fault | null }) => void>} */
const questions = new Map()
let lastQuestion = 0
/** @type {(message: Message) => void} */
let handle = () => {}

/** @param {number} call the call that the event belongs to, or 0 @param {object} event */
function send(call, event) {
  let line = stringify([call, event])
  // Half of a surrogate pair is written as an escape that is not valid Unicode.
  if (line.includes('\\ud')) line = line.replace(/\\\\|\\ud[89a-f]../g, (found) => (found.length > 2 ? '\\ufffd' : found))
  const bytes = Buffer.from(`${line}\n`)
  for (let written = 0; written < bytes.length; ) written += writeSync(OUTPUT, bytes, written)
}

/** The commonest event by far. A pipe takes so short a line whole. @param {number} call @param {number} ms */
function sendPassed(call, ms) {
  writeSync(OUTPUT, `[${call},{"passed":${Math.round(ms * 1000)}}]\n`)
}

/** @param {number} call @param {object} question @returns {Promise<{ value: any, fault: Fault | null }>} */
function ask(call, question) {
  return new Promise((resolve) => {
    questions.set(++lastQuestion, resolve)
    send(call, { ask: [lastQuestion, question] })
  })
}

/** For `require` and getters, which cannot wait. @param {object} question @returns {any} */
function askNow(question) {
  /** @type {{ value: any, fault: Fault | null } | undefined} */
  let reply
  questions.set(++lastQuestion, (given) => (reply = given))
  send(0, { ask: [lastQuestion, question] })
  while (!reply) readBlocking()
  if (inbox.length > 0) setImmediate(deliver)
  if (reply.fault) throw Object.assign(new Error(reply.fault.message), { place: reply.fault.place })
  return reply.value
}

function readBlocking() {
  try {
    const count = readSync(INPUT, chunk)
    if (count === 0) exit(1)
    receive(count)
  } catch (error) {
    // Listening makes the descriptor non-blocking.
    if (/** @type {NodeJS.ErrnoException} */ (error).code !== 'EAGAIN') throw error
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 0.2)
  }
}

/** @param {number} count */
function receive(count) {
  const lines = decoder.write(chunk.subarray(0, count)).split('\n')
  lines[0] = partial + lines[0]
  partial = lines.pop() ?? ''
  for (const line of lines) {
    /** @type {Message} */
    const message = parse(line)
    if ('reply' in message) {
      questions.get(message.reply.id)?.(message.reply)
      questions.delete(message.reply.id)
    } else inbox.push(message)
  }
}

function deliver() {
  for (let message; (message = inbox.shift()); ) handle(message)
}

/** @param {(message: Message) => void} handler */
function listen(handler) {
  handle = handler
  const callback = (/** @type {number} */ count) => {
    receive(count)
    deliver()
    return true
  }
  const options = { fd: INPUT, readable: true, writable: false, onread: { buffer: chunk, callback } }
  return new (require('node:net').Socket)(options).on('end', () => exit(1))
}

module.exports = { send, sendPassed, ask, askNow, listen, exit }
