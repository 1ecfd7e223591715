'use strict'
// `ctx.web`: each method writes a built-in step and runs it, so it waits and fails exactly as that step does.
const { show } = require('../faults.js')

/** @import { Bindings, Need } from '../wire' */
/** @import * as candor from 'candor' */

const RAW_KEYS = ['css', 'id', 'xpath', 'text', 'label', 'placeholder', 'testid']
/** Matches all of a text, as the binding `lastRead`. */
const EVERYTHING = String.raw`/^(?<lastRead>[\s\S]*)$/`

/** @param {Need} need @param {(text: string) => Promise<Bindings>} run @returns {candor.Web} */
function webFor(need, run) {
  const say = (/** @type {string} */ words) => run(`[${need.interface}] ${need.subject ?? 'I'} ${words}`)
  const act = (/** @type {string} */ words) => say(words).then(() => {})
  const read = (/** @type {string} */ what) => say(`captures ${what} matching ${EVERYTHING}`).then((bindings) => bindings.lastRead)
  /** @param {string | candor.Element} target */
  const seen = (target) => (typeof target === 'string' ? quote(target) : element(target))
  return {
    open: (location) => act(`opens the browser to ${quote(location)}`),
    goBack: () => act('goes back'),
    goForward: () => act('goes forward'),
    refresh: () => act('refreshes the page'),
    click: (target) => act(`clicks ${element(target)}`),
    doubleClick: (target) => act(`double-clicks ${element(target)}`),
    rightClick: (target) => act(`right-clicks ${element(target)}`),
    hover: (target) => act(`hovers over ${element(target)}`),
    fill: (target, value) => act(`fills ${element(target)} with ${quote(value)}`),
    type: (value) => act(`types ${quote(value)}`),
    clear: (target) => act(`clears ${element(target)}`),
    select: (target, option) => act(`selects ${quote(option)} from ${element(target)}`),
    check: (target) => act(`checks ${element(target)}`),
    uncheck: (target) => act(`unchecks ${element(target)}`),
    press: (key) => act(`presses ${word(key)}`),
    scrollTo: (target) => act(`scrolls to ${element(target)}`),
    upload: (target, file) => act(`uploads ${quote(file)} to ${element(target)}`),
    see: (target, text) => act(`should see ${seen(target)}${text === undefined ? '' : ` with text ${quote(text)}`}`),
    notSee: (target) => act(`should not see ${seen(target)}`),
    waitFor: (target) => act(`waits for ${element(target)}`),
    text: (target) => read(element(target)),
    attribute: (target, name) => read(`attribute ${quote(name)} of ${element(target)}`),
    url: () => read('the address'),
    evaluate: (source) => act(`evaluates ${quote(source)}`),
    state: (path) => read(`the JSON of state ${word(path)}`).then(JSON.parse),
  }
}

/** As a step writes it. @param {string | candor.Element} target @returns {string} */
function element(target) {
  if (typeof target === 'string') return target
  /** @type {Record<string, any>} */
  const { containing, within, ...found } = target ?? {}
  const [key, ...others] = Object.keys(found).filter((name) => name !== 'name' || !found.role)
  if (others.length > 0 || !['element', 'role', ...RAW_KEYS].includes(key)) {
    throw new TypeError(`${show(target)} is not an element: give exactly one of role, ${RAW_KEYS.join(', ')}`)
  }
  let text = key === 'element' ? found.element : `{${key} ${quote(found[key])}}`
  if (key === 'role') {
    const name = found.name instanceof RegExp ? `${found.name} ` : found.name === undefined ? '' : `${quote(found.name)} `
    text = `the ${name}${word(found.role)}`
  }
  if (containing !== undefined) text += ` containing ${quote(containing)}`
  return within === undefined ? text : `${text} in ${element(within)}`
}

/** @param {unknown} value */
function quote(value) {
  if (typeof value !== 'string' && typeof value !== 'number') throw new TypeError(`expected text, not ${show(value)}`)
  return `"${String(value).replace(/["\\]/g, '\\$&')}"`
}

/** @param {string} text */
function word(text) {
  if (!/^\S+$/.test(text)) throw new TypeError(`expected one word, not ${show(text)}`)
  return text
}

module.exports = { webFor }
