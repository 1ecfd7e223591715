// The page as a list of what can be seen and used, for someone who is about to write a step.

const MOST_LINES = 400
const MOST_CHARACTERS = 24_000
const LONGEST_TEXT = 240
const TEXTS_IN_A_LINE = 8
const MOST_OPTIONS = 20
/** Of one list or table, so that a long one does not crowd out the rest of the page. */
const MOST_ITEMS = 30

const controlRoles = wordSet('button link tab menuitem menuitemcheckbox menuitemradio option checkbox radio switch field')
const itemRoles = wordSet('row listitem article treeitem option')
const landmarkRoles = wordSet('banner main navigation complementary contentinfo search dialog alertdialog')
const otherRoles = wordSet(`heading alert status log timer tooltip progressbar meter form region table grid treegrid tree
  menu menubar tablist tabpanel toolbar radiogroup`)
const rolesIfNamed = wordSet('img group list figure')

/** @typedef {{ depth: number, element?: string, about: string[] }} Line Without an element, `about` holds texts. */

/** @param {string | null} role */
const isItem = (role) => itemRoles().has(role ?? '')
/** @param {string | null} role */
const isOneOfAKind = (role) => landmarkRoles().has(role ?? '')

/** @param {Terms & { element: Locator | null, intents: Intent[], secrets: string[] }} given @returns {Promise<Answer>} */
async function outline(given) {
  testids.attribute = given.testid
  secretTexts.splice(0, Infinity, ...given.secrets.map(fold).filter(Boolean).sort((a, b) => b.length - a.length))
  try {
    return { met: await until(given, () => (requireParsed(), outlineOf(given.element && theOne(given.element), given))) }
  } catch (thrown) {
    if (!(thrown instanceof Unmet)) throw String(thrown)
    return { unmet: { ...thrown.explain(), timed_out: thrown.kind !== 'refused' } }
  }
}

/** @param {Element | null} part @param {Terms & { intents: Intent[] }} given */
function outlineOf(part, { intents, base }) {
  const modal = part ? undefined : openModals(document).at(-1)
  const writer = new OutlineWriter(intentPaths(intents, base), part ? MOST_LINES : MOST_ITEMS)
  const root = part ?? modal ?? document.documentElement
  if (root) writer.visit(root, [], false)
  writer.endText(0)
  if (modal) writer.lines.push({ depth: 0, about: ['… the rest of the page is behind this dialog'] })
  return { address: describePage(), title: cutText(document.title), lines: writer.lines, is_cut: writer.isFull() }
}

class OutlineWriter {
  /** @type {Line[]} */
  lines = []
  size = 0
  /** What has been read since the last element or the edge of a block. */
  text = ''
  /** @type {Line | null} */
  lineOfTexts = null

  /** @param {Map<Element, string>} paths @param {number} mostItems */
  constructor(paths, mostItems) {
    this.paths = paths
    this.mostItems = mostItems
  }

  isFull() {
    return this.lines.length >= MOST_LINES || this.size >= MOST_CHARACTERS
  }

  /** @param {Element} element @param {Named[]} around @param {boolean} isSaid Its text is in the name of an element. */
  visit(element, around, isSaid) {
    if (whyNotRendered(element) || fits(element, '[inert], head, script, style')) return
    const role = listedRole(element)
    const path = this.paths.get(element)
    const isListed = Boolean(path || role || isCustomControl(element)) && isVisible(element)
    const isBlock = isListed || !/^(inline|contents|ruby)/.test(displayOf(element)) || captionOf(element) !== null
    if (isBlock) this.endText(around.length)
    if (!isListed) {
      this.visitContent(element, around, isSaid || namesAnother(element))
      if (isBlock) this.endText(around.length)
      return
    }
    const given = role && (role !== 'row' || isLabelled(element)) ? nameOf(element) : ''
    const name = isLegible(given) ? given : ''
    const named = path ? written(element, path, null, path.includes('[')) : writeName(element, role, name, around)
    const identity = path && role ? [name ? `${role} ${literal(cutText(name))}` : role] : []
    const isAnonymous = !name && !path && controlRoles().has(role ?? '') && !named.written.startsWith('{')
    const about = [...identity, ...(isAnonymous ? [cutText(tagOf(element))] : []), ...statesOf(element, role)]
    if (!path && role && named.written.startsWith('{')) about.unshift(name ? `${role} ${literal(cutText(name))}` : role)
    this.add({ depth: around.length, element: named.written, about })
    const says = isWritable(given) && squeeze(given).includes(squeeze(visibleText(element)))
    this.visitContent(element, [...around, named], isSaid || says || takesText(element))
    this.endText(around.length + 1)
    this.lineOfTexts = null
  }

  /** @param {Element} parent @param {Named[]} around @param {boolean} isSaid */
  visitContent(parent, around, isSaid) {
    if (captionOf(parent) !== null) return
    let items = 0
    for (const child of childrenOf(parent)) {
      if (this.isFull()) return
      if (child instanceof Text && !isSaid) this.text += child.data.trim() ? shownData(child) : child.data
      if (!(child instanceof Element)) continue
      if (isItem(knownRole(child)) && isVisible(child) && ++items > this.mostItems) continue
      if (isSaid) this.endText(around.length)
      this.visit(child, around, isSaid)
    }
    if (items > this.mostItems) this.add({ depth: around.length, about: [`… and ${items - this.mostItems} more`] })
  }

