// The npm package. Its `bin` is the binary itself, so no Node process stands between a shell and Candor.

/** @param {import('./crates.mjs').Crate} crate @param {string} declarations The text of candor.d.ts. */
export function npmFiles({ name, version, description, license, keywords }, declarations) {
  const manifest = {
    name,
    version,
    description,
    license,
    keywords,
    bin: { candor: 'bin/candor' },
    main: 'index.js',
    types: 'index.d.ts',
    os: [process.platform],
    cpu: [process.arch],
    engines: { node: '>=20' },
    // A binary cannot be started from inside Yarn's zip files.
    preferUnplugged: true,
  }
  // As a module of its own, it cannot clash with a copy that `candor init` wrote earlier.
  const types = declarations.slice(declarations.indexOf('{\n') + 2, declarations.lastIndexOf('}')).replace(/^ {2}/gm, '')
  const names = new Set(Array.from(types.matchAll(/^export (?:function|class) (\w+)/gm), ([, found]) => found))
  return {
    'package.json': `${JSON.stringify(manifest, null, 2)}\n`,
    'index.d.ts': types,
    'index.js': OUTSIDE_A_RUN + [...names].map((found) => `exports.${found} = refuse\n`).join(''),
  }
}

const OUTSIDE_A_RUN = `'use strict'
// In a run, Candor supplies the real module in place of this one.
function refuse() {
  throw new Error("The module 'candor' works only in step files that \`candor run\` loads.")
}
`
