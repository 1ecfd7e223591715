//! Parts of the console report as plain text, for a test harness to print.

use candor_core::result::{RunInfo, RunResult, ScenarioResult, Source};

use crate::{account::account, console::ending, excerpt::Sources, page::Page, render_diagnostic};

/// The account of one scenario that did not pass.
pub fn render_failure(scenario: &ScenarioResult, info: &RunInfo, sources: &[Source]) -> String {
    let mut page = Page::new(false);
    page.plain(format!("the scenario's status is {}", scenario.status.name())).end();
    account(&mut page, scenario, info, &Sources::new(sources));
    page.text
}

/// A run's diagnostics, its failures and its verdict.
pub fn render_ending(run: &RunResult) -> String {
    let mut page = Page::new(false);
    ending::write(&mut page, run, false);
    run.diagnostics.iter().map(|diagnostic| render_diagnostic(diagnostic, false)).chain([page.text]).collect()
}
