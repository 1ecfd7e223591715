export const SEEDS = [
  { name: 'Basil', cents: 250 },
  { name: 'Tomato', cents: 400 },
]

const POSTAGE = 300
const FREE_POSTAGE_FROM = 800

/** @param {{ cents: number, packets: number }[]} items */
export function totalOf(items) {
  const goods = items.reduce((sum, item) => sum + item.cents * item.packets, 0)
  return goods === 0 || goods >= FREE_POSTAGE_FROM ? goods : goods + POSTAGE
}

/** @param {number} cents */
export const euros = (cents) => `€${(cents / 100).toFixed(2)}`
