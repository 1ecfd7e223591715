import { text } from 'node:stream/consumers'
import { serve } from './http.js'

/** @type {Map<string | null, { events: string[], listeners: Set<import('./http.js').Response> }>} */
const rooms = new Map()

serve({
  'GET /events': (_, response, query) => {
    const { events, listeners } = room(query)
    response.writeHead(200, { 'content-type': 'text/event-stream', 'cache-control': 'no-store' }).write(`:\n\n${events.join('')}`)
    listeners.add(response)
    response.on('close', () => listeners.delete(response))
  },
  'POST /events': async (request, response, query) => {
    const { events, listeners } = room(query)
    const event = `data: ${await text(request)}\n\n`
    events.push(event)
    for (const listener of listeners) listener.write(event)
    response.writeHead(204).end()
  },
})

/** @param {URLSearchParams} query */
function room(query) {
  const found = rooms.get(query.get('room')) ?? { events: [], listeners: new Set() }
  rooms.set(query.get('room'), found)
  return found
}
