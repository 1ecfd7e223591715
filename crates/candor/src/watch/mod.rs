//! Runs scenarios as files are saved and builds end. It needs no terminal: [`Watch`] is a handle, and all that it has
//! to say is data. The decisions are in [`candor_core::watch`].

mod actions;
mod anchors;
mod builds;
mod desk;
mod driver;
mod jobs;
mod layout;
mod names;
mod runs;
mod scan;
mod status;
mod tree;

use std::{cell::RefCell, path::PathBuf};

pub use candor_core::watch::Scope;
use candor_core::{diagnostic::Diagnostic, ports::BuildStatus, registry::Registry, watch::Input};
use candor_engine::{Halt, HaltReason};
pub use layout::{Layout, Meaning};
pub use scan::files_in_view;
pub use status::{Notice, Status};
use tokio::sync::{mpsc, oneshot, watch};

use crate::{
    execution::{Outputs, RunRequest},
    project::PlanRequest,
};

#[derive(Clone, Default)]
pub struct WatchRequest {
    pub config: Option<PathBuf>,
    pub paths: Vec<String>,
    pub plan: PlanRequest,
    pub run: RunRequest,
    /// What the listener writes, so that it is not taken for a save.
    pub reports: Vec<PathBuf>,
}

/// Hears what a watch does, with secrets masked.
pub trait Listener: Send {
    fn notice(&mut self, _notice: &Notice<'_>) {}

    /// For the run that is about to start. Paths that cannot be written go to `problems`.
    fn outputs(&mut self, _problems: &mut Vec<Diagnostic>) -> Outputs {
        Outputs::default()
    }
}

/// For one who only asks for the status.
pub struct Silent;

impl Listener for Silent {}

/// A watch, on a thread of its own. Dropping the handle stops it too, but does not wait for its teardown.
pub struct Watch {
    inbox: mpsc::UnboundedSender<Message>,
    status: watch::Receiver<Status>,
    halt: Halt,
}

enum Message {
    /// Something happened at or below this path; or anywhere, where events were lost.
    Touched(Option<PathBuf>),
    Input(Input),
    /// What a build tool says unasked; None when it has gone.
    Build(Option<BuildStatus>),
    Settle(oneshot::Sender<()>),
}

impl Watch {
    /// A project that does not load is no error here: the status says so, until a save mends it.
    pub fn start(request: WatchRequest, own: &Registry, listener: Box<dyn Listener>) -> Result<Self, Box<Diagnostic>> {
        let cannot = |cause: String| Box::new(Diagnostic::error("cannot-watch", format!("cannot watch: {cause}")));
        let (inbox, messages) = mpsc::unbounded_channel();
        let (publish, status) = watch::channel(Status::default());
        let tree = tree::Tree::new(inbox.clone()).map_err(|error| cannot(error.to_string()))?;
        let runtime = crate::prepare::runtime(own).map_err(|error| cannot(error.to_string()))?;
        let (own, halt) = (own.clone(), Halt::default());
        let (stop, builds) = (halt.clone(), builds::Follower::new(inbox.clone()));
        let drive = move || {
            let desk = RefCell::new(desk::Desk::new(tree, listener, publish));
            runtime.block_on(driver::drive(jobs::Jobs::new(request, &own, builds, &desk), &desk, messages, stop));
            // A Rust step that timed out may never give its thread back.
            runtime.shutdown_background();
        };
        // Planning gets the stack that it has on the main thread.
        std::thread::Builder::new().stack_size(8 << 20).spawn(drive).map_err(|error| cannot(error.to_string()))?;
        Ok(Self { inbox, status, halt })
    }

    pub fn status(&self) -> Status {
        self.status.borrow().clone()
    }

    /// Looks at the disk, and waits until every save so far has its verdict or a reason why it has none.
    pub async fn settled(&self) -> Status {
        let (reply, settled) = oneshot::channel();
        self.send(Message::Settle(reply));
        let _ = settled.await;
        self.status()
    }

    /// Runs scenarios although nothing has changed. It ends a pause, and tries failed builds again.
    pub fn ask(&self, scope: Scope) {
        // Some file systems send no events.
        self.send(Message::Touched(None));
        self.send(Message::Input(Input::Asked(scope)));
    }

    pub fn pause(&self, is_paused: bool) {
        self.send(Message::Input(Input::Paused(is_paused)));
    }

    /// Without [`stop`](Self::stop), it ends only in a crash.
    pub async fn ended(&self) {
        let _ = self.status.clone().wait_for(|_| false).await;
    }

    /// Interrupts what runs, and stops all that was started. The status then has what went wrong in that.
    pub async fn stop(self) -> Status {
        self.halt.raise(HaltReason::Interrupted);
        self.ended().await;
        self.status()
    }

    fn send(&self, message: Message) {
        // A watch that has ended says so in its status.
        let _ = self.inbox.send(message);
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        self.halt.raise(HaltReason::Interrupted);
    }
}
