// From an element to the words with which a step finds it, and finds nothing else.

const LONGEST_NAME = 80
const LONGEST_HINT = 40
const DEEPEST_NAME = 4
const MOST_INSTANCES = 200

/**
 * @typedef {{ element: Element, written: string, depth: number, isCounted: boolean }} Named
 * @typedef {{ words: string, found: Element[] }} Kind A selector as written, and its visible matches in page order.
 */

/** Every element in page order, with the range of positions that it and its content take. */
const layout = perLook((/** @type {Document} */ root) => {
  /** @type {Map<Element, { start: number, end: number }>} */
  const spans = new Map()
  const walk = (/** @type {Node} */ parent) => {
    for (const child of childrenOf(parent)) {
      if (!(child instanceof Element)) continue
      const span = { start: spans.size, end: 0 }
      spans.set(child, span)
      walk(child)
      span.end = spans.size
    }
  }
  walk(root)
  return { spans, all: [...spans.keys()] }
})

const knownRole = perLook(roleOf)

const withRole = perLook((/** @type {string} */ role) =>
  layout(document).all.filter((each) => (role === 'field' || role === 'dialog' ? hasRole(each, role) : knownRole(each) === role) && isVisible(each)),
)

const withRoleByName = perLook((/** @type {string} */ role) =>
  indexBy(withRole(role), (each) => [squeeze(nameOf(each)), squeeze(withoutGlyphs(nameOf(each)))]),
)
const byAttribute = perLook((/** @type {string} */ name) => indexBy(layout(document).all, (each) => [each.getAttribute(name)]))
const withCss = perLook((/** @type {string} */ css) => layout(document).all.filter((each) => fits(each, css) && isVisible(each)))

/** @param {Element[]} elements @param {(element: Element) => (string | null)[]} keysOf */
function indexBy(elements, keysOf) {
  /** @type {Map<string, Element[]>} */
  const index = new Map()
  for (const element of elements) {
    for (const key of keysOf(element)) {
      if (!key) continue
      const same = index.get(key)
      if (!same) index.set(key, [element])
      else if (same.at(-1) !== element) same.push(element)
    }
  }
  return index
}

/**
 * The first that finds only this element, from the most readable and lasting to a position.
 * @param {Element} element @param {string | null} role @param {string} name @param {Named[]} around Outermost first.
 * @returns {Named}
 */
function writeName(element, role, name, around) {
  const own = kindOf(element, role, name)
  const scopes = around.filter((each) => each.depth < DEEPEST_NAME).reverse()
  const lasting = scopes.filter((each) => !each.isCounted).sort((a, b) => a.written.length - b.written.length)
  const hints = lazily(() => (own.isNamed ? [] : hintsIn(element)))
  const raw = [byAttributeOf(element, 'testid', testids.attribute), byAttributeOf(element, 'id', 'id')].flatMap((kind) => kind ?? [])

  /** @param {Kind} kind @param {Named | null} scope @param {string} [hint] @returns {Named | null} */
  const only = (kind, scope, hint) => {
    const inside = within(kind.found, scope)
    const test = hint && containsTest({ text: hint })
    const isMatch = (/** @type {Element} */ each) => !test || reads(each, test)
    if (!isMatch(element) || inside.some((each) => each !== element && isMatch(each))) return null
    return written(element, `${kind.words}${hint ? ` containing ${literal(hint)}` : ''}`, scope, false)
  }
  /** @type {(() => Named | null | undefined)[]} */
  const attempts = [
    () => (own.isNamed || isOneOfAKind(role) ? only(own, null) : null),
    () => (own.isNamed ? firstOf(lasting, (scope) => only(own, scope)) : null),
    () => firstOf(raw, (kind) => only(kind, null)),
    () => firstOf([null, ...lasting], (scope) => (isItem(role) || !role ? null : only(own, scope)) ?? firstOf(hints(), (hint) => only(own, scope, hint))),
    () => firstOf(scopes, (scope) => only(own, scope)),
    () => (own.isNamed || element.classList.length === 0 ? null : firstOf([null, ...lasting], (scope) => only(kindOf(element, null, ''), scope))),
  ]
  const found = firstOf(attempts, (attempt) => attempt())
  if (found) return found
  const scope = scopes[0] ?? null
  const position = within(own.found, scope).indexOf(element) + 1
  return written(element, `the ${ordinal(position)} ${own.words.replace(/^the /, '')}`, scope, true)
}

/** @param {Element} element @param {string} words @param {Named | null} scope @param {boolean} isCounted @returns {Named} */
function written(element, words, scope, isCounted) {
  if (!scope) return { element, written: words, depth: 1, isCounted }
  return { element, written: `${words} in ${scope.written}`, depth: scope.depth + 1, isCounted: isCounted || scope.isCounted }
}

/** @param {Element} element @param {string | null} role @param {string} name @returns {Kind & { isNamed: boolean }} */
function kindOf(element, role, name) {
  if (!role) {
    const css = CSS.escape(element.localName) + [...element.classList].slice(0, 1).map((each) => `.${CSS.escape(each)}`).join('')
    return { words: `{css ${literal(css)}}`, found: withCss(css), isNamed: false }
  }
  const short = fold(withoutGlyphs(name)) || name
  if (!isWritable(name)) return { words: `the ${role}`, found: withRole(role), isNamed: false }
  return { words: `the ${literal(short)} ${role}`, found: withRoleByName(role).get(squeeze(short)) ?? [], isNamed: true }
}

