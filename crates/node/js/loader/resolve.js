'use strict'
// Which file a specifier means, where Node's own rules would not find it.
const { isBuiltin } = require('node:module')
const path = require('node:path')
const { isFile, isTypeScript } = require('./files.js')

/** The modules that Candor supplies, whatever is installed. */
const SUPPLIED = new Map([
  ['candor', 'candor'],
  ['@cucumber/cucumber', 'cucumber'],
])

/**
 * @param {string} specifier
 * @param {string | undefined} parent the file that asks
 * @param {'js' | 'mjs'} flavour whether it asks with `require` or `import`
 * @returns {string | undefined}
 */
function redirect(specifier, parent, flavour) {
  const supplied = SUPPLIED.get(specifier)
  if (supplied) return path.join(__dirname, '..', supplied, `index.${flavour}`)
  if (!parent || !isTypeScript(parent) || isBuiltin(specifier)) return undefined
  if (/^\.{0,2}(\/|$)/.test(specifier)) {
    const namesFolder = /(^|\/)\.{0,2}$/.test(specifier)
    return findFile(path.resolve(path.dirname(parent), specifier, namesFolder ? 'index' : ''))
  }
  return require('./tsconfig.js').aliasTargets(specifier, parent).map(findFile).find(Boolean)
}

/** As TypeScript looks for it. @param {string} base */
function findFile(base) {
  const source = base.replace(/\.([cm]?)js$/, '.$1ts')
  return [source, base, ...['.ts', '.js', '.json', '/index.ts', '/index.js'].map((end) => base + end)].find(isFile)
}

module.exports = { redirect }
