//! The reports of a mutation run, from a result that has every status and awkward text.

use candor_core::{
    diagnostic::Place,
    mutation::result::{
        Kill, LeftOut, LeftOutKind, Mutant, MutantResult, MutantStatus, MutationResult, Operator, Score, Witness,
    },
};
use candor_mutate::rewrite_script;
use candor_report::{ConsoleOptions, render_mutation, write_mutation_html, write_mutation_json, write_mutation_schema};
use serde_json::Value;

use crate::support::{Project, Ran};

const BASKET: &str = "function total(items) {\r\n\tlet sum = 0\r\n\tfor (const item of items) sum += item.price\r\n\
    \tif (sum >= 50) {\r\n\t\tshow('</pre><h1>Free \x1b[2Jpost')\r\n\t}\r\n\treturn sum\r\n}\r\n";

const VALIDATE: &str = "import Ajv from 'ajv'
import { schema } from 'mutation-testing-report-schema'
import { readFileSync } from 'node:fs'
const validate = new Ajv({ validateFormats: false }).compile(schema)
if (!validate(JSON.parse(readFileSync(process.argv[2], 'utf8')))) throw new Error(JSON.stringify(validate.errors))";

#[test]
fn the_console_shows_survivors_as_diffs() {
    let (result, options) = (sample(), ConsoleOptions::default());
    insta::assert_snapshot!(render_mutation(&result, &options));
    assert!(
        render_mutation(&result, &ConsoleOptions { verbose: true, ..options.clone() }).contains("killed by │ Pays 0")
    );
    let listed = render_mutation(&MutationResult { listed: true, ..result }, &options);
    assert!(
        listed.contains("js/basket.js:3:32  += becomes -=") && listed.contains("13 mutants, not judged"),
        "{listed}"
    );
}

#[test]
fn an_inconclusive_mutant_cannot_raise_the_score() {
    let mut score = Score::default();
    score.add(MutantStatus::Pending);
    assert_eq!(score.percent, None);
    for status in [MutantStatus::Killed, MutantStatus::Timeout, MutantStatus::NotCovered, MutantStatus::Inconclusive] {
        score.add(status);
    }
    assert_eq!((score.percent, score.is_below(50.0), score.is_below(50.1)), (Some(50.0), false, true));
}

#[test]
fn the_json_reads_back_and_the_shared_format_validates() {
    let (result, mut own, mut shared) = (sample(), vec![], vec![]);
    write_mutation_json(&result, &mut own).unwrap();
    assert_eq!(serde_json::from_slice::<MutationResult>(&own).unwrap(), result);
    let first = &serde_json::from_slice::<Value>(&own).unwrap()["mutants"][0];
    assert_eq!(
        (&first["status"], &first["file"], &first["line"]),
        (&"survived".into(), &"js/basket.js".into(), &1.into())
    );

    write_mutation_schema(&result, &mut shared).unwrap();
    let files = &serde_json::from_slice::<Value>(&shared).unwrap()["files"];
    assert_eq!(files["js/basket.js"]["source"], BASKET);
    assert_eq!(files["(faults)"]["source"], "GET /api/basket fails\n");
    let project = Project::new(&[("validate.mjs", VALIDATE)]).with("own.json", own).with("shared.json", shared);
    let project = project.with_node_modules();
    Ran::of(&mut project.program("node", &["validate.mjs", "shared.json"])).exits(0);
    Ran::of(&mut project.program("node", &["validate.mjs", "own.json"])).exits(1).says("schemaVersion");
}

#[test]
fn the_annotated_source_works_in_a_browser() {
    let feature = "Feature: Report
  Scenario: Reading it
    Given I open the browser to '/'
    Then I should see 1 {css \"h1\"} elements
    And I should see {css \".line.survived\"} with text '</pre><h1>Free'
    And I should see {css \".mutant.survived\"} with text 'Pays 1'
    And I should not see {css \".mutant.killed\"}
    When I check the '2 killed' checkbox
    And I click the first {css \".mutant.killed summary\"}
    Then I should see 'Expected <b>3</b>'
";
    let mut html = vec![];
    write_mutation_html(&sample(), &mut html).unwrap();
    let config =
        "[timing]\ndeadline-ms = 15000\n[[group]]\nlabel = 'report'\nfeatures = ['features']\nserve = 'site'\n";
    let project =
        Project::new(&[("features/a.feature", feature), ("candor.toml", config)]).with("site/index.html", html);
    project.run(&["run"]).exits(0);
}

fn sample() -> MutationResult {
    use MutantStatus::*;
    let place = |line| Place { file: "features/pay.feature".into(), line };
    let (basket, other) = (rewrite_script("js/basket.js", BASKET, None), rewrite_script("js/help.js", "open()", None));
    let fault = Mutant {
        id: "api".into(),
        operator: Operator::ApiFailure,
        description: "GET /api/basket fails".into(),
        edit: None,
    };
    let mut mutants: Vec<_> = basket.mutants.into_iter().chain(other.mutants).chain([fault]).collect();
    mutants
        .sort_by_key(|it| it.edit.as_ref().map_or(usize::MAX, |edit| if edit.start == 0 { 1000 } else { edit.start }));
    let statuses = [
        Survived,
        Killed,
        Timeout,
        Killed,
        Inconclusive,
        Survived,
        NotCovered,
        NotCovered,
        Survived,
        Pending,
        NotCovered,
        Survived,
        Survived,
    ];
    let judged = mutants.into_iter().zip(statuses).map(|(mutant, status)| MutantResult {
        passed: if status == Survived { (0..5).collect() } else { vec![] },
        killed_by: (status == Killed).then(|| Kill {
            scenario: 0,
            step: "I should see '3'".into(),
            place: place(4),
            message: "Expected <b>3</b>".into(),
        }),
        reason: (status == Inconclusive).then(|| "the browser was killed".into()),
        ..MutantResult::new(mutant, status)
    });
    let mutants: Vec<_> = judged.collect();
    let left_out = |file: &str, kind, reason: &str| LeftOut { file: file.into(), kind, reason: reason.into() };
    MutationResult {
        exit_code: 1,
        seed: 7,
        duration_ms: 4200.0,
        min_score: Some(80.0),
        score: Score::of(&mutants),
        scenarios: (0..5).map(|index| Witness { name: format!("Pays {index}"), place: place(index * 5 + 2) }).collect(),
        mutants,
        left_out: vec![
            left_out("js/old.js", LeftOutKind::Unreadable, "it cannot be parsed"),
            left_out("vendor/x.js", LeftOutKind::Library, "it is under vendor"),
        ],
        sources: [basket.sources, other.sources].concat(),
        ..MutationResult::default()
    }
}
