// What the steps can ask of a document.

/** @type {Record<string, (argument: any) => unknown>} */
const CALLS = { address: () => location.href }

Object.assign(globalThis, {
  candor: { call: async (/** @type {string} */ name, /** @type {unknown} */ argument) => CALLS[name](argument) },
})
