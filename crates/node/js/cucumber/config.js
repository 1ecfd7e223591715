'use strict'
// Honours a cucumber-js configuration file, and names each setting in it that has no effect.
const { readFileSync } = require('node:fs')
const Module = require('node:module')
const { pathToFileURL } = require('node:url')
const { askNow } = require('../channel.js')
const { placeOf } = require('../places.js')
const registry = require('../registry.js')
const setup = require('../setup.js')
const { readProfiles } = require('./profiles.js')

/**
 * What Candor applies itself.
 * @typedef {{ paths: string[], tags?: string, names: string[], parallel?: number, failFast: boolean, allowPending: boolean }} Settings
 */

/** Modules whose only job is to make TypeScript load. */
const COMPILERS = /^(ts-node|tsx|tsconfig-paths|@swc-node\/register|esbuild-register|sucrase|source-map-support)(\/|$)/

const HONOURED = ['paths', 'import', 'require', 'requireModule', 'loader', 'tags', 'name', 'worldParameters', 'parallel', 'failFast', 'strict']
/** Candor always ends its processes, and never advertises. */
const MOOT = ['forceExit', 'publishQuiet']
/** @type {Record<string, unknown>} */
const DEFAULTS = { language: 'en', order: 'defined' }

/** @type {Record<string, string>} */
const INSTEAD = {
  retry: 'Candor never retries, since a pass on the second try hides a fault; --repeat N finds flaky scenarios',
  format: 'Candor writes its own reports: --html, --junit-xml, --messages and --json',
  publish: '--html FILE writes a report that works offline',
  dryRun: 'pass --dry-run',
  shard: 'pass --shard I/N',
  language: 'start each feature file with a "# language:" line',
  order: 'scenarios start in the order in which they are defined',
}

/** @param {string} file @returns {Promise<{ files: string[], settings: Settings }>} */
async function applyConfig(file) {
  const config = await readProfiles(file, setup.profiles)
  const list = (/** @type {string} */ key) => /** @type {string[]} */ (config[key] ?? [])
  warnOfTheRest(config, file)
  Object.assign(registry.cucumber.worldParameters, config.worldParameters)
  const isNeeded = (/** @type {string} */ name) => !COMPILERS.test(name)
  for (const name of list('requireModule').filter(isNeeded)) Module.createRequire(file)(name)
  for (const name of list('loader').filter(isNeeded)) Module.register(name, pathToFileURL(file))

  const paths = list('paths').flatMap((path) => (/(^|\/)@[^/]*$/.test(path) ? readFileSync(path, 'utf8').split('\n').map((line) => line.trim()).filter(Boolean) : path))
  const named = [...list('require'), ...list('import')]
  const own = named.length === 0 || setup.stepsAreExplicit ? setup.stepFiles : []
  const found = named.length > 0 ? named.flatMap((pattern) => findNamed(pattern, file)) : [...own, ...paths.flatMap(besideFeatures)].sort()
  const settings = {
    paths: paths.map(withBraces),
    tags: config.tags || undefined,
    names: list('name'),
    parallel: Number(config.parallel) >= 1 ? Math.floor(config.parallel) : undefined,
    failFast: Boolean(config.failFast),
    allowPending: config.strict === false,
  }
  return { files: [...new Set([...found, ...own])].filter((found) => found !== file), settings }
}

/** `@(js|ts)` as `{js,ts}`. @param {string} pattern */
const withBraces = (pattern) => pattern.replace(/[@+]\(([^)]*)\)/g, (_, choices) => `{${choices.replaceAll('|', ',')}}`)

/** @param {string} pattern @returns {string[]} */
const findCode = (pattern) => askNow({ findCode: withBraces(pattern) }).sort()

/** @param {string} pattern @param {string} file */
function findNamed(pattern, file) {
  const found = findCode(pattern)
  if (found.length === 0) warn(file, pattern, `"${pattern}" matches no step file`)
  return found
}

/** Without `import` or `require`, code is looked for in the `features` folder that holds a path, or else in the path's own. @param {string} path */
function besideFeatures(path) {
  const folder = /^(.*\/)?features(?=\/|$)/.exec(path)?.[0] ?? path.replace(/(^|\/)[^/]*([*?{[]|\.feature).*/, '')
  return folder && folder !== '.' ? findCode(folder) : []
}

/** @param {Record<string, any>} config @param {string} file */
function warnOfTheRest(config, file) {
  for (const [key, value] of Object.entries(config)) {
    const isOff = !value || value === DEFAULTS[key] || (typeof value === 'object' && Object.keys(value).length === 0)
    if (isOff || HONOURED.includes(key) || MOOT.includes(key)) continue
    warn(file, key, `cucumber-js's "${key}" (${JSON.stringify(value)}) is not honoured`, INSTEAD[key])
  }
}

/** @param {string} file @param {string} word marks the line @param {string} message @param {string} [suggestion] */
function warn(file, word, message, suggestion) {
  const index = readFileSync(file, 'utf8').split('\n').findIndex((line) => line.includes(word))
  const place = placeOf(file, Math.max(index, 0) + 1)
  registry.diagnostics.push({ severity: 'warning', code: 'cucumber-js-not-honoured', message, suggestion, ...place })
}

module.exports = { applyConfig }
