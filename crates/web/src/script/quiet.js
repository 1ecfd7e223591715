// In a trial, a wait ends early on a page that nothing can change any more.

/** Observers of size and visibility report with a frame, however late a busy machine draws it. */
const QUIET_FRAMES = 3

/**
 * Returns a function to ask after each failed look. It says yes once the page has been quiet for the whole patience.
 * @param {Terms} given @returns {() => boolean}
 */
function watchForQuiet({ patience, horizon, ms }) {
  if (patience === undefined) return () => false
  let calm = { since: 0, frames: 0, mutations: -1 }
  let awaitsFrame = false
  return () => {
    const question = new CustomEvent('candor:quiet', { cancelable: true, detail: `${calm.since} ${Math.max(horizon ?? 0, ms)}` })
    if (betweenWorlds.dispatchEvent(question) || calm.mutations !== mutations || isInMotion()) {
      calm = { since: performance.now(), frames: 0, mutations }
    }
    const own = calm
    if (!awaitsFrame) requestAnimationFrame(() => ((awaitsFrame = false), own.frames++, wakeWaiters()))
    awaitsFrame = true
    return calm.frames >= QUIET_FRAMES && performance.now() - calm.since >= patience
  }
}

/** Whether a declared fault is still on its way in. @param {Terms} given */
function isHeld({ patience }) {
  return patience !== undefined && !betweenWorlds.dispatchEvent(new Event('candor:held', { cancelable: true }))
}

/** For a step that looks by other means. It is met only when another call takes over. @param {Terms} given */
function awaitQuiet(given) {
  const own = turn
  return until(given, () => holdsIf(turn !== own, () => 'nothing happens'))
}

function isInMotion() {
  const roots = [document, ...shadowRootsIn(document)]
  const willEnd = (/** @type {Animation} */ { playState, effect }) => playState === 'running' && effect?.getComputedTiming().endTime !== Infinity
  return (
    document.readyState !== 'complete' ||
    roots.some((root) => root.getAnimations().some(willEnd)) ||
    roots
      .flatMap((root) => [...root.querySelectorAll('audio, video, iframe, meta[http-equiv=refresh i]')])
      .some((element) => !(element instanceof HTMLMediaElement && element.paused))
  )
}
