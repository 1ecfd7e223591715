// Runs in the page's own world. The app tells it where its state is, and the state steps ask it.
if (!Object.hasOwn(window, '__candor__')) {
  /** How to read each name. None until a pushed state has its first value. @type {Map<string, (() => unknown) | null>} */
  const states = new Map()
  const probe = {
    states,
    stamp: crypto.getRandomValues(new Uint32Array(3)).join('-'),
    /** @param {string} name @param {unknown} read */
    expose(name, read) {
      states.set(name, () => (typeof read === 'function' ? read() : read))
    },
    /** @param {string} name */
    pushed(name) {
      if (!states.has(name)) states.set(name, null)
      return (/** @type {unknown} */ state) => void states.set(name, () => state)
    },
  }
  Object.defineProperty(window, '__candor__', { value: probe, configurable: true, writable: true })
}
