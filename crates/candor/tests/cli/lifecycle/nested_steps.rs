//! Steps that code runs by their text.

use super::*;

#[test]
fn a_nested_step_that_checked_nothing_leaves_no_pass() {
    let ran = run(&lab("", &["Pending: it runs 'it is pending'", "Skips: it runs 'it skips itself'"]), &[]).exits(4);
    assert_eq!(ran.statuses(), ["incomplete", "incomplete"]);
}

#[test]
fn a_nested_step_that_nobody_awaits_still_fails_the_step_that_ran_it() {
    let code = "step('it hurries', ctx => { ctx.run('it fails') })";
    let ran = run(&lab_with(code, "", &["Hurries: it hurries", "Next: it passes"]), &[]).exits(1);
    assert_eq!(ran.statuses(), ["failed", "passed"]);
    assert_holds(&ran.scenario("Hurries")["steps"][0]["error"]["message"], "wrong answer");
}

#[test]
fn a_lazy_actor_is_provisioned_for_a_steps_nested_step_but_not_for_a_hooks() {
    let code = r#"hook({ name: 'early', before: ({ ctx }) => ctx.run("alice says 'early'") })"#;
    let scenarios = [
        r#"Step: it runs "bob says 'a'"; bob says 'b'"#,
        "@hook=early Before: alice says 'a'",
        "@hook=radio-check After: it fails; alice says 'a'",
    ];
    let project = lab_with(code, "[run]\nprovisioning = 'lazy'", &scenarios);
    let ran = run(&project, &[]).exits(4);
    assert_eq!(journal(&project), ["provision radio bob", "bob says a", "bob says b", "release bob"]);
    for name in ["Before", "After"] {
        assert_holds(&ran.scenario(name)["hooks"][0]["error"]["message"], "is not available");
    }
}

#[test]
fn a_step_that_timed_out_can_no_longer_act_bind_or_attach() {
    let code = r#"let wake, ended
        step('it oversleeps', { timeoutMs: 50 }, ctx => (ended = new Promise(resolve => (wake = resolve)).then(async () => {
          ctx.bind('late', 'value')
          ctx.attach('late', 'text')
          await ctx.run("alice says 'late'")
        }).catch(() => {})))
        hook({ name: 'wakes', async after() { wake(); await ended; note('woken') } })"#;
    let project = lab_with(code, "", &["@hook=wakes Slow: alice says 'a'; it oversleeps", "Next: alice says 'b'"]);
    let ran = run(&project, &[]).exits(1).never_says(r#""late""#);
    assert_eq!(ran.statuses(), ["failed", "passed"]);
    assert_eq!(journal(&project)[1..5], ["alice says a", "woken", "release alice", "provision radio alice"]);
}

#[test]
fn the_time_that_a_nested_step_may_take_is_allowed_to_the_step_around_it() {
    // On a machine that stalls, the outer step may truly run out of time before it delegates.
    let code = "let start
        hook({ name: 'clock', global: true, before() { start = performance.now() } })
        step('it delegates', { timeoutMs: 1000 }, ctx => ctx.run('it dawdles'))
        step('it dawdles', { timeoutMs: 120_000 }, () => {
          if (performance.now() - start < 1000) note('delegated in time')
          return pause(1200)
        })";
    let project = lab_with(code, "", &["S: it delegates"]);
    let ran = run(&project, &[]);
    if journal(&project) == ["delegated in time"] {
        ran.exits(0);
    } else if ran.statuses() != ["passed"] {
        ran.exits(1).says("timed out after 1000 ms");
    }
}
