//! The context, bindings and the seed.

use serde_json::json;

use super::*;

#[test]
fn bindings_flow_forward_the_last_write_wins_and_each_has_its_origin() {
    let project = lab("", &["@hook=gives S: note {code}; it binds 'x'; note `code {code}`"]);
    let scenario = run(&project, &[]).exits(0).scenario("S");
    assert_eq!(journal(&project), ["from hook", "code x"]);
    assert_eq!(
        scenario["steps"][0]["used"],
        json!([{ "name": "code", "value": "from hook", "origin": { "hook": "gives" } }])
    );
    assert_eq!(scenario["steps"][2]["used"], json!([{ "name": "code", "value": "x", "origin": { "step": 1 } }]));
    let names: Vec<&str> = scenario["bindings"].as_array().unwrap().iter().map(|it| text(&it["name"])).collect();
    assert_eq!(names, ["code", "extra", "code"]);
    assert_eq!(scenario["hooks"][0]["gave"], json!(["code", "extra", "not-a-name"]));
}

#[test]
fn a_binding_lives_for_one_scenario_and_one_that_cannot_resolve_fails_its_step() {
    let ran = run(&lab("", &["One: it binds 'x'; note {code}", "Two: it forgets to bind; note {code}"]), &[]).exits(1);
    assert_eq!(ran.step_statuses("Two"), ["passed", "failed"]);
    assert_holds(&ran.scenario("Two")["steps"][1]["error"]["message"], "{code} has no value");
}

#[test]
fn unique_holds_within_a_scenario_and_differs_for_every_scenario_of_every_run() {
    let project = lab("", &["One: note {unique}; note {unique}", "Two: note {unique}"]);
    run(&project, &["--seed", "1"]).exits(0);
    run(&project, &["--seed", "1"]).exits(0);
    let tokens = journal(&project);
    assert_eq!(tokens[0], tokens[1]);
    assert_eq!(tokens.iter().collect::<std::collections::HashSet<_>>().len(), 4);
}

#[test]
fn a_returned_object_replaces_the_users_part_of_the_context_only() {
    let steps = "note the context key extra; it replaces the context; note the context key extra; \
                 note the context key fresh; note the context key seed; note {code}";
    let project = lab("[run]\nseed = 5", &[&format!("@hook=gives S: {steps}"), "Next: note the context key fresh"]);
    assert_eq!(run(&project, &[]).exits(0).json()["seed"], 5);
    assert_eq!(
        journal(&project),
        ["extra=3", "extra=undefined", "fresh=true", "seed=5", "from hook", "fresh=undefined"]
    );
}

#[test]
fn the_seed_is_printed_and_the_flag_beats_the_config() {
    let project = lab("[run]\nseed = 5", &["S: note the context key seed"]);
    project.run(&["run", "--seed", "987654"]).exits(0).says("987654");
    assert_eq!(journal(&project), ["seed=987654"]);
}

#[test]
fn a_run_that_is_given_no_seed_makes_one_up_and_hands_it_to_hooks_and_steps() {
    let code = "hook({ name: 'seeded', before: ({ seed }) => note(`seed=${seed}`) })";
    let project = lab_with(code, "", &["@hook=seeded S: note the context key seed"]);
    let seeds = [(); 2].map(|()| format!("seed={}", run(&project, &[]).exits(0).json()["seed"]));
    assert_ne!(seeds[0], seeds[1]);
    assert_eq!(journal(&project), [0, 0, 1, 1].map(|run| seeds[run].as_str()));
}

#[test]
fn quoted_text_is_literal_and_inside_a_regex_a_binding_matches_only_itself() {
    let code = "step('{regex} is tried on {value}', (ctx, regex, text) => note(regex.test(text)))";
    let steps = "it binds 'a.+'; note '{code}'; /^{code}$/ is tried on 'abc'; /^{code}$/ is tried on 'a.+'";
    let project = lab_with(code, "[lints]\nquoted-binding = 'warn'", &[&format!("S: {steps}")]);
    let ran = run(&project, &[]).exits(0);
    assert_eq!(journal(&project), ["{code}", "false", "true"]);
    assert_eq!((ran.codes(), ran.stderr.as_str()), (vec!["quoted-binding".into()], ""));
}

#[test]
fn no_step_inherits_the_metadata_of_the_one_before() {
    let code = "const tell = ({ step }) => note([step.keyword.trim(), step.interface, step.docString, step.table?.raw()].join())
        step('{subject} tells', { interface: 'radio' }, tell)
        step('it is told', tell)";
    let feature =
        "Feature: F\nScenario: S\nGiven ann tells\n| cell |\nWhen it is told\n```\ntext\n```\nThen it is told\n";
    let project = lab_with(code, "", &[]).with("features/a.feature", feature);
    run(&project, &[]).exits(0);
    assert_eq!(journal(&project)[1..4], ["Given,radio,,cell", "When,,text,", "Then,,,"]);
}

#[test]
fn unique_is_a_letter_then_eight_letters_or_digits_then_a_digit() {
    let project = lab("", &["S: note {unique}"]);
    run(&project, &["--repeat", "30"]).exits(0);
    let (tokens, shape) = (journal(&project), regex::Regex::new("^[a-z][a-z0-9]{8}[0-9]$").unwrap());
    assert!(tokens.iter().all(|token| shape.is_match(token)), "{tokens:?}");
    assert_eq!(tokens.iter().collect::<std::collections::HashSet<_>>().len(), 30);
}

#[test]
fn neither_a_before_nor_a_step_can_overwrite_candors_own_parts_of_the_context() {
    let code = "const forged = { seed: 0, bindings: {}, step: {}, capability: () => ({}) }
        hook({ name: 'forges', before: () => forged })
        step('it forges', () => forged)
        step('{subject} tells', { interface: 'radio' }, ctx =>
          note([ctx.seed, ctx.bindings.code, ctx.step.text, ctx.capability('radio', 'ann').subject]))";
    let project = lab_with(code, "", &["@hook=gives @hook=forges S: ann tells; it forges; ann tells"]);
    run(&project, &["--seed", "5"]).exits(0);
    assert_eq!(journal(&project)[1..3], ["5,from hook,ann tells,ann"; 2]);
}

#[test]
fn a_subject_reaches_code_in_its_one_spelling() {
    let code = "step('{word} waves', { svo: { subject: 1 } }, (ctx, who) => note(who))";
    let project = lab_with(code, "[subjects.user]\ninstances = ['ann']", &["S: :user/ann waves"]);
    run(&project, &[]).exits(0);
    assert_eq!(journal(&project), ["ann"]);
}
