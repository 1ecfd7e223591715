// What a trial puts into a page. The Rust side appends the calls that it needs.

const send = /** @type {(text: string) => void} */ (/** @type {any} */ (globalThis).__candorTell)
const stringify = JSON.stringify

/** @param {string} what @param {unknown} [detail] */
function report(what, detail = null) {
  send?.(`!${stringify({ [what]: detail })}`)
}

let hasRun = false

function ran() {
  if (!hasRun) report('ran')
  hasRun = true
}

/** Whether it leads anywhere from the page's globals. @param {string[]} path */
export function isDefined(path) {
  return path.reduce((owner, key) => owner?.[key], /** @type {any} */ (globalThis)) !== undefined
}

/** Calls `act` whenever the app may have defined something, and before it handles input. @param {() => void} act */
function atEachChance(act) {
  if (location.href === 'about:blank') return
  new MutationObserver(act).observe(document, { childList: true, subtree: true })
  for (const type of ['DOMContentLoaded', 'load', 'pointerdown', 'keydown', 'beforeinput']) addEventListener(type, act, true)
  document.addEventListener('load', act, true)
  visualViewport?.addEventListener('candor:timers', act)
}

/** Runs a declared script once the app's own have run, and again until it succeeds. @param {() => unknown} attempt */
export function keepTrying(attempt) {
  let [isDue, isAwaited] = [false, false]
  let complaint = ''
  const fail = (/** @type {unknown} */ thrown) => {
    if (complaint !== String(thrown)) report('threw', (complaint = String(thrown)))
    isDue = true
  }
  addEventListener('DOMContentLoaded', () => (isDue = true), { capture: true, once: true })
  // Cancelling the event makes a step wait.
  visualViewport?.addEventListener('candor:held', (event) => isAwaited && event.preventDefault())
  atEachChance(() => {
    if (!isDue) return
    isDue = false
    try {
      const result = attempt()
      if (!(result instanceof Promise)) return
      isAwaited = true
      if (!complaint) report('threw', 'its promise did not settle')
      result.catch(fail).finally(() => (isAwaited = false))
    } catch (thrown) {
      fail(thrown)
    }
  })
}

/** If its last statement gives a promise, it has run only once that is fulfilled. @param {string} source */
export function runScript(source) {
  const result = evaluate(source)
  return typeof result?.then === 'function' ? Promise.resolve(result).then(ran) : ran()
}

/** In the global scope, as a script of the page's own. @param {string} source */
function evaluate(source) {
  // oxlint-disable-next-line no-eval
  return globalThis.eval(source)
}

/** @param {string | Promise<string>} finding What a dialect's source gives. */
export async function requireHolds(finding) {
  const [[kind, detail]] = Object.entries(JSON.parse(await finding))
  if (kind === 'later') await requireHolds(evaluate(detail))
  else if (kind !== 'holds') throw detail
}

/** Replaces what `path` leads to, from the moment that the app defines it. @param {string[]} path @param {string} source */
export function replaceTarget(path, source) {
  const ours = new WeakSet()
  /** @type {[unknown] | undefined} */
  let made

  const standIn = () => {
    made ??= [evaluate(`(${source}\n)`)]
    if (typeof made[0] === 'function' && !ours.has(made[0])) {
      const noting = new Proxy(made[0], {
        apply: (call, self, given) => (ran(), Reflect.apply(call, self, given)),
        construct: (make, given, target) => (ran(), Reflect.construct(make, given, target)),
      })
      ours.add((made[0] = noting))
    }
    return made[0]
  }

  /** A function counts once it is called, and any other value once the app has it. */
  const handOver = () => {
    if (typeof standIn() !== 'function') ran()
    return standIn()
  }

  /** @param {any} owner @param {number} depth @returns {void} */
  const hook = (owner, depth) => {
    if (Object(owner) !== owner || depth === path.length) return
    const [key, isLast] = [path[depth], depth === path.length - 1]
    const own = Object.getOwnPropertyDescriptor(owner, key)
    if (isLast && (ours.has(own?.get ?? own?.value) || (made && own?.value === made[0] && own))) return
    let [value, exists] = [isLast ? undefined : owner[key], key in owner]
    hook(value, depth + 1)
    if (!isLast && (own ? !('value' in own) : exists)) return
    const get = () => (isLast && exists ? handOver() : value)
    const set = (/** @type {unknown} */ given) => {
      ;[value, exists] = [given, true]
      if (isLast) report('applied')
      hook(given, depth + 1)
    }
    ours.add(get)
    const isTrapped = Reflect.defineProperty(owner, key, { configurable: true, enumerable: own?.enumerable ?? true, get, set })
    if (!isLast || !exists) return
    // A function that is declared at the top of a script can only be assigned to.
    if (!isTrapped && !Reflect.set(owner, key, standIn())) return report('threw', `${path.join('.')} is read-only`)
    if (!isTrapped) handOver()
    report('applied')
  }

  const hookAll = () => {
    hook(globalThis, 0)
    // `const` and `class` at the top of a script make no property.
    if (path.length > 1 && evaluate(`typeof ${path[0]}`) !== 'undefined') hook(evaluate(path[0]), 1)
  }
  try {
    evaluate(`() => (${source}\n)`)
  } catch (thrown) {
    return report('threw', String(thrown))
  }
  hook(globalThis, 0)
  atEachChance(() => {
    try {
      hookAll()
    } catch {
      // Its declaration has yet to run.
    }
  })
}

/** Reports the app's handlers each time that Candor lets the page settle. @param {() => unknown} list */
export function listHandlers(list) {
  visualViewport?.addEventListener('candor:timers', async () => {
    const handlers = await list()
    if (handlers) report('handlers', handlers)
  })
}
