'use strict'
// TypeScript files, which Candor compiles on request.
const { SourceMap } = require('node:module')
const { askNow } = require('../channel.js')
const { placeOf, toPath } = require('../places.js')
const { packageType } = require('./files.js')
const { helpers } = require('./helpers.js')
const { optionsFor } = require('./tsconfig.js')

/** @typedef {{ code: string, format: 'module' | 'commonjs', exports: string[] | null }} Compiled */

/** The files that load as ES modules, each with its namespace once it has run. @type {Map<string, object | undefined>} */
const modules = new Map()

process.setSourceMapsEnabled(true)
Object.defineProperty(globalThis, '__candorHelpers', { value: helpers })
Object.defineProperty(globalThis, '__candorModules', { value: modules })

/** @type {Map<string, Compiled>} */
const compiled = new Map()

/** @param {string} file @param {'commonjs'} [needed] @returns {Compiled} */
function compile(file, needed) {
  let result = compiled.get(file)
  if (!result || (needed && result.format !== needed)) {
    const options = optionsFor(file)
    const { value, error } = askNow({
      compile: {
        file,
        format: needed ?? (file.endsWith('.mts') ? 'module' : file.endsWith('.cts') ? 'commonjs' : packageType(file)),
        legacyDecorators: Boolean(options.experimentalDecorators),
        decoratorMetadata: Boolean(options.emitDecoratorMetadata),
        keepImports: Boolean(options.verbatimModuleSyntax),
        defineFields: Boolean(options.useDefineForClassFields ?? /^es(202[2-9]|next)/i.test(options.target ?? '')),
      },
    })
    if (error) throw Object.assign(new SyntaxError(error.message), { place: placeOf(file, error.line) })
    if (needed && value.format !== needed) {
      throw new Error(`${placeOf(file, 1).file} awaits at its top level, so only an ES module can import it: set "type": "module" in package.json`)
    }
    compiled.set(file, (result = /** @type {Compiled} */ (value)))
  }
  return result
}

/** For `require`. An ES module keeps its one instance. @param {any} required @param {string} file */
function loadRequired(required, file) {
  if (!modules.has(file)) return required._compile(compile(file, 'commonjs').code, file, 'commonjs')
  required.exports = modules.get(file)
  if (!required.exports) throw new Error(`${placeOf(file, 1).file} is required before the import of it has run: import it first`)
}

/** For `import`. A CommonJS file keeps its one instance, behind a module that repeats its exports. @param {string} file @param {string} url */
function moduleSource(file, url) {
  const { code, format, exports } = compile(file)
  const quoted = JSON.stringify(file)
  if (format === 'module') {
    modules.set(file, modules.get(file))
    return `${code}\nimport * as __itself from ${JSON.stringify(url)}; __candorModules.set(${quoted}, __itself)`
  }
  // Running it to learn its names puts it ahead of the imports that are written before it.
  const names = (exports ?? Object.keys(Object(require(file)))).filter((name) => name !== 'default')
  return [
    `const all = __candorHelpers().require(${quoted})`,
    `export default all?.__esModule ? all.default : all`,
    ...[...new Set(names)].map((name, n) => `const e${n} = all[${JSON.stringify(name)}]; export { e${n} as ${JSON.stringify(name)} }`),
  ].join('\n')
}

/** @param {string} file @param {number} line of the compiled code */
function originalPlace(file, line) {
  const { code } = compile(toPath(file))
  const map = new SourceMap(JSON.parse(Buffer.from(code.slice(code.lastIndexOf(',') + 1), 'base64').toString()))
  const entry = map.findEntry(line - 1, 0)
  return placeOf(file, 'originalLine' in entry ? entry.originalLine + 1 : line)
}

module.exports = { compile, loadRequired, moduleSource, originalPlace }
