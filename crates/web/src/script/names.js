// Accessible names, after the W3C's Accessible Name Computation.

const namedByContent = wordSet(`button cell checkbox columnheader gridcell heading link menuitem menuitemcheckbox
  menuitemradio option radio row rowheader switch tab term tooltip treeitem`)

/**
 * @typedef {object} Naming
 * @property {Element} root The element being named.
 * @property {Set<Element>} visited
 * @property {boolean} referenced Inside an `aria-labelledby`, where another is not followed.
 * @property {Element} start Of this traversal. What hides it does not hide its parts.
 * @property {(words: string) => boolean} admits Whether the name can be the wanted one with these words in it.
 */

/** Thrown to give up on a name that cannot be the wanted one, before the styles are read that the rest of it needs. */
const ANOTHER_NAME = Symbol()

/** @param {Element} element @param {Naming['admits']} admits */
function computeName(element, admits) {
  return fold(alternativeText(element, { root: element, visited: new Set(), referenced: false, start: element, admits }))
}

const nameOf = perLook((/** @type {Element} */ element) => computeName(element, () => true))

/** @param {TextMatch} match @returns {(element: Element) => boolean} */
function namedTest(match) {
  const test = nameTest(match)
  if ('regex' in match) return (element) => test(nameOf(element))
  const wanted = lettersOf(match.text)
  return (element) => {
    try {
      return test(computeName(element, (words) => wanted.includes(lettersOf(words))))
    } catch (thrown) {
      if (thrown === ANOTHER_NAME) return false
      throw thrown
    }
  }
}

/** @param {Element} element @param {Naming} naming @returns {string} */
function alternativeText(element, naming) {
  const labelled = naming.referenced ? '' : textOfLabels(referencedBy(element, 'aria-labelledby'), { ...naming, referenced: true })
  if (labelled.trim()) return labelled
  naming.visited.add(element)
  const isRoot = element === naming.root
  const embedded = isRoot ? null : embeddedValue(element)
  if (embedded) return embedded
  const given = element.getAttribute('aria-label')?.trim() || nativeName(element, naming).trim()
  if (given) return isRoot ? given : ` ${given} `
  const fromContent = !isRoot || naming.referenced || namedByContent().has(roleOf(element) ?? '')
  const content = fromContent && embedded === null ? contentName(element, naming) : ''
  if (content.trim()) return content
  const placeholder = isField(element) && (element.getAttribute('placeholder') ?? element.getAttribute('aria-placeholder'))
  return element.getAttribute('title') || placeholder || content
}

/** @param {Element[]} labels @param {Naming} naming */
function textOfLabels(labels, naming) {
  const unread = naming.referenced ? labels : labels.filter((label) => !naming.visited.has(label))
  return unread.map((label) => alternativeText(label, { ...naming, start: label })).join(' ')
}

/** The name that HTML or SVG itself provides. @param {Element} element @param {Naming} naming */
function nativeName(element, naming) {
  const labels = textOfLabels(labelsOf(element), naming)
  if (labels.trim()) return labels
  if (element instanceof HTMLInputElement) return inputCaption(element)
  if (fits(element, 'img, area')) return element.getAttribute('alt') ?? ''
  if (fits(element, 'option, optgroup')) return element.getAttribute('label') ?? ''
  if (element instanceof SVGElement) return element.querySelector(':scope > title')?.textContent ?? ''
  if (!fits(element, 'fieldset, table')) return ''
  const caption = element.querySelector(':scope > legend, :scope > caption')
  return caption ? textOfLabels([caption], naming) : ''
}

/** @param {HTMLInputElement} input */
function inputCaption(input) {
  const value = input.getAttribute('value')
  if (input.type === 'image') return input.alt || value || input.title || 'Submit'
  if (input.type === 'submit') return value ?? 'Submit'
  if (input.type === 'reset') return value ?? 'Reset'
  return input.type === 'button' ? (value ?? '') : ''
}

/** A control inside another element's label speaks its value. @param {Element} element */
function embeddedValue(element) {
  const role = roleOf(element) ?? ''
  if (element instanceof HTMLSelectElement) return [...element.selectedOptions].map((option) => option.label).join(' ')
  if (!/^(textbox|searchbox|combobox|slider|spinbutton)$/.test(role)) return null
  if (isPassword(element)) return ''
  return element.getAttribute('aria-valuetext') ?? element.getAttribute('aria-valuenow') ?? valueOf(element)
}

/** @param {Element} element @param {Naming} naming */
function contentName(element, naming) {
  const children = [...childrenOf(element), ...referencedBy(element, 'aria-owns')]
  if (children.some((child) => child instanceof Text && !naming.admits(child.data))) throw ANOTHER_NAME
  let text = ''
  for (const child of children) {
    if (child instanceof Text) text += child.data
    if (!(child instanceof Element) || naming.visited.has(child) || fits(child, 'script, style, noscript')) continue
    if (child.getAttribute('aria-hidden') === 'true' || (isUnrendered(child) && !isUnrendered(naming.start))) continue
    const inner = alternativeText(child, naming)
    text += /^(inline|contents)$/.test(displayOf(child)) && child.localName !== 'br' ? inner : ` ${inner} `
  }
  return generatedText(element, '::before') + text + generatedText(element, '::after')
}

/** The strings of a `content` property, or of its alternative after a slash. @param {Element} element @param {string} pseudo */
function generatedText(element, pseudo) {
  const style = getComputedStyle(element, pseudo)
  if (style.content === 'none' || style.display === 'none') return ''
  const tokens = [...style.content.matchAll(/url\("(?:[^"\\]|\\.)*"\)|"((?:[^"\\]|\\.)*)"|\//g)]
  const strings = tokens.slice(tokens.findIndex(([token]) => token === '/') + 1).map((token) => token[1] ?? '')
  const text = strings.join('').replace(/\\(?:([\da-f]+) ?|(.))/g, (_, code, plain) => plain ?? String.fromCodePoint(parseInt(code, 16)))
  return style.display === 'inline' ? text : ` ${text} `
}

/** @param {Element} element */
function isUnrendered(element) {
  return Boolean(whyNotRendered(element) ?? whyInvisible(element))
}
