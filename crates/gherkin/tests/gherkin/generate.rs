//! Untidy feature files in every language, most of them valid.

use candor_gherkin::Dialect;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;

/// The same ones on every run.
pub fn features(count: usize) -> Vec<String> {
    let mut runner = TestRunner::deterministic();
    let strategy =
        prop_oneof![Just("en"), Just("fr"), select(Dialect::all().iter().map(|d| d.code).collect::<Vec<_>>())]
            .prop_flat_map(|code| feature(Dialect::by_code(code).unwrap()));
    (0..count).map(|_| strategy.new_tree(&mut runner).unwrap().current()).collect()
}

type Text = BoxedStrategy<String>;

fn feature(dialect: &'static Dialect) -> impl Strategy<Value = String> {
    let argument = prop_oneof![4 => any_of(&[""]), 1 => table(), 1 => doc_string(), 1 => join([table(), doc_string()])];
    let keyword = any_of(&dialect.step_keywords().collect::<Vec<_>>());
    let steps = many(join([line([keyword, words()]), argument.boxed()]), 3);
    let tags = many(line([any_of(&["@a", "@b  @c", "@d@e", "@é #note", "@f#g"])]), 1);
    let examples = join([tags.clone(), heading(dialect.examples), table()]);
    let scenario = heading(&[dialect.scenario, dialect.scenario_outline].concat());
    let children = join([
        many(join([heading(dialect.background), steps.clone()]), 1),
        many(join([tags.clone(), scenario, steps, many(examples, 2)]), 2),
    ]);
    let rules = many(join([tags.clone(), heading(dialect.rule), children.clone()]), 2);
    let file = join([tags, heading(dialect.feature), children, rules]);
    (file, select(&["\n", "\r\n"][..]), any::<bool>()).prop_map(|(file, ending, final_newline)| {
        let file = if final_newline { &file } else { file.trim_end_matches('\n') };
        format!("#language : {}\n{file}", dialect.code).replace('\n', ending)
    })
}

fn heading(keywords: &[&'static str]) -> Text {
    join([line([any_of(keywords), any_of(&[":"]), words()]), many(line([any_of(&["~", "- "]), words()]), 2)])
}

fn table() -> Text {
    let cell =
        any_of(&["a", "b", " a ", "", "<b>", "$$", r"\1", r"\|", r"x\\", r"\n", r"y\ ", "日本", "e\u{301}", "[c d]"]);
    let cell = join([cell, any_of(&["|", " |", "\t|"])]);
    let row = |cells| line([any_of(&["|"]), concat(vec(cell.clone(), cells)), any_of(&["", "", " ", " # note"])]);
    prop_oneof![concat(vec(row(1), 1..4)), concat(vec(row(2), 1..4)), concat(vec(row(3), 1..4))].boxed()
}

fn doc_string() -> Text {
    let content = any_of(&["", "Feature: no", "@not a tag", "| <a> |", r#"\"\"\""#, r"\`\`\`", "text  "]);
    let content = many(line([content]), 3);
    let fenced = |fence| {
        join([line([any_of(&[fence]), any_of(&["", "json", " <a>"])]), content.clone(), line([any_of(&[fence])])])
    };
    prop_oneof![fenced("\"\"\""), fenced("```")].boxed()
}

fn words() -> Text {
    many(any_of(&[" ", "  ", "que ", "it", "<a>", "<b>", "<[c d]>", "<", ">", "$1", "\\", "#", "|", ":", "é", "🥒"]), 4)
}

/// Indented at random, and sometimes followed by comments and blank lines.
fn line<const N: usize>(parts: [Text; N]) -> Text {
    let below = any_of(&["", "", "", "", "", "\n", " \n\n", "# one\n", "\n   #two \n", "\t# three\n\n"]);
    join([any_of(&["", " ", "    ", "\t", "\u{a0}  "]), join(parts), any_of(&["\n"]), below])
}

fn any_of(choices: &[&'static str]) -> Text {
    select(choices.to_vec()).prop_map(String::from).boxed()
}

fn many(text: Text, most: usize) -> Text {
    concat(vec(text, 0..=most))
}

fn join<const N: usize>(parts: [Text; N]) -> Text {
    concat(parts.to_vec())
}

fn concat(parts: impl Strategy<Value = Vec<String>> + 'static) -> Text {
    parts.prop_map(|parts| parts.concat()).boxed()
}
