//! What must be true of the app's state in every scenario.

use std::{
    collections::HashSet,
    sync::{Arc, Mutex},
    time::Duration,
};

use candor_core::{
    config::{InvariantConfig, Schedule},
    diagnostic::{Diagnostic, Place},
    fault::{Fault, FaultKind},
    pattern::Filter,
    ports::{Dialect, LiveCapability, Scenario, ScenarioKey, StepCall, kind::MALLI},
};
use candor_sys::lock;

use super::{
    Project, Spoken,
    app::{App, Outcome, Reach},
    schema::Schema,
};
use crate::dialects::javascript::{JavaScript, READ};

pub const WEB: &str = "web";

pub struct Invariants {
    all: Vec<Invariant>,
    /// How long the app may take to expose its state. A step's own `within` says nothing about that.
    patience: Duration,
}

struct Invariant {
    config: InvariantConfig,
    place: Option<Place>,
    /// The dialect and its source, or why there is none.
    question: Result<(Arc<dyn Dialect>, String), Fault>,
    schema: Option<Schema>,
    skipped_pages: Vec<Filter>,
    /// The scenarios in which its check was put off. It is due after their next step, whatever its schedule.
    owed: Mutex<HashSet<ScenarioKey>>,
}

impl Invariants {
    pub fn read(project: &Project, spoken: &Spoken, problems: &mut Vec<Diagnostic>) -> Self {
        let read = |(index, config): (usize, &InvariantConfig)| {
            let place = |key| project.places.of(&["invariant", &index.to_string(), key]).cloned();
            Invariant::read(config, place(""), project, spoken)
                .map_err(|(key, why)| problems.push(Diagnostic::error("bad-invariant", why).at(place(key).as_ref())))
                .ok()
        };
        let all = project.config.invariant.iter().enumerate().filter_map(read).collect();
        Self { all, patience: Duration::from_millis(project.config.timing.deadline_ms.unwrap_or(5000)) }
    }

    /// On the page of every subject, since what one does can change what another has. A breach outweighs the rest.
    pub async fn check(&self, reach: &Reach, call: &StepCall, is_last: bool) -> Result<(), Fault> {
        let mut unchecked = Ok(());
        for invariant in self.all.iter().filter(|it| it.take_turn(call, is_last)) {
            for live in call.context.capabilities().into_iter().filter(|live| invariant.is_about(live)) {
                let mut app = reach.app(call, &live.need, live.capability, self.patience);
                app.skipped_pages = &invariant.skipped_pages;
                match invariant.check(&app, &call.scenario, is_last).await {
                    Err(fault) if fault.kind != FaultKind::NotAttempted => return Err(fault),
                    checked => unchecked = unchecked.and(checked),
                }
            }
        }
        unchecked
    }

    pub fn forget(&self, scenario: &Scenario) {
        for invariant in &self.all {
            lock(&invariant.owed).remove(&scenario.key);
        }
    }
}

impl Invariant {
    /// The error names the key at fault.
    fn read(
        config: &InvariantConfig,
        place: Option<Place>,
        project: &Project,
        spoken: &Spoken,
    ) -> Result<Self, (&'static str, String)> {
        let (question, schema) = match (&config.state, &config.schema, &config.malli) {
            (Some(path), Some(file), None) => {
                let source = JavaScript.source(READ, std::slice::from_ref(path)).expect("a kind of its own");
                let schema = Schema::read(file, path, project).map_err(|why| ("schema", why))?;
                (Ok((Arc::new(JavaScript) as Arc<dyn Dialect>, source)), Some(schema))
            }
            (None, None, Some(form)) => {
                let mut dialects = spoken.0.iter().map(|(_, dialect)| dialect);
                let question =
                    dialects.find_map(|it| Some((it.clone(), it.source(MALLI, std::slice::from_ref(form))?)));
                (question.ok_or_else(|| spoken.lacks("re-frame")), None)
            }
            _ => return Err(("", "an invariant takes `state` and `schema`, or else `malli`".to_owned())),
        };
        let compile = |source: &String| Filter::new(source).map_err(|why| ("skip-pages", why));
        let skipped_pages = config.skip_pages.iter().map(compile).collect::<Result<_, _>>()?;
        Ok(Self { config: config.clone(), place, question, schema, skipped_pages, owed: Mutex::default() })
    }

    /// Says whether it is due after this step.
    fn take_turn(&self, call: &StepCall, is_last: bool) -> bool {
        match self.config.check {
            _ if lock(&self.owed).remove(&call.scenario.key) => true,
            Schedule::EveryStep => true,
            Schedule::Actions => !call.step.bound.class.only_looks(),
            Schedule::Final => is_last,
        }
    }

    fn is_about(&self, live: &LiveCapability) -> bool {
        let interface = &live.need.interface;
        interface.interface_type == WEB && self.config.interface.as_ref().is_none_or(|name| *name == interface.name)
    }

    async fn check(&self, app: &App<'_>, scenario: &Scenario, is_last: bool) -> Result<(), Fault> {
        let name = format!("the invariant on {} for {}", self.config.state.as_deref().unwrap_or("app-db"), app.actor);
        let name = self.place.as_ref().map_or(name.clone(), |place| format!("{name} ({place})"));
        let unchecked = |why: &str| Fault::not_attempted(format!("{name} could not be checked: {why}"));
        let explained = |fault: Fault| {
            let mut explained = unchecked(&fault.message);
            explained.remedy = fault.remedy.clone();
            if fault.kind == FaultKind::NoAnswer { fault } else { explained }
        };
        if app.ports.evaluation.is_some() && !app.ports.has_opened {
            return Ok(());
        }
        let (dialect, source) = self.question.clone().map_err(explained)?;
        let judge = |outcome| match outcome {
            Outcome::Early(_) | Outcome::Unable(_) | Outcome::Gone => Err(outcome),
            _ => Ok(outcome),
        };
        let put_off = || {
            lock(&self.owed).insert(scenario.key);
            Ok(())
        };
        let breaches = match app.ask_until(&*dialect, &source, judge).await {
            Ok(Outcome::Holds(json)) => match self.schema.as_ref().filter(|_| !json.is_empty()) {
                Some(schema) => schema.breaches(&json).map_err(|why| unchecked(&why.to_string()))?,
                None => return Ok(()),
            },
            Ok(Outcome::Misses(seen)) => seen,
            // The next step has to deal with the dialog, or with the window that has closed.
            Ok(Outcome::Blocked(_)) if !is_last => return put_off(),
            Err(fault) if fault.kind == FaultKind::Wrong && !is_last => return put_off(),
            Ok(Outcome::Blocked(dialog)) => return Err(unchecked(&format!("the page is stopped by {dialog}"))),
            Ok(Outcome::Early(why)) => {
                return Err(unchecked(&why).remedy(match self.schema {
                    Some(_) => "If this page is not the app's, list its address in `skip-pages`.",
                    None => "The app must have loaded re-frame, malli.core and the schema.",
                }));
            }
            Ok(Outcome::Invalid(why) | Outcome::Unable(why)) => return Err(unchecked(&why)),
            Ok(Outcome::Gone | Outcome::Silent) => return Err(unchecked("the page did not answer")),
            Err(fault) => return Err(explained(fault)),
        };
        if breaches.is_empty() { Ok(()) } else { Err(Fault::wrong(format!("{name} is broken")).actual(breaches)) }
    }
}
