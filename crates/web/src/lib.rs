//! The web steps, the in-page script, and the browser drivers.
