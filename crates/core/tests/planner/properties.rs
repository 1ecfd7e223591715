use candor_core::planner::read_step;
use proptest::{prelude::*, sample::select, test_runner::RngSeed};
use serde_json::json;

use crate::support::{config, read};

pub fn seeded() -> ProptestConfig {
    ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() }
}

#[rustfmt::skip]
const TEXT: &[&str] = &[
    " ", " ", " ", "'", "\"", "`", "\\", "{", "}", "/", "[", "]", "(", ")", ".", ":", "+", "-", "é", "寿", "1", "I", "a", "the ",
    " in ", " containing ", "button", "first ", "2nd ", "{css ", "{x}", " within ", " seconds", "A", "(?<", ">", "m ",
];
#[rustfmt::skip]
const PATTERN: &[&str] = &[
    " ", " ", "a", "és", "/", "(", ")", "\\", "{", "{}", "{subject}", "{value}", "{location}", "{element}", "{regex}", "{key}",
    "{duration}", "{int}", "{float}", "{word}", "{biginteger}",
];

fn joined(pieces: &'static [&str], most: usize) -> impl Strategy<Value = String> {
    prop::collection::vec(select(pieces), 0..most).prop_map(|pieces| pieces.concat())
}

fn quoted(text: &str, quote: char) -> String {
    format!("{quote}{}{quote}", text.replace('\\', r"\\").replace(quote, &format!(r"\{quote}")))
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn any_text_gives_steps_or_a_reason(pattern in joined(PATTERN, 4), line in joined(TEXT, 8), texts in prop::collection::vec(joined(TEXT, 8), 8)) {
        let mut config = config("intents.A.root.css = 'a'\n[[macro]]\nstep = 'm {x}'\nsteps = []");
        config.macros[0].steps.push(line);
        for text in texts {
            match read_step(&[&pattern], &config, &text) {
                Ok(steps) => prop_assert_eq!(steps.len(), 1),
                Err(errors) => prop_assert!(!errors[0].message.is_empty()),
            }
        }
    }

    #[test]
    fn any_text_survives_quoting(first in joined(TEXT, 12), second in joined(TEXT, 12), quote in select(&['\'', '"'][..])) {
        let text = format!("al fills the {} field with {}", quoted(&first, quote), quoted(&second, quote));
        let arguments = read("", "{subject} fills {element} with {value}", &text).unwrap();
        prop_assert_eq!(&arguments[1][0]["selector"]["role"]["name"]["text"], &json!(first));
        prop_assert_eq!(&arguments[2], &json!(second));
    }

    #[test]
    fn any_text_survives_two_macros(text in joined(TEXT, 12)) {
        let toml = "macro = [{ step = 'a {x}', steps = ['b `<{x}>`'] }, { step = 'b {y}', steps = ['c \"{y}\" {y}'] }]";
        let expected = json!(format!("<{text}>"));
        prop_assert_eq!(read(toml, "c {value} {value}", &format!("a {}", quoted(&text, '\''))), Ok(vec![expected.clone(), expected]));
    }
}
