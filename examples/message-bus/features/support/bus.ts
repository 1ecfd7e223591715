// An interface that is not a browser: actors exchange messages on a bus in memory.
import { EventEmitter } from 'node:events'
import { adapter } from 'candor'

const bus = new EventEmitter()

export class Connection {
  readonly received: string[] = []
  private log: string[] = []
  private closers: (() => void)[] = []

  constructor(private readonly actor?: string) {}

  subscribe(topic: string) {
    const receive = (text: string) => {
      this.received.push(text)
      this.log.push(`${this.actor} <- ${topic}: ${text}`)
    }
    bus.on(topic, receive)
    this.closers.push(() => bus.off(topic, receive))
  }

  publish(topic: string, text: string) {
    this.log.push(`${this.actor} -> ${topic}: ${text}`)
    bus.emit(topic, text)
  }

  drainLog() {
    return this.log.splice(0).join('\n')
  }

  close() {
    for (const close of this.closers) close()
  }
}

adapter({
  name: 'memory-bus',
  type: 'bus',
  abilities: ['publish', 'subscribe'],
  provision: ({ subject }) => new Connection(subject),
  release: (connection) => connection.close(),
  capture: {
    'message-log': {
      drains: true,
      take(connection) {
        const log = connection.drainLog()
        return log ? { data: log, mediaType: 'text/plain', extension: 'log', excerpt: log } : undefined
      },
    },
  },
})
