// What the re-frame dialect does in the page. Handlers are reached through the globals of an unoptimised build.

/** @type {any} */
const page = window

/** Those that re-frame registers itself. */
const BUILT_IN = [':db', ':fx', ':dispatch', ':dispatch-n', ':dispatch-later', ':deregister-event-handler']

/** The source catches what it throws, so a failure here is nearly always one to compile it. @param {string[]} evaluators @param {string} source */
async function evaluateInPage(evaluators, source) {
  const found = evaluators.map((path) => path.split('.').reduce((owner, key) => owner?.[key], page))
  const evaluate = found.find((it) => typeof it === 'function')
  if (!evaluate) return JSON.stringify({ unable: `the page has no ClojureScript evaluator: none of ${evaluators.join(', ')}` })
  let isAccepted = false
  try {
    const answer = evaluate(source)
    isAccepted = true
    return await answer
  } catch (error) {
    const said = error instanceof Error ? error.message : String(error)
    const didNotRun = !isAccepted || /compile|warning/.test(said)
    return JSON.stringify(didNotRun ? { early: `it does not compile: ${said}` } : { misses: `the evaluator failed: ${said}` })
  }
}

function registrar() {
  const [core, atom] = [page.cljs?.core, page.re_frame?.registrar?.kind__GT_id__GT_handler]
  if (!core || !atom) return null
  /** @param {string} kind @returns {unknown[]} */
  const idsOf = (kind) => core.into_array(core.keys(core.get(core.deref(atom), core.keyword(kind))))
  return { core, atom, idsOf }
}

function listHandlers() {
  const { core, idsOf } = registrar() ?? {}
  if (!idsOf) return null
  const all = ['event', 'sub', 'fx', 'cofx'].flatMap((kind) => idsOf(kind).map((id) => ({ kind, id: core.pr_str(id) })))
  return all.filter(({ kind, id }) => !id.startsWith(':re-frame') && !(kind.endsWith('fx') && BUILT_IN.includes(id)))
}

/** @param {string} kind @param {string} printedId @param {() => void} onRun */
function neutralise(kind, printedId, onRun) {
  const install = () => {
    const { core, atom, idsOf } = registrar() ?? {}
    if (!idsOf) return
    const neutral = neutralHandler(core, kind, onRun)
    const replace = () => {
      const id = idsOf(kind).find((id) => core.pr_str(id) === printedId)
      const path = core.vector(core.keyword(kind), id)
      if (id !== undefined && core.get_in(core.deref(atom), path) !== neutral) core.swap_BANG_(atom, core.assoc_in, path, neutral)
    }
    core.add_watch(atom, `candor ${kind} ${printedId}`, replace)
    replace()
  }
  whenDefined(page, ['cljs', 'core'], install)
  whenDefined(page, ['re_frame', 'registrar', 'kind__GT_id__GT_handler'], install)
}

/** @param {any} core @param {string} kind @param {() => void} onRun */
function neutralHandler(core, kind, onRun) {
  const passOn = (/** @type {unknown} */ given) => {
    onRun()
    return given
  }
  if (kind === 'event') return core.vector(core.hash_map(core.keyword('id'), core.keyword('candor/neutral'), core.keyword('before'), passOn))
  return kind === 'sub' ? () => page.re_frame.interop.make_reaction(() => passOn(null)) : passOn
}

/** Calls back at once, so that not even an event which the app handles while it loads escapes. @param {any} owner @param {string[]} path @param {() => void} then */
function whenDefined(owner, [key, ...rest], then) {
  if (key === undefined) return then()
  if (owner[key] !== undefined) return whenDefined(owner[key], rest, then)
  const earlier = Object.getOwnPropertyDescriptor(owner, key)?.set
  Object.defineProperty(owner, key, {
    configurable: true,
    get: () => undefined,
    set(value) {
      Object.defineProperty(owner, key, { value, configurable: true, enumerable: true, writable: true })
      earlier?.(value)
      whenDefined(value, rest, then)
    },
  })
}
