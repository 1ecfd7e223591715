//! One HTML file, with no script, that shows each mutant under its line of source.

use std::{
    collections::{BTreeMap, HashMap},
    io::{self, Write},
};

use candor_core::mutation::result::{LeftOutKind, MutantResult, MutantStatus, MutationResult, Score, Witness};
use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::{caveats, counts, evidence, headline, mark, percent, sides};
use crate::{
    render_diagnostic,
    text::{clipped, counted, date, duration, harmless, harmless_lines},
};

const STYLE: &str = concat!(include_str!("../../assets/page.css"), include_str!("../../assets/mutation.css"));
const POLICY: &str = "default-src 'none'; img-src data:; style-src 'unsafe-inline'";
const LINE_COLUMNS: usize = 1000;

pub fn write_mutation_html(result: &MutationResult, out: &mut dyn Write) -> io::Result<()> {
    let texts: HashMap<&str, &str> = result.sources.iter().map(|it| (&*it.file, &*it.text)).collect();
    let mut files = BTreeMap::<Option<&str>, Vec<&MutantResult>>::new();
    for judged in &result.mutants {
        files.entry(judged.mutant.edit.as_ref().map(|edit| &*edit.file)).or_default().push(judged);
    }
    let name = |file: &Option<&str>| harmless(file.unwrap_or("Faults")).into_owned();
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            meta charset="utf-8";
            meta http-equiv="Content-Security-Policy" content=(POLICY);
            meta name="viewport" content="width=device-width, initial-scale=1";
            link rel="icon" href="data:,";
            title { (headline(result)) " · Candor" }
            style { (PreEscaped(STYLE)) }
            (header(result))
            main {
                table.rows.files {
                    @for (index, (file, mutants)) in files.iter().enumerate() {
                        @let score = Score::of(mutants.iter().copied());
                        tr {
                            th scope="row" { a href={ "#file-" (index) } { (name(file)) } }
                            td { @for (status, _, phrase) in counts(&score) { span.count.(status.name()) { (phrase) } " " } }
                            td { (shares(&score)) }
                            td { (percent(&score).unwrap_or_default()) }
                        }
                    }
                }
                div.toolbar {
                    @for (status, _, phrase) in counts(&result.score) {
                        @let is_shown = !matches!(status, MutantStatus::Killed | MutantStatus::Timeout);
                        label.filter.(status.name()) { input type="checkbox" checked[is_shown]; " " (phrase) }
                    }
                }
                @for (index, (file, mutants)) in files.iter().enumerate() {
                    section id={ "file-" (index) } {
                        h2 { (name(file)) " " small { (counted(mutants.len(), "mutant")) } }
                        div.rows.source { (annotated(file.and_then(|it| texts.get(it).copied()), mutants, &result.scenarios)) }
                    }
                }
                footer { "Candor " (env!("CARGO_PKG_VERSION")) }
            }
        }
    };
    out.write_all(page.0.as_bytes())?;
    out.flush()
}

fn header(result: &MutationResult) -> Markup {
    let (date, is_whole) =
        (date(result.started_at_ms), result.left_out.iter().all(|it| it.kind == LeftOutKind::Library));
    html! {
        header.failed[result.exit_code != 0] {
            div.verdict {
                h1 { (headline(result)) }
                @for caveat in caveats(result) { span.caveat { (harmless(&caveat)) } }
            }
            ul.facts {
                li { "seed " b { (result.seed) } }
                li { "exit code " b { (result.exit_code) } }
                li { b { (counted(result.mutants.len(), "mutant")) } " in " b { (duration(result.duration_ms)) } }
                li { time datetime=(date) { (date) } }
            }
            (shares(&result.score))
            @for diagnostic in &result.diagnostics { pre.aside { (render_diagnostic(diagnostic, false)) } }
            @if !result.left_out.is_empty() {
                details.aside open[!is_whole] {
                    summary { (counted(result.left_out.len(), "script")) " left out" }
                    ul { @for it in &result.left_out { li { code { (harmless(&it.file)) } ": " (harmless(&it.reason)) } } }
                }
            }
        }
    }
}

fn shares(score: &Score) -> Markup {
    html! {
        div.shares aria-hidden="true" {
            @for (status, count, _) in counts(score) { span.(status.name()) style={ "flex-grow:" (count) } {} }
        }
    }
}

fn annotated(text: Option<&str>, mutants: &[&MutantResult], scenarios: &[Witness]) -> Markup {
    let mut by_line = BTreeMap::<u32, Vec<&MutantResult>>::new();
    for judged in mutants {
        by_line.entry(judged.mutant.edit.as_ref().map_or(0, |edit| edit.line)).or_default().push(judged);
    }
    let text = text.unwrap_or_default().trim_start_matches('\u{feff}').replace("\r\n", "\n");
    html! {
        @for (line, number) in text.split_terminator(['\n', '\r', '\u{2028}', '\u{2029}']).zip(1u32..) {
            @let here = by_line.remove(&number).unwrap_or_default();
            @let worst = here.iter().map(|it| it.status).max_by_key(|&it| (it == MutantStatus::Survived, it));
            div.line.(worst.map_or("plain", MutantStatus::name)) data-line=(number) {
                pre { (harmless_lines(&clipped(line, LINE_COLUMNS))) }
                @for judged in &here { (sign(judged.status)) }
            }
            @for judged in here { (card(judged, scenarios)) }
        }
        @for judged in by_line.into_values().flatten() { (card(judged, scenarios)) }
    }
}

fn sign(status: MutantStatus) -> Markup {
    html! { i.sign.(status.name()) role="img" aria-label=(status.name()) title=(status.name()) { (mark(status).1) } }
}

fn card(judged: &MutantResult, scenarios: &[Witness]) -> Markup {
    let is_open = matches!(judged.status, MutantStatus::Survived | MutantStatus::Inconclusive);
    html! {
        details.mutant.(judged.status.name()) open[is_open] {
            summary {
                b { (judged.status.name().replace('-', " ")) } " " (harmless(&judged.mutant.description)) " "
                small { (harmless(&judged.mutant.id)) }
            }
            @for (sign, [before, changed, after]) in judged.mutant.edit.iter().flat_map(|edit| sides(&edit.diff)) {
                pre.side.added[sign == '+'] data-sign=(sign) {
                    (harmless(&before)) mark { (harmless_lines(&changed)) } (harmless(&after))
                }
            }
            dl {
                @for (label, text) in evidence(judged, scenarios, false) { dt { (label) } dd { (harmless_lines(&text)) } }
                @if let Some(kill) = &judged.killed_by { dt { "because" } dd { (harmless_lines(&clipped(&kill.message, LINE_COLUMNS))) } }
            }
        }
    }
}
