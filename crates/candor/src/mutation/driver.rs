//! The order of a mutation run: every group's baseline, and then, group by group, the mutants that it reaches.

use std::{cmp::Reverse, collections::BTreeSet, sync::Arc};

use candor_core::{
    diagnostic::Diagnostic,
    mutation::{
        judge::Case,
        plan::witnesses,
        result::{self, Mutant, MutantResult, MutantStatus, MutationResult, Operator},
    },
    verdict::Verdict,
};
use candor_engine::{Halt, OpenGroup, OpenRun};
use candor_sys::lock;
use futures_util::{StreamExt, stream};
use tokio::sync::Semaphore;

use super::{
    MutationRequest, Progress,
    baseline::Baseline,
    checks::check_base_urls,
    choice::Choice,
    disk::Disk,
    docket::Docket,
    faults,
    rig::Rig,
    tamperer::Armed,
    twins::twins,
    witness::{Court, Witness},
};
use crate::prepare::Prepared;

const UNCONFIRMED: &str = "a scenario noticed it, but the run ended before that was confirmed";

pub struct Driver<'a> {
    pub prepared: &'a Prepared,
    pub request: &'a MutationRequest,
    pub run: &'a OpenRun,
    pub rig: Arc<Rig>,
    pub choice: Choice,
    pub lanes: Semaphore,
    /// How many mutants are open at once. Beyond the lanes, they wait for one, or sit out a deadline.
    pub at_once: usize,
    pub halt: &'a Halt,
    pub progress: &'a (dyn Fn(Progress<'_>) + Sync),
    /// One is up at a time, since two may want the same port. With its position in the plan.
    pub up: Option<(usize, OpenGroup)>,
    pub baseline: Baseline,
}

