import { useEffect, useId, useState, useSyncExternalStore } from 'react'
import { createRoot } from 'react-dom/client'
import './main.css'

const ROOMS = { Kitchen: ['table', 'stool', 'tray', 'board'], Office: ['desk', 'shelf', 'chair', 'lamp'] }
const PRODUCTS = ['Oak', 'Ash', 'Elm', 'Pine', 'Teak', 'Birch'].flatMap((wood, shade) =>
  Object.entries(ROOMS).flatMap(([room, kinds]) =>
    kinds.map((kind, n) => ({ id: `${wood}-${kind}`, name: `${wood} ${kind}`, room, shade, price: 30 * (n + 1) })),
  ),
)

function onHashChange(notify) {
  addEventListener('hashchange', notify)
  return () => removeEventListener('hashchange', notify)
}

function Shop() {
  const route = useSyncExternalStore(onHashChange, () => location.hash.slice(2))
  const [basket, setBasket] = useState(() => JSON.parse(localStorage.basket ?? '{}'))
  useEffect(() => localStorage.setItem('basket', JSON.stringify(basket)), [basket])
  const add = (id, quantity) => setBasket((old) => ({ ...old, [id]: (old[id] ?? 0) + quantity }))
  const product = PRODUCTS.find(({ id }) => id === route)
  return (
    <>
      <nav>
        <a href="#/">Catalogue</a>
        <a href="#/basket">Basket</a>
        <span role="status">{Object.values(basket).reduce((sum, n) => sum + n, 0)} in the basket</span>
      </nav>
      {route === '' && <Catalogue add={add} />}
      {route === 'basket' && <Basket basket={basket} add={add} />}
      {route === 'checkout' && <Checkout onOrder={() => setBasket({})} />}
      {product && <Product product={product} add={add} />}
    </>
  )
}

function Catalogue({ add }) {
  const [search, setSearch] = useState('')
  const [room, setRoom] = useState('Any')
  const shown = PRODUCTS.filter((product) => product.name.includes(search) && ['Any', product.room].includes(room))
  return (
    <main>
      <Field label="Search" value={search} onChange={(event) => setSearch(event.target.value)} />
      <Field label="Room" options={['Any', ...Object.keys(ROOMS)]} value={room} onChange={(event) => setRoom(event.target.value)} />
      <ul>
        {shown.map(({ id, name, price, shade }) => (
          <li key={id} data-testid="product">
            <svg viewBox="0 0 10 4" aria-hidden="true">
              <rect width="10" height="4" rx="0.5" fill={`hsl(30 45% ${35 + shade * 8}%)`} />
            </svg>
            <a href={`#/${id}`}>{name}</a>${price}
            <button onClick={() => add(id, 1)}>Add to basket</button>
          </li>
        ))}
      </ul>
    </main>
  )
}

function Product({ product, add }) {
  const [quantity, setQuantity] = useState('1')
  return (
    <main>
      <h1>{product.name}</h1>
      <Field label="Quantity" type="number" value={quantity} onChange={(event) => setQuantity(event.target.value)} />
      <button onClick={() => add(product.id, Number(quantity))}>Add to basket</button>
    </main>
  )
}

function Basket({ basket, add }) {
  const lines = PRODUCTS.filter(({ id }) => basket[id])
  return (
    <main>
      <table>
        <thead>
          <tr><th>Product</th><th>Quantity</th><th>Action</th></tr>
        </thead>
        <tbody>
          {lines.map(({ id, name }) => (
            <tr key={id} data-testid="line">
              <td>{name}</td>
              <td>{basket[id]}</td>
              <td><button onClick={() => add(id, -basket[id])}>Remove</button></td>
            </tr>
          ))}
        </tbody>
      </table>
      <p data-testid="total">${lines.reduce((sum, { id, price }) => sum + basket[id] * price, 0)}</p>
      <a href="#/checkout">Check out</a>
    </main>
  )
}

function Checkout({ onOrder }) {
  const [order, setOrder] = useState()
  function submit(event) {
    event.preventDefault()
    const form = Object.fromEntries(new FormData(event.target))
    setOrder(form)
    if (form.terms) onOrder()
  }
  if (order?.terms) return <h1>Thank you, {order.name}</h1>
  return (
    <form onSubmit={submit}>
      <Field label="Name" name="name" required />
      <Field label="Email" name="email" type="email" required />
      <Field label="Country" name="country" options={['Chile', 'Japan', 'Norway']} />
      <Field label="I accept the terms" name="terms" type="checkbox" />
      <button>Place order</button>
      {order && <p role="alert">Accept the terms first</p>}
    </form>
  )
}

function Field({ label, options, ...props }) {
  const id = useId()
  return (
    <>
      <label htmlFor={id}>{label}</label>
      {options ? (
        <select id={id} {...props}>{options.map((option) => <option key={option}>{option}</option>)}</select>
      ) : (
        <input id={id} {...props} />
      )}
    </>
  )
}

createRoot(document.getElementById('root')).render(<Shop />)
