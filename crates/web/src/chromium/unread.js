// Runs in the page's own world. Chromium reads the body of a `no-store` response only when the page does, and until
// then calls the request open. A page that looks at the status alone would never seem to settle, so a copy is read.
{
  const { apply } = Reflect
  const later = setTimeout
  /** Responses whose stream the page holds. A copy would lock it. */
  const held = new WeakSet()

  const body = /** @type {PropertyDescriptor & { get: () => unknown }} */ (Object.getOwnPropertyDescriptor(Response.prototype, 'body'))
  const get = new Proxy(body.get, { apply: (read, response) => (held.add(response), apply(read, response, [])) })
  Object.defineProperty(Response.prototype, 'body', { ...body, get })

  /** @param {Response} response */
  const readIfUnread = (response) => {
    if (response.bodyUsed || held.has(response)) return
    response.clone().body?.pipeTo(new WritableStream()).catch(() => {})
  }

  window.fetch = new Proxy(fetch, {
    apply: async (send, self, parameters) => {
      const response = /** @type {Response} */ (await apply(send, self, parameters))
      if (/no-store/i.test(response.headers.get('cache-control') ?? '')) later(readIfUnread, 0, response)
      return response
    },
  })
}
