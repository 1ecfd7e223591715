// Letting a page finish what it has begun, and watching it meanwhile.

const SHORT_MS = 500
const SETTLE_MS = 1000
/** The most that one round of waiting uses of the allowance, so that a stalled machine does not use it up. */
const ROUND_MS = 50
/** Module loaders leave this little between one script and the next. */
const STARTUP_TIMER_MS = 20
const STARTUP_MS = 100
/** The fewest that a browser keeps. */
const TIMING_ENTRIES = 150

/** Waits, within `allowance`, for short timers, short animations and scripted changes. Returns how much it used. @param {number} allowance */
async function settleDown(allowance) {
  observe(document)
  for (let used = 0; ; ) {
    const [began, seen] = [performance.now(), mutations]
    await nextFrame()
    // A frame can overtake tasks that were queued before it.
    await sleep(0)
    const isBusy = hasTimers(SHORT_MS) || hasShortAnimations() || (mutations !== seen && used < SHORT_MS)
    if (!isBusy || used >= allowance) return used
    used += Math.min(performance.now() - began, ROUND_MS)
  }
}

/**
 * Gives a loaded page its first frame, before which it takes no input, and time to ask for more scripts.
 * @param {{ scriptsMs: number | null }} given How long to wait for those, if the driver cannot see them.
 */
async function startUp({ scriptsMs }) {
  await nextFrame()
  for (let used = 0; used < STARTUP_MS && hasTimers(STARTUP_TIMER_MS); used += 5) await sleep(5)
  for (const bound = performance.now() + (scriptsMs ?? 0); performance.now() < bound; ) {
    const wasFetching = isFetchingScript()
    // The page's shorter timers fire first.
    await sleep(STARTUP_TIMER_MS)
    if (!wasFetching && !isFetchingScript()) break
  }
}

/** A script has its timing entry once it has come. A full list of those says nothing. */
function isFetchingScript() {
  const fetched = performance.getEntriesByType('resource').map(({ name }) => name)
  const awaited = [...document.scripts].filter(({ src, noModule, type }) => src.startsWith('http') && !noModule && /^$|module|script/i.test(type))
  return fetched.length < TIMING_ENTRIES && awaited.some(({ src }) => !fetched.includes(src))
}

/** Asks the script in the page's own world. @param {number} longest */
function hasTimers(longest) {
  return !betweenWorlds.dispatchEvent(new CustomEvent('candor:timers', { cancelable: true, detail: longest }))
}

function hasShortAnimations() {
  return [document, ...shadowRootsIn(document)].some((root) =>
    root.getAnimations().some(({ playState, effect }) => playState === 'running' && Number(effect?.getComputedTiming().endTime) <= SHORT_MS),
  )
}

/**
 * Says what it saw if the condition comes to hold. With `lenient`, holding from the start is not that, and a watch
 * ends with the next step; without, it ends with a last look when its time is up.
 * @param {Terms & { condition: Condition, lenient: boolean }} given
 */
async function watchFor(given) {
  const { condition, lenient } = given
  const [own, deadline] = [turn, performance.now() + given.ms]
  let tolerated = lenient
  while (!lenient || turn === own) {
    const began = performance.now()
    const evidence = await until({ ...given, ms: deadline - began }, () => evidenceOf(condition, given))
    if (evidence && !tolerated) return evidence()
    if (!evidence) tolerated = false
    if (began >= deadline) break
    await pauseAfterLook(began, given.interval)
  }
  return null
}

/** A step has seen something on this document, so it is the one that the scenario means. */
let isRecognised = false

/** @param {Condition} condition */
function recognisePage(condition) {
  isRecognised ||= !isAboutAddress(condition)
}

/** Names the page if a wrong address or a crash may have led to it, where anything would be absent. @param {Condition} condition */
function strayPage(condition) {
  const status = navigationTiming()?.responseStatus ?? 0
  return (status === 404 || status === 429 || status >= 500) && !isRecognised && !isAboutAddress(condition) ? describePage() : null
}

/** @param {Condition} condition */
function isAboutAddress({ kind }) {
  return kind === 'on' || kind === 'on-matching'
}
