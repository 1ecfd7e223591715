//! The roles and names that locators use are those of the browser's own accessibility tree.

use std::{collections::BTreeMap, sync::Arc};

use candor_core::ports::Adapter;
use candor_web::{
    chromium::Chromium,
    driver::{Navigation, Page},
    options::Options,
};
use serde_json::{Value, json};

use crate::support::repository;

#[tokio::test]
async fn roles_and_names_agree_with_the_browser() {
    let browser = Chromium::default();
    let page = browser.open(Options::default(), Arc::default()).await.unwrap();
    let fixture = repository().join("crates/candor/tests/fixtures/web/names.html");
    page.go(Navigation::To(&format!("file://{}", fixture.display()))).await.unwrap();
    page.call("loaded", &json!({ "ms": 60_000, "interval": 50 })).await.unwrap();

    let tree = page.devtools("Accessibility.getFullAXTree", json!({})).await.unwrap();
    let mut counts = BTreeMap::new();
    for (role, name) in tree["nodes"].as_array().unwrap().iter().filter_map(identity) {
        *counts.entry((role, name)).or_insert(0) += 1;
    }
    assert!(counts.len() > 100, "{counts:?}");

    let mut disagreements = Vec::new();
    for ((role, name), count) in counts {
        let escaped: String = name.chars().map(|c| format!("\\u{{{:x}}}", c as u32)).collect();
        let exactly = json!({ "regex": { "source": format!("^{escaped}$"), "flags": "u" } });
        let link = json!({ "selector": { "role": { "role": role, "name": exactly } }, "containing": [], "nth": null, "outside": [] });
        let condition = json!({ "kind": "count", "count": count, "element": { "links": [link] } });
        let answer = page.call("holds", &json!({ "condition": condition, "ms": 0 })).await.unwrap();
        if let Some(actual) = answer["unmet"]["actual"].as_str() {
            disagreements.push(format!("the browser has {count} of {role} {name:?}, but: {actual}"));
        }
    }
    browser.shut_down().await;
    assert!(disagreements.is_empty(), "{}", disagreements.join("\n"));
}

/// Of a node that has an ARIA role which says something.
fn identity(node: &Value) -> Option<(String, String)> {
    let role = match node["role"]["value"].as_str()? {
        // No role is laid down for a summary, and people call it a button.
        "DisclosureTriangle" => "button",
        "generic" | "none" | "sectionheader" | "sectionfooter" => return None,
        // To save work the browser leaves out a plain table's row groups and row names, which the standards give.
        "row" | "rowgroup" => return None,
        role if node["role"]["type"] == "role" && node["ignored"] == false => role,
        _ => return None,
    };
    let name = node["name"]["value"].as_str().unwrap_or_default();
    // The options of a closed select are in the tree, but cannot be seen.
    if role == "option" && ["day", "week"].contains(&name) {
        return None;
    }
    Some((role.to_owned(), name.split_whitespace().collect::<Vec<_>>().join(" ")))
}
