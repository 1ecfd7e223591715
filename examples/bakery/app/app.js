import { BAKES } from './bakes.js'

const $ = (selector, root = document) => root.querySelector(selector)
const euros = (cents) => `€${(cents / 100).toFixed(2)}`
const state = JSON.parse(localStorage.getItem('crumb')) ?? { basket: [], orders: [] }

function update(changes, status = '') {
  localStorage.setItem('crumb', JSON.stringify(Object.assign(state, changes)))
  $('#status').textContent = status
  drawSidebar()
}

function drawMenu() {
  const word = $('#search').value.toLowerCase()
  const shown = BAKES.filter(({ name, vegan }) => name.toLowerCase().includes(word) && (vegan || !$('#vegan').checked))
  $('#menu').replaceChildren(...shown.map(card))
}

function card({ name, cents, colour, crust, cuts }) {
  const article = $('#bake').content.firstElementChild.cloneNode(true)
  article.style.setProperty('--crust', colour)
  $('.crust', article).setAttribute('d', crust)
  $('.cuts', article).setAttribute('d', cuts)
  $('h3', article).textContent = name
  $('.price', article).textContent = euros(cents)
  $('button', article).onclick = () => update({ basket: [...state.basket, { name, cents }] })
  return article
}

function drawSidebar() {
  const { basket, orders } = state
  const total = basket.reduce((sum, { cents }) => sum + cents, 0)
  const remove = (bake) => update({ basket: basket.filter((other) => other !== bake) })
  const cancel = (order) => update({ orders: orders.filter((other) => other !== order) }, `Order ${order.number} is cancelled.`)
  $('#basket').replaceChildren(...basket.map((bake) => line(bake.name, 'Remove', () => remove(bake))))
  $('#orders').replaceChildren(...orders.map((order) => line(`${order.number} for ${order.name}`, 'Cancel', () => cancel(order))))
  $('#total').textContent = basket.length ? `Total ${euros(total)}` : 'Your basket is empty.'
  $('#check-out').disabled = basket.length === 0
  $('#history').hidden = orders.length === 0
}

function line(text, action, onclick) {
  const item = document.createElement('li')
  item.append(text, Object.assign(document.createElement('button'), { textContent: action, onclick }))
  return item
}

function placeOrder(event) {
  event.preventDefault()
  const order = { number: 1000 + Math.floor(Math.random() * 9000), name: $('#name').value.trim() }
  $('#problem').hidden = order.name !== ''
  if (order.name === '') return
  $('dialog').close()
  update({ basket: [], orders: [...state.orders, order] }, `Order ${order.number} is ready at ${$('#time').value}.`)
}

$('search').oninput = drawMenu
$('#check-out').onclick = () => $('dialog').showModal()
$('form').onsubmit = placeOrder
drawMenu()
drawSidebar()
