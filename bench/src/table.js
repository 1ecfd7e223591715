// Results print as a Markdown table, each row as soon as it is known.
import { median } from './measure.js'

const WIDTHS = [46, 36, 44, 14]

export function printHeader() {
  printRow('Work', 'Candor', 'Beside', 'Ratio')
  printRow(...WIDTHS.map((width) => '-'.repeat(width)))
}

/** @param {string[]} cells */
export function printRow(...cells) {
  console.log(`| ${WIDTHS.map((width, n) => (cells[n] ?? '').padEnd(width)).join(' | ')} |`)
}

/** The median, then the range. @param {number[]} samples */
export function timing(samples) {
  const [middle, least, most] = [median(samples), Math.min(...samples), Math.max(...samples)].map((time) => time.toPrecision(3))
  return samples.length > 1 ? `${middle} s (${least}–${most})` : `${middle} s`
}

/** How many times faster `ours` is. @param {number[]} ours @param {number[]} theirs */
export const speedup = (ours, theirs) => median(theirs) / median(ours)

/** @param {number} ratio */
export const factor = (ratio) => `${ratio.toFixed(ratio < 10 ? 2 : 1)}×`
