use crate::support::Project;

#[test]
fn bad_usage_is_refused_with_the_nearest_command() {
    Project::new(&[]).run(&["shema"]).exits(2).says("'schema'");
}

#[test]
fn bad_usage_under_json_is_one_document() {
    let ran = Project::new(&[]).run(&["schema", "--colour", "--json"]).exits(2).says("--colour");
    assert_eq!(ran.codes(), ["usage"]);
    assert_eq!((&ran.json()["version"], &ran.json()["exit_code"]), (&1.into(), &2.into()));
    assert_eq!(ran.stderr, "");
}

#[test]
fn help_and_version_succeed() {
    let project = Project::new(&[]);
    project.run(&["--help"]).exits(0).says("Usage: candor");
    project.run(&["--version"]).exits(0).says(env!("CARGO_PKG_VERSION"));
}

#[test]
fn a_closed_stdout_is_no_fault() {
    let project = Project::new(&[]);
    for arguments in [["schema"], ["--help"]] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = project.command(&arguments).stdout(writer).output().unwrap();
        assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
    }
}

#[test]
fn there_is_no_flag_for_retries() {
    for flag in ["--retry", "--retries"] {
        assert_eq!(Project::new(&[]).run(&["run", "--json", flag, "1"]).exits(2).codes(), ["usage"]);
    }
}
