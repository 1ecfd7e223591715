//! A server that has been kept warm still runs the code that it started with, so an edit restarts it, as in a watch.

use std::{
    collections::BTreeMap,
    fs,
    hash::{DefaultHasher, Hash, Hasher},
    path::{Path, PathBuf},
};

use candor_core::watch::Role;
use candor_engine::Halt;

use super::{Desk, Problems};
use crate::{
    builds::{Building, freshen},
    prepare::Prepared,
    project::{PlanRequest, show},
    watch::{Layout, Meaning},
};

/// What a system may have read as it started, with a fingerprint of each file.
pub(super) type ServerFiles = BTreeMap<PathBuf, u64>;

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
            self.stop_outdated_group(server_files(&prepared)).await;
        }
        Ok(prepared)
    }

    pub(super) async fn stop_outdated_group(&mut self, now: ServerFiles) {
        let old = &self.started_from;
        let changed = now.keys().chain(old.keys()).find(|file| now.get(*file) != old.get(*file));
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
    let mut files = ServerFiles::new();
    if !starts_a_system(prepared) {
        return files;
    }
    let layout = Layout::new(&prepared.project, &[], &[], &mut Vec::new());
    let mut folders: Vec<PathBuf> = layout.starts().into_iter().map(Path::to_path_buf).collect();
    while let Some(folder) = folders.pop() {
        for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
            let path = entry.path();
            if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                folders.extend(layout.enters(&path).then_some(path));
            } else if let Some(fingerprint) = fingerprint(&path, layout.meaning(&path)) {
                files.insert(path, fingerprint);
            }
        }
    }
    files
}

/// None for a file that calls for no restart.
fn fingerprint(file: &Path, meaning: Meaning) -> Option<u64> {
    let mut hasher = DefaultHasher::new();
    match meaning {
        // A build may write the same again.
        Meaning::Output { restarts: true, .. } if file.is_file() => fs::read(file).ok()?.hash(&mut hasher),
        Meaning::Input(roles) if roles.contains(&Role::Server) => {
            let metadata = fs::metadata(file).ok()?;
            (metadata.modified().ok()?, metadata.len()).hash(&mut hasher);
        }
        _ => return None,
    }
    Some(hasher.finish())
}
