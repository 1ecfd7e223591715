//! How step files load: module systems, TypeScript, and files that are broken.

use crate::support::Project;

const FEATURE: (&str, &str) = ("features/a.feature", "Feature: F\nScenario: S\nGiven it works\n");

#[test]
fn node_is_needed_only_where_there_are_step_files() {
    let feature = "Feature: F\nScenario: S\nGiven alice opens the browser to 'http://localhost/'\n";
    let project = Project::new(&[("features/a.feature", feature)]).with_env("PATH", "/nowhere");
    project.run(&["run", "--dry-run"]).exits(0);
    project.write("features/steps.js", "");
    project.run(&["run", "--dry-run"]).exits(2).says("Install Node 20 or later");
}

#[test]
fn every_kind_of_file_loads_in_every_kind_of_package() {
    let import = |name: &str| format!("\u{feff}import {{ step }} from 'candor'\r\nstep('{name}', () => {{}})\r\n");
    let require = |name: &str| format!("require('candor').step('{name}', () => {{}})");
    let feature = "Feature: F\nScenario: S\n* mjs\n* cjs\n* ts\n* mts\n* cts\n* js\n";
    for (package, js) in
        [(None, require("js")), (Some("{}"), require("js")), (Some(r#"{"type":"module"}"#), import("js"))]
    {
        let project = Project::new(&[("features/a.feature", feature), ("features/é #1/a.js", &js)]);
        for kind in ["mjs", "ts", "mts", "cts"] {
            project.write(&format!("features/é #1/a.{kind}"), import(kind));
        }
        project.write("features/a.cjs", require("cjs"));
        package.inspect(|package| project.write("package.json", package));
        project.run(&["run"]).exits(0);
    }
}

#[test]
fn typescript_means_the_same_as_a_module_and_as_commonjs() {
    for package in ["{}", r#"{ "type": "module" }"#] {
        let project = Project::fixture("typescript").with("package.json", package);
        let ran = project.run(&["run", "--json"]).exits(1);
        assert_eq!(ran.statuses(), ["passed", "failed"], "{ran}");
        let step = &ran.scenario("Fails in a helper")["steps"][0];
        assert_eq!(step["definition"], serde_json::json!({ "file": "features/steps.ts", "line": 29 }));
        assert_eq!(step["error"]["place"], serde_json::json!({ "file": "src/shop/basket.ts", "line": 18 }), "{ran}");
        assert!(step["error"]["message"].as_str().unwrap().contains("assert.ok(this.items.length > 0)"), "{ran}");
        let stack = step["error"]["stack"].as_str().unwrap();
        assert!(stack.contains("features/steps.ts:30") && !stack.contains("candor-node-"), "{stack}");
    }
}

#[test]
fn commonjs_typescript_keeps_the_interop_of_tsc() {
    let steps = "import { step } from 'candor'
import { computed } from 'old'
import old from 'old'
import assert from 'node:assert'
const require = 'its own'
step('it works', () => assert.deepEqual([computed, old.computed, typeof __dirname, require], [1, 1, 'string', 'its own']))";
    let files = [FEATURE, ("package.json", "{}"), ("node_modules/old/index.js", "exports['comp' + 'uted'] = 1")];
    let project = Project::new(&files).with("features/steps.ts", steps);
    project.run(&["run"]).exits(0);
    let mixed = "import { shared } from '../shared.ts'\nimport { step } from 'candor'\nstep('it works', () => { if (shared.loads !== 1) throw shared })";
    project.write("features/steps.ts", "import { shared } from '../shared'\nshared.loads++");
    project.write("shared.ts", "export const shared = { loads: 0 }");
    project.write("features/z.mjs", mixed);
    project.run(&["run"]).exits(0);
}

#[test]
fn typescript_loads_once_and_in_its_turn_whichever_module_system_asks() {
    let check = "require('candor').step('it works', () => require('node:assert').equal(log.join(), 'first,shared'))";
    for package in ["{}", r#"{ "type": "module" }"#] {
        let project = Project::new(&[
            FEATURE,
            ("package.json", package),
            ("first.mjs", "(globalThis.log ??= []).push('first')"),
            ("shared.ts", "export const length = (globalThis.log ??= []).push('shared')"),
            ("features/a.mjs", "import '../first.mjs'\nimport { length } from '../shared.ts'"),
            ("features/b.cts", &format!("import {{ length }} from '../shared'\nlength.toFixed()\n{check}")),
        ]);
        project.run(&["run"]).exits(0);
    }
}

#[test]
fn an_import_that_can_only_be_a_folder_is_not_the_file_beside_it() {
    let steps = "import { step } from 'candor'\nimport name from '../pages/'\nimport 'old'
step('it works', () => { if (name !== 'folder') throw name })";
    let project = Project::new(&[
        FEATURE,
        ("tsconfig.json", "\u{feff}{ \"compilerOptions\": { \"paths\": null } } // none\r\n"),
        ("node_modules/old/index.js", ""),
        ("pages.ts", "export default 'file'"),
        ("pages/index.ts", "export default 'folder'"),
        ("features/steps.ts", steps),
    ]);
    project.run(&["run"]).exits(0);
}

#[test]
fn standard_decorators_wrap_methods_and_classes() {
    let steps = "import { step } from 'candor'
const seen: string[] = []
const logged = (method: any, { name }: any) => function (this: any) { seen.push(name); return method.call(this) }
const listed = (_: any, { kind, name }: any) => { seen.push(`${kind} ${name}`) }
@listed class Page { id = 7; @logged open() { return this.id } }
step('it works', () => { if (`${new Page().open()} ${seen}` !== '7 class Page,open') throw seen })";
    Project::new(&[FEATURE, ("features/steps.ts", steps)]).run(&["run"]).exits(0);
}

#[test]
fn every_file_that_does_not_load_is_reported_at_its_line() {
    let broken = [
        ("a.mjs", "\nconst a = = 1", "SyntaxError"),
        ("b.cjs", "\nconst b = = 1", "SyntaxError"),
        ("c.ts", "interface A {}\nconst c: = 1", "SyntaxError"),
        ("d.ts", "type A = 1\nthrow new Error('at the top')", "at the top"),
        ("e.mjs", "\nimport 'not-installed'", "not-installed"),
        ("f.ts", "type A = 1\nimport './missing'", "missing"),
        ("g.mjs", "\nimport { stepp } from 'candor'", "stepp"),
        ("h.cjs", "\nrequire('candor').hook({ name: 'h', befor() {} })", r#"no key "befor""#),
        ("i.cjs", "\nrequire('./missing')", "missing"),
        ("j.mts", "type A = 1\nimport { stepp } from 'candor'\nstepp()", "stepp"),
        ("k.cjs", "\nPromise.reject(new Error('dropped'))", "dropped"),
    ];
    let project = Project::new(&[FEATURE]);
    broken.iter().for_each(|(name, code, _)| project.write(&format!("features/{name}"), code));
    let ran = project.run(&["run", "--json"]).exits(2).never_says("candor-node-");
    assert_eq!(ran.diagnostics().len(), broken.len(), "{ran}");
    for (problem, (name, _, says)) in ran.diagnostics().iter().zip(broken) {
        assert_eq!(
            (problem["file"].as_str(), problem["line"].as_u64()),
            (Some(&*format!("features/{name}")), Some(2)),
            "{problem}"
        );
        assert!(problem["message"].as_str().unwrap().contains(says), "{problem}");
    }
}

#[test]
fn a_file_in_another_encoding_is_said_to_be() {
    let utf16: Vec<u8> = "\u{feff}const a = 1".encode_utf16().flat_map(u16::to_le_bytes).collect();
    for name in ["features/a.mjs", "features/a.cjs", "features/a.ts"] {
        Project::new(&[FEATURE]).with(name, &utf16).run(&["run"]).exits(2).says("UTF-8");
    }
}

#[test]
fn a_top_level_that_exits_or_stalls_refuses_the_run() {
    let ran = Project::new(&[FEATURE, ("features/a.cjs", "\nprocess.exit(0)")]).run(&["run", "--json"]).exits(2);
    assert_eq!(ran.diagnostics()[0]["line"], 2, "{ran}");
    let stalls = Project::new(&[FEATURE, ("features/a.mjs", "await new Promise(() => {})")]);
    stalls.run(&["run"]).exits(2).says("awaits something that never happens");
}