impl Driver<'_> {
    /// Fills in `result`, and returns what the baseline makes of the run. It stops whatever it starts.
    pub async fn drive(mut self, result: &mut MutationResult) -> Verdict {
        let outcome = self.find_and_judge(result).await;
        self.stop_group().await;
        result.diagnostics.append(&mut self.baseline.diagnostics);
        outcome.unwrap_or_else(|problem| {
            result.diagnostics.extend(self.halt.reason().is_none().then_some(*problem));
            Verdict::Refused
        })
    }

    async fn find_and_judge(&mut self, result: &mut MutationResult) -> Result<Verdict, Box<Diagnostic>> {
        self.run_baseline().await?;
        let verdict = if self.halt.reason().is_some() { Verdict::Degraded } else { self.baseline.verdict() };
        if verdict != Verdict::Passed {
            return Ok(verdict);
        }
        let mut dockets = self.find(result)?;
        let judged = if self.request.list { Ok(()) } else { self.judge_each_once(&mut dockets, result).await };
        result.mutants = dockets.into_iter().map(|docket| docket.case.result).collect();
        judged.map(|()| Verdict::Passed)
    }

    async fn run_baseline(&mut self) -> Result<(), Box<Diagnostic>> {
        let Prepared { project, registry, plan, .. } = self.prepared;
        let listing = if self.request.auto { faults::listing(registry) } else { String::new() };
        (self.progress)(Progress::Baseline { scenarios: plan.groups.iter().map(|it| witnesses(it).len()).sum() });
        for (index, group) in plan.groups.iter().enumerate().filter(|(_, group)| !witnesses(group).is_empty()) {
            if self.halt.reason().is_some() || !self.baseline.failures.is_empty() {
                break;
            }
            self.start_group(index).await?;
            let (_, open) = self.up.as_ref().expect("it has just started");
            let court = Court { group: open, rig: &self.rig, lanes: &self.lanes, usually_blocked: &BTreeSet::new() };
            self.baseline.add(&court, (index, group), &listing, project.config.run.allow_pending).await;
        }
        Ok(())
    }

    fn find(&self, result: &mut MutationResult) -> Result<Vec<Docket>, Box<Diagnostic>> {
        let Prepared { project, registry, .. } = self.prepared;
        let Baseline { witnesses, handlers, loops, .. } = &self.baseline;
        let found = lock(&self.rig.found).clone();
        let named = |it: &Witness| result::Witness { name: it.plan.name.clone(), place: it.plan.place.clone() };
        result.scenarios = witnesses.iter().map(named).collect();
        result.left_out = found.left_out.into_iter().filter(|it| self.choice.files.takes(&it.file)).collect();
        // Any file that is included may be in one of these.
        result.left_out.extend(found.unmapped.into_iter().filter(|it| !self.choice.files.excludes(&it.file)));

        let declared: Vec<_> = project.config.faults.iter().map(|fault| faults::declared(fault, registry)).collect();
        let mut mutants: Vec<Mutant> =
            declared.iter().map(|(it, _)| it.clone()).chain(found.mutants.into_values()).collect();
        self.choice.narrow(&mut mutants, self.request, result)?;
        let files: BTreeSet<_> = mutants.iter().filter_map(|mutant| Some(&mutant.edit.as_ref()?.file)).collect();
        result.sources = found.sources.into_values().filter(|source| files.contains(&source.file)).collect();

        let order = self.baseline.order();
        let docket = |mutant: Mutant| {
            let may_reach =
                |it: &usize| mutant.operator == Operator::Declared || witnesses[*it].reached.contains(&mutant.id);
            let covered_by = (0..witnesses.len()).filter(may_reach).collect();
            let unheard = order.iter().copied().filter(may_reach).collect();
            let injection = match declared.iter().find(|(it, _)| *it == mutant) {
                Some((_, injection)) => Some(injection.clone()),
                None => handlers.get(&mutant.id).and_then(|handler| faults::neutralised(handler, registry)),
            };
            let case =
                Case::new(MutantResult { covered_by, ..MutantResult::new(mutant.clone(), MutantStatus::Pending) });
            Docket { armed: Arc::new(Armed { mutant, injection, loops: *loops }), case, unheard, hearsay: None }
        };
        Ok(mutants.into_iter().map(docket).collect())
    }

    async fn judge_each_once(
        &mut self,
        dockets: &mut [Docket],
        result: &mut MutationResult,
    ) -> Result<(), Box<Diagnostic>> {
        // Those that need no run take no time, and would spoil an estimate.
        dockets.iter_mut().for_each(|docket| docket.take_baseline(&self.baseline.witnesses));
        let mut pairs = twins(&Vec::from_iter(dockets.iter().map(|it| &it.armed.mutant)), &result.sources);
        pairs.retain(|&(one, other)| dockets[one].case.result.covered_by == dockets[other].case.result.covered_by);
        pairs.iter().for_each(|&(follower, _)| dockets[follower].unheard.clear());
        let judged = self.judge(dockets, &mut result.diagnostics).await;
        for (follower, leader) in pairs {
            let verdict = dockets[leader].case.result.clone();
            dockets[follower].take_verdict(verdict);
        }
        judged
    }

    async fn judge(
        &mut self,
        dockets: &mut [Docket],
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Result<(), Box<Diagnostic>> {
        (self.progress)(Progress::Judging { mutants: dockets.iter().filter(|it| !it.unheard.is_empty()).count() });
        // The last group is still up.
        for index in (0..self.prepared.plan.groups.len()).rev() {
            if self.halt.reason().is_some() || !dockets.iter().any(|it| it.is_due(index, &self.baseline.witnesses)) {
                continue;
            }
            self.start_group(index).await?;
            let (_, group) = self.up.as_ref().expect("it has just started");
            let court = Court { group, rig: &self.rig, lanes: &self.lanes, usually_blocked: &self.baseline.blocked };
            self.hear_group(&court, index, dockets).await;

            let here: Vec<&Witness> = self.baseline.witnesses.iter().filter(|it| it.group == index).collect();
            let doubts = futures_util::future::join_all(here.iter().map(|witness| court.dismiss(witness))).await;
            for (witness, (ids, why)) in here.iter().zip(doubts).filter_map(|(witness, doubt)| Some((witness, doubt?)))
            {
                let why = if self.halt.reason().is_some() { UNCONFIRMED.to_owned() } else { why };
                dockets.iter_mut().filter(|it| ids.contains(&it.armed.mutant.id)).for_each(|it| it.case.overturn(&why));
                let remedy =
                    "if a mutant has spoilt the app's data, reset that in a hook before each scenario".to_owned();
                let warning = Diagnostic::warning("broken-control", why).at(&witness.plan.place).suggesting(remedy);
                diagnostics.extend(self.halt.reason().is_none().then_some(warning));
            }
        }
        Ok(())
    }

    async fn hear_group(&self, court: &Court<'_>, group: usize, dockets: &mut [Docket]) {
        let witnesses = &self.baseline.witnesses;
        while self.halt.reason().is_none() {
            let mut due: Vec<&mut Docket> = dockets.iter_mut().filter(|it| it.is_due(group, witnesses)).collect();
            if due.is_empty() {
                break;
            }
            // Those that may take longest go first, so that no lane is left with one of them at the end.
            due.sort_by_key(|docket| Reverse(docket.unheard.len()));
            let heard = stream::iter(due).for_each_concurrent(self.at_once, |docket| self.hear(court, group, docket));
            heard.await;
            for docket in dockets.iter_mut() {
                if docket.hear_alone(court, witnesses, self.halt).await {
                    (self.progress)(Progress::Judged(&docket.case.result));
                }
            }
        }
    }

    async fn hear(&self, court: &Court<'_>, group: usize, docket: &mut Docket) {
        if docket.hear_group(court, group, &self.baseline.witnesses, self.halt).await {
            (self.progress)(Progress::Judged(&docket.case.result));
        }
    }

    async fn start_group(&mut self, index: usize) -> Result<(), Box<Diagnostic>> {
        if self.up.as_ref().is_some_and(|(up, _)| *up == index) {
            return Ok(());
        }
        self.stop_group().await;
        let (project, plan) = (&self.prepared.project, &self.prepared.plan.groups[index]);
        self.rig.turn_to(Disk::new(&project.root, &project.config, plan.label.as_deref()));
        let (_, group) = self.up.insert((index, self.run.start(plan).await?));
        check_base_urls(plan, group.base_url(), &self.rig.hosts)
    }

    async fn stop_group(&mut self) {
        if let Some((_, group)) = self.up.take() {
            group.stop(&self.baseline.failures).await;
        }
    }
}
