use candor_core::{
    declaration::{Declarations, GroupDeclaration, Origin, StepDeclaration},
    diagnostic::Place,
    plan::PlannedStep,
    timing::{Rung, StepClass},
};
use serde_json::json;

use crate::support::{adapter, arguments, codes, plan, step, steps};

fn declarations() -> Declarations {
    Declarations {
        steps: vec![
            step("{subject} looks", Some("web")),
            step("{subject} looks", Some("sms")),
            step("{subject} rests {duration}", Some("web")),
            step("it counts", None),
        ],
        adapters: vec![adapter("browser", "web"), adapter("phone", "sms")],
        ..Default::default()
    }
}

fn interface(step: &PlannedStep) -> &str {
    &step.bound.need.as_ref().unwrap().interface.name
}

#[test]
fn an_instance_narrows_the_candidates_to_its_type() {
    let toml = "[interfaces.admin]\ntype = 'web'\n[interfaces.texts]\nadapter = 'phone'\nshared = true";
    let planned =
        plan(toml, &declarations(), &["[:admin] al looks", "[texts] al looks", "[texts] bo looks", "al rests 1s"]);
    let chosen: Vec<_> = steps(&planned).iter().map(|step| (step.bound.definition, interface(step))).collect();
    assert_eq!(chosen, [(0, "admin"), (1, "texts"), (1, "texts"), (2, "web")]);
    let scenario = &planned.groups[0].scenarios[0];
    assert_eq!(
        scenario.needs.iter().map(|need| need.subject.as_deref()).collect::<Vec<_>>(),
        [Some("al"), None, Some("al")]
    );
    assert_eq!(scenario.serial.as_deref(), Some("the interface `texts` is shared"));

    assert_eq!(codes(&plan(toml, &declarations(), &["al looks"])), ["ambiguous-step"]);
    assert_eq!(interface(&steps(&plan("", &declarations(), &["al looks"]))[0]), "web");
}

#[test]
fn each_rung_of_timing_gives_way_to_the_one_above() {
    let toml = "timing = { deadline-ms = 1, interval-ms = 7 }\ntypes.web.timing.deadline-ms = 2
        [interfaces.admin]\ntype = 'web'\ntiming.deadline-ms = 3
        [[macro]]\nstep = 'all look'\nsteps = ['al looks', '[web] al looks within 9 ms']";
    let texts =
        ["it counts", "al looks", "[admin] al looks", "[admin] al looks within 4ms", "[admin] all look within 5 ms"];
    let planned = plan(toml, &declarations(), &texts);
    let timings = steps(&planned).iter().map(|step| &step.bound.timing);
    assert!(timings.clone().all(|timing| timing.interval.as_millis() == 7));
    let expected = [
        (1, Rung::Global),
        (2, Rung::InterfaceType("web".into())),
        (3, Rung::Interface("admin".into())),
        (4, Rung::Override),
        (5, Rung::Override),
        (9, Rung::Override),
    ];
    assert_eq!(
        timings.map(|timing| (timing.deadline.as_millis(), timing.deadline_from.clone())).collect::<Vec<_>>(),
        expected
    );
    assert_eq!(steps(&planned)[4..].iter().map(interface).collect::<Vec<_>>(), ["admin", "web"]);
}

#[test]
fn a_timeout_never_cuts_a_steps_own_waiting_short() {
    let texts = ["it counts", "it counts within 1 minute", "al looks", "al rests 2 minutes"];
    let planned = plan("run.step-timeout-ms = 1000", &declarations(), &texts);
    assert_eq!(steps(&planned).iter().map(|step| step.bound.timeout.as_secs()).collect::<Vec<_>>(), [1, 65, 10, 130]);
}

#[test]
fn a_groups_adapter_serves_that_group_alone() {
    let group = |label: &str, adapters| GroupDeclaration { label: label.into(), adapters, ..Default::default() };
    let mut declared = declarations();
    declared.steps.push(step("it stores", Some("kv")));
    declared.groups = vec![group("with", vec![adapter("memory", "kv")]), group("without", Vec::new())];
    for (toml, name) in [("", "memory"), ("interfaces.store.adapter = 'memory'", "store")] {
        let planned = plan(toml, &declared, &["it stores"]);
        assert_eq!(interface(&planned.groups[0].scenarios[0].steps[0]), name);
        assert_eq!(codes(&planned), ["missing-interface"]);
        assert!(planned.groups[1].is_refused() && !planned.is_refused());
    }
}

#[test]
fn only_candors_own_steps_know_of_bindings_and_deadlines() {
    let regex = |source: &str, origin| StepDeclaration { regex_flags: Some("i".into()), origin, ..step(source, None) };
    let steps_declared = vec![regex("^own (.*?)( twice)?$", Origin::Project), regex("^old (.*)$", Origin::CucumberJs)];
    let declared = Declarations { steps: steps_declared, ..Default::default() };
    let planned = plan("", &declared, &["OWN {unique} within 2 seconds", "old {nobody} within 2 seconds"]);
    let raw = |text: Option<&str>| json!({ "parameter_type": null, "text": text, "groups": [] });
    assert_eq!(arguments(&steps(&planned)[0].bound), [json!("<unique>"), raw(None)]);
    assert_eq!(arguments(&steps(&planned)[1].bound), [raw(Some("{nobody} within 2 seconds"))]);
}

