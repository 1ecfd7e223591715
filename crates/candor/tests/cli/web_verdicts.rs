//! Negation, visibility and dialogs never give a healthier verdict than the page deserves.

use crate::support::run_cases;

#[test]
fn verdicts_are_honest() {
    run_cases("verdicts", "[interfaces.web]\nignore-requests = ['/poll$']");
}
