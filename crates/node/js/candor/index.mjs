import { createRequire } from 'node:module'

// Importing it would start Node's CommonJS lexer, which costs more than all of the module.
const candor = createRequire(import.meta.url)('./index.js')

export const { step, hook, group, adapter, noAnswer, notAttempted, DataTable } = candor
export default candor
