// The list of scenarios: opening, filtering, searching and moving by keyboard.

/** @param {string} id */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id))
const search = /** @type {HTMLInputElement} */ (byId('search'))
const rows = /** @type {HTMLDetailsElement[]} */ ([...document.querySelectorAll('.scenario')])
const filters = /** @type {HTMLElement[]} */ ([...document.querySelectorAll('.filter')])
const sections = /** @type {HTMLElement[]} */ ([...document.querySelectorAll('.feature')])
/** @type {Map<Element, string>} */
const searchable = new Map()
const ENTITIES = { '&lt;': '<', '&gt;': '>', '&quot;': '"', '&amp;': '&' }

/** Turns the text that waits in a row into its details. @param {Element} row */
function unpack(row) {
  const waiting = row.querySelector(':scope > script')
  if (waiting) waiting.outerHTML = waiting.textContent ?? ''
}

/** All the text of a row and its heading, without building its details. @param {Element} row */
function textOf(row) {
  let text = searchable.get(row)
  if (text === undefined) {
    const heading = row.closest('.feature:not(#failures)')?.firstElementChild?.textContent ?? ''
    const details = (row.lastElementChild?.innerHTML ?? '')
      .replace(/<(dt|button)[^>]*>[^<]*|<[^>]*>/g, ' ')
      .replace(/&\w+;/g, (entity) => ENTITIES[/** @type {keyof typeof ENTITIES} */ (entity)] ?? entity)
    text = `${heading} ${row.firstElementChild?.textContent} ${details}`.toLowerCase()
    searchable.set(row, text)
  }
  return text
}

function applyFilters() {
  const statuses = filters.filter((filter) => filter.ariaPressed === 'true').map((filter) => filter.dataset.status)
  const words = search.value.toLowerCase().split(/\s+/).filter(Boolean)
  let shown = 0
  for (const row of rows) {
    const wanted = statuses.length === 0 || statuses.includes(row.dataset.status)
    const matches = wanted && words.every((word) => textOf(row).includes(word))
    row.hidden = !matches
    if (matches) shown += 1
  }
  for (const section of sections) section.hidden = !section.querySelector('.scenario:not([hidden])')
  byId('showing').textContent = shown === rows.length ? '' : `${shown} of ${rows.length}`
  byId('nothing').hidden = shown > 0 || rows.length === 0
}

function clearFilters() {
  search.value = ''
  for (const filter of filters) filter.ariaPressed = 'false'
  applyFilters()
}

/** @param {HTMLDetailsElement | undefined} row */
function focusRow(row) {
  row?.querySelector('summary')?.focus()
}

/** @param {string | undefined} id */
function reveal(id) {
  const row = rows.find((row) => row.id === id)
  if (!row) return
  if (row.hidden) clearFilters()
  unpack(row)
  row.open = true
  row.scrollIntoView()
  focusRow(row)
}

/** @param {number} by */
function moveFocus(by) {
  const shown = rows.filter((row) => !row.hidden)
  const current = shown.findIndex((row) => row.contains(document.activeElement))
  focusRow(shown[current < 0 ? 0 : current + by])
}

/** @param {Element} button */
async function copyCommand(button) {
  const command = /** @type {Element} */ (button.previousElementSibling)
  getSelection()?.selectAllChildren(command)
  try {
    await navigator.clipboard.writeText(command.textContent ?? '')
    button.textContent = 'Copied'
  } catch {
    button.textContent = 'Selected'
  }
}

function switchTheme() {
  const { style } = document.documentElement
  const dark = style.colorScheme ? style.colorScheme === 'dark' : matchMedia('(prefers-color-scheme: dark)').matches
  style.colorScheme = dark ? 'light' : 'dark'
}

document.addEventListener('toggle', ({ target }) => target instanceof HTMLDetailsElement && unpack(target), true)
document.addEventListener('click', (event) => {
  const target = /** @type {HTMLElement} */ (event.target)
  if (target.matches('.filter')) {
    target.ariaPressed = String(target.ariaPressed !== 'true')
    applyFilters()
  } else if (target.matches('.tag')) {
    event.preventDefault()
    search.value = target.textContent ?? ''
    applyFilters()
  } else if (target.matches('.copy')) void copyCommand(target)
  else if (target.matches('rect')) reveal(target.dataset.row)
})
document.addEventListener('keydown', (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || document.querySelector('dialog[open]')) return
  if (event.key === 'Escape') clearFilters()
  else if (event.key === 'Enter' && event.target === search) moveFocus(1)
  else if (event.target === search) return
  else if (event.key === '/') search.focus()
  else if (event.key === 'j') moveFocus(1)
  else if (event.key === 'k') moveFocus(-1)
  else return
  event.preventDefault()
})
search.addEventListener('input', applyFilters)
byId('theme').addEventListener('click', switchTheme)
byId('fold').addEventListener('click', () => rows.forEach((row) => (row.open = false)))
addEventListener('hashchange', () => reveal(location.hash.slice(1)))

const started = /** @type {HTMLTimeElement} */ (byId('started'))
started.textContent = new Date(started.dateTime).toLocaleString([], { dateStyle: 'medium', timeStyle: 'short' })
reveal(location.hash.slice(1))
