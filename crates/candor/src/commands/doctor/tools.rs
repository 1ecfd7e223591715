//! Tries Node, and the toolchain's ports.

use candor_core::{
    fault::Fault,
    ports::{AttachedRuntime, RuntimePorts},
    registry::Registry,
};
use candor_sys::{Process, command_in};

use super::Port;
use crate::{
    builds::{self, Builds, answered},
    project::Project,
};

const OLDEST_NODE: u32 = 20;

pub async fn node(project: &Project) -> Port {
    let is_needed = project.step_files().is_ok_and(|files| !files.is_empty())
        || candor_node::cucumber_config(&project.root).is_some();
    match answered(node_version(project)).await {
        Err(fault) if !is_needed => Port::idle("node", format!("{fault}; only step code needs it")),
        found => Port::of("node", found.map_err(|it| it.remedy("Install Node 20 or later, and put it on PATH."))),
    }
}

async fn node_version(project: &Project) -> Result<String, Fault> {
    let command = command_in(&project.root, "node", &["--version".to_owned()]);
    let (mut process, output) = Process::spawn_keeping_output(command)
        .map_err(|error| Fault::no_answer(format!("could not start `node`: {error}")))?;
    process.wait().await?;
    let version = output.text().trim().to_owned();
    match version.trim_start_matches('v').split('.').next().and_then(|major| major.parse::<u32>().ok()) {
        Some(OLDEST_NODE..) => Ok(version),
        Some(_) => Err(Fault::no_answer(format!("{version} is too old"))),
        None => Err(Fault::no_answer(format!("`node --version` says: {version}"))),
    }
}

/// Adds its ports, and returns the runtimes that are attached.
pub async fn toolchain(project: &Project, registry: &Registry, ports: &mut Vec<Port>) -> Vec<AttachedRuntime> {
    let builds = Builds::open(project, registry).await;
    let (kind, names) = (&project.config.toolchain.kind, builds.names());
    ports.push(match builds.tool() {
        Ok(_) if names.is_empty() => Port::idle("build tool", format!("{kind} has no build")),
        tool => Port::of("build tool", tool.map(|_| format!("{kind}, with {}", names.join(", ")))),
    });
    builds.close().await;

    let RuntimePorts { channel, inventory } = match builds::toolchain(project, registry) {
        Ok((toolchain, settings)) => toolchain.runtime(&settings),
        Err(fault) => {
            ports.push(Port::of("runtime", Err(fault)));
            return Vec::new();
        }
    };
    ports.push(match channel.map(|channel| (channel.affinity, channel.language)) {
        None => Port::of("runtime", Ok("each subject's own page".to_owned())),
        Some((None, language)) => {
            let cause = format!("its channel cannot be pinned to a page, so steps in {language} are incomplete");
            Port::of("runtime", Err(Fault::not_attempted(cause)))
        }
        // No page has this stamp, so the search goes all the way and changes nothing.
        Some((Some(affinity), language)) => {
            Port::of("runtime", answered(affinity.pin("doctor")).await.map(|_| format!("{language}, pinned to a page")))
        }
    });
    let Some(inventory) = inventory else { return Vec::new() };
    let attached = answered(inventory.attached()).await;
    ports.push(Port::of("inventory", attached.clone().map(|all| format!("runtimes attached: {}", all.len()))));
    attached.unwrap_or_default()
}