  /** @param {number} depth */
  endText(depth) {
    const text = fold(this.text)
    this.text = ''
    if (!text) return
    const value = literal(cutText(text))
    const line = this.lineOfTexts
    if (line && line.about.length < TEXTS_IN_A_LINE && line.about.join(' ').length + value.length < 100) {
      line.about.push(value)
      this.size += value.length
    } else this.lineOfTexts = this.add({ depth, about: [value] })
  }

  /** @param {Line} line */
  add(line) {
    this.lines.push(line)
    this.size += (line.element?.length ?? 0) + line.about.join(' ').length + 2 * line.depth
    this.lineOfTexts = null
    return line
  }
}

/** The role by which a step would name it, if it is worth a line. @param {Element} element */
function listedRole(element) {
  const role = knownRole(element) ?? ''
  if (isField(element)) return /^(checkbox|radio|switch)$/.test(role) ? role : 'field'
  // An item that only wraps a link or a button, as in a menu, says nothing more than that.
  if (role === 'listitem' && isWrapper(element)) return null
  if ([controlRoles, itemRoles, landmarkRoles, otherRoles].some((roles) => roles().has(role))) return role
  return rolesIfNamed().has(role) && nameOf(element) ? role : null
}

/** @param {Element} item */
function isWrapper(item) {
  const [only, other] = childrenOf(item).filter((child) => child instanceof Element || child.textContent?.trim())
  return !other && only instanceof Element && controlRoles().has(knownRole(only) ?? '')
}

/** What has no role to go by, but is there to be used or tested. @param {Element} element */
function isCustomControl(element) {
  if (element.hasAttribute(testids.attribute) || fits(element, 'iframe, frame, [onclick], [draggable=true]')) return true
  const parent = parentOf(element)
  return styleOf(element).cursor === 'pointer' && parent !== null && styleOf(parent).cursor !== 'pointer' && !namesAnother(element)
}

/** A label or legend, whose text is on the line of what it names. @param {Element} element */
function namesAnother(element) {
  const named = element instanceof HTMLLabelElement ? element.control : fits(element, 'fieldset > legend:first-of-type') && parentOf(element)
  return Boolean(named && isVisible(named) && !fits(named, '[aria-label], [aria-labelledby]') && isWritable(nameOf(named)))
}

/** @param {Element} element @param {string | null} role */
function statesOf(element, role) {
  const states = []
  const aria = (/** @type {string} */ name) => element.getAttribute(`aria-${name}`)
  if (fits(element, 'input[type=checkbox], input[type=radio], [aria-checked], [aria-pressed]')) states.push(checkedState(element))
  else if (role === 'field' || role === 'progressbar' || role === 'meter') states.push(...valueStates(element))
  if (role === 'link' && element.hasAttribute('href')) states.push(`to ${literal(cutText(element.getAttribute('href') ?? '', LONGEST_NAME))}`)
  if (fits(element, 'iframe, frame')) states.push('frame')
  if (controlRoles().has(role ?? '') && disablerOf(element)) states.push('disabled')
  if (fits(element, '[readonly], [aria-readonly=true]')) states.push('read-only')
  if (fits(element, '[required], [aria-required=true]')) states.push('required')
  const expanded = fits(element, 'details > summary') ? String(fits(element, '[open] > *')) : aria('expanded')
  if (expanded) states.push(expanded === 'true' ? 'expanded' : 'collapsed')
  states.push(...['selected', 'current', 'invalid'].filter((name) => (aria(name) ?? 'false') !== 'false'))
  if (element === focusedElement() && element !== document.body) states.push('focused')
  return states
}

/** @param {Element} field */
function valueStates(field) {
  const show = (/** @type {string} */ text) => literal(cutText(text, LONGEST_NAME))
  if (field instanceof HTMLSelectElement) {
    const labels = [...field.options].slice(0, MOST_OPTIONS).map((option) => show(option.label))
    const more = field.length > MOST_OPTIONS ? ` and ${field.length - MOST_OPTIONS} more` : ''
    const chosen = [...field.selectedOptions].slice(0, MOST_OPTIONS).map((option) => `value ${show(option.label)}`)
    return [...chosen, `options ${labels.join(' ')}${more}`]
  }
  const type = field instanceof HTMLInputElement && field.type !== 'text' ? [field.type] : []
  const value = fits(field, 'progress, meter') ? (field.getAttribute('value') ?? '') : valueOf(field)
  if (!value) return type
  return [...type, isPassword(field) ? 'filled' : `value ${show(value)}`]
}

/** @type {string[]} */
const secretTexts = []

/** Masks first: once a secret has been cut or escaped, it may no longer be recognised. @param {string} text */
function cutText(text, limit = LONGEST_TEXT) {
  const masked = secretTexts.reduce((rest, secret) => rest.replaceAll(secret, '***'), fold(text))
  return masked.length > limit ? `${masked.slice(0, limit)}…` : masked
}

/** @param {string} text */
function hasSecret(text) {
  return secretTexts.some((secret) => text.includes(secret))
}
