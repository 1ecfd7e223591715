//! What a live session keeps and ends.

use super::*;
use crate::repl::piped;

#[test]
fn an_actor_that_cannot_be_provided_costs_the_others_nothing_and_a_failed_cleanup_is_told() {
    let project = lab("", &["S: it passes"]);
    piped(&project, "", "sticky says 'a'\nunreachable says 'b'\nsticky says 'c'\n").exits(4).says("stuck");
    assert_eq!(journal(&project), ["provision radio sticky", "sticky says a", "sticky says c", "release sticky"]);
}

#[test]
fn the_group_stops_after_the_afters_and_a_stop_that_fails_is_told_now_and_by_the_next_run() {
    let group = "[[group]]\nlabel = 'g'\nstart = { command = ['sh', '-c', 'sleep 600 & echo $! > pid'] }
        stop = ['sh', '-c', 'echo stop >> journal.txt; false']";
    let project = lab(group, &["S: it passes"]);
    piped(&project, "--tag @hook=a", "it passes\n.reset\nit passes\n").exits(0).says("did not stop cleanly");
    assert_eq!(journal(&project), ["before a", "after a passed", "before a", "after a passed", "stop"]);
    assert_ends(&project.read("pid"));
    assert_eq!(run(&project, &[]).exits(0).codes(), ["dirty-teardown", "stop-failed"]);
}

#[test]
fn after_an_edit_the_afters_run_in_the_code_of_their_befores_and_no_other_old_code_is_left() {
    let code = r#"const { hook, step } = require('candor'), fs = require('node:fs')
        const version = 1
        const note = line => fs.appendFileSync('journal.txt', `${version} ${line}\n`)
        const isAlive = pid => { try { return process.kill(Number(pid), 0) } catch { return false } }
        hook({ name: 'h', global: true, before: () => note('before'), after: () => note('after') })
        step('it is edited', () => fs.writeFileSync(__filename, `${fs.readFileSync(__filename)}`.replace(/= \d/, `= ${version + 1} + 0`)))
        step('it looks around', () => {
          fs.mkdirSync('pids', { recursive: true })
          fs.writeFileSync(`pids/${process.pid}`, `${version}`)
          const alive = fs.readdirSync('pids').filter(isAlive).map(pid => `${fs.readFileSync(`pids/${pid}`)}`)
          note(`sees ${alive.sort()} at call ${(globalThis.calls = (globalThis.calls ?? 0) + 1)}`)
        })"#;
    let project = Project::new(&[("features/steps.cjs", code)]);
    let input = "look; look; edit; look; look; edit; look; .reset; look";
    let input = input.replace("look", "it looks around").replace("edit", "it is edited").replace("; ", "\n");
    piped(&project, "", input).exits(0);
    let expected = [
        "1 before",
        "1 sees 1 at call 1",
        "1 sees 1 at call 2",
        "2 sees 1,2 at call 1",
        "2 sees 1,2 at call 2",
        "3 sees 1,3 at call 1",
        "1 after",
        "3 before",
        "3 sees 3 at call 1",
        "3 after",
    ];
    assert_eq!(journal(&project), expected);
}
