//! The format of the npm package `mutation-testing-report-schema`, which Stryker's viewers and dashboard read.

use std::{
    collections::BTreeMap,
    io::{self, Write},
};

use candor_core::mutation::result::{MutantResult, MutantStatus, MutationResult};
use serde_json::{Value, json};

use super::write_document;
use crate::text::harmless;

/// The format has no mutant without a file, so each of those gets a line of this one.
const FAULTS: &str = "(faults)";
const HIGH: f64 = 80.0;
const LOW: f64 = 60.0;

pub fn write_mutation_schema(result: &MutationResult, out: &mut dyn Write) -> io::Result<()> {
    let mut texts: BTreeMap<&str, String> = result.sources.iter().map(|it| (&*it.file, it.text.to_string())).collect();
    let mut mutants = BTreeMap::<&str, Vec<Value>>::new();
    for judged in &result.mutants {
        let (file, [line, column, end_line, end_column]) = match &judged.mutant.edit {
            Some(edit) => (&*edit.file, [edit.line, edit.column, edit.end_line, edit.end_column]),
            None => {
                let (words, line) =
                    (harmless(&judged.mutant.description), mutants.get(FAULTS).map_or(0, Vec::len) as u32 + 1);
                texts.entry(FAULTS).or_default().extend([&*words, "\n"]);
                (FAULTS, [line, 1, line, words.encode_utf16().count() as u32 + 1])
            }
        };
        let location =
            json!({ "start": { "line": line, "column": column }, "end": { "line": end_line, "column": end_column } });
        mutants.entry(file).or_default().push(mutant(judged, location));
    }
    let files = mutants.into_iter().map(|(file, mutants)| {
        (
            file,
            json!({ "language": language(file), "source": texts.remove(file).unwrap_or_default(), "mutants": mutants }),
        )
    });
    let mut tests = BTreeMap::<&str, Vec<Value>>::new();
    for (index, scenario) in result.scenarios.iter().enumerate() {
        let location = json!({ "start": { "line": scenario.place.line.max(1), "column": 1 } });
        let test = json!({ "id": index.to_string(), "name": scenario.name, "location": location });
        tests.entry(&scenario.place.file).or_default().push(test);
    }
    let low = result.min_score.unwrap_or(LOW).clamp(0.0, 100.0);
    let document = json!({
        "schemaVersion": "2",
        "thresholds": { "high": low.max(HIGH) as u8, "low": low as u8 },
        "framework": { "name": "Candor", "version": env!("CARGO_PKG_VERSION") },
        "files": files.collect::<BTreeMap<_, _>>(),
        "testFiles": tests.into_iter().map(|(file, tests)| (file, json!({ "tests": tests }))).collect::<BTreeMap<_, _>>(),
    });
    write_document(&document, out)
}

fn mutant(judged: &MutantResult, location: Value) -> Value {
    let status = match judged.status {
        MutantStatus::Killed => "Killed",
        MutantStatus::Timeout => "Timeout",
        MutantStatus::Survived => "Survived",
        MutantStatus::NotCovered => "NoCoverage",
        MutantStatus::Inconclusive => "RuntimeError",
        MutantStatus::Pending => "Pending",
    };
    let mut mutant = json!({
        "id": judged.mutant.id,
        "mutatorName": judged.mutant.operator.name(),
        "description": judged.mutant.description,
        "location": location,
        "status": status,
        "coveredBy": judged.covered_by.iter().map(usize::to_string).collect::<Vec<_>>(),
        "killedBy": judged.killed_by.iter().map(|kill| kill.scenario.to_string()).collect::<Vec<_>>(),
        "testsCompleted": judged.passed.len() + judged.killed_by.iter().len(),
        "duration": judged.duration_ms,
    });
    if let Some(edit) = &judged.mutant.edit {
        mutant["replacement"] = edit.replacement.as_str().into();
    }
    if let Some(reason) =
        judged.killed_by.as_ref().map(|kill| format!("{}: {}", kill.step, kill.message)).or(judged.reason.clone())
    {
        mutant["statusReason"] = reason.into();
    }
    mutant
}

fn language(file: &str) -> &'static str {
    match file.rsplit_once('.').map_or("", |it| it.1) {
        "js" | "mjs" | "cjs" | "jsx" => "javascript",
        "ts" | "mts" | "cts" | "tsx" => "typescript",
        "vue" => "vue",
        "svelte" => "svelte",
        _ if file == FAULTS => "text",
        _ => "html",
    }
}
