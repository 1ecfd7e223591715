// A look is one synchronous reading of the page. Waiting is looking again whenever the page may have changed.

const FRAME_FALLBACK_MS = 250

/**
 * Thrown by a look that did not find what it wanted. Only the last one is ever explained.
 * `absent` shows that the thing is not there; `unclear` shows nothing; `refused` will not get better by waiting.
 */
class Unmet {
  /** @param {() => Explanation} explain @param {'absent' | 'unclear' | 'refused'} kind */
  constructor(explain, kind = 'absent') {
    this.explain = explain
    this.kind = kind
    this.isQuiet = false
  }
}

/** @param {string} actual @param {string} [remedy] */
function refusal(actual, remedy) {
  return new Unmet(() => ({ actual, remedy }), 'refused')
}

/**
 * Looks until `probe` returns, and at least once however little time is left.
 * @template T @param {Terms} given @param {() => T | Promise<T>} probe @returns {Promise<T>}
 */
async function until(given, probe) {
  const deadline = performance.now() + given.ms
  const hasGoneQuiet = watchForQuiet(given)
  for (;;) {
    while (isHeld(given) && performance.now() < deadline) await sleep(10)
    const began = performance.now()
    try {
      return await look(probe)
    } catch (thrown) {
      if (!(thrown instanceof Unmet) || thrown.kind === 'refused' || began >= deadline) throw thrown
      if (hasGoneQuiet()) throw Object.assign(thrown, { isQuiet: true })
    }
    await pauseAfterLook(began, Math.min(given.interval, deadline - performance.now()))
  }
}

/** Rests as long as the look took, so that the page keeps half its time. @param {number} began @param {number} ms */
async function pauseAfterLook(began, ms) {
  const changed = new Promise((wake) => {
    waiters.push(wake)
    setTimeout(wake, ms)
  })
  observe(document)
  await Promise.all([changed, sleep(performance.now() - began)])
}

/** @type {Map<unknown, unknown>[]} */
const memos = []

/** @template T @param {() => T} probe */
function look(probe) {
  for (const memo of memos) memo.clear()
  return probe()
}

/**
 * Remembers results for the length of one look, which keeps a look linear in the size of the page.
 * @template K, V @param {(key: K) => V} compute @returns {(key: K) => V}
 */
function perLook(compute) {
  const memo = new Map()
  memos.push(memo)
  return (key) => {
    let value = memo.get(key)
    if (value === undefined) memo.set(key, (value = compute(key)))
    return value
  }
}

/** @template T @param {() => T} build @returns {() => T} */
function lazily(build) {
  /** @type {T | undefined} */
  let built
  return () => (built ??= build())
}

/** @type {((value?: unknown) => void)[]} */
const waiters = []
let mutations = 0
const observed = new WeakSet()
const observer = lazily(() => new MutationObserver(() => (mutations++, wakeWaiters())))

function wakeWaiters() {
  for (const wake of waiters.splice(0)) wake()
}

/** @param {Document | ShadowRoot} root */
function observe(root) {
  if (observed.has(root)) return
  observed.add(root)
  observer().observe(root, { subtree: true, childList: true, attributes: true, characterData: true })
}

/** @param {number} ms */
function sleep(ms) {
  return new Promise((wake) => setTimeout(wake, ms))
}

/** A page in the background gets no frames. */
function nextFrame() {
  return new Promise((wake) => {
    const timer = setTimeout(wake, FRAME_FALLBACK_MS)
    requestAnimationFrame(() => wake(clearTimeout(timer)))
  })
}

/** Until its deferred scripts have run, a document's content and handlers are only partly there. */
function requireParsed() {
  if (document.readyState === 'complete' || (document.readyState === 'interactive' && contentLoaded())) return
  throw new Unmet(() => ({ actual: `${location.href} is still loading` }), 'unclear')
}

function contentLoaded() {
  return navigationTiming()?.domContentLoadedEventEnd !== 0
}

function navigationTiming() {
  return /** @type {PerformanceNavigationTiming | undefined} */ (performance.getEntriesByType('navigation')[0])
}
