//! A scenario that passed its baseline, and how its word on a mutant is obtained and checked.

use std::{
    collections::{BTreeSet, HashSet},
    sync::{Arc, Mutex},
};

use candor_core::{
    mutation::{
        judge::{Attempt, Finding, cause},
        plan::{Pace, trial},
        result::Kill,
    },
    plan::ScenarioPlan,
    result::{ScenarioResult, ScenarioStatus},
};
use candor_engine::OpenGroup;
use candor_sys::lock;
use tokio::sync::Semaphore;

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
    /// Those of the source mutants among them that may change a value in it.
    pub infected: HashSet<String>,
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

/// A scenario noticed something while another mutant was writing to a server, so it may have been that one's doing.
pub struct Hearsay {
    /// The kill, if it took two attempts, of which one had the full deadlines.
    awaited: Option<Kill>,
}

/// The error says why the scenario cannot be heard.
type Heard = Result<(Finding, Option<Hearsay>), String>;

/// A started group, in which scenarios can be run.
pub struct Court<'a> {
    pub group: &'a OpenGroup,
    pub rig: &'a Arc<Rig>,
    /// For all runs but those that sit out a deadline, which leave the processor to others.
    pub lanes: &'a Semaphore,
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
        let _lane = if matches!(pace, Pace::Patient(_)) { None } else { self.lanes.acquire().await.ok() };
        let outset = self.rig.writes.begin();
        let result = self.group.run(plan.clone()).await;
        let mut seen = tamperer.take_seen();
        seen.is_crowded = self.rig.writes.end(outset, seen.writes);
        (plan, result, seen)
    }

    pub async fn hear(&self, witness: &Witness, armed: &Arc<Armed>) -> Result<Finding, Hearsay> {
        match self.question(witness, armed, None).await {
            Ok((finding, Some(hearsay))) if is_detection(&finding) => Err(hearsay),
            heard => Ok(self.record(witness, armed, heard).await),
        }
    }

    /// Nothing else may run meanwhile.
    pub async fn hear_alone(&self, witness: &Witness, armed: &Arc<Armed>, hearsay: Hearsay) -> Finding {
        self.record(witness, armed, self.question(witness, armed, hearsay.awaited).await).await
    }

    async fn record(&self, witness: &Witness, armed: &Armed, heard: Heard) -> Finding {
        let finding = heard.map_or_else(Finding::Unclear, |(finding, _)| finding);
        if is_detection(&finding) {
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

    /// `awaited` is a kill whose step has already been given its full deadline.
    async fn question(&self, witness: &Witness, armed: &Arc<Armed>, awaited: Option<Kill>) -> Heard {
        witness.require_sound()?;
        let (first, is_crowded) = self.attempt(witness, armed, Pace::Hurried(&witness.baseline)).await;
        let hearsay = is_crowded.then_some(Hearsay { awaited: None });
        if let Some(finding) = first.at_first_sight() {
            return Ok((finding, hearsay));
        }
        let hurried = first.once_confirmed();
        if let Some(kill) = awaited.filter(|kill| !first.signs.troubled && is_same_kill(&hurried, kill)) {
            return Ok((Finding::Killed(kill), None));
        }
        self.control(witness).await?;
        // Turns of a loop are counted, not timed, so another attempt would end the same.
        if first.signs.endless && first.signs.ran {
            return Ok((hurried, hearsay));
        }
        let (second, is_crowded) = self.attempt(witness, armed, Pace::Patient(&witness.baseline)).await;
        let finding = second.once_confirmed();
        if second.result.status != ScenarioStatus::Passed && (second.signs.stalled || second.signs.troubled) {
            self.control(witness).await?;
        }
        let awaited = match &finding {
            Finding::Killed(kill) if is_same_kill(&hurried, kill) => Some(kill.clone()),
            _ => None,
        };
        Ok((finding, is_crowded.then_some(Hearsay { awaited })))
    }

    /// Also says whether another mutant wrote to a server meanwhile.
    async fn attempt(&self, witness: &Witness, armed: &Arc<Armed>, pace: Pace<'_>) -> (Attempt, bool) {
        let (plan, result, Seen { mut signs, is_crowded, .. }) =
            self.testify(witness, Role::Mutated(armed.clone()), pace).await;
        signs.blocked.retain(|host| !self.usually_blocked.contains(host));
        (Attempt { scenario: witness.index, plan, result, signs }, is_crowded)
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

fn is_detection(finding: &Finding) -> bool {
    matches!(finding, Finding::Killed(_) | Finding::TimedOut(_))
}

fn is_same_kill(finding: &Finding, kill: &Kill) -> bool {
    matches!(finding, Finding::Killed(it) if it.place == kill.place && it.step == kill.step)
}
