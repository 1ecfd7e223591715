// What the steps can ask of a document. A call answers with what it met, or with why it did not.

/** Counts calls, but not those that go on beside a watch. */
let turn = 0

/** @template T @param {(given: any) => T | Promise<T>} probe Tried until it returns, once the document is parsed. */
function waiting(probe) {
  return (/** @type {Terms} */ given) => until(given, () => (requireParsed(), probe(given)))
}

/** @type {Record<string, (given: any) => unknown>} */
const CALLS = {
  loaded: (given) => until(given, requireLoaded),
  startUp,

  holds: (given) => until(given, () => void evaluate(given.condition, given)).then(() => recognisePage(given.condition)),
  gone: waiting((given) => {
    const evidence = evidenceOf(given.condition, given)
    if (evidence) throw new Unmet(() => ({ actual: evidence() }))
    return doubtsAbout(given.condition)
  }),
  capture: waiting(({ source, regex }) => captureFrom(source, regex)),
  watch: watchFor,
  quiet: awaitQuiet,
  settle: async (given) => {
    await until(given, requireParsed)
    const used = await settleDown(given.allowance)
    if (!given.condition) return { used }
    return until(given, () => {
      const evidence = evidenceOf(given.condition, given)
      return evidence ? { used, seen: evidence() } : { used, doubts: doubtsAbout(given.condition), missing: missingContainer(given.condition) }
    })
  },

  aim: waiting(({ element, input }) => aimAt(() => theOne(element), input)),
  aimAtOption: waiting(({ text }) => aimAt(() => findOption(text), 'press')),
  aimToSet: waiting(({ element, state }) => aimToSet(element, state)),
  delivered: () => look(requireDelivered),
  isSet: waiting(({ state }) => requireSet(state)),
  prepareFill: waiting(({ element, text }) => prepareFill(theOne(element), text)),
  prepareSelect: waiting(({ element, text }) => prepareSelect(theOne(element), text)),
  commit,
  // Unless a field has the focus, the last action may be about to move it.
  prepareKeys: waiting(() => (nearest(focusedElement(), takesText) ? null : nextFrame())),
  scroll: waiting(({ element, edge }) => (element ? scrollToElement(element) : scrollToEdge(edge), nextFrame())),
  frame: nextFrame,

  chooseFrame: waiting(({ element }) => chooseFrame(element)),
  chooseFrameAt: ({ condition, index }) => look(() => chooseFrameAt(condition, index)),
  glance,
  revealFrame,
  hasContent: (given) => until(given, requireContent),
  throughFrame: ({ point, input }) => throughFrame(point, input),
  shieldFrame: ({ input }) => shieldFrame(input),
  chooseFileInput: waiting(({ element }) => chooseFileInput(element)),
  pickedUp: () => look(requirePickedUp),
  isDraggingNatively,
  dropPoint: waiting(({ element }) => dropPoint(theOne(element))),
}

function requireLoaded() {
  holdsIf(document.readyState === 'complete', () => `${location.href} is still loading`)
}

/** @param {string} name @param {Terms} given @returns {Promise<Answer>} */
async function call(name, given) {
  if (name !== 'settle' && name !== 'chooseFrameAt') turn++
  if (name !== 'delivered' && name !== 'pickedUp') guard = null
  testids.attribute = given.testid
  try {
    const met = (await CALLS[name](given)) ?? null
    // Nobody may be listening to these two any more.
    return name === 'watch' || name === 'quiet' ? { met } : { met, ...clipboardNews() }
  } catch (thrown) {
    // An error object would reach the driver without its message.
    if (!(thrown instanceof Unmet)) throw String(thrown)
    const { actual, remedy } = thrown.explain()
    return { unmet: { actual, remedy, timed_out: thrown.kind !== 'refused', is_quiet: thrown.isQuiet } }
  }
}

// Loading changes no node, so it would not wake a wait.
for (const type of ['DOMContentLoaded', 'load']) addEventListener(type, () => setTimeout(wakeWaiters))

Object.assign(globalThis, { candor: { call, insertText, chosen: () => chosen } })
