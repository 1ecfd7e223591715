//! Which builds are made fresh before anything runs, and in what order.

use candor_core::{
    diagnostic::{Diagnostic, Severity},
    ports::BuildStatus,
    registry::Registry,
    staleness::Freshness,
};
use candor_engine::Halt;

use super::{Builds, is_unsettled};
use crate::project::Project;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Building {
    /// Whatever is not known to be fresh.
    #[default]
    AsNeeded,
    Always,
    /// A stale bundle is refused.
    Never,
    /// The caller has been through [`freshen`] already.
    Done,
}

/// An error among the diagnostics means that nothing may run. Secrets are not masked yet.
#[derive(Default)]
pub struct Freshened {
    /// How each build that was compiled ended.
    pub built: Vec<BuildStatus>,
    pub diagnostics: Vec<Diagnostic>,
}

/// Everything that runs steps comes through here first. An interrupt ends it with no error: `halt` tells of that.
pub async fn freshen(project: &Project, registry: &Registry, building: Building, halt: &Halt) -> Freshened {
    if building == Building::Done {
        return Freshened::default();
    }
    let builds = tokio::select! {
        builds = Builds::open(project, registry) => builds,
        () = halt.interrupted() => return Freshened::default(),
    };
    let freshened = builds.freshen(&builds.guarding_a_run().await, building, halt).await;
    builds.close().await;
    freshened
}

impl Builds<'_> {
    /// In order, up to the first that fails. One's output may be another's source, so what a build makes stale follows.
    pub async fn freshen(&self, names: &[&str], building: Building, halt: &Halt) -> Freshened {
        let mut freshened = Freshened::default();
        let (mut due, mut building) = (names.to_vec(), building);
        for _ in 0..=names.len() {
            let built = freshened.built.len();
            let went_well = self.freshen_each(&due, building, halt, &mut freshened).await;
            if !went_well || names.len() < 2 || freshened.built.len() == built {
                return freshened;
            }
            (due, building) = (self.stale_among(names).await, Building::AsNeeded);
        }
        let problem = |name| {
            let message = format!("`{name}` is stale again after each round of builds");
            let advice = "no two builds may each write what the other has among its `sources`".to_owned();
            self.placed(name, Diagnostic::error("stale-build", message).suggesting(advice))
        };
        freshened.diagnostics.extend(due.into_iter().map(problem));
        freshened
    }

    pub async fn stale_among<'n>(&self, names: &[&'n str]) -> Vec<&'n str> {
        let mut stale = Vec::new();
        for &name in names {
            stale.extend((self.inspect(name).await.bundle.verdict == Freshness::Stale).then_some(name));
        }
        stale
    }

    /// The declared builds. Where there are none, those that the tool watches and has no good bundle of.
    async fn guarding_a_run(&self) -> Vec<&str> {
        let declared = &self.project.config.build;
        if !declared.is_empty() {
            return declared.keys().map(String::as_str).collect();
        }
        let mut unsettled = Vec::new();
        for name in self.names() {
            let status = self.report(name).await.status;
            unsettled.extend((status.served == Some(true) && is_unsettled(&status)).then_some(name));
        }
        unsettled
    }

    /// Says whether it got through them all.
    async fn freshen_each(&self, names: &[&str], building: Building, halt: &Halt, freshened: &mut Freshened) -> bool {
        for name in names {
            let mut last = None;
            let found = tokio::select! {
                found = self.freshen_one(name, building, &mut last) => found,
                () = halt.interrupted() => return false,
            };
            freshened.built.extend(last);
            let placed = |it: Diagnostic| if it.severity == Severity::Note { it } else { self.placed(name, it) };
            freshened.diagnostics.extend(found.into_iter().map(placed));
            if freshened.diagnostics.iter().any(Diagnostic::is_error) {
                return false;
            }
        }
        true
    }
}
