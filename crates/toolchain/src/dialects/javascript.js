// Answers the JavaScript dialect's requests, each with the JSON of a finding.

const MOST_JUDGED = 1_000_000
const MOST_SHOWN = 200

class Finding {
  /** @param {'holds' | 'misses' | 'early' | 'invalid' | 'unable'} kind @param {string} text */
  constructor(kind, text) {
    this.json = JSON.stringify({ [kind]: text.replace(/\p{Surrogate}/gu, '\ufffd') })
  }
}

/** @type {Record<string, (...given: string[]) => Promise<Finding>>} */
const REQUESTS = {
  evaluate: async (source) => judged(true, await valid(compile, source)()),
  print: async (source) => new Finding('holds', show(await valid(compile, source)(), MOST_JUDGED)),
  async expect(source) {
    const value = await valid(compile, source)()
    return verdict(value, show(value))
  },
  async 'equal-text'(path, text) {
    const state = await stateAt(path)
    return typeof state === 'string' ? judged(state === text, state) : new Finding('misses', `${show(state)}, which is not text`)
  },
  async 'equal-json'(path, json) {
    const [expected, state] = [valid(JSON.parse, json), await stateAt(path)]
    return judged(isSame(state, expected), state)
  },
  async satisfy(path, source) {
    const [predicate, state] = [valid(compile, source), await stateAt(path)]
    const saw = show(state)
    const result = predicate(state).then((value) => (typeof value === 'function' ? value(state) : value))
    return result.then(
      (holds) => verdict(holds, saw),
      (error) => new Finding('misses', `${saw}, for which it threw ${error}`),
    )
  },
  async 'read-text'(path) {
    const state = await stateAt(path)
    if (state === null) return judged(false, state)
    return new Finding('holds', typeof state === 'string' ? state : JSON.stringify(state))
  },
  read: async (path) => new Finding('holds', JSON.stringify(await stateAt(path))),
}

/** @param {string} kind @param {string[]} given */
async function answer(kind, given) {
  const finding = await REQUESTS[kind](...given).catch((thrown) =>
    thrown instanceof Finding ? thrown : new Finding('misses', `it threw ${thrown instanceof Error ? thrown : show(thrown)}`),
  )
  return finding.json
}

/** @param {string} path such as `model.items[0].name` */
async function stateAt(path) {
  if (!/^[^.[\]]+(\.[^.[\]]+|\[-?\d+\])*$/.test(path)) throw new Finding('invalid', `${path} is not a path, as model.items[0].name is`)
  const [name, ...keys] = path.split(/[.[\]]+/).filter(Boolean)
  const { json, isWhole } = snapshot(keys.reduce(step, await exposed(name)), MOST_JUDGED)
  if (isWhole) return json
  throw new Finding('unable', `${path} has over ${MOST_JUDGED} values or over ${DEEPEST} levels: name a smaller part of it`)
}

/** @param {string} name */
function exposed(name) {
  /** @type {Map<string, (() => unknown) | null> | undefined} */
  const states = Reflect.get(window, '__candor__')?.states
  if (!states) throw new Finding('unable', 'the probe was never installed in this page, or the page has replaced window.__candor__')
  const read = states.get(name)
  if (read) return read()
  if (read === null) throw new Finding('early', `the app has pushed no state to '${name}' yet`)
  const instead = states.size > 0 ? `it exposes ${[...states.keys()].join(', ')}` : `it would with window.__candor__?.expose('${name}', () => …)`
  throw new Finding('early', `the app has not exposed '${name}': ${instead}`)
}

/** @param {any} value @param {string} key */
function step(value, key) {
  if (value === null || value === undefined) return null
  if (value instanceof Map) return value.has(key) ? value.get(key) : value.get(Number(key))
  const holder = value instanceof Set ? [...value] : Object(value)
  if (Array.isArray(holder) && /^-\d+$/.test(key)) return holder.at(Number(key))
  return Object.hasOwn(holder, key) || typeof holder[key] !== 'function' ? holder[key] : null
}

/** @template T @param {(text: string) => T} parse @param {string} text */
function valid(parse, text) {
  try {
    return parse(text)
  } catch (error) {
    throw error instanceof SyntaxError ? new Finding('invalid', `it does not parse: ${error.message}`) : new Finding('unable', String(error))
  }
}

/** Of two JSON values. @param {any} a @param {any} b @returns {boolean} */
function isSame(a, b) {
  if (typeof a !== 'object' || typeof b !== 'object' || !a || !b) return a === b
  const keys = Object.keys(a)
  const isAlike = Array.isArray(a) === Array.isArray(b) && keys.length === Object.keys(b).length
  return isAlike && keys.every((key) => Object.hasOwn(b, key) && isSame(a[key], b[key]))
}

/** @param {unknown} holds @param {unknown} value */
function judged(holds, value) {
  return new Finding(holds ? 'holds' : 'misses', show(value))
}

/** Of a user's check. Any function is truthy, so one says nothing. @param {unknown} result @param {string} saw */
function verdict(result, saw) {
  if (typeof result === 'function') return new Finding('invalid', 'its value is a function: call it, or test it with typeof')
  return new Finding(result ? 'holds' : 'misses', saw)
}

/** @param {unknown} value */
function show(value, mostValues = MOST_SHOWN) {
  try {
    return value === undefined ? 'undefined' : JSON.stringify(snapshot(value, mostValues).json)
  } catch {
    return '[a value that cannot be read]'
  }
}