#[test]
fn a_regex_that_backtracks_without_end_is_ruled_out_first() {
    let declared = Declarations {
        steps: vec![StepDeclaration { regex_flags: Some(String::new()), ..step(r"^(\w+\s?)+$", None) }],
        ..Default::default()
    };
    assert_eq!(codes(&plan("", &declared, &[&format!("{}!", "a".repeat(200))])), ["undefined-step"]);
    assert_eq!(arguments(&steps(&plan("", &declared, &["a bc"]))[0].bound), ["bc"]);
}

#[test]
fn the_binder_reports_at_its_caller() {
    let planned = plan("", &declarations(), &["it counts"]);
    let (binder, caller) = (&planned.groups[0].binder, Place { file: "steps.js".into(), line: 7 });
    assert_eq!(binder.bind("al looks", &caller).unwrap()[0].bound.subject.as_deref(), Some("al"));
    let errors = binder.bind("al lokos", &caller).unwrap_err();
    assert_eq!((errors[0].code.as_str(), errors[0].line), ("undefined-step", Some(7)));
    assert!(errors[0].suggestion.as_ref().unwrap().contains("`al looks`"));
}

#[test]
fn each_class_of_step_has_its_default_timing() {
    let classes = [StepClass::Assertion, StepClass::Action, StepClass::Navigation, StepClass::Message];
    for (class, deadline_ms) in classes.into_iter().zip([5000, 5000, 30_000, 30_000]) {
        let declared =
            Declarations { steps: vec![StepDeclaration { class, ..step("it counts", None) }], ..Default::default() };
        let planned = plan("", &declared, &["it counts"]);
        let bound = &steps(&planned)[0].bound;
        let times = [bound.timing.deadline, bound.timing.interval, bound.timeout].map(|time| time.as_millis());
        assert_eq!((times, &bound.timing.deadline_from), ([deadline_ms, 50, 30_000], &Rung::Default(class)));
    }
}

#[test]
fn an_instance_refuses_a_step_of_another_type_but_brackets_are_text_to_cucumber() {
    let mut declared = declarations();
    let old = step(r"^\[(\w+)\] it is old$", None);
    declared.steps.push(StepDeclaration { regex_flags: Some(String::new()), origin: Origin::CucumberJs, ..old });
    let toml = "interfaces.texts.adapter = 'phone'";
    for text in ["[texts] al rests 1s", "[texts] it counts"] {
        assert_eq!(codes(&plan(toml, &declared, &[text])), ["wrong-interface"]);
    }
    assert_eq!(steps(&plan(toml, &declared, &["[texts] it is old", "[draft] it is old"])).len(), 2);
}

#[test]
fn what_a_regex_takes_from_between_quotes_is_literal() {
    let says = StepDeclaration { regex_flags: Some(String::new()), ..step("^it says '(.*)'$", None) };
    let declared = Declarations { steps: vec![says], ..Default::default() };
    assert_eq!(arguments(&steps(&plan("", &declared, &["it says '{nobody}'"]))[0].bound), ["{nobody}"]);
    assert_eq!(codes(&plan("", &declared, &["it says '{unique}'"])), ["quoted-binding"]);
}

#[test]
fn an_interface_may_name_both_its_adapter_and_that_adapters_type() {
    let toml = |kind| format!("[interfaces.texts]\nadapter = 'phone'\ntype = '{kind}'");
    assert_eq!(interface(&steps(&plan(&toml("sms"), &declarations(), &["[texts] al looks"]))[0]), "texts");
    assert!(plan(&toml("web"), &declarations(), &["it counts"]).is_refused());
}

#[test]
fn an_interface_gets_the_adapter_of_its_name_only_if_that_is_of_its_type() {
    let mut declared = declarations();
    declared.adapters.push(adapter("tablet", "web"));
    for (name, adapter) in [("tablet", "tablet"), ("phone", "browser")] {
        let planned = plan(&format!("interfaces.{name}.type = 'web'"), &declared, &[&format!("[{name}] al looks")]);
        assert_eq!(steps(&planned)[0].bound.need.as_ref().unwrap().interface.adapter, adapter);
    }
}

#[test]
fn a_built_in_step_takes_a_block_only_if_it_has_a_parameter_for_one() {
    for (arity, expected) in [(1, &[][..]), (0, &["unexpected-block"])] {
        let posts = StepDeclaration { origin: Origin::BuiltIn, arity: Some(arity), ..step("it posts", None) };
        let declared = Declarations { steps: vec![posts], ..Default::default() };
        assert_eq!(codes(&plan("", &declared, &["it posts\n| a |"])), expected);
    }
}
