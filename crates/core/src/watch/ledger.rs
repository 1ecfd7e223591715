//! What is known of each scenario across runs, and so which run next and in what order.

use std::{
    collections::{HashMap, HashSet},
    hash::{DefaultHasher, Hash, Hasher},
    sync::Arc,
};

use serde::Serialize;

use super::{Batch, Scope};
use crate::{
    declaration::Declarations,
    diagnostic::Place,
    plan::{GroupPlan, Plan, ScenarioPlan},
    result::{RunResult, ScenarioStatus},
    verdict::Verdict,
};

#[derive(Debug, Default)]
pub struct Ledger {
    entries: HashMap<Key, Entry>,
    /// Those of the run in hand, by their ids in it.
    chosen: Vec<Key>,
    /// Scenarios that have an error, and so no entry.
    unplanned: usize,
}

/// Edits move lines, so a scenario is known by its group, its file, its name, and how many namesakes come before it.
type Key = (Option<String>, Arc<str>, String, usize);

#[derive(Debug)]
struct Entry {
    place: Place,
    fingerprint: u64,
    last: Option<(Verdict, ScenarioStatus)>,
    /// Nothing that it depends on has changed since `last`.
    is_current: bool,
    /// It keeps its rank until it has run.
    owed: Option<Rank>,
}

/// Soonest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    Edited,
    Red,
    Affected,
    Other,
}

/// The suite as it stands, over all runs so far.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Standing {
    pub passed: usize,
    pub failed: usize,
    /// Not run since the last change that could affect them. One that cannot be planned is among these.
    pub unknown: usize,
    /// Where those that failed are.
    pub failing: Vec<Place>,
}

impl Ledger {
    /// Leaves in the plan what is to run, in the order in which it is to run. Returns how many scenarios that is.
    pub fn choose(&mut self, plan: &mut Plan, declarations: &Declarations, batch: &Batch) -> usize {
        let mut old = std::mem::take(&mut self.entries);
        let mut groups = Vec::new();
        self.unplanned = 0;
        for mut group in plan.groups.drain(..) {
            self.keep_unplanned(&group, &mut old);
            let mut namesakes: HashMap<(Arc<str>, String), usize> = HashMap::new();
            let mut chosen = Vec::new();
            for scenario in group.scenarios.drain(..) {
                let (file, name) = (scenario.place.file.clone(), scenario.name.clone());
                let nth = *namesakes.entry((file.clone(), name.clone())).and_modify(|count| *count += 1).or_default();
                let key = (group.label.clone(), file, name, nth);
                let entry = Entry::updated(old.remove(&key), &scenario, declarations, batch);
                chosen.extend(entry.owed.map(|rank| (rank, key.clone(), scenario)));
                self.entries.insert(key, entry);
            }
            chosen.sort_by_key(|(rank, ..)| *rank);
            groups.push((group, chosen));
        }
        groups.sort_by_key(|(_, chosen)| chosen.first().map(|(rank, ..)| *rank));
        self.chosen.clear();
        for (mut group, chosen) in groups {
            for (_, key, scenario) in chosen {
                self.chosen.push(key);
                group.scenarios.push(scenario);
            }
            plan.groups.push(group);
        }
        self.chosen.len()
    }

    /// A file that does not parse stands for the scenarios that it last had, or else for one.
    fn keep_unplanned(&mut self, group: &GroupPlan, old: &mut HashMap<Key, Entry>) {
        let unparsed = group.diagnostics.iter().filter(|it| it.code == "gherkin").filter_map(|it| it.file.as_ref());
        let unparsed: HashSet<&Arc<str>> = unparsed.collect();
        let mut unheard_of = unparsed.clone();
        for (key, entry) in old.extract_if(|(label, file, ..), _| *label == group.label && unparsed.contains(file)) {
            unheard_of.remove(&key.1);
            self.entries.insert(key, Entry { is_current: false, owed: Some(Rank::Other), ..entry });
        }
        self.unplanned += group.unplanned + unheard_of.len();
    }

    /// For a batch that found no plan to choose from: all that it may have meant is owed.
    pub fn postpone(&mut self) {
        self.chosen.clear();
        self.outdate(None);
        self.entries.values_mut().for_each(|entry| entry.owed = entry.owed.or(Some(Rank::Other)));
    }

