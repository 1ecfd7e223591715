//! A log that keeps its last entries.

use std::collections::VecDeque;

const KEPT_BYTES: usize = 16 << 20;

pub struct Recent<T, const LIMIT: usize> {
    /// Each with its size.
    entries: VecDeque<(T, usize)>,
    bytes: usize,
    pub dropped: usize,
}

impl<T, const LIMIT: usize> Recent<T, LIMIT> {
    pub fn record(&mut self, bytes: usize, entry: T) {
        self.entries.push_back((entry, bytes));
        self.bytes += bytes;
        while self.entries.len() > LIMIT || self.bytes > KEPT_BYTES {
            self.bytes -= self.entries.pop_front().map_or(0, |(_, bytes)| bytes);
            self.dropped += 1;
        }
    }

    pub fn entries(&self) -> impl Iterator<Item = &T> {
        self.entries.iter().map(|(entry, _)| entry)
    }
}

impl<T, const LIMIT: usize> Default for Recent<T, LIMIT> {
    fn default() -> Self {
        Self { entries: VecDeque::new(), bytes: 0, dropped: 0 }
    }
}
