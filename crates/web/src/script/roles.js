// ARIA roles, as WAI-ARIA and the HTML accessibility mappings give them.

/** @param {string} list */
function wordSet(list) {
  return lazily(() => new Set(list.split(/\s+/)))
}

const ariaRoles = wordSet(`alert alertdialog application article banner blockquote button caption cell checkbox code
  columnheader combobox comment complementary contentinfo definition deletion dialog directory document emphasis feed figure
  form generic grid gridcell group heading image img insertion link list listbox listitem log main mark marquee math menu
  menubar menuitem menuitemcheckbox menuitemradio meter navigation none note option paragraph presentation progressbar radio
  radiogroup region row rowgroup rowheader scrollbar search searchbox separator slider spinbutton status strong subscript
  suggestion superscript switch tab table tablist tabpanel term textbox time timer toolbar tooltip tree treegrid treeitem`)

const fieldRoles = wordSet('checkbox combobox listbox radio searchbox slider spinbutton switch textbox')

/** @typedef {string | [roles: string, choose: (element: Element) => string | null]} Implicit A role, or those that an element may have. */

const implicitRoles = lazily(() => {
  /** @param {string} role @param {(element: Element) => unknown} test @returns {Implicit} */
  const when = (role, test) => [role, (element) => (test(element) ? role : null)]
  const tablePart = (/** @type {string} */ role) => when(role, (element) => !isPresentation(element.closest('table')))
  const link = when('link', (element) => element.hasAttribute('href'))
  /** @type {Record<string, Implicit>} */
  const roles = {
    a: link, area: link, address: 'group', article: 'article', blockquote: 'blockquote',
    aside: when('complementary', (element) => isLabelled(element) || !isInSection(element)),
    button: 'button', caption: 'caption', code: 'code', datalist: 'listbox', dd: 'definition', del: 'deletion',
    details: 'group', dfn: 'term', dialog: 'dialog', dt: 'term', em: 'emphasis', fieldset: 'group', figure: 'figure',
    footer: when('contentinfo', (element) => !isInSection(element, 'main')), form: 'form',
    h1: 'heading', h2: 'heading', h3: 'heading', h4: 'heading', h5: 'heading', h6: 'heading',
    header: when('banner', (element) => !isInSection(element, 'main')), hgroup: 'group', hr: 'separator',
    img: ['img none', (element) => (element.getAttribute('alt') === '' && !isLabelled(element) ? 'none' : 'img')],
    input: ['button checkbox combobox radio searchbox slider spinbutton textbox', inputRole],
    ins: 'insertion', li: when('listitem', (element) => !isPresentation(parentOf(element))),
    main: 'main', mark: 'mark', math: 'math', menu: 'list', meter: 'meter', nav: 'navigation', ol: 'list',
    optgroup: 'group', option: 'option', output: 'status', p: 'paragraph', progress: 'progressbar', s: 'deletion',
    search: 'search', section: when('region', isLabelled), select: ['combobox listbox', selectRole],
    strong: 'strong', sub: 'subscript', summary: 'button', sup: 'superscript', svg: 'img', table: 'table',
    tbody: tablePart('rowgroup'), td: ['cell gridcell', cellRole], textarea: 'textbox', tfoot: tablePart('rowgroup'),
    th: ['columnheader rowheader', headerRole], thead: tablePart('rowgroup'), time: 'time', tr: tablePart('row'), ul: 'list',
  }
  return new Map(Object.entries(roles))
})

/** @type {Map<string, string>} */
const bearers = new Map()

/** CSS for every element that could have the role. @param {string} role */
function bearersOf(role) {
  let css = bearers.get(role)
  if (css !== undefined) return css
  const wanted = role === 'field' ? [...fieldRoles()] : [canonicalRole(role)]
  css = role === 'field' ? '[role], [contenteditable]' : '[role]'
  implicitRoles().forEach((implicit, tag) => {
    const roles = typeof implicit === 'string' ? [implicit] : implicit[0].split(' ')
    if (wanted.some((each) => roles.includes(each))) css += `, ${tag}`
  })
  bearers.set(role, css)
  return css
}

/** @param {Element} element @returns {string | null} */
function roleOf(element) {
  const given = element.getAttribute('role')?.toLowerCase().split(/\s+/)
  const explicit = given?.find((role) => ariaRoles().has(role) || /^(doc|graphics)-/.test(role))
  const role = explicit && canonicalRole(explicit)
  // What can be focused or has a label cannot be mere presentation.
  if (role && !(role === 'none' && (isLabelled(element) || fits(element, 'a[href], button, input, select, textarea, [tabindex]')))) return role
  const implicit = implicitRoles().get(element.localName) ?? null
  return Array.isArray(implicit) ? implicit[1](element) : implicit
}

/** @param {Element} element @param {string} role */
function hasRole(element, role) {
  if (role === 'field') return isField(element)
  const own = roleOf(element)
  return own === canonicalRole(role) || (role === 'dialog' && own === 'alertdialog')
}

/** Any control that takes a value. @param {Element} element */
function isField(element) {
  if (element instanceof HTMLInputElement) return !/^(button|submit|reset|image|hidden)$/.test(element.type)
  return fieldRoles().has(roleOf(element) ?? '') || isEditingHost(element)
}

/** @param {Element} element */
function isEditingHost(element) {
  return element.hasAttribute('contenteditable') && /** @type {HTMLElement} */ (element).isContentEditable
}

/** @param {string} role */
function canonicalRole(role) {
  if (role === 'image') return 'img'
  return role === 'presentation' ? 'none' : role
}

/** @param {Element} element */
function isLabelled(element) {
  return ['aria-label', 'aria-labelledby', 'title'].some((name) => element.getAttribute(name)?.trim())
}

/** @param {Element} element @param {string} [also] */
function isInSection(element, also = 'article') {
  const sections = `article, aside, nav, section, [role=article], [role=complementary], [role=navigation], [role=region], ${also}, [role=${also}]`
  return nearest(parentOf(element), (each) => fits(each, sections)) !== null
}

/** @param {Element} element */
function inputRole(element) {
  const { type, list } = /** @type {HTMLInputElement} */ (element)
  if (/^(button|submit|reset|image|file)$/.test(type)) return 'button'
  if (type === 'checkbox' || type === 'radio') return type
  if (type === 'range') return 'slider'
  if (!/^(text|search|email|tel|url|password|number)$/.test(type)) return null
  if (list) return 'combobox'
  if (type === 'number') return 'spinbutton'
  return type === 'search' ? 'searchbox' : 'textbox'
}

/** @param {Element} element */
function selectRole(element) {
  const { multiple, size } = /** @type {HTMLSelectElement} */ (element)
  return multiple || size > 1 ? 'listbox' : 'combobox'
}

/** @param {Element | null} element */
function isPresentation(element) {
  return element !== null && roleOf(element) === 'none'
}

/** @param {Element} element */
function cellRole(element) {
  const table = element.closest('table')
  if (isPresentation(table)) return null
  return table && /grid/.test(roleOf(table) ?? '') ? 'gridcell' : 'cell'
}

/** @param {Element} element */
function headerRole(element) {
  if (isPresentation(element.closest('table'))) return null
  const scope = element.getAttribute('scope')
  const besideData = [element.previousElementSibling, element.nextElementSibling].some((cell) => cell?.localName === 'td' && cell.hasChildNodes())
  return (scope ? scope.startsWith('row') : besideData) ? 'rowheader' : 'columnheader'
}
