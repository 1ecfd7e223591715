// Whether a person could see something, and if not, why.

/** @param {Element} element */
function isVisible(element) {
  return whyHidden(element) === null
}

/** @type {(element: Element) => Hidden | null} */
const whyHidden = perLook((element) => {
  const hidden = whyUndrawn(element)
  if (!hidden || whyNotRendered(element) || styleOf(element).visibility !== 'visible') return hidden
  return isDrawnByOthers(element) ? null : hidden
})

/** Pages draw their own controls over or beside native ones that they make transparent or tiny. @param {Element} element */
function isDrawnByOthers(element) {
  if (!fits(element, 'input, select, textarea')) return false
  const wrapper = parentOf(element)
  if (wrapper && !whyTransparent(wrapper) && !whyOutOfSight(element.getBoundingClientRect(), regionAround(element), element)) return true
  return fits(element, '[type=checkbox], [type=radio], [type=file]') && labelsOf(element).some((label) => !whyUndrawn(label))
}

/** @type {(element: Element) => Hidden | null} */
const whyUndrawn = perLook((element) => {
  const withContent = whyNotRendered(element) ?? whyTransparent(element)
  if (withContent) return withContent
  const own = whyInvisible(element) ?? whyOutOfSight(element.getBoundingClientRect(), regionAround(element), element)
  return own && childrenOf(element).some(isDrawn) ? null : own
})

/** @param {Node} node @returns {boolean} */
function isDrawn(node) {
  if (node instanceof Text) return node.data.trim() !== '' && !whyTextHidden(node)
  return node instanceof Element && !whyUndrawn(node)
}

const measuringRange = lazily(() => new Range())

/** @param {Node} node */
function contentsOf(node) {
  measuringRange().selectNodeContents(node)
  return measuringRange()
}

/** @param {Text} text @returns {Hidden | null} */
function whyTextHidden(text) {
  const parent = /** @type {Element} */ (parentOf(text))
  return whyTextHiddenIn(parent) ?? whyOutOfSight(boxOfText(text, parent), regionInside(parent), parent)
}

/** WebKit lays out no text under `content-visibility: auto` until it nears the viewport. @param {Text} text @param {Element} parent @returns {Box} */
function boxOfText(text, parent) {
  const box = contentsOf(text).getBoundingClientRect()
  if (!hasNoArea(box) || styleOf(parent).contentVisibility !== 'auto' || contentsOf(text).getClientRects().length > 0) return box
  if (fits(parent, 'audio, canvas, iframe, object, select, textarea, video')) return box
  const { left, top, right } = parent.getBoundingClientRect()
  return { left, top, right, bottom: top + parseFloat(styleOf(parent).fontSize) }
}

/** @type {(parent: Element) => Hidden | null} */
const whyTextHiddenIn = perLook(
  (parent) => whyNotRendered(parent) ?? whyFolded(parent) ?? whyTransparent(parent) ?? whyInvisible(parent) ?? whyInkless(parent),
)

/** @type {(element: Element) => Hidden | null} */
const whyNotRendered = perLook((element) => {
  const parent = parentOf(element)
  const inherited = parent && (whyNotRendered(parent) ?? (element.localName === 'summary' ? null : whyFolded(parent)))
  return inherited ?? (displayOf(element) === 'none' ? { how: 'is hidden by display: none on', by: element } : null)
})

/** @type {(element: Element) => Hidden | null} */
const whyFolded = perLook((element) => {
  const closed = element instanceof HTMLDetailsElement && !element.open
  return closed || styleOf(element).contentVisibility === 'hidden' ? { how: 'is folded away inside', by: element } : null
})

/** @type {(element: Element) => Hidden | null} */
const whyTransparent = perLook((element) => {
  if (styleOf(element).opacity === '0') return { how: 'is made transparent by opacity: 0 on', by: element }
  const parent = parentOf(element)
  const inherited = parent && whyTransparent(parent)
  return inherited && !inTopLayer(element) ? inherited : null
})

/** @param {Element} element @returns {Hidden | null} */
function whyInvisible(element) {
  return styleOf(element).visibility === 'visible' ? null : { how: 'has visibility: hidden, as computed for', by: element }
}

/** @param {Element} element @returns {Hidden | null} */
function whyInkless(element) {
  const style = styleOf(element)
  if (!/^rgba\(.*, 0\)$/.test(style.webkitTextFillColor) || element instanceof SVGElement) return null
  const outlined = style.textShadow !== 'none' || parseFloat(style.webkitTextStrokeWidth) > 0
  if (outlined || nearest(element, (each) => styleOf(each).backgroundClip.includes('text'))) return null
  return { how: 'has a transparent colour in', by: element }
}

/** @param {Box} box @param {Region} region @param {Element} element @returns {Hidden | null} */
function whyOutOfSight(box, region, element) {
  if (hasNoArea(box)) return { how: 'has no size:', by: element }
  if (!hasNoArea(overlap(box, region))) return null
  return { how: region.by ? 'is clipped away by' : 'lies outside the page', by: region.by }
}
