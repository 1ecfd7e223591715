//! When capabilities are made and released.

use super::*;

const LAZY: &str = "[run]\nprovisioning = 'lazy'";

#[test]
fn eager_provisioning_comes_before_the_first_step() {
    let project = lab("", &["S: note 'first'; bob says 'a'; alice says 'b'; bob says 'c'"]);
    run(&project, &[]).exits(0);
    assert_eq!(journal(&project)[..4], ["provision radio bob", "provision radio alice", "first", "bob says a"]);
}

#[test]
fn lazy_provisioning_comes_just_before_the_step_that_needs_it() {
    let project = lab(LAZY, &["S: note 'first'; bob says 'a'; bob says 'b'; it fails; alice says 'c'"]);
    run(&project, &[]).exits(1);
    assert_eq!(journal(&project), ["first", "provision radio bob", "bob says a", "bob says b", "release bob"]);
}

#[test]
fn after_a_provisioning_failure_the_afters_run_without_capabilities() {
    for (config, first) in [("", "skipped"), (LAZY, "passed")] {
        let project = lab(config, &["@hook=a S: alice says 'a'; unreachable says 'b'"]);
        let ran = run(&project, &[]).exits(4);
        assert_eq!(ran.step_statuses("S"), [first, "skipped"]);
        assert_holds(&ran.scenario("S")["error"]["message"], "no signal");
        assert!(journal(&project).ends_with(&["release alice".into(), "after a error".into()]));
    }
}

#[test]
fn each_instance_of_an_interface_has_capabilities_of_its_own() {
    let project = lab("[interfaces.backup]\ntype = 'radio'", &["S: [radio] alice says 'a'; [backup] alice says 'b'"]);
    run(&project, &[]).exits(0);
    let mut provisioned = journal(&project)[..2].to_vec();
    provisioned.sort();
    assert_eq!(provisioned, ["provision backup alice", "provision radio alice"]);
}

#[test]
fn a_failed_cleanup_is_listed_and_changes_nothing() {
    let ran = run(&lab("", &["S: sticky says 'a'"]), &[]).exits(0);
    assert_eq!(ran.codes(), ["cleanup-failed"]);
}

#[test]
fn a_step_run_from_code_may_use_only_the_planned_actors() {
    let known = r#"Known: alice says 'a'; it runs "alice says 'b'""#;
    let ran = run(&lab("", &[known, r#"Unknown: alice says 'a'; it runs "bob says 'b'""#]), &[]).exits(1);
    assert_eq!(ran.statuses(), ["passed", "failed"]);
    assert_holds(&ran.scenario("Unknown")["steps"][1]["error"]["message"], "bob");
}

#[test]
fn interfaces_are_provisioned_in_parallel_and_the_subjects_of_one_in_order() {
    let code = "let open
        const opened = new Promise(resolve => (open = resolve))
        adapter({ name: 'door', type: 'door', async provision({ subject }) {
          if (subject === 'ann') await opened
          note(subject)
          if (subject === 'cy') open()
          return {}
        } })
        step('{subject} enters', { interface: 'door' }, () => {})";
    let config = "[interfaces.front]\ntype = 'door'\n[interfaces.back]\ntype = 'door'";
    let project = lab_with(code, config, &["S: [front] ann enters; [front] bo enters; [back] cy enters"]);
    run(&project, &[]).exits(0);
    assert_eq!(journal(&project), ["cy", "ann", "bo"]);
}

#[test]
fn an_adapter_that_hangs_times_out_and_its_process_serves_no_other_scenario() {
    let code = "const hang = () => pause(2 ** 30)
        adapter({ name: 'shut', type: 'shut', timeoutMs: 100, provision: hang })
        adapter({ name: 'stuck', type: 'stuck', timeoutMs: 3000, provision: () => ({}), release: hang })
        step('{subject} enters', { interface: 'shut' }, () => {})
        step('{subject} leaves', { interface: 'stuck' }, () => {})
        hook({ name: 'pid', global: true, after: () => note(process.pid) })";
    let project = lab_with(code, "", &["Shut: ann enters", "Stuck: ann leaves", "Next: it passes"]);
    let ran = run(&project, &[]).exits(4);
    assert_eq!(ran.statuses(), ["error", "passed", "passed"]);
    assert_holds(&ran.scenario("Shut")["error"]["message"], "timed out after 100 ms");
    assert_holds(&ran.diagnostics()[0]["message"], "timed out after 3000 ms");
    assert_eq!(journal(&project).iter().collect::<std::collections::HashSet<_>>().len(), 3);
}
