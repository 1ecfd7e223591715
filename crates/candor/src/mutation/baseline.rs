//! The first run of every scenario, through the rewriter and with no mutant: it finds the mutants, and who reaches them.

use std::{
    collections::{BTreeMap, BTreeSet, HashSet},
    sync::Arc,
};

use candor_core::{
    diagnostic::Diagnostic,
    mutation::{
        judge::cause,
        plan::{Pace, costs, witnesses},
    },
    plan::GroupPlan,
    ports::Handler,
    result::{ScenarioResult, ScenarioStatus},
    verdict::Verdict,
};
use futures_util::future::join_all;

use super::{
    hosts,
    tamperer::Role,
    witness::{Court, Witness},
};

#[derive(Default)]
pub struct Baseline {
    /// The scenarios that passed, in plan order.
    pub witnesses: Vec<Witness>,
    pub failures: Vec<Arc<ScenarioResult>>,
    /// By the ids of their mutants.
    pub handlers: BTreeMap<String, Handler>,
    pub loops: u64,
    pub blocked: BTreeSet<String>,
    pub diagnostics: Vec<Diagnostic>,
}

impl Baseline {
    pub async fn add(
        &mut self,
        court: &Court<'_>,
        (index, group): (usize, &GroupPlan),
        listing: &str,
        allow_pending: bool,
    ) {
        let plans = witnesses(group);
        let runs = plans.iter().map(|(plan, _)| court.run(plan, Role::Baseline(listing.to_owned()), Pace::Plain));
        for ((plan, is_sign_in), (_, result, seen)) in plans.iter().zip(join_all(runs).await) {
            self.blocked.extend(seen.signs.blocked);
            if result.status == ScenarioStatus::Passed {
                self.loops = self.loops.max(seen.loops);
                self.handlers.extend(seen.handlers);
                self.witnesses.push(Witness {
                    index: self.witnesses.len(),
                    group: index,
                    plan: plan.clone(),
                    baseline: result,
                    reached: seen.reached,
                    infected: seen.infected,
                    standing: Default::default(),
                });
            } else if *is_sign_in {
                let message = format!("mutants are not tried on a sign-in that cannot be repeated: {}", cause(&result));
                self.diagnostics.push(Diagnostic::warning("sign-in-not-mutated", message).at(&plan.place));
            } else if Verdict::of_scenario(&result, allow_pending) != Verdict::Passed {
                self.failures.push(result);
            }
        }
    }

    /// Says what is wrong with it. Mutants are judged only if it has passed.
    pub fn verdict(&mut self) -> Verdict {
        for failure in &self.failures {
            let step = failure.steps.iter().find(|step| step.error.is_some());
            let seen = step.and_then(|step| step.error.as_ref()?.actual.clone()).map(|it| format!("\n{it}"));
            let message = format!("the baseline must pass, but {}{}", cause(failure), seen.unwrap_or_default());
            let remedy =
                format!("see whether `candor run {}` passes; here, service workers are bypassed", failure.place);
            let place = step.map_or(&failure.place, |step| &step.place);
            self.diagnostics.push(Diagnostic::error("red-baseline", message).at(place).suggesting(remedy));
        }
        let mut verdict =
            self.failures.iter().map(|it| Verdict::of_scenario(it, false)).max().unwrap_or(Verdict::Passed);
        for host in &self.blocked {
            let message = format!("the app calls {host}, which is not on this machine, so those requests are blocked");
            let say = if self.failures.is_empty() { Diagnostic::warning } else { Diagnostic::error };
            self.diagnostics.push(say("remote-host", message).suggesting(hosts::remedy(host)));
            verdict = if self.failures.is_empty() { verdict } else { Verdict::Refused };
        }
        if verdict == Verdict::Passed && self.witnesses.is_empty() {
            self.diagnostics.push(Diagnostic::error("red-baseline", "the baseline must pass, but no scenario did"));
            return Verdict::Degraded;
        }
        verdict
    }

    /// The positions of the witnesses, cheapest first. Among those that take about as long, one that reaches only
    /// what earlier ones do comes last: it is the least likely to notice what they have not.
    pub fn order(&self) -> Vec<usize> {
        let costs = costs(&Vec::from_iter(self.witnesses.iter().map(|it| &*it.baseline)));
        let mut order = Vec::from_iter(0..costs.len());
        order.sort_by_key(|&index| costs[index]);
        let (mut known, mut is_repeat) = (HashSet::new(), vec![false; order.len()]);
        for &index in &order {
            let (Witness { reached, infected, .. }, before) = (&self.witnesses[index], known.len());
            known.extend(reached.iter().map(|id| (id, infected.contains(id))));
            is_repeat[index] = known.len() == before;
        }
        order.sort_by_key(|&index| (costs[index].0, is_repeat[index]));
        order
    }
}
