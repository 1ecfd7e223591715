//! `candor watch`, on builds.

use super::*;

fn build(name: &str) -> String {
    let script =
        format!("if grep BAD src/{name}.txt; then exit 1; fi; mkdir -p dist; cp src/{name}.txt dist/{name}.js");
    format!(
        "[build.{name}]\ncommand = ['sh', '-c', '{script}']\nsources = ['src/{name}.txt']\noutput = ['dist/{name}.js']\n"
    )
}

#[test]
fn each_build_takes_its_own_actions_and_a_failed_one_blocks_every_run() {
    let actions = "[watch]\non-build-failure = [{ command = ['sh', '-c', 'echo \"$CANDOR_BUILD $CANDOR_BUILD_ERROR\" > alarm'] }]\n\
        build.docs.on-build-success = [{ command = ['false'] }]\n\
        build.admin.on-build-success = [{ run = { tags = '@admin' } }]";
    let config = format!("secrets = ['LAB_SECRET']\n{}{actions}", ["app", "admin", "docs"].map(build).concat());
    let project = lab(&config, &["Shop: it passes", "@admin Admin: it passes"]).with_env("LAB_SECRET", "hunter2");
    for name in ["app", "admin", "docs"] {
        project.write(&format!("src/{name}.txt"), "first");
    }
    let mut watch = project.watch(&[]);
    assert_eq!(watch.run(), ["Shop passed", "Admin passed"]);
    assert_eq!((watch.rest()["runs"].clone(), project.read("dist/app.js")), (1.into(), "first".into()));

    project.save("src/admin.txt", "second");
    assert_eq!(watch.run(), ["Admin passed"]);
    let status = watch.rest();
    assert_eq!([&status["runs"], &status["scenarios"]["unknown"], &status["exit_code"]], [2, 1, 4]);

    project.save("src/docs.txt", "second");
    watch.next("diagnostic", "action-failed");
    watch.next("status", "no action of the build 'docs' asks for a run");

    project.save("src/app.txt", "BAD hunter2");
    assert_holds(&watch.next("build-finished", "failed")["message"], "BAD ***");
    assert_eq!(watch.next("status", "until the build 'app' succeeds")["exit_code"], 2);
    assert!(project.read("alarm").starts_with("app ") && project.read("alarm").contains("BAD ***"));
    project.save("features/b.feature", feature(&["New: it passes"]));
    watch.next("build-finished", "failed");
    assert_eq!(watch.next("status", "blocked")["runs"], 2);

    project.save("src/app.txt", "mended");
    assert_eq!(watch.run(), ["New passed", "Shop passed", "Admin passed"]);
    let status = watch.rest();
    assert_eq!([&status["runs"], &status["exit_code"]], [3, 0]);
    assert_eq!(project.read("dist/app.js"), "mended");
}

#[test]
fn a_build_that_is_made_from_another_follows_it_and_the_group_gets_the_new_bundle() {
    let config = format!(
        "{}[build.all]\ncommand = ['cp', 'dist/lib.js', 'server.js']\nsources = ['dist']\noutput = ['server.js']\n\
         [[group]]\nlabel = 'g'\nstart.command = ['sh', '-c', 'cat server.js >> journal.txt']",
        build("lib")
    );
    let project = lab(&config, &["A: note 'ran'"]).with("src/lib.txt", "first\n");
    let mut watch = project.watch(&[]);
    watch.run();
    project.save("src/lib.txt", "second\n");
    watch.run();
    assert_eq!(watch.rest()["runs"], 2);
    assert_eq!(journal(&project), ["first", "ran", "second", "ran"]);
}

#[test]
fn a_bundle_that_something_else_builds_is_waited_for() {
    let config = "[build.app]\nsources = ['src']\noutput = ['dist']\n[watch]\non-build-failure = [{ command = ['touch', 'alarm'] }]";
    let project = lab(config, &["A: it passes"]).with("src/app.txt", "");
    let mut watch = project.watch(&[]);
    watch.next("status", "until the build 'app' succeeds");
    project.save("dist/app.js", "");
    assert_eq!(watch.run(), ["A passed"]);
    assert!(!project.path("alarm").exists());
}

#[test]
fn no_run_tests_a_bundle_whose_source_was_edited_unseen() {
    let start = "[[group]]\nlabel = 'g'\nstart.command = ['sh', '-c', 'cat dist/app.js >> journal.txt']";
    let config = format!("{}{start}\n[watch]\nignore = ['src']", build("app"));
    let project = lab(&config, &["A: note 'ran'"]).with("src/app.txt", "first\n");
    let mut watch = project.watch(&[]);
    watch.run();
    watch.rest();
    project.save("src/app.txt", "second\n");
    project.save("features/b.feature", feature(&["New: it passes"]));
    assert_eq!(watch.run(), ["New passed", "A passed"]);
    assert_eq!(journal(&project), ["first", "ran", "second", "ran"]);
}

#[test]
fn a_hidden_source_of_a_build_is_watched() {
    let config = "[build.app]\ncommand = ['cp', 'src/.env', 'out.txt']\nsources = ['src']\noutput = ['out.txt']";
    let project = lab(config, &["A: it passes"]).with("src/.env", "first");
    let mut watch = project.watch(&[]);
    watch.run();
    project.save("src/.env", "second");
    watch.run();
    assert_eq!(project.read("out.txt"), "second");
}

#[test]
fn the_manuals_config_loads() {
    let page = std::fs::read_to_string(crate::support::repository().join("docs/watch.md")).unwrap();
    let config: String = page.split("```toml\n").skip(1).map(|rest| rest.split("```").next().unwrap()).collect();
    let project = lab(&format!("{config}{}", build("admin")), &["A: it passes"]).with("src/admin.txt", "");
    assert_eq!(project.watch(&[]).run(), ["A passed"]);
}
