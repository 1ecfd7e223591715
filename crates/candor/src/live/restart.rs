//! A server that has been kept warm still runs the code that it started with, so an edit restarts it, as in a watch.

use std::{
    collections::BTreeMap,
    fs,
    hash::{DefaultHasher, Hash, Hasher},
    path::{Path, PathBuf},
};

use candor_core::watch::Role;
use candor_engine::Halt;
use candor_sys::FileStamp;

use super::{Desk, Problems};
use crate::{
    builds::{Building, freshen},
    prepare::Prepared,
    project::{PlanRequest, show},
    watch::{Layout, Meaning, files_in_view},
};

/// What a system may have read as it started.
pub(super) type ServerFiles = BTreeMap<PathBuf, ServerFile>;

#[derive(PartialEq)]
pub(super) struct ServerFile {
    fingerprint: u64,
    may_be_the_apps_own: bool,
}

impl Desk {
    /// Also makes the builds fresh, which the run then need not.
    pub async fn plan_a_run(
        &mut self,
        paths: &[String],
        request: &PlanRequest,
        halt: &Halt,
    ) -> Result<Prepared, Problems> {
        self.make_way().await;
        let mut prepared = self.workbench().await.plan(paths, request).await?;
        if !prepared.plan.is_refused() && prepared.plan.groups.iter().any(|group| !group.is_refused()) {
            let freshened = freshen(&prepared.project, &prepared.registry, Building::AsNeeded, halt).await;
            prepared.plan.diagnostics.extend(freshened.diagnostics);
            self.stop_outdated_group(server_files(&prepared), false).await;
        }
        Ok(prepared)
    }

    /// In the midst of a session, what its own steps may have had the app write is left for later.
    pub(super) async fn stop_outdated_group(&mut self, now: ServerFiles, is_in_session: bool) {
        let old = &self.started_from;
        let counting = now.iter().chain(old).filter(|(_, it)| !(is_in_session && it.may_be_the_apps_own));
        let changed = counting.map(|(file, _)| file).find(|file| now.get(*file) != old.get(*file));
        let Some(file) = changed.map(|file| show(file)) else { return };
        self.started_from = now;
        self.end_session(&format!("{file} has changed, so the group restarts")).await;
        self.workbench.stop_group().await;
    }
}

/// Whether a group does more than serve a folder.
pub(super) fn starts_a_system(Prepared { project, registry, .. }: &Prepared) -> bool {
    let idle = project.config.group.iter().filter(|group| group.start.is_none() && group.stop.is_none());
    registry.declarations().groups.len() > idle.count()
}

pub(super) fn server_files(prepared: &Prepared) -> ServerFiles {
    if !starts_a_system(prepared) {
        return ServerFiles::new();
    }
    let layout = Layout::new(&prepared.project, &[], &[], &mut Vec::new());
    let files = files_in_view(&layout).into_iter().filter_map(|(file, stamp)| {
        let fingerprint = fingerprint(&file, stamp, layout.meaning(&file))?;
        let seen = ServerFile { fingerprint, may_be_the_apps_own: layout.may_be_the_apps_own(&file) };
        Some((file, seen))
    });
    files.collect()
}

/// None for a file that calls for no restart.
fn fingerprint(file: &Path, stamp: FileStamp, meaning: Meaning) -> Option<u64> {
    let mut hasher = DefaultHasher::new();
    match meaning {
        // A build may write the same again.
        Meaning::Output { restarts: true, .. } => fs::read(file).ok()?.hash(&mut hasher),
        Meaning::Input(roles) if roles.contains(&Role::Server) => stamp.hash(&mut hasher),
        _ => return None,
    }
    Some(hasher.finish())
}
