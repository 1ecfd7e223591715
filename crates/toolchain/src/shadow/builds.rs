//! The build tool: it keeps the table of builds up to date over the relay, and asks for compiles.

use std::{sync::Arc, time::Duration};

use candor_core::{
    fault::Fault,
    ports::{BuildEvents, BuildState, BuildStatus, BuildTool, ToolchainSettings, async_trait},
};
use serde_json::{Value, json};
use tokio::sync::{Mutex, mpsc, watch};

use super::{
    relay::Relay,
    server::{START, Server},
    table::{Row, Table, apply, name},
};
use crate::{commands::Commands, subscribers::Subscribers};

pub struct Builds {
    server: Arc<Server>,
    /// Those with a command of their own, such as a style sheet's, which the server has no part in.
    by_command: Vec<String>,
    needs_server: bool,
    commands: Commands,
    link: Mutex<Option<Link>>,
}

/// The connection ends when the last clone is dropped.
#[derive(Clone)]
struct Link {
    server_id: Value,
    outgoing: mpsc::UnboundedSender<Value>,
    table: watch::Receiver<Table>,
}

impl Builds {
    pub fn new(server: Arc<Server>, settings: ToolchainSettings) -> Self {
        let with_command = settings.builds.iter().filter(|(_, build)| build.command.is_some());
        let by_command: Vec<String> = with_command.map(|(name, _)| name.clone()).collect();
        let needs_server = settings.builds.is_empty() || by_command.len() < settings.builds.len();
        Self { server, by_command, needs_server, commands: Commands::new(settings), link: Mutex::default() }
    }

    fn has_command(&self, build: &str) -> bool {
        self.by_command.iter().any(|name| name == build)
    }

    /// Connects on first use, and again after a loss. It is ready only once it has the table.
    async fn link(&self) -> Result<Link, Fault> {
        let mut link = self.link.lock().await;
        if let Some(alive) = link.as_ref().filter(|link| !link.outgoing.is_closed()) {
            return Ok(alive.clone());
        }
        let (relay, server_id, table) = synchronise(&self.server).await?;
        let ((outgoing, queued), (publish, table)) = (mpsc::unbounded_channel(), watch::channel(table));
        tokio::spawn(follow(relay, self.server.clone(), queued, publish, self.commands.subscribers.clone()));
        Ok(link.insert(Link { server_id, outgoing, table }).clone())
    }
}

#[async_trait]
impl BuildTool for Builds {
    async fn list(&self) -> Result<Vec<String>, Fault> {
        let mut names = self.by_command.clone();
        if self.needs_server {
            let link = self.link().await?;
            names.extend(link.table.borrow().keys().filter(|name| !self.has_command(name)).cloned());
        }
        Ok(names)
    }

    async fn status(&self, build: &str) -> Result<BuildStatus, Fault> {
        if self.has_command(build) {
            return self.commands.status(build).await;
        }
        self.link().await?.status(build)
    }

    async fn compile(&self, build: &str) -> Result<BuildStatus, Fault> {
        if self.has_command(build) {
            return self.commands.compile(build).await;
        }
        let (mut link, names) = (self.link().await?, &self.server.options.spellings);
        // A compile that is under way may have begun before the last edit.
        let before = link.wait_for(build, |row| row.state() != BuildState::Compiling).await?;
        let op = if link.status(build)?.served == Some(true) { &names.watch_compile } else { &names.compile };
        let request = json!({ ":op": op, ":to": link.server_id, names.build_id.as_str(): format!(":{build}") });
        let _ = link.outgoing.send(request);
        // Nothing acknowledges the request, and a quick compile with the same result as the last changes nothing.
        let quiet = Duration::from_millis(self.server.options.quiet_ms);
        if tokio::time::timeout(quiet, link.wait_for(build, |row| row.revision != before)).await.is_err() {
            return Ok(BuildStatus { is_unconfirmed: true, ..link.status(build)? });
        }
        link.wait_for(build, |row| matches!(row.state(), BuildState::Succeeded | BuildState::Failed)).await?;
        link.status(build)
    }

    async fn subscribe(&self) -> Result<Box<dyn BuildEvents>, Fault> {
        self.list().await?;
        self.commands.subscribe().await
    }

    async fn close(&self) {
        self.link.lock().await.take();
        self.commands.close().await;
    }
}

impl Link {
    fn status(&self, build: &str) -> Result<BuildStatus, Fault> {
        self.table.borrow().get(build).map(|row| row.describe(build)).ok_or_else(|| no_such_build(build))
    }

    /// Returns the row's revision.
    async fn wait_for(&mut self, build: &str, holds: impl Fn(&Row) -> bool) -> Result<u64, Fault> {
        let table = self.table.wait_for(|table| table.get(build).is_none_or(&holds)).await;
        let table = table.map_err(|_| Fault::no_answer("shadow-cljs went away during the compile").remedy(START))?;
        table.get(build).map(|row| row.revision).ok_or_else(|| no_such_build(build))
    }
}

fn no_such_build(build: &str) -> Fault {
    Fault::not_attempted(format!("shadow-cljs has no build `{build}`"))
}

/// Returns the connection, the server's own id on it, and its table of builds.
pub async fn synchronise(server: &Server) -> Result<(Relay, Value, Table), Fault> {
    let names = &server.options.spellings;
    Relay::open(server, |mut relay| async move {
        let own = relay.runtimes(true).await?;
        let server_id = own.first().ok_or("it has no runtime of its own")?[":client-id"].clone();
        relay.send(&json!({ ":op": names.sync_request, ":to": server_id })).await?;
        let mut table = Table::new();
        for entity in relay.wait_for(&names.sync).await?[&names.builds].as_array().into_iter().flatten() {
            table.entry(name(&entity[&names.build_id])).or_default().fill(entity, names);
        }
        Ok((relay, server_id, table))
    })
    .await
}

async fn follow(
    mut relay: Relay,
    server: Arc<Server>,
    mut queued: mpsc::UnboundedReceiver<Value>,
    table: watch::Sender<Table>,
    subscribers: Subscribers,
) {
    let names = &server.options.spellings;
    loop {
        tokio::select! {
            request = queued.recv() => match request {
                Some(request) if relay.send(&request).await.is_ok() => {}
                _ => break,
            },
            message = relay.receive() => {
                let Ok(message) = message else { break };
                let changes = message[":changes"].as_array().filter(|_| message[":op"] == names.update);
                for change in changes.into_iter().flatten().filter(|change| change[1] == names.build_table) {
                    table.send_modify(|table| apply(change, table, names).iter().for_each(|it| subscribers.tell(it)));
                }
            }
        }
    }
    subscribers.end();
}
