import { mkdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { dirname, join } from 'node:path'
import { fileURLToPath } from 'node:url'

/** @param {string} path */
export const inBench = (path) => fileURLToPath(new URL(`../${path}`, import.meta.url))

/** Loads a package that only `bench/run` installs, so the type check does not need it. */
export const loadPeer = createRequire(import.meta.url)

/** @param {string} dir @param {Record<string, string>} files */
export function writeFiles(dir, files) {
  for (const [name, text] of Object.entries(files)) {
    const path = join(dir, name)
    mkdirSync(dirname(path), { recursive: true })
    writeFileSync(path, text)
  }
}

/** Writes a project from which the peers' packages resolve. @param {string} dir @param {Record<string, string>} files */
export function writeProject(dir, files) {
  writeFiles(dir, { 'package.json': '{ "private": true, "type": "module" }\n', ...files })
  rmSync(join(dir, 'node_modules'), { force: true })
  symlinkSync(inBench('node_modules'), join(dir, 'node_modules'))
}

/** @template T @param {number} count @param {(n: number) => T} make */
export const times = (count, make) => Array.from({ length: count }, (_, n) => make(n))

/** @template T @param {T[]} items @param {number} size */
export const chunks = (items, size) => times(Math.ceil(items.length / size), (n) => items.slice(n * size, (n + 1) * size))

/** Lays scenarios out as feature files. @param {{ name: string, lines: string[] }[]} scenarios @param {number} perFile */
export function featureFiles(scenarios, perFile) {
  return Object.fromEntries(
    chunks(scenarios, perFile).map((part, n) => [
      `features/part-${n}.feature`,
      `Feature: Part ${n}\n${part.map(({ name, lines }) => `\n  Scenario: ${name}\n    ${lines.join('\n    ')}\n`).join('')}`,
    ]),
  )
}
