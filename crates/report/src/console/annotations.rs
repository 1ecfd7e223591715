//! Workflow commands that make GitHub Actions show failures beside the lines of a pull request.

use std::path::Path;

use candor_core::{diagnostic::Severity, result::RunResult};

use crate::{
    findings::{Part, findings, rerun_command, title, written_place},
    summary::{spoils, troubles},
    text::{clipped, harmless},
};

/// GitHub shows no more than ten of a level for one step.
const MOST: usize = 10;
const MESSAGE_CHARACTERS: usize = 4000;

struct Annotation<'a> {
    severity: Severity,
    place: Option<(&'a str, Option<u32>)>,
    title: String,
    message: String,
}

pub fn write(out: &mut String, run: &RunResult, folder: &Path) {
    for (severity, command) in [(Severity::Error, "error"), (Severity::Warning, "warning")] {
        for annotation in annotations(run).filter(|it| it.severity == severity).take(MOST) {
            let mut properties = format!("title={}", property(&annotation.title));
            if let Some((file, line)) = annotation.place {
                properties += &format!(",file={}", property(&folder.join(file).to_string_lossy()));
                properties.extend(line.map(|line| format!(",line={line}")));
            }
            let message = data(&clipped(&annotation.message, MESSAGE_CHARACTERS));
            out.push_str(&format!("::{command} {properties}::{message}\n"));
        }
    }
}

/// The runner obeys a line that starts with `::` or holds `##[`, whoever wrote it. A zero-width space stops that.
pub fn without_commands(text: &str) -> String {
    let lines = text.split_inclusive('\n').map(|line| match line.trim_start().starts_with("::") {
        true => line.replacen("::", ":\u{200b}:", 1),
        false => line.to_owned(),
    });
    lines.collect::<String>().replace("##[", "##\u{200b}[")
}

fn annotations(run: &RunResult) -> impl Iterator<Item = Annotation<'_>> {
    let of_run = troubles(run).into_iter().map(|message| Annotation {
        severity: Severity::Error,
        place: None,
        title: "Candor".to_owned(),
        message,
    });
    let of_diagnostics = run.diagnostics.iter().map(|diagnostic| Annotation {
        severity: diagnostic.severity,
        place: diagnostic.file.as_deref().map(|file| (file, diagnostic.line)),
        title: diagnostic.code.clone(),
        message: diagnostic.suggestion.iter().fold(diagnostic.message.clone(), |text, help| text + "\n" + help),
    });
    let of_scenarios = run.scenarios().filter(|scenario| spoils(scenario, &run.info)).map(|scenario| {
        let finding = findings(scenario).next();
        let place = match finding.and_then(|finding| finding.part) {
            Some(Part::Step(step)) => written_place(step),
            _ => &scenario.place,
        };
        let rerun = rerun_command(&run.info, scenario).map(|command| format!("rerun: {command}"));
        let lines = [finding.map(|finding| finding.description()), rerun];
        Annotation {
            severity: Severity::Error,
            place: Some((&place.file, Some(place.line))),
            title: format!("{} ({})", title(scenario), scenario.status.name()),
            message: lines.into_iter().flatten().collect::<Vec<_>>().join("\n"),
        }
    });
    of_run.chain(of_diagnostics).chain(of_scenarios)
}

fn data(text: &str) -> String {
    text.lines().map(|line| harmless(line).replace('%', "%25")).collect::<Vec<_>>().join("%0A")
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}
