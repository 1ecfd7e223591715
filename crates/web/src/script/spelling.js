// Ruling a text out from the source alone. Finding out what is visible costs ten times as much.

/** What stays of a text however it is spaced, cased, composed or stripped of glyphs. @param {string} text */
function lettersOf(text) {
  const plain = /[^\0-\x7f]/.test(text) ? withoutGlyphs(text).toLowerCase().toUpperCase().normalize('NFD') : text.toUpperCase()
  return plain.replace(/[^\p{L}\p{N}\0]/gu, '')
}

/** Every piece of text that might show or not on its own, each after a NUL. @type {(element: Element) => string} */
const piecesOf = perLook((element) => {
  if (isSource(element)) return ''
  if (element.localName === 'select') return [.../** @type {HTMLSelectElement} */ (element).options].map(piecesOf).join('')
  const caption = captionOf(element)
  if (caption !== null) return `\0${caption}`
  let pieces = ''
  for (const child of childrenOf(element)) {
    if (child instanceof Text) pieces += `\0${child.data}`
    else if (child instanceof Element) pieces += piecesOf(child)
  }
  return pieces
})

/** Whether the letters would stand together if the right pieces were hidden. @param {Element} element @param {string} [letters] */
function maySpell(element, letters) {
  if (!letters || letters.includes('\0')) return true
  const pieces = lettersOf(piecesOf(element))
  if (pieces.includes(letters)) return true
  /** How many of the letters the pieces so far can end with. @type {Set<number>} */
  const spelt = new Set()
  for (const piece of pieces.split(/\0+/)) {
    for (const count of Array.from(spelt)) {
      if (piece.startsWith(letters.slice(count))) return true
      if (letters.startsWith(piece, count)) spelt.add(count + piece.length)
    }
    for (let at = piece.indexOf(letters[0], piece.length - letters.length); at >= 0; at = piece.indexOf(letters[0], at + 1)) {
      if (letters.startsWith(piece.slice(at))) spelt.add(piece.length - at)
    }
  }
  return false
}

/**
 * Whether some part of the element reads so, of those whose source has the text as it is written. It spares the rest.
 * @param {Element} element @param {string} text @param {TextTest} test @returns {boolean}
 */
function readsInPart(element, text, test) {
  if (captionOf(element) !== null) return false
  return childrenOf(element).some(
    (child) => child instanceof Element && !isSource(child) && child.textContent?.includes(text) && (readsInPart(child, text, test) || reads(child, test)),
  )
}

/** Code, unless the page shows it. @param {Element} element */
function isSource(element) {
  return /^(head|script|style)$/.test(element.localName) && whyNotRendered(element) !== null
}
