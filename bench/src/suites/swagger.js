import { cpSync } from 'node:fs'
import { join } from 'node:path'
import { inBench, writeFiles } from '../files.js'
import { actor, containing, css, placeholder, role, within } from '../steps.js'

const alice = actor('alice')
const operations = css('.opblock')
const KINDS = ['boats', 'berths', 'crews', 'tides', 'permits', 'invoices']
const ASSETS = ['swagger-ui.css', 'swagger-ui-bundle.js']

/** @param {string} summary */
const operation = (summary) => containing(operations, summary)
/** @param {string} summary */
const tryOut = (summary) => [alice.clicks(within(css('.opblock-summary-control'), operation(summary))), alice.clicks(role('button', 'Try it out'))]

/** Swagger UI over a small API of static files. @type {import('../browser-project.js').Suite} */
export default {
  name: 'swagger',
  scenarios: 18,
  server: 'files.js',
  serve: true,
  writeApp(app) {
    writeFiles(app, {
      'index.html': `<!doctype html><meta charset=utf-8><title>Harbour</title><link rel=stylesheet href=swagger-ui.css><div id=ui></div>
<script src=swagger-ui-bundle.js></script><script>SwaggerUIBundle({ url: 'api.json', dom_id: '#ui', filter: true, validatorUrl: null })</script>`,
      'api.json': JSON.stringify(description()),
      'boats/7.json': '{"id": 7, "name": "Petrel"}',
    })
    for (const asset of ASSETS) cpSync(inBench(`node_modules/swagger-ui-dist/${asset}`), join(app, asset))
  },
  journeys: {
    'Send a request': () => [
      alice.opens('/'),
      ...tryOut('Read one of the boats'),
      alice.fills(placeholder('id'), '7'),
      alice.clicks(role('button', 'Execute')),
      alice.reads(css('.live-responses-table'), 'Petrel'),
      alice.clicks(role('button', 'Clear')),
      alice.missesText('Petrel'),
    ],
    'Filter and miss a parameter': () => [
      alice.opens('/'),
      alice.counts(3 * KINDS.length, operations),
      alice.fills(placeholder('Filter by tag or path'), 'tides'),
      alice.counts(3, operations),
      ...tryOut('Remove one of the tides'),
      alice.clicks(role('button', 'Execute')),
      alice.reads(css('.validation-errors'), 'Required field is not provided'),
    ],
    Authorize: (n) => [
      alice.opens('/'),
      alice.clicks(role('button', 'Authorize')),
      alice.fills(within(role('textbox'), css('.modal-ux')), `key-${n}`),
      alice.clicks(role('button', 'Apply credentials')),
      alice.sees(role('button', 'Remove authorization')),
      alice.clicks(css('.btn-done')),
      ...tryOut('List the crews'),
      alice.sees(role('button', 'Execute')),
    ],
  },
}

function description() {
  const parameters = [{ name: 'id', in: 'path', required: true, schema: { type: 'integer' } }]
  const schema = { type: 'object', properties: { id: { type: 'integer' }, name: { type: 'string' } } }
  const responses = { 200: { description: 'Done', content: { 'application/json': { schema } } } }
  const paths = KINDS.flatMap((kind) => {
    const call = (/** @type {string} */ verb) => ({ tags: [kind], summary: `${verb} the ${kind}`, responses })
    return [
      [`/${kind}.json`, { get: call('List') }],
      [`/${kind}/{id}.json`, { parameters, get: call('Read one of'), delete: call('Remove one of') }],
    ]
  })
  return {
    openapi: '3.0.3',
    info: { title: 'Harbour', version: '1' },
    paths: Object.fromEntries(paths),
    components: { securitySchemes: { key: { type: 'apiKey', in: 'header', name: 'X-Key' } } },
  }
}
