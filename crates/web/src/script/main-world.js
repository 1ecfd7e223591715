// Runs in the page's own world, and tells the isolated one whether short timers are pending.
{
  const SHORT_MS = 500
  const TICKING_MS = 1000
  const { apply } = Reflect
  const now = performance.now.bind(performance)

  /** @typedef {{ delay: number, due: number, since: number }} Timer `since` is when it began to repeat. */
  /** @type {Map<unknown, Timer>} */
  const pending = new Map()
  /** @type {Timer | undefined} */
  let running

  /** @type {(repeats: boolean) => ProxyHandler<any>} */
  const setting = (repeats) => ({
    apply(set, self, parameters) {
      const [callback, wait] = parameters
      const delay = Number(wait) || 0
      if (typeof callback !== 'function' || delay > SHORT_MS) return apply(set, self, parameters)
      const timer = { delay, due: now() + delay, since: running?.delay === delay ? running.since : now() }
      parameters[0] = function (/** @type {unknown[]} */ ...given) {
        if (repeats) timer.due = now() + delay
        else pending.delete(id)
        running = timer
        try {
          apply(callback, this, given)
        } finally {
          running = undefined
        }
      }
      const id = apply(set, self, parameters)
      pending.set(id, timer)
      return id
    },
  })

  /** @type {ProxyHandler<any>} */
  const clearing = {
    apply(clear, self, parameters) {
      pending.delete(parameters[0])
      return apply(clear, self, parameters)
    },
  }

  // A proxy keeps the name, the length and the native look of what it wraps.
  window.setTimeout = new Proxy(setTimeout, setting(false))
  window.setInterval = new Proxy(setInterval, setting(true))
  window.clearTimeout = new Proxy(clearTimeout, clearing)
  window.clearInterval = new Proxy(clearInterval, clearing)

  // Cancelling the event means yes. A timer that has been repeating for long is a clock, and nobody waits for it.
  betweenWorlds.addEventListener('candor:timers', (event) => {
    const longest = /** @type {CustomEvent<number>} */ (event).detail
    pending.forEach((timer) => {
      if (timer.delay <= longest && timer.due - timer.since <= TICKING_MS) event.preventDefault()
    })
  })
}
