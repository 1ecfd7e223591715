//! A watch's side of the project's builds: it follows the build tool, and has stale bundles built.

use std::sync::Arc;

use candor_core::{
    diagnostic::Severity,
    ports::{BuildState, BuildStatus, BuildTool},
    registry::Registry,
    staleness::Freshness,
};
use candor_engine::Halt;
use tokio::{sync::mpsc::UnboundedSender, task::JoinHandle};

use super::Message;
use crate::{
    builds::{Building, Builds, answered, is_unsettled},
    project::Project,
};

pub struct Follower {
    inbox: UnboundedSender<Message>,
    /// The tool, and what passes its events on.
    followed: Option<(Arc<dyn BuildTool>, JoinHandle<()>)>,
}

/// The declared builds whose bundles are stale.
pub async fn stale<'a>(project: &'a Project, registry: &Registry) -> Vec<&'a str> {
    let names: Vec<&str> = project.config.build.keys().map(String::as_str).collect();
    if names.is_empty() {
        return names;
    }
    let builds = Builds::open(project, registry).await;
    let stale = builds.stale_among(&names).await;
    builds.close().await;
    stale
}

impl Follower {
    pub(super) fn new(inbox: UnboundedSender<Message>) -> Self {
        Self { inbox, followed: None }
    }

    /// Returns the builds that count, each with whether it must be built before anything runs.
    pub async fn open(&mut self, project: &Project, registry: &Registry) -> Vec<(String, bool)> {
        self.close().await;
        let (builds, declared) = (Builds::open(project, registry).await, &project.config.build);
        // A project that declares builds has said which of the tool's it is about.
        let names = builds.names().into_iter().filter(|name| declared.is_empty() || declared.contains_key(*name));
        let names: Vec<String> = names.map(str::to_owned).collect();
        if let Ok(tool) = builds.tool() {
            self.follow(tool.clone(), names.clone()).await;
        }
        let mut found = Vec::new();
        for name in names {
            let report = builds.report(&name).await;
            found.push((
                name,
                is_unsettled(&report.status) || report.declared && report.bundle.verdict != Freshness::Ok,
            ));
        }
        found
    }

    /// Whatever keeps the bundle from being fresh counts as a failure of its build.
    pub async fn freshen(&mut self, project: &Project, registry: &Registry, name: &str) -> BuildStatus {
        if self.followed.is_none() {
            self.open(project, registry).await;
        }
        let builds = Builds::open(project, registry).await;
        let mut freshened = builds.freshen(&[name], Building::AsNeeded, &Halt::default()).await;
        let mut status = match freshened.built.pop() {
            Some(status) => status,
            None => builds.report(name).await.status,
        };
        builds.close().await;
        let error = freshened.diagnostics.iter().find(|it| it.is_error());
        if status.state != BuildState::Failed || error.is_none() {
            status.message =
                error.map(|it| [&it.message].into_iter().chain(&it.suggestion).cloned().collect::<Vec<_>>().join("\n"));
        }
        status.state = if error.is_some() { BuildState::Failed } else { BuildState::Succeeded };
        let doubts =
            freshened.diagnostics.iter().filter(|it| it.severity == Severity::Warning && it.code != "build-warning");
        status.warnings.extend(doubts.map(|it| it.message.clone()));
        status
    }

    pub async fn close(&mut self) {
        if let Some((tool, forwarding)) = self.followed.take() {
            forwarding.abort();
            let _ = answered(async {
                tool.close().await;
                Ok(())
            })
            .await;
        }
    }

    async fn follow(&mut self, tool: Arc<dyn BuildTool>, names: Vec<String>) {
        let (events, inbox) = (answered(tool.subscribe()).await, self.inbox.clone());
        let forward = async move {
            // Without events, saves of a build's sources and output still tell.
            let Ok(mut events) = events else { return };
            while let Some(status) = events.next().await {
                if names.contains(&status.name) {
                    let _ = inbox.send(Message::Build(Some(status)));
                }
            }
            let _ = inbox.send(Message::Build(None));
        };
        self.followed = Some((tool, tokio::spawn(forward)));
    }
}
