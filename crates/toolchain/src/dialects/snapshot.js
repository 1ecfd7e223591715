// Reads any value as JSON, within bounds.

const DEEPEST = 64

/** `isWhole` is false where a part was left out, and `…` stands for it. @param {unknown} root @param {number} mostValues */
function snapshot(root, mostValues) {
  const around = new Set()
  let isWhole = true

  /** @param {any} value @returns {unknown} */
  function read(value) {
    mostValues -= 1
    const plain = plainValue(value)
    if (plain !== undefined) return plain
    if (around.has(value)) return '[circular]'
    if (around.size >= DEEPEST) return cut()
    around.add(value)
    const json = inside(value)
    around.delete(value)
    return json
  }

  /** @param {any} value */
  function inside(value) {
    if (typeof value.toJSON === 'function') return read(value.toJSON())
    if (value instanceof Map) return [...value.keys()].every((key) => typeof key === 'string' || typeof key === 'number') ? fields(value) : items(value)
    const isList = Array.isArray(value) || value instanceof Set || (ArrayBuffer.isView(value) && 'length' in value)
    return isList ? items(/** @type {any} */ (value)) : fields(Object.entries(value))
  }

  /** @param {Iterable<unknown>} all */
  function items(all) {
    const list = []
    for (const item of all) {
      if (mostValues <= 0) return [...list, cut()]
      list.push(read(item))
    }
    return list
  }

  /** @param {Iterable<[string, unknown]>} all */
  function fields(all) {
    const entries = []
    for (const [key, value] of all) {
      if (mostValues <= 0) return Object.fromEntries([...entries, [cut(), cut()]])
      if (value !== undefined) entries.push([key, read(value)])
    }
    return Object.fromEntries(entries)
  }

  function cut() {
    isWhole = false
    return '…'
  }

  const json = read(root)
  return { json, isWhole }
}

/** Undefined for a value that has parts. @param {any} value */
function plainValue(value) {
  if (value === undefined || value === null) return null
  if (typeof value === 'string' || typeof value === 'boolean' || Number.isFinite(value)) return value
  if (typeof value === 'function') return '[function]'
  // As null, NaN would pass for a value that is not there.
  if (typeof value !== 'object' || value instanceof Error || value instanceof RegExp) return String(value)
  if (value instanceof Date) return value.toJSON() ?? String(value)
  if (value instanceof Node) return `[${value.nodeName.toLowerCase()} node]`
  return value === window ? '[window]' : undefined
}
