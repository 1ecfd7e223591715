// Runs in the page's own world, and tells the isolated one when a script uses the clipboard.
if (window.Clipboard) {
  const { apply } = Reflect
  const tell = (/** @type {string} */ detail) => betweenWorlds.dispatchEvent(new CustomEvent('candor:clipboard', { detail }))
  const methods = /** @type {any} */ (Clipboard.prototype)

  /** A write counts from its start, since the step that set it off may end first. @type {ProxyHandler<any>} */
  const writing = {
    apply: (write, self, parameters) => (tell('copied'), /** @type {Promise<void>} */ (apply(write, self, parameters)).catch((error) => (tell('failed'), Promise.reject(error)))),
  }
  /** @type {ProxyHandler<any>} */
  const reading = {
    apply: (read, self, parameters) => /** @type {Promise<unknown>} */ (apply(read, self, parameters)).then((content) => (tell('read'), content)),
  }
  for (const name of ['write', 'writeText', 'read', 'readText']) {
    methods[name] &&= new Proxy(methods[name], name.startsWith('write') ? writing : reading)
  }
}
