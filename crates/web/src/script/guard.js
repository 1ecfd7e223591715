// The page can change between aiming and pressing. The guard checks the target as the first event arrives:
// a hit lets everything through, and a miss is swallowed whole, so that aiming again repeats nothing.

const GUARDED = {
  press: ['pointerdown', 'mousedown', 'pointerup', 'mouseup', 'click', 'auxclick', 'dblclick', 'contextmenu'],
  hover: ['pointermove'],
  typing: ['keydown', 'beforeinput', 'keypress', 'keyup'],
}

/**
 * @typedef {object} Guard
 * @property {keyof typeof GUARDED} input
 * @property {Element} target
 * @property {(reached: Element) => boolean} accepts
 * @property {Element | null} [miss] What the input reached instead; null after a hit.
 */

/** @type {Guard | null} */
let guard = null

/** An event of our own that counts as input. @type {Event | null} */
// oxlint-disable-next-line prefer-const
let standIn = null

/** @param {Guard} next */
function arm(next) {
  guard = next
  // `document.open` removes listeners.
  listenFirst()
}

/** Whether the guarded input got through. A document that was never armed is one that the input led to. */
function requireDelivered() {
  const armed = guard
  guard = null
  if (!armed || armed.miss === null) return
  const { target, miss } = armed
  throw new Unmet(() => ({ actual: `the input for ${describe(target)} ${miss ? `would have reached ${describe(miss)}` : 'did not reach it'}` }))
}

/** @param {Event} event */
function check(event) {
  const armed = guard
  if (!armed || armed.miss === null || !(event.isTrusted || event === standIn) || !GUARDED[armed.input].includes(event.type)) return
  // A press that began in another frame makes no click here.
  const isWhole = armed.input !== 'press' || event.type.endsWith('down')
  if (armed.miss === undefined || armed.input === 'hover') {
    armed.miss = look(() => {
      const reached = reachedBy(event)
      return isWhole && armed.accepts(reached) ? null : reached
    })
  }
  if (armed.miss === null || armed.input === 'hover') return
  event.preventDefault()
  event.stopImmediatePropagation()
}

function listenFirst() {
  for (const type of Object.values(GUARDED).flat()) addEventListener(type, check, true)
}

listenFirst()
