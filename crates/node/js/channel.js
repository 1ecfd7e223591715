'use strict'
// Lines of JSON to and from Candor. Writes block, so nothing that was sent is lost when user code exits or loops.
const { openSync, readSync, writeSync } = require('node:fs')

/** @import { Message, Fault } from './wire' */

const INPUT = 3
const OUTPUT = 4
// Taken now, because step code may replace them with fakes.
const { parse, stringify } = JSON
const { setImmediate } = globalThis
const exit = process.exit.bind(process)

const chunk = Buffer.allocUnsafe(64 * 1024)
/** The start of a line whose end has not come yet. @type {Buffer[]} */
let partial = []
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
  const text = `${held}${line}\n`
  held = ''
  heldCount = 0
  let written = writeSync(OUTPUT, text)
  if (written === Buffer.byteLength(text)) return
  for (const bytes = Buffer.from(text); written < bytes.length; ) written += writeSync(OUTPUT, bytes, written)
}

let held = ''
let heldCount = 0
const progress = openSync(process.argv.splice(2)[0], 'r+')
const record = new Float64Array(2)

/**
 * Waking Candor costs more than a simple step does, so this result goes out with the next message. It is also noted in
 * a file, where Candor looks if that message is slow to come, or never comes.
 * @param {number} call @param {number} ms
 */
function passQuietly(call, ms) {
  record[0] = call
  record[1] = ms
  writeSync(progress, record, 0, record.byteLength, heldCount++ * record.byteLength)
  held += `[${call},{"passed":${Math.round(ms * 1000)}}]\n`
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
  const bytes = chunk.subarray(0, count)
  let start = 0
  while (start < count) {
    const end = bytes.indexOf(10, start)
    if (end < 0) return void partial.push(Buffer.from(bytes.subarray(start)))
    const line =
      partial.length > 0 ? Buffer.concat([...partial, bytes.subarray(start, end)]).toString() : bytes.toString('utf8', start, end)
    partial = []
    start = end + 1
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

module.exports = { send, passQuietly, ask, askNow, listen, exit }