    /// What has passed says nothing of the app as it is now; or only what has passed in one feature file.
    pub fn outdate(&mut self, file: Option<&str>) {
        let stale = self.entries.values_mut().filter(|entry| file.is_none_or(|file| *entry.place.file == *file));
        stale.for_each(|entry| entry.is_current = false);
    }

    /// Takes the result of what was last chosen. What the run was told before it ended is for the caller to outdate.
    pub fn record(&mut self, result: &RunResult) {
        for scenario in result.scenarios().filter(|scenario| scenario.not_run.is_none()) {
            if let Some(entry) = self.chosen.get(scenario.id).and_then(|key| self.entries.get_mut(key)) {
                entry.last = Some((Verdict::of_scenario(scenario, result.info.allow_pending), scenario.status));
                (entry.is_current, entry.owed) = (true, None);
            }
        }
    }

    pub fn standing(&self) -> Standing {
        let mut failing: Vec<Place> =
            self.entries.values().filter(|it| it.is_red()).map(|it| it.place.clone()).collect();
        failing.sort();
        let passed = self.entries.values().filter(|it| it.is_current && !it.is_red()).count();
        let unknown = self.entries.len() + self.unplanned - passed - failing.len();
        Standing { passed, failed: failing.len(), unknown, failing }
    }

    /// What one run of everything would have come to, by what is known.
    pub fn verdict(&self) -> Verdict {
        let last = || self.entries.values().filter_map(|entry| entry.last);
        let proves_nothing = self.standing().unknown > 0 || last().all(|(_, status)| status == ScenarioStatus::Skipped);
        let least = if proves_nothing { Verdict::Degraded } else { Verdict::Passed };
        last().map(|(verdict, _)| verdict).fold(least, Verdict::max)
    }
}

impl Entry {
    fn updated(old: Option<Self>, scenario: &ScenarioPlan, declarations: &Declarations, batch: &Batch) -> Self {
        let (place, fingerprint) = (scenario.place.clone(), fingerprint(scenario));
        let Some(old) = old.filter(|old| old.fingerprint == fingerprint) else {
            return Self { place, fingerprint, last: None, is_current: false, owed: Some(Rank::Edited) };
        };
        let is_wanted = batch.scopes.iter().any(|scope| match scope {
            Scope::All => true,
            Scope::Saved => batch.files.contains(&place.file),
            Scope::Tagged(tags) => tags.holds(&scenario.tags),
            Scope::Failed => false,
        });
        let rank = match (old.is_red(), is_wanted) {
            (true, _) => Some(Rank::Red),
            (_, true) if files_of(scenario, declarations).any(|file| batch.files.contains(file)) => {
                Some(Rank::Affected)
            }
            (_, true) => Some(Rank::Other),
            (_, false) => None,
        };
        // An edit stays first for one run only, or a first run that was cut short would leave everything first.
        let carried = old.owed.map(|rank| if rank == Rank::Edited { Rank::Other } else { rank });
        let owed = rank.into_iter().chain(carried).min();
        Self { place, fingerprint, last: old.last, is_current: old.is_current && owed.is_none(), owed }
    }

    fn is_red(&self) -> bool {
        self.last.is_some_and(|(verdict, _)| verdict != Verdict::Passed)
    }
}

/// Its feature, and the files of the macros, steps and hooks that it uses.
fn files_of<'a>(scenario: &'a ScenarioPlan, declarations: &'a Declarations) -> impl Iterator<Item = &'a Arc<str>> {
    let steps = scenario.steps.iter();
    let steps = steps.flat_map(|step| [Some(&step.place), declarations.steps[step.bound.definition].place.as_ref()]);
    let hooks = scenario.hooks.iter().map(|&hook| declarations.hooks[hook].place.as_ref());
    steps.chain(hooks).flatten().chain([&scenario.place]).map(|place| &place.file)
}

fn fingerprint(scenario: &ScenarioPlan) -> u64 {
    let mut hasher = DefaultHasher::new();
    scenario.tags.hash(&mut hasher);
    for step in &scenario.steps {
        (&step.bound.text, step.block.as_ref().map(|block| format!("{block:?}"))).hash(&mut hasher);
    }
    hasher.finish()
}
