//! One HTML file that needs no network.
//!
//! The verdict, the list of scenarios and the first failures are plain HTML, and so can be read without scripts.
//! Other scenarios' details and all attached files wait as inert text until they are opened, which keeps a large
//! report quick.

mod attachments;
mod files;
mod overview;
mod scenario;
mod steps;
mod timeline;

use std::io::{self, BufWriter, Write};

use candor_core::result::{RunResult, ScenarioStatus};
use maud::{DOCTYPE, Markup, PreEscaped, html};

use self::{files::Files, scenario::Rows};
use crate::{
    excerpt::Sources,
    page::scenario_mark,
    summary::{Tally, features, spoils, verdict_name},
    text::{counted, harmless_lines},
};

const STYLE: &str = concat!(include_str!("../../assets/page.css"), include_str!("../../assets/scenario.css"));
const SCRIPT: &str = concat!(include_str!("../../assets/list.js"), include_str!("../../assets/files.js"));
const POLICY: &str =
    "default-src 'none'; img-src blob: data:; media-src blob:; style-src 'unsafe-inline'; script-src 'unsafe-inline'";
const OPEN_FAILURES: usize = 25;

pub fn write_html(run: &RunResult, out: &mut dyn Write) -> io::Result<()> {
    let mut out = BufWriter::new(out);
    let mut rows = Rows { info: &run.info, sources: Sources::new(&run.sources), files: Files::default() };
    let tally = Tally::of(run);
    let counts = tally.counts().filter(|_| !run.info.dry_run).map(|count| format!(" · {}", count.phrase()));
    let head = html! {
        meta charset="utf-8";
        meta http-equiv="Content-Security-Policy" content=(POLICY);
        meta name="viewport" content="width=device-width, initial-scale=1";
        link rel="icon" href="data:,";
        title { (verdict_name(run)) (counts.collect::<String>()) " · Candor" }
        style { (PreEscaped(STYLE)) }
    };
    write!(out, "{}<html lang=\"en\">{}{}", DOCTYPE.0, head.0, overview::header(run, &tally).0)?;
    write!(out, "<main>{}{}", timeline::timeline(run).0, overview::toolbar(run, &tally).0)?;
    // Failures come first, so their files are the last that a full report leaves out.
    out.write_all(failures(run, &mut rows).0.as_bytes())?;
    for (group, scenarios) in features(run) {
        let (above, here): (Vec<_>, Vec<_>) = scenarios.iter().partition(|scenario| spoils(scenario, &run.info));
        let Some(first) = here.first() else { continue };
        let section = html! {
            section.feature {
                h2 {
                    @if let Some(group) = group { span.group { (group) } " " }
                    (first.feature) " " small { (first.place.file) }
                    @if !above.is_empty() { " " small.above { (above.len()) " more under Failures" } }
                }
                div.rows { @for scenario in &here { (rows.row(scenario, None, false)) } }
            }
        };
        out.write_all(section.0.as_bytes())?;
    }
    let end = html! {
        p #nothing hidden { "No scenario matches." }
        footer { "Candor " (env!("CARGO_PKG_VERSION")) " · " kbd { "/" } " search · " kbd { "j" } " " kbd { "k" } " next and previous · " kbd { "Enter" } " open" }
        (attachments::viewer())
        script { (PreEscaped(SCRIPT)) }
    };
    write!(out, "{}</main>", end.0)?;
    rows.files.write(&mut out)?;
    out.write_all(b"</html>\n")?;
    out.flush()
}

fn failures<'a>(run: &'a RunResult, rows: &mut Rows<'a>) -> Markup {
    let all = run.groups.iter().flat_map(|group| group.scenarios.iter().map(move |scenario| (group, scenario)));
    let failures: Vec<_> = all.filter(|(_, scenario)| spoils(scenario, &run.info)).collect();
    html! {
        @if !failures.is_empty() {
            section.feature #failures {
                h2 { "Failures " small { (counted(failures.len(), "scenario")) } }
                div.rows {
                    @for (index, (group, scenario)) in failures.iter().enumerate() {
                        @let within = group.label.iter().fold(scenario.feature.to_string(), |it, label| format!("{label} / {it}"));
                        (rows.row(scenario, Some(&within), index < OPEN_FAILURES))
                    }
                }
            }
        }
    }
}

fn mark(status: ScenarioStatus) -> Markup {
    html! { i.mark.(status.name()) role="img" aria-label=(status.name()) { (scenario_mark(status).1) } }
}

/// A term and its text, for a `dl`; nothing where the text is empty.
fn field(label: &str, class: &str, text: &str) -> Markup {
    html! { @if !text.trim().is_empty() { dt { (label) } dd class=(class) { pre { (harmless_lines(text.trim_end())) } } } }
}

/// For the `style` of something that shows a stretch of time within a longer one.
fn share(part: f64, whole: f64) -> String {
    format!("{:.2}%", (part / whole.max(f64::MIN_POSITIVE) * 100.0).clamp(0.0, 100.0))
}
