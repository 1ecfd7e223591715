// Runs in the page's own world during a trial, and tells the isolated one whether anything could still change the page.
{
  const { apply, construct } = Reflect
  const now = performance.now.bind(performance)
  const page = /** @type {any} */ (globalThis)

  /** What will call back, by kind and id, with the time when it is due. @type {Map<unknown, number>} */
  const awaited = new Map()
  /** What can speak at any time. Each says whether it still can. @type {(() => boolean)[]} */
  const lines = []
  /** When something last began or ended. */
  let stirred = 0

  /** @param {any} owner @param {string} name @param {ProxyHandler<any>} handler */
  const wrap = (owner, name, handler) => {
    if (typeof owner?.[name] === 'function') owner[name] = new Proxy(owner[name], handler)
  }

  /** Calls `note` with the result, the receiver and the arguments of each call. */
  const after = (/** @type {any} */ owner, /** @type {string} */ name, /** @type {(result: any, self: any, given: any[]) => void} */ note) =>
    wrap(owner, name, {
      apply(call, self, given) {
        const result = apply(call, self, given)
        note(result, self, given)
        return result
      },
    })

  const stir = () => void (stirred = now())

  /** Returns the function that ends the wait. */
  const begin = () => {
    const token = {}
    awaited.set(token, 0)
    return () => (awaited.delete(token), stir())
  }

  /** @param {EventTarget} target @param {string[]} endings */
  const awaitEvent = (target, ...endings) => {
    const end = begin()
    for (const ending of endings) target.addEventListener(ending, end, { once: true })
  }

  for (const [start, cancel, kind] of [
    ['setTimeout', 'clearTimeout', 'timer'],
    ['setInterval', 'clearInterval', 'timer'],
    ['requestAnimationFrame', 'cancelAnimationFrame', 'frame'],
    ['requestIdleCallback', 'cancelIdleCallback', 'idle'],
  ]) {
    wrap(page, start, {
      apply(set, self, [callback, ...rest]) {
        const due = () => (kind === 'timer' ? now() + (Number(rest[0]) || 0) : 0)
        const noted = function (/** @type {unknown[]} */ ...given) {
          if (start === 'setInterval') awaited.set(kind + id, due())
          else awaited.delete(kind + id)
          stir()
          return apply(callback, self, given)
        }
        const id = apply(set, self, [typeof callback === 'function' ? noted : callback, ...rest])
        awaited.set(kind + id, due())
        return id
      },
    })
    after(page, cancel, (_, __, [id]) => awaited.delete(kind + id))
  }

  after(page.ServiceWorkerContainer?.prototype, 'register', (registered) => {
    const end = begin()
    registered.then((/** @type {ServiceWorkerRegistration} */ { installing, waiting, active }) => {
      const worker = installing ?? waiting ?? active
      const check = () => (!worker || worker.state === 'activated' || worker.state === 'redundant') && end()
      worker?.addEventListener('statechange', check)
      check()
    }, end)
  })

  // Those that answer with a promise, each as an owner and some of its methods, or all of them.
  const PROMISING = `globalThis fetch createImageBitmap; WebAssembly compile instantiate compileStreaming instantiateStreaming;
    Response json text blob bytes arrayBuffer formData; Blob text bytes arrayBuffer; ReadableStream pipeTo;
    ReadableStreamDefaultReader read; ReadableStreamBYOBReader read; HTMLImageElement decode; FontFace load; FontFaceSet load;
    Notification requestPermission; OffscreenCanvas convertToBlob; BaseAudioContext decodeAudioData; Element requestFullscreen;
    SubtleCrypto; Cache; CacheStorage; Clipboard; CookieStore; CredentialsContainer; LockManager; MediaDevices; Permissions;
    Scheduler; ServiceWorkerContainer; StorageManager; FileSystemDirectoryHandle; FileSystemFileHandle; IDBFactory databases`
  for (const line of PROMISING.split(';')) {
    const [name, ...methods] = line.trim().split(' ')
    const owner = name === 'Notification' ? page[name] : (page[name]?.prototype ?? page[name] ?? {})
    const described = Object.entries(Object.getOwnPropertyDescriptors(owner ?? {}))
    const all = () => described.filter(([key, { value }]) => key !== 'constructor' && value).map(([key]) => key)
    for (const method of methods.length > 0 ? methods : all()) {
      wrap(owner, method, {
        apply(call, self, given) {
          const result = /** @type {any} */ (apply(call, self, given))
          // The app gets the new promise, so that a rejection which it does not handle is still reported.
          return typeof result?.finally === 'function' ? result.finally(begin()) : result
        },
      })
    }
  }

  after(XMLHttpRequest.prototype, 'send', (_, request) => request.readyState < 4 && awaitEvent(request, 'loadend'))
  for (const as of ['Text', 'DataURL', 'ArrayBuffer']) after(FileReader.prototype, `readAs${as}`, (_, reader) => awaitEvent(reader, 'loadend'))
  for (const name of ['open', 'deleteDatabase']) after(IDBFactory.prototype, name, (request) => awaitEvent(request, 'success', 'error'))
  after(IDBDatabase.prototype, 'transaction', (transaction) => awaitEvent(transaction, 'complete', 'abort'))
  for (const name of ['back', 'forward', 'go']) after(History.prototype, name, () => awaitEvent(window, 'popstate'))
  after(MessagePort.prototype, 'postMessage', stir)
  for (const type of ['message', 'scroll', 'hashchange']) addEventListener(type, stir, true)

  // Nothing shows when these have had their say.
  for (const [owner, name] of [
    [page, 'open'],
    [page.Geolocation?.prototype, 'getCurrentPosition'],
    [page.Geolocation?.prototype, 'watchPosition'],
    [page.ServiceWorker?.prototype, 'postMessage'],
    [page.ReadableStream.prototype, Symbol.asyncIterator],
    [HTMLCanvasElement.prototype, 'toBlob'],
    [AbortSignal, 'timeout'],
  ]) {
    after(owner, name, begin)
  }

  /** @type {Record<string, (line: any) => boolean>} */
  const LINES = {
    // A development server's own socket speaks only when a file is saved.
    WebSocket: (socket) => socket.readyState < 3 && socket.protocol !== 'vite-hmr',
    EventSource: (source) => source.readyState < 2,
  }
  const OTHERS = ['Worker', 'SharedWorker', 'BroadcastChannel', 'RTCPeerConnection', 'WebSocketStream', 'WebTransport', 'AudioContext', 'Audio']
  for (const name of [...Object.keys(LINES), ...OTHERS]) {
    wrap(page, name, {
      construct(make, given, target) {
        const line = construct(make, given, target)
        lines.push(() => LINES[name]?.(line) ?? true)
        return line
      },
    })
  }

  // Cancelling the event means that nothing has happened since the first time in it, and nothing is due within the second.
  betweenWorlds.addEventListener('candor:quiet', (event) => {
    const [since, within] = /** @type {CustomEvent<string>} */ (event).detail.split(' ').map(Number)
    const horizon = now() + within
    const isAlone = window.length === 0 && parent === window && !window.opener
    if (isAlone && stirred < since && !lines.some((isOpen) => isOpen()) && [...awaited.values()].every((due) => due > horizon)) {
      event.preventDefault()
    }
  })
}
