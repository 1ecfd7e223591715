// Runs in the page's own world, and stops its calendar. Timers and `performance.now` go on.

/** @param {number} time In milliseconds since 1970. */
function stopClock(time) {
  const { apply, construct } = Reflect
  const Real = Date
  Real.now = new Proxy(Real.now, { apply: () => time })
  globalThis.Date = Real.prototype.constructor = new Proxy(Real, {
    apply: () => String(new Real(time)),
    construct: (_, given, kind) => construct(Real, given.length > 0 ? given : [time], kind),
  })

  // Given no date, a formatter reads the clock for itself.
  const dated = (/** @type {any} */ format) => new Proxy(format, { apply: (_, self, [date = time]) => apply(format, self, [date]) })
  const formats = Intl.DateTimeFormat.prototype
  const bound = /** @type {{ get: () => unknown }} */ (Object.getOwnPropertyDescriptor(formats, 'format'))
  Object.defineProperty(formats, 'format', { get: new Proxy(bound.get, { apply: (get, self) => dated(apply(get, self, [])) }) })
  formats.formatToParts = dated(formats.formatToParts)
}
