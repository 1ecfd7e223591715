//! What a person reads when a mutation run ends: what the suite missed, then the score.

use std::collections::{BTreeMap, BTreeSet};

use candor_core::mutation::result::{Diff, LeftOutKind, MutantResult, MutantStatus, MutationResult, Score};

use super::{caveats, counts, evidence, headline, mark, percent, sides};
use crate::{
    ConsoleOptions,
    console::annotations::without_commands,
    page::{Page, Style},
    text::{clipped, counted, duration, first_line},
};

const MOST_DETAILED: usize = 50;
const MOST_LINES: usize = 20;

pub fn render_mutation(result: &MutationResult, options: &ConsoleOptions) -> String {
    let mut page = Page::new(options.colour).whole(options.verbose).width(options.width);
    let mut mutants: Vec<_> = result.mutants.iter().collect();
    mutants.sort_by_key(|it| it.mutant.edit.as_ref().map(|edit| (edit.file.clone(), edit.start)));
    if result.listed {
        mutants.iter().for_each(|mutant| listed(&mut page, mutant));
        page.end();
    } else {
        let section = |page: &mut Page, status, title| detailed(page, result, &mutants, status, title, options.verbose);
        if options.verbose {
            section(&mut page, MutantStatus::Killed, "Killed");
            section(&mut page, MutantStatus::Timeout, "Timed out");
            section(&mut page, MutantStatus::NotCovered, "Not covered");
        } else {
            uncovered(&mut page, &mutants);
        }
        section(&mut page, MutantStatus::Inconclusive, "Inconclusive");
        section(&mut page, MutantStatus::Survived, "Survived");
        by_file(&mut page, &mutants);
    }
    left_out(&mut page, result, options.verbose);
    summary(&mut page, result);
    if options.annotations.is_some() { without_commands(&page.text) } else { page.text }
}

fn listed(page: &mut Page, listed: &MutantResult) {
    heading(page, listed);
    if let Some(Diff { removed, added, .. }) = listed.mutant.edit.as_ref().map(|edit| &edit.diff) {
        let [removed, added] = [removed, added].map(|text| clipped(first_line(text), 40));
        page.plain("  ").put(Style::Red, removed).dim(" → ").put(Style::Green, added);
    }
    page.end();
}

fn heading(page: &mut Page, judged: &MutantResult) {
    if let Some(edit) = &judged.mutant.edit {
        page.put(Style::Cyan, format!("{}:{}:{}", edit.file, edit.line, edit.column)).plain("  ");
    }
    page.plain(&judged.mutant.description).dim(format!("  {}", judged.mutant.id));
}

fn detailed(
    page: &mut Page,
    result: &MutationResult,
    all: &[&MutantResult],
    status: MutantStatus,
    title: &str,
    whole: bool,
) {
    let mutants: Vec<_> = all.iter().filter(|it| it.status == status).collect();
    if mutants.is_empty() {
        return;
    }
    page.put(Style::Bold, title).end().end();
    let (most, (style, sign)) = (if whole { usize::MAX } else { MOST_DETAILED }, mark(status));
    for judged in mutants.iter().take(most) {
        page.put(style, format!("  {sign} "));
        heading(page, judged);
        page.end();
        judged.mutant.edit.iter().for_each(|edit| diff(page, &edit.diff));
        for (label, text) in evidence(judged, &result.scenarios, whole) {
            page.field(label, Style::Plain, &text);
        }
        page.end();
    }
    if mutants.len() > most {
        page.dim(format!("  … {} more; -v and --html show them", mutants.len() - most)).end().end();
    }
}

fn diff(page: &mut Page, diff: &Diff) {
    for (sign, [before, changed, after]) in sides(diff) {
        let style = if sign == '-' { Style::Red } else { Style::Green };
        page.put(style, format!("    {sign} ")).plain(before);
        for (index, line) in changed.split('\n').enumerate() {
            if index > 0 {
                page.end().put(style, format!("    {sign} "));
            }
            page.put(style, line);
        }
        page.plain(after).end();
    }
}

/// Code that no scenario runs needs a scenario, not a diff, so only its lines are given.
fn uncovered(page: &mut Page, mutants: &[&MutantResult]) {
    let mut places = BTreeMap::<&str, BTreeSet<u32>>::new();
    for it in mutants.iter().filter(|it| it.status == MutantStatus::NotCovered).map(|it| &it.mutant) {
        let lines = places.entry(it.edit.as_ref().map_or(it.description.as_str(), |edit| &edit.file)).or_default();
        lines.extend(it.edit.as_ref().map(|edit| edit.line));
    }
    if places.is_empty() {
        return;
    }
    page.put(Style::Bold, "Not covered").end().end();
    for (name, lines) in places {
        let (style, sign) = mark(MutantStatus::NotCovered);
        page.put(style, format!("  {sign} ")).put(Style::Cyan, name);
        if !lines.is_empty() {
            let numbers: Vec<_> = lines.iter().take(MOST_LINES).map(u32::to_string).collect();
            let (plural, rest) =
                (if lines.len() > 1 { "s" } else { "" }, if lines.len() > MOST_LINES { ", …" } else { "" });
            page.plain(format!("  line{plural} {}{rest}", numbers.join(", ")));
        }
        page.end();
    }
    page.end();
}

fn by_file(page: &mut Page, mutants: &[&MutantResult]) {
    let mut files = BTreeMap::<&str, Score>::new();
    for judged in mutants {
        judged.mutant.edit.iter().for_each(|edit| files.entry(&edit.file).or_default().add(judged.status));
    }
    if files.len() < 2 {
        return;
    }
    for (file, score) in files {
        page.plain(format!("{:>8}  ", percent(&score).unwrap_or_default())).put(Style::Cyan, file);
        page.dim(format!("  {} of {}", score.detected(), score.judged())).end();
    }
    page.end();
}

fn left_out(page: &mut Page, result: &MutationResult, whole: bool) {
    let (shown, libraries): (Vec<_>, Vec<_>) =
        result.left_out.iter().partition(|it| whole || result.listed || it.kind != LeftOutKind::Library);
    for script in shown {
        let style = if script.kind == LeftOutKind::Library { Style::Dim } else { Style::Yellow };
        page.put(style, "Left out: ").put(Style::Cyan, &script.file).plain(format!(": {}", script.reason)).end();
    }
    if !libraries.is_empty() {
        page.dim(format!("Left out: {} of libraries; -v lists them", counted(libraries.len(), "script"))).end();
    }
    if !result.left_out.is_empty() {
        page.end();
    }
}

fn summary(page: &mut Page, result: &MutationResult) {
    page.put(if result.exit_code == 0 { Style::Bold } else { Style::Red }, headline(result));
    if !result.listed {
        for (index, (status, _, phrase)) in counts(&result.score).enumerate() {
            page.plain(if index == 0 { ": " } else { ", " }).put(mark(status).0, phrase);
        }
    }
    page.dim(format!(" · {} · seed {}", duration(result.duration_ms), result.seed));
    for caveat in caveats(result) {
        page.dim(" · ").put(Style::Yellow, caveat);
    }
    page.end();
}
