//! What must hold for any text at all. The fuzzer checks the same.

use candor_gherkin::messages::{Ids, Messages, PickleIds};
use candor_gherkin::{compile, format, parse};
use serde_json::{Value, json};

pub fn check(source: &str) {
    let Some(before) = meaning(source) else { return };
    let formatted = format(source).unwrap();
    assert_eq!(meaning(&formatted), Some(before), "formatting changed the meaning of {source:?}");
    assert_eq!(format(&formatted).unwrap(), formatted, "a second formatting changed {source:?}");
    assert_eq!(ink(&formatted), ink(source), "formatting changed more than white space in {source:?}");
}

/// The document and its pickles, apart from where things stand.
fn meaning(source: &str) -> Option<Value> {
    let document = parse(source)
        .inspect_err(|errors| {
            assert!(!errors[0].follow_on, "the first error follows nothing in {source:?}");
            assert!(errors.iter().all(|error| (1..=source.lines().count()).contains(&(error.at.line as usize))));
        })
        .ok()?;
    let mut ids = Ids::default();
    let messages = Messages::new("", &document, &mut ids);
    let pickles = compile(&document).ok()?;
    let pickles: Vec<_> = pickles.iter().map(|p| messages.pickle(p, PickleIds::new(p, &mut ids))).collect();
    let mut meaning = json!([messages.document(), pickles]);
    forget_layout(&mut meaning);
    Some(meaning)
}

fn forget_layout(value: &mut Value) {
    let outdent = |text: &mut Value| {
        *text = text.as_str().unwrap().split('\n').map(|line| line.trim_start_matches(is_space)).collect();
    };
    match value {
        Value::Array(items) => items.iter_mut().for_each(forget_layout),
        Value::Object(fields) => {
            fields.remove("location");
            fields.get_mut("description").map(outdent);
            for comment in fields.get_mut("comments").and_then(Value::as_array_mut).into_iter().flatten() {
                outdent(&mut comment["text"]);
            }
            fields.values_mut().for_each(forget_layout);
        }
        _ => {}
    }
}

fn ink(text: &str) -> String {
    text.replace(is_space, "")
}

fn is_space(c: char) -> bool {
    c.is_whitespace() || c == '\u{feff}'
}
