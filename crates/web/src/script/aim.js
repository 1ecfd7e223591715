// Finding a point at which the pointer reaches an element.

/** @type {(ScrollLogicalPosition | null)[]} */
const ALIGNMENTS = [null, 'center', 'end', 'start']

/**
 * One attempt: finds the target, sees it hold still for a frame, and arms the guard.
 * @param {() => Element} find @param {'press' | 'hover'} input @returns {Promise<Point>}
 */
async function aimAt(find, input) {
  /** @param {Element} [known] */
  const place = (known) => {
    requireParsed()
    const target = known && isVisible(known) ? known : find()
    if (input === 'press') requireEnabled(target)
    return { target, point: reachablePoint(target) }
  }
  const before = place()
  observe(document)
  const seen = mutations
  await nextFrame()
  const { target, point } = look(() => place(mutations === seen ? before.target : undefined))
  if (point.x !== before.point.x || point.y !== before.point.y || isBeingMoved(target)) {
    throw new Unmet(() => ({ actual: `${describe(target)} keeps moving` }))
  }
  /** @param {Element} reached */
  const accepts = (reached) => {
    const current = target.isConnected ? target : attempt(find)
    return current !== null && reaches(reached, current) && (input === 'hover' || !disablerOf(current))
  }
  // Events inside a frame never come to this document.
  if (!fits(elementAt(point), 'iframe, frame, object, embed')) arm({ input, target, accepts })
  return point
}

/** @template T @param {() => T} find */
function attempt(find) {
  try {
    return find()
  } catch (thrown) {
    if (thrown instanceof Unmet) return null
    throw thrown
  }
}

/**
 * Scrolls only if it must, and then at once, trying each alignment against whatever sticks to the edges.
 * @param {Element} target @param {(hit: Element) => boolean} isClear
 */
function reachablePoint(target, isClear = (hit) => reaches(hit, target)) {
  const surfaces = [target, ...labelsOf(target)].filter((each) => !hasNoArea(extentOf(each)))
  /** @type {Element | null} */
  let blocker = null
  for (const surface of surfaces) {
    for (const block of ALIGNMENTS) {
      if (block) surface.scrollIntoView({ block, inline: block, behavior: 'instant' })
      for (const point of look(() => pointsOn(surface))) {
        const hit = elementAt(point)
        if (hit && isClear(hit) && (surface === target || !isInteractiveWithin(hit, surface))) return point
        if (block || !blocker) blocker = hit
      }
    }
  }
  throw new Unmet(() => explainUnreachable(target, blocker))
}

/** The middle of what shows of each of its boxes: a link that wraps has several. @param {Element} element @returns {Point[]} */
function pointsOn(element) {
  const own = [...element.getClientRects()].filter((box) => !hasNoArea(box))
  const [boxes, region] = own.length > 0 ? [own, regionAround(element)] : [[...contentsOf(element).getClientRects()], viewport()]
  const shown = boxes.map((box) => overlap(overlap(box, region), viewport())).filter((box) => !hasNoArea(box))
  const middles = shown.slice(0, LISTED).map((box) => ({ x: (box.left + box.right) / 2, y: (box.top + box.bottom) / 2 }))
  // The middle of a label may be a link.
  return element.localName === 'label' && shown.length > 0 ? [...middles, { x: shown[0].left + 2, y: middles[0].y }] : middles
}

/** @param {Element} element */
function extentOf(element) {
  const own = element.getBoundingClientRect()
  return hasNoArea(own) ? contentsOf(element).getBoundingClientRect() : own
}

/** Whether input that arrives at `hit` is input for `target`. @param {Element} hit @param {Element} target */
function reaches(hit, target) {
  if (encloses(target, hit)) return true
  if (labelsOf(target).some((label) => encloses(label, hit) && !isInteractiveWithin(hit, label))) return true
  // The words and icons of a button often let the pointer through to it.
  return styleOf(target).pointerEvents === 'none' && hit === nearest(target, (each) => /^(button|link)$/.test(roleOf(each) ?? ''))
}

/** @param {Element} hit @param {Element} label */
function isInteractiveWithin(hit, label) {
  const control = /** @type {HTMLLabelElement} */ (label).control
  const nearer = nearest(hit, (each) => each === label || fits(each, 'a[href], button, input, select, textarea'))
  return nearer !== label && nearer !== control
}

/** An animation that has only just begun has not moved anything yet. @param {Element} target */
function isBeingMoved(target) {
  return document.getAnimations().some((animation) => {
    const { effect } = animation
    if (animation.playState !== 'running' || !(effect instanceof KeyframeEffect) || effect.pseudoElement) return false
    if (Number(effect.getComputedTiming().endTime) > SETTLE_MS || !effect.target || !encloses(effect.target, target)) return false
    return effect.getKeyframes().some((frame) => Object.keys(frame).some((key) => /^(transform|translate|scale|top|left|right|bottom|margin)/.test(key)))
  })
}

/** @param {Element} target @param {Element | null} blocker @returns {Explanation} */
function explainUnreachable(target, blocker) {
  const what = describe(target)
  if (styleOf(target).pointerEvents === 'none') return { actual: `${what} has pointer-events: none` }
  if (nearest(target, (each) => each.hasAttribute('inert'))) return { actual: `${what} is inert` }
  if (!blocker) return { actual: `${what} cannot be scrolled into view` }
  return { actual: `${what} is covered by ${describe(blocker)}`, remedy: 'Close or wait for what covers it first.' }
}

/** What is clipped or transparent may be so only until it is scrolled to. @param {Locator} locator */
function scrollToElement(locator) {
  const { found } = search(locator)
  const laidOut = found.some(isVisible) ? [] : found.filter((element) => !isUnrendered(element))
  const target = laidOut.length > 0 ? onlyOne(laidOut) : theOne(locator)
  target.scrollIntoView({ block: 'center', inline: 'nearest', behavior: 'instant' })
}

/** Scrolls the page or, in an app whose page stands still, its largest pane that scrolls. @param {'top' | 'bottom'} edge */
function scrollToEdge(edge) {
  const overflows = (/** @type {Element} */ element) => element.scrollHeight > element.clientHeight
  const area = (/** @type {Element} */ element) => element.clientWidth * element.clientHeight
  const page = document.scrollingElement ?? document.documentElement
  const panes = overflows(page) ? [] : elementsIn(document).filter((each) => /auto|scroll/.test(styleOf(each).overflowY) && overflows(each))
  const [scroller = page] = panes.filter(isVisible).sort((a, b) => area(b) - area(a))
  scroller.scrollTo({ top: edge === 'top' ? -scroller.scrollHeight : scroller.scrollHeight, behavior: 'instant' })
}
