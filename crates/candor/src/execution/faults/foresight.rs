//! What a scenario's code would bring about where nothing ends the run early, by the manual's rules alone.

use candor_core::result::ScenarioStatus as Status;

use super::{
    stage::{Call, Point},
    suite::{Act, Scenario, Suite},
};

#[derive(Default)]
pub struct Foreseen {
    /// The calls up to the last step's, but for teardown and capture.
    pub work: Vec<Point>,
    /// What each step that is reached makes of the scenario.
    pub steps: Vec<Status>,
    is_broken: bool,
}

impl Foreseen {
    /// A check that is not among `calls` was not attempted.
    pub fn of(suite: &Suite, scenario: &Scenario, calls: &[Call]) -> Self {
        let mut foreseen = Self::default();
        foreseen.is_broken = !foreseen.run(suite, scenario, calls);
        foreseen
    }

    pub fn status(&self) -> Status {
        if self.is_broken { Status::Error } else { self.steps.iter().copied().fold(Status::Passed, Status::max) }
    }

    /// Returns whether the Befores and the provisioning went well.
    fn run(&mut self, suite: &Suite, scenario: &Scenario, calls: &[Call]) -> bool {
        let mut befores = scenario.hooks.iter().enumerate().filter_map(|(index, hook)| Some((index, hook.0?)));
        if !befores.all(|(index, act)| self.call(Point::Before(index), act) == Status::Passed) {
            return false;
        }
        let mut actors = scenario.steps.iter().filter_map(|step| step.actor);
        if !suite.is_lazy && !actors.all(|actor| self.provide(scenario, actor)) {
            return false;
        }
        for (index, step) in scenario.steps.iter().enumerate() {
            if step.actor.is_some_and(|actor| !self.provide(scenario, actor)) {
                return false;
            }
            let status = self.step(scenario, index, calls);
            self.steps.push(status);
            if !goes_on(status, step.asserts) {
                break;
            }
        }
        true
    }

    /// The worst counts. After a failure only the per-step Afters still run.
    fn step(&mut self, scenario: &Scenario, index: usize, calls: &[Call]) -> Status {
        let step = &scenario.steps[index];
        let hooks = &step.around[..scenario.step_hooks];
        let befores = hooks.iter().enumerate().map(|(hook, acts)| (Point::BeforeStep(index, hook), acts[0]));
        let mut worst = Status::Passed;
        for (point, act) in befores.chain([(Point::Step(index), step.act)]) {
            if worst < Status::Failed {
                worst = worst.max(self.call(point, act));
            }
        }
        if worst < Status::Failed {
            let check = Point::Check(index, index + 1 == scenario.steps.len() || !goes_on(worst, step.asserts));
            let is_made = calls.iter().any(|call| call.point == check);
            let found = self.call(check, if is_made { step.check } else { Act::NotAttempted });
            // A step that did not pass is not made incomplete by a check that it kept from being made.
            if worst == Status::Passed || found != Status::Incomplete {
                worst = worst.max(found);
            }
            if step.alarms {
                worst = worst.max(Status::Failed);
            }
        }
        hooks.iter().map(|acts| status_of(acts[1])).fold(worst, Status::max)
    }

    fn provide(&mut self, scenario: &Scenario, actor: usize) -> bool {
        let point = Point::Provision(actor);
        self.work.contains(&point) || self.call(point, scenario.actors[actor].provision) == Status::Passed
    }

    fn call(&mut self, point: Point, act: Act) -> Status {
        self.work.push(point);
        status_of(act)
    }
}

fn goes_on(status: Status, asserts: bool) -> bool {
    status == Status::Passed || status == Status::Incomplete && asserts
}

fn status_of(act: Act) -> Status {
    match act {
        Act::Fine | Act::Signals => Status::Passed,
        Act::Throws | Act::Hangs | Act::BadValue => Status::Failed,
        Act::NoAnswer | Act::Panics => Status::Error,
        Act::NotAttempted => Status::Incomplete,
        Act::Pending => Status::Pending,
        Act::Skips => Status::Skipped,
    }
}
