use proptest::{prelude::*, sample::select, test_runner::RngSeed};

use super::{ConfigFile, Layer, Settings, variables::expand};

const TABLES: [&str; 9] =
    ["", "[run]", "[timing]", "[capture]", "[interfaces.web]", "[[hook]]", "[[group]]", "[[macro]]", "[intents.A]"];
const KEYS: [&str; 14] = [
    "inherit",
    "features",
    "max-parallel",
    "seed",
    "deadline-ms",
    "name",
    "label",
    "before",
    "start.command",
    "start.ready",
    "shared",
    "step",
    "steps",
    "root.css",
];
const VALUES: [&str; 16] = [
    "0",
    "1",
    "-1",
    "1.0",
    "nan",
    "0xffffffffffffffffff",
    "true",
    "'auto'",
    "'${N}'",
    "'é'",
    "[]",
    "['a']",
    "[1]",
    "{}",
    "[{}]",
    "1979-05-27",
];

fn codes(text: &str) -> Vec<String> {
    let layer = || Layer { config: Some(ConfigFile::parse("candor.toml".into(), "../", text)), glossary: Vec::new() };
    Settings::read(vec![layer(), layer()], &|_| Some("7".to_owned())).1.into_iter().map(|it| it.code).collect()
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    /// `bad-config` is serde's own error, which has no line.
    #[test]
    fn what_the_check_accepts_has_the_configs_types(
        table in select(&TABLES[..]),
        settings in prop::collection::vec((select(&KEYS[..]), select(&VALUES[..])), 1..3),
    ) {
        let text = settings.iter().fold(table.to_owned(), |text, (key, value)| format!("{text}\n{key} = {value}"));
        prop_assert!(!codes(&text).iter().any(|code| code == "bad-config"));
    }

    #[test]
    fn a_line_of_junk_is_always_refused(junk in r#"[\[\]{}="'.,#a1é$\\ \r\n]{0,40}"#) {
        let text = format!("?\n{junk}");
        prop_assert_eq!(codes(&text), ["bad-toml"; 2]);
    }

    #[test]
    fn escaped_text_comes_back_as_it_was(text in r"[${}:aé-]{0,16}") {
        prop_assert_eq!(expand(&text.replace("${", "$${"), &|_| None).ok(), Some(text));
    }
}
