//! Hooks that are commands in the config.

use super::*;

fn with_hook(before: &str, after: &str, scenario: &str) -> Project {
    let hook = "[[hook]]\nname = 'sh'\nprovides = ['token']\nbefore = ['sh', 'before.sh']\nafter = ['sh', 'after.sh']";
    lab(hook, &[scenario]).with("before.sh", before).with("after.sh", after)
}

#[test]
fn a_command_gets_its_payload_and_returns_through_a_file() {
    let before = r#"cat > before.json; echo seeding; echo oops >&2; echo '{"token": "t-1"}' > "$CANDOR_OUTPUT""#;
    let project =
        with_hook(before, "cat > after.json", "@hook=sh S: note {token}; note the context key token; it fails");
    let ran = run(&project, &["--seed", "42"]).exits(1);
    assert_eq!(journal(&project), ["t-1", "token=t-1"]);
    let hook = &ran.scenario("S")["hooks"][0];
    assert_eq!((text(&hook["log"]), &hook["gave"]), ("seeding\noops\n", &serde_json::json!(["token"])));

    let [before, after] = ["before.json", "after.json"].map(|file| project.read(file).parse::<Value>().unwrap());
    assert_eq!(
        (&before["seed"], text(&before["scenario"]["name"]), &before["result"]),
        (&42.into(), "S", &Value::Null)
    );
    assert!(std::path::Path::new(text(&before["artifactsDir"])).is_dir());
    assert_eq!((text(&after["ctx"]["token"]), text(&after["result"]["status"])), ("t-1", "failed"));
}

#[test]
fn a_command_that_exits_badly_or_writes_rubbish_is_a_throw() {
    for (before, cause) in [("exit 3", "exit status: 3"), (r#"echo nope > "$CANDOR_OUTPUT""#, "not JSON")] {
        let project = with_hook(before, "touch unwound", "@hook=sh S: it passes");
        assert_holds(&run(&project, &[]).exits(4).scenario("S")["hooks"][0]["error"]["message"], cause);
        assert!(!project.path("unwound").exists());
    }
}

#[test]
fn a_command_that_hangs_times_out() {
    let hook = "[[hook]]\nname = 'slow'\ntimeout-ms = 100\nbefore = ['sleep', '600']";
    let ran = run(&lab(hook, &["@hook=slow S: it passes"]), &[]).exits(4);
    assert_holds(&ran.scenario("S")["hooks"][0]["error"]["message"], "timed out after 100 ms");
}

#[test]
fn what_a_command_leaves_in_the_background_lasts_for_the_run_and_no_longer() {
    let project = with_hook("sleep 600 & echo $! > pid", r#"kill -0 "$(cat pid)""#, "@hook=sh S: it passes");
    run(&project, &[]).exits(0);
    assert_ends(&project.read("pid"));
}

#[test]
fn arguments_are_never_shell_text() {
    let hook = "[[hook]]\nname = 'h'\nbefore = ['touch', 'a b; touch c']";
    let project = lab(hook, &["@hook=h S: it passes"]);
    run(&project, &[]).exits(0);
    assert!(project.path("a b; touch c").exists() && !project.path("c").exists());
}

#[test]
fn a_command_that_writes_null_returns_nothing() {
    let null = r#"echo null > "$CANDOR_OUTPUT""#;
    run(&with_hook(null, null, "@hook=sh S: it passes"), &[]).exits(0);
}
