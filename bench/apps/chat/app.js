const $ = (selector) => document.querySelector(selector)
const endpoint = `/events${location.search}`
const send = (event) => fetch(endpoint, { method: 'POST', body: JSON.stringify({ ...event, from: sessionStorage.name }) })

const show = {
  joined({ from }) {
    $('ol').append(Object.assign(document.createElement('li'), { textContent: `${from} joined` }))
  },
  said({ from, text, id }) {
    const item = $('template').content.firstChild.cloneNode(true)
    item.id = id
    item.querySelector('b').textContent = from
    item.querySelector('span').textContent = text
    item.querySelector('button').onclick = () => send({ kind: 'liked', id })
    $('ol').append(item)
  },
  liked({ from, id }) {
    document.getElementById(id).querySelector('small').textContent = `Liked by ${from}`
  },
}

function enter() {
  $('#join').hidden = true
  $('main').hidden = false
  new EventSource(endpoint).onmessage = ({ data }) => {
    const event = JSON.parse(data)
    show[event.kind](event)
  }
}

$('#join').onsubmit = (event) => {
  event.preventDefault()
  sessionStorage.name = $('#name').value
  enter()
  send({ kind: 'joined' })
}
$('#say').onsubmit = (event) => {
  event.preventDefault()
  send({ kind: 'said', id: crypto.randomUUID(), text: $('#text').value })
  event.target.reset()
}
if (sessionStorage.name) enter()
else $('#join').hidden = false
