//! A mutant on its way through the scenarios.

use std::{sync::Arc, time::Instant};

use candor_core::mutation::{
    judge::{Case, Finding},
    result::MutantResult,
};
use candor_engine::Halt;

use super::{
    tamperer::Armed,
    witness::{Court, Hearsay, Witness},
};

const NEVER_DIFFERS: &str = "no scenario gives it values that tell the two apart";

pub struct Docket {
    pub armed: Arc<Armed>,
    pub case: Case,
    /// The witnesses that have yet to be heard, in order.
    pub unheard: Vec<usize>,
    /// A witness that must be heard again while nothing else runs.
    pub hearsay: Option<(usize, Hearsay)>,
}

impl Docket {
    /// Where the mutant would never have changed a value, the baseline was already a run with it.
    pub fn take_baseline(&mut self, witnesses: &[Witness]) {
        let Self { armed, case, unheard, .. } = self;
        let is_same =
            |it: &mut usize| armed.mutant.edit.is_some() && !witnesses[*it].infected.contains(&armed.mutant.id);
        unheard.extract_if(.., is_same).for_each(|witness| case.take(witness, Finding::Passed));
        if unheard.is_empty() {
            case.close();
            case.result.reason = (!case.result.passed.is_empty()).then(|| NEVER_DIFFERS.to_owned());
        }
    }

    pub fn take_verdict(&mut self, twin: MutantResult) {
        self.case.result = MutantResult { mutant: self.armed.mutant.clone(), duration_ms: 0.0, ..twin };
    }

    pub fn is_due(&self, group: usize, witnesses: &[Witness]) -> bool {
        self.case.is_open() && self.unheard.iter().any(|&witness| witnesses[witness].group == group)
    }

    /// Goes on until it is decided, the group has had its say, or there is hearsay. Says whether it is closed.
    pub async fn hear_group(&mut self, court: &Court<'_>, group: usize, witnesses: &[Witness], halt: &Halt) -> bool {
        while self.case.is_open()
            && let Some(next) = self.unheard.iter().position(|&witness| witnesses[witness].group == group)
        {
            let (began, witness) = (Instant::now(), &witnesses[self.unheard.remove(next)]);
            let heard = court.hear(witness, &self.armed).await;
            self.spend(began);
            match heard {
                _ if halt.reason().is_some() => return false,
                Ok(finding) => self.case.take(witness.index, finding),
                Err(hearsay) => {
                    self.hearsay = Some((witness.index, hearsay));
                    return false;
                }
            }
        }
        self.close_if_done()
    }

    /// Nothing else may run meanwhile. Says whether that has closed it.
    pub async fn hear_alone(&mut self, court: &Court<'_>, witnesses: &[Witness], halt: &Halt) -> bool {
        let Some((witness, hearsay)) = self.hearsay.take() else { return false };
        let began = Instant::now();
        let finding = court.hear_alone(&witnesses[witness], &self.armed, hearsay).await;
        self.spend(began);
        if halt.reason().is_some() {
            return false;
        }
        self.case.take(witness, finding);
        self.close_if_done()
    }

    fn spend(&mut self, began: Instant) {
        self.case.result.duration_ms += began.elapsed().as_secs_f64() * 1000.0;
    }

    fn close_if_done(&mut self) -> bool {
        let is_done = !self.case.is_open() || self.unheard.is_empty();
        if is_done {
            self.case.close();
        }
        is_done
    }
}
