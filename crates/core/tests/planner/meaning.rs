use candor_core::planner::read_step;
use serde_json::{Value, json};

use crate::support::{config, read};

const FEED: &str = r##"
[intents.Feed]
location = "/feed/{day}"
root = { testid = "feed" }
elements = { title = { role = "heading" }, send = { css = "#s", role = "button", name = "Send" } }
collections = { post = { intent = "Post" } }
[intents.Post]
root = { css = "article" }
elements = { author = { css = ".by" } }
collections = { quote = { intent = "Post", locator = { css = ".quote" } } }
"##;

fn element(text: &str) -> Result<Value, String> {
    read(FEED, "{element}", text).map(|mut arguments| arguments.remove(0))
}

#[test]
fn slots_take_what_they_should() {
    let cases = [
        ("{value}", r"'it\'s C:\temp\\'", json!([r"it's C:\temp\"])),
        ("{value}", r#""{id}""#, json!(["{id}"])),
        ("{value}", "{id}", json!(["<id>"])),
        ("{value}", r"`a-{id}\{id}{not one}`", json!(["a-<id>{id}{not one}"])),
        ("{value} with {value}", "'a with b' with ''", json!(["a with b", ""])),
        ("{location}", "Feed", json!(["/feed/<day>"])),
        ("{regex}", r"/a{2}[/{x}]\p{L}{id}+/iu", json!([r"/a{2}[/{x}]\p{L}(?:<id>)+/iu"])),
        ("{duration}, {duration}", "1.5 seconds, 20ms", json!([1500, 20])),
        ("{key} {key} {key}", "ctrl+shift+A Control++ 'esc'", json!(["Control+Shift+A", "Control++", "Escape"])),
        ("{int}x{float}", "-3x.5", json!([-3, 0.5])),
        ("{word} has {}", "{who} has a b", json!(["<who>", "a b"])),
        ("{subject} {subject} {subject}", "zoë :zoë :user/zoë", json!(["zoë", "zoë", "zoë"])),
        ("a(n) cat/dog(s) {int}", "an dogs 2", json!([2])),
        ("{element} in {element}", "the row in the table", json!([role("row"), role("table")])),
    ];
    for (pattern, text, expected) in cases {
        assert_eq!(read(FEED, pattern, text).map(Value::from), Ok(expected), "{pattern} on {text}");
    }
}

fn role(role: &str) -> Value {
    json!([{ "selector": { "role": { "role": role } } }])
}

#[test]
fn i_takes_the_first_person_and_nobody_else_does() {
    for (third, first) in
        [("presses", "press"), ("goes", "go"), ("tries", "try"), ("has", "have"), ("should", "should")]
    {
        let pattern = format!("{{subject}} {third} on");
        assert_eq!(read("", &pattern, &format!("I {first} on")), Ok(vec![json!("I")]));
        assert_eq!(read("", &pattern, &format!("DJ-I {first} on")).is_ok(), first == third);
    }
}

#[test]
fn narrowing_reads_from_the_inside_out() {
    let expected = json!([
        { "selector": { "css": "#t" } },
        { "selector": { "role": { "role": "row" } }, "containing": [{ "text": "<id>" }], "nth": -1 },
        { "selector": { "role": { "role": "button", "name": { "text": "Delete" } } }, "nth": 2 },
    ]);
    assert_eq!(element(r##"the 2nd 'Delete' button in the last row containing {id} in {:css "#t"}"##), Ok(expected));
}

#[test]
fn an_intents_path_leaves_nested_instances_to_themselves() {
    let expected = json!([
        { "selector": { "testid": "feed" } },
        { "selector": { "css": "article" }, "nth": 2, "outside": [{ "css": "article" }] },
        { "selector": { "css": ".quote" }, "nth": -1, "outside": [{ "css": ".quote" }] },
        { "selector": { "css": ".by" }, "containing": [{ "text": "Ann" }], "outside": [{ "css": ".quote" }] },
    ]);
    assert_eq!(element("Feed.post[2].quote[-1].author containing 'Ann'"), Ok(expected));
    assert_eq!(element("Feed.send").unwrap()[1]["verify"], json!({ "role": "button", "name": { "text": "Send" } }));
    assert_eq!(element("Feed.post[0]"), Err("invalid-element".into()));
    assert_eq!(element("the first Feed.post[2]"), Err("invalid-element".into()));
    assert_eq!(element("Feed.title.more"), Err("unknown-intent".into()));
}

#[test]
fn a_macros_argument_stays_text_wherever_it_goes() {
    let toml = r#"
        [[macro]]
        step = "{who} greets {name}"
        steps = ["{who} says {name}", "{who} says 'Hi {name} {x}'", "{who} says `{name}-{unique}`", "{who} finds /^{name}$/"]
    "#;
    let expand = |text| {
        let steps = read_step(&["{subject} says {value}", "{subject} finds {regex}"], &config(toml), text).unwrap();
        steps.iter().map(|step| crate::support::arguments(&step.bound).remove(1)).collect::<Vec<_>>()
    };
    assert_eq!(
        expand(r#"I greet "o'n/{a}`." +"#),
        ["o'n/{a}`.", "Hi o'n/{a}`. {x}", "o'n/{a}`.-<unique>", r"/^(?:o'n\/\{a\}`\.)$/"]
    );
    assert_eq!(expand("bob greets {id}"), ["<id>", "Hi <id> {x}", "<id>-<unique>", "/^(?:(?:<id>))$/"]);
}

#[test]
fn work_is_bounded() {
    assert_eq!(
        read("", "{} a {} a {} a {} a {} b{int}", &"a ".repeat(5_000).replace("a a a a a", "a a a a b")),
        Err("limit".into())
    );
    assert_eq!(read("", "{}", &"a".repeat(70_000)), Err("limit".into()));
    assert_eq!(
        read("", "{regex}", &format!("/{}{}/", "(".repeat(9_000), ")".repeat(9_000))),
        Err("invalid-regex".into())
    );
    assert_eq!(read("", "{duration}", "9999999999999999999999 hours"), Err("limit".into()));

    let level = |n: usize, steps: String| format!("[[macro]]\nstep = 'level {n} {{x}}'\nsteps = {steps}\n");
    let doubling_steps: String =
        (0..15).map(|n| level(n, format!("['level {0} {{x}}', 'level {0} {{x}}']", n + 1))).collect();
    assert_eq!(read(&doubling_steps, "level 15 {word}", "level 0 a"), Err("limit".into()));
    let growing_text: String = (0..15).map(|n| level(n, format!("['level {} {}']", n + 1, "{x}".repeat(50)))).collect();
    assert_eq!(read(&growing_text, "level 15 {word}", "level 0 a"), Err("limit".into()));
    let deep: String = (0..17).map(|n| level(n, format!("['level {} {{x}}']", n + 1))).collect();
    assert_eq!(read(&deep, "level 17 {word}", "level 1 a"), Ok(vec![json!("a")]));
    assert_eq!(read(&deep, "level 17 {word}", "level 0 a"), Err("limit".into()));
}

#[test]
fn a_macro_expands_whole_up_to_its_limit_and_long_lines_count_for_more() {
    let count = |lines: usize, line: &str| {
        let toml = format!("[[macro]]\nstep = 'all {{x}}'\nsteps = {:?}", vec![line; lines]);
        read(&toml, "one {word}", &format!("all {}", "a".repeat(500))).map(|arguments| arguments.len())
    };
    assert_eq!([count(1000, "one {x}{x}"), count(1001, "one {x}{x}")], [Ok(1000), Err("limit".into())]);
    let long = format!("one {}", "{x}".repeat(10));
    assert_eq!([count(500, &long), count(501, &long)], [Ok(500), Err("limit".into())]);
}

#[test]
fn a_macros_line_is_conjugated_only_where_that_gives_a_step() {
    let toml = "[[macro]]\nstep = '{who} relaxes'\nsteps = ['{who} rests']";
    assert_eq!(read(toml, "{word} rests", "I relax"), Ok(vec![json!("I")]));
}
