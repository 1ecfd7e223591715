//! Steps and invariants about the app's live state. A dialect writes the source, and a runtime evaluates it.

mod app;
mod invariants;
mod pins;
mod schema;
mod steps;

use std::{collections::HashMap, path::Path, sync::Arc};

use candor_core::{
    config::{Config, Places},
    diagnostic::{Diagnostic, Place, advice},
    fault::Fault,
    plan::Plan,
    ports::{
        Dialect, Monitor, Scenario, StepCall, ToolchainSettings, async_trait,
        kind::{EVALUATE, PRINT},
    },
    registry::Registry,
    secrets::CUT,
};

use self::{
    app::Reach,
    invariants::{Invariants, WEB},
    steps::StateStep,
};
use crate::dialects::{self, javascript};

const LONGEST_SHOWN: usize = 2000;

pub struct Project<'a> {
    pub root: &'a Path,
    pub config: &'a Config,
    pub places: &'a Places,
    pub read: fn(&Path) -> Result<String, Box<Diagnostic>>,
    /// The values of evaluations are kept whole.
    pub prints_values: bool,
}

/// What registering found out that the plan must tell.
pub struct Registered {
    problems: Vec<Diagnostic>,
    /// Why no dialect of the project speaks a step, by its index among the declared ones.
    unspoken: HashMap<usize, Fault>,
    /// Those that invariants name.
    interfaces: Vec<NamedInterface>,
}

struct NamedInterface {
    name: String,
    place: Option<Place>,
    /// For one that no planned group has.
    is_configured: bool,
}

/// The dialects that a project's app speaks, with their names.
struct Spoken(Vec<(String, Arc<dyn Dialect>)>);

struct StateMonitor {
    reach: Arc<Reach>,
    invariants: Invariants,
}

/// Adds the built-in dialects, the steps of every dialect, and the project's invariants.
pub fn register(registry: &mut Registry, project: &Project) -> Registered {
    let mut problems = Vec::new();
    let settings = ToolchainSettings::new(project.root.to_owned(), project.config);
    dialects::register(registry, &settings);
    let spoken = Spoken::of(registry, project, &mut problems);
    let toolchain = registry.toolchain(&project.config.toolchain.kind);
    let reach = Arc::new(Reach::new(toolchain.and_then(|it| it.runtime(&settings).channel)));

    // A spoken dialect comes first, so that it gets a step which several declare.
    let mut dialects = registry.dialects().to_vec();
    dialects.sort_by_key(|(name, _)| !spoken.has(name));
    let (mut patterns, mut unspoken) = (Vec::new(), HashMap::new());
    for (name, ports) in dialects {
        for step in ports.dialect.steps() {
            if patterns.contains(&step.declaration.pattern) {
                continue;
            }
            patterns.push(step.declaration.pattern.clone());
            let dialect = if spoken.has(&name) { Ok(ports.dialect.clone()) } else { Err(spoken.lacks(&name)) };
            unspoken.extend(dialect.clone().err().map(|why| (registry.declarations().steps.len(), why)));
            let prints = project.prints_values && step.kind == EVALUATE && ports.dialect.source(PRINT, &[]).is_some();
            let kind = if prints { PRINT.to_owned() } else { step.kind };
            let (escape, looks_beyond_the_page) = (step.escape, step.looks_beyond_the_page);
            let code = StateStep { reach: reach.clone(), dialect, kind, escape, looks_beyond_the_page };
            registry.add_step(step.declaration, Arc::new(code), None);
        }
    }

    let invariants = Invariants::read(project, &spoken, &mut problems);
    if reach.has_channel() || !project.config.invariant.is_empty() {
        registry.add_monitor(Arc::new(StateMonitor { reach, invariants }));
    }
    let interfaces = project.config.invariant.iter().enumerate().filter_map(|(index, invariant)| {
        let name = invariant.interface.clone()?;
        let place = project.places.of(&["invariant", &index.to_string(), "interface"]).cloned();
        Some(NamedInterface {
            is_configured: name == WEB || project.config.interfaces.contains_key(&name),
            name,
            place,
        })
    });
    Registered { problems, unspoken, interfaces: interfaces.collect() }
}

impl Registered {
    /// Those of the config, and a warning at the first use of each step that no dialect speaks.
    pub fn diagnostics(mut self, plan: &Plan) -> Vec<Diagnostic> {
        for NamedInterface { name, place, is_configured } in &self.interfaces {
            let planned = plan.groups.iter().flat_map(|group| &group.interfaces).find(|it| it.name == *name);
            if !planned.map_or(*is_configured, |it| it.interface_type == WEB) {
                let problem =
                    Diagnostic::error("bad-invariant", format!("there is no interface `{name}` of type `web`"));
                self.problems.push(problem.at(place));
            }
        }
        self.unspoken.retain(|index, _| plan.usage.steps.contains(index));
        let steps = plan.groups.iter().flat_map(|group| &group.scenarios).flat_map(|scenario| &scenario.steps);
        for step in steps {
            if self.unspoken.is_empty() {
                break;
            }
            if let Some(why) = self.unspoken.remove(&step.bound.definition) {
                let warning = Diagnostic::warning("unspoken-step", format!("{why}, so it will be incomplete"));
                self.problems.push(warning.at(&step.place).suggesting(why.remedy.clone()));
            }
        }
        self.problems
    }
}

impl Spoken {
    fn of(registry: &Registry, project: &Project, problems: &mut Vec<Diagnostic>) -> Self {
        let config = &project.config.toolchain;
        if let Some(name) = config.dialect.as_ref().filter(|name| registry.dialect(name).is_none()) {
            let suggestion = advice(name, registry.dialects().iter().map(|(name, _)| name.as_str()));
            let problem = Diagnostic::error("unknown-dialect", format!("unknown dialect `{name}`"));
            problems.push(problem.at(project.places.of(&["toolchain", "dialect"])).suggesting(suggestion));
        }
        let declared = registry.declarations().toolchains.iter().find(|it| it.name == config.kind);
        let names = match &config.dialect {
            Some(name) => std::slice::from_ref(name),
            None => declared.map_or(&[][..], |it| &it.dialects),
        };
        let spoken = registry.dialects().iter().filter(|(name, _)| name == javascript::NAME || names.contains(name));
        Self(spoken.map(|(name, ports)| (name.clone(), ports.dialect.clone())).collect())
    }

    fn has(&self, name: &str) -> bool {
        self.0.iter().any(|(own, _)| own == name)
    }

    fn lacks(&self, name: &str) -> Fault {
        let own: Vec<&str> = self.0.iter().map(|(name, _)| name.as_str()).collect();
        Fault::not_attempted(format!("this needs the dialect `{name}`, and the app speaks only {}", own.join(" and ")))
            .remedy(format!("If the app speaks it, set `dialect = \"{name}\"` under [toolchain]."))
    }
}

#[async_trait]
impl Monitor for StateMonitor {
    async fn after_step(&self, call: StepCall, is_last: bool) -> Result<(), Fault> {
        self.invariants.check(&self.reach, &call, is_last).await
    }

    async fn end_scenario(&self, scenario: &Scenario) {
        self.invariants.forget(scenario);
        self.reach.pins.release_all(scenario).await;
    }
}

fn clipped(mut text: String) -> String {
    if text.len() > LONGEST_SHOWN {
        text.truncate(text.floor_char_boundary(LONGEST_SHOWN));
        text.push(CUT);
    }
    text
}
