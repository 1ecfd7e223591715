// Turns a user's JavaScript into a function of `v`. It is only ever parsed whole, so it cannot reach out of its place.

const AsyncFunction = /** @type {FunctionConstructor} */ ((async () => {}).constructor)
const FUNCTION_LITERAL = /^\s*(async\b\s*)?(function\b|\([^)]*\)\s*=>|[\w$]+\s*=>)/

/** Throws if it does not parse. @param {string} source @returns {(v?: unknown) => Promise<unknown>} */
function compile(source) {
  // Text such as `0) || (1` parses in one kind of bracket, but not in both.
  if (parses(`return [\n${source}\n]`) && parses(`return (\n${source}\n)`)) {
    const expression = new AsyncFunction('v', `return (\n${source}\n)`)
    return async (v) => {
      const value = await expression(v)
      return typeof value === 'function' && FUNCTION_LITERAL.test(source) ? value(v) : value
    }
  }
  const body = new AsyncFunction('v', source)
  // Such a block takes neither `return` nor `await`. Without them, statements have the value of the last one.
  const isScript = parses(`(class { static {\n${source}\n} })`)
  const script = new AsyncFunction('v', 'return eval(arguments[1])')
  return (v) => (isScript ? script(v, source) : body(v))
}

/** @param {string} body */
function parses(body) {
  try {
    return Boolean(new AsyncFunction(body))
  } catch {
    return false
  }
}
