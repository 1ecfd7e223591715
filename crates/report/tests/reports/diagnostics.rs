use candor_core::diagnostic::{Diagnostic, Related};
use candor_report::render_diagnostic;

use crate::sample::undefined_step;

fn pointing(excerpt: &str, column: u32, length: u32) -> Vec<String> {
    let (excerpt, column, length) = (Some(excerpt.into()), Some(column), Some(length));
    let text = render_diagnostic(&Diagnostic { excerpt, column, length, ..undefined_step() }, false);
    text.lines().skip(2).take(2).map(|line| line.split_once("│ ").unwrap().1.to_owned()).collect()
}

#[test]
fn shows_cause_excerpt_and_remedy() {
    let related = vec![Related {
        message: "the macro is called here".into(),
        place: crate::sample::run().groups[0].scenarios[0].place.clone(),
    }];
    let bare = Diagnostic::warning("start-failed", "the server ended\nits last words");
    let texts = [Diagnostic { related, ..undefined_step() }, bare].map(|it| render_diagnostic(&it, false));
    insta::assert_snapshot!(texts.join("\n"));
}

#[test]
fn carets_go_by_display_width() {
    assert_eq!(pointing("\t前提 e\u{301} 注文 x", 8, 2), ["    前提 e\u{301} 注文 x", "           ^^^^"]);
}

#[test]
fn a_long_line_is_clipped_around_the_fault() {
    let lines = pointing(&format!("{}HERE{}", "a".repeat(5000), "b".repeat(5000)), 5001, 4);
    assert!(lines[0].starts_with('…') && lines[0].ends_with('…') && lines[0].chars().count() < 150);
    assert_eq!(lines[0].chars().position(|c| c == 'H'), lines[1].find("^^^^"));
}

#[test]
fn any_span_on_any_line_has_a_caret() {
    for excerpt in ["", " ", "é\u{1b}[31m\0", &"x".repeat(300)] {
        for (column, length) in [0, 1, 2, 299, 301, u32::MAX].into_iter().flat_map(|it| [(it, 0), (it, u32::MAX)]) {
            assert!(pointing(excerpt, column, length)[1].ends_with('^'));
        }
    }
}

#[test]
fn control_characters_cannot_steer_the_terminal() {
    let text = "a\u{1b}[2J\u{1b}]0;title\u{7}\u{9b}\u{202e}\rb";
    let error =
        Diagnostic { message: text.into(), file: Some(text.into()), excerpt: Some(text.into()), ..undefined_step() };
    let shown = render_diagnostic(&error.suggesting(text.to_owned()), false);
    assert!(!shown.chars().any(|c| (c.is_control() && c != '\n') || c == '\u{202e}'), "{shown:?}");
    assert_eq!(shown.matches("a␛[2J").count(), 4);
}
