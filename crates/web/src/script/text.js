// Text as a person reads it, and how it is compared.

/** Folds white space, and drops what takes no room. @param {string} text */
function fold(text) {
  return text.replace(/[\u00ad\u200b\u200e\u200f\u2066-\u2069]/g, '').replace(/\s+/g, ' ').trim().normalize()
}

/**
 * Reads an element's text through `read`, with a space wherever the layout breaks it.
 * @param {(text: Text, parent: Element) => string} read @param {(element: Element) => unknown} skip
 */
function textReader(read, skip) {
  /** @type {(element: Element) => string} */
  const textOf = perLook((element) => {
    if (skip(element)) return ''
    const caption = captionOf(element)
    if (caption !== null) return caption && isVisible(element) ? ` ${caption} ` : ' '
    let text = ''
    for (const child of childrenOf(element)) {
      if (child instanceof Text) text += child.data.trim() ? read(child, element) : child.data
      else if (child instanceof Element) text += textOf(child)
    }
    return /^(inline|contents|ruby)/.test(displayOf(element)) ? text : ` ${text} `
  })
  return perLook((/** @type {Element} */ element) => fold(textOf(element)))
}

/** What an element shows in place of its children. What a field holds is its value, not text. @param {Element} element */
function captionOf(element) {
  switch (element.localName) {
    case 'input':
      return fits(element, '[type=button], [type=submit], [type=reset]') ? /** @type {HTMLInputElement} */ (element).value : ''
    case 'select': {
      const { multiple, size, options, selectedOptions } = /** @type {HTMLSelectElement} */ (element)
      return [...(multiple || size > 1 ? options : selectedOptions)].map((option) => option.label).join(' ')
    }
    case 'option':
      return /** @type {HTMLOptionElement} */ (element).label
    case 'br':
    case 'textarea':
      return ''
    default:
      return null
  }
}

const shownData = perLook((/** @type {Text} */ text) => (whyTextHidden(text) ? '' : text.data))
const visibleText = textReader(shownData, whyNotRendered)
const styledText = textReader((text, parent) => transformed(shownData(text), styleOf(parent).textTransform), whyNotRendered)
const writtenText = textReader((text) => text.data, (element) => fits(element, 'head, script, style, noscript'))

/** @param {string} text @param {string} transform */
function transformed(text, transform) {
  if (transform === 'uppercase') return text.toUpperCase()
  if (transform === 'lowercase') return text.toLowerCase()
  return transform === 'capitalize' ? text.replace(/(?<=^|\s)\S/g, (first) => first.toUpperCase()) : text
}

/** @typedef {((text: string) => boolean) & { letters?: string }} TextTest Only a text with those `letters` in it can pass. */

/**
 * Whether the visible text passes, as the source has it or as `text-transform` shows it.
 * @param {Element} element @param {TextTest} test
 */
function reads(element, test) {
  return maySpell(element, test.letters) && passesAsShown(element, test)
}

/** @param {Element} element @param {TextTest} test */
function passesAsShown(element, test) {
  return test(visibleText(element)) || test(styledText(element))
}

/** A hidden element is judged by all its text, so that a failure can say why it is hidden. @type {typeof reads} */
function readsOrWould(element, test) {
  if (!maySpell(element, test.letters)) return false
  return isVisible(element) ? passesAsShown(element, test) : test(writtenText(element))
}

/** @param {TextMatch} match @returns {TextTest} */
function containsTest(match) {
  if ('regex' in match) {
    const regex = compile(match.regex)
    return (text) => regex.test(text)
  }
  const wanted = fold(match.text)
  if (!wanted) throw refusal('the text to look for is empty, and everything contains that', "To check for no text, use: with exact text ''")
  return Object.assign((/** @type {string} */ text) => text.includes(wanted), { letters: lettersOf(wanted) })
}

/** Whole names, ignoring case, spacing and any icon glyph that the step leaves out. @param {TextMatch} match @returns {(name: string) => boolean} */
function nameTest(match) {
  if ('regex' in match) {
    const regex = compile(match.regex)
    return (name) => regex.test(fold(name)) || regex.test(fold(withoutGlyphs(name)))
  }
  const wanted = squeeze(match.text)
  return (name) => squeeze(name) === wanted || squeeze(withoutGlyphs(name)) === wanted
}

/** @param {string} text */
function squeeze(text) {
  return fold(text).replaceAll(' ', '').toLowerCase()
}

/** Arrows, shapes, dingbats, emoji and the private use areas of icon fonts. @param {string} text */
function withoutGlyphs(text) {
  return text.replace(/[×«»‹›\u2190-\u21ff\u2300-\u23ff\u25a0-\u27bf\u2b00-\u2bff\ue000-\uf8ff\u{1f000}-\u{1faff}\u{f0000}-\u{10ffff}]|\u200d|\ufe0f/gu, '')
}

/** @param {Pattern} pattern */
function compile({ source, flags }) {
  try {
    return new RegExp(source, flags.replace(/[gy]/g, ''))
  } catch (error) {
    throw refusal(String(error))
  }
}
