import { statSync } from 'node:fs'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { writeDefinitionsProject } from '../definitions-project.js'
import { loadPeer } from '../files.js'
import { interleave, seconds } from '../measure.js'
import { executableOf } from '../options.js'
import { candor } from '../runners.js'
import { printRow, timing } from '../table.js'

/** @type {import('../main.js').Row} */
export async function report(dir, options) {
  const project = { dir, count: options.scaled(5000) }
  writeDefinitionsProject(project.count, dir)
  return async () => {
    const file = join(dir, 'report.html')
    await seconds(candor(project, '--html', file))
    const browser = options.browsers.includes('full') ? 'full' : 'shell'
    const [samples] = await interleave(options.rounds, [() => secondsToOpen(file, project.count, browser)])
    printRow(`open a report of ${project.count} scenarios, ${browser}`, `${timing(samples)}, ${(statSync(file).size / 1e6).toFixed(1)} MB`)
  }
}

const AFTER_NEXT_FRAME = 'new Promise((done) => requestAnimationFrame(() => setTimeout(done)))'

/** From navigation, in a browser just started, to the first frame drawn after the count shows. @param {string} file @param {number} count @param {string} browser */
async function secondsToOpen(file, count, browser) {
  const chromium = await loadPeer('@playwright/test').chromium.launch({ executablePath: executableOf(browser) })
  try {
    const page = await chromium.newPage()
    const started = performance.now()
    await page.goto(pathToFileURL(file).href)
    await page.waitForFunction(`/\\b(${count}|${count.toLocaleString('en')})\\b/.test(document.body.innerText)`)
    await page.evaluate(AFTER_NEXT_FRAME)
    return (performance.now() - started) / 1000
  } finally {
    await chromium.close()
  }
}
