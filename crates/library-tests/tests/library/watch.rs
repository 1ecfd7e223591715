use crate::{project, trace};

#[test]
fn an_outside_crate_adds_a_watch_action() {
    let config = |actions: &str| {
        format!(
            "[build.app]\ncommand = ['cp', 'app.txt', 'app.out']\nsources = ['app.txt']\noutput = ['app.out']\n\
             [watch]\non-build-success = {actions}\non-build-failure = [{{ announce = 'alarms' }}]\n\
             [interfaces.chat]\nadapter = 'memory'"
        )
    };
    let project = project("", &["A: store 'x'"]).with("app.txt", "").with("candor.toml", config("[{ announce = 7 }]"));
    let mut watch = project.watch(&[]);
    watch.next("diagnostic", "give the name of a room");
    project.save("candor.toml", config("[{ announce = 'nowhere' }, { announce = 'team' }]"));
    watch.next("diagnostic", "it panicked: there is no such room");
    assert_eq!(watch.run(), ["A passed"]);
    project.save("app.txt", "edited");
    assert_eq!(watch.run(), ["A passed"]);
    std::fs::remove_file(project.path("app.txt")).unwrap();
    watch.next("status", "until the build 'app' succeeds");
    let good = r#"app to "team", failed: false"#;
    assert_eq!(trace(&project), [good, good, r#"app to "alarms", failed: true"#]);
}
