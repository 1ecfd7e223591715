// Runs in the isolated world. Every answer of a document comes with a report of what the browser has yet to announce.

/** @type {Map<number, [number, string, string]>} */
const unanswered = new Map()
const documentId = Math.random()
let version = 0
let departures = 0
/** @type {(() => void)[]} */
const listeners = []

performance.addEventListener('candor:request', (event) => {
  const [id, method, address] = JSON.parse(/** @type {CustomEvent<string>} */ (event).detail)
  if (method) unanswered.set(id, [id, method, URL.parse(address, document.baseURI)?.href ?? address])
  else unanswered.delete(id)
  version++
  for (const wake of listeners.splice(0)) wake()
})

addEventListener('beforeunload', () => void departures++)

Object.assign(globalThis, {
  candorReport: () => ({ document: documentId, version, departures, unanswered: [...unanswered.values()] }),
  /** @param {number} known */
  candorNews: (known) => version === known && new Promise((wake) => listeners.push(() => wake(null))),
})
