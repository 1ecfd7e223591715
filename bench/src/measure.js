import { execFile, spawn } from 'node:child_process'
import { once } from 'node:events'
import { closeSync, openSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { promisify } from 'node:util'

/** Extra certificates add a fixed time to the start of every Node process, and no row needs them. */
const ENVIRONMENT = { ...process.env, NODE_EXTRA_CA_CERTS: undefined }

/**
 * @typedef {object} Command
 * @property {string[]} argv
 * @property {string} dir
 * @property {RegExp} proof What it prints only if it dealt with every scenario.
 * @property {Record<string, string>} [env]
 */

/** Wall time of the whole process, in seconds. Throws unless it passes. @param {Command} command @param {(pid: number) => void} [onStart] */
export async function seconds({ argv, dir, proof, env }, onStart) {
  const log = join(dir, 'output.log')
  const output = openSync(log, 'w')
  const started = performance.now()
  const child = spawn(argv[0], argv.slice(1), { cwd: dir, env: { ...ENVIRONMENT, ...env }, stdio: ['ignore', output, output] })
  closeSync(output)
  if (child.pid) onStart?.(child.pid)
  const [code, signal] = await once(child, 'exit')
  const elapsed = (performance.now() - started) / 1000
  const printed = readFileSync(log, 'utf8')
  if (code !== 0 || !proof.test(printed)) {
    throw new Error(`${argv.join(' ')}\nshould exit with 0 and print ${proof}. It ended with ${code ?? signal}:\n${printed.slice(-6000)}`)
  }
  return elapsed
}

/** The largest sum of resident memory over the process tree, in MB. Sampling takes CPU, so this run is never timed. @param {Command} command */
export async function peakMegabytes(command) {
  let root = 0
  let peak = 0
  const run = seconds(command, (pid) => (root = pid)).then(() => undefined)
  for (let sample; (sample = await Promise.race([run, residentKilobytes(root)])) !== undefined; ) peak = Math.max(peak, sample)
  return peak / 1024
}

/** @param {number} root */
export async function residentKilobytes(root, withChildren = true) {
  const { stdout } = await promisify(execFile)('ps', ['-A', '-o', 'pid=,ppid=,rss='])
  const processes = stdout.split('\n').map((line) => line.trim().split(/\s+/).map(Number))
  /** @type {(id: number) => number} */
  const below = (id) => processes.reduce((sum, [pid, parent, rss]) => sum + (pid === id ? rss : withChildren && parent === id ? below(pid) : 0), 0)
  return below(root)
}

/** Samples each contender once a round, swapping who goes first. @param {number} rounds @param {(() => Promise<number>)[]} contenders */
export async function interleave(rounds, contenders) {
  const runs = contenders.map((run) => ({ run, samples: /** @type {number[]} */ ([]) }))
  for (let round = 0; round < rounds; round++) {
    for (const { run, samples } of round % 2 ? runs.toReversed() : runs) samples.push(await run())
  }
  return runs.map(({ samples }) => samples)
}

/** @param {number[]} samples */
export function median(samples) {
  const sorted = samples.toSorted((a, b) => a - b)
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2
}

const WORKER_COUNTS = [1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64]

/** Climbs from the number of cores, up and else down, for as long as the run gets faster. @param {number} cores @param {(workers: number) => Promise<number>} run */
export async function fastestWorkerCount(cores, run) {
  const start = WORKER_COUNTS.findLastIndex((count) => count <= cores)
  let best = { at: start, time: await run(WORKER_COUNTS[start]) }
  for (const direction of [1, -1]) {
    for (let at = start + direction; WORKER_COUNTS[at]; at += direction) {
      const time = await run(WORKER_COUNTS[at])
      if (time >= best.time) break
      best = { at, time }
    }
    if (best.at !== start) break
  }
  return WORKER_COUNTS[best.at]
}
