//! The rewriter against Node: with nothing on, a script is the original; with a mutant on, it is the edited source.

use std::collections::BTreeSet;

use candor_core::mutation::result::{LeftOutKind, Mutant};
use candor_mutate::{
    Original, Rewritten, Signal, SourceMap, Switch, inline_source_map, rewrite_document, rewrite_script, runtime,
    source_map_url,
};
use serde_json::{Value, json};

use crate::support::{Project, Ran};

#[test]
fn a_switched_mutant_is_the_edited_source() {
    let project = Project::fixture("rewriting");
    node(&project, &["generate.mjs", "1", "16"]);
    let awkward = ["semicolons", "receivers", "waiting", "unseen"].map(|name| format!("awkward/{name}.js"));
    let files = awkward.into_iter().chain((0..16).map(|index| format!("programs/p{index}.js")));
    let all: Vec<_> = files.map(|file| rewrite_script(&file, &project.read(&file), None)).collect();
    for Rewritten { text, sources, left_out, .. } in &all {
        assert_eq!(left_out, &[]);
        assert_eq!(text.as_ref().unwrap().lines().count(), sources[0].text.lines().count());
    }
    let operators: BTreeSet<_> = all.iter().flat_map(|it| &it.mutants).map(|it| it.operator).collect();
    assert_eq!(operators.len(), 9, "{operators:?}");
    agree(&project, &all, 800);
}

#[test]
fn a_minified_bundle_has_the_mutants_of_its_own_sources() {
    let project = Project::fixture("rewriting").with_node_modules();
    node(&project, &["generate.mjs", "2", "20"]);
    node(&project, &["build.mjs"]);
    let (bundle, json) = (project.read("dist/bundle.js"), project.read("dist/bundle.js.map"));
    assert_eq!(source_map_url(&bundle), Some("bundle.js.map"));
    assert!(json.contains("node_modules/react"));
    let locate = |name: &str| Some(Original { file: name.trim_start_matches("../").to_owned(), text: None });
    let rewritten = rewrite_script("dist/bundle.js", &bundle, Some(SourceMap { json: &json, locate: &locate }));
    assert_eq!(rewritten.left_out, []);
    assert_eq!(rewritten.sources.len(), 21);
    let shown = shown(&rewritten);
    for expected in [
        "app/basket.tsx:6 += → -=",
        "app/basket.tsx:7 !member → true",
        "app/basket.tsx:8 > → >=",
        "app/basket.tsx:9 - → +",
        "app/basket.tsx:13 items.length === 0 → false",
        "app/basket.tsx:17 t('clicked') → undefined",
        "app/basket.tsx:18 Your basket → {\"\"}",
        "app/basket.tsx:19 && → ||",
        "app/basket.tsx:27 true → false",
        "app/basket.tsx:31 Basket({ items, member: b > 0 }).props.onClick() → ",
    ] {
        let basket: Vec<_> = shown.iter().filter(|it| it.starts_with("app/")).collect();
        assert!(shown.iter().any(|it| it == expected), "no {expected} in {basket:#?}");
    }
    agree(&project, &[rewritten], 400);
}

#[test]
fn the_guard_ends_a_loop_that_a_mutant_makes_endless() {
    let rewritten = rewrite_script("a.js", "var step = 1\nfor (var i = 0; i < 5000; i += step) try {} catch {}", None);
    let signals = |switch| {
        let script =
            format!("{}\ntry {{ {} }} catch {{}}", runtime(&switch, "console.log"), rewritten.text.clone().unwrap());
        let told = node(&Project::new(&[("a.cjs", &script)]), &["a.cjs"]);
        told.lines().map(|line| Signal::parse(line).unwrap()).collect::<Vec<_>>()
    };
    let baseline_loops = signals(Switch::default()).iter().map(|it| it.loops).max().unwrap();
    assert_eq!(baseline_loops, 4096);
    let id = &rewritten.mutants[0].id;
    let expected =
        [Signal { reached: vec![id.clone()], ..Signal::default() }, Signal { endless: true, ..Signal::default() }];
    assert_eq!(signals(Switch { active: Some(id), baseline_loops }), expected);
}

