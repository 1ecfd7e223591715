//! A suite as data: what each piece of code will do when it is called.

use proptest::{collection::vec, option, prelude::*, sample::select};

pub const ACTORS: [&str; 2] = ["alice", "bob"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Act {
    Fine,
    Throws,
    NoAnswer,
    NotAttempted,
    Pending,
    Skips,
    BadValue,
    /// Until it times out.
    Hangs,
    /// A bug in Candor itself.
    Panics,
    /// Ctrl-C arrives during the call.
    Signals,
}

#[derive(Clone, Debug)]
pub struct Suite {
    pub groups: Vec<Group>,
    pub is_lazy: bool,
    pub allow_pending: bool,
    pub fail_fast: bool,
    pub capture: &'static str,
    pub loses_a_report: bool,
}

#[derive(Clone, Debug)]
pub struct Group {
    pub label: String,
    pub start: Act,
    pub stop: Act,
    pub scenarios: Vec<Scenario>,
}

#[derive(Clone, Debug)]
pub struct Scenario {
    pub name: String,
    /// Before and After.
    pub hooks: Vec<(Option<Act>, Option<Act>)>,
    /// How many hooks it has around each step.
    pub step_hooks: usize,
    pub steps: Vec<Step>,
    pub actors: [Actor; 2],
    pub is_serial: bool,
    /// How often each of its calls lets the other scenarios go first.
    pub slowness: usize,
}

#[derive(Clone, Debug)]
pub struct Step {
    pub actor: Option<usize>,
    pub asserts: bool,
    pub act: Act,
    /// Before and After of each per-step hook.
    pub around: [[Act; 2]; 2],
    /// That of the invariants.
    pub check: Act,
    /// Its actor's capability reports an error of its own, such as a page's.
    pub alarms: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Actor {
    pub provision: Act,
    pub capture: Act,
    pub release: Act,
}

/// Faults are rare in some suites and common in others, so that green runs, lone faults and pile-ups all occur.
pub fn suites(may_end_early: bool) -> impl Strategy<Value = Suite> {
    let groups =
        select(vec![2, 10, 40, 150]).prop_flat_map(move |calm| vec(group(Odds { calm, may_end_early }), 1..=3));
    let flags = (any::<bool>(), any::<bool>(), prop::bool::weighted(0.3), prop::bool::weighted(0.05));
    (groups, flags, select(vec!["never", "on-failure", "every-step"])).prop_map(move |(mut groups, flags, capture)| {
        for (position, group) in groups.iter_mut().enumerate() {
            group.label = format!("g{position}");
            for (index, scenario) in group.scenarios.iter_mut().enumerate() {
                scenario.name = format!("g{position}s{index}");
            }
        }
        let (is_lazy, allow_pending, fail_fast, loses_a_report) = flags;
        Suite { groups, is_lazy, allow_pending, fail_fast: fail_fast && may_end_early, capture, loses_a_report }
    })
}

#[derive(Clone, Copy)]
struct Odds {
    calm: u32,
    may_end_early: bool,
}

impl Odds {
    fn act(self, faults: &[Act]) -> BoxedStrategy<Act> {
        let endings: &[Act] = if self.may_end_early { &[Act::Panics, Act::Signals] } else { &[] };
        prop_oneof![self.calm => Just(Act::Fine), 1 => select([faults, faults, endings].concat())].boxed()
    }
}

fn group(odds: Odds) -> impl Strategy<Value = Group> {
    let (start, stop) = (odds.act(&[Act::Throws, Act::Hangs, Act::BadValue]), odds.act(&[Act::Throws, Act::Hangs]));
    (start, stop, vec(scenario(odds), 1..=4)).prop_map(|(start, stop, scenarios)| Group {
        label: String::new(),
        start,
        stop,
        scenarios,
    })
}

fn scenario(odds: Odds) -> impl Strategy<Value = Scenario> {
    use Act::*;
    let half = || option::weighted(0.75, odds.act(&[Throws, NoAnswer, BadValue, Hangs]));
    let hook = (half(), half()).prop_map(|(before, after)| (before, after.or(before.is_none().then_some(Fine))));
    let act = Odds { calm: odds.calm / 2, ..odds }.act(&[Throws, NoAnswer, NotAttempted, Pending, Skips, Hangs]);
    let around = [(); 2].map(|()| [(); 2].map(|()| odds.act(&[Throws, NoAnswer, Pending, Skips, Hangs])));
    let (check, alarms) =
        (odds.act(&[Throws, NoAnswer, NotAttempted]), prop::bool::weighted(0.5 / f64::from(odds.calm)));
    let step = (option::weighted(0.7, 0..2_usize), any::<bool>(), act, around, check, alarms);
    let step = step.prop_map(|(actor, asserts, act, around, check, alarms)| {
        // A step through an interface is given seconds of grace, whatever its timeout.
        let actor = actor.filter(|_| act != Hangs);
        Step { actor, asserts, act, around, check, alarms: alarms && actor.is_some() }
    });
    let port = || odds.act(&[Throws, NoAnswer, Hangs]);
    let actor =
        (port(), port(), port()).prop_map(|(provision, capture, release)| Actor { provision, capture, release });
    let code = (vec(hook, 0..=3), select(vec![0, 0, 1, 2]), vec(step, 1..=4), prop::array::uniform2(actor));
    (code, prop::bool::weighted(0.15), 0..6_usize).prop_map(
        |((hooks, step_hooks, steps, actors), is_serial, slowness)| Scenario {
            name: String::new(),
            hooks,
            step_hooks,
            steps,
            actors,
            is_serial,
            slowness,
        },
    )
}

impl Suite {
    pub fn scenarios(&self) -> impl Iterator<Item = &Scenario> {
        self.groups.iter().flat_map(|group| &group.scenarios)
    }

    /// The config and the features, by their names.
    pub fn files(&self) -> Vec<(String, String)> {
        let Self { allow_pending, capture, .. } = self;
        let provisioning = if self.is_lazy { "lazy" } else { "eager" };
        let config = format!(
            "run = {{ allow-pending = {allow_pending}, provisioning = '{provisioning}', step-timeout-ms = 600000 }}\n\
             timing.deadline-ms = 0\ncapture.photo = '{capture}'\ninterfaces.radio.type = 'radio'"
        );
        let feature = |group: &Group| {
            let scenarios: String = group.scenarios.iter().map(Scenario::gherkin).collect();
            (format!("{}.feature", group.label), format!("Feature: F\n{scenarios}"))
        };
        self.groups.iter().map(feature).chain([("candor.toml".to_owned(), config)]).collect()
    }
}

impl Scenario {
    fn gherkin(&self) -> String {
        let name = &self.name;
        let tags = [('h', self.hooks.len()), ('p', self.step_hooks)];
        let tags: String = tags
            .into_iter()
            .flat_map(|(kind, count)| (0..count).map(move |it| format!("@hook={name}{kind}{it} ")))
            .collect();
        let line = |(index, step): (usize, &Step)| {
            format!("* {} does {name}t{index}\n", step.actor.map_or("nobody", |it| ACTORS[it]))
        };
        let steps: String = self.steps.iter().enumerate().map(line).collect();
        format!("{tags}{}\nScenario: {name}\n{steps}", if self.is_serial { "@serial" } else { "" })
    }
}
