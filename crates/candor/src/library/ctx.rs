//! What a step or hook is given.

use std::{
    collections::BTreeMap,
    ops::DerefMut,
    sync::{Arc, Mutex},
    time::{Duration, Instant},
};

use candor_core::{
    JsonObject,
    capture::Evidence,
    diagnostic::nearest,
    fault::{Fault, FaultKind},
    pattern::Pattern,
    ports::{Context, Scenario, StepCall},
    timing::{GRACE, Rung, StepClass, Timing, TimingSetting},
};
use candor_sys::lock;
use serde::{Serialize, de::DeserializeOwned};

use super::{
    Result,
    adapter::Session,
    arguments::short_name,
    state::{State, States},
};

/// The scenario, as one call of a step or hook sees it. Once that call has ended, nothing done through it has effect.
#[derive(Clone)]
pub struct Ctx {
    scenario: Arc<Scenario>,
    context: Arc<dyn Context>,
    /// None in a hook.
    call: Option<Arc<StepCall>>,
    timing: Timing,
    overrides: TimingSetting,
    state: Arc<State>,
    written: Arc<Mutex<Written>>,
}

/// What a call leaves behind.
#[derive(Default)]
pub(super) struct Written {
    pub data: JsonObject,
    pub early_end: Option<EarlyEnd>,
}

pub(super) enum EarlyEnd {
    Pending,
    Skipped,
}

impl Ctx {
    pub(super) fn new(
        states: &States,
        scenario: Arc<Scenario>,
        context: Arc<dyn Context>,
        call: Option<StepCall>,
    ) -> Self {
        let of_hooks = || Timing::resolve(StepClass::Action, [(Rung::Global, scenario.run.timing)]);
        let timing = call.as_ref().map_or_else(of_hooks, |call| call.timing.clone());
        let overrides = TimingSetting {
            deadline_ms: (timing.deadline_from == Rung::Override).then(|| millis(timing.deadline)),
            interval_ms: None,
        };
        let state = states.of(&scenario);
        Self { scenario, context, call: call.map(Arc::new), timing, overrides, state, written: Arc::default() }
    }

    pub(super) fn take_written(&self) -> Written {
        std::mem::take(&mut lock(&self.written))
    }

    /// Its name, tags, base URL and artifacts folder, and the run's settings.
    pub fn scenario(&self) -> &Scenario {
        &self.scenario
    }

    /// The step's text, subject, interface, and table or doc string. None in a hook.
    pub fn step(&self) -> Option<&candor_core::plan::PlannedStep> {
        self.call.as_ref().map(|call| &call.step)
    }

    pub fn seed(&self) -> u64 {
        self.scenario.run.seed
    }

