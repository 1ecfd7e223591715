// The worlds talk through events on this object. No listener of the page's hears them, `document.open` keeps ours, and
// it lasts as long as its window, which Firefox can hand from a frame's first, empty document to the next.
const betweenWorlds = /** @type {EventTarget} */ (visualViewport)
