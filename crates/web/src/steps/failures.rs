//! What keeps an actor from going on, and how that is worded.

use candor_core::{fault::Fault, ports::Sign};

use super::actor::{Actor, Unmet};
use crate::driver::Dialog;

impl Actor<'_> {
    pub fn require_opened(&self) -> Result<(), Fault> {
        if self.session.has_opened() {
            return Ok(());
        }
        let others: Vec<_> = self.everyone().filter(|other| other.session.has_opened()).map(|it| it.name).collect();
        let (has, opens) = if self.name == "I" { ("have", "open") } else { ("has", "opens") };
        let fault = Fault::wrong(format!("{} {has} opened no page", self.name));
        let remedy = format!("begin with: {} {opens} the browser to '/'", self.name);
        Err(if others.is_empty() {
            fault.remedy(format!("Each subject has its own browser, so {remedy}"))
        } else {
            fault
                .actual(format!("pages were opened by {}", others.join(", ")))
                .remedy(format!("Check the subject's spelling, or {remedy}"))
        })
    }

    pub fn require_no_dialog(&self) -> Result<(), Fault> {
        self.activity(|now| now.dialog.as_ref().map_or(Ok(()), |dialog| Err(self.blocked_by(dialog))))
    }

    pub(super) fn require_unbroken(&self) -> Result<(), Fault> {
        self.activity(|now| now.broken.clone().map_or(Ok(()), Err))
    }

    pub(super) fn blocked_by(&self, dialog: &Dialog) -> Fault {
        Fault::wrong(format!("a dialog that no step handled is blocking the page of {}", self.name))
            .actual(dialog.to_string())
            .remedy(format!(
                "If it is meant to open, continue with: {0} accepts the alert, or {0} dismisses the alert",
                self.name
            ))
    }

    pub fn fault(&self, unmet: Unmet) -> Fault {
        let is_late = unmet.timed_out && !unmet.is_quiet;
        let since = self.session.last_action().unwrap_or_else(std::time::Instant::now);
        if is_late && self.activity(|now| super::unfinished(now, since).is_some()) {
            self.note_stall();
        }
        let time = if is_late { format!(" within {}", self.call.timing) } else { String::new() };
        let mut fault = Fault::wrong(format!("{} {}{time}", self.name, self.goal.failure)).actual(unmet.actual);
        fault.expected = self.goal.expected.clone();
        fault.remedy = unmet.remedy;
        fault
    }

    fn note_stall(&self) {
        self.call.scenario.plan.trial.iter().for_each(|trial| trial.tamper.hear(Sign::Stalled));
    }

    pub(super) fn unresponsive(&self) -> Fault {
        self.note_stall();
        self.fault(Unmet::late(match self.activity(|now| now.navigating.clone()) {
            Some(address) => format!("the page is still waiting for {address}"),
            None => "the page does not respond: a script may be looping, or the page may keep reloading".into(),
        }))
    }
}
