'use strict'
// What compiled TypeScript calls at run time. The compiler chooses the names and the calling conventions.
const path = require('node:path')
const { pathToFileURL } = require('node:url')

/** @type {any} */
const reflect = Reflect

const common = {
  require,

  /** What an ES import of these CommonJS exports sees. @param {any} exports */
  namespace(exports) {
    if (exports?.__esModule || exports?.[Symbol.toStringTag] === 'Module') return exports
    const namespace = { default: exports }
    // Packages also keep what they export on a prototype.
    for (let from = Object(exports); from && from !== Object.prototype && from !== Function.prototype; from = Object.getPrototypeOf(from)) {
      for (const name of Object.getOwnPropertyNames(from)) {
        const enumerable = Object.prototype.propertyIsEnumerable.call(from, name)
        if (!Object.hasOwn(namespace, name)) Object.defineProperty(namespace, name, { enumerable, get: () => exports?.[name] })
      }
    }
    return namespace
  },

  /** @param {object} target @param {Record<string, () => unknown>} getters */
  exportNames(target, getters) {
    Object.defineProperty(target, '__esModule', { value: true })
    for (const [name, get] of Object.entries(getters)) Object.defineProperty(target, name, { enumerable: true, configurable: true, get })
  },

  /** @param {object} target @param {any} from */
  exportAll(target, from) {
    const names = Object.keys(from).filter((name) => name !== 'default' && !Object.hasOwn(target, name))
    common.exportNames(target, Object.fromEntries(names.map((name) => [name, () => from[name]])))
  },

  /** @param {string} filename */
  meta: (filename) => ({ filename, dirname: path.dirname(filename), url: pathToFileURL(filename).href }),

  /** @param {number} index @param {Function} decorator */
  decorateParam: (index, decorator) => (/** @type {unknown} */ target, /** @type {unknown} */ key) => void decorator(target, key, index),

  /** @param {string} key @param {unknown} value */
  decorateMetadata: (key, value) => reflect.metadata?.(key, value),
}

/**
 * Without a key it decorates a class; `descriptor` is null for a method and undefined for a field.
 * @param {(decorator: Function, current: any, target: any, key?: string) => unknown} apply
 * @returns {(decorators: Function[], target: any, key?: string, descriptor?: null) => unknown}
 */
const decorateWith = (apply) => (decorators, target, key, descriptor) => {
  let current = key === undefined ? target : descriptor === null ? Object.getOwnPropertyDescriptor(target, key) : undefined
  for (const decorator of decorators.toReversed()) if (decorator) current = apply(decorator, current, target, key) || current
  if (key !== undefined && current) Object.defineProperty(target, key, current)
  return current
}

const legacy = decorateWith((decorator, current, target, key) => (key === undefined ? decorator(current) : decorator(target, key, current)))

const standard = decorateWith((decorator, current, target, key) => {
  const isStatic = typeof target === 'function'
  if (key !== undefined && !current) throw new Error('decorators on fields need "experimentalDecorators" in tsconfig.json')
  /** @type {Function[]} */
  const initializers = []
  const addInitializer = (/** @type {Function} */ initializer) => {
    if (!isStatic) throw new Error('addInitializer() is not supported on the members of an instance')
    initializers.push(initializer)
  }
  let result
  if (key === undefined) result = decorator(current, { kind: 'class', name: target.name, addInitializer })
  else {
    const [kind, slot] = current.get ? ['getter', 'get'] : current.set ? ['setter', 'set'] : ['method', 'value']
    const context = { kind, name: key, static: isStatic, private: false, addInitializer }
    result = { ...current, [slot]: decorator(current[slot], context) ?? current[slot] }
  }
  for (const initializer of initializers) initializer.call(key === undefined ? (result ?? current) : target)
  return result
})

/** @param {boolean} [legacyDecorators] */
const helpers = (legacyDecorators) => ({ ...common, decorate: legacyDecorators ? legacy : standard })

module.exports = { helpers }
