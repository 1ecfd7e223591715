// That a document does not show something is not enough: a frame may, or the step may be looking at the wrong thing.

let hasScriptFailed = false
betweenWorlds.addEventListener('candor:script-failed', () => (hasScriptFailed = true))

/** What stands between a condition that does not hold here and its absence. @param {Condition} condition */
function doubtsAbout(condition) {
  return { frames: framesShowing(condition).length, stray: strayPage(condition), wreck: wreckedPage(condition) }
}

/** Names the page if a crash has left it blank. @param {Condition} condition */
function wreckedPage(condition) {
  if (!hasScriptFailed || isAboutAddress(condition) || visibleText(document.documentElement)) return null
  const isContent = (/** @type {Element} */ element) => fits(element, 'img, svg, canvas, video, iframe, frame, object, embed, input, textarea, button')
  return elementsIn(document).some((element) => isContent(element) && isVisible(element)) ? null : describePage()
}

/** How many links lead to the first container of a locator that is not in the document. @param {Condition} condition */
function missingContainer(condition) {
  if (condition.kind !== 'visible' || condition.element.links.length < 2) return null
  const links = condition.element.links.slice(0, -1)
  const { link, found } = search({ ...condition.element, links })
  return found.length === 0 ? links.indexOf(link) + 1 : null
}

/** The frames in which a person could see what a condition is about. @param {Condition} condition */
function framesShowing(condition) {
  if (isAboutAddress(condition)) return []
  const css = 'iframe, frame, object, embed'
  const frames = select([document], among(css, (each) => fits(each, css) && isVisible(each) && mayShowSomething(each)), [])
  const containers = frames.length > 0 ? outermostContainers(condition) : []
  return containers.length > 0 ? frames.filter((frame) => containers.some((each) => encloses(each, frame))) : frames
}

/** Where this document shows one, a frame outside it is not meant. @param {Condition} condition */
function outermostContainers(condition) {
  if (condition.kind !== 'visible' || condition.element.links.length < 2) return []
  const { written, links } = condition.element
  return attempt(() => visibleMatches({ written, links: links.slice(0, 1) })) ?? []
}

/** One that is empty until a server answers is waited for as a request, if at all. @param {Element} frame */
function mayShowSomething(frame) {
  const inner = /** @type {HTMLIFrameElement} */ (frame).contentDocument
  return frame.clientWidth > 0 && frame.clientHeight > 0 && !(inner && isEmpty(inner) && !hasOwnSource(frame))
}

/** @param {Element} frame */
function hasOwnSource(frame) {
  return Boolean(frame.getAttribute('srcdoc')) || /^(data|blob):/.test(frame.getAttribute('src') ?? '')
}

/** @param {Document} content */
function isEmpty(content) {
  return content.URL === 'about:blank' && !content.body?.hasChildNodes()
}

/** Says what to look for in that frame, if there still is one. @param {Condition} condition @param {number} index */
function chooseFrameAt(condition, index) {
  const frame = (chosen = framesShowing(condition)[index] ?? null)
  if (!frame) return null
  // An object may hold a picture, and a lazy frame may never load.
  const isDue = fits(frame, 'iframe, frame') && !(fits(frame, '[loading=lazy i]') && hasNoArea(overlap(frame.getBoundingClientRect(), viewport())))
  const terms = { condition: conditionInside(frame, condition), hasOwnSource: hasOwnSource(frame) }
  return { terms, due: isDue ? tagOf(frame) : null }
}

/** The containers that lie around a frame are not looked for inside it. @param {Element} frame @param {Condition} condition @returns {Condition} */
function conditionInside(frame, condition) {
  if (condition.kind !== 'visible') return condition
  const { written, links } = condition.element
  const isAround = (/** @type {number} */ count) => search({ written, links: links.slice(0, count) }).found.some((each) => encloses(each, frame))
  let around = links.length - 1
  while (around > 0 && !isAround(around)) around--
  return { kind: 'visible', element: { written, links: links.slice(around) } }
}

/** One look from outside. @param {Terms & { condition: Condition, allowance: number, hasOwnSource: boolean }} given */
async function glance(given) {
  const used = given.allowance > 0 && hasTimers(SHORT_MS) ? await settleDown(given.allowance) : 0
  return look(() => {
    const seen = attempt(() => `${evaluate(given.condition, given)()}, in the frame ${location.href}`)
    // What its parent writes into it has been parsed, even if that never closes it.
    const isParsed = document.readyState !== 'loading' || document.URL === window.frameElement?.ownerDocument.URL
    // A frame in another process hears of its size some time after it has loaded.
    const isReady = isParsed && innerWidth > 0 && innerHeight > 0 && !(given.hasOwnSource && isEmpty(document))
    return { used, seen, is_ready: isReady, frames: framesShowing(given.condition).length }
  })
}
