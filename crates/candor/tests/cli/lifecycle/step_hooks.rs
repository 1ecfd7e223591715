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
