// What the See, Absent, Wait and Bind steps look for.

/**
 * Returns a way to say what it found, or throws `Unmet`.
 * @param {Condition} condition @param {Terms} terms @returns {() => string}
 */
function evaluate(condition, terms) {
  // What shows is there for good; anything else may be true of half a page only.
  if (!document.documentElement || (condition.kind !== 'text' && condition.kind !== 'visible')) requireParsed()
  switch (condition.kind) {
    case 'text':
      return showsText(condition.text)
    case 'visible': {
      const result = search(condition.element)
      if (!result.found.some(isVisible)) throw new Unmet(() => explainMissing(result))
      return () => result.found.filter(isVisible).slice(0, LISTED).map(describe).join(', ')
    }
    case 'has-text': {
      const test = condition.exact ? (/** @type {string} */ text) => text === fold(condition.text) : containsTest(condition)
      return anyMatch(condition.element, (each) => reads(each, test), (each) => quote(visibleText(each)))
    }
    case 'has-value':
      return anyMatch(condition.element, (each) => valuesOf(each).includes(condition.value), describeValue)
    case 'has-attribute': {
      const { element, name, value } = condition
      return anyMatch(element, (each) => each.getAttribute(name) === value, (each) => describeAttribute(each, name))
    }
    case 'is': {
      const { element, state } = condition
      return anyMatch(element, (each) => stateOf(each, state) === state, (each) => stateOf(each, state))
    }
    case 'count':
      return hasCount(condition.element, condition.count)
    case 'title':
      return holdsIf(fold(document.title) === fold(condition.title), () => quote(document.title))
    case 'on':
      return holdsIf(isOn(condition.location, condition.exact, terms.base), () => location.href)
    case 'on-matching':
      return holdsIf(compile(condition.regex).test(location.href), () => location.href)
  }
}

/** Says what shows that the condition holds, or returns null where it is certain not to. @param {Condition} condition @param {Terms} terms */
function evidenceOf(condition, terms) {
  requireParsed()
  try {
    return evaluate(condition, terms)
  } catch (thrown) {
    if (thrown instanceof Unmet && thrown.kind === 'absent') return null
    throw thrown
  }
}

/** The named groups of the first match. @param {Source} source @param {Pattern} pattern */
function captureFrom(source, pattern) {
  requireParsed()
  const element = source.kind === 'address' ? null : theOne(source.element)
  let text = location.href
  if (element && source.kind === 'attribute') {
    holdsIf(element.hasAttribute(source.name), () => describeAttribute(element, source.name))
    text = element.getAttribute(source.name) ?? ''
  } else if (element) text = holdsValue(element) ? valueOf(element) : visibleText(element)
  const match = compile(pattern).exec(text)
  holdsIf(match !== null, () => (element && isPassword(element) ? describeValue(element) : quote(text)))
  return Object.entries(match?.groups ?? {}).filter(([, value]) => value !== undefined)
}

/** @param {boolean} holds @param {() => string} seen */
function holdsIf(holds, seen) {
  if (!holds) throw new Unmet(() => ({ actual: seen() }))
  return seen
}

/** @param {string} text */
function showsText(text) {
  const root = document.documentElement
  const test = containsTest({ text })
  if (!root || !(readsInPart(root, text, test) || reads(root, test))) throw new Unmet(() => explainMissingText(text))
  return () => describe(elementsIn(document).filter(isVisible).find(textMatcher(text)) ?? root)
}

/** @param {Locator} locator @param {(element: Element) => boolean} test @param {(element: Element) => string} seen */
function anyMatch(locator, test, seen) {
  const visible = visibleMatches(locator)
  /** @type {Element[]} */
  const judged = []
  let unfit
  for (const element of visible) {
    try {
      if (test(element)) return () => seen(element)
      judged.push(element)
    } catch (thrown) {
      if (!(thrown instanceof Unmet)) throw thrown
      unfit = thrown
    }
  }
  if (judged.length === 0) throw unfit
  return holdsIf(false, () => (judged.length === 1 ? seen(judged[0]) : `${judged.length} matches:${listed(judged, seen)}`))
}

/** @param {Locator} locator @param {number} count */
function hasCount(locator, count) {
  const visible = visibleMatches(locator)
  return holdsIf(visible.length === count, () => `${visible.length} visible:${listed(visible)}`)
}

/** A select is known by the labels of its chosen options, and by their values. @param {Element} element */
function valuesOf(element) {
  const field = controlOf(element, (each) => isField(each) || fits(each, 'output, [aria-valuenow]'), 'a field')
  if (!(field instanceof HTMLSelectElement)) return [valueOf(field)]
  return [...field.selectedOptions].flatMap((option) => [option.label, option.value])
}

/** @param {Element} element */
function describeValue(element) {
  if ([element, ...elementsIn(element)].some(isPassword)) return 'a different password'
  return [...new Set(valuesOf(element))].map((value) => quote(value)).join(' or ') || 'nothing selected'
}

/** @param {Element} element @param {string} name */
function describeAttribute(element, name) {
  const value = element.getAttribute(name)
  return value === null ? `${tagOf(element)} has no attribute ${name}` : `${name}=${quote(value)}`
}

/** The element's state of the same sort as the one asked about. @param {Element} element @param {State} asked */
function stateOf(element, asked) {
  if (asked === 'checked' || asked === 'unchecked') return checkedState(checkableOf(element))
  if (asked !== 'focused') return disablerOf(element) ? 'disabled' : 'enabled'
  const focused = focusedElement()
  if (encloses(element, focused)) return asked
  return focused && focused !== document.body ? `the focus is on ${tagOf(focused)}` : 'nothing has the focus'
}

/** Path and fragment, and whatever else the step spells out. @param {string} given @param {boolean} exact @param {string | null} base */
function isOn(given, exact, base) {
  if (!URL.canParse(given, base ?? location.href)) throw refusal(`${quote(given)} is not an address`)
  const wanted = new URL(given, base ?? location.href)
  if (exact) return wanted.href === location.href
  const path = (/** @type {URL | Location} */ url) => url.pathname.replace(/\/$/, '') + url.hash
  const query = new URLSearchParams(location.search)
  const hasQuery = [...wanted.searchParams].every(([name, value]) => query.getAll(name).includes(value))
  return path(wanted) === path(location) && hasQuery && (!URL.canParse(given) || wanted.origin === location.origin)
}
