import { createRoot } from 'react-dom/client'
import { SEEDS, euros, totalOf } from './prices.js'
import { useCart } from './store.js'

function Shop() {
  const { items, change } = useCart()
  return (
    <main>
      <h1>Seed shop</h1>
      {SEEDS.map((seed) => (
        <button key={seed.name} onClick={() => change(seed, 1)}>
          Add {seed.name}
        </button>
      ))}
      <ul>
        {items.map((item) => (
          <li key={item.name}>
            {item.packets} × {item.name} <button onClick={() => change(item, -1)}>Remove one</button>
          </li>
        ))}
      </ul>
      <p>Total: {euros(totalOf(items))}</p>
    </main>
  )
}

createRoot(document.getElementById('root')).render(<Shop />)
