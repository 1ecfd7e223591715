//! A scenario that passed its baseline, and how its word on a mutant is obtained and checked.

use std::{
    collections::{BTreeSet, HashSet},
    sync::{Arc, Mutex},
};

use candor_core::{
    mutation::{
        judge::{Attempt, Finding, cause},
        plan::{Pace, trial},
    },
    plan::ScenarioPlan,
    result::{ScenarioResult, ScenarioStatus},
};
use candor_engine::OpenGroup;
use candor_sys::lock;

use super::{
    rig::Rig,
    tamperer::{Armed, Role, Seen, Tamperer},
};

/// A scenario that has killed this many in a row must show that it can still pass.
const KILLS_BETWEEN_CONTROLS: usize = 25;

pub struct Witness {
    /// Its position among the run's.
    pub index: usize,
    /// That of its group in the plan.
    pub group: usize,
    pub plan: Arc<ScenarioPlan>,
    pub baseline: Arc<ScenarioResult>,
    /// The ids of mutants.
    pub reached: HashSet<String>,
    pub standing: Mutex<Standing>,
}

/// A kill counts once the scenario has passed again afterwards. Until then, the app's data or its server may be
/// what is broken.
#[derive(Default)]
pub struct Standing {
    /// The ids of the mutants that it has killed, in order.
    kills: Vec<String>,
    /// How many of those came before a run that passed.
    confirmed: usize,
    /// It has failed without any mutant, twice in a row.
    broken: Option<String>,
}

/// A started group, in which scenarios can be run.
pub struct Court<'a> {
    pub group: &'a OpenGroup,
    pub rig: &'a Arc<Rig>,
    /// The hosts that the app tries to reach even when it is whole.
    pub usually_blocked: &'a BTreeSet<String>,
}

impl Court<'_> {
    pub async fn run(
        &self,
        plan: &ScenarioPlan,
        role: Role,
        pace: Pace<'_>,
    ) -> (Arc<ScenarioPlan>, Arc<ScenarioResult>, Seen) {
        let tamperer = Tamperer::new(self.rig, role);
        let plan = Arc::new(trial(plan, tamperer.clone(), pace));
        let result = self.group.run(plan.clone()).await;
        (plan, result, tamperer.take_seen())
    }

    pub async fn hear(&self, witness: &Witness, armed: &Arc<Armed>) -> Finding {
        let finding = self.question(witness, armed).await.unwrap_or_else(Finding::Unclear);
        if matches!(finding, Finding::Killed(_) | Finding::TimedOut(_)) {
            let unconfirmed = {
                let mut standing = lock(&witness.standing);
                standing.kills.push(armed.mutant.id.clone());
                standing.kills.len() - standing.confirmed
            };
            if unconfirmed % KILLS_BETWEEN_CONTROLS == 0 {
                // What comes of it is kept in the witness's standing.
                let _ = self.control(witness).await;
            }
        }
        finding
    }

    /// Comes last. Returns the ids of the mutants whose kills do not count, and why.
    pub async fn dismiss(&self, witness: &Witness) -> Option<(Vec<String>, String)> {
        let is_settled = {
            let standing = lock(&witness.standing);
            standing.confirmed == standing.kills.len() && standing.broken.is_none()
        };
        let why = if is_settled { None } else { self.control(witness).await.err() }?;
        let standing = lock(&witness.standing);
        Some((standing.kills[standing.confirmed..].to_vec(), why))
    }

    async fn question(&self, witness: &Witness, armed: &Arc<Armed>) -> Result<Finding, String> {
        witness.require_sound()?;
        let first = self.attempt(witness, armed, Pace::Hurried(&witness.baseline)).await;
        if let Some(finding) = first.at_first_sight() {
            return Ok(finding);
        }
        self.control(witness).await?;
        // Turns of a loop are counted, not timed, so another attempt would end the same.
        if first.signs.endless && first.signs.ran {
            return Ok(first.once_confirmed());
        }
        let second = self.attempt(witness, armed, Pace::Patient(&witness.baseline)).await;
        let finding = second.once_confirmed();
        if second.result.status != ScenarioStatus::Passed && (second.signs.stalled || second.signs.troubled) {
            self.control(witness).await?;
        }
        Ok(finding)
    }

    async fn attempt(&self, witness: &Witness, armed: &Arc<Armed>, pace: Pace<'_>) -> Attempt {
        let (plan, result, Seen { mut signs, .. }) = self.testify(witness, Role::Mutated(armed.clone()), pace).await;
        signs.blocked.retain(|host| !self.usually_blocked.contains(host));
        Attempt { scenario: witness.index, plan, result, signs }
    }

    /// Runs the scenario with no mutant and its full deadlines.
    async fn control(&self, witness: &Witness) -> Result<(), String> {
        let mut why = String::new();
        for _ in 0..2 {
            witness.require_sound()?;
            let (_, result, _) = self.testify(witness, Role::Control, Pace::Plain).await;
            if result.status == ScenarioStatus::Passed {
                return Ok(());
            }
            why = format!("without any mutant, {}", cause(&result));
        }
        Err(lock(&witness.standing).broken.get_or_insert(why).clone())
    }

    async fn testify(
        &self,
        witness: &Witness,
        role: Role,
        pace: Pace<'_>,
    ) -> (Arc<ScenarioPlan>, Arc<ScenarioResult>, Seen) {
        let earlier_kills = lock(&witness.standing).kills.len();
        let ran = self.run(&witness.plan, role, pace).await;
        if ran.1.status == ScenarioStatus::Passed {
            let mut standing = lock(&witness.standing);
            standing.confirmed = standing.confirmed.max(earlier_kills);
        }
        ran
    }
}

impl Witness {
    fn require_sound(&self) -> Result<(), String> {
        lock(&self.standing).broken.clone().map_or(Ok(()), Err)
    }
}
