// Words for a failure. Nothing here runs until a step has failed.

const LISTED = 10
const EXCERPT = 300

/** @param {Search} result @returns {Explanation} */
function explainMissing({ link, scopes, selected, narrowed }) {
  const visible = narrowed.filter(isVisible)
  const what = describeSelector(link.selector)
  if (visible.length > 0) return { actual: `only ${visible.length} visible for ${what}:${listed(visible)}` }
  if (narrowed.length > 0) return explainHidden(describe(narrowed[0]), /** @type {Hidden} */ (whyHidden(narrowed[0])))
  if (selected.length > 0) {
    const texts = link.containing.map(describeMatch).join(' and ')
    return { actual: `no match for ${what} contains ${texts}. Without that:${listed(selected, (each) => `${tagOf(each)} ${quote(visibleText(each))}`)}` }
  }
  const [scope] = scopes
  const where = scope instanceof Element ? `inside ${describe(scope)}` : `on ${describePage()}`
  const near = link.selector.role ? nearMisses(link.selector.role, scopes) : []
  return { actual: `nothing ${where} matches ${what}${near.length > 0 ? `. Nearest:${listed(near)}` : ''}`, remedy: frameHint() }
}

/** The same name under another role, then the same role under the likeliest names. @param {Identity} identity @param {Scope[]} scopes */
function nearMisses({ role, name }, scopes) {
  if (!name) return []
  const named = nameTest(name)
  const wanted = 'text' in name ? name.text : name.regex.source
  const others = select(scopes, (element) => Boolean(roleOf(element) && nameOf(element)) && named(nameOf(element)), [])
  const peers = select(scopes, identityTest({ role, name: null }), []).filter(isVisible)
  const ranked = peers.map((element) => ({ element, score: likeness(wanted, nameOf(element)) })).sort((a, b) => b.score - a.score)
  return [...others.filter(isVisible), ...ranked.map(({ element }) => element)].slice(0, 5)
}

/** The share of letter pairs that two texts have in common. @param {string} wanted @param {string} other */
function likeness(wanted, other) {
  const [a, b] = [squeeze(wanted), squeeze(other)]
  let shared = 0
  for (let at = 0; at < a.length - 1; at++) if (b.includes(a.slice(at, at + 2))) shared++
  return shared / (a.length + b.length + 1)
}

/** @param {string} text @returns {Explanation} */
function explainMissingText(text) {
  const wanted = fold(text)
  const elements = elementsIn(document)
  const holder = elements.findLast((element) => writtenText(element).includes(wanted))
  const hidden = holder && (whyHidden(holder) ?? firstHiddenText(holder))
  if (hidden) return explainHidden(`the text is in ${tagOf(holder)}, but`, hidden)
  const field = elements.find((element) => isField(element) && !isPassword(element) && valueOf(element).includes(wanted))
  if (field) return { actual: `it is the value of ${describe(field)}, not text`, remedy: `Use: should see … with value ${quote(text)}` }
  const page = visibleText(document.documentElement)
  const at = page.toLowerCase().indexOf(wanted.toLowerCase())
  if (at >= 0) return { actual: `the page has ${quote(page.slice(at, at + wanted.length))}, which differs in case` }
  return { actual: page ? `${describePage()} shows ${quote(page)}` : `${describePage()} shows no text`, remedy: frameHint() }
}

/** @param {Element} holder */
function firstHiddenText(holder) {
  const texts = [holder, ...elementsIn(holder)].flatMap(childrenOf).filter((node) => node instanceof Text)
  return texts.map((text) => text.data.trim() && whyTextHidden(text)).find(Boolean) || null
}

/** @param {string} what @param {Hidden} hidden @returns {Explanation} */
function explainHidden(what, { how, by }) {
  return { actual: `${what} ${how}${by ? ` ${tagOf(by)}` : ''}` }
}

/** @param {Element[]} elements @returns {Explanation} */
function explainAmbiguous(elements) {
  const withContext = (/** @type {Element} */ element) => {
    const around = nearest(parentOf(element), (each) => visibleText(each) !== visibleText(element))
    return around ? `${describe(element)} in ${tagOf(around)} ${quote(visibleText(around), 60)}` : describe(element)
  }
  return {
    actual: `${elements.length} visible elements match:${listed(elements, withContext)}`,
    remedy: "Say which one: add \"in …\" or \"containing '…'\", or use \"the first …\".",
  }
}

/** @param {Element[]} elements @param {(element: Element) => string} line */
function listed(elements, line = describe) {
  const lines = elements.slice(0, LISTED).map(line)
  if (elements.length > LISTED) lines.push(`and ${elements.length - LISTED} more`)
  return lines.map((each) => `\n  ${each}`).join('')
}

/** As a step would name it, where it can. @param {Element} element */
function describe(element) {
  const role = isField(element) && !/checkbox|radio/.test(roleOf(element) ?? '') ? 'field' : roleOf(element)
  const name = role && nameOf(element)
  if (name) return `the ${quote(name, 60)} ${role} ${tagOf(element)}`
  const text = isVisible(element) ? visibleText(element) : writtenText(element)
  return text ? `${tagOf(element)} ${quote(text, 60)}` : tagOf(element)
}

/** @param {Element} element */
function tagOf(element) {
  const id = element.getAttribute('id')
  const classes = [...element.classList].slice(0, 2).map((name) => `.${name}`)
  return `<${element.localName}${id ? `#${id}` : classes.join('')}>`
}

/** @param {Selector} selector */
function describeSelector(selector) {
  if (selector.role) return describeIdentity(selector.role)
  const [[kind, value]] = Object.entries(selector)
  return `{${kind} ${JSON.stringify(value)}}`
}

/** @param {Identity} identity */
function describeIdentity({ role, name }) {
  return `the ${name ? `${describeMatch(name)} ` : ''}${role ?? 'element'}`
}

/** @param {TextMatch} match */
function describeMatch(match) {
  return 'text' in match ? quote(match.text) : `/${match.regex.source}/${match.regex.flags}`
}

function describePage() {
  const status = navigationTiming()?.responseStatus ?? 0
  return status >= 400 ? `${location.href} (status ${status})` : location.href
}

function frameHint() {
  return [...document.querySelectorAll('iframe')].some(isVisible) ? 'The page has a frame, and steps look into one only after: switches to frame …' : undefined
}

/** Cuts between words, since half of a secret would escape masking. @param {string} text */
function quote(text, limit = EXCERPT) {
  if (text.length <= limit) return `'${text}'`
  return `'${text.slice(0, limit).replace(/[!-~]+$/, '')}…'`
}