#[test]
fn modules_keep_their_specifiers_and_functions_travel_without_a_runtime() {
    let module = "import { one } from './one.mjs'\nconst { one: again } = await import('./one.mjs')\n\
        const add = (a, b) => a + b || 'none'\nexport default await -one\n\
        const { runInNewContext } = await import('node:vm')\nprocess.stdout.write(runInNewContext(`(${add})(${one}, ${again}) + ''`))";
    let rewritten = rewrite_script("a.mjs", module, None);
    assert!(shown(&rewritten).iter().all(|it| !it.contains(":1 ") && !it.contains(":2 ") && !it.contains(":4 ")));
    let project = Project::new(&[("one.mjs", "export const one = 1"), ("a.mjs", &rewritten.text.unwrap())]);
    assert_eq!(node(&project, &["a.mjs"]), "2");
}

#[test]
fn deep_and_long_code_grows_linearly_and_still_runs() {
    let nested = |depth: usize| format!("{}a{}", "(a &&\n!".repeat(depth), ")".repeat(depth));
    let chained = |length: usize| format!("a{}", " +\na".repeat(length));
    for expression in [nested(300), chained(3000)] {
        let source = format!("var a = 1\nvar b = {expression}\nprocess.stdout.write(String(b))");
        let text = rewrite_script("a.js", &source, None).text.unwrap();
        assert!(text.len() < source.len() + 30_000, "{} bytes", text.len());
        let project = Project::new(&[("before.cjs", &source), ("after.cjs", &text)]);
        assert_eq!(node(&project, &["after.cjs"]), node(&project, &["before.cjs"]));
    }
    let size = |lines| rewrite_script("a.js", &"if (a < 1) f(a && 'é')\n".repeat(lines), None).text.unwrap().len();
    assert_eq!(size(2000), 20 * size(100));
    assert!(rewrite_script("a.js", &nested(4900), None).text.is_some());
    assert!(rewrite_script("a.js", &"[".repeat(1_000_000), None).left_out[0].reason.contains("nest more than 5000"));
}

#[test]
fn libraries_and_unreadable_scripts_are_left_untouched_and_listed() {
    let packed = "function a(){b();c()};".repeat(100);
    for (file, text, kind, reason) in [
        ("a.js", "f(1)\nif (", LeftOutKind::Unreadable, "(line 2)"),
        ("assets/index.js", &packed, LeftOutKind::Unreadable, "has no source map"),
        ("bower_components/x/x.js", "f(1)", LeftOutKind::Library, "under bower_components"),
        ("a.css", "const id = 'a'\n__vite__updateStyle(id, 'b{}')", LeftOutKind::Library, "development server"),
        ("a.json", "export const a = 1", LeftOutKind::Library, "development server"),
        ("a.html", "import x from 'y'\ninjectIntoGlobalHook(window)", LeftOutKind::Library, "development server"),
        ("x.min.js", "f(1)", LeftOutKind::Library, "minified"),
        ("x.js", "// X 1.2.3\n\n// (c) Its makers\nf(1)", LeftOutKind::Library, "a version and a licence"),
    ] {
        let Rewritten { text, mutants, left_out, .. } = rewrite_script(file, text, None);
        assert_eq!((text, mutants.len(), &*left_out[0].file, left_out[0].kind), (None, 0, file, kind));
        assert!(left_out[0].reason.contains(reason), "{left_out:?}");
    }
    assert!(rewrite_script("a.js", "// Copyright us. Apache License, Version 2.0\nf(1)", None).text.is_some());
    let broken = SourceMap { json: "<html>", locate: &|_| None };
    assert!(rewrite_script("a.js", "f(1)", Some(broken)).left_out[0].reason.contains("source map cannot be read"));
    assert_eq!(inline_source_map("data:application/json;charset=utf-8;base64,e30=").unwrap(), "{}");
}

