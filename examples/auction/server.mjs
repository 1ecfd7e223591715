// A live auction with no dependencies: node server.mjs PORT
import { readFileSync } from 'node:fs'
import { createServer } from 'node:http'

const page = readFileSync(new URL('index.html', import.meta.url))
const lots = new Map()

createServer((request, response) => {
  const { pathname, searchParams } = new URL(request.url, 'http://127.0.0.1')
  const id = searchParams.get('lot')
  if (!lots.has(id)) lots.set(id, { bids: [], watchers: new Set() })
  if (pathname === '/') response.writeHead(200, { 'content-type': 'text/html' }).end(page)
  else if (pathname !== '/bids') response.writeHead(404).end()
  else if (request.method === 'POST') bid(lots.get(id), searchParams, response)
  else watch(lots.get(id), response)
}).listen(Number(process.argv[2]), '127.0.0.1')

function bid(lot, form, response) {
  const amount = Number(form.get('amount'))
  const highest = lot.bids[0]?.amount ?? 0
  if (!(amount > highest)) return response.writeHead(409).end(`Bid more than €${highest}.`)
  lot.bids.unshift({ name: form.get('name'), amount })
  for (const watcher of lot.watchers) tell(lot, watcher)
  response.writeHead(204).end()
}

function watch(lot, response) {
  response.writeHead(200, { 'content-type': 'text/event-stream', 'cache-control': 'no-store' })
  lot.watchers.add(response)
  response.on('close', () => lot.watchers.delete(response))
  tell(lot, response)
}

function tell(lot, watcher) {
  watcher.write(`data: ${JSON.stringify(lot.bids)}\n\n`)
}
