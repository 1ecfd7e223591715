// The document as it is now, with its shadow roots written out as declarative ones.

function source() {
  const { doctype, documentElement: root } = document
  if (!root) return ''
  const shell = /** @type {Element} */ (root.cloneNode()).outerHTML
  const content = root.getHTML({ shadowRoots: shadowRootsIn(document) })
  const start = doctype ? `<!doctype ${doctype.name}>\n` : ''
  return start + shell.replace(/(?=<\/[^<]*$)/, () => content)
}

/** @param {Document | ShadowRoot} root @returns {ShadowRoot[]} */
function shadowRootsIn(root) {
  return [...root.querySelectorAll('*')].flatMap(({ shadowRoot }) => (shadowRoot ? [shadowRoot, ...shadowRootsIn(shadowRoot)] : []))
}
