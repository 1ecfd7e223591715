// What the page has done with the clipboard, which it may share with other scenarios.

/** Since the last answer that told of them. An event that copies nothing itself counts if its handler did. @type {(string | Event)[]} */
const clipboardUses = []

betweenWorlds.addEventListener('candor:clipboard', (event) => clipboardUses.push(/** @type {CustomEvent<string>} */ (event).detail))
for (const type of ['copy', 'cut']) {
  addEventListener(type, (event) => event.isTrusted && clipboardUses.push(hasSelection() ? 'copied' : event), true)
}

function hasSelection() {
  const field = focusedElement()
  if (!(field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement)) return getSelection()?.type === 'Range'
  // Some kinds of field do not say.
  return field.selectionStart === null || field.selectionStart !== field.selectionEnd
}

/** To go with an answer. */
function clipboardNews() {
  if (clipboardUses.length === 0) return null
  return { clipboard: clipboardUses.splice(0).flatMap((use) => (typeof use === 'string' ? use : use.defaultPrevented ? 'copied' : [])) }
}
