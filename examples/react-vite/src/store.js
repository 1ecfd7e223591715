import { create } from 'zustand'

export const useCart = create((set) => ({
  items: [],
  change: (seed, by) =>
    set(({ items }) => {
      const all = items.some((item) => item.name === seed.name) ? items : [...items, { ...seed, packets: 0 }]
      const changed = all.map((item) => (item.name === seed.name ? { ...item, packets: item.packets + by } : item))
      return { items: changed.filter((item) => item.packets > 0) }
    }),
}))

window.__candor__?.expose('cart', () => useCart.getState())
