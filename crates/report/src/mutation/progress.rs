//! How far a mutation run is, on standard error: one line that is redrawn on a terminal, or a line now and then in a log.

use std::{
    io::{self, IsTerminal, Write},
    time::{Duration, Instant},
};

use candor_core::mutation::result::{MutantResult, MutantStatus, Score};

use super::{counts, mark};
use crate::{
    ConsoleOptions,
    console::screen::{NO_WRAP, WRAP},
    page::Page,
    text::duration,
};

const CLEAR: &str = "\r\x1b[K";
const BETWEEN_LOG_LINES: Duration = Duration::from_secs(15);
const ENOUGH_TO_ESTIMATE: usize = 3;

/// Clears its line when dropped.
pub struct MutationProgress {
    options: ConsoleOptions,
    total: usize,
    score: Score,
    started: Instant,
    logged: Instant,
}

impl MutationProgress {
    pub fn new(options: &ConsoleOptions, total: usize) -> Self {
        let live = options.live && !options.quiet_when_json && io::stderr().is_terminal();
        let (options, now) = (ConsoleOptions { live, ..options.clone() }, Instant::now());
        let mut progress = Self { options, total, score: Score::default(), started: now, logged: now };
        progress.show();
        progress
    }

    pub fn judged(&mut self, mutant: &MutantResult) {
        self.score.add(mutant.status);
        self.show();
    }

    fn show(&mut self) {
        let line = line(&self.score, self.total, self.started.elapsed(), self.options.colour);
        // Progress that cannot be shown is no loss.
        if self.options.live {
            let _ = write!(io::stderr(), "{CLEAR}{NO_WRAP}{line}{WRAP}");
        } else if !self.options.quiet_when_json && self.logged.elapsed() >= BETWEEN_LOG_LINES {
            self.logged = Instant::now();
            let _ = writeln!(io::stderr(), "{line}");
        }
    }
}

impl Drop for MutationProgress {
    fn drop(&mut self) {
        if self.options.live {
            let _ = write!(io::stderr(), "{CLEAR}");
        }
    }
}

fn line(score: &Score, total: usize, elapsed: Duration, colour: bool) -> String {
    let (done, mut page) = (score.judged() + score.pending, Page::new(colour));
    page.bar(done, total).plain(" mutants");
    for (status, _, phrase) in counts(score).filter(|it| it.0 != MutantStatus::Pending) {
        page.dim(" · ").put(mark(status).0, phrase);
    }
    // A mutant that no scenario reaches takes no time, and says nothing of the others.
    let timed = score.judged() - score.not_covered;
    if timed >= ENOUGH_TO_ESTIMATE && done < total {
        let seconds = (elapsed.as_secs_f64() / timed as f64 * (total - done) as f64).ceil();
        page.dim(format!(" · about {} left", duration(seconds * 1000.0).replace(".0 s", " s")));
    }
    page.text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_estimate_rests_on_the_mutants_that_ran() {
        let score = Score { killed: 3, survived: 1, not_covered: 6, ..Score::default() };
        let line = line(&score, 20, Duration::from_secs(8), false);
        assert!(line.ends_with("10/20 mutants · 3 killed · 1 survived · 6 not covered · about 20 s left"), "{line}");
    }
}
