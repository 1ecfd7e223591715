// Where on the screen something could be brought into view, by scrolling as a person can.

/** Where an element's own box can show. @type {(element: Element) => Region} */
const regionAround = perLook((element) => {
  const style = styleOf(element)
  const { position } = style
  const floats = position === 'absolute' || position === 'fixed'
  if (floats && style.clip !== 'auto' && hasNoArea(clipBox(style.clip))) return nowhere(element)
  if (/^(inset\((50|100)%\)|circle\(0(px|%)[ )])/.test(style.clipPath)) return nowhere(element)
  let container = parentOf(element)
  if (floats) container = inTopLayer(element) ? null : nearest(container, (each) => holdsFloating(each, position))
  if (container) return regionInside(container)
  return position === 'fixed' ? { ...viewport(), by: null } : pageRegion()
})

/** Where an element's content can show. @type {(element: Element) => Region} */
const regionInside = perLook((element) => {
  const around = regionAround(element)
  const style = styleOf(element)
  if (style.overflow === 'visible' || /^(inline|contents|table-row.*)$/.test(displayOf(element))) return around
  if (element === document.documentElement || element === viewportOverflowSource()) return around
  const box = element.getBoundingClientRect()
  const shown = overlap(box, around)
  const region = { ...around, by: element }
  if (style.overflowX !== 'visible') Object.assign(region, { left: shown.left, right: shown.right })
  if (style.overflowY !== 'visible') Object.assign(region, { top: shown.top, bottom: shown.bottom })
  if (hasNoArea(region)) return nowhere(hasNoArea(around) ? around.by : element)
  const reach = scrollReach(element, box, style)
  if (/auto|scroll/.test(style.overflowX) && element.scrollWidth > element.clientWidth) {
    Object.assign(region, { left: reach.left, right: reach.right })
  }
  if (/auto|scroll/.test(style.overflowY) && element.scrollHeight > element.clientHeight) {
    Object.assign(region, { top: reach.top, bottom: reach.bottom })
  }
  return region
})

/** A page that a modal has locked still counts as scrolling down, but not sideways: that is how drawers hide. */
function pageRegion() {
  const root = document.documentElement
  const reach = scrollReach(document.scrollingElement ?? root, viewport(), styleOf(document.body ?? root))
  const sideways = /hidden|clip/.test(styleOf(viewportOverflowSource()).overflowX) ? viewport() : reach
  return { ...reach, left: sideways.left, right: sideways.right, by: null }
}

/** @param {Element} scroller @param {Box} box @param {CSSStyleDeclaration} style @returns {Box} */
function scrollReach(scroller, box, style) {
  const across = Math.max(0, scroller.scrollWidth - scroller.clientWidth)
  const down = Math.max(0, scroller.scrollHeight - scroller.clientHeight)
  const fromRight = style.direction === 'rtl' || style.flexDirection === 'row-reverse' || style.writingMode.endsWith('rl')
  const left = scroller.scrollLeft + (fromRight ? across : 0)
  const top = scroller.scrollTop + (style.flexDirection === 'column-reverse' ? down : 0)
  return { left: box.left - left, top: box.top - top, right: box.right + across - left, bottom: box.bottom + down - top }
}

/** The body's `overflow` applies to the viewport unless the root has its own. */
function viewportOverflowSource() {
  const root = document.documentElement
  return styleOf(root).overflow === 'visible' ? (document.body ?? root) : root
}

/** Whether it is the containing block of descendants with this `position`. @param {Element} element @param {string} position */
function holdsFloating(element, position) {
  const style = styleOf(element)
  if (displayOf(element) === 'contents') return false
  if (position === 'absolute' && style.position !== 'static') return true
  const effects = [style.transform, style.translate, style.scale, style.rotate, style.filter, style.perspective]
  return effects.some((effect) => effect !== 'none') || /paint|layout|strict|content/.test(style.contain) || /transform/.test(style.willChange)
}

/** @param {Element} element */
function inTopLayer(element) {
  return fits(element, ':is(:modal, :popover-open)')
}

/** @param {string} clip A computed `rect(top, right, bottom, left)`. @returns {Box} */
function clipBox(clip) {
  const [top, right, bottom, left] = clip.slice('rect('.length).split(',').map(parseFloat)
  return { top, right, bottom, left }
}

/** @returns {Box} */
function viewport() {
  return { left: 0, top: 0, right: innerWidth, bottom: innerHeight }
}

/** @param {Element | null} by @returns {Region} */
function nowhere(by) {
  return { left: 0, top: 0, right: 0, bottom: 0, by }
}

/** @param {Box} a @param {Box} b @returns {Box} */
function overlap(a, b) {
  const { min, max } = Math
  return { left: max(a.left, b.left), top: max(a.top, b.top), right: min(a.right, b.right), bottom: min(a.bottom, b.bottom) }
}

/** A single pixel is how text is kept for screen readers alone; a rule one pixel thick does show. @param {Box} box */
function hasNoArea({ left, top, right, bottom }) {
  return right <= left || bottom <= top || (right - left <= 1 && bottom - top <= 1)
}
