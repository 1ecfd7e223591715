//! One browser process, with a temporary profile or a costume's.

use std::{
    path::{Path, PathBuf},
    process::Stdio,
    sync::{Arc, Mutex, OnceLock},
    time::Duration,
};

use candor_core::{fault::Fault, ports::RunSettings};
use candor_sys::{Output, Process, TempFolder};
use tokio::process::Command;

use super::{
    connection::Session,
    context::Context,
    costume::Costume,
    executable, flags, lock,
    targets::{self, Targets},
};
use crate::{
    clipboard::{DESKTOP, SharedClipboard},
    options::Options,
    programs::last_words,
};

/// How long a browser may take to write its profile.
const CLOSING: Duration = Duration::from_secs(30);

/// What makes one browser differ from another.
#[derive(Clone, PartialEq)]
pub struct Launch {
    pub executable: Option<PathBuf>,
    pub args: Vec<String>,
    pub headed: bool,
}

pub struct Browser {
    pub launch: Launch,
    pub session: Session,
    pub targets: Arc<Targets>,
    /// Where it saves the downloads of all its contexts.
    pub downloads: PathBuf,
    /// Contexts that have left their page and wait for another scenario.
    pub parked: Mutex<Vec<Context>>,
    pub clipboard: Arc<SharedClipboard>,
    pub costume: OnceLock<Costume>,
    running: Mutex<Option<Running>>,
}

/// Dropped in this order: the profile goes once nothing writes to it.
struct Running {
    process: Process,
    output: Output,
    profile: TempFolder,
}

impl Launch {
    pub fn of(options: &Options, run: &RunSettings) -> Self {
        Self { executable: options.executable.clone(), args: options.args.clone(), headed: run.headed }
    }
}

impl Browser {
    pub async fn start(launch: Launch, root: &Path, lasting_profile: Option<&Path>) -> Result<Self, Fault> {
        let path = executable::find(launch.executable.as_deref(), root, launch.headed)?;
        let failed = |cause: String| {
            Fault::no_answer(format!("the browser {} did not start: {cause}", path.display())).remedy(remedy(&cause))
        };
        let spawn = || {
            let profile = TempFolder::new("candor-")?;
            let mut command = Command::new(&path);
            let data = lasting_profile.unwrap_or(profile.path());
            command.args(flags::command_line(data, launch.headed, &launch.args)).stdin(Stdio::null());
            // A browser that is killed leaves its own temporary files behind.
            command.env("TMPDIR", profile.path());
            let output = Output::of(&mut command)?;
            let (process, channel) = Process::spawn_with_channel(command)?;
            std::io::Result::Ok((Running { process, output, profile }, channel))
        };
        let (mut running, channel) = spawn().map_err(|error| failed(error.to_string()))?;
        let targets = Arc::new(Targets::default());
        let session = Session::connect(channel.sender, channel.receiver, targets.clone());
        if targets::attach_to_children(&session).await.is_err() {
            running.process.kill().await;
            return Err(failed(last_words(&running.output.text())));
        }
        Ok(Self {
            clipboard: if launch.headed { DESKTOP.clone() } else { Arc::default() },
            launch,
            session,
            targets,
            downloads: running.profile.path().join("downloads"),
            parked: Mutex::default(),
            costume: OnceLock::new(),
            running: Mutex::new(Some(running)),
        })
    }

    pub fn is_alive(&self) -> bool {
        self.session.end().is_none()
    }

    /// Lets it write its profile. Says whether it ended well, now or earlier.
    pub async fn close(&self) -> bool {
        let Some(mut running) = lock(&self.running).take() else { return false };
        self.session.tell("Browser.close");
        let ended = tokio::time::timeout(CLOSING, running.process.wait()).await;
        running.process.kill().await;
        matches!(ended, Ok(Ok(status)) if status.success())
    }

    /// There is nothing to save, so it is not asked to close.
    pub async fn kill(&self) {
        let running = lock(&self.running).take();
        if let Some(mut running) = running {
            running.process.kill().await;
        }
    }
}

fn remedy(cause: &str) -> &'static str {
    if cause.contains("sandbox") {
        "Allow unprivileged user namespaces on this machine or, if you trust the app, add `args = [\"--no-sandbox\"]` \
         to the interface."
    } else if cause.contains("$DISPLAY") {
        "A visible browser needs a display. Without one, run Candor under `xvfb-run`."
    } else {
        executable::INSTALL
    }
}
