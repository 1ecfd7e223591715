// What the apps' servers share. Each is started as `node SERVER APP_FOLDER PORT`.
import { createHash } from 'node:crypto'
import { readdirSync, readFileSync, statSync } from 'node:fs'
import { createServer } from 'node:http'
import { extname, join } from 'node:path'

/** @typedef {import('node:http').IncomingMessage} Request @typedef {import('node:http').ServerResponse} Response */

const [root, port] = process.argv.slice(2)
/** @type {Record<string, string>} */
const TYPES = { '.html': 'text/html', '.js': 'text/javascript', '.css': 'text/css', '.png': 'image/png' }

const files = new Map(
  readdirSync(root, { recursive: true, encoding: 'utf8' })
    .filter((name) => statSync(join(root, name)).isFile())
    .map((name) => {
      const body = readFileSync(join(root, name))
      return [`/${name}`, { body, etag: `"${createHash('sha1').update(body).digest('hex')}"` }]
    }),
)

/** Serves `routes`, keyed by method and path, and the app's files. @param {Record<string, (request: Request, response: Response, query: URLSearchParams) => unknown>} routes */
export function serve(routes) {
  createServer((request, response) => {
    const { pathname, searchParams } = new URL(request.url ?? '/', 'http://127.0.0.1')
    const route = routes[`${request.method} ${pathname}`]
    if (route) route(request, response, searchParams)
    else if (pathname === '/app.ready') response.end()
    else sendFile(request, response, pathname === '/' ? '/index.html' : pathname)
  }).listen(Number(port), '127.0.0.1', () => console.log(`Listening on port ${port}`))
}

/** @param {string} path */
export const template = (path) => String(files.get(path)?.body)

/** Caches as a production server does: hashed names for good, the rest by ETag. @param {Request} request @param {Response} response @param {string} path */
function sendFile(request, response, path) {
  const file = files.get(path)
  if (!file) return response.writeHead(404).end()
  const unchanged = request.headers['if-none-match'] === file.etag
  response.writeHead(unchanged ? 304 : 200, {
    'content-type': TYPES[extname(path)] ?? 'text/plain',
    'cache-control': path.startsWith('/assets/') ? 'max-age=31536000, immutable' : 'no-cache',
    etag: file.etag,
  })
  return response.end(unchanged ? undefined : file.body)
}
