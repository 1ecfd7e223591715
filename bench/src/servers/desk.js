import { randomUUID } from 'node:crypto'
import { json, text } from 'node:stream/consumers'
import { setTimeout as sleep } from 'node:timers/promises'
import { serve, template } from './http.js'

/**
 * @typedef {import('./http.js').Request} Request
 * @typedef {import('./http.js').Response} Response
 * @typedef {{ title: string, priority: string }} Ticket
 * @typedef {{ user: string, tickets: Ticket[] }} Session
 */

/** Every sign-in gets tickets of its own, so scenarios can run side by side. @type {Map<string | undefined, Session>} */
const sessions = new Map()
let replies = 0

serve({
  'GET /login': (_, response) => page(response, '/login.html', ''),
  'POST /login': async (request, response) => {
    const form = new URLSearchParams(await text(request))
    if (form.get('password') !== 'sesame') return page(response, '/login.html', '<p role="alert">Wrong password</p>')
    const cookie = `session=${randomUUID()}`
    sessions.set(cookie, { user: (form.get('user') ?? '').replace(/\W/g, ''), tickets: firstTickets() })
    return reply(response, 303, { location: '/tickets', 'set-cookie': `${cookie}; HttpOnly; Path=/` })
  },
  'POST /logout': (request, response) => {
    sessions.delete(request.headers.cookie)
    return reply(response, 303, { location: '/login', 'set-cookie': 'session=; Max-Age=0; Path=/' })
  },
  'GET /tickets': signedIn((session, _, response) => page(response, '/tickets.html', session.user)),
  'GET /api/tickets': signedIn(({ tickets }, _, response, query) =>
    data(response, tickets.filter(({ title }) => title.includes(query.get('search') ?? ''))),
  ),
  'POST /api/tickets': signedIn(async (session, request, response) => {
    session.tickets.unshift(/** @type {Ticket} */ (await json(request)))
    return data(response, session.tickets)
  }),
  'DELETE /api/tickets': signedIn((session, _, response, query) => {
    session.tickets = session.tickets.filter(({ title }) => title !== query.get('title'))
    return data(response, session.tickets)
  }),
})

/** @param {(session: Session, request: Request, response: Response, query: URLSearchParams) => unknown} route */
function signedIn(route) {
  return (/** @type {Request} */ request, /** @type {Response} */ response, /** @type {URLSearchParams} */ query) => {
    const session = sessions.get(request.headers.cookie)
    return session ? route(session, request, response, query) : reply(response, 303, { location: '/login' })
  }
}

function firstTickets() {
  return ['Laptop', 'Phone', 'Monitor', 'Badge'].flatMap((thing) =>
    ['is slow', 'is lost', 'is broken'].map((trouble) => ({ title: `${thing} ${trouble}`, priority: 'Low' })),
  )
}

/** @param {Response} response @param {string} path @param {string} slot */
function page(response, path, slot) {
  return reply(response, 200, { 'content-type': 'text/html' }, template(path).replace('<!--slot-->', slot))
}

/** @param {Response} response @param {unknown} value */
function data(response, value) {
  return reply(response, 200, { 'content-type': 'application/json' }, JSON.stringify(value))
}

/** Answers after 100–300 ms, from a sequence that is the same in every run. @param {Response} response @param {number} status @param {Record<string, string>} headers */
async function reply(response, status, headers, body = '') {
  await sleep(100 + ((replies++ * 73) % 201))
  response.writeHead(status, { 'cache-control': 'no-store', ...headers }).end(body)
}
