// Entering text at once, for drivers that have no input method.

/** Replaces the selection. Says whether the focus was in this document. @param {string} text */
function insertText(text) {
  const field = focusedElement()
  if (!field || field.matches('iframe, frame') || (window !== top && !document.hasFocus())) return false
  // The command fires a trusted `input`, but not the event before it, which editors and the guard go by.
  standIn = new InputEvent('beforeinput', { bubbles: true, cancelable: true, composed: true, inputType: 'insertText', data: text })
  if (field.dispatchEvent(standIn)) document.execCommand('insertText', false, text)
  return true
}
