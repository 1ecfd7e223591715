// Uploading and dragging.

/** Chooses the file input that the locator stands for. Without one, says that a click must open a chooser. @param {Locator} locator */
function chooseFileInput(locator) {
  const isFileInput = (/** @type {Element} */ element) => element.matches('input[type=file]')
  const { found } = search(locator)
  const hidden = found.some(isVisible) ? [] : found.filter(isFileInput)
  const target = hidden.length > 0 ? onlyOne(hidden) : theOne(locator)
  const labelled = target.closest('label')?.control ?? target
  const own = [target, labelled].find(isFileInput)
  const inputs = own ? [own] : elementsIn(target).filter(isFileInput)
  if (inputs.length === 0) return false
  chosen = onlyOne(inputs)
  requireEnabled(chosen)
  return true
}

/** @type {{ source: Element | null, start: Event | null }} */
let drag = { source: null, start: null }

/** @param {Event} event */
function noteDragStart(event) {
  if (event.isTrusted) drag.start = event
}

/** After a miss the guard stays, to swallow the release as well. */
function requirePickedUp() {
  const armed = guard
  drag = { source: armed?.target ?? null, start: null }
  addEventListener('dragstart', noteDragStart, true)
  try {
    requireDelivered()
  } catch (miss) {
    guard = armed
    throw miss
  }
}

async function isDraggingNatively() {
  await nextFrame()
  return drag.start?.defaultPrevented === false
}

/** What is being dragged may itself lie over the target. @param {Element} target */
function dropPoint(target) {
  return reachablePoint(target, (hit) => reaches(hit, target) || (drag.source !== null && encloses(drag.source, hit)))
}
