'use strict'

/** The table under a step, with the methods that cucumber-js gives it. */
class DataTable {
  /** @param {string[][] | { rows: { cells: { value: string }[] }[] }} source */
  constructor(source) {
    this.rawTable = Array.isArray(source) ? source : source.rows.map((row) => row.cells.map((cell) => cell.value))
  }

  raw() {
    return this.rawTable.map((row) => [...row])
  }

  rows() {
    return this.raw().slice(1)
  }

  hashes() {
    const [header] = this.rawTable
    return this.rows().map((row) => Object.fromEntries(header.map((key, column) => [key, row[column]])))
  }

  rowsHash() {
    if (this.rawTable.some((row) => row.length !== 2)) throw new Error('rowsHash() needs a table of exactly two columns')
    return Object.fromEntries(this.rawTable)
  }

  transpose() {
    return new DataTable(this.rawTable[0].map((_, column) => this.rawTable.map((row) => row[column])))
  }
}

/** The last argument of a step that has a table or a doc string. @param {import('./wire').StepRequest['block'] | undefined} block */
function blockArguments(block) {
  if (!block) return []
  return ['table' in block ? new DataTable(block.table) : block.doc_string.content]
}

module.exports = { DataTable, blockArguments }
