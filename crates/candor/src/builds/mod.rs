//! A project's builds: how fresh each is, and the step that makes them so before anything runs.

mod compile;
mod freshen;
mod receipts;
mod witness;

use std::{sync::Arc, time::Duration};

use candor_core::{
    config::BuildConfig,
    diagnostic::Diagnostic,
    fault::Fault,
    ports::{BuildState, BuildStatus, BuildTool, Toolchain, ToolchainSettings},
    registry::Registry,
    staleness::{self, Bundle, Ending, Finding, Freshness, Receipt},
};
pub use compile::is_unsettled;
pub use freshen::{Building, freshen};
use serde::Serialize;

use self::{
    receipts::Receipts,
    witness::{Witnesses, recipe},
};
use crate::project::Project;

/// For every call to a toolchain but a compile.
const ANSWER_LIMIT: Duration = Duration::from_secs(60);

pub struct Builds<'a> {
    project: &'a Project,
    /// With the names of its builds, or why it is down.
    tool: Result<(Arc<dyn BuildTool>, Vec<String>), Fault>,
    receipts: Receipts,
}

#[derive(Serialize)]
pub struct Report {
    /// What the tool says or, where it has not seen a compile, Candor's own record.
    #[serde(flatten)]
    pub status: BuildStatus,
    /// Whether the config has it.
    pub declared: bool,
    /// The declared build against those served.
    pub serving: Finding,
    /// The bundle against its sources.
    pub bundle: Finding,
}

/// A project's toolchain, with what the project says to it.
pub fn toolchain(project: &Project, registry: &Registry) -> Result<(Arc<dyn Toolchain>, ToolchainSettings), Fault> {
    let config = &project.config.toolchain;
    match (config.check(&registry.declarations().toolchains, &project.places).first(), registry.toolchain(&config.kind))
    {
        (None, Some(toolchain)) => {
            Ok((toolchain.clone(), ToolchainSettings::new(project.root.clone(), &project.config)))
        }
        (problem, _) => {
            let mut fault = Fault::no_answer(problem.map_or("there is no toolchain", |it| &it.message));
            fault.remedy = problem.and_then(|it| it.suggestion.clone());
            Err(fault)
        }
    }
}

pub async fn answered<T>(call: impl Future<Output = Result<T, Fault>>) -> Result<T, Fault> {
    let silent = |_| Err(Fault::no_answer(format!("no answer came within {} s", ANSWER_LIMIT.as_secs())));
    tokio::time::timeout(ANSWER_LIMIT, call).await.unwrap_or_else(silent)
}

impl<'a> Builds<'a> {
    /// A tool that is down is no failure yet: the files may still tell.
    pub async fn open(project: &'a Project, registry: &Registry) -> Self {
        let opening = async {
            let (toolchain, settings) = toolchain(project, registry)?;
            let tool = toolchain.open_build_tool(&settings).await?;
            match tool.list().await {
                Ok(names) => Ok((tool, names)),
                Err(fault) => {
                    tool.close().await;
                    Err(fault)
                }
            }
        };
        Self { project, tool: answered(opening).await, receipts: Receipts::of(&project.root) }
    }

    pub fn tool(&self) -> Result<&Arc<dyn BuildTool>, Fault> {
        self.tool.as_ref().map(|(tool, _)| tool).map_err(Fault::clone)
    }

    /// The declared builds, in order, and then the tool's others.
    pub fn names(&self) -> Vec<&str> {
        let declared = &self.project.config.build;
        let others = self.tool.iter().flat_map(|(_, names)| names).filter(|name| !declared.contains_key(*name));
        declared.keys().chain(others).map(String::as_str).collect()
    }

    pub async fn report(&self, name: &str) -> Report {
        self.judge(name).await.0
    }

    /// As [`report`](Self::report), and it keeps a record of a fresh bundle that Candor cannot build. From then on any
    /// change to the sources shows, whatever their times, until the output is written again.
    async fn inspect(&self, name: &str) -> Report {
        let (report, Witnesses { sources, output }) = self.judge(name).await;
        if report.status.is_external && report.bundle.verdict == Freshness::Ok {
            let recipe = recipe(self.project, &self.config(name));
            let seen = Receipt { recipe, ending: Ending::Succeeded, sources, output, ..Receipt::default() };
            // Where it cannot be written, the times still tell.
            let _ = self.receipts.lock().await.and_then(|_lock| self.receipts.write(name, Some(&seen)));
        }
        report
    }

    pub async fn close(self) {
        if let Ok(tool) = self.tool() {
            let _ = tokio::time::timeout(ANSWER_LIMIT, tool.close()).await;
        }
    }

    async fn judge(&self, name: &str) -> (Report, Witnesses) {
        let (config, receipt) = (self.config(name), self.receipts.read(name));
        let receipt = receipt.as_ref();
        let mut told = match &self.tool {
            Ok((tool, names)) if names.iter().any(|it| it == name) => answered(tool.status(name)).await.map(Some),
            Ok(_) => Ok(None),
            Err(fault) => Err(fault.clone()),
        };
        if let Ok(Some(status)) = &mut told {
            status.served = status.served.or(self.is_served_by_a_group(&config).then_some(true));
        }
        let serving = staleness::of_served(told.as_ref().map(Option::as_ref).map_err(|fault| &*fault.message));
        let mut status = told.ok().flatten().unwrap_or_else(|| BuildStatus::new(name, BuildState::Unknown));
        let witnesses = Witnesses::take(self.project, &config, receipt);
        let Witnesses { sources, output } = &witnesses;
        let (recipe, is_external) = (recipe(self.project, &config), status.is_external);
        let bundle = staleness::of_bundle(&Bundle { recipe, sources, output, receipt, is_external });
        match receipt.map(|it| &it.ending).filter(|_| status.state == BuildState::Unknown && !is_external) {
            Some(Ending::Succeeded) => status.state = BuildState::Succeeded,
            Some(Ending::Failed(message)) => {
                (status.state, status.message) = (BuildState::Failed, Some(message.clone()))
            }
            Some(Ending::Unfinished) | None => {}
        }
        (Report { status, declared: self.project.config.build.contains_key(name), serving, bundle }, witnesses)
    }

    fn config(&self, name: &str) -> BuildConfig {
        self.project.config.build.get(name).cloned().unwrap_or_default()
    }

    fn is_served_by_a_group(&self, config: &BuildConfig) -> bool {
        let Project { root, config: whole, .. } = self.project;
        let mut served = whole.group.iter().filter_map(|group| Some(root.join(group.serve.as_ref()?)));
        served.any(|folder| {
            let mut outputs = config.output.iter().map(|output| root.join(output));
            outputs.any(|output| output.starts_with(&folder) || folder.starts_with(&output))
        })
    }

    fn placed(&self, name: &str, diagnostic: Diagnostic) -> Diagnostic {
        let mut placed = diagnostic.at(self.project.places.exactly(&["build".to_owned(), name.to_owned()]));
        crate::project::fill_excerpts([&mut placed]);
        placed
    }
}
