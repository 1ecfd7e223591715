// Getting fields ready for input.

/** A change that no trusted input can make alike in every locale and browser. @type {{ control: Element, apply(): void } | null} */
let prepared = null

/** The control that an action of several parts is working on. @type {Element | null} */
let inHand = null

/**
 * Says how the text is to be entered: by typing over the selection, or by `commit`.
 * @param {Element} element @param {string} text @returns {'type' | 'commit'}
 */
function prepareFill(element, text) {
  const isEditable = element instanceof HTMLElement && element.isContentEditable
  const field = /** @type {HTMLInputElement} */ (isEditable ? element : controlOf(element, takesText, 'a text field'))
  requireEnabled(field)
  if (field.matches('[readonly], [aria-readonly=true]')) throw new Unmet(() => ({ actual: `${describe(field)} is read-only` }))
  requireUncovered(field)
  const isPicked = field instanceof HTMLInputElement && /^(date|time|datetime-local|month|week|color|range)$/.test(field.type)
  if (isPicked || field.type === 'number') requireAccepted(field, text)
  const host = /** @type {HTMLElement} */ (nearest(field, takesText) ?? field)
  host.focus({ preventScroll: true })
  if (focusedElement() !== host) throw new Unmet(() => ({ actual: `${describe(field)} does not take the focus` }))
  // Without an isolated world, React's own `value` would take this for a change that the app made.
  if (isPicked) return prepare(field, () => Reflect.set(HTMLInputElement.prototype, 'value', text, field))
  if (holdsValue(field)) field.select()
  else getSelection()?.selectAllChildren(field)
  arm({ input: 'typing', target: field, accepts: (reached) => encloses(host, reached) })
  return 'type'
}

/** A field's own decorations may lie over it; a layer fixed over the page may not. @param {Element} field */
function requireUncovered(field) {
  if (!isVisible(field) || hasNoArea(extentOf(field))) return
  reachablePoint(field, (hit) => {
    const layer = nearest(hit, (each) => styleOf(each).position === 'fixed')
    return !layer || encloses(layer, field)
  })
}

/** Tries the value on a copy, so that a rejected one changes nothing. @param {HTMLInputElement} field @param {string} text */
function requireAccepted(field, text) {
  const copy = /** @type {HTMLInputElement} */ (field.cloneNode())
  copy.value = text
  const isDateTime = field.type === 'datetime-local' && copy.value !== ''
  if (isDateTime || copy.value.toLowerCase() === text.toLowerCase()) return
  /** @type {Record<string, string>} */
  const examples = { date: '2030-12-31', time: '23:59', 'datetime-local': '2030-12-31T23:59', month: '2030-12', week: '2030-W52', color: '#ff8800', number: '12.5' }
  const remedy = field.type in examples ? `Give a valid ${field.type} written like ${examples[field.type]}, whatever the locale.` : 'Give a number that its min, max and step allow.'
  throw refusal(`${describe(field)} rejects ${quote(text)}`, remedy)
}

/**
 * Says how the option is to be chosen: by `commit`, or by the steps that a person takes with an ARIA widget.
 * @param {Element} element @param {string} text @returns {'commit' | 'fill' | 'search' | 'open' | 'pick'}
 */
function prepareSelect(element, text) {
  const isChooser = (/** @type {Element} */ each) => /^(combobox|listbox)$/.test(roleOf(each) ?? '') || fits(each, 'select, [aria-haspopup=listbox]')
  const chooser = controlOf(element, isChooser, 'a select, combobox or listbox')
  requireEnabled(chooser)
  inHand = chooser
  if (chooser instanceof HTMLSelectElement) {
    const isOffered = (/** @type {Element} */ each) => nearest(each, (it) => it === chooser || it.hasAttribute('hidden') || displayOf(it) === 'none') === chooser
    const option = /** @type {HTMLOptionElement} */ (optionAmong([...chooser.options].filter(isOffered), text))
    requireEnabled(option)
    holdsIf(!nearest(chooser, (each) => each.hasAttribute('inert')), () => `${describe(chooser)} is inert`)
    requireUncovered(chooser)
    chooser.focus({ preventScroll: true })
    return prepare(chooser, () => (option.selected = true))
  }
  if (chooser instanceof HTMLInputElement && chooser.list) return 'fill'
  if (takesText(chooser) && !chooser.hasAttribute('readonly')) return 'search'
  return roleOf(chooser) === 'listbox' || chooser.getAttribute('aria-expanded') === 'true' ? 'pick' : 'open'
}

/** An option of the widget in hand, in the popup that it names, else anywhere. @param {string} text */
function findOption(text) {
  const chooser = inHand?.isConnected ? inHand : null
  const popups = chooser ? ['aria-controls', 'aria-owns'].flatMap((name) => referencedBy(chooser, name)) : []
  const scopes = chooser && roleOf(chooser) === 'listbox' ? [chooser] : popups
  const options = select(scopes.length > 0 ? scopes : [document], (each) => roleOf(each) === 'option', [])
  return optionAmong(options.filter(isVisible), text)
}

/** By exact label, then by label as names are matched, then by value. @param {Element[]} options @param {string} text */
function optionAmong(options, text) {
  const labelOf = (/** @type {Element} */ option) => (option instanceof HTMLOptionElement ? fold(option.label) : nameOf(option))
  const named = nameTest({ text })
  const option =
    options.find((each) => labelOf(each) === fold(text)) ??
    options.find((each) => named(labelOf(each))) ??
    options.find((each) => (each.getAttribute('value') ?? each.getAttribute('data-value')) === text)
  if (option) return option
  throw new Unmet(() => ({ actual: options.length > 0 ? `the options are:${listed(options, (each) => quote(labelOf(each)))}` : 'no options are showing' }))
}

/** @param {Element} control @param {() => void} apply @returns {'commit'} */
function prepare(control, apply) {
  prepared = { control, apply }
  return 'commit'
}

function commit() {
  const change = prepared
  prepared = null
  if (!change?.control.isConnected) throw new Unmet(() => ({ actual: 'the field keeps being replaced' }))
  const held = () => JSON.stringify(change.control instanceof HTMLSelectElement ? [...change.control.options].map((each) => each.selected) : valueOf(change.control))
  const before = held()
  change.apply()
  // A person who picks what is there already sets off nothing either.
  if (held() === before) return
  change.control.dispatchEvent(new Event('input', { bubbles: true, composed: true }))
  change.control.dispatchEvent(new Event('change', { bubbles: true }))
}

/** Aims at a checkable control, unless it is in that state already. @param {Locator} locator @param {State} state */
function aimToSet(locator, state) {
  const find = () => (inHand = checkableOf(theOne(locator)))
  const control = find()
  if (checkedState(control) === state) return null
  if (state === 'unchecked' && roleOf(control) === 'radio') throw refusal(`${describe(control)} cannot be unchecked`, 'Check another radio of its group.')
  return aimAt(find, 'press')
}

/** A control that left the page on being clicked has had its effect. @param {State} state */
function requireSet(state) {
  const control = inHand
  if (!control?.isConnected || !isVisible(control)) return
  holdsIf(checkedState(control) === state, () => `${describe(control)} was clicked, and is ${checkedState(control)}`)
}
