import { featureFiles, times, writeProject } from '../files.js'
import { interleave, seconds } from '../measure.js'
import { candor } from '../runners.js'
import { factor, printRow, speedup, timing } from '../table.js'

const PAGE = `<!doctype html><form><input id=item><button id=add>Add</button></form><ul></ul><output id=count>0 items</output>
<script>
document.forms[0].onsubmit = (event) => {
  event.preventDefault()
  const list = document.querySelector('ul')
  list.append(Object.assign(document.createElement('li'), { textContent: item.value }))
  count.value = list.children.length + ' items'
  item.value = ''
}
</script>`
const ITEMS = ['Buy milk', 'Walk the dog', 'Pay the rent']

const GHERKIN = ITEMS.flatMap((item, n) => [
  `When I fill {id "item"} with '${item}'`,
  'When I click {id "add"}',
  `Then I should see {id "count"} with text '${n + 1} items'`,
])

/** One session for the run, and a new BiDi user context for each scenario, as Candor has. @param {number} count */
const selenium = (count) => `import { readFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { Builder, By, until } from 'selenium-webdriver'
import firefox from 'selenium-webdriver/firefox.js'

const server = createServer((_, response) => response.writeHead(200, { 'content-type': 'text/html' }).end(readFileSync('app/index.html'))).listen(0, '127.0.0.1')
const options = new firefox.Options().addArguments('-headless').enableBidi()
const driver = await new Builder().forBrowser('firefox').setFirefoxOptions(options).setFirefoxService(new firefox.ServiceBuilder('geckodriver')).build()
try {
  const bidi = await driver.getBidi()
  const send = async (method, params) => (await bidi.send({ method, params })).result
  for (let scenario = 0; scenario < ${count}; scenario++) {
    const { userContext } = await send('browser.createUserContext', {})
    const { context } = await send('browsingContext.create', { type: 'tab', userContext })
    await driver.switchTo().window(context)
    await driver.get('http://127.0.0.1:' + server.address().port)
    for (const [n, item] of ${JSON.stringify(ITEMS)}.entries()) {
      await driver.findElement(By.id('item')).sendKeys(item)
      await driver.findElement(By.id('add')).click()
      await driver.wait(until.elementTextContains(driver.findElement(By.id('count')), n + 1 + ' items'), 5000)
    }
    await send('browser.removeUserContext', { userContext })
  }
  console.log('${count} passed')
} finally {
  await driver.quit()
  server.close().closeAllConnections()
}
`

/** Both sides run serially, on the geckodriver and Firefox that are on PATH. @type {import('../main.js').Row} */
export async function webdriver(dir, options) {
  const project = { dir, count: options.scaled(8) }
  const scenarios = times(project.count, (n) => ({ name: `Adding ${n}`, lines: ["Given I open the browser to '/'", ...GHERKIN] }))
  writeProject(dir, {
    'candor.toml': '[[group]]\nlabel = "list"\nfeatures = ["features"]\nserve = "app"\n\n[interfaces.web]\nadapter = "webdriver"\nbrowser = "firefox"\n',
    'app/index.html': PAGE,
    'selenium.mjs': selenium(project.count),
    ...featureFiles(scenarios, project.count),
  })
  return async () => {
    const peer = { argv: [process.execPath, 'selenium.mjs'], dir, env: { SE_OFFLINE: 'true', SE_AVOID_STATS: 'true' }, proof: new RegExp(`\\b${project.count} passed`) }
    const [ours, theirs] = await interleave(options.rounds, [candor(project), peer].map((command) => () => seconds(command)))
    printRow(`${project.count} scenarios, Firefox over WebDriver`, timing(ours), `selenium-webdriver ${timing(theirs)}`, factor(speedup(ours, theirs)))
  }
}
