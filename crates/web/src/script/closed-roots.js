// A person sees what a closed shadow root shows, so in this world it is open. The page's own world finds it closed as ever.

let hasClosedRoots = false

betweenWorlds.addEventListener('candor:closed-root', (event) => {
  const root = /** @type {SubmitEvent} */ (event).submitter?.parentNode
  if (!(root instanceof ShadowRoot)) return
  Object.defineProperty(root.host, 'shadowRoot', { value: root, configurable: true })
  if (!hasClosedRoots) revealSlots()
  hasClosedRoots = true
})

function revealSlots() {
  const slotsByNode = perLook((/** @type {ShadowRoot} */ root) => {
    return new Map([...root.querySelectorAll('slot')].flatMap((slot) => slot.assignedNodes().map((node) => /** @type {const} */ ([node, slot]))))
  })
  for (const { prototype } of [Element, Text]) {
    const open = /** @type {() => HTMLSlotElement | null} */ (Object.getOwnPropertyDescriptor(prototype, 'assignedSlot')?.get)
    Object.defineProperty(prototype, 'assignedSlot', {
      /** @this {Node} */
      get() {
        const root = this.parentElement?.shadowRoot
        return root?.mode === 'closed' ? (slotsByNode(root).get(this) ?? null) : open.call(this)
      },
    })
  }
}

/** An event's own path stops at the host of a closed root. @param {Event} event */
function reachedBy(event) {
  const reached = event.composedPath().find((each) => each instanceof Element) ?? document.documentElement
  if (reached.shadowRoot?.mode !== 'closed') return reached
  const inner = event instanceof MouseEvent ? elementAt({ x: event.clientX, y: event.clientY }) : focusedElement()
  return inner && encloses(reached, inner) ? inner : reached
}
