//! Files as people really write and save them.

use candor_gherkin::{KeywordType, compile, parse};

use crate::messages_of;

fn step_texts(source: &str) -> Vec<String> {
    let document = parse(source).unwrap();
    compile(&document).unwrap().iter().flat_map(|pickle| &pickle.steps).map(|step| step.text.to_string()).collect()
}

#[test]
fn a_bom_crlf_or_no_final_newline_changes_nothing() {
    let plain = "# language: fr\nFonctionnalité: f\n Scénario: s\n  Soit <a>\n   ```\n   x\n   y\n   ```\n Exemples:\n  | a |\n  | 1 |\n";
    assert_eq!(step_texts(plain), ["1"]);
    for saved in [format!("\u{feff}{plain}"), plain.replace('\n', "\r\n"), plain.trim_end().into()] {
        assert_eq!(messages_of("", &saved), messages_of("", plain), "{saved:?}");
    }
}

#[test]
fn substitution_is_literal() {
    let source = r"Feature: f
        Scenario Outline: s
          Given <price [in $] (net)> and <.*> and <none>
          Examples:
            | price [in $] (net) | .* |
            | $$                 | \1 |
            | $&                 |    |";
    assert_eq!(step_texts(source), [r"$$ and \1 and <none>", "$& and  and <none>"]);
}

#[test]
fn the_longest_keyword_wins_and_needs_no_space() {
    let source = "# language: fr\nFonctionnalité: f\nScénario: s\nEtant donné qu'il pleut\nEt que je sors\nEt quelqu'un\nLorsqu'on rit";
    assert_eq!(step_texts(source), ["il pleut", "je sors", "quelqu'un", "on rit"]);
}

#[test]
fn a_pickle_knows_where_each_part_came_from() {
    let source = "@f\nFeature: f\nBackground:\nGiven a\n@r\nRule: r\nBackground:\nAnd b\n@s\nScenario: <x>\n* c\nBut <x>\n@e\nExamples:\n|x|\n|d|";
    let document = parse(source).unwrap();
    let [pickle] = &compile(&document).unwrap()[..] else { panic!("expected one pickle") };
    let tags: Vec<_> = pickle.tags.iter().map(|tag| (tag.name, tag.location.line)).collect();
    assert_eq!(tags, [("@f", 1), ("@r", 5), ("@s", 9), ("@e", 13)]);
    let steps: Vec<_> = pickle.steps.iter().map(|s| (&*s.text, s.written.location.line, s.keyword_type)).collect();
    let (context, unknown) = (KeywordType::Context, KeywordType::Unknown);
    assert_eq!(steps, [("a", 4, context), ("b", 8, context), ("c", 11, unknown), ("d", 12, unknown)]);
    assert_eq!((&*pickle.name, pickle.location.line, pickle.scenario.heading.location.line), ("d", 16, 10));
}

#[test]
fn every_escaped_delimiter_in_a_doc_string_is_unescaped() {
    let document = parse("Feature: f\nScenario: s\n* a\n```\n\\`\\`\\`x\\`\\`\\`\n```").unwrap();
    assert_eq!(document.feature.unwrap().scenarios[0].steps[0].doc_string.as_ref().unwrap().content, "```x```");
}
