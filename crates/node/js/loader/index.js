'use strict'
// Teaches both of Node's module systems the modules that Candor supplies, and TypeScript.
const { readFileSync } = require('node:fs')
const { pathToFileURL } = require('node:url')
const { askNow } = require('../channel.js')
const { givenPlace, isOurs, placeOf, toPath } = require('../places.js')
const { isTypeScript, packageType } = require('./files.js')
const { redirect } = require('./resolve.js')

/** The parts of it that this file uses are not in its type declarations. @type {any} */
const Module = require('node:module')

const typescript = () => require('./typescript.js')

/** The project's ES modules, newest last, and who imported each specifier. */
const seen = { files: /** @type {string[]} */ ([]), importers: /** @type {Map<string, string>} */ (new Map()) }

/** Every file that was imported; Node lists those that were required. @type {Set<string>} */
const imported = new Set()

function install() {
  const resolveFilename = Module._resolveFilename
  Module._resolveFilename = (/** @type {string} */ request, /** @type {any} */ parent, /** @type {any[]} */ ...rest) =>
    resolveFilename.call(Module, redirect(request, parent?.filename, 'js') ?? request, parent, ...rest)
  for (const extension of ['.ts', '.cts', '.mts']) {
    Module._extensions[extension] = (/** @type {any} */ module, /** @type {string} */ file) => typescript().loadRequired(module, file)
  }
  if (Module.registerHooks) registerHooks()
  else patchLoader()
}

function registerHooks() {
  const isImport = (/** @type {any} */ context) => [...(context.conditions ?? [])].includes('import')
  /** @typedef {(name: string, context: any, next: Function) => unknown} ModuleHook */
  /** @type {{ resolve: ModuleHook, load: ModuleHook }} */
  const hooks = {
    resolve: (specifier, context, next) => next(isImport(context) ? resolveImport(specifier, context.parentURL) : specifier, context),
    load: (url, context, next) => (isImport(context) && loadImport(url, context)) || next(url, context),
  }
  Module.registerHooks(hooks)
}

/**
 * Before Node 22.15 the only public hooks run on a second thread, which doubles start-up time and memory. Those
 * versions no longer change, so their own loader is wrapped instead.
 */
function patchLoader() {
  const internal = (/** @type {string} */ name) => require(`internal/${name}`)
  const loader = internal('modules/esm/loader').getOrInitializeCascadedLoader?.() ?? internal('process/esm_loader').esmLoader
  for (const name of ['resolve', 'defaultResolve']) {
    const next = loader[name]?.bind(loader)
    if (!next) continue
    loader[name] = (/** @type {string} */ specifier, /** @type {string} */ parent, /** @type {unknown[]} */ ...rest) =>
      next(resolveImport(String(specifier), parent), parent, ...rest)
  }
  const load = loader.load.bind(loader)
  loader.load = async (/** @type {string} */ url, /** @type {any} */ context) => loadImport(url, context) ?? load(url, context)
}

/** @param {string} specifier @param {string | undefined} parentUrl */
function resolveImport(specifier, parentUrl) {
  const parent = parentUrl?.startsWith('file:') ? toPath(parentUrl) : undefined
  if (parent && !isOurs(parent)) seen.importers.set(specifier, parent)
  const file = redirect(specifier, parent, 'mjs')
  return file ? pathToFileURL(file).href : specifier
}

/** The source of a module that Node cannot load by itself. @param {string} url @param {any} context */
function loadImport(url, context) {
  if (!url.startsWith('file:')) return undefined
  const file = toPath(url)
  imported.add(file)
  const asModule = (/** @type {string} */ source) => ({ format: 'module', source, responseURL: url, shortCircuit: true })
  if (isTypeScript(file)) return asModule(typescript().moduleSource(file, url))
  // TypeScript lets JSON be imported without saying so.
  if (file.endsWith('.json') && !(context.importAttributes ?? context.importAssertions)?.type) {
    return asModule(`export default JSON.parse(${JSON.stringify(readFileSync(file, 'utf8').trim())})`)
  }
  if (isOfProject(file)) seen.files.push(file)
  return undefined
}

/** @param {string} file @returns {Promise<any>} the module's namespace, or the exports of a CommonJS one */
async function load(file) {
  const isCommonJs = isTypeScript(file)
    ? typescript().compile(file).format === 'commonjs'
    : file.endsWith('.cjs') || (file.endsWith('.js') && packageType(file) !== 'module' && !looksLikeModule(file))
  return isCommonJs ? require(file) : import(pathToFileURL(file).href)
}

/** @param {string} file */
const isOfProject = (file) => !file.includes('/node_modules/') && !isOurs(file)

const projectFiles = () => [...new Set([...imported, ...Object.keys(require.cache)])].filter(isOfProject)

/** A wrong guess does no harm: `import` loads CommonJS too, only slower. @param {string} file */
const looksLikeModule = (file) => /^\s*(?:import|export|await)\b/m.test(readFileSync(file, 'utf8'))

/** Gives a place to the errors for which Node names none. @param {any} error */
function locate(error) {
  if (!(error instanceof Error) || givenPlace(error)) return error
  const [, file, line] = /^((?:file:\/\/)?\/.*):(\d+)\n/.exec(error.stack ?? '') ?? []
  if (file) return Object.assign(error, { place: isTypeScript(file) ? typescript().originalPlace(file, Number(line)) : placeOf(file, Number(line)) })
  if (error instanceof SyntaxError) {
    const place = askNow({ findSyntaxError: seen.files.splice(0) })
    if (place) return Object.assign(error, { place: placeOf(place.file, place.line) })
  }
  const [, missing, importer] = /'(.*?)'.* imported from (.*)/.exec(error.message) ?? []
  for (const [specifier, parent] of seen.importers) {
    if (parent !== importer || !(specifier.startsWith(missing) || missing.endsWith(specifier.replace(/^[./]+/, '')))) continue
    const lines = readFileSync(parent, 'utf8').split('\n')
    const index = lines.findIndex((text) => text.includes(`'${specifier}'`) || text.includes(`"${specifier}"`))
    return Object.assign(error, { place: placeOf(parent, Math.max(index, 0) + 1) })
  }
  return error
}

module.exports = { install, load, locate, projectFiles }
