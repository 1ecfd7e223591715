//! What a person is told about a file that is refused.

use candor_gherkin::limits::{MAX_ERRORS, MAX_FILE_BYTES, MAX_PICKLES};
use candor_gherkin::{compile, format, parse};

const STEP: &str = "Feature: f\nScenario: s\nGiven a\n";

/// `line: cause; suggestion` for each error that is not a follow-on.
fn told(source: &str) -> String {
    let errors = parse(source).and_then(|document| compile(&document).map(|_| ())).unwrap_err();
    let errors = errors.into_iter().filter(|error| !error.follow_on);
    errors.map(|e| format!("{}: {}; {}", e.at.line, e.cause, e.suggestion.unwrap())).collect::<Vec<_>>().join("\n")
}

#[track_caller]
fn assert_told(source: &str, line: u32, words: &str) {
    let told = told(source);
    assert!(told.starts_with(&format!("{line}: ")) && told.contains(words) && !told.contains('\n'), "{told}");
}

#[test]
fn each_mistake_is_told_once_with_its_fix() {
    for (rest, line, words) in [
        ("when b", 4, "did you mean `When`"),
        ("Tehn b", 4, "did you mean `Then`"),
        ("Then: b", 4, "`Then`, followed by a space"),
        ("Scenario b\nGiven c", 4, "did you mean `Scenario:`"),
        ("Scenario outline: b", 4, "did you mean `Scenario Outline:`"),
        ("Examples\n", 4, "did you mean `Examples:`"),
        ("more words\nyet more", 4, "a step cannot span lines"),
        ("@tag\nScenaro: b\nGiven c\nScenario: d", 5, "did you mean `Scenario:`"),
        ("@tag\nGiven b", 5, "the tags above cannot belong"),
        ("@tag\n\n", 4, "nothing follows these tags"),
        ("@two words\nScenario: b", 4, "write `@two-words`"),
        ("Feature: g", 4, "only one feature"),
        ("Background:", 4, "above its first scenario"),
        ("Examples:\n|a|\nThen b", 6, "a step cannot follow an examples table"),
        ("|a|b|\n|1|2", 5, "has 1 cell, but the table's first row has 2; end the row with `|`"),
        ("|a|\n|1|2|", 5, r"as `\|`"),
        ("```\ntext\n\"\"\"", 4, "never closed; end it with ```"),
        ("Then b\rThen c", 4, "carriage return"),
    ] {
        assert_told(&format!("{STEP}{rest}"), line, words);
    }
    assert_told("Scenario: s\nGiven a", 1, "start the file with `Feature:`");
    assert_told("feature: f\nScenario: s\nGiven a", 1, "did you mean `Feature:`");
    assert_told("Fonctionnalité: f\nScénario: s", 1, "make `# language: fr` the file's first line");
    assert_told("# language: german\nFunktionalität: f", 1, "write `# language: de`");
    assert_told("# language: pt_BR\nFuncionalidade: f", 1, "write `# language: pt`");
}

#[test]
fn separate_mistakes_are_all_told() {
    assert_eq!(told(&format!("{STEP}when b\nthen c\nAnd d\nstray")).lines().count(), 3);
    assert_eq!(parse(&"stray\n".repeat(1000)).unwrap_err().len(), MAX_ERRORS);
}

#[test]
fn a_file_past_a_limit_is_refused() {
    let outline = |steps: &str, table: &str| format!("Feature: f\nScenario: s\n{steps}\nExamples:\n{table}");
    assert_told(&" ".repeat(MAX_FILE_BYTES + 1), 1, "32 MiB");
    assert_told(&outline("", &"|\n".repeat(MAX_PICKLES + 2)), MAX_PICKLES as u32 + 6, "200000 scenarios");
    assert_told(&outline("* a", &format!("{}\n", "|".repeat(1002)).repeat(2)), 6, "1000 columns");
    assert!(told(&outline(&format!("* a\n{}", "|".repeat(50_001)), &"|\n".repeat(102))).contains("5000000 steps"));

    // Each column multiplies the text by a thousand.
    let row: String = (1..9).map(|next| format!("|{}", format!("<{next}>").repeat(1000))).collect();
    assert_told(&outline("* <0>", &format!("|0|1|2|3|4|5|6|7|\n{row}|")), 6, "256 MiB of text");

    let ragged = format!("{STEP}|{}|\n{}", "x".repeat(100_000), "||\n".repeat(1000));
    assert!(format(&ragged).unwrap_err()[0].cause.contains("once formatted"));
}
