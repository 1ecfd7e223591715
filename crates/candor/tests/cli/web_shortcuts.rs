//! What Candor leaves out to be quick changes nothing that a page or a step can tell.

use std::{fs, sync::Arc};

use candor_core::ports::Adapter;
use candor_web::{chromium::Chromium, options::Options};
use serde_json::json;

use crate::support::{repository, run_cases};

#[test]
fn a_page_cannot_tell_that_only_its_corner_is_drawn() {
    run_cases("surface", "");
}

#[tokio::test]
async fn each_shortcut_of_the_search_agrees_with_the_long_way() {
    let read = |path: String| fs::read_to_string(repository().join(path)).unwrap() + ";\n";
    let script =
        "look tree clipping visibility text spelling roles names locate explain controls conditions".split(' ');
    let mut source: String = script.map(|name| read(format!("crates/web/src/script/{name}.js"))).collect();
    source += &read("crates/candor/tests/fixtures/web/shortcuts.js".into());

    let browser = Chromium::default();
    let page = browser.open(Options::default(), Arc::default()).await.unwrap();
    let asked = json!({ "expression": source + "outcome", "returnByValue": true });
    let answer = page.devtools("Runtime.evaluate", asked).await.unwrap();
    browser.shut_down().await;

    let outcome = &answer["result"]["value"];
    assert_eq!(outcome["wrong"], json!([]), "{answer:#}");
    for kind in ["texts", "names", "found"] {
        assert!(outcome["held"][kind].as_u64().unwrap() > 500, "{outcome}");
    }
}
