//! Input reaches its target exactly once, on pages that make that hard.

use crate::support::run_cases;

#[test]
fn input_is_delivered_once() {
    run_cases("actions", "");
}

#[test]
fn dates_are_written_alike_in_another_locale() {
    run_cases("locale", "[interfaces.web]\nargs = ['--lang=de-DE', '--accept-lang=de-DE']");
}
