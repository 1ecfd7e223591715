//! What mutants send to their servers that may change data, which those tried at the same time would then see.

use std::{
    collections::HashSet,
    sync::{
        Mutex,
        atomic::{AtomicU64, Ordering},
    },
};

use candor_sys::lock;
use url::{Position, Url};

#[derive(Debug, Default)]
pub struct Writes {
    /// The shapes of the addresses that the baseline reads.
    usual: Mutex<HashSet<String>>,
    count: AtomicU64,
    /// Runs that have written and not yet ended. A server may be at work on that for as long as they last.
    writers: AtomicU64,
}

/// How things stood when a run began.
pub struct Outset {
    count: u64,
    writers: u64,
}

impl Writes {
    pub fn note_usual(&self, url: &Url) {
        lock(&self.usual).insert(shape(url));
    }

    /// Even a `GET` may, if the whole app never asks for it.
    pub fn may_write(&self, method: &str, url: &Url) -> bool {
        method != "OPTIONS" && !(matches!(method, "GET" | "HEAD") && lock(&self.usual).contains(&shape(url)))
    }

    pub fn add(&self, is_first_of_run: bool) {
        self.count.fetch_add(1, Ordering::Relaxed);
        self.writers.fetch_add(is_first_of_run.into(), Ordering::Relaxed);
    }

    pub fn begin(&self) -> Outset {
        Outset { count: self.count.load(Ordering::Relaxed), writers: self.writers.load(Ordering::Relaxed) }
    }

    /// Says whether any other run was writing meanwhile.
    pub fn end(&self, outset: Outset, own: u64) -> bool {
        self.writers.fetch_sub((own > 0).into(), Ordering::Relaxed);
        outset.writers > 0 || self.count.load(Ordering::Relaxed) - outset.count > own
    }
}

/// Without the ids and times, which differ from run to run.
fn shape(url: &Url) -> String {
    let parts = url[Position::BeforePath..Position::AfterQuery].split_inclusive(['/', '?', '&', '=']);
    parts.map(|part| if part.contains(|c: char| c.is_ascii_digit()) { "*" } else { part }).collect()
}
