//! Ending a run early.

use candor_core::result::Mishap;
use tokio::sync::watch;

/// Shared by everything in one run. It only ever escalates.
#[derive(Clone, Debug, Default)]
pub struct Halt(watch::Sender<Option<HaltReason>>);

/// Strongest last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum HaltReason {
    /// Like `FailFast`, because a watch has newer work.
    Superseded,
    /// No more scenarios start, but those that run may finish.
    FailFast,
    Crashed,
    /// Running steps are cut off too. Teardown still runs.
    Interrupted,
    Terminated,
}

impl Halt {
    pub fn raise(&self, reason: HaltReason) {
        self.0.send_modify(|current| *current = (*current).max(Some(reason)));
    }

    pub fn reason(&self) -> Option<HaltReason> {
        *self.0.borrow()
    }

    /// What the run's result must say of it.
    pub fn mishap(&self) -> Option<Mishap> {
        match self.reason()? {
            HaltReason::Superseded | HaltReason::FailFast => None,
            HaltReason::Crashed => Some(Mishap::Crashed),
            HaltReason::Interrupted => Some(Mishap::Interrupted),
            HaltReason::Terminated => Some(Mishap::Terminated),
        }
    }

    pub(crate) fn is_interrupted(&self) -> bool {
        self.reason() >= Some(HaltReason::Interrupted)
    }

    pub async fn interrupted(&self) {
        let _ = self.0.subscribe().wait_for(|reason| *reason >= Some(HaltReason::Interrupted)).await;
    }
}

impl HaltReason {
    /// Why a scenario did not run.
    pub(crate) fn excuse(self) -> &'static str {
        match self {
            Self::Superseded => "a newer change came",
            Self::FailFast => "--fail-fast stopped the run",
            Self::Crashed => "Candor crashed",
            Self::Interrupted | Self::Terminated => "the run was interrupted",
        }
    }
}
