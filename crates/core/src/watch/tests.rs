//! The policy against a model of the world, over seeded histories.

use std::collections::{BTreeMap, BTreeSet};

use proptest::{prelude::*, test_runner::RngSeed};

use super::{
    policy::{ECHOES, LONGEST_DELAY_MS},
    *,
};

const BUILDS: [&str; 2] = ["app", "worker"];
const DEBOUNCE_MS: u64 = 20;

#[derive(Clone, Debug)]
enum Happening {
    Save(u8, Role),
    Stray,
    ToolStarts(&'static str),
    ToolEnds(&'static str, bool),
    Ask,
    Pause(bool),
    /// Well or badly.
    JobEnds(bool),
    Time(u64),
}

/// Knows only what an onlooker could.
#[derive(Default)]
struct World {
    policy: Policy,
    now: u64,
    job: Option<Job>,
    is_paused: bool,
    is_broken: bool,
    /// Saves that no run has begun after.
    unrun: BTreeSet<Arc<str>>,
    unloaded: bool,
    unrestarted: bool,
    unbuilt: BTreeSet<String>,
    tool_is_building: BTreeSet<String>,
    failed: BTreeSet<String>,
    unanswered: BTreeMap<String, bool>,
    runs: Vec<(u64, Batch)>,
    cuts: usize,
}

impl World {
    fn settled() -> Self {
        let mut world = Self::default();
        world.rest();
        world.runs.clear();
        world
    }

    fn happen(&mut self, happening: Happening) -> (Why, Option<u64>) {
        match happening {
            Happening::Save(file, role) => {
                let file: Arc<str> = format!("{role:?}-{file}").into();
                self.unrun.insert(file.clone());
                self.unloaded |= role == Role::Config;
                self.unrestarted |= role == Role::Server;
                self.unbuilt.extend(if let Role::BuildSource(build) = &role { Some(build.clone()) } else { None });
                self.tell(Input::Changed(file, role));
            }
            Happening::Stray => self.tell(Input::Ignored("notes.txt".into(), "it is no input")),
            Happening::ToolStarts(build) => {
                self.tool_is_building.insert(build.into());
                self.tell(Input::BuildStarted(build.into()));
            }
            Happening::ToolEnds(build, succeeded) => self.end_build(build.into(), succeeded),
            Happening::Ask => {
                self.is_paused = false;
                self.unbuilt.append(&mut self.tool_is_building);
                self.tell(Input::Asked(Scope::Failed));
            }
            Happening::Pause(is_paused) => {
                self.is_paused = is_paused;
                self.tell(Input::Paused(is_paused));
            }
            Happening::JobEnds(well) => self.end_job(well),
            Happening::Time(ms) => self.now += ms,
        }
        loop {
            match self.policy.decide(self.now) {
                Decision::Start(job) => self.start(job),
                Decision::CutShort => {
                    assert!(matches!(self.job, Some(Job::Run(_))));
                    self.cuts += 1;
                }
                Decision::Wait(why, until) => {
                    self.check_reason(&why, until);
                    return (why, until);
                }
            }
        }
    }

    fn tell(&mut self, input: Input) {
        self.policy.apply(self.now, input);
    }

    fn start(&mut self, job: Job) {
        assert!(self.job.is_none() && !self.is_paused);
        assert!(job == Job::Load || !(self.unloaded || self.is_broken), "{job:?} under an old config");
        match &job {
            Job::Load => self.unloaded = false,
            Job::Build(build) => drop(self.unbuilt.remove(build)),
            Job::Act { build, succeeded } => assert_eq!(self.unanswered.remove(build), Some(*succeeded)),
            Job::Run(batch) => {
                assert!(self.unbuilt.is_empty() && self.failed.is_empty() && self.tool_is_building.is_empty());
                assert_eq!(batch.files, std::mem::take(&mut self.unrun));
                assert_eq!(batch.restart, std::mem::take(&mut self.unrestarted));
                self.runs.push((self.now, batch.clone()));
            }
        }
        self.job = Some(job);
    }

    fn end_build(&mut self, build: String, succeeded: bool) {
        self.tool_is_building.remove(&build);
        self.unanswered.insert(build.clone(), succeeded);
        self.failed.retain(|it| *it != build);
        self.failed.extend((!succeeded).then(|| build.clone()));
        self.tell(Input::BuildEnded { build, succeeded });
    }

    fn end_job(&mut self, well: bool) {
        let Some(job) = self.job.take() else { return };
        match job {
            Job::Load if well => {
                self.is_broken = false;
                self.tool_is_building.clear();
                let builds = BUILDS.map(|build| (build.to_owned(), false)).into();
                self.tell(Input::Loaded { debounce_ms: DEBOUNCE_MS, builds });
            }
            Job::Load => {
                self.is_broken = true;
                self.tell(Input::Unloadable);
            }
            Job::Build(build) => self.end_build(build, well),
            Job::Act { succeeded: true, .. } => self.tell(Input::Wanted(Scope::All)),
            Job::Act { .. } | Job::Run(_) => {}
        }
        self.tell(Input::Done(Why::NothingChanged));
    }

    /// Whatever it says must be true, and it may only say that it is idle when no save waits.
    fn check_reason(&self, why: &Why, until: Option<u64>) {
        let is_true = match why {
            Why::Loading => self.job == Some(Job::Load),
            Why::Building(it) => self.job == Some(Job::Build(it.clone())) || self.tool_is_building.contains(it),
            Why::Acting(_) => matches!(self.job, Some(Job::Act { .. })),
            Why::Running | Why::Finishing => matches!(self.job, Some(Job::Run(_))),
            Why::Settling => until.is_some_and(|it| it > self.now && it <= self.now + DEBOUNCE_MS),
            Why::Echo(_) => until.is_some_and(|it| it > self.now),
            Why::Paused => self.is_paused,
            Why::BrokenConfig => self.is_broken && !self.unloaded,
            Why::BuildFailed(it) => self.failed.contains(it) && self.unbuilt.is_empty() && self.unanswered.is_empty(),
            _ => self.job.is_none() && self.unrun.is_empty() && self.unanswered.is_empty(),
        };
        assert!(is_true && !why.to_string().is_empty(), "it says that {why}");
    }

    /// Lets every job end well, and time pass, until nothing more happens.
    fn rest(&mut self) -> Why {
        for _ in 0..100 {
            let (why, until) = self.happen(Happening::JobEnds(true));
            self.now = until.unwrap_or(self.now);
            if self.job.is_none() && until.is_none() {
                return why;
            }
        }
        panic!("it never comes to rest");
    }
}

fn happening() -> impl Strategy<Value = Happening> {
    let build = || prop::sample::select(&BUILDS[..]);
    let plain = prop::sample::select(vec![Role::Feature, Role::Config, Role::StepCode, Role::App, Role::Server]);
    let role = prop_oneof![3 => plain, 1 => build().prop_map(|it| Role::BuildSource(it.into()))];
    prop_oneof![
        5 => (0..3_u8, role).prop_map(|(file, role)| Happening::Save(file, role)),
        1 => Just(Happening::Stray),
        1 => build().prop_map(Happening::ToolStarts),
        2 => (build(), prop::bool::weighted(0.8)).prop_map(|(build, well)| Happening::ToolEnds(build, well)),
        1 => Just(Happening::Ask),
        1 => prop::bool::weighted(0.3).prop_map(Happening::Pause),
        12 => prop::bool::weighted(0.85).prop_map(Happening::JobEnds),
        8 => (0..60_u64).prop_map(Happening::Time),
    ]
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 500, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Default::default() })]

    #[test]
    fn no_save_is_lost_and_every_wait_has_a_true_reason(history in prop::collection::vec(happening(), 0..80)) {
        let mut world = World::default();
        for happening in history {
            world.happen(happening);
        }
        world.happen(Happening::Pause(false));
        for build in world.tool_is_building.clone() {
            world.end_build(build, true);
        }
        if world.rest().state() == "blocked" {
            world.happen(Happening::Save(0, Role::Feature));
        }
        prop_assert_eq!(world.rest().state(), "idle");
        prop_assert!(world.unrun.is_empty() && world.unbuilt.is_empty());
    }
}

