'use strict'
// Attachments and captures, in the form in which Candor stores them.

/** The usual extension, where it is not the media type's last word. @type {Record<string, string>} */
const EXTENSIONS = {
  'text/plain': 'txt',
  'text/uri-list': 'txt',
  'text/x.cucumber.log+plain': 'txt',
  'text/markdown': 'md',
  'text/javascript': 'js',
  'image/jpeg': 'jpg',
  'image/svg+xml': 'svg',
  'application/octet-stream': 'bin',
}

/** @param {import('candor').Evidence} evidence @returns {import('./wire').Evidence} */
function encodeEvidence({ data, mediaType, extension, excerpt }) {
  if (typeof data !== 'string' && !(data instanceof Uint8Array)) throw new TypeError('"data" must be a string or a Buffer')
  mediaType = String(mediaType ?? (typeof data === 'string' ? 'text/plain' : 'application/octet-stream'))
  const essence = mediaType.split(';')[0].trim().toLowerCase()
  extension = String(extension ?? EXTENSIONS[essence] ?? /[a-z0-9]+$/.exec(essence)?.[0] ?? 'bin').replace(/^\./, '')
  if (!/^\w[\w.-]*$/.test(extension)) throw new TypeError(`"${extension}" cannot be the extension of a file`)
  return { base64: Buffer.from(data).toString('base64'), mediaType, extension, excerpt: excerpt?.toString() }
}

module.exports = { encodeEvidence }
