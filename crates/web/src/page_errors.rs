//! The uncaught errors of a subject's pages, from one step to the next.

use candor_core::ports::Notice;

use crate::options::{Options, PageErrors};

/// A page that throws on every frame would otherwise bury its step.
const PER_STEP: usize = 20;

/// Each with the browser's number for it, if it gives one.
#[derive(Default)]
pub struct Uncaught(Vec<(Option<u64>, String)>);

impl Uncaught {
    pub fn note(&mut self, id: Option<u64>, message: &str, options: &Options) {
        let is_new = self.0.len() < PER_STEP && self.0.iter().all(|(_, known)| known != message);
        if is_new && !options.ignore_page_errors.any_matches(message) {
            self.0.push((id, message.to_owned()));
        }
    }

    /// For a rejected promise that was handled after all.
    pub fn revoke(&mut self, id: u64) {
        self.0.retain(|(own, _)| *own != Some(id));
    }

    pub fn take(&mut self, options: &Options) -> Vec<Notice> {
        let fails = options.page_errors == PageErrors::Fail;
        self.0.drain(..).map(|(_, message)| Notice { message, fails }).collect()
    }
}
