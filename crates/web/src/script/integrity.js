// Runs in the page's own world during a trial. A rewritten script no longer has the hash that a loader expects of it.
for (const { prototype } of [HTMLScriptElement, HTMLLinkElement]) {
  const { setAttribute } = Element.prototype
  Object.defineProperty(prototype, 'integrity', { set() {} })
  prototype.setAttribute = function (name, value) {
    if (String(name).toLowerCase() !== 'integrity') setAttribute.call(this, name, value)
  }
}
