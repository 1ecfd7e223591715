//! Browser scenarios while browsers, renderers and Node hosts are killed at random.
//!
//! The long one prints memory as it goes; `SOAK_BINARY` names a release binary for it.

use std::{
    collections::BTreeSet,
    env,
    fs::{self, File},
    io::{BufRead, BufReader},
    thread,
    time::{Duration, Instant},
};

use crate::support::{
    Project, Running,
    processes::{Process, kill, processes},
};

const LANES: usize = 3;
/// Candor's own, and those of one browser and a host for each lane, with room for some that are being replaced.
const MOST_DESCRIPTORS: usize = 100;

const CONFIG: &str = "[capture]\nscreenshot = 'on-failure'\n[timing]\ndeadline-ms = 30000\n\
                      [[group]]\nlabel = 'app'\nserve = 'app'\n";
const PAGE: &str = "<!doctype html><input aria-label=Name><button>Save</button><p></p><script>
const [field, line] = document.querySelectorAll('input, p')
line.append(localStorage.name ? 'Left over' : 'Nobody')
document.querySelector('button').onclick = () => setTimeout(() => (line.textContent = `Hello ${(localStorage.name = field.value)}!`), 10)
</script>";
const STEPS: &str = "import { step } from 'candor'
step('{word} saves', { interface: 'web', svo: { subject: 1, verb: 'click' } }, (ctx) => ctx.web.click({ css: 'button' }))
step('{int} is not {int}', (ctx, a, b) => { if (a === b) throw new Error('it is') })";

#[test]
fn kills_cost_only_the_scenarios_that_they_hit() {
    soak(crate::BINARY, 60, 9);
}

#[test]
#[ignore = "run by scripts/test-more"]
fn slow_soak() {
    soak(&env::var("SOAK_BINARY").unwrap_or(crate::BINARY.to_owned()), 5000, 150);
}

fn soak(binary: &str, count: usize, kills: usize) {
    let feature: String = (0..count).map(scenario).collect();
    let project = Project::new(&[("candor.toml", CONFIG), ("app/index.html", PAGE), ("features/steps.mjs", STEPS)])
        .with("features/soak.feature", format!("Feature: Soak\n{feature}"))
        .with("events.ndjson", "");
    let temporary = project.path("tmp");
    fs::create_dir(&temporary).unwrap();
    let arguments = ["run", "--json", "--events", "events.ndjson", "--max-parallel", &LANES.to_string()];
    let mut running = Running::start(project.program(binary, &arguments).env("TMPDIR", &temporary));

    let mut progress = Progress::of(&project);
    let (mut random, mut groups) = (Random(1), BTreeSet::new());
    for round in 1..=kills {
        let due = round * count / (kills + 2);
        running.wait_until("more scenarios have ended", || progress.finished() >= due);
        thread::sleep(Duration::from_millis(random.below(80) as u64));
        let all = processes();
        groups.extend(all.iter().filter(|it| it.parent == running.id()).map(|it| it.group));
        let own: Vec<&Process> = all.iter().filter(|it| groups.contains(&it.group)).collect();
        if round % kills.div_ceil(10) == 0 {
            take_stock(due, running.id(), &all, &own);
        }
        let victims: Vec<_> = own.iter().filter(|it| is_victim(it, round, running.id())).collect();
        if !victims.is_empty() {
            kill(&victims[random.below(victims.len())].id.to_string());
        }
    }
    running.wait_until("all scenarios have ended", || progress.finished() == count);

    let ran = running.finish().exits(4);
    let scenarios = ran.scenarios();
    assert_eq!(scenarios.len(), count);
    for (n, scenario) in scenarios.iter().enumerate().filter(|(_, scenario)| scenario["status"] != "error") {
        let is_right = match failing_step(n) {
            None => scenario["status"] == "passed",
            Some(at) => scenario["status"] == "failed" && scenario["steps"][at]["status"] == "failed",
        };
        assert!(is_right, "a wrong verdict: {scenario:#}");
    }
    let lost = scenarios.iter().filter(|scenario| scenario["status"] == "error").count();
    println!("{kills} kills cost {lost} of {count} scenarios");
    assert!(lost <= kills * LANES);

    let start = Instant::now();
    let is_left = |it: &Process| groups.contains(&it.group) || it.command.contains(temporary.to_str().unwrap());
    while processes().iter().any(is_left) || fs::read_dir(&temporary).unwrap().next().is_some() {
        assert!(start.elapsed() < Duration::from_secs(60), "a process or a temporary file was left");
        thread::sleep(Duration::from_millis(20));
    }
}

fn scenario(n: usize) -> String {
    let (absent, other) = match failing_step(n) {
        Some(4) => ("Hello", n + 1),
        Some(_) => ("Error", n),
        None => ("Error", n + 1),
    };
    format!(
        "Scenario: {n}\n* alice opens the browser to '/'\n* alice should see 'Nobody'\n\
         * alice fills the 'Name' field with '{n}'\n* alice saves\n* alice should not see '{absent}'\n\
         * alice should see 'Hello {n}!'\n* {n} is not {other}\n"
    )
}

/// One in twenty fails in the page, and one in Node.
fn failing_step(n: usize) -> Option<usize> {
    [(7, 4), (13, 6)].into_iter().find(|(rest, _)| n % 20 == *rest).map(|(_, step)| step)
}

fn is_victim(process: &Process, round: usize, candor: u32) -> bool {
    match round % 3 {
        0 => process.command.contains("--type=renderer"),
        1 => process.parent == candor && process.command.contains("--remote-debugging-pipe"),
        _ => process.parent == candor && process.command.contains("candor-node-"),
    }
}

fn take_stock(finished: usize, candor: u32, all: &[Process], children: &[&Process]) {
    let descriptors = fs::read_dir(format!("/proc/{candor}/fd")).map_or(0, Iterator::count);
    let own = all.iter().find(|it| it.id == candor).map_or(0, |it| it.kilobytes) / 1024;
    let theirs = children.iter().map(|it| it.kilobytes).sum::<u32>() / 1024;
    println!("after {finished}: {descriptors} descriptors, {own} MB; {} children, {theirs} MB", children.len());
    assert!(descriptors <= MOST_DESCRIPTORS);
}

struct Progress {
    events: BufReader<File>,
    line: Vec<u8>,
    finished: usize,
}

impl Progress {
    fn of(project: &Project) -> Self {
        Self {
            events: BufReader::new(File::open(project.path("events.ndjson")).unwrap()),
            line: Vec::new(),
            finished: 0,
        }
    }

    fn finished(&mut self) -> usize {
        while self.events.read_until(b'\n', &mut self.line).unwrap() > 0 && self.line.ends_with(b"\n") {
            self.finished += usize::from(self.line.starts_with(br#"{"event":"scenario-finished""#));
            self.line.clear();
        }
        self.finished
    }
}

struct Random(u64);

impl Random {
    fn below(&mut self, limit: usize) -> usize {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 33) as usize % limit
    }
}
