//! From a scenario's plan to that of one trial of it.

use std::{sync::Arc, time::Duration};

use crate::{
    plan::{BoundStep, Entrance, GroupPlan, Need, ScenarioPlan, Trial, Wait},
    ports::Tamper,
    result::ScenarioResult,
    timing::StepClass,
};

const LEAST_PATIENCE: Duration = Duration::from_millis(40);
const LEAST_DEADLINE: Duration = Duration::from_secs(1);

/// How long the steps of a trial wait.
#[derive(Clone, Copy)]
pub enum Pace<'a> {
    /// As in any run.
    Plain,
    /// Until the deadline, unless the page has gone quiet. With the scenario's baseline.
    Patient(&'a ScenarioResult),
    /// The same, with deadlines drawn from the baseline. Missing one of those proves nothing.
    Hurried(&'a ScenarioResult),
}

pub fn trial(plan: &ScenarioPlan, tamper: Arc<dyn Tamper>, pace: Pace<'_>) -> ScenarioPlan {
    let (mut plan, mut waits) = (plan.clone(), Vec::new());
    if let Pace::Patient(baseline) | Pace::Hurried(baseline) = pace {
        for (step, earlier) in plan.steps.iter_mut().zip(&baseline.steps) {
            let took = Duration::from_secs_f64(earlier.duration_ms / 1000.0);
            let deadline = step.bound.timing.deadline;
            waits.push(Wait { patience: LEAST_PATIENCE + took * 2, deadline });
            // A page that is opened in a hurry counts as started before its scripts have run.
            if matches!(pace, Pace::Hurried(_)) && step.bound.class != StepClass::Navigation {
                let mut bound = BoundStep::clone(&step.bound);
                bound.timing.deadline = deadline.min(LEAST_DEADLINE + took * 5);
                step.bound = Arc::new(bound);
            }
        }
    }
    ScenarioPlan { trial: Some(Trial { tamper, waits }), ..plan }
}

/// The scenarios of a group that could notice a mutant. A sign-in runs once and unmutated, so each is added as a
/// scenario of its own, and marked as such.
pub fn witnesses(group: &GroupPlan) -> Vec<(Arc<ScenarioPlan>, bool)> {
    let with_pages = group.scenarios.iter().filter(|plan| pages(plan).next().is_some());
    let mut found: Vec<_> = with_pages.map(|plan| (plan.clone(), false)).collect();
    for (_, entrance) in group.scenarios.iter().flat_map(|plan| &plan.entrances) {
        if let Entrance::SignIn(plan) = entrance
            && !found.iter().any(|(known, is_sign_in)| *is_sign_in && known.name == plan.name)
        {
            found.push((plan.clone(), true));
        }
    }
    found
}

pub fn pages(plan: &ScenarioPlan) -> impl Iterator<Item = &Need> {
    plan.needs.iter().filter(|need| need.interface.interface_type == "web")
}

/// A rank for each baseline, lowest for the cheapest. Time counts only in coarse steps, so that noise seldom changes
/// which scenario meets a mutant first.
pub fn costs(baselines: &[&ScenarioResult]) -> Vec<(u32, usize)> {
    let time = |result: &ScenarioResult| {
        let (steps, hooks) = (result.steps.iter(), result.hooks.iter());
        steps.map(|step| step.duration_ms).chain(hooks.map(|hook| hook.duration_ms)).sum::<f64>()
    };
    let mut times: Vec<f64> = baselines.iter().map(|result| time(result)).collect();
    times.sort_by(f64::total_cmp);
    let usual = times.get(times.len().saturating_sub(1) / 2).map_or(1.0, |median| median.max(500.0));
    baselines.iter().map(|result| ((time(result) / usual).log(4.0) as u32, result.steps.len())).collect()
}