#[test]
fn a_document_changes_only_in_its_scripts_and_hashes() {
    let rest = "<!-- <script>f(1)</script> --><textarea><script>f(2)</script></textarea>\r\n\
        <script type=text/template>f(3)</script><svg><script>f(4)</script></svg><script>f(</script>\r\n";
    let page = |title| {
        let sealed =
            r#"<script INTEGRITY='sha256-x' src=a.js></script><script type=importmap>{"integrity":{}}</script>"#;
        rewrite_document(
            "index.html",
            &format!("\u{feff}<title>{title}</title>{sealed}{rest}<SCRIPT type=module>\r\nx = 'é<b>'</SCRIPT >"),
        )
    };
    let rewritten = page("é");
    assert_eq!(shown(&rewritten), ["index.html:4 'é<b>' → \"\""]);
    assert_eq!(&*rewritten.left_out[0].file, "index.html:2");
    let text = rewritten.text.unwrap();
    assert!(text.contains(rest) && text.ends_with("('é<b>'));</SCRIPT >"), "{text}");
    assert!(text.contains("<script data-INTEGRITY='sha256-x' src=a.js></script><script type=importmap>{}<"), "{text}");
    assert_eq!(page("another\nrequest").mutants[0].id, rewritten.mutants[0].id);
}

fn shown(rewritten: &Rewritten) -> Vec<String> {
    rewritten.mutants.iter().map(describe).collect()
}

fn describe(mutant: &Mutant) -> String {
    let edit = mutant.edit.as_ref().unwrap();
    format!("{}:{} {} → {}", edit.file, edit.line, edit.diff.removed, edit.diff.added.trim_matches(';'))
}

fn agree(project: &Project, all: &[Rewritten], at_least: u64) {
    let cases = all.iter().flat_map(|rewritten| {
        rewritten.sources.iter().map(|source| {
            let mutants = rewritten.mutants.iter().filter_map(|mutant| {
                let edit = mutant.edit.as_ref().filter(|edit| edit.file == source.file)?;
                let edited = [&source.text[..edit.start], &edit.replacement, &source.text[edit.end..]].concat();
                let what = format!("{} in {}", describe(mutant), source.text.lines().nth(edit.line as usize - 1)?);
                Some(json!({ "id": mutant.id, "what": what, "edited": edited }))
            });
            let (name, mutants) = (source.file.rsplit(['/', '.']).nth(1), mutants.collect::<Vec<_>>());
            json!({ "file": source.file, "name": name, "source": source.text, "rewritten": rewritten.text, "mutants": mutants })
        })
    });
    let [off, on] = [None, Some("THE-ID")].map(|active| runtime(&Switch { active, baseline_loops: 0 }, "send"));
    let input = json!({ "runtimes": { "off": off, "on": on }, "cases": cases.collect::<Vec<_>>() });
    project.write("cases.json", input.to_string());
    let report: Value = serde_json::from_str(&node(project, &["compare.mjs"])).unwrap();
    let disagreements = report["disagreements"].as_array().unwrap();
    assert!(
        disagreements.is_empty(),
        "{} disagree: {:#?}",
        disagreements.len(),
        &disagreements[..disagreements.len().min(8)]
    );
    let [compared, changed, harmless] = ["compared", "changed", "harmless"].map(|key| report[key].as_u64().unwrap());
    assert!(compared >= at_least && changed > compared / 4, "{changed} of {compared} mutants changed anything");
    assert!(harmless > compared / 100, "{harmless} of {compared} mutants were proved harmless");
}

fn node(project: &Project, arguments: &[&str]) -> String {
    Ran::of(&mut project.program("node", arguments)).exits(0).stdout
}
