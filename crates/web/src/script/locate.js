// From a locator to elements.

/** @typedef {((element: Element, scope: Scope) => boolean) & { among?: string }} Matcher Only what fits the CSS of `among` can match. */

/**
 * How far a locator got: the first link that found nothing, or else its last.
 * @typedef {object} Search
 * @property {Link} link
 * @property {Scope[]} scopes Where that link looked.
 * @property {Element[]} selected What its selector found there.
 * @property {Element[]} narrowed Those that contain its texts.
 * @property {Element[]} found What the whole locator found, visible or not.
 */

/** That of the call being served. */
const testids = { attribute: '' }

/** @param {Locator} locator @returns {Search} */
function search(locator) {
  // All links are compiled first, so that a bad selector is never mistaken for an absent element.
  const steps = locator.links.map((link) => ({
    link,
    matches: matcher(link.selector),
    outside: link.outside.map(matcher),
    texts: link.containing.map(containsTest),
  }))
  /** @type {Scope[]} */
  let scopes = [document]
  for (const [index, { link, matches, outside, texts }] of steps.entries()) {
    const selected = preferWholeText(select(scopes, matches, outside), link.selector)
    const narrowed = selected.filter((element) => texts.every((test) => readsOrWould(element, test)))
    const found = link.nth === null ? narrowed : pick(narrowed.filter(isVisible), link.nth)
    if (link.verify) verify(found.filter(isVisible), link.verify)
    if (found.length === 0 || index === steps.length - 1) return { link, scopes, selected, narrowed, found }
    scopes = found
  }
  throw refusal('the locator is empty')
}

/** At least one. @param {Locator} locator */
function visibleMatches(locator) {
  const result = search(locator)
  const visible = result.found.filter(isVisible)
  if (visible.length === 0) throw new Unmet(() => explainMissing(result))
  return visible
}

/** @param {Locator} locator */
function theOne(locator) {
  return onlyOne(visibleMatches(locator))
}

/** Of several, those that the page has put out of use behind a modal do not compete. @param {Element[]} elements */
function onlyOne(elements) {
  const inUse = elements.length > 1 ? elements.filter((element) => !isOutOfUse(element)) : elements
  if (inUse.length === 1) return inUse[0]
  throw new Unmet(() => explainAmbiguous(elements), 'unclear')
}

const openModals = perLook((/** @type {Document} */ root) => [...root.querySelectorAll('dialog:modal')])

/** @param {Element} element */
function isOutOfUse(element) {
  const modals = openModals(document)
  if (modals.length > 0 && !modals.some((modal) => encloses(modal, element))) return true
  return nearest(element, (each) => fits(each, '[inert], [aria-hidden=true]')) !== null
}

/**
 * One search, however the scopes nest: each element is judged in the nearest scope around it.
 * @param {Scope[]} scopes @param {Matcher} matches @param {Matcher[]} outside
 */
function select(scopes, matches, outside) {
  /** The scope in which the children of a node are judged. None inside a nested instance. @type {Map<Scope, Scope | null>} */
  const inside = new Map(scopes.map((scope) => [scope, scope]))
  /** @param {Element} element @returns {Scope | null} */
  const scopeOf = (element) => {
    const parent = parentOf(element) ?? document
    let scope = inside.get(parent)
    if (scope !== undefined) return scope
    const around = parent instanceof Element ? scopeOf(parent) : null
    scope = around && outside.some((isRoot) => isRoot(/** @type {Element} */ (parent), around)) ? null : around
    inside.set(parent, scope)
    return scope
  }
  const given = new Set(scopes)
  const outermost = scopes.filter((scope) => !(scope instanceof Element && nearest(parentOf(scope), (each) => given.has(each))))
  const isPlain = scopes.length === 1 && outside.length === 0
  return outermost
    .flatMap((scope) => (isFlat(document) ? [...scope.querySelectorAll(matches.among ?? '*')] : elementsIn(scope)))
    .filter((element) => {
      const scope = isPlain ? scopes[0] : scopeOf(element)
      return scope && matches(element, scope)
    })
}

/** @template {Matcher} M @param {string | undefined} css @param {M} matches @returns {M} */
function among(css, matches) {
  return Object.assign(matches, { among: css })
}

