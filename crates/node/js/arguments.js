'use strict'
// Turns what a step's text gave into the values that its function takes.
const registry = require('./registry.js')

/** @import { Argument } from './wire' */
/** @import { Step } from './registry.js' */

/** @param {(text: string) => unknown} convert */
const orNull = (convert) => (/** @type {string | null} */ text) => (text === null ? null : convert(text))

/** Cucumber's own types, by name. Any other leaves its text as it is. @type {Record<string, (text: string | null) => unknown>} */
const BUILT_IN = {
  int: orNull(Number),
  byte: orNull(Number),
  short: orNull(Number),
  long: orNull(Number),
  float: orNull(parseFloat),
  double: orNull(parseFloat),
  biginteger: orNull(BigInt),
  string: orNull((text) => text.slice(1, -1).replace(/\\(["'])/g, '$1')),
}

/** The types that a group of a regex gets by being written exactly so. */
const BUILT_IN_BY_REGEX = new Map([
  ['\\d+', 'int'],
  ['-?\\d+', 'int'],
  [String.raw`"([^"\\]*(\\.[^"\\]*)*)"|'([^'\\]*(\\.[^'\\]*)*)'`, 'string'],
])

const customTypes = new Map(registry.parameterTypes.map((type) => [type.name, type]))
/** @type {Map<RegExp, (string | undefined)[]>} */
const groupTypes = new Map()

/** A promise only where a custom type takes part. @param {Step} step @param {Argument[]} given @param {unknown} self */
function convertArguments({ pattern }, given, self) {
  let mayWait = false
  const values = given.map((argument, index) => {
    if (!Array.isArray(argument)) return fromSlot(argument)
    const { 0: type, 1: text, 2: groups } = argument
    const name = (typeof pattern === 'string' ? type : typesOfGroups(pattern)[index]) ?? ''
    const custom = customTypes.get(name)
    if (!custom && Object.hasOwn(BUILT_IN, name)) return BUILT_IN[name](text)
    // A group with groups inside gives the first of those.
    if (!custom) return pattern instanceof RegExp && groups.length > 0 ? groups[0] : text
    mayWait = true
    const texts = (groups.length > 0 ? groups : [text]).map((group) => group ?? undefined)
    return custom.transformer.apply(self, texts)
  })
  return mayWait ? Promise.all(values) : values
}

/** @param {Exclude<Argument, unknown[]>} argument */
function fromSlot(argument) {
  if ('value' in argument) return argument.value
  return 'regex' in argument ? new RegExp(argument.regex.source, argument.regex.flags) : argument
}

/** @param {RegExp} regex */
function typesOfGroups(regex) {
  let types = groupTypes.get(regex)
  if (!types) {
    types = outerGroups(regex.source).map((source) => {
      const custom = registry.parameterTypes.filter((type) => type.regexes.includes(source))
      return custom.find((type) => type.preferred)?.name ?? BUILT_IN_BY_REGEX.get(source) ?? custom[0]?.name
    })
    groupTypes.set(regex, types)
  }
  return types
}

/** The source of each capturing group that lies in no other. @param {string} source */
function outerGroups(source) {
  const found = []
  /** Where each open group's body starts; -1 for one that does not capture. @type {number[]} */
  const starts = []
  for (const { 0: token, index } of source.matchAll(/\\.|\[(?:\\.|[^\]\\])*\]|\(\?<[^=!][^>]*>|\(\??|\)/g)) {
    if (token === '(?') starts.push(-1)
    else if (token[0] === '(') starts.push(index + token.length)
    else if (token === ')') {
      const start = starts.pop() ?? -1
      if (start >= 0 && starts.every((outer) => outer < 0)) found.push(source.slice(start, index))
    }
  }
  return found
}

module.exports = { convertArguments }
