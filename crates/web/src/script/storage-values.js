// What IndexedDB can hold, as JSON and back. A value that would not come back the same is refused.
// oxlint-disable no-unused-vars

/** @typedef {string | boolean | null | [string, ...any[]]} Packed */

/** @param {any} value @param {Map<object, number>} seen Objects by the order in which they were met. @returns {Promise<Packed>} */
async function packValue(value, seen = new Map()) {
  if (value === null || typeof value === 'string' || typeof value === 'boolean') return value
  if (typeof value !== 'object') return [typeof value, Object.is(value, -0) ? '-0' : String(value)]
  if (seen.has(value)) return ['again', seen.get(value)]
  seen.set(value, seen.size)
  const each = async (/** @type {Iterable<unknown>} */ items) => {
    const packed = []
    for (const item of items) packed.push(await packValue(item, seen))
    return packed
  }
  const kind = Object.prototype.toString.call(value).slice('[object '.length, -1)
  if (ArrayBuffer.isView(value)) {
    return ['view', kind, await packValue(value.buffer, seen), value.byteOffset, 'length' in value ? value.length : value.byteLength]
  }
  switch (kind) {
    case 'Object':
    case 'Array':
      return [kind, await each(Object.entries(value).flat()), kind === 'Array' ? value.length : null]
    case 'Map':
      return [kind, await each([...value].flat())]
    case 'Set':
      return [kind, await each(value)]
    case 'Date':
      return [kind, String(value.getTime())]
    case 'RegExp':
      return [kind, value.source, value.flags]
    case 'ArrayBuffer':
      return [kind, packBytes(value)]
    case 'Blob':
    case 'File':
      return [kind, packBytes(await value.arrayBuffer()), value.type, value.name, value.lastModified]
    case 'CryptoKey':
      if (!value.extractable) throw new Error('it holds a CryptoKey that is not extractable')
      return [kind, await crypto.subtle.exportKey('jwk', value), value.algorithm, value.usages]
    default:
      throw new Error(`it holds a value of the type ${kind}`)
  }
}

/** @param {Packed} packed @param {unknown[]} seen @returns {Promise<any>} */
async function unpackValue(packed, seen = []) {
  if (!Array.isArray(packed)) return packed
  const [kind, content, ...more] = packed
  if (kind === 'undefined') return undefined
  if (kind === 'number') return Number(content)
  if (kind === 'bigint') return BigInt(content)
  if (kind === 'again') return seen[content]
  const index = seen.push(null) - 1
  /** @type {Record<string, () => any>} */
  const makers = {
    Object: () => ({}),
    Array: () => Object.assign([], { length: more[0] }),
    Map: () => new Map(),
    Set: () => new Set(),
    Date: () => new Date(Number(content)),
    RegExp: () => new RegExp(content, more[0]),
    ArrayBuffer: () => unpackBytes(content),
    Blob: () => new Blob([unpackBytes(content)], { type: more[0] }),
    File: () => new File([unpackBytes(content)], more[1], { type: more[0], lastModified: more[2] }),
    CryptoKey: () => crypto.subtle.importKey('jwk', content, more[0], true, more[1]),
    view: async () => new (Reflect.get(globalThis, content))(await unpackValue(more[0], seen), more[1], more[2]),
  }
  const value = (seen[index] = await makers[kind]())
  const items = []
  if (Array.isArray(content)) for (const item of content) items.push(await unpackValue(item, seen))
  for (let at = 0; at < items.length; ) {
    if (kind === 'Set') value.add(items[at++])
    else if (kind === 'Map') value.set(items[at++], items[at++])
    // Assigning would take a key named `__proto__` for the prototype.
    else Object.defineProperty(value, items[at++], { value: items[at++], enumerable: true, writable: true, configurable: true })
  }
  return value
}

/** @param {ArrayBuffer} buffer */
function packBytes(buffer) {
  return btoa(Array.from(new Uint8Array(buffer), (byte) => String.fromCharCode(byte)).join(''))
}

/** @param {string} text */
function unpackBytes(text) {
  return Uint8Array.from(atob(text), (character) => character.charCodeAt(0)).buffer
}
