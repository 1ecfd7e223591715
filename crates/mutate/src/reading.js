/** What a proof reads the app's values with. It throws rather than run any of the app's code. */
export function reader() {
  // Taken now, since an app may replace them.
  const { Object, Proxy } = globalThis
  const { getOwnPropertyDescriptor, getPrototypeOf, hasOwn, is } = Object
  const { apply, construct } = Reflect
  const proxies = sharedProxies()
  const [isProxy, noteProxy] = [proxies.has.bind(proxies), proxies.add.bind(proxies)]

  // Nothing tells a proxy from its target, so each is noted when it is made.
  Proxy.revocable = new Proxy(Proxy.revocable, {
    apply(make, self, given) {
      const made = /** @type {{ proxy: object }} */ (apply(make, self, given))
      noteProxy(made.proxy)
      return made
    },
  })
  globalThis.Proxy = new Proxy(Proxy, {
    construct(make, given) {
      const made = construct(make, given)
      noteProxy(made)
      return made
    },
  })

  /** @returns {never} */
  function stop() {
    throw stop
  }

  /** @param {any} value */
  const plain = (value) => (Object(value) === value ? stop() : value)

  /** @param {unknown} object @param {unknown} key */
  function get(object, key, isOptional = false) {
    if (object === null || object === undefined) return isOptional ? undefined : stop()
    for (let owner = Object(object); owner !== null; owner = getPrototypeOf(owner)) {
      const found = isProxy(owner) ? stop() : getOwnPropertyDescriptor(owner, plain(key))
      if (found) return hasOwn(found, 'value') ? found.value : stop()
    }
    return undefined
  }

  /** A variable may be a getter of the global object. @param {string} name */
  const named = (name) => get(globalThis, name)

  return { stop, plain, get, named, same: is }
}

/** Windows of one origin hand each other their objects. @returns {WeakSet<object>} */
function sharedProxies() {
  const page = /** @type {any} */ (globalThis)
  let value = new WeakSet()
  try {
    value = (page.opener ?? page.parent).__candorProxies ?? value
  } catch {
    // It is a worker, or the other window is of another origin.
  }
  Object.defineProperty(page, '__candorProxies', { value, configurable: true })
  return value
}
