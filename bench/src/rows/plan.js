import { join } from 'node:path'
import { featureFiles, times, writeProject } from '../files.js'
import { interleave, seconds } from '../measure.js'
import { candor, cucumber } from '../runners.js'
import { factor, printRow, speedup, timing } from '../table.js'

/** Both runners plan the same feature files. @type {import('../main.js').Row} */
export async function plan(dir, options) {
  const [small, large] = [5000, 50_000].map(options.scaled).map((count) => ({ dir: join(dir, String(count)), count }))
  for (const project of [small, large]) {
    writeProject(project.dir, {
      'candor.toml': '[interfaces.web]\ntype = "web"\nadapter = "chromium"\nbase-url = "http://localhost:3000"\n',
      'cucumber-steps.js': CUCUMBER_STEPS,
      ...featureFiles(times(project.count, scenario), 25),
    })
  }
  return async () => {
    const commands = [candor(small, '--dry-run'), cucumber(small, '--dry-run', '--import', 'cucumber-steps.js'), candor(large, '--dry-run')]
    const [ours, theirs, tenfold] = await interleave(options.rounds, commands.map((command) => () => seconds(command)))
    printRow(`plan ${small.count} scenarios of built-in steps`, timing(ours), `cucumber-js ${timing(theirs)}`, factor(speedup(ours, theirs)))
    printRow(`plan ${large.count} scenarios of built-in steps`, timing(tenfold), `Candor on ${small.count}`, `${factor(speedup(ours, tenfold))} as long`)
  }
}

/** @param {number} n */
function scenario(n) {
  return {
    name: `Order ${n}`,
    lines: [
      `Given alice opens the browser to '/orders/${n}'`,
      `When alice fills the 'Reference' field with 'PO-${n}'`,
      `And alice selects 'Depot ${n % 40}' from the 'Depot' field`,
      `And alice checks the 'Gift wrap' checkbox`,
      `And alice clicks the 'Save' button in the row containing 'Item ${n}'`,
      `Then alice should see 'Order ${n} saved'`,
      `And alice should see the 'Total' cell with text '${n % 500}.00'`,
      `And alice should not see 'Error'`,
    ],
  }
}

/** Only what the features use, which is the least work that cucumber-js could be given. */
const CUCUMBER_STEPS = `import { defineStep } from '@cucumber/cucumber'

defineStep('{word} opens the browser to {string}', (who, path) => {})
defineStep('{word} fills the {string} field with {string}', (who, name, text) => {})
defineStep('{word} selects {string} from the {string} field', (who, option, name) => {})
defineStep('{word} checks the {string} {word}', (who, name, role) => {})
defineStep('{word} clicks the {string} {word} in the {word} containing {string}', (who, name, role, outer, text) => {})
defineStep('{word} should see {string}', (who, text) => {})
defineStep('{word} should see the {string} {word} with text {string}', (who, name, role, text) => {})
defineStep('{word} should not see {string}', (who, text) => {})
`
