import { step } from 'candor'

step('{subject} subscribes to {value}', { interface: 'bus', needs: ['subscribe'] }, (ctx, _actor, topic: string) => {
  ctx.bus.subscribe(topic)
})

step('{subject} publishes {value} to {value}', { interface: 'bus', needs: ['publish'] }, (ctx, _actor, text: string, topic: string) => {
  ctx.bus.publish(topic, text)
})

step('{subject} receives {value}', { interface: 'bus', class: 'assertion' }, async (ctx, _actor, text: string) => {
  await ctx.pollUntil(() => ctx.bus.received.includes(text), { description: `the arrival of "${text}"` })
})
