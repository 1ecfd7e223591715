// What Cargo knows of the binary: its version, and the crates whose licences must travel with it.
import { execFileSync } from 'node:child_process'
import { readdirSync, readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'

/**
 * @typedef {object} Crate
 * @property {string} id
 * @property {string} name
 * @property {string} version
 * @property {string} description
 * @property {string} license
 * @property {string[]} keywords
 * @property {string[]} authors
 * @property {string | null} source Null for Candor's own.
 * @property {string} manifest_path
 */

/** @param {string} root */
export function readCrates(root) {
  const args = ['metadata', '--locked', '--format-version=1', '--filter-platform=host-tuple']
  /** @type {{ packages: Crate[], resolve: { nodes: { id: string, deps: { pkg: string, dep_kinds: { kind: string | null }[] }[] }[] } }} */
  const { packages, resolve } = JSON.parse(execFileSync('cargo', args, { cwd: root, encoding: 'utf8', maxBuffer: Infinity }))
  const candor = /** @type {Crate} */ (packages.find(({ name }) => name === 'candor'))
  const dependencies = new Map(resolve.nodes.map(({ id, deps }) => [id, deps]))
  const reached = new Set([candor.id])
  for (const id of reached) {
    for (const { pkg, dep_kinds } of dependencies.get(id) ?? []) if (dep_kinds.some(({ kind }) => kind === null)) reached.add(pkg)
  }
  return { candor, linked: packages.filter(({ id, source }) => source && reached.has(id)) }
}

/** Each text once, below the crates that have it. @param {string} root @param {Crate[]} crates */
export function notices(root, crates) {
  const holders = new Map([[readFileSync(join(root, 'crates/gherkin/LICENSE-KEYWORDS'), 'utf8'), ["Gherkin's keywords"]]])
  for (const crate of crates) {
    const folder = dirname(crate.manifest_path)
    const files = readdirSync(folder, { withFileTypes: true }).filter((it) => it.isFile() && /^(licen[cs]e|copying|notice)/i.test(it.name))
    const texts = files.map(({ name }) => readFileSync(join(folder, name), 'utf8'))
    if (texts.length === 0) texts.push(`Under ${crate.license}. The crate holds no licence file. ${crate.authors.join(', ')}\n`)
    for (const text of texts) holders.set(text, [...(holders.get(text) ?? []), `${crate.name} ${crate.version} (${crate.license})`])
  }
  return [...holders].map(([text, names]) => `${'='.repeat(80)}\n${names.join('\n')}\n\n${text}\n`).join('')
}
