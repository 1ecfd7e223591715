'use strict'
// Reads the profiles of a cucumber-js configuration file, and merges the chosen ones as cucumber-js does.
const { parseArgs } = require('node:util')
const { askNow } = require('../channel.js')
const { readJson } = require('../loader/files.js')
const { load } = require('../loader/index.js')

/** @typedef {Record<string, any>} Profile */

const LISTS = ['paths', 'import', 'require', 'requireModule', 'loader', 'name', 'format', 'plugin']
const OBJECTS = ['worldParameters', 'formatOptions', 'pluginOptions']

/** The flags that take a value, in a profile that is written as a command line. */
const VALUE_FLAGS = 'import:i require:r require-module loader:l tags:t name:n format:f format-options plugin plugin-options world-parameters language order parallel retry retry-tag-filter shard'
const SHORT_SWITCHES = { backtrace: 'b', 'dry-run': 'd' }

/** @param {string} file @param {string[]} names @returns {Promise<Profile>} */
async function readProfiles(file, names) {
  let profiles = file.endsWith('.json') ? readJson(file) : /\.ya?ml$/.test(file) ? askNow({ yaml: file }) : await load(file)
  if (typeof profiles?.default === 'function') profiles = await profiles.default()
  if (typeof profiles !== 'object') throw new Error('it must export an object of profiles')
  profiles = { default: {}, ...profiles }
  const merged = {}
  for (const name of names.length > 0 ? names : ['default']) {
    if (!Object.hasOwn(profiles, name)) throw new Error(`it has no profile "${name}", only ${Object.keys(profiles).join(', ')}`)
    const profile = profiles[name]
    const parts = typeof profile === 'string' || Array.isArray(profile) ? fromCommandLine(profile) : [profile ?? {}]
    for (const part of parts) mergeInto(merged, part)
  }
  return merged
}

/** @param {Profile} merged @param {Profile} profile */
function mergeInto(merged, profile) {
  for (const [key, value] of Object.entries(profile)) {
    if (value == null) continue
    if (LISTS.includes(key)) merged[key] = [...(merged[key] ?? []), ...[value].flat()]
    else if (key === 'tags' && merged.tags) merged.tags = value ? `(${merged.tags}) and (${value})` : merged.tags
    else merged[key] = mergeDeeply(merged[key], value)
  }
}

/** @param {any} under @param {any} over @returns {any} */
function mergeDeeply(under, over) {
  if (![under, over].every((value) => value?.constructor === Object)) return over
  return { ...under, ...Object.fromEntries(Object.entries(over).map(([key, value]) => [key, mergeDeeply(under[key], value)])) }
}

/** One profile for each argument. @param {string | string[]} line @returns {Profile[]} */
function fromCommandLine(line) {
  const split = (/** @type {string} */ text) => text.match(/(?:[^\s'"]|'[^']*'|"[^"]*")+/g) ?? []
  const args = Array.isArray(line) ? line : split(line).map((word) => word.replace(/^(--[\w-]+=)?(['"])(.*)\2$/s, '$1$3'))
  const flags = VALUE_FLAGS.split(' ').map((flag) => flag.split(':'))
  const options = Object.fromEntries([
    ...flags.map(([name, short]) => [name, { type: 'string', ...(short && { short }) }]),
    ...Object.entries(SHORT_SWITCHES).map(([name, short]) => [name, { type: 'boolean', short }]),
  ])
  const { tokens = [] } = parseArgs({ args, options, strict: false, tokens: true })
  return tokens.map((token) => {
    if (token.kind !== 'option') return token.kind === 'positional' ? { paths: token.value } : {}
    const key = token.name.replace(/^no-/, '').replace(/^exit$/, 'force-exit').replace(/-(.)/g, (_, letter) => letter.toUpperCase())
    if (token.value === undefined) return { [key]: !token.name.startsWith('no-') }
    return { [key]: OBJECTS.includes(key) ? JSON.parse(token.value) : /^\d+$/.test(token.value) && key !== 'name' ? Number(token.value) : token.value }
  })
}

module.exports = { readProfiles }
