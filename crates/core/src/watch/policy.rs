//! When to load, build, act and run: a function of inputs and their times, in milliseconds.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use indexmap::IndexMap;

use super::{Batch, Decision, Input, Job, Role, Scope, Why};

/// How much longer than the debounce a file that never holds still can put work off.
pub(super) const LONGEST_DELAY_MS: u64 = 1_000;
/// A file that changes during this many jobs, with no other save between, is taken to be written by them.
pub(super) const ECHOES: u32 = 8;
const LONGEST_BACK_OFF_MS: u64 = 60_000;

#[derive(Clone, Debug)]
pub struct Policy {
    debounce_ms: u64,
    /// When the first and the last change came that no job has seen.
    unsettled: Option<(u64, u64)>,
    must_load: bool,
    is_broken: bool,
    is_paused: bool,
    /// In the order of the config, since one may be made from another.
    builds: IndexMap<String, Build>,
    batch: Batch,
    job: Option<Doing>,
    /// For each file, how many jobs have seen it change.
    echoes: BTreeMap<Arc<str>, u32>,
    ended_at: u64,
    idle: Why,
}

#[derive(Clone, Debug, Default)]
struct Build {
    is_stale: bool,
    /// By its tool's own doing.
    is_building: bool,
    has_failed: bool,
    owes_actions: bool,
}

#[derive(Clone, Debug)]
struct Doing {
    why: Why,
    changed: BTreeSet<Arc<str>>,
}

impl Policy {
    pub fn apply(&mut self, now: u64, input: Input) {
        match input {
            Input::Changed(file, role) => self.change(now, file, role),
            Input::Ignored(file, cause) if self.idle != Why::Refused => self.idle = Why::Ignored(file, cause),
            Input::Ignored(..) => {}
            Input::Stale(build) => self.builds.entry(build).or_default().is_stale = true,
            Input::BuildStarted(build) => self.builds.entry(build).or_default().is_building = true,
            Input::BuildEnded { build, succeeded } => {
                let state = self.builds.entry(build.clone()).or_default();
                (state.is_building, state.has_failed, state.owes_actions) = (false, !succeeded, true);
                self.batch.builds.insert(build);
            }
            Input::Loaded { debounce_ms, builds } => {
                let carry = |(name, is_stale): (String, bool)| {
                    let old = self.builds.swap_remove(&name).unwrap_or_default();
                    (name, Build { is_stale: is_stale || old.is_stale || old.has_failed, is_building: false, ..old })
                };
                self.builds = builds.into_iter().map(carry).collect();
                (self.debounce_ms, self.is_broken) = (debounce_ms, false);
            }
            Input::Unloadable => self.is_broken = true,
            Input::Wanted(scope) => self.batch.want(scope),
            Input::Asked(scope) => {
                self.batch.want(scope);
                self.is_paused = false;
                self.echoes.clear();
                // The way out of a build whose tool never told of its end.
                for build in self.builds.values_mut() {
                    build.is_stale |= std::mem::take(&mut build.is_building);
                }
                self.try_again();
            }
            Input::Paused(is_paused) => self.is_paused = is_paused,
            Input::Done(why) => {
                for file in self.job.take().into_iter().flat_map(|job| job.changed) {
                    *self.echoes.entry(file).or_default() += 1;
                }
                (self.ended_at, self.idle) = (now, why);
            }
        }
    }

    pub fn decide(&mut self, now: u64) -> Decision {
        let is_outrun = self.has_work() && !self.is_paused && self.echo().is_none();
        if let Some(job) = &mut self.job {
            if job.why != Why::Running || !is_outrun {
                return Decision::Wait(job.why.clone(), None);
            }
            job.why = Why::Finishing;
            // What it leaves out is still owed, whatever the newer work comes to.
            self.batch.want(Scope::Failed);
            return Decision::CutShort;
        }
        if let Some(wait) = self.hold(now) {
            return wait;
        }
        self.unsettled = None;
        match self.next_job() {
            Ok((job, why)) => {
                self.job = Some(Doing { why, changed: BTreeSet::new() });
                Decision::Start(job)
            }
            Err(why) => Decision::Wait(why, None),
        }
    }

