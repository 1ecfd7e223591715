// Attached files. Each is decoded only when it comes into view or is opened.

const viewer = /** @type {HTMLDialogElement} */ (byId('viewer'))
const save = /** @type {HTMLAnchorElement} */ (byId('save'))
// The files stand at the end of the page, which can be used before they have all arrived.
const arrived = new Promise((resolve) => document.addEventListener('DOMContentLoaded', resolve))
/** @type {HTMLElement[]} */
let reel = []
let position = 0

/** @param {HTMLElement} button */
async function base64Of(button) {
  const id = `f${button.dataset.file}`
  if (!document.getElementById(id)?.nextSibling) await arrived
  return byId(id).textContent ?? ''
}

/**
 * Pictures are data addresses, and all else is shown as text or saved, so no file ever runs as a page.
 * @param {HTMLElement} button
 */
const pictureOf = async (button) => `data:${button.dataset.type};base64,${await base64Of(button)}`

/** @param {HTMLElement} button @param {Blob} blob */
async function contentOf(button, blob) {
  const type = button.dataset.type ?? ''
  if (type.startsWith('image/')) {
    return Object.assign(new Image(), { src: await pictureOf(button), alt: button.dataset.caption })
  }
  if (type.startsWith('video/')) return Object.assign(document.createElement('video'), { src: save.href, controls: true })
  const text = type === 'text' ? await blob.text() : 'This kind of file cannot be shown here. Save it to open it.'
  return Object.assign(document.createElement('pre'), { textContent: text })
}

/** @param {number} index */
async function show(index) {
  const button = reel[index]
  if (!button) return
  position = index
  const bytes = Uint8Array.from(atob(await base64Of(button)), (character) => character.charCodeAt(0))
  const blob = new Blob([bytes], { type: 'application/octet-stream' })
  URL.revokeObjectURL(save.href)
  Object.assign(save, { href: URL.createObjectURL(blob), download: button.dataset.name })
  const content = await contentOf(button, blob)
  if (reel[position] !== button) return
  byId('caption').textContent = button.dataset.caption ?? ''
  byId('viewed').replaceChildren(content)
  if (!viewer.open) viewer.showModal()
}

/** @param {HTMLElement} button */
function view(button) {
  const alike = button.matches('.frame') ? '.frame' : '[data-file]:not(.frame)'
  reel = /** @type {HTMLElement[]} */ ([...(button.closest('.scenario')?.querySelectorAll(alike) ?? [])])
  reel.sort((one, other) => Number(one.dataset.order ?? 0) - Number(other.dataset.order ?? 0))
  void show(reel.indexOf(button))
}

const nearView = new IntersectionObserver(
  async (entries) => {
    for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
      nearView.unobserve(target)
      const image = /** @type {HTMLImageElement} */ (target.firstElementChild)
      image.src = await pictureOf(/** @type {HTMLElement} */ (target))
    }
  },
  { rootMargin: '400px' },
)

/** @param {ParentNode} within */
function watchFrames(within) {
  for (const frame of within.querySelectorAll('.frame:has(img:not([src]))')) nearView.observe(frame)
  // The last picture is the one nearest to the failure.
  for (const film of within.querySelectorAll('#failures .film')) film.scrollLeft = film.scrollWidth
}

watchFrames(document)
document.addEventListener('toggle', ({ target }) => target instanceof Element && watchFrames(target), true)
document.addEventListener('click', ({ target }) => {
  const button = target instanceof Element && target.closest('[data-file]')
  if (button instanceof HTMLElement) view(button)
  else if (target === viewer) viewer.close()
})
byId('previous').addEventListener('click', () => show(position - 1))
byId('next').addEventListener('click', () => show(position + 1))
viewer.addEventListener('keydown', ({ key }) => {
  if (key === 'ArrowLeft') void show(position - 1)
  if (key === 'ArrowRight') void show(position + 1)
})
