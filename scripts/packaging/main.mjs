import { execFileSync } from 'node:child_process'
import { createHash } from 'node:crypto'
import { chmodSync, cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join, resolve } from 'node:path'
import { fileURLToPath } from 'node:url'
import { parseArgs } from 'node:util'
import { gzipSync } from 'node:zlib'
import { notices, readCrates } from './crates.mjs'
import { npmFiles } from './npm.mjs'

const USAGE = `Usage: scripts/package [--binary FILE] [--out DIR] [--level N]

  --binary FILE   pack this binary, instead of building one
  --out DIR       where the packages go (default: target/dist)
  --level N       gzip's level, from 0 to 9 (default: 9)`

const ROOT = fileURLToPath(new URL('../..', import.meta.url))
/** Both packages hold these. */
const SHARED = ['README.md', 'CHANGELOG.md', 'LICENSE', 'docs']
const COMPLETIONS = { bash: 'candor.bash', zsh: '_candor', fish: 'candor.fish' }

const stage = mkdtempSync(join(tmpdir(), 'candor-package-'))
try {
  main()
} catch (error) {
  console.error(error instanceof Error ? error.message : error)
  process.exitCode = 1
} finally {
  rmSync(stage, { recursive: true })
}

function main() {
  const { values } = parseArgs({
    options: {
      binary: { type: 'string' },
      out: { type: 'string', default: join(ROOT, 'target/dist') },
      level: { type: 'string', default: '9' },
      help: { type: 'boolean' },
    },
  })
  if (values.help || !values.binary) return console.log(USAGE)
  const binary = resolve(values.binary)
  const ask = (/** @type {string[]} */ ...args) => execFileSync(binary, args, { encoding: 'utf8' })
  const { candor, linked } = readCrates(ROOT)
  const version = ask('--version').trim()
  if (version !== `candor ${candor.version}`) throw new Error(`${binary} is "${version}", but this checkout is candor ${candor.version}`)

  const name = `candor-${candor.version}-${process.platform}-${process.arch}`
  const licences = { 'THIRD-PARTY-LICENSES': notices(ROOT, linked) }
  const completions = Object.entries(COMPLETIONS).map(([shell, file]) => [`completions/${file}`, ask('completions', shell)])
  const types = readFileSync(join(ROOT, 'crates/node/candor.d.ts'), 'utf8')
  const packages = {
    [`${name}.tar.gz`]: tar(name, binary, 'candor', { ...licences, ...Object.fromEntries(completions) }),
    [`${name}.tgz`]: tar('package', binary, 'bin/candor', { ...licences, ...npmFiles(candor, types) }),
  }

  mkdirSync(values.out, { recursive: true })
  for (const [file, plain] of Object.entries(packages)) {
    const packed = gzipSync(plain, { level: Number(values.level) })
    writeFileSync(join(values.out, file), packed)
    writeFileSync(join(values.out, `${file}.sha256`), `${createHash('sha256').update(packed).digest('hex')}  ${file}\n`)
    console.log(join(values.out, file))
  }
}

/** @param {string} folder @param {string} binary @param {string} binaryPath @param {Record<string, string>} files */
function tar(folder, binary, binaryPath, files) {
  const place = (/** @type {string} */ path) => join(stage, folder, path)
  for (const path of SHARED) cpSync(join(ROOT, path), place(path), { recursive: true })
  cpSync(binary, place(binaryPath), { dereference: true })
  chmodSync(place(binaryPath), 0o755)
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(place(path)), { recursive: true })
    writeFileSync(place(path), text)
  }
  // Without the variable, macOS adds a file of attributes beside each file.
  execFileSync('tar', ['--numeric-owner', '-cf', `${folder}.tar`, folder], { cwd: stage, env: { ...process.env, COPYFILE_DISABLE: '1' } })
  return readFileSync(join(stage, `${folder}.tar`))
}
