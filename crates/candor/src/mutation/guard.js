// Keeps what is not held as a request is, sockets and peer connections, from other hosts.

/** @param {string[]} allowed @param {(what: string, detail?: unknown) => void} report */
export function guard(allowed, report) {
  const scope = /** @type {any} */ (globalThis)
  const { apply, construct } = Reflect

  /** @param {string | undefined} host */
  const admits = (host) => {
    const isLocal = !host || /^((.*\.)?localhost|127(\.\d+){3}|0\.0\.0\.0|\[::1\])$/.test(host)
    return isLocal || allowed.includes(host) || (report('blocked', host), false)
  }

  /** @param {any} owner @param {string} name @param {(given: any[], self: any) => any[]} change gives the arguments to use */
  const before = (owner, name, change) => {
    if (owner?.[name]) owner[name] = new Proxy(owner[name], { apply: (call, self, given) => apply(call, self, change(given, self)) })
  }

  for (const name of ['WebSocket', 'WebSocketStream', 'WebTransport'].filter((it) => scope[it])) {
    scope[name] = new Proxy(scope[name], {
      construct(make, [address, ...rest], target) {
        const host = URL.parse(address, globalThis.document?.baseURI ?? location.href)?.hostname
        const isAdmitted = admits(host)
        // Browsers refuse this port without connecting.
        if (name === 'WebSocket') return construct(make, isAdmitted ? [address, ...rest] : ['wss://127.0.0.1:1'], target)
        if (!isAdmitted) throw new DOMException(`Candor keeps a mutated app from ${host}`, 'SecurityError')
        report('wrote')
        return construct(make, [address, ...rest], target)
      },
    })
  }
  // A development server's own socket holds none of the app's data.
  before(scope.WebSocket?.prototype, 'send', (given, socket) => (socket.protocol === 'vite-hmr' || report('wrote'), given))

  /** @param {string} written as in an address, but for the brackets around an IPv6 one */
  const hostOf = (written) => (URL.parse(`http://${written}`) ?? URL.parse(`http://[${written}]`))?.hostname ?? written

  /** @param {any[]} given */
  const withLocalServers = ([settings, ...rest]) => {
    const servers = [...(settings?.iceServers ?? [])].map((server) => {
      const urls = [server.urls ?? server.url].flat().filter((url) => admits(hostOf(String(url).replace(/^\w+:/, ''))))
      return { ...server, urls }
    })
    return [{ ...settings, iceServers: servers.filter(({ urls }) => urls.length > 0) }, ...rest]
  }

  /** A browser gives its own address a random name under `.local`, which is how two subjects meet. @param {string} line */
  const admitsCandidate = (line) => {
    const address = line.trim().split(/\s+/)[4]
    return !address || /^[\da-f-]{36}\.local$/.test(address) || admits(hostOf(address))
  }

  const peers = scope.RTCPeerConnection?.prototype
  if (!peers) return
  scope.RTCPeerConnection = scope.webkitRTCPeerConnection = new Proxy(scope.RTCPeerConnection, {
    construct: (make, given, target) => construct(make, withLocalServers(given), target),
  })
  before(peers, 'setConfiguration', withLocalServers)
  before(peers, 'addIceCandidate', ([it, ...rest]) => [admitsCandidate(it?.candidate ?? '') ? it : undefined, ...rest])
  before(peers, 'setRemoteDescription', ([it, ...rest]) => {
    const sdp = it?.sdp?.replace(/^a=candidate:.*\r?\n?/gm, (/** @type {string} */ line) => (admitsCandidate(line) ? line : ''))
    return [{ type: it?.type, sdp }, ...rest]
  })
}
