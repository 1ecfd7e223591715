//! Agreement with the npm package `@cucumber/gherkin`, which `npm install` puts in the workspace's root.

use std::fmt::Write as _;
use std::io::Write as _;
use std::process::{Command, Stdio};
use std::{env, fs};

use serde_json::Value;

use crate::{generate, messages_of};

const CRATE: &str = env!("CARGO_MANIFEST_DIR");

#[test]
fn generated_features_give_the_same_documents_and_pickles() {
    let features = generate::features(400);
    let mut pickles = 0;
    for (source, theirs) in features.iter().zip(their_messages(&features)) {
        assert_eq!(messages_of("a.feature", source), theirs, "{source}");
        pickles += theirs.iter().filter(|message| message.get("pickle").is_some()).count();
    }
    assert!(pickles > 400, "only {pickles} pickles were compared");
}

#[test]
fn a_missing_or_repeated_line_gives_the_same_first_error() {
    let broken = generate::features(400).into_iter().enumerate().map(|(seed, source)| {
        let mut lines: Vec<_> = source.lines().collect();
        let (from, to) = (1 + seed * 7 % (lines.len() - 1), 1 + seed * 13 % (lines.len() - 1));
        lines[to] = lines[from];
        lines.join("\n").trim_end().to_owned()
    });
    let broken: Vec<_> = broken.collect();
    let mut errors = 0;
    for (source, theirs) in broken.iter().zip(their_messages(&broken)) {
        let ours = messages_of("a.feature", source);
        let first = theirs.iter().min_by_key(|message| message["parseError"]["source"]["location"]["line"].as_u64());
        // The package stops at its eleventh error, which can be before it has counted an earlier table's cells.
        if theirs.len() < 11 {
            assert_eq!(ours.first(), first, "{source}");
        }
        errors += usize::from(theirs[0].get("parseError").is_some());
    }
    assert!(errors > 50, "only {errors} errors were compared");
}

fn their_messages(sources: &[String]) -> Vec<Vec<Value>> {
    let script = "
        import { generateMessages } from '@cucumber/gherkin';
        import { json } from 'node:stream/consumers';
        console.log(JSON.stringify((await json(process.stdin)).map(source => {
            let id = 0;
            const options = { includeGherkinDocument: true, includePickles: true, newId: () => String(id++) };
            return generateMessages(source, 'a.feature', 'text/x.cucumber.gherkin+plain', options);
        })));";
    let mut node = Command::new("node");
    node.args(["--no-warnings", "--input-type=module", "-e", script]).current_dir(CRATE);
    let mut node = node.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().expect("this test needs Node");
    let sent = node.stdin.take().unwrap().write_all(&serde_json::to_vec(sources).unwrap());
    let output = node.wait_with_output().unwrap();
    assert!(sent.is_ok() && output.status.success(), "this test needs `npm install`");
    let messages: Vec<_> = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(messages.len(), sources.len());
    messages
}

#[test]
fn keyword_tables_match_the_package() {
    let languages = fs::read(format!("{CRATE}/../../node_modules/@cucumber/gherkin/dist/gherkin-languages.json"));
    let languages: Value = serde_json::from_slice(&languages.expect("this test needs `npm install`")).unwrap();
    let mut languages: Vec<_> = languages.as_object().unwrap().iter().collect();
    languages.sort_by_key(|(code, _)| *code);

    let path = format!("{CRATE}/src/dialect/keywords.rs");
    let current = fs::read_to_string(&path).unwrap();
    let mut wanted = current[..current.find("    Dialect {").unwrap()].to_owned();
    for (code, language) in languages {
        let fields = |keys: &str| keys.split(' ').map(|key| field(key, &language[key])).collect::<Vec<_>>().join(" ");
        writeln!(wanted, "    Dialect {{ code: {code:?}, {}", fields("name native")).unwrap();
        writeln!(wanted, "        {}", fields("feature rule background scenario scenarioOutline examples")).unwrap();
        writeln!(wanted, "        {} }},", fields("given when then and but")).unwrap();
    }
    wanted.push_str("];\n");
    if env::var_os("UPDATE_KEYWORDS").is_some() {
        fs::write(path, wanted).unwrap();
    } else {
        assert!(current == wanted, "the package's keywords have changed: run this test with UPDATE_KEYWORDS=1");
    }
}

fn field(key: &str, value: &Value) -> String {
    let value = match value.as_array() {
        Some(keywords) => format!("&[{}]", keywords.iter().map(Value::to_string).collect::<Vec<_>>().join(", ")),
        None => value.to_string(),
    };
    format!("{}: {},", key.replace('O', "_o"), value.replace('\u{200c}', r"\u{200c}"))
}
