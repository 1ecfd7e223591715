import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { inBench, loadPeer, writeFiles } from '../files.js'
import { actor, containing, field, role, testid, within } from '../steps.js'

const alice = actor('alice')
const products = testid('product')
/** @param {number} n */
const wood = (n) => ['Oak', 'Ash', 'Elm', 'Pine', 'Teak', 'Birch'][n % 6]
/** @param {string} name */
const buy = (name) => alice.clicks(within(role('button', 'Add to basket'), containing(products, name)))

/** A shop in React, bundled and minified, with hashed file names. @type {import('../browser-project.js').Suite} */
export default {
  name: 'react',
  scenarios: 24,
  server: 'files.js',
  writeApp(app) {
    const assets = join(app, 'assets')
    loadPeer('esbuild').buildSync({
      entryPoints: [inBench('apps/shop/main.jsx')],
      entryNames: '[name]-[hash]',
      outdir: assets,
      bundle: true,
      minify: true,
      jsx: 'automatic',
    })
    const tags = readdirSync(assets).map((file) =>
      file.endsWith('.css') ? `<link rel="stylesheet" href="/assets/${file}">` : `<script type="module" src="/assets/${file}"></script>`,
    )
    writeFiles(app, { 'index.html': `<!doctype html><meta charset="utf-8"><title>Shop</title>${tags.join('')}<div id="root"></div>` })
  },
  journeys: {
    'Search the catalogue': (n) => [
      alice.opens('/'),
      alice.counts(48, products),
      alice.fills(field('Search'), wood(n)),
      alice.counts(8, products),
      alice.selects('Kitchen', field('Room')),
      alice.counts(4, products),
      alice.missesText(`${wood(n)} desk`),
      alice.clicks(role('link', `${wood(n)} table`)),
      alice.sees(role('heading', `${wood(n)} table`)),
      alice.fills(field('Quantity'), '3'),
      alice.clicks(role('button', 'Add to basket')),
      alice.reads(role('status'), '3 in the basket'),
    ],
    'Change the basket': (n) => [
      alice.opens('/'),
      buy(`${wood(n)} stool`),
      buy(`${wood(n)} desk`),
      buy(`${wood(n + 1)} shelf`),
      alice.reads(role('status'), '3 in the basket'),
      alice.clicks(role('link', 'Basket')),
      alice.counts(3, testid('line')),
      alice.clicks(within(role('button', 'Remove'), containing(role('row'), `${wood(n)} desk`))),
      alice.missesText(`${wood(n)} desk`),
      alice.refreshes(),
      alice.counts(2, testid('line')),
      alice.reads(testid('total'), '$120'),
    ],
    'Check out': (n) => [
      alice.opens('/'),
      buy(`${wood(n)} table`),
      alice.clicks(role('link', 'Basket')),
      alice.clicks(role('link', 'Check out')),
      alice.fills(field('Name'), `Customer ${n}`),
      alice.fills(field('Email'), `customer${n}@example.com`),
      alice.selects('Norway', field('Country')),
      alice.clicks(role('button', 'Place order')),
      alice.reads(role('alert'), 'Accept the terms'),
      alice.checks(role('checkbox', 'I accept the terms')),
      alice.clicks(role('button', 'Place order')),
      alice.sees(role('heading', `Thank you, Customer ${n}`)),
      alice.reads(role('status'), '0 in the basket'),
    ],
  },
}
