const $ = (selector) => document.querySelector(selector)
let closed = 0

async function call(method, query, body) {
  const response = await fetch(`/api/tickets?${new URLSearchParams(query)}`, { method, body: JSON.stringify(body) })
  const tickets = await response.json()
  $('tbody').replaceChildren(...tickets.map(row))
}

function row({ title, priority }) {
  const line = document.createElement('tr')
  line.dataset.testid = 'ticket'
  const close = Object.assign(document.createElement('button'), { textContent: 'Close' })
  close.onclick = async () => {
    await call('DELETE', { title })
    $('[role=status]').textContent = `Closed ${++closed} ticket(s)`
  }
  for (const content of [title, priority, close]) line.insertCell().append(content)
  return line
}

function onSubmit(form, handle) {
  form.onsubmit = (event) => {
    event.preventDefault()
    handle(Object.fromEntries(new FormData(form)))
  }
}

onSubmit($('#open'), (ticket) => call('POST', {}, ticket))
onSubmit($('#find'), (query) => call('GET', query))
call('GET', {})
