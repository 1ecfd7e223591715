// Runs in the isolated world. Every answer of a document comes with a report of what the browser has yet to announce.

/** @type {Map<number, [number, string, string, boolean]>} */
const unanswered = new Map()
const documentId = Math.random()
/** The page's own scripts came before Candor's, and so before the interface's settings. */
const late = document.scripts.length > 0 && location.protocol.startsWith('http')
let version = 0
let departures = 0
let hasWorker = false
/** @type {(() => void)[]} */
const listeners = []

/** @param {number} id @param {[string, string, boolean]} [request] Without it, the request has been answered. */
function note(id, request) {
  if (request) unanswered.set(id, [id, ...request])
  else if (!unanswered.delete(id)) return
  version++
  for (const wake of listeners.splice(0)) wake()
}

betweenWorlds.addEventListener('candor:request', (event) => {
  const [id, method, address] = JSON.parse(/** @type {CustomEvent<string>} */ (event).detail)
  note(id, method && [method, URL.parse(address, document.baseURI)?.href ?? address, false])
})

/** A script element that never runs says nothing, and one that takes longer has been announced. */
const SCRIPT_MS = 2000
/** The id of each script element that has been seen, or has run. @type {WeakMap<EventTarget, number>} */
const scripts = new WeakMap()
let lastScript = 0

function noteScripts() {
  for (const script of document.scripts) {
    if (!script.src || script.noModule || !/^$|module|script/i.test(script.type) || scripts.has(script)) continue
    const id = --lastScript
    scripts.set(script, id)
    note(id, ['GET', script.src, true])
    setTimeout(() => note(id), SCRIPT_MS)
  }
}

/** @param {Event} event */
function noteEnd({ target }) {
  if (!(target instanceof HTMLScriptElement)) return
  note(scripts.get(target) ?? 0)
  scripts.set(target, 0)
}

for (const type of ['load', 'error']) document.addEventListener(type, noteEnd, true)
addEventListener('beforeunload', () => void departures++)
betweenWorlds.addEventListener('candor:worker', () => (hasWorker = true))

Object.assign(globalThis, {
  candorReport: () => (noteScripts(), { document: documentId, version, late, has_worker: hasWorker, departures, unanswered: [...unanswered.values()] }),
  /** @param {number} known */
  candorNews: (known) => version === known && new Promise((wake) => listeners.push(() => wake(null))),
})