    fn change(&mut self, now: u64, file: Arc<str>, role: Role) {
        self.unsettled = Some((self.unsettled.map_or(now, |(first, _)| first), now));
        match &mut self.job {
            Some(job) if !matches!(role, Role::Feature | Role::Config) => {
                job.changed.insert(without_numbered_names(&file));
            }
            _ => self.echoes.clear(),
        }
        self.try_again();
        self.batch.files.insert(file);
        self.must_load |= role == Role::Config;
        self.batch.restart |= role == Role::Server;
        match role {
            Role::Feature => self.batch.want(Scope::Saved),
            Role::Config | Role::StepCode | Role::App | Role::Server => self.batch.want(Scope::All),
            Role::BuildSource(build) => self.builds.entry(build).or_default().is_stale = true,
        }
    }

    /// The cure for a broken config or build may lie in any file.
    fn try_again(&mut self) {
        self.must_load |= self.is_broken;
        self.builds.values_mut().for_each(|build| build.is_stale |= build.has_failed);
    }

    fn has_work(&self) -> bool {
        let is_due = |build: &Build| build.is_stale || build.is_building || build.owes_actions;
        self.must_load || !self.batch.scopes.is_empty() || self.builds.values().any(is_due)
    }

    fn hold(&self, now: u64) -> Option<Decision> {
        if self.is_paused {
            return Some(Decision::Wait(Why::Paused, None));
        }
        let (first, last) = self.unsettled?;
        let (why, until) = match self.echo() {
            Some((file, count)) => {
                let back_off = (1_000 << (count - ECHOES).min(16)).min(LONGEST_BACK_OFF_MS);
                (Why::Echo(file.clone()), self.ended_at + back_off)
            }
            None => (Why::Settling, last.min(first + LONGEST_DELAY_MS) + self.debounce_ms),
        };
        (now < until).then_some(Decision::Wait(why, Some(until)))
    }

    fn echo(&self) -> Option<(&Arc<str>, u32)> {
        self.echoes.iter().map(|(file, count)| (file, *count)).filter(|it| it.1 >= ECHOES).max_by_key(|it| it.1)
    }

    fn next_job(&mut self) -> Result<(Job, Why), Why> {
        if std::mem::take(&mut self.must_load) {
            return Ok((Job::Load, Why::Loading));
        }
        if self.is_broken {
            return Err(Why::BrokenConfig);
        }
        if let Some((name, build)) = self.builds.iter_mut().find(|(_, it)| it.owes_actions) {
            build.owes_actions = false;
            return Ok((Job::Act { build: name.clone(), succeeded: !build.has_failed }, Why::Acting(name.clone())));
        }
        if let Some((name, build)) = self.builds.iter_mut().find(|(_, it)| it.is_stale && !it.is_building) {
            build.is_stale = false;
            return Ok((Job::Build(name.clone()), Why::Building(name.clone())));
        }
        if let Some((name, _)) = self.builds.iter().find(|(_, it)| it.is_building) {
            return Err(Why::Building(name.clone()));
        }
        if let Some((name, _)) = self.builds.iter().find(|(_, it)| it.has_failed) {
            return Err(Why::BuildFailed(name.clone()));
        }
        if self.batch.scopes.is_empty() {
            return Err(self.idle.clone());
        }
        Ok((Job::Run(std::mem::take(&mut self.batch)), Why::Running))
    }
}

/// What runs write under ever new names, as with a date or an id, is one file for the count of echoes.
fn without_numbered_names(file: &str) -> Arc<str> {
    let names = file.split('/').map(|name| if name.matches(char::is_numeric).count() < 4 { name } else { "*" });
    names.collect::<Vec<_>>().join("/").into()
}

/// It begins by loading, and by running everything.
impl Default for Policy {
    fn default() -> Self {
        Self {
            debounce_ms: crate::config::WatchConfig::default().debounce_ms,
            unsettled: None,
            must_load: true,
            is_broken: false,
            is_paused: false,
            builds: IndexMap::new(),
            batch: Batch { scopes: vec![Scope::All], ..Batch::default() },
            job: None,
            echoes: BTreeMap::new(),
            ended_at: 0,
            idle: Why::NothingChanged,
        }
    }
}
