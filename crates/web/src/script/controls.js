// The state of controls, native or made with ARIA.

/**
 * The element itself, the control that it labels, or the only control that it wraps.
 * @param {Element} element @param {(element: Element) => boolean} isControl @param {string} what
 */
function controlOf(element, isControl, what) {
  if (isControl(element)) return element
  const labelled = element.closest('label')?.control
  if (labelled && isControl(labelled) && !whyNotRendered(labelled)) return labelled
  const inner = elementsIn(element).filter((each) => isControl(each) && isVisible(each))
  if (inner.length > 0) return onlyOne(inner)
  throw new Unmet(() => ({ actual: `${describe(element)} is not ${what}, and holds none` }))
}

/** @param {Element} element */
function checkableOf(element) {
  return controlOf(element, (each) => fits(each, 'input[type=checkbox], input[type=radio], [aria-checked], [aria-pressed]'), 'a checkbox, radio or switch')
}

/** @param {Element} control @returns {'checked' | 'unchecked' | 'mixed'} */
function checkedState(control) {
  if (control instanceof HTMLInputElement && /^(checkbox|radio)$/.test(control.type)) {
    if (control.indeterminate) return 'mixed'
    return control.checked ? 'checked' : 'unchecked'
  }
  const state = control.getAttribute('aria-checked') ?? control.getAttribute('aria-pressed')
  if (state === 'mixed') return state
  return state === 'true' ? 'checked' : 'unchecked'
}

/** The element that disables this one, if any does. @param {Element} element */
function disablerOf(element) {
  const native = nearest(element, (each) => fits(each, 'button, input, select, textarea, option'))
  if (fits(native, ':disabled') || fits(element, ':disabled')) return native ?? element
  const aria = nearest(element, (each) => each.hasAttribute('aria-disabled'))
  return aria?.getAttribute('aria-disabled') === 'true' ? aria : null
}

/** @param {Element} element */
function requireEnabled(element) {
  const by = disablerOf(element)
  if (by) throw new Unmet(() => ({ actual: `${describe(element)} is disabled${by === element ? '' : ` by ${tagOf(by)}`}` }))
}

/** @param {Element} element */
function holdsValue(element) {
  return fits(element, 'input, textarea, select')
}

/** @param {Element} element @returns {string} */
function valueOf(element) {
  if (holdsValue(element)) return /** @type {HTMLInputElement} */ (element).value
  return element.getAttribute('aria-valuenow') ?? visibleText(element)
}

/** @param {Element} element */
function isPassword(element) {
  return element instanceof HTMLInputElement && element.type === 'password'
}

/** @param {Element} element */
function takesText(element) {
  if (element instanceof HTMLInputElement) return isField(element) && !/^(checkbox|radio|file)$/.test(element.type)
  return element instanceof HTMLTextAreaElement || isEditingHost(element)
}