/** @param {Selector} selector @returns {Matcher} */
function matcher({ role, css, id, xpath, text, label, placeholder, testid }) {
  if (role) return identityTest(role)
  if (css !== undefined) return cssMatcher(css)
  if (xpath !== undefined) return xpathMatcher(xpath)
  if (text !== undefined) return textMatcher(text)
  if (id !== undefined) return attributeMatcher('id', (value) => value === id)
  if (testid !== undefined) return attributeMatcher(testids.attribute, (value) => value === testid)
  if (label === undefined) return attributeMatcher('placeholder', nameTest({ text: placeholder ?? '' }))
  const isNamed = namedTest({ text: label })
  return (element) => (labelsOf(element).length > 0 || fits(element, '[aria-label], [aria-labelledby]')) && isNamed(element)
}

/** @param {string} name @param {(value: string) => boolean} test */
function attributeMatcher(name, test) {
  return among(`[${CSS.escape(name)}]`, (element) => {
    const value = element.getAttribute(name)
    return value !== null && test(value)
  })
}

/** @param {Identity} identity @returns {Matcher & ((element: Element) => boolean)} */
function identityTest({ role, name }) {
  const isNamed = name && namedTest(name)
  const test = (/** @type {Element} */ element) => (!role || hasRole(element, role)) && (!isNamed || isNamed(element))
  return among(role ? bearersOf(role) : undefined, test)
}

/** A selector applies within one tree at a time: the scope's own, and each shadow tree below it. @param {string} css @returns {Matcher} */
function cssMatcher(css) {
  const matchesIn = querying(css, 'CSS selector', (root) => root.querySelectorAll(css))
  // One that names its scope means something else in each of several.
  return among(
    /:scope|&/i.test(css) ? undefined : css,
    (element, scope) => matchesIn(scope).has(element) || (!Node.prototype.contains.call(scope, element) && matchesIn(rootOf(element)).has(element)),
  )
}

/** @param {string} xpath @returns {Matcher} */
function xpathMatcher(xpath) {
  const matchesIn = querying(xpath, 'XPath for elements', (root) => {
    const result = document.evaluate(xpath, root, null, XPathResult.ORDERED_NODE_SNAPSHOT_TYPE)
    return Array.from({ length: result.snapshotLength }, (_, index) => result.snapshotItem(index))
  })
  return (element, scope) => matchesIn(xpath.startsWith('/') ? document : scope).has(element)
}

/** Runs a query once for each root. @param {string} source @param {string} what @param {(root: ParentNode) => Iterable<unknown>} query */
function querying(source, what, query) {
  try {
    query(document.createElement('div'))
  } catch {
    throw refusal(`${quote(source)} is not a valid ${what}`)
  }
  /** @type {Map<ParentNode, Set<unknown>>} */
  const results = new Map()
  return (/** @type {ParentNode} */ root) => {
    let result = results.get(root)
    if (!result) results.set(root, (result = new Set(query(root))))
    return result
  }
}

/** The innermost elements that hold the text. @param {string} text @returns {(element: Element) => boolean} */
function textMatcher(text) {
  const test = containsTest({ text })
  const holds = (/** @type {Node} */ node) => node instanceof Element && reads(node, test)
  return (element) => readsOrWould(element, test) && !childrenOf(element).some(holds)
}

/** @param {Element[]} elements @param {Selector} selector */
function preferWholeText(elements, { text }) {
  if (text === undefined) return elements
  const whole = elements.filter((element) => reads(element, (shown) => shown === fold(text)))
  return whole.length > 0 ? whole : elements
}

/** @param {Element[]} elements @param {number} nth */
function pick(elements, nth) {
  const element = elements.at(nth > 0 ? nth - 1 : nth)
  return element ? [element] : []
}

/** @param {Element[]} elements @param {Identity} identity */
function verify(elements, identity) {
  const isRight = identityTest(identity)
  const wrong = elements.find((element) => !isRight(element))
  if (!wrong) return
  const explain = () => ({
    actual: `the locator found ${describe(wrong)}, which is not ${describeIdentity(identity)}`,
    remedy: 'Correct the locator, or the role and name that it is declared with.',
  })
  throw new Unmet(explain, 'unclear')
}
