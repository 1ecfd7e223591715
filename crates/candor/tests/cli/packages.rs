//! Candor as users install it: outside this repository, from each kind of package.

use std::{
    fs,
    path::{Path, PathBuf},
};

use crate::support::{Project, Ran, Running, repository};

const FEATURE: &str = "Feature: Code\nScenario: A typed step\n* I open the browser to '/'\n* I add 'Rye'\n";
const STEPS: &str = "import { step, type Context } from 'candor'

step('{subject} adds {value}', { interface: 'web' }, async (ctx: Context, _who: string, item: string) => {
  await ctx.web.fill({ role: 'field', name: 'Item' }, item)
  await ctx.web.press('Enter')
  await ctx.web.see({ role: 'listitem' }, item)
})
";

fn call(project: &Project, program: impl AsRef<Path>, arguments: &[&str]) -> Ran {
    Ran::of(&mut project.program(program.as_ref(), arguments))
}

/// Makes both packages in `dist`, and returns the one with that ending.
fn package(dist: &Project, ending: &str) -> String {
    let arguments = ["--binary", crate::BINARY, "--out", ".", "--level", "0"];
    let made = call(dist, repository().join("scripts/package"), &arguments).exits(0).stdout;
    dist.path(made.lines().find(|file| file.ends_with(ending)).unwrap()).to_str().unwrap().to_owned()
}

fn passes_from_the_start(project: &Project, candor: &Path) {
    call(project, candor, &["init"]).exits(0).says("Found no app");
    project.write("candor.toml", project.read("candor.toml") + "[timing]\ndeadline-ms = 30000\n");
    project.write("features/code.feature", FEATURE);
    project.write("features/steps.ts", STEPS);
    assert_eq!(call(project, candor, &["run", "--json"]).exits(0).statuses(), ["passed"; 3]);
    call(project, candor, &["docs", "hooks"]).exits(0).says("# Hooks");

    let check = || call(project, repository().join("node_modules/.bin/tsc"), &["-p", "features"]);
    check().exits(0);
    project.write("features/steps.ts", STEPS.replace("web.press", "web.pres"));
    check().says("'pres' does not exist");
}

#[test]
fn the_archive_is_all_that_a_machine_needs() {
    let dist = Project::new(&[]);
    let archive = package(&dist, ".tar.gz");
    call(&dist, "shasum", &["-a", "256", "-c", &format!("{archive}.sha256")]).exits(0);
    call(&dist, "tar", &["-xzf", &archive]).exits(0);
    let folder = PathBuf::from(archive.trim_end_matches(".tar.gz"));
    for file in ["LICENSE", "docs/steps.md", "completions/_candor"] {
        assert!(folder.join(file).is_file(), "{file}");
    }
    assert!(fs::read_to_string(folder.join("THIRD-PARTY-LICENSES")).unwrap().contains("\ntokio 1."));
    passes_from_the_start(&Project::new(&[]), &folder.join("candor"));
}

#[test]
fn the_npm_package_holds_the_binary_and_the_types() {
    let dist = Project::new(&[]);
    let tarball = package(&dist, ".tgz");
    let project = Project::new(&[("package.json", "{}")]).with_env("npm_config_cache", dist.path("cache"));
    call(&project, "npm", &["install", "--save-dev", "--offline", "--no-audit", &tarball]).exits(0);
    let candor = project.path("node_modules/.bin/candor");
    assert_eq!(fs::metadata(&candor).unwrap().len(), fs::metadata(crate::BINARY).unwrap().len(), "no wrapper");
    passes_from_the_start(&project, &candor);
    assert!(!project.path("features/candor.d.ts").exists());

    call(&project, "npx", &["--offline", "candor", "run", "nowhere.feature"]).exits(2);
    let outside = ["--input-type=module", "-e", "import { step } from 'candor'; step()"];
    call(&project, "node", &outside).exits(1).says("only in step files");

    let waits = "import { writeFileSync } from 'node:fs'\nimport { step } from 'candor'
step('I add {value}', () => new Promise(() => writeFileSync('began', '')))";
    project.write("features/steps.ts", waits);
    let mut running = Running::start(&mut project.program(&candor, &["run", "features/code.feature"]));
    running.wait_until("the step begins", || project.path("began").exists());
    running.signal("TERM");
    running.finish().exits(143);
}

#[test]
#[ignore = "run by scripts/test-more"]
fn slow_cargo_installs_the_last_commit() {
    let place = Project::new(&[]);
    call(&place, "git", &["clone", "--quiet", repository().to_str().unwrap(), "clone"]).exits(0);
    let url = format!("file://{}", place.path("clone").display());
    call(&place, env!("CARGO"), &["install", "--locked", "--debug", "--root", ".", "--git", &url, "candor"]).exits(0);
    passes_from_the_start(&Project::new(&[]), &place.path("bin/candor"));
}

/// A published crate has only its own folder.
#[test]
fn no_crate_includes_a_file_from_outside_itself() {
    let mut checked = 0;
    for file in ignore::Walk::new(repository().join("crates")).flatten().map(|entry| entry.into_path()) {
        let inside = file.strip_prefix(repository()).unwrap();
        if file.extension().is_none_or(|it| it != "rs") || inside.iter().nth(2).is_none_or(|it| it != "src") {
            continue;
        }
        let depth = inside.components().count() - 3;
        for included in fs::read_to_string(&file).unwrap().split("include_str!(").skip(1) {
            let path = included.split(')').next().unwrap();
            assert!(path.matches("../").count() <= depth, "{} includes {path}", inside.display());
            checked += 1;
        }
    }
    assert!(checked > 10);
}
