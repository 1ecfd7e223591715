//! The run that a live session's steps belong to.

use std::{sync::Arc, time::Instant};

use candor_core::{diagnostic::Diagnostic, secrets::Masker};
use candor_engine::{Events, Halt, Run};

use super::{RunRequest, describe, open_folder, options, settings};
use crate::prepare::Prepared;

/// None if its results folder cannot be made. That is apart from the runs of features, so that it evicts none of them.
pub fn live_run(
    prepared: &Prepared,
    request: &RunRequest,
    masker: Arc<Masker>,
    problems: &mut Vec<Diagnostic>,
) -> Option<Run> {
    let project = &prepared.project;
    let mut info = describe(std::slice::from_ref(prepared), request);
    let results = project.root.join(format!("{}-live", project.config.run.results.trim_end_matches('/')));
    let folder = open_folder(&results, project, &mut info, problems)?;
    Some(Run {
        registry: prepared.registry.clone(),
        settings: Arc::new(settings(project, request, &info)),
        options: options(project, request),
        started: Instant::now(),
        folder: Some(Arc::new(folder)),
        masker,
        events: Events::unheard(),
        halt: Halt::default(),
        warm: prepared.warm.clone(),
    })
}
