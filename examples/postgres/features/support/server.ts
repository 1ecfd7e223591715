// Starts a PostgreSQL of its own for the run, in a temporary folder, reachable only through a socket there.
import { execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { group } from 'candor'

group({
  label: 'library',
  async start() {
    const folder = mkdtempSync(join(tmpdir(), 'library-'))
    const options = { cwd: folder, env: { ...process.env, LC_ALL: 'C' }, ...owner() }
    if (options.uid) chownSync(folder, options.uid, options.gid)
    execFileSync(program('initdb'), ['-D', 'data', '-U', 'postgres', '-A', 'trust', '-E', 'UTF8', '--no-sync'], options)

    const server = spawn(program('postgres'), ['-D', 'data', '-h', '', '-k', folder, '-p', '5432', '-F'], options)
    const exited = once(server, 'exit')
    await new Promise((resolve, reject) => {
      let log = ''
      server.stderr.on('data', (text) => (log += text).includes('ready to accept connections') && resolve(undefined))
      exited.then(() => reject(new Error(`PostgreSQL exited:\n${log}`)), reject)
    })

    return {
      data: { host: folder, port: 5432, user: 'postgres', database: 'postgres' },
      async stop() {
        server.kill('SIGINT')
        await exited
        rmSync(folder, { recursive: true })
      },
    }
  },
})

/** PostgreSQL refuses to run as root. */
function owner(): { uid: number; gid: number } | { uid?: undefined } {
  if (process.getuid?.() !== 0) return {}
  const id = (flag: string) => Number(execFileSync('id', [flag, 'nobody'], { encoding: 'utf8' }))
  return { uid: id('-u'), gid: id('-g') }
}

/** Debian keeps the server's programs off PATH. */
function program(name: string) {
  const debian = '/usr/lib/postgresql'
  const versions = existsSync(debian) ? readdirSync(debian).sort((a, b) => Number(b) - Number(a)) : []
  return versions.map((version) => join(debian, version, 'bin', name)).find(existsSync) ?? name
}
