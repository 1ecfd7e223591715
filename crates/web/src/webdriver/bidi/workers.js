// Runs in the page's own world where the interface sets a `clock`, and tells the isolated one when a worker starts.
for (const name of ['Worker', 'SharedWorker']) {
  const page = /** @type {any} */ (window)
  page[name] &&= new Proxy(page[name], {
    construct(make, parameters, kind) {
      const worker = Reflect.construct(make, parameters, kind)
      betweenWorlds.dispatchEvent(new Event('candor:worker'))
      return worker
    },
  })
}
