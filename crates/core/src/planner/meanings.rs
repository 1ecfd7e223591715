//! Binds each distinct text once, on two threads where there are many.

use std::{
    collections::HashMap,
    sync::{
        Arc, OnceLock,
        atomic::{AtomicBool, Ordering},
    },
    thread,
};

use super::binder::{GroupBinder, Meaning};

/// Fewer are bound in about the time that it takes to start a thread.
const WORTH_A_THREAD: usize = 200;

pub struct Meanings<'a> {
    binder: &'a GroupBinder,
    distinct: Vec<(&'a Arc<str>, OnceLock<Meaning>)>,
    /// For each text given, its index among the distinct ones.
    indexes: Vec<usize>,
}

impl<'a> Meanings<'a> {
    pub fn new(binder: &'a GroupBinder, texts: impl Iterator<Item = &'a Arc<str>> + Clone) -> Self {
        let mut known = HashMap::with_capacity(texts.clone().count());
        let mut distinct = Vec::new();
        let index = |text: &'a Arc<str>| {
            *known.entry(text).or_insert_with(|| {
                distinct.push((text, OnceLock::new()));
                distinct.len() - 1
            })
        };
        let indexes = texts.map(index).collect();
        Self { binder, distinct, indexes }
    }

    /// `work` gets the meaning of each text given, in order. Another thread meanwhile binds them from the far end.
    pub fn read<'m, T>(&'m self, work: impl FnOnce(&mut dyn Iterator<Item = &'m Meaning>) -> T) -> T {
        let is_done = AtomicBool::new(false);
        let help = || {
            for index in (0..self.distinct.len()).rev().take_while(|_| !is_done.load(Ordering::Relaxed)) {
                self.get(index);
            }
        };
        thread::scope(|scope| {
            if self.distinct.len() >= WORTH_A_THREAD {
                // Without the thread it only takes longer.
                let _ = thread::Builder::new().spawn_scoped(scope, help);
            }
            let result = work(&mut self.indexes.iter().map(|&index| self.get(index)));
            is_done.store(true, Ordering::Relaxed);
            result
        })
    }

    pub fn bound(&self) -> impl Iterator<Item = &Meaning> {
        self.distinct.iter().filter_map(|(_, meaning)| meaning.get())
    }

    fn get(&self, index: usize) -> &Meaning {
        let (text, meaning) = &self.distinct[index];
        meaning.get_or_init(|| self.binder.meaning(text))
    }
}
