use candor_gherkin::{format, parse};

use crate::{generate, laws};

const UNTIDY: &str = include_str!("untidy.feature");
const TIDY: &str = include_str!("tidy.feature");

#[test]
fn an_untidy_file_becomes_tidy() {
    assert_eq!(format(UNTIDY).unwrap(), TIDY);
}

#[test]
fn the_bom_and_each_line_ending_are_kept() {
    let windows = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    assert_eq!(format(windows(UNTIDY).trim_end()).unwrap(), windows(TIDY));
    assert_eq!(format("Feature:f\r\nScenario:s\n* a\r\n").unwrap(), "Feature: f\r\n\r\n  Scenario: s\n    * a\r\n");
}

#[test]
fn formatting_is_idempotent_and_changes_no_pickle_and_no_comment() {
    let features = generate::features(400);
    assert!(features.iter().filter(|source| parse(source).is_ok()).count() > 350);
    for source in &features {
        laws::check(source);
    }
}

#[test]
fn odd_files_keep_their_meaning() {
    for source in [
        "",
        "\u{feff}",
        " \n# only\n\n\n  # comments",
        "# language: fr\nFonctionnalité:\nScénario:\nEt  que x\nEt \nLorsqu' on",
        "@\n@ @a\nFeature:\n#\n\n\n text\nScenario:\n* a\n|\n| rest\\",
        "Feature:\nScenario:\n* a\n  ```\n\n \n   \n\u{3000}x\n``` rest",
    ] {
        assert!(parse(source).is_ok(), "{source:?}");
        laws::check(source);
    }
}
