import assert from 'node:assert/strict'
import { step } from 'candor'
import type { Client } from 'pg'

async function borrow(db: Client, title: string, member: string): Promise<boolean> {
  const { rows } = await db.query('select borrow($1, $2) as lent', [title, member])
  return rows[0].lent
}

step('{word} borrows {value}', async ({ db }, member: string, title: string) => {
  assert.ok(await borrow(db, title, member), `no copy of ${title} was left`)
})

step('{word} cannot borrow {value}', async ({ db }, member: string, title: string) => {
  assert.equal(await borrow(db, title, member), false)
})

step('the shelf holds {int} copy/copies of {value}', async ({ db }, copies: number, title: string) => {
  const { rows } = await db.query('select copies from books where title = $1', [title])
  assert.equal(rows[0].copies, copies)
})
