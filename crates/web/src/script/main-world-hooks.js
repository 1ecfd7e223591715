// Runs in the page's own world, and tells the isolated one of what cannot be seen from there.
{
  const { apply } = Reflect
  const dispatch = betweenWorlds.dispatchEvent.bind(betweenWorlds)

  /** Of an event's fields, only `submitter` brings a node out of a closed tree and into another world. @param {ShadowRoot | null} root */
  const reveal = (root) => {
    if (root?.mode !== 'closed') return
    const submitter = root.appendChild(document.createElement('span'))
    dispatch(new SubmitEvent('candor:closed-root', { submitter }))
    submitter.remove()
  }

  /** @param {any} owner @param {string} name @param {(result: any) => ShadowRoot | null} rootOf */
  const revealing = (owner, name, rootOf) => {
    owner[name] = new Proxy(owner[name], {
      apply(attach, self, parameters) {
        const result = apply(attach, self, parameters)
        reveal(rootOf(result))
        return result
      },
    })
  }
  revealing(Element.prototype, 'attachShadow', (root) => root)
  // This is how a component gets at a root that came with the markup.
  revealing(HTMLElement.prototype, 'attachInternals', (internals) => internals.shadowRoot)

  /** @param {Event} event */
  const noteFailure = (event) => {
    if (event.target === window || event.target instanceof HTMLScriptElement) dispatch(new Event('candor:script-failed'))
  }
  for (const type of ['error', 'unhandledrejection']) addEventListener(type, noteFailure, true)
}
