/**
 * Defines the two functions that rewritten code asks. Work is counted, not timed, so a busy machine changes nothing.
 * @param {string | null} active the id of the mutant that is on
 * @param {number} limit how much the page may loop once that has run
 * @param {(message: string) => void} send
 * @param {() => object} reader makes what proofs read with
 */
export function start(active, limit, send, reader) {
  // Taken now, since an app may replace them.
  const { stringify } = JSON
  const { Map, RangeError, Set } = globalThis
  // A worker that has yet to start has no `queueMicrotask`.
  const soon = Promise.prototype.then.bind(Promise.resolve())
  /** @param {object} signal */
  const tell = (signal) => send?.(stringify(signal))
  const [mutant, loop] = active === null ? recording() : switching(active)
  Object.defineProperty(globalThis, '__candorMutant', { value: mutant, configurable: true })
  Object.defineProperty(globalThis, '__candorLoop', { value: loop, configurable: true })

  function recording() {
    /** @type {Map<number, number>} */
    const runs = new Map()
    /** @type {Set<number>} */
    const infected = new Set()
    /** @type {Record<string, string[]> | undefined} */
    let fresh
    const reading = reader()
    // Past this many, proofs would slow a hot loop more than they can save.
    const MOST_PROOFS = 10000
    let turns = 0
    let untold = 1024
    /** @param {number} loops */
    const note = (loops) => {
      if (loops < untold) return
      untold *= 2
      tell({ loops })
    }
    /** @param {'reached' | 'infected'} list @param {number} id */
    const add = (list, id) => {
      if (!fresh) soon(() => (tell(fresh ?? {}), (fresh = undefined)))
      fresh ??= { reached: [], infected: [] }
      fresh[list].push(id.toString(16).padStart(12, '0'))
    }
    /** @param {(reading: object) => boolean} proof */
    const holds = (proof) => {
      try {
        return proof(reading)
      } catch {
        return false
      }
    }
    /** @param {number} id @param {(reading: object) => boolean} [proof] that the mutant would change nothing this time */
    const reach = (id, proof) => {
      const count = (runs.get(id) ?? 0) + 1
      runs.set(id, count)
      note(count)
      if (count === 1) add('reached', id)
      if (!infected.has(id) && !(proof && count <= MOST_PROOFS && holds(proof))) {
        infected.add(id)
        add('infected', id)
      }
      return false
    }
    return [reach, () => note(++turns)]
  }

  /** @param {string} name */
  function switching(name) {
    const on = Number(`0x${name}`)
    let work = 0
    const count = () => {
      if (++work <= limit) return
      if (work === limit + 1) tell({ endless: true })
      throw new RangeError('Candor ended an endless loop that a mutant caused')
    }
    /** @param {number} id */
    const ask = (id) => {
      if (id !== on) return false
      if (work === 0) tell({ reached: [name] })
      count()
      return true
    }
    return [ask, () => work > 0 && count()]
  }
}
