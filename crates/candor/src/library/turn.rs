//! Keeps a project's rules on parallelism between runs. nextest gives each scenario a process, and so a run, of its own.

use std::{
    fs::{self, File, TryLockError},
    io,
    path::Path,
    thread,
    time::Duration,
};

use candor_core::diagnostic::Diagnostic;

use crate::{
    execution::{RunRequest, max_parallel},
    prepare::Prepared,
    project::show,
};

/// A run that must be alone holds every lane, and each is an open file.
const MAX_LANES: usize = 64;

/// The right to run, until it is dropped or its process ends.
pub struct Turn {
    _lanes: Vec<File>,
}

impl Turn {
    /// Blocks until the plan may run.
    pub fn wait(prepared: &Prepared) -> Result<Self, Box<Diagnostic>> {
        if prepared.plan.is_refused() {
            return Ok(Self { _lanes: Vec::new() });
        }
        let folder = prepared.project.root.join(".candor/locks");
        let lanes = max_parallel(&prepared.project, &RunRequest::default()).min(MAX_LANES);
        take(&folder, lanes, !can_share(prepared)).map(|_lanes| Self { _lanes }).map_err(|error| {
            Diagnostic::error("unwritable", format!("cannot take a lock in {}: {error}", show(&folder))).into()
        })
    }
}

fn can_share(Prepared { project, registry, plan, .. }: &Prepared) -> bool {
    let mut scenarios = plan.groups.iter().flat_map(|group| &group.scenarios);
    let is_one_parallel = scenarios.next().is_some_and(|it| it.serial.is_none()) && scenarios.next().is_none();
    // Each run starts its own copy of a group's system, and only a served folder is sure to bear that.
    let bears_copies = match (&registry.declarations().groups[..], &project.config.group[..]) {
        ([], _) => true,
        ([_], [only]) => only.start.is_none() && only.stop.is_none(),
        _ => false,
    };
    is_one_parallel && bears_copies
}

fn take(folder: &Path, lanes: usize, all: bool) -> io::Result<Vec<File>> {
    fs::create_dir_all(folder)?;
    let open = |name: &str| File::options().create(true).append(true).open(folder.join(name));
    // Only one run looks for lanes at a time, so one that needs them all is never overtaken.
    let queue = open("queue")?;
    queue.lock()?;
    fs::write(folder.join(".gitignore"), "*\n")?;
    let mut lanes = (0..lanes).map(|lane| open(&format!("lane-{lane}"))).collect::<io::Result<Vec<File>>>()?;
    if all {
        lanes.iter().try_for_each(File::lock)?;
        return Ok(lanes);
    }
    // There is no way to wait for whichever of several locks comes free first.
    loop {
        for (index, lane) in lanes.iter().enumerate() {
            match lane.try_lock() {
                Ok(()) => return Ok(vec![lanes.swap_remove(index)]),
                Err(TryLockError::WouldBlock) => {}
                Err(TryLockError::Error(error)) => return Err(error),
            }
        }
        thread::sleep(Duration::from_millis(5));
    }
}
