'use strict'
const { readFileSync, statSync } = require('node:fs')
const path = require('node:path')

/** @param {string} file */
const isTypeScript = (file) => /\.[cm]?ts$/.test(file)

/** @param {string} file */
function isFile(file) {
  try {
    return statSync(file, { throwIfNoEntry: false })?.isFile() ?? false
  } catch {
    // A path that goes on below a file.
    return false
  }
}

/**
 * Makes a function that reads the nearest file of this name at or above a folder, and remembers the result.
 * @template T @param {string} name @param {(file: string) => T} read
 */
function nearest(name, read) {
  /** @type {Map<string, T | undefined>} */
  const known = new Map()
  /** @param {string} folder @returns {T | undefined} */
  return function find(folder) {
    if (!known.has(folder)) {
      const [file, parent] = [path.join(folder, name), path.dirname(folder)]
      known.set(folder, isFile(file) ? read(file) : parent === folder ? undefined : find(parent))
    }
    return known.get(folder)
  }
}

/** Reads JSON that may have comments and trailing commas, as a tsconfig may. @param {string} file @returns {any} */
function readJson(file) {
  const keepStrings = (/** @type {string} */ found) => (found.startsWith('"') ? found : '')
  const text = readFileSync(file, 'utf8')
    .replace(/"(?:\\.|[^"\\])*"|\/\/.*|\/\*[^]*?\*\//g, keepStrings)
    .replace(/"(?:\\.|[^"\\])*"|,(?=\s*[\]}])/g, keepStrings)
  try {
    return JSON.parse(text.trim() || '{}')
  } catch (cause) {
    throw new Error(`${file} is not valid JSON`, { cause })
  }
}

const nearestType = nearest('package.json', (file) => (readJson(file).type === 'module' ? 'module' : 'commonjs'))

/** None outside any package. @param {string} file */
const packageType = (file) => nearestType(path.dirname(file))

module.exports = { isTypeScript, isFile, nearest, readJson, packageType }
