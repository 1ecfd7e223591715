// Runs in the page's own world. The browser announces a request some time after the page has made it, and a step must
// not think the page quiet meanwhile. So the page's own requests are passed to the isolated world until they are answered.
{
  const { apply } = Reflect
  const { stringify } = JSON
  const dispatch = betweenWorlds.dispatchEvent.bind(betweenWorlds)
  let count = 0

  /** Returns what to call when it has been answered. @param {unknown} method @param {unknown} address */
  const begin = (method, address) => {
    const id = ++count
    const tell = (/** @type {unknown[]} */ ...detail) => dispatch(new CustomEvent('candor:request', { detail: stringify(detail) }))
    tell(id, String(method).toUpperCase(), String(address))
    return () => void tell(id)
  }

  window.fetch = new Proxy(fetch, {
    apply: async (send, self, parameters) => {
      const [target, options] = parameters
      const request = target instanceof Request ? target : { method: 'GET', url: target }
      const end = begin(options?.method ?? request.method, request.url)
      try {
        return await apply(send, self, parameters)
      } finally {
        end()
      }
    },
  })

  /** @type {WeakMap<XMLHttpRequest, unknown[]>} */
  const opened = new WeakMap()
  const { prototype } = XMLHttpRequest
  prototype.open = new Proxy(prototype.open, { apply: (open, self, parameters) => (opened.set(self, parameters), apply(open, self, parameters)) })
  prototype.send = new Proxy(prototype.send, {
    apply(send, /** @type {XMLHttpRequest} */ self, parameters) {
      apply(send, self, parameters)
      if (self.readyState !== XMLHttpRequest.OPENED) return
      const [method, address] = opened.get(self) ?? []
      const end = begin(method, address)
      for (const type of ['readystatechange', 'loadend']) self.addEventListener(type, end, { once: true })
    },
  })
}
