//! Which of a plan's scenarios this process runs, and how often: `--repeat`, `--last-failed` and `--shard`.

use std::{
    cmp::Reverse,
    collections::{BinaryHeap, HashMap, HashSet},
    hash::Hasher,
    sync::Arc,
};

use fnv::FnvHasher;

use crate::{
    plan::{Plan, ScenarioPlan},
    result::{RunResult, Shard},
    verdict::Verdict,
};

/// Per group of the plan, its jobs in plan order.
#[derive(Clone, Debug, Default)]
pub struct Schedule {
    pub groups: Vec<Vec<Job>>,
}

/// One run of one scenario.
#[derive(Clone, Debug)]
pub struct Job {
    /// Its position in the whole plan, which sharding leaves alone.
    pub id: usize,
    pub plan: Arc<ScenarioPlan>,
    pub repetition: Option<usize>,
}

impl Schedule {
    /// Each scenario `repeat` times over, back to back.
    pub fn new(plan: &Plan, repeat: usize) -> Self {
        let mut ids = 0..;
        let groups = plan.groups.iter().map(|group| {
            let runs = group.scenarios.iter().flat_map(|plan| (1..=repeat).map(move |repetition| (plan, repetition)));
            let job = |((plan, repetition), id): ((&Arc<ScenarioPlan>, usize), usize)| Job {
                id,
                plan: plan.clone(),
                repetition: (repeat > 1).then_some(repetition),
            };
            runs.zip(&mut ids).map(job).collect()
        });
        Self { groups: groups.collect() }
    }

    pub fn jobs(&self) -> impl Iterator<Item = &Job> {
        self.groups.iter().flatten()
    }

    /// Keeps what was red, or did not run, in `earlier`, whose paths `today` turns into this plan's.
    ///
    /// Fixing a feature moves its lines. So in a file that has changed, a scenario is found by its name, and where
    /// that has gone too the whole file runs.
    pub fn keep_failures(&mut self, plan: &Plan, earlier: &RunResult, today: impl Fn(&str) -> String) {
        let texts: HashMap<&str, &str> = plan.sources.iter().map(|it| (&*it.file, &*it.text)).collect();
        let unchanged: HashSet<&str> = earlier
            .sources
            .iter()
            .filter(|it| texts.get(&*today(&it.file)) == Some(&&*it.text))
            .map(|it| &*it.file)
            .collect();
        let names: HashSet<(&str, &str)> = self.jobs().map(|job| (&*job.plan.place.file, &*job.plan.name)).collect();
        let mut wanted = HashSet::new();
        let with_errors = earlier.diagnostics.iter().filter(|it| it.is_error()).filter_map(|it| it.file.as_deref());
        for group in &earlier.groups {
            // A scenario that could not be planned has no result.
            let unplanned = with_errors.clone().filter(|_| group.refusal.is_some());
            wanted.extend(unplanned.map(|file| (group.label.clone(), today(file), Which::All)));
            for scenario in &group.scenarios {
                if scenario.not_run.is_none()
                    && Verdict::of_scenario(scenario, earlier.info.allow_pending) == Verdict::Passed
                {
                    continue;
                }
                let file = today(&scenario.place.file);
                let which = if unchanged.contains(&*scenario.place.file) {
                    Which::Line(scenario.place.line)
                } else if names.contains(&(&*file, &*scenario.name)) {
                    Which::Named(scenario.name.clone())
                } else {
                    Which::All
                };
                wanted.insert((group.label.clone(), file, which));
            }
        }
        for (jobs, group) in self.groups.iter_mut().zip(&plan.groups) {
            jobs.retain(|Job { plan, .. }| {
                let ways = [Which::Line(plan.place.line), Which::Named(plan.name.clone()), Which::All];
                ways.into_iter()
                    .any(|which| wanted.contains(&(group.label.clone(), plan.place.file.to_string(), which)))
            });
        }
    }

    /// Keeps shard `index` (from 1) of `count`. Longest first, each job goes to the shard with the least work so far;
    /// without an earlier run's durations all weigh the same, and are dealt out in turn.
    pub fn keep_shard(&mut self, index: usize, count: usize, earlier: Option<&RunResult>) -> Shard {
        let mut weighed = self.weighed(earlier);
        weighed.sort_by_key(|&(id, weight)| (Reverse(weight), id));
        let mut loads: BinaryHeap<_> = (1..=count).map(|shard| Reverse((0, shard))).collect();
        let mut shard_of = HashMap::new();
        for (id, weight) in weighed {
            let Reverse((load, shard)) = loads.pop().expect("there is a shard");
            loads.push(Reverse((load + weight, shard)));
            shard_of.insert(id, shard);
        }
        let mut fingerprint = FnvHasher::default();
        for Job { id, plan, .. } in self.jobs() {
            fingerprint.write(format!("{id} {} {} {}\n", shard_of[id], plan.place, plan.name).as_bytes());
            for step in &plan.steps {
                fingerprint.write(serde_json::json!([step.bound.text, step.block]).to_string().as_bytes());
            }
        }
        self.groups.iter_mut().for_each(|jobs| jobs.retain(|job| shard_of[&job.id] == index));
        Shard { index, count, plan: format!("{:016x}", fingerprint.finish()) }
    }

    /// Each job's id with its expected duration in microseconds. A new scenario is taken to be an average one.
    fn weighed(&self, earlier: Option<&RunResult>) -> Vec<(usize, u64)> {
        let mut durations: HashMap<(&str, &str), Vec<u64>> = HashMap::new();
        for scenario in earlier.into_iter().flat_map(RunResult::scenarios).filter(|it| it.not_run.is_none()) {
            durations
                .entry((&scenario.place.file, &scenario.name))
                .or_default()
                .push((scenario.duration_ms * 1000.0) as u64);
        }
        let mean = |values: &[u64]| (values.iter().sum::<u64>() / values.len().max(1) as u64).max(1);
        let known: HashMap<_, u64> = durations.into_iter().map(|(key, values)| (key, mean(&values))).collect();
        let average = mean(&known.values().copied().collect::<Vec<_>>());
        self.jobs()
            .map(|job| (job.id, *known.get(&(&*job.plan.place.file, &*job.plan.name)).unwrap_or(&average)))
            .collect()
    }
}

#[derive(PartialEq, Eq, Hash)]
enum Which {
    Line(u32),
    Named(String),
    All,
}
