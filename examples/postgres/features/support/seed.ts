import { readFileSync } from 'node:fs'
import { hook } from 'candor'
import pg from 'pg'

hook({
  name: 'library',
  requiresSerial: true,
  provides: ['popular'],
  async before({ group }) {
    const db = new pg.Client(group?.data)
    await db.connect()
    await db.query('drop schema public cascade; create schema public')
    await db.query(readFileSync('schema.sql', 'utf8'))
    await db.query('insert into books values ($1, 2), ($2, 1)', ['Moby-Dick', 'Middlemarch'])
    return { db, popular: 'Moby-Dick' }
  },
  async after({ ctx }) {
    await ctx.db.end()
  },
})