#[test]
fn a_burst_of_saves_is_one_run_and_an_endless_one_still_runs() {
    for (saves, first_run_at) in [(5, 40 + DEBOUNCE_MS), (500, LONGEST_DELAY_MS + DEBOUNCE_MS)] {
        let mut world = World::settled();
        for _ in 0..saves {
            world.happen(Happening::Save(0, Role::Feature));
            world.happen(Happening::Time(10));
        }
        world.rest();
        assert_eq!(world.runs[0].0, first_run_at);
        assert!(saves > 5 || world.runs.len() == 1);
    }
}

#[test]
fn a_run_that_sets_itself_off_is_slowed_down_until_a_real_save() {
    let mut world = World::settled();
    world.happen(Happening::Ask);
    let mut waits = Vec::new();
    for _ in 0..ECHOES + 2 {
        world.happen(Happening::Save(0, Role::App));
        let wait = world.happen(Happening::JobEnds(true)).1.unwrap() - world.now;
        waits.push(wait);
        world.happen(Happening::Time(wait));
    }
    assert_eq!(waits[ECHOES as usize - 2..], [DEBOUNCE_MS, 1_000, 2_000, 4_000]);
    assert_eq!(world.cuts, ECHOES as usize);
    world.happen(Happening::Save(0, Role::Feature));
    assert_eq!(world.happen(Happening::JobEnds(true)).0, Why::Settling);
}
