// The composed tree: the page as it is drawn, with open shadow roots entered and slots filled.

/** @param {Node} node @returns {Node[]} */
function childrenOf(node) {
  const shadow = /** @type {Element} */ (node).shadowRoot
  if (shadow) observe(shadow)
  else if (node instanceof HTMLSlotElement) {
    const assigned = node.assignedNodes()
    if (assigned.length > 0) return assigned
  }
  const children = []
  for (let child = (shadow ?? node).firstChild; child; child = child.nextSibling) children.push(child)
  return children
}

/** @param {Node} node @returns {Element | null} */
function parentOf(node) {
  const parent = /** @type {Element} */ (node).assignedSlot ?? node.parentNode
  if (parent instanceof Element) return parent
  return parent instanceof ShadowRoot ? parent.host : null
}

/** The element itself or its nearest ancestor that passes. @param {Element | null} element @param {(element: Element) => unknown} test */
function nearest(element, test) {
  while (element && !test(element)) element = parentOf(element)
  return element
}

/** A form's field named `matches` hides that method. @param {Element | null} element @param {string} selector */
function fits(element, selector) {
  return element !== null && Element.prototype.matches.call(element, selector)
}

/** @param {Element} outer @param {Element | null} inner */
function encloses(outer, inner) {
  return nearest(inner, (each) => each === outer) !== null
}

/** In the order in which they are drawn. @param {Node} scope @param {Element[]} found */
function elementsIn(scope, found = []) {
  for (const child of childrenOf(scope)) {
    if (!(child instanceof Element)) continue
    found.push(child)
    elementsIn(child, found)
  }
  return found
}

/** However they nest. @param {Document | ShadowRoot} root @param {ShadowRoot[]} found */
function shadowRootsIn(root, found = []) {
  const all = root.querySelectorAll('*')
  for (let index = 0, { length } = all; index < length; index++) {
    const shadow = all[index].shadowRoot
    if (!shadow) continue
    found.push(shadow)
    shadowRootsIn(shadow, found)
  }
  return found
}

/** Then the composed tree is the document's own, which the browser searches far faster than a script can. */
const isFlat = perLook((/** @type {Document} */ root) => shadowRootsIn(root).length === 0)

/** @param {Node} node */
function rootOf(node) {
  return /** @type {Document | ShadowRoot} */ (node.getRootNode())
}

/** The elements that an attribute lists by id. @param {Element} element @param {string} attribute */
function referencedBy(element, attribute) {
  const ids = element.getAttribute(attribute)?.split(/\s+/) ?? []
  return ids.flatMap((id) => rootOf(element).getElementById(id) ?? [])
}

function focusedElement() {
  let focused = document.activeElement
  while (focused?.shadowRoot?.activeElement) focused = focused.shadowRoot.activeElement
  return focused
}

/** What a press at this point would reach. @param {Point} point */
function elementAt({ x, y }) {
  let hit = document.elementFromPoint(x, y)
  while (hit?.shadowRoot) {
    const shadow = hit.shadowRoot
    let inner = shadow.elementFromPoint(x, y)
    // Slotted text is reported as its host, although it is drawn inside the shadow tree.
    if (inner === hit) inner = shadow.elementsFromPoint(x, y).find((each) => rootOf(each) === shadow) ?? null
    if (!inner || inner === hit) break
    hit = inner
  }
  return hit
}

const styleOf = perLook((/** @type {Element} */ element) => getComputedStyle(element))
const displayOf = perLook((/** @type {Element} */ element) => styleOf(element).display)

// `element.labels` searches the whole tree for each element.
const labelsByControl = perLook((/** @type {Document | ShadowRoot} */ root) => {
  /** @type {Map<Element | null, HTMLLabelElement[]>} */
  const labels = new Map()
  for (const label of root.querySelectorAll('label')) labels.set(label.control, [...(labels.get(label.control) ?? []), label])
  return labels
})

/** @param {Element} element */
function labelsOf(element) {
  return labelsByControl(rootOf(element)).get(element) ?? []
}