/** An icon font's characters cannot be read or typed. @param {string} text */
function isLegible(text) {
  return /[^\s\p{Co}]/u.test(text)
}

/** @param {string} name */
function isWritable(name) {
  return name !== '' && name.length <= LONGEST_NAME && !hasSecret(name)
}

/** An id with digits or punctuation is likely to be generated. @param {Element} element @param {string} key @param {string} attribute */
function byAttributeOf(element, key, attribute) {
  const value = element.getAttribute(attribute) ?? ''
  if (value.length > LONGEST_NAME || !(key === 'id' ? /^[a-z][a-z_-]*$/i : /^\S+$/).test(value)) return null
  return { words: `{${key} ${literal(value)}}`, found: (byAttribute(attribute).get(value) ?? []).filter(isVisible) }
}

/** Short texts in it that may tell it from its like: words before numbers, which also turn up inside other numbers. @param {Element} element */
function hintsIn(element) {
  /** @type {string[]} */
  const hints = []
  const walk = (/** @type {Node} */ parent) => {
    for (const child of childrenOf(parent)) {
      if (hints.length >= 6) return
      if (child instanceof Element && !whyNotRendered(child)) walk(child)
      const text = child instanceof Text && child.data.trim() ? fold(shownData(child)) : ''
      const hint = text.length > LONGEST_HINT ? text.slice(0, text.lastIndexOf(' ', LONGEST_HINT) + 1).trim() : text
      if (isLegible(hint) && !hasSecret(text)) hints.push(hint)
    }
  }
  walk(element)
  const isOnlyText = (/** @type {string} */ hint) => /\p{L}/u.test(hint)
  return [...hints.filter(isOnlyText), ...hints.filter((hint) => !isOnlyText(hint))]
}

/** Those of the elements, which are in page order, that lie inside the scope. @param {Element[]} elements @param {Named | null} scope */
function within(elements, scope) {
  const { spans } = layout(document)
  const span = scope && spans.get(scope.element)
  if (!span) return elements
  const firstFrom = (/** @type {number} */ position) => {
    let [low, high] = [0, elements.length]
    while (low < high) {
      const middle = (low + high) >> 1
      if ((spans.get(elements[middle])?.start ?? 0) < position) low = middle + 1
      else high = middle
    }
    return low
  }
  return elements.slice(firstFrom(span.start + 1), firstFrom(span.end))
}

/**
 * The path of each visible element that an intent describes. A collection's name for an instance comes before its own.
 * @param {Intent[]} intents @param {string | null} base
 */
function intentPaths(intents, base) {
  /** @type {Map<Element, string>} */
  const paths = new Map()
  const byName = new Map(intents.map((intent) => [intent.name, intent]))
  /** @param {string} path @param {Link} link @param {Scope} scope @param {Intent | undefined} intent @param {boolean} isIndexed */
  const add = (path, link, scope, intent, isIndexed) => {
    const found = foundBy(link, scope)
    for (const [index, element] of found.slice(0, MOST_INSTANCES).entries()) {
      const own = isIndexed || found.length > 1 ? `${path}[${index + 1}]` : path
      if (!paths.has(element)) paths.set(element, own)
      else if (paths.get(element)?.endsWith(']')) continue
      if (intent && own.split('.').length < 16) addMembers(own, intent, element)
    }
  }
  /** @param {string} path @param {Intent} intent @param {Scope} scope */
  const addMembers = (path, intent, scope) => {
    for (const { name, link, instances } of intent.members) add(`${path}.${name}`, link, scope, byName.get(instances ?? ''), instances !== null)
  }
  const nested = new Set(intents.flatMap((intent) => intent.members.flatMap((member) => member.instances ?? [])))
  for (const intent of intents.toSorted((a, b) => Number(nested.has(a.name)) - Number(nested.has(b.name)))) {
    if (intent.root) add(intent.name, intent.root, document, intent, false)
    // Without a root, only its address says that this is its page.
    else if (!nested.has(intent.name) && (!intent.location || isOn(intent.location, false, base))) addMembers(intent.name, intent, document)
  }
  return paths
}

/** None where a step would be refused the locator. @param {Link} link @param {Scope} scope */
function foundBy({ selector, outside, verify: identity }, scope) {
  try {
    const found = preferWholeText(select([scope], matcher(selector), outside.map(matcher)), selector).filter(isVisible)
    return !identity || found.every(identityTest(identity)) ? found : []
  } catch (thrown) {
    if (thrown instanceof Unmet) return []
    throw thrown
  }
}

/** @template T, U @param {T[]} items @param {(item: T) => U | null | undefined} attempt */
function firstOf(items, attempt) {
  for (const item of items) {
    const result = attempt(item)
    if (result) return result
  }
  return null
}

/** A value as a step writes it. Between plain quotes, `{name}` may be taken for a binding. @param {string} text */
function literal(text) {
  if (/\{\p{L}[\p{L}\p{N}_]*\}/u.test(text)) return `\`${text.replace(/[`\\{]/g, '\\$&')}\``
  const mark = text.includes("'") ? '"' : "'"
  return mark + text.replaceAll('\\', '\\\\').replaceAll(mark, `\\${mark}`) + mark
}

/** @param {number} position */
function ordinal(position) {
  const isTeen = Math.floor(position / 10) % 10 === 1
  return position === 1 ? 'first' : `${position}${(!isTeen && ['th', 'st', 'nd', 'rd'][position % 10]) || 'th'}`
}
