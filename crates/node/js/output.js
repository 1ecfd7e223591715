'use strict'
// Standard output and error are one file, so what child processes print is kept too, and in order.
const { fstatSync, ftruncateSync, readSync } = require('node:fs')

const FILE = 1
const KEPT_BYTES = 256 * 1024
const probe = Buffer.alloc(1)

/** What has been printed since the last call. @returns {string | undefined} */
function takePrinted() {
  if (readSync(FILE, probe, 0, 1, 0) === 0) return undefined
  const { size } = fstatSync(FILE)
  const kept = Buffer.allocUnsafe(Math.min(size, KEPT_BYTES))
  const count = readSync(FILE, kept, 0, kept.length, size - kept.length)
  ftruncateSync(FILE)
  return (size > kept.length ? `[${size - kept.length} earlier bytes left out]\n` : '') + kept.toString('utf8', 0, count)
}

module.exports = { takePrinted }
