// A members' club that texts with Twilio's client and mails with Nodemailer. It knows nothing of Candor.
import { randomInt, randomUUID } from 'node:crypto'
import { createServer } from 'node:http'
import { text } from 'node:stream/consumers'
import nodemailer from 'nodemailer'
import twilio from 'twilio'

const origin = `http://127.0.0.1:${process.argv[2]}`
const mailer = nodemailer.createTransport(process.env.SMTP_URL)
const sms = twilio(`AC${'0'.repeat(32)}`, 'auth-token')
sms.api.baseUrl = process.env.TWILIO_URL

/** @type {Map<string, { phone: string, password?: string, code?: string }>} */
const members = new Map()
/** @type {Set<string>} */
const tokens = new Set()

const WELCOME = '<h1>Welcome back</h1>'

/** @param {string} [notice] */
const signIn = (notice = '') => `<h1>The Club</h1><p role="status">${notice}</p>
  <form method="post" action="/sign-in">
    <p><label>Email <input name="email"></label> <label>Password <input name="password" type="password"></label></p>
    <button>Sign in</button>
    <button formaction="/link">Email me a link</button>
    <button formaction="/code">Text me a reset code</button>
  </form>`

const RESET = `<h1>Check your phone</h1>
  <form method="post" action="/reset">
    <label>Code <input name="code"></label> <label>New password <input name="password" type="password"></label>
    <button>Change password</button>
  </form>`

/** @type {Record<string, (fields: Record<string, string>) => string | Promise<string>>} */
const pages = {
  '/': () => signIn(),
  '/sign-in': ({ email, password }) => (password && members.get(email)?.password === password ? WELCOME : signIn('Try again')),
  '/enter': ({ token }) => (tokens.delete(token) ? WELCOME : signIn('That link has expired')),

  async '/link'({ email }) {
    if (members.has(email)) {
      const token = randomUUID()
      tokens.add(token)
      const html = `<a href="${origin}/enter?via=email&amp;token=${token}">Come in</a>`
      await mailer.sendMail({ from: 'club@example.com', to: email, subject: 'Your link', html })
    }
    return signIn('Check your inbox')
  },

  async '/code'({ email }) {
    const member = members.get(email)
    if (member) {
      member.code = String(randomInt(100_000, 1_000_000))
      await sms.messages.create({ from: '+15550100001', to: member.phone, body: `Your club code is ${member.code}` })
    }
    return RESET
  },

  '/reset'({ code, password }) {
    const member = [...members.values()].find((each) => each.code && each.code === code)
    if (!member) return signIn('That code is wrong')
    Object.assign(member, { password, code: undefined })
    return signIn('Your password has been changed')
  },
}

createServer(async (request, response) => {
  const { pathname, search } = new URL(request.url ?? '/', origin)
  const body = await text(request)
  if (pathname === '/api/members') {
    const { email, phone } = JSON.parse(body)
    members.set(email, { phone })
    return response.writeHead(201).end()
  }
  const page = await pages[pathname]?.(Object.fromEntries(new URLSearchParams(body || search)))
  response.writeHead(page ? 200 : 404, { 'content-type': 'text/html; charset=utf-8' })
  response.end(`<!doctype html><html lang="en"><title>The Club</title>${page ?? 'Not found'}`)
}).listen(Number(process.argv[2]), '127.0.0.1')
