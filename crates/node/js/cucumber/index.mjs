import { createRequire } from 'node:module'

// Importing it would start Node's CommonJS lexer, which costs more than all of the module.
const cucumber = createRequire(import.meta.url)('./index.js')

export const { defineStep, Given, When, Then, Before, After, BeforeStep, AfterStep, BeforeAll, AfterAll } = cucumber
export const { defineParameterType, setDefaultTimeout, setWorldConstructor, setDefinitionFunctionWrapper } = cucumber
export const { setParallelCanAssign, parallelCanAssignHelpers, World, world, context, DataTable, Status } = cucumber
export const { version, ParameterType, wrapPromiseWithTimeout } = cucumber
export const { Formatter, JsonFormatter, ProgressFormatter, SummaryFormatter, formatterHelpers } = cucumber
export default cucumber
