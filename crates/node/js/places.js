'use strict'
// Finds the user's own line in a stack.
const { findSourceMap } = require('node:module')
const path = require('node:path')
const { fileURLToPath } = require('node:url')
const { workingFolder } = require('./setup.js')

/** @import { Place } from './wire' */

/** @type {Map<string, string>} */
const shownPaths = new Map()

/** @param {string} file a path or a file URL @param {number} line @returns {Place} */
function placeOf(file, line) {
  let shown = shownPaths.get(file)
  if (!shown) {
    const absolute = toPath(file)
    const relative = path.relative(workingFolder, absolute)
    shownPaths.set(file, (shown = relative.startsWith('../') ? absolute : relative))
  }
  return { file: shown, line }
}

/** @param {string} file */
const toPath = (file) => (file.startsWith('file:') ? fileURLToPath(file) : file)

/** The place that Candor gave an error. A user's error may mean something else by the word. @param {any} error @returns {Place | undefined} */
const givenPlace = ({ place }) => (typeof place?.file === 'string' && Number.isInteger(place.line) ? place : undefined)

/** @param {string} text a frame or a path */
const isOurs = (text) => text.includes(path.basename(__dirname))

/** Where `callee`, which must be on the stack, was called from. @param {Function} callee @returns {Place | undefined} */
function callerOf(callee) {
  const { prepareStackTrace, stackTraceLimit } = Error
  Error.stackTraceLimit = 1
  Error.prepareStackTrace = (_, sites) => sites
  const holder = { stack: /** @type {NodeJS.CallSite[]} */ ([]) }
  Error.captureStackTrace(holder, callee)
  const [site] = holder.stack
  Object.assign(Error, { prepareStackTrace, stackTraceLimit })
  const file = site?.getFileName()
  if (!file) return undefined
  const line = site.getLineNumber() ?? 1
  /** @type {Partial<import('node:module').SourceMapping> | undefined} */
  const entry = process.sourceMapsEnabled === false ? undefined : findSourceMap(file)?.findEntry(line - 1, (site.getColumnNumber() ?? 1) - 1)
  return entry?.originalSource ? placeOf(entry.originalSource, Number(entry.originalLine) + 1) : placeOf(file, line)
}

/** The innermost frame in the project's own files, or failing that in a package. @param {string[]} frames */
function placeInFrames(frames) {
  const found = frames.flatMap((frame) => {
    const match = /(?:\(|at (?:async )?)((?:file:\/\/)?\/.*?):(\d+):\d+\)?$/.exec(frame)
    return match ? [placeOf(match[1], Number(match[2]))] : []
  })
  return found.find((place) => !place.file.includes('node_modules/')) ?? found[0]
}

module.exports = { placeOf, givenPlace, callerOf, placeInFrames, isOurs, toPath }
