import { once } from 'node:events'
import { createServer } from 'node:http'
import { inBench, loadPeer, times, writeProject } from '../files.js'
import { interleave, median } from '../measure.js'
import { executableOf } from '../options.js'
import { candor } from '../runners.js'
import { factor, printRow, speedup } from '../table.js'

const PAGE = `<!doctype html><title>Shop</title>
<nav>${times(8, (n) => `<a href="#${n}">Section ${n}</a>`).join(' ')}</nav>
<main><h1>Shop</h1><label>Note <input id=note></label> <button id=add>Add</button> <p role=status id=count>0 added</p>
<table>${times(20, (n) => `<tr><td>Product ${n}.<td>${n + 1} €<td><button>Remove</button>`).join('')}</table></main>
<script>add.onclick = () => (count.textContent = parseInt(count.textContent) + 1 + ' added')</script>`

/**
 * One server, with the page open. Each action returns the text of its answer.
 * @typedef {{ click: Action, fill: Action, look: Action, clickAndLook: Action, close: () => Promise<void> }} Side
 * @typedef {(turn: number) => Promise<string>} Action
 */

/**
 * By default the peer follows an action with a pause of half a second and a snapshot, as Candor's outline follows it
 * once the page has settled. With both turned off, an action alone is compared with an action alone.
 * @type {{ peer: string, flags: string[], actions: Record<string, Exclude<keyof Side, 'close'>> }[]}
 */
const CONTESTS = [
  { peer: '@playwright/mcp', flags: [], actions: { 'a click, settled and outlined': 'clickAndLook' } },
  {
    peer: '@playwright/mcp, tuned',
    flags: ['--snapshot-mode', 'none', '--timeout-settle', '0'],
    actions: { 'a click': 'click', 'a fill': 'fill', 'the outline': 'look', 'a click and the outline': 'clickAndLook' },
  },
]

/** Both servers are warm, and are called by the official client. @type {import('../main.js').Row} */
export async function mcp(dir, options) {
  writeProject(dir, {})
  return async () => {
    const app = createServer((_, response) => response.writeHead(200, { 'content-type': 'text/html; charset=utf-8' }).end(PAGE))
    await once(app.listen(0, '127.0.0.1'), 'listening')
    const url = `http://127.0.0.1:${/** @type {import('node:net').AddressInfo} */ (app.address()).port}/`
    try {
      for (const browser of options.browsers) {
        for (const contest of CONTESTS) await compare(dir, url, browser, contest, options)
      }
    } finally {
      app.close().closeAllConnections()
    }
  }
}

/** @param {string} dir @param {string} url @param {string} browser @param {(typeof CONTESTS)[0]} contest @param {import('../options.js').Options} options */
async function compare(dir, url, browser, { peer, flags, actions }, options) {
  const count = options.scaled(10)
  /** @type {Side[]} */
  const sides = []
  try {
    sides.push(await ours(dir, url, executableOf(browser)))
    sides.push(await theirs(dir, url, executableOf(browser), flags))
    for (const [name, action] of Object.entries(actions)) {
      for (const side of sides) await side[action](0)
      const samples = await interleave(options.rounds, sides.map((side) => () => milliseconds(count, side[action])))
      const [own, other] = samples.map((each) => `${median(each).toFixed(1)} ms`)
      printRow(`Over MCP, ${name}, ${browser}`, own, `${peer} ${other}`, factor(speedup(samples[0], samples[1])))
    }
    const clicks = Object.values(actions).filter((action) => action.startsWith('click')).length * (1 + options.rounds * count)
    const proof = [`${clicks} added`, ...(Object.values(actions).includes('fill') ? [`note ${count}`] : [])]
    for (const side of sides) {
      const page = await side.look(0)
      if (!proof.every((text) => page.includes(text))) throw new Error(`The page should show ${proof.join(' and ')}:\n${page}`)
    }
  } finally {
    for (const side of sides) await side.close()
  }
}

/** The mean of one call. @param {number} count @param {Action} action */
async function milliseconds(count, action) {
  const started = performance.now()
  for (let turn = 1; turn <= count; turn++) await action(turn)
  return (performance.now() - started) / count
}

/** @param {string} dir @param {string} url @param {string} executable @returns {Promise<Side>} */
async function ours(dir, url, executable) {
  const { call, close } = await connect(dir, [candor({ dir, count: 0 }).argv[0], 'mcp'], { CANDOR_BROWSER: executable })
  await call('step', { steps: `I open the browser to '${url}'` })
  return {
    click: () => call('step', { steps: "I click the 'Add' button" }),
    fill: (turn) => call('step', { steps: `I fill the 'Note' field with 'note ${turn}'` }),
    look: () => call('outline', {}),
    clickAndLook: () => call('step', { steps: "I click the 'Add' button", outline: true }),
    close,
  }
}

/** @param {string} dir @param {string} url @param {string} executable @param {string[]} tuning @returns {Promise<Side>} */
async function theirs(dir, url, executable, tuning) {
  const flags = ['--headless', '--isolated', '--no-sandbox', '--executable-path', executable, ...tuning]
  const { call, close } = await connect(dir, [process.execPath, inBench('node_modules/@playwright/mcp/cli.js'), ...flags])
  await call('browser_navigate', { url })
  const look = () => call('browser_snapshot', {})
  const snapshot = await look()
  const [button, field] = [/button "Add" \[ref=(\w+)/, /textbox "Note" \[ref=(\w+)/].map((pattern) => snapshot.match(pattern)?.[1])
  const click = () => call('browser_click', { target: button })
  const clickAndLook = tuning.length > 0 ? () => click().then(look) : click
  return { click, fill: (turn) => call('browser_type', { target: field, text: `note ${turn}` }), look, clickAndLook, close }
}

/** @param {string} cwd @param {string[]} argv @param {Record<string, string>} [env] */
export async function connect(cwd, [command, ...args], env) {
  const { Client } = loadPeer('@modelcontextprotocol/sdk/client/index.js')
  const { StdioClientTransport } = loadPeer('@modelcontextprotocol/sdk/client/stdio.js')
  const client = new Client({ name: 'bench', version: '1' })
  await client.connect(new StdioClientTransport({ command, args, cwd, env }))
  /** @param {string} name @param {object} given @returns {Promise<string>} */
  const call = async (name, given) => {
    const { content, isError } = await client.callTool({ name, arguments: given })
    const text = content.map((/** @type {{ text?: string }} */ block) => block.text).join('\n')
    if (!isError) return text
    await client.close()
    throw new Error(`${name} failed:\n${text}`)
  }
  return { call, close: () => client.close() }
}
