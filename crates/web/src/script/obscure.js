// Covers whatever shows a secret, for the moment of a screenshot. It uses animations, which follow their element and
// change nothing in the document, so no observer or listener of the page's hears of them.

/** Replaces the covers of the call before. @param {string[]} secrets @param {boolean} [frames] Covers every frame too. */
function obscure(secrets, frames = false) {
  const world = /** @type {{ covers?: Animation[] }} */ (globalThis)
  world.covers?.forEach((cover) => cover.cancel())
  world.covers = secrets.length === 0 ? [] : [...showing(document, secrets, frames)].flatMap(covered)
}

/** @param {Document | ShadowRoot} root @param {string[]} secrets @param {boolean} frames @returns {Generator<Element>} */
function* showing(root, secrets, frames) {
  const holdsSecret = (/** @type {unknown} */ text) => secrets.some((secret) => String(text ?? '').includes(secret))
  if (root instanceof ShadowRoot && holdsSecret(ownText(root))) yield root.host
  for (const element of root.querySelectorAll('*')) {
    const isField = element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement
    // An editor may split what was typed over several elements.
    const isEditor = element.hasAttribute('contenteditable') || element instanceof HTMLSelectElement
    if (holdsSecret(isField ? element.value : isEditor ? element.textContent : ownText(element))) yield element
    else if (frames && element.matches('iframe, frame, object, embed')) yield element
    if (element.shadowRoot) yield* showing(element.shadowRoot, secrets, frames)
  }
}

/** @param {Node} parent */
function ownText(parent) {
  return [...parent.childNodes].map((node) => (node instanceof Text ? node.data : '')).join('')
}

/** Flattens it to a grey box or, where an `!important` rule forbids that, makes it vanish. @param {Element} element */
function covered(element) {
  const hold = (/** @type {Keyframe} */ style) => element.animate([style, style], { fill: 'forwards' })
  const grey = { backgroundColor: 'rgb(1, 1, 1)', filter: 'contrast(0)' }
  const cover = hold(grey)
  const { backgroundColor, filter } = getComputedStyle(element)
  const isFlat = backgroundColor === grey.backgroundColor && filter === grey.filter
  return isFlat ? [cover] : [cover, hold({ opacity: 0 })]
}
