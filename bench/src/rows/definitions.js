import { writeDefinitionsProject } from '../definitions-project.js'
import { interleave, peakMegabytes, seconds } from '../measure.js'
import { candor, cucumber } from '../runners.js'
import { factor, printRow, speedup, timing } from '../table.js'

/** Both runners take the same files and run serially. @type {import('../main.js').Row} */
export async function definitions(dir, options) {
  const project = { dir, count: options.scaled(5000) }
  writeDefinitionsProject(project.count, dir)
  return async () => {
    for (const [verb, ...args] of [['plan', '--dry-run'], ['run']]) {
      const commands = [candor(project, ...args), cucumber(project, ...args)]
      const work = `${verb} ${project.count} scenarios, 300 definitions`
      const [ours, theirs] = await interleave(options.rounds, commands.map((command) => () => seconds(command)))
      printRow(work, timing(ours), `cucumber-js ${timing(theirs)}`, factor(speedup(ours, theirs)))
      const [[ourPeak], [theirPeak]] = await interleave(1, commands.map((command) => () => peakMegabytes(command)))
      printRow(`${work}: memory`, `${ourPeak.toFixed(0)} MB`, `cucumber-js ${theirPeak.toFixed(0)} MB`, factor(theirPeak / ourPeak))
    }
  }
}
