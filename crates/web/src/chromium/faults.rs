//! What the browser's failures mean to a user.

use candor_core::fault::Fault;

use super::connection::{End, Unanswered};

impl From<Unanswered> for Fault {
    fn from(unanswered: Unanswered) -> Self {
        match unanswered {
            Unanswered::Refused(reason) => Self::no_answer(format!("the browser refused a command: {reason}")),
            Unanswered::Ended(end) => end.into(),
        }
    }
}

impl From<End> for Fault {
    fn from(end: End) -> Self {
        const MEMORY: &str =
            "If nothing killed it on purpose, it may have run out of memory: try a lower `max-parallel`.";
        match end {
            End::Detached => Self::wrong("the window has closed")
                .remedy("If it is meant to, continue with the step `switches to the next window`."),
            End::Crashed => Self::no_answer("the page crashed").remedy(MEMORY),
            End::BrowserGone => Self::no_answer("the browser died").remedy(MEMORY),
        }
    }
}

pub fn crashed() -> Fault {
    End::Crashed.into()
}
