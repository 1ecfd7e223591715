//! The reports of a mutation run.

mod console;
mod html;
mod progress;
mod schema;

use std::io::{self, BufWriter, Write};

use candor_core::mutation::result::{Diff, MutantResult, MutantStatus, MutationResult, Score, Witness};
use serde::Serialize;

pub use self::{
    console::render_mutation, html::write_mutation_html, progress::MutationProgress, schema::write_mutation_schema,
};
use crate::{json::write_line, page::Style, text::counted};

const MOST_SCENARIOS: usize = 3;

pub fn write_mutation_json(result: &MutationResult, out: &mut dyn Write) -> io::Result<()> {
    write_document(result, out)
}

fn write_document(document: &impl Serialize, out: &mut dyn Write) -> io::Result<()> {
    let mut out = BufWriter::new(out);
    write_line(&mut out, document)?;
    out.flush()
}

/// Marks differ in shape, so colour is never the only sign.
fn mark(status: MutantStatus) -> (Style, &'static str) {
    match status {
        MutantStatus::Killed => (Style::Green, "✓"),
        MutantStatus::Timeout => (Style::Green, "∞"),
        MutantStatus::Survived => (Style::Red, "✗"),
        MutantStatus::NotCovered => (Style::Yellow, "○"),
        MutantStatus::Inconclusive => (Style::Magenta, "?"),
        MutantStatus::Pending => (Style::Dim, "-"),
    }
}

/// Each status that occurs, with its count and a phrase for both.
fn counts(score: &Score) -> impl Iterator<Item = (MutantStatus, usize, String)> + use<> {
    let all = [
        (MutantStatus::Killed, score.killed, "killed"),
        (MutantStatus::Timeout, score.timeout, "timed out"),
        (MutantStatus::Survived, score.survived, "survived"),
        (MutantStatus::NotCovered, score.not_covered, "not covered"),
        (MutantStatus::Inconclusive, score.inconclusive, "inconclusive"),
        (MutantStatus::Pending, score.pending, "not judged"),
    ];
    all.into_iter().filter(|it| it.1 > 0).map(|(status, count, words)| (status, count, format!("{count} {words}")))
}

/// Rounded down, so that a score never looks as if it met a minimum that it missed.
fn percent(score: &Score) -> Option<String> {
    let tenths = (score.detected() * 1000).checked_div(score.judged())?;
    Some(format!("{}%", tenths as f64 / 10.0))
}

fn headline(result: &MutationResult) -> String {
    match percent(&result.score) {
        _ if result.listed => format!("{}, not judged", counted(result.mutants.len(), "mutant")),
        Some(percent) => format!("Mutation score {percent}"),
        None => "No mutant was judged".to_owned(),
    }
}

/// What keeps the score from speaking for the whole app, or from being enough.
fn caveats(result: &MutationResult) -> Vec<String> {
    let below = result.min_score.filter(|&least| result.score.is_below(least));
    let shard = result.shard.as_ref().map(|shard| format!("shard {} of {}", shard.index, shard.count));
    let partial = result.partial.as_ref().map(|why| format!("partial: {why}"));
    let unfinished = (!result.listed && result.score.pending > 0).then(|| "ended early".to_owned());
    [below.map(|least| format!("below the minimum of {least}%")), shard, partial, unfinished]
        .into_iter()
        .flatten()
        .collect()
}

/// The lines of a diff without their common indent, as three texts: before, within and after the change.
/// A statement that is removed whole has no second side.
fn sides(diff: &Diff) -> Vec<(char, [String; 3])> {
    let before = diff.before.trim_start();
    let indent = format!("\n{}", &diff.before[..diff.before.len() - before.len()]);
    let side = |sign, changed: &str| {
        let changed = changed.replace(&indent, "\n").replace('\t', "  ");
        (sign, [before.to_owned(), changed, diff.after.trim_end().to_owned()])
    };
    let is_gone = matches!([before, &diff.added, &diff.after].concat().trim(), "" | ";");
    [Some(side('-', &diff.removed)), (!is_gone).then(|| side('+', &diff.added))].into_iter().flatten().collect()
}

/// Labelled lines on what became of a mutant.
fn evidence(judged: &MutantResult, scenarios: &[Witness], whole: bool) -> Vec<(&'static str, String)> {
    let named = |index: &usize| scenarios.get(*index).map(|it| format!("{}  {}", it.name, it.place));
    let most = if whole { usize::MAX } else { MOST_SCENARIOS };
    let mut passed: Vec<_> = judged.passed.iter().take(most).filter_map(named).collect();
    passed
        .extend(judged.passed.len().checked_sub(most).filter(|&more| more > 0).map(|more| format!("and {more} more")));
    let mut lines = vec![];
    match &judged.killed_by {
        Some(kill) => {
            lines.push(("killed by", named(&kill.scenario).unwrap_or_default()));
            lines.push(("at", format!("{}  {}", kill.step, kill.place)));
        }
        None => lines.push(("passed", passed.join("\n"))),
    }
    lines.push(("why", judged.reason.clone().unwrap_or_default()));
    lines.retain(|(_, text)| !text.is_empty());
    lines
}
