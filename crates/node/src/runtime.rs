//! Candor's own JavaScript, written to a temporary folder, and how Node is started on it.

use std::{
    collections::HashMap,
    fs, io,
    path::PathBuf,
    process::Stdio,
    sync::{Arc, Mutex},
};

use candor_core::fault::Fault;
use candor_sys::TempFolder;
use serde_json::{Value, json};
use tokio::process::Command;

use crate::{FindCode, Request, typescript, wire::Stray};

macro_rules! embed {
    ($($name:literal)*) => { [$(($name, include_str!(concat!("../js/", $name)))),*] };
}

const FOLDERS: [&str; 3] = ["candor", "cucumber", "loader"];
const FILES: &[(&str, &str)] = &embed! {
    "package.json" "arguments.js" "calls.js" "channel.js" "data-table.js" "evidence.js" "faults.js" "load.js" "main.js"
    "manifest.js" "output.js" "perform.js" "places.js" "registry.js" "scenario.js" "setup.js"
    "candor/adapters.js" "candor/context.js" "candor/data.js" "candor/groups.js" "candor/index.js" "candor/index.mjs"
    "candor/run.js" "candor/shapes.js" "candor/timing.js" "candor/web.js"
    "cucumber/config.js" "cucumber/index.js" "cucumber/index.mjs" "cucumber/profiles.js" "cucumber/run.js"
    "cucumber/world.js"
    "loader/files.js" "loader/helpers.js" "loader/index.js" "loader/resolve.js" "loader/tsconfig.js"
    "loader/typescript.js"
};

/// What all the processes of one project share.
pub struct Runtime {
    folder: TempFolder,
    pub root: PathBuf,
    pub find_code: FindCode,
    /// Every process of a run gets the same code, even if a file is saved meanwhile.
    pub compiled: Mutex<HashMap<typescript::Job, Value>>,
    /// Errors that came while no call was there to take the blame.
    pub strays: Mutex<Vec<Stray>>,
}

impl Runtime {
    pub fn new(request: Request) -> Result<Arc<Self>, Fault> {
        let folder = write_files(&request)
            .map_err(|error| Fault::no_answer(format!("could not write the step host's temporary files: {error}")))?;
        let Request { root, find_code, .. } = request;
        Ok(Arc::new(Self { folder, root, find_code, compiled: Mutex::default(), strays: Mutex::default() }))
    }

    /// `slot` tells apart the processes that live at one time.
    pub fn command(&self, slot: usize) -> Command {
        let mut command = Command::new("node");
        command.arg("--expose-internals").arg(self.folder.path().join("main.js"));
        command.current_dir(&self.root).stdin(Stdio::null());
        command.env("CANDOR_WORKER_ID", slot.to_string()).env("CUCUMBER_WORKER_ID", slot.to_string());
        command
    }
}

fn write_files(request: &Request) -> io::Result<TempFolder> {
    let folder = TempFolder::new("candor-node-")?;
    for name in FOLDERS {
        fs::create_dir(folder.path().join(name))?;
    }
    for (name, text) in FILES {
        fs::write(folder.path().join(name), text)?;
    }
    let setup = json!({
        "workingFolder": serde_json::to_value(std::env::current_dir()?)?,
        "stepFiles": serde_json::to_value(&request.step_files)?,
        "stepsAreExplicit": request.steps_are_explicit,
        "cucumberConfig": serde_json::to_value(&request.cucumber_config)?,
        "profiles": request.profiles,
    });
    fs::write(folder.path().join("setup.json"), setup.to_string())?;
    Ok(folder)
}
