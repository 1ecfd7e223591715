//! Hooks around each step.

use super::*;

const HOOKS: &str = "import { AfterStep, BeforeStep, Given } from '@cucumber/cucumber'
    const tripping = name => ({ pickle, pickleStep }) => {
      note(`${name} ${pickleStep.text}`)
      if (pickle.name === name) throw new Error(`${name} tripped`)
    }
    for (const name of ['b1', 'b2']) BeforeStep(tripping(name))
    for (const name of ['a1', 'a2']) AfterStep(tripping(name))
    Given('one', () => note('one'))
    Given('two', () => note('two'))";

#[test]
fn a_hook_that_fails_around_a_step_fails_that_step_and_every_after_still_runs() {
    for (name, calls) in [("b1", "b1 one, a2 one, a1 one"), ("a2", "b1 one, b2 one, one, a2 one, a1 one")] {
        let project = lab_with(HOOKS, "", &[&format!("{name}: one; two")]);
        let ran = run(&project, &[]).exits(1);
        assert_eq!(ran.step_statuses(name), ["failed", "skipped"]);
        assert_holds(&ran.scenario(name)["steps"][0]["error"]["message"], &format!("{name} tripped"));
        assert_eq!(journal(&project).join(", "), calls);
    }
}

#[test]
fn a_step_ends_as_the_worst_of_itself_and_the_hooks_around_it() {
    let code = "import { AfterStep, BeforeStep } from '@cucumber/cucumber'
        BeforeStep({ tags: '@later' }, () => 'pending')
        AfterStep({ tags: '@skips' }, () => 'skipped')
        AfterStep({ tags: '@trips' }, () => { throw new Error('tripped') })
        AfterStep({ tags: '@exits' }, () => process.exit(0))";
    let scenarios = [
        "@later Later: it passes; note 'late'",
        "@skips Skips: it passes; note 'late'",
        "@trips Unsure: a check cannot be made; note 'late'",
        "@trips Twice: it fails",
        "@exits Exits: it fails",
    ];
    let project = lab_with(code, "", &scenarios);
    let ran = run(&project, &[]).exits(4);
    assert_eq!(ran.statuses(), ["pending", "skipped", "failed", "failed", "error"]);
    assert_eq!(journal(&project), [""; 0]);
    assert_holds(&ran.scenario("Twice")["steps"][0]["error"]["message"], "wrong answer");
    assert_holds(&ran.scenario("Twice")["steps"][0]["notices"][0], "tripped");
    assert_holds(&ran.scenario("Exits")["steps"][0]["notices"][0], "wrong answer");
}
