//! A scenario sees in a reused browser context exactly what it would see in a new one.

use serde_json::{Map, Value};

use crate::support::{App, Project};

/// What a wipe removes, all written at once.
const WIPED: &str = "cookie,http-only-cookie,partitioned-cookie,local-storage,session-storage,indexed-db,cache-storage,\
    files,buckets,locks,name,history,pagehide,permissions,referrer,viewport,pointer,activation";

/// Each is written alone, since what removes one would also remove the others.
const ALONE: [&str; 12] = [
    "cached-data",
    "cached-checked-data",
    "cached-script",
    "cached-page",
    "cached-redirect",
    "cached-preflight",
    "late-response",
    "late-beacon",
    "service-worker",
    "shared-worker",
    "frame",
    "popup",
];

/// The browser drops these with the page, so they show no leak even without a wipe.
const GONE_WITH_THE_PAGE: [&str; 4] = ["activation", "locks", "permissions", "referrer"];

const FRESH: &str = "isolation = 'fresh'\n";

/// Steps that write some kinds of state, and steps that report them.
struct Probe {
    write: String,
    read: String,
}

#[test]
fn nothing_leaks_in_the_headless_shell() {
    let app = App::start();
    assert_nothing_leaks(&app, "chromium-headless-shell", &probes(&app));
}

/// The rules for what is thrown away are Candor's own. What a wipe removes is up to each browser.
#[test]
fn nothing_leaks_in_a_full_browser() {
    let app = App::start();
    let mut probes = probes(&app);
    probes.truncate(1);
    probes.push(probe("", "cached-script,cached-redirect,cached-preflight"));
    assert_nothing_leaks(&app, "chromium", &probes);
}

/// Within one scenario the page is left in the same way, but nothing is wiped: the probes must notice.
#[test]
fn every_probe_sees_its_leak_where_there_is_no_wipe() {
    let app = App::start();
    let probes = probes(&app);
    let clean = untouched(&app, "", &probes);
    let unwiped = probes.iter().map(|it| format!("{}* I open the browser to 'about:blank'\n{}", it.write, it.read));
    let dirty = reports(&app, FRESH, unwiped);
    assert_eq!(dirty.len(), probes.len());
    let mut unnoticed: Vec<_> = (dirty.iter().zip(&clean))
        .flat_map(|(dirty, clean)| dirty.iter().filter(|(kind, seen)| clean[*kind] == **seen).map(|(kind, _)| kind))
        .collect();
    unnoticed.sort();
    assert_eq!(unnoticed, GONE_WITH_THE_PAGE);
}

#[test]
fn a_context_and_its_immutable_assets_are_reused_only_after_a_green_scenario() {
    let app = App::start();
    let load = probe("", "asset").read;
    let times_served = |told: &[Value]| told.iter().map(|report| report["asset"].as_u64().unwrap()).collect::<Vec<_>>();
    let failing = format!("{load}* I should see 'Nothing' within 0.1 seconds\n");
    let ran = app.run("", &scenarios([load.clone(), failing, load.clone(), load.clone()])).exits(1);
    assert_eq!(ran.statuses(), ["passed", "failed", "passed", "passed"]);
    assert_eq!(times_served(&app.told()), [1, 1, 2, 2]);

    app.run(&format!("[interfaces.web]\n{FRESH}"), &scenarios([load.clone(), load])).exits(0);
    assert_eq!(times_served(&app.told()[4..]), [3, 4]);
}

#[test]
fn a_served_asset_is_kept_unless_the_run_could_change_it() {
    let visit = |seen: &str| format!("* I open the browser to '/'\n* I should see '{seen}'\n");
    let script = "onload = () => document.body.append(\
        performance.getEntriesByName(origin + '/app.js')[0].transferSize ? 'First, sent' : 'First, kept')";
    let group = "[[group]]\nlabel = 'site'\nserve = 'site'\n";
    let project = Project::new(&[
        ("candor.toml", group),
        ("site/index.html", "<body><script src=app.js></script>"),
        ("site/app.js", script),
        ("next.js", "document.write('Second')"),
        ("features/a.feature", &format!("Feature: A\n{}", scenarios([visit("First, sent"), visit("First, kept")]))),
    ]);
    project.run(&["run"]).exits(0);

    let hook = "[[hook]]\nname = 'deploy'\nglobal = true\nafter = ['cp', 'next.js', 'site/app.js']\n";
    project.write("candor.toml", format!("{group}{hook}"));
    project.write("features/a.feature", format!("Feature: A\n{}", scenarios([visit("First"), visit("Second")])));
    project.run(&["run"]).exits(0);
}

