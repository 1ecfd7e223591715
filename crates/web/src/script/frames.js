// What a document does for the frames inside it, and what a frame or window says when it is entered.

/** The frame or file input that the driver is about to ask for. @type {Element | null} */
let chosen = null

/** Says whether the frame has been given something to load. @param {Locator} locator */
function chooseFrame(locator) {
  chosen = controlOf(theOne(locator), (each) => each.matches('iframe, frame'), 'a frame')
  return chosen.hasAttribute('srcdoc') || !/^(about:|javascript:|$)/.test(chosen.getAttribute('src')?.trim() ?? '')
}

/** A lazy frame loads, and one of another site is drawn, only in view. */
function revealFrame() {
  chosen?.scrollIntoView({ block: 'nearest', inline: 'nearest', behavior: 'instant' })
}

/** Frames and windows begin with an empty document, in which nothing must count as absent. */
function requireContent() {
  if (location.protocol === 'chrome-error:' || document.documentURI.startsWith('about:neterror')) {
    throw refusal('the browser could not load it, or its server forbids showing it there')
  }
  holdsIf(location.href !== 'about:blank' || Boolean(document.body?.hasChildNodes()), () => 'it is still blank')
  requireLoaded()
}

/**
 * One attempt to find where a point of the chosen frame lies in this document, and to clear the way to it.
 * @param {Point} inner @param {keyof typeof GUARDED} input @returns {Promise<Point>}
 */
async function throughFrame(inner, input) {
  const frame = /** @type {HTMLElement} */ (chosen)
  const before = look(() => reachInto(frame, inner))
  await nextFrame()
  const point = look(() => reachInto(frame, inner))
  if (point.x !== before.x || point.y !== before.y || isBeingMoved(frame)) {
    throw new Unmet(() => ({ actual: `${describe(frame)} keeps moving` }))
  }
  shieldFrame(input)
  return point
}

/** Input for the frame that arrives here has missed it. @param {keyof typeof GUARDED} input */
function shieldFrame(input) {
  if (chosen) arm({ input, target: chosen, accepts: () => false })
}

/** @param {HTMLElement} frame @param {Point} inner */
function reachInto(frame, inner) {
  if (elementAt(outerPoint(frame, inner)) !== frame) bringToMiddle(frame, inner)
  const point = outerPoint(frame, inner)
  const hit = elementAt(point)
  if (hit !== frame) throw new Unmet(() => explainUnreachable(frame, hit))
  return point
}

/** The frame may be larger than what scrolls it, so it is the point that is centred. @param {HTMLElement} frame @param {Point} inner */
function bringToMiddle(frame, inner) {
  frame.scrollIntoView({ block: 'center', inline: 'nearest', behavior: 'instant' })
  /** @param {Element | Window} scroller @param {Box} box */
  const centre = (scroller, box) => {
    const { x, y } = outerPoint(frame, inner)
    const left = x < box.left || x >= box.right ? x - (box.left + box.right) / 2 : 0
    scroller.scrollBy({ left, top: y - (box.top + box.bottom) / 2, behavior: 'instant' })
  }
  for (let each = parentOf(frame); each && each !== document.scrollingElement; each = parentOf(each)) {
    if (/auto|scroll/.test(styleOf(each).overflow)) centre(each, each.getBoundingClientRect())
  }
  centre(window, viewport())
}

/** @param {HTMLElement} frame @param {Point} inner @returns {Point} */
function outerPoint(frame, { x, y }) {
  const [box, style] = [frame.getBoundingClientRect(), styleOf(frame)]
  return {
    x: box.left + ((frame.clientLeft + parseFloat(style.paddingLeft) + x) * box.width) / (frame.offsetWidth || 1),
    y: box.top + ((frame.clientTop + parseFloat(style.paddingTop) + y) * box.height) / (frame.offsetHeight || 1),
  }
}
