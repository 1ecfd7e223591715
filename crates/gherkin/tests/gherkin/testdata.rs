//! The Cucumber project's parser test data, read from the folder that `GHERKIN_TESTDATA` names.

use std::path::PathBuf;
use std::{env, fs};

use serde_json::Value;

use crate::{laws, messages_of};

#[test]
#[ignore = "needs the Cucumber test data"]
fn outside_good_files_give_the_expected_documents_and_pickles() {
    check("good", 50, &["ast", "pickles"]);
}

#[test]
#[ignore = "needs the Cucumber test data"]
fn outside_bad_files_give_the_expected_errors() {
    check("bad", 12, &["errors"]);
}

fn check(kind: &str, count: usize, expectations: &[&str]) {
    let folder =
        PathBuf::from(env::var_os("GHERKIN_TESTDATA").expect("set GHERKIN_TESTDATA to the test data's folder"));
    let folder = folder.join(kind);
    let names = fs::read_dir(&folder).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let names: Vec<_> = names.filter(|name| name.ends_with(".feature")).collect();
    assert_eq!(names.len(), count);
    let read = |name: &str| fs::read_to_string(folder.join(name)).unwrap();
    for name in names {
        let expected: String = expectations.iter().map(|what| read(&format!("{name}.{what}.ndjson"))).collect();
        let expected: Vec<Value> = expected.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
        let source = read(&name);
        assert_eq!(messages_of(&format!("../testdata/{kind}/{name}"), &source), expected, "{name}");
        laws::check(&source);
    }
}