#[test]
fn subjects_share_nothing_and_no_key_stays_held() {
    let app = App::start();
    let Probe { write, read } = probe("", "cookie,local-storage");
    let click = |holding: &str, seen: &str| {
        format!(
            "* I open the browser to '/input'\n* I click the 'Note' field{holding}\n\
             * I should see the 'Note' field with attribute 'data-held' equal to '{seen}'\n"
        )
    };
    let bob_reads = read.replace("I open", "bob opens").replace("I should", "bob should");
    app.run("", &scenarios([click(" holding Shift", "true 0"), click("", "false 0") + &write + &bob_reads])).exits(0);
    assert_eq!(app.told(), [serde_json::json!({ "cookie": false, "local-storage": null })]);
}

fn assert_nothing_leaks(app: &App, executable: &str, probes: &[Probe]) {
    let browser = format!("executable = '{executable}'\n");
    let pairs = || probes.iter().flat_map(|probe| [probe.write.clone(), probe.read.clone()]);
    let reused = reports(app, &browser, pairs());
    let fresh = untouched(app, &browser, probes);
    assert_eq!(reused.len(), probes.len());
    for (reused, fresh) in reused.iter().zip(&fresh) {
        assert_eq!(reused, fresh);
    }
}

/// What each probe reports from a new context to which nothing has been written.
fn untouched(app: &App, options: &str, probes: &[Probe]) -> Vec<Map<String, Value>> {
    let reports = reports(app, &format!("{options}{FRESH}"), [probes.iter().map(|it| it.read.as_str()).collect()]);
    assert_eq!(reports.len(), probes.len());
    reports
}

fn probes(app: &App) -> Vec<Probe> {
    let by_address = |url: &str, kind| Probe {
        write: format!("* I open the browser to '{url}'\n* I should see 'Written'\n"),
        ..probe("", kind)
    };
    let mut everything = probe("", WIPED);
    everything.write += "* I resize the window to 500x400\n* I hover over the 'Write' button\n";
    let lasting = "cookie,http-only-cookie,partitioned-cookie,local-storage,session-storage,indexed-db,cache-storage,\
        files,buckets,pagehide,cached-data,cached-script,cached-redirect,service-worker,shared-worker";
    let mut two_origins = probe(&app.url.replace("127.0.0.1", "localhost"), lasting);
    two_origins.write += &probe("", "local-storage").write;
    let mut probes = vec![everything, two_origins];
    probes.extend(ALONE.map(|kind| probe("", kind)));
    probes.push(probe("", "frame-caches,frame-workers"));
    probes.push(by_address(&(app.url.replace("//", "//ann:sesame@") + "/private/"), "credentials"));
    probes.push(by_address("/hints", "client-hints"));
    probes
}

fn probe(origin: &str, kinds: &str) -> Probe {
    let open = |verb| format!("* I open the browser to '{origin}/state?{verb}={kinds}'\n");
    Probe {
        write: open("write") + "* I click the 'Write' button\n* I should see 'Written'\n",
        read: open("read") + "* I should see 'Reported'\n",
    }
}

/// Runs each set of steps as a scenario, and gives what the pages reported.
fn reports(app: &App, options: &str, steps: impl IntoIterator<Item = String>) -> Vec<Map<String, Value>> {
    let before = app.told().len();
    app.run(&format!("[interfaces.web]\n{options}"), &scenarios(steps)).exits(0);
    app.told()[before..].iter().map(|report| report.as_object().unwrap().clone()).collect()
}

fn scenarios(steps: impl IntoIterator<Item = String>) -> String {
    steps.into_iter().enumerate().map(|(index, steps)| format!("Scenario: {index}\n{steps}")).collect()
}

#[test]
fn no_scenario_pastes_what_another_copied() {
    crate::support::run_some_cases("clipboard", "", "1", |_, _| true);
}

#[test]
fn step_code_pastes_only_what_its_scenario_copied() {
    let app = App::start();
    let page = "<input aria-label=Note value=Tea><button onclick=\"navigator.clipboard.writeText('Cake').then(() => this.append(' done'))\">Copy</button>";
    app.project.write("pages/note.html", page);
    let code = "import { step } from 'candor'\nstep('I paste', (ctx) => ctx.run('I press ControlOrMeta+V'))";
    app.project.write("features/steps.mjs", code);
    let scenario = |name: &str, copying: &str, text: &str| {
        format!(
            "Scenario: {name}\n* I open the browser to '/note'\n{copying}\n* I clear the 'Note' field\n* I paste
             * I should see the 'Note' field with value '{text}'\n"
        )
    };
    let scenarios = [
        scenario("Keys", "* I click the 'Note' field\n* I press ControlOrMeta+A\n* I press ControlOrMeta+C", "Tea"),
        scenario("Nothing selected", "* I click the 'Note' field\n* I press ControlOrMeta+C", "Tea"),
        scenario("Script", "* I click the 'Copy' button\n* I should see 'done'\n* I refresh the page", "Cake"),
        scenario("Nothing", "", "Cake"),
    ];
    let ran = app.run("", &scenarios.concat()).says("was not copied in this scenario");
    assert_eq!(ran.statuses(), ["passed", "incomplete", "passed", "incomplete"], "{ran}");
}
