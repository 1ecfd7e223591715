// Each step and element is described once, and speaks both Gherkin and Playwright.

/** @typedef {{ actor: string, gherkin: string, playwright: string, asserts: boolean }} Step */
/** @typedef {{ gherkin: string, locator: string }} Element */

/** The steps of one actor, whose Playwright page is the fixture of the same name. @param {string} name */
export function actor(name) {
  /** @type {(gherkin: string, code: string) => Step} */
  const act = (gherkin, code) => ({ actor: name, gherkin, playwright: `await ${name}.${code}`, asserts: false })
  /** @type {(gherkin: string, locator: string, matcher: string) => Step} */
  const check = (gherkin, locator, matcher) => ({
    actor: name,
    gherkin,
    playwright: `await expect(${name}.${locator}).${matcher}`,
    asserts: true,
  })
  return {
    /** @param {string} path */
    opens: (path) => act(`opens the browser to ${quote(path)}`, `goto(${quote(path)})`),
    refreshes: () => act('refreshes the page', 'reload()'),
    /** @param {string} key */
    presses: (key) => act(`presses ${key}`, `keyboard.press(${quote(key)})`),
    /** @param {Element} it */
    clicks: (it) => act(`clicks ${it.gherkin}`, `${it.locator}.click()`),
    /** @param {Element} it */
    doubleClicks: (it) => act(`double-clicks ${it.gherkin}`, `${it.locator}.dblclick()`),
    /** @param {Element} it */
    hovers: (it) => act(`hovers over ${it.gherkin}`, `${it.locator}.hover()`),
    /** @param {Element} it */
    checks: (it) => act(`checks ${it.gherkin}`, `${it.locator}.check()`),
    /** @param {Element} it @param {string} text */
    fills: (it, text) => act(`fills ${it.gherkin} with ${quote(text)}`, `${it.locator}.fill(${quote(text)})`),
    /** @param {string} text @param {Element} it */
    selects: (text, it) => act(`selects ${quote(text)} from ${it.gherkin}`, `${it.locator}.selectOption(${quote(text)})`),
    /** @param {Element} it */
    sees: (it) => check(`should see ${it.gherkin}`, it.locator, 'toBeVisible()'),
    /** @param {Element} it @param {string} text */
    reads: (it, text) => check(`should see ${it.gherkin} with text ${quote(text)}`, it.locator, `toContainText(${quote(text)})`),
    /** @param {number} n @param {Element} it */
    counts: (n, it) => check(`should see ${n} ${it.gherkin} elements`, `${it.locator}.filter({ visible: true })`, `toHaveCount(${n})`),
    /** @param {string} text */
    seesText: (text) => check(`should see ${quote(text)}`, `getByText(${quote(text)})`, 'toBeVisible()'),
    /** @param {string} text */
    missesText: (text) => check(`should not see ${quote(text)}`, `getByText(${quote(text)})`, 'toBeHidden()'),
  }
}

/** @type {(kind: string, name?: string) => Element} */
export const role = (kind, name) =>
  name === undefined
    ? { gherkin: `the ${kind}`, locator: `getByRole(${quote(kind)})` }
    : { gherkin: `the ${quote(name)} ${kind}`, locator: `getByRole(${quote(kind)}, { name: ${quote(name)}, exact: true })` }

/** @type {(label: string) => Element} */
export const field = (label) => ({ gherkin: `the ${quote(label)} field`, locator: `getByLabel(${quote(label)}, { exact: true })` })

/** @type {(text: string) => Element} */
export const placeholder = (text) => ({ gherkin: `{placeholder "${text}"}`, locator: `getByPlaceholder(${quote(text)})` })

/** @type {(id: string) => Element} */
export const testid = (id) => ({ gherkin: `{testid "${id}"}`, locator: `getByTestId(${quote(id)})` })

/** @type {(selector: string) => Element} */
export const css = (selector) => ({ gherkin: `{css "${selector}"}`, locator: `locator(${quote(selector)})` })

/** @type {(it: Element, text: string) => Element} */
export const containing = (it, text) => ({
  gherkin: `${it.gherkin} containing ${quote(text)}`,
  locator: `${it.locator}.filter({ hasText: ${quote(text)} })`,
})

/** @type {(inner: Element, outer: Element) => Element} */
export const within = (inner, outer) => ({
  gherkin: `${inner.gherkin} in ${outer.gherkin}`,
  locator: `${outer.locator}.${inner.locator}`,
})

/** Both languages read this the same way. @param {string} text */
function quote(text) {
  return `'${text.replaceAll("'", "\\'")}'`
}
