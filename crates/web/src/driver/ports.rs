//! What a driver may offer beyond its [`Page`](super::Page). Each port goes with an ability that the adapter declares,
//! so that a step which needs a missing one is refused before the run.

use std::{path::PathBuf, sync::Arc};

use candor_core::{fault::Fault, ports::async_trait};
use serde_json::Value;

use super::{CallError, Pointer, Routes};

/// The names for [`AdapterDeclaration::abilities`](candor_core::declaration::AdapterDeclaration::abilities).
pub mod ability {
    pub const FRAMES: &str = "frames";
    pub const WINDOWS: &str = "windows";
    pub const DIALOGS: &str = "dialogs";
    pub const UPLOADS: &str = "uploads";
    pub const DOWNLOADS: &str = "downloads";
    pub const DRAGS: &str = "drags";
    pub const COOKIES: &str = "cookies";
    pub const STUBS: &str = "stubs";
    pub const REQUESTS: &str = "requests";
    pub use candor_core::ports::SCRIPTS;
    /// It has no port: the page gives the capture kind `screenshot`.
    pub const SCREENSHOTS: &str = "screenshots";
    /// It has no port: the page's [`Activity`](crate::driver::Activity) is whole, as negation needs it to be.
    pub const SETTLING: &str = "settling";

    pub const ALL: &[&str] = &[
        FRAMES,
        WINDOWS,
        DIALOGS,
        UPLOADS,
        DOWNLOADS,
        DRAGS,
        COOKIES,
        STUBS,
        REQUESTS,
        SCRIPTS,
        SCREENSHOTS,
        SETTLING,
    ];
}

#[derive(Clone, Default)]
pub struct Ports {
    pub frames: Option<Arc<dyn Frames>>,
    pub windows: Option<Arc<dyn Windows>>,
    pub dialogs: Option<Arc<dyn Dialogs>>,
    pub uploads: Option<Arc<dyn Uploads>>,
    pub downloads: Option<Arc<dyn Downloads>>,
    pub drags: Option<Arc<dyn Drags>>,
    pub cookies: Option<Arc<dyn Cookies>>,
    pub stubs: Option<Arc<dyn Stubs>>,
    pub requests: Option<Arc<dyn Requests>>,
    pub main_world: Option<Arc<dyn MainWorld>>,
}

/// The driver's own name for a frame of the current window. `None` is the main frame.
pub type Frame<'a> = Option<&'a str>;

/// The steps remember which frame a subject is in, and turn its points into the main frame's, where all input goes.
#[async_trait]
pub trait Frames: Send + Sync {
    /// Names the frame inside the element that `candor.chosen()` returns in `parent`.
    async fn chosen(&self, parent: Frame<'_>) -> Result<String, CallError>;

    /// As [`Page::call`](super::Page::call), in that frame. One that is no more is [`CallError::DocumentGone`].
    async fn call_in(&self, frame: &str, function: &str, argument: &Value) -> Result<Value, CallError>;
}

/// The [`Page`](super::Page) and every other port act on the current window.
#[async_trait]
pub trait Windows: Send + Sync {
    /// The driver's own names for the subject's open windows, oldest first.
    async fn list(&self) -> Result<Vec<String>, Fault>;

    /// It stays current if it closes. Calls to it then fail.
    fn current(&self) -> String;

    async fn switch_to(&self, window: &str) -> Result<(), Fault>;

    /// Closes the current window without a leave-page prompt, and returns once it is off the list.
    async fn close(&self) -> Result<(), Fault>;
}

#[async_trait]
pub trait Dialogs: Send + Sync {
    /// Returns once that dialog has left [`Activity`](super::Activity). Without `text`, a prompt keeps its default.
    async fn answer(&self, accept: bool, text: Option<&str>) -> Result<(), Fault>;
}

/// The paths are absolute, and are those of files on Candor's machine.
#[async_trait]
pub trait Uploads: Send + Sync {
    /// Gives the files to the input that `candor.chosen()` returns in `frame`.
    async fn set_files(&self, frame: Frame<'_>, files: &[PathBuf]) -> Result<(), CallError>;

    /// Keeps the next file chooser of `frame` from showing. A click follows, and then [`Self::answer_chooser`].
    async fn expect_chooser(&self, _frame: Frame<'_>) -> Result<(), Fault> {
        Err(Fault::not_attempted("this adapter cannot answer a file chooser").remedy("Name the file input itself."))
    }

    /// Waits until that chooser has opened, and gives it the files.
    async fn answer_chooser(&self, _files: &[PathBuf]) -> Result<(), Fault> {
        Err(Fault::not_attempted("this adapter cannot answer a file chooser"))
    }
}

#[async_trait]
pub trait Downloads: Send + Sync {
    /// All since the scenario began, in any window, oldest first.
    async fn downloads(&self) -> Result<Vec<Download>, Fault>;
}

#[derive(Clone, Debug)]
pub struct Download {
    /// What the browser would call the file.
    pub name: String,
    pub state: DownloadState,
}

#[derive(Clone, Debug, PartialEq)]
pub enum DownloadState {
    UnderWay,
    Failed,
    /// The file stays there until the page is released.
    Saved(PathBuf),
}

/// The left button, held across calls. `is_native` says that the page has let an HTML drag start.
#[async_trait]
pub trait Drags: Send + Sync {
    /// Moves there and presses.
    async fn pick_up(&self, at: Pointer) -> Result<(), Fault>;

    async fn carry(&self, to: Pointer, is_native: bool) -> Result<(), Fault>;

    async fn let_go(&self, at: Pointer, is_native: bool) -> Result<(), Fault>;
}

#[async_trait]
pub trait Cookies: Send + Sync {
    /// The names and values of those that apply to the current window's page, `HttpOnly` ones included.
    async fn cookies(&self) -> Result<Vec<(String, String)>, Fault>;
}

#[async_trait]
pub trait Stubs: Send + Sync {
    /// From now on [`Routes::decide`] is asked about every request of every window and frame. Replaces earlier routes.
    async fn route(&self, routes: Routes) -> Result<(), Fault>;
}

#[async_trait]
pub trait Requests: Send + Sync {
    /// Those of all windows and frames since the scenario began, oldest first. Each hop of a redirect is one.
    async fn requests(&self) -> Result<Vec<Exchange>, Fault>;
}

/// The world of the page's own scripts.
#[async_trait]
pub trait MainWorld: Send + Sync {
    /// Calls the function in every later document of every window and frame, before the page's scripts.
    async fn add_init_script(&self, function: &str) -> Result<(), Fault>;

    /// Awaits a string in the current window's main frame. The inner error says why the expression does not parse.
    async fn evaluate(&self, expression: &str) -> Result<Result<String, String>, CallError>;
}

#[derive(Clone, Debug)]
pub struct Exchange {
    pub method: String,
    pub url: String,
    /// Absent until it is answered.
    pub status: Option<u16>,
}

impl Ports {
    /// For a driver that has every one.
    pub fn all<D>(driver: &Arc<D>) -> Self
    where
        D: Frames + Windows + Dialogs + Uploads + Downloads + Drags + Cookies + Stubs + Requests + MainWorld + 'static,
    {
        Self {
            frames: Some(driver.clone()),
            windows: Some(driver.clone()),
            dialogs: Some(driver.clone()),
            uploads: Some(driver.clone()),
            downloads: Some(driver.clone()),
            drags: Some(driver.clone()),
            cookies: Some(driver.clone()),
            stubs: Some(driver.clone()),
            requests: Some(driver.clone()),
            main_world: Some(driver.clone()),
        }
    }
}
