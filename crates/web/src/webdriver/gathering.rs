//! Scenarios that need several remote sessions take turns to collect them. Otherwise each could hold one slot of a
//! full Grid and wait for another.

use std::sync::{Arc, Mutex, Weak};

use candor_core::ports::{Provision, Scenario};
use tokio::sync::{self, OnceCell, OwnedMutexGuard};

use super::NAME;
use crate::lock;

#[derive(Default)]
pub struct Gatherings {
    turn: Arc<sync::Mutex<()>>,
    all: Mutex<Vec<Weak<Gathering>>>,
}

/// Its turn ends when the scenario has all of its sessions, or holds none.
pub struct Gathering {
    scenario: Arc<Scenario>,
    missing: Mutex<usize>,
    turn: OnceCell<Mutex<Option<OwnedMutexGuard<()>>>>,
}

impl Gatherings {
    /// Waits for the scenario's turn, if it needs one.
    pub async fn join(&self, request: &Provision) -> Option<Arc<Gathering>> {
        let interfaces = request.scenario.plan.needs.iter().map(|need| &need.interface);
        let remote: Vec<_> = interfaces.filter(|it| it.adapter == NAME && it.options.contains_key("url")).collect();
        if remote.len() < 2 || remote.iter().all(|it| it.name != request.need.interface.name) {
            return None;
        }
        let gathering = self.of(&request.scenario, remote.len());
        gathering.turn.get_or_init(async || Mutex::new(Some(self.turn.clone().lock_owned().await))).await;
        Some(gathering)
    }

    fn of(&self, scenario: &Arc<Scenario>, sessions: usize) -> Arc<Gathering> {
        let mut all = lock(&self.all);
        all.retain(|gathering| gathering.strong_count() > 0);
        let known = all.iter().filter_map(Weak::upgrade).find(|it| it.scenario.key == scenario.key);
        known.unwrap_or_else(|| {
            let new =
                Arc::new(Gathering { scenario: scenario.clone(), missing: sessions.into(), turn: OnceCell::new() });
            all.push(Arc::downgrade(&new));
            new
        })
    }
}

impl Gathering {
    pub fn count_one(&self) {
        let mut missing = lock(&self.missing);
        *missing = missing.saturating_sub(1);
        if let (0, Some(turn)) = (*missing, self.turn.get()) {
            lock(turn).take();
        }
    }
}