    /// The scenario's one value of this type, made with `Default` on first use and dropped when the scenario ends.
    ///
    /// # Panics
    /// If the value is still borrowed by an earlier call of this method.
    #[track_caller]
    pub fn state<T: Default + Send + 'static>(&self) -> impl DerefMut<Target = T> + use<T> {
        let Ok(value) = self.state.get::<T>().try_lock_owned() else {
            panic!("the state {} is still borrowed: drop it before asking again or running a step", short_name::<T>())
        };
        value
    }

    /// Reads the data that Rust code, JavaScript code and command hooks share.
    pub fn get<T: DeserializeOwned>(&self, key: &str) -> Result<T> {
        let written = lock(&self.written).data.get(key).cloned();
        let value = written.or_else(|| self.context.data().get(key).cloned());
        let is_missing = value.is_none();
        serde_json::from_value(value.unwrap_or_default()).map_err(|error| match is_missing {
            true => Fault::wrong(format!("the context has no `{key}`")),
            false => Fault::wrong(format!("`{key}` in the context cannot be read as {}: {error}", short_name::<T>())),
        })
    }

    /// Others see the value once this step or Before has passed. What a Before sets also becomes a binding.
    pub fn set(&self, key: &str, value: impl Serialize) -> Result<()> {
        let value = serde_json::to_value(value)?;
        lock(&self.written).data.insert(key.to_owned(), value);
        Ok(())
    }

    pub fn bindings(&self) -> BTreeMap<String, String> {
        self.context.bindings()
    }

    pub fn binding(&self, name: &str) -> Result<String> {
        let mut bindings = self.bindings();
        bindings.remove(name).ok_or_else(|| {
            let mut fault = Fault::wrong(format!("nothing has bound {{{name}}}"));
            fault.remedy =
                nearest(name, bindings.keys().map(String::as_str)).map(|it| format!("Did you mean {{{it}}}?"));
            fault
        })
    }

    /// Later steps can write `{name}` if the step or hook declares it with `provides`.
    pub fn bind(&self, name: &str, value: impl ToString) {
        self.context.bind(name, &value.to_string());
    }

    /// Binds the named groups of the regex's first match in `text`, and fails if there is none.
    pub fn capture(&self, regex: impl Into<Pattern>, text: &str) -> Result<()> {
        let regex = regex.into();
        let no_match = || Fault::wrong("the text does not match").expected(regex.to_string()).actual(text);
        regex.captures(text)?.ok_or_else(no_match)?.iter().for_each(|(name, value)| self.bind(name, value));
        Ok(())
    }

    /// The session that a Rust [`Adapter`](super::Adapter) made for this step's subject.
    pub fn session<T: Send + Sync + 'static>(&self) -> Result<Arc<T>> {
        let capability = self.call.as_ref().and_then(|call| call.capability.clone());
        let session = capability.and_then(|capability| capability.downcast::<Session<T>>());
        session.and_then(|session| session.value()).ok_or_else(|| {
            Fault::wrong(format!("there is no session of the type {} here", short_name::<T>())).remedy(
                "Declare the step with the `interface` whose adapter makes that type. In a hook, use `sessions`.",
            )
        })
    }

    /// Every live session of this type, with its subject. A Before has none yet.
    pub fn sessions<T: Send + Sync + 'static>(&self) -> Vec<(Option<String>, Arc<T>)> {
        let live = self.context.capabilities().into_iter();
        live.filter_map(|it| Some((it.need.subject, it.capability.downcast::<Session<T>>()?.value()?))).collect()
    }

    /// Runs any step by its text. It may use only the actors that the scenario's plan knows.
    pub async fn run(&self, text: impl AsRef<str>) -> Result<()> {
        self.context.run(text.as_ref(), self.overrides).await
    }

    pub fn timing(&self) -> &Timing {
        &self.timing
    }

    /// The same context, with this deadline for [`poll_until`](Self::poll_until), [`run`](Self::run) and the browser.
    pub fn within(&self, deadline: Duration) -> Self {
        self.with_timing(TimingSetting { deadline_ms: Some(millis(deadline)), ..self.overrides })
    }

    /// The same context, looking again this often.
    pub fn every(&self, interval: Duration) -> Self {
        self.with_timing(TimingSetting { interval_ms: Some(millis(interval)), ..self.overrides })
    }

    /// Calls `check` until it returns `Ok`. At the deadline it fails with the last error. A fault that is not
    /// [`Fault::wrong`] ends the wait at once.
    pub async fn poll_until<T>(&self, mut check: impl AsyncFnMut() -> Result<T>) -> Result<T> {
        self.context.allow(self.timing.deadline + GRACE);
        let start = Instant::now();
        loop {
            let left = self.timing.deadline.saturating_sub(start.elapsed());
            match check().await {
                Err(fault) if fault.kind == FaultKind::Wrong && !left.is_zero() => {}
                Err(mut fault) if fault.kind == FaultKind::Wrong => {
                    fault.message = format!("{fault}, still after {}", self.timing);
                    return Err(fault);
                }
                settled => return settled,
            }
            tokio::time::sleep(self.timing.interval.min(left)).await;
        }
    }

    /// Keeps a line with the step or hook, with secrets masked. `println!` is neither kept nor masked.
    pub fn log(&self, line: impl std::fmt::Display) {
        self.context.log(&format!("{line}\n"));
    }

    pub fn attach(&self, kind: &str, evidence: Evidence) {
        self.context.attach(kind, evidence);
    }

    /// Return this from a step that is not written yet.
    pub fn pending(&self) -> Result<()> {
        lock(&self.written).early_end = Some(EarlyEnd::Pending);
        Ok(())
    }

    /// Return this to skip the rest of the scenario.
    pub fn skip(&self) -> Result<()> {
        lock(&self.written).early_end = Some(EarlyEnd::Skipped);
        Ok(())
    }

    fn with_timing(&self, overrides: TimingSetting) -> Self {
        Self { timing: self.timing.clone().under(Rung::Override, overrides), overrides, ..self.clone() }
    }
}

pub(super) fn millis(duration: Duration) -> u64 {
    duration.as_millis().try_into().unwrap_or(u64::MAX)
}
