//! The port between the web steps and a browser.
//!
//! An adapter of type `web` implements [`Page`], installs the two [scripts](crate::script) in every document, and
//! provisions a [`WebSession`](crate::WebSession) around the page. It then has every web step but those that need one of the
//! further [`Ports`].

mod ports;
mod routes;

use std::{fmt, time::Instant};

use candor_core::{
    fault::Fault,
    ports::{Capability, async_trait},
};
use serde_json::Value;
use tokio::sync::watch;

pub use self::{ports::*, routes::*};

/// The size that a maximized window has, and the least that the screen reports.
pub const SCREEN: (u32, u32) = (1920, 1080);

/// The page that one subject drives. Capture, notices and release are those of its [`Capability`].
///
/// The steps hold every deadline and watch for dialogs: a method may wait for as long as the page makes it, and its
/// future may be dropped at any point.
#[async_trait]
pub trait Page: Capability {
    /// Awaits [`caller(function)`](crate::script::caller), given `function` and `argument`, in the isolated world of
    /// the current document, and returns its JSON.
    async fn call(&self, function: &str, argument: &Value) -> Result<Value, CallError>;

    /// Returns once later calls will reach the new document (or the same one, at its new address), loaded or not.
    /// A server that cannot be reached is [`Fault::no_answer`]; a history with no such entry is [`Fault::wrong`].
    async fn go(&self, navigation: Navigation<'_>) -> Result<(), Fault>;

    async fn resize(&self, size: WindowSize) -> Result<(), Fault>;

    /// Delivers trusted input in order, and returns when the page has handled it or has navigated away.
    async fn send(&self, inputs: &[Input]) -> Result<(), Fault>;

    /// What the page did before it answered a call must show here by the time the call returns.
    fn activity(&self) -> watch::Receiver<Activity>;
}

#[derive(Clone, Debug)]
pub enum CallError {
    /// The document went away before it answered. The call may be made again.
    DocumentGone,
    /// The page or the browser is lost, or the script threw.
    Failed(Fault),
}

/// `None` if the document went away.
pub(crate) fn answered<T>(result: Result<T, CallError>) -> Result<Option<T>, Fault> {
    match result {
        Ok(answer) => Ok(Some(answer)),
        Err(CallError::DocumentGone) => Ok(None),
        Err(CallError::Failed(fault)) => Err(fault),
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Navigation<'a> {
    /// An absolute address.
    To(&'a str),
    Back,
    Forward,
    Reload,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum WindowSize {
    /// Of the viewport, in CSS pixels.
    Exactly {
        width: u32,
        height: u32,
    },
    Maximized,
}

impl WindowSize {
    /// Width and height.
    pub fn pixels(self) -> (u32, u32) {
        match self {
            Self::Exactly { width, height } => (width, height),
            Self::Maximized => SCREEN,
        }
    }
}

/// What a page is doing that its script cannot see.
#[derive(Clone, Debug, Default)]
pub struct Activity {
    /// Where the page is going: from when it asks to leave until the new document is there or the attempt is dropped.
    pub navigating: Option<String>,
    /// Open requests, without event streams, sockets, those of past documents and those that the user ignores.
    pub requests: Vec<Request>,
    /// How many such requests, and navigations, have ended so far.
    pub ended: u64,
    pub dialog: Option<Dialog>,
    /// Why there is nothing of the app to look at: the page is lost, or shows the browser's own error page.
    pub broken: Option<Fault>,
    /// The driver sees neither navigations nor requests, and so cannot tell when an action has settled.
    pub is_blind: bool,
}

impl Activity {
    /// Whether nothing has been under way since `ended` had that value. A page that calls itself quiet does not see all
    /// of its own requests, nor that it is about to be left.
    pub fn is_idle_since(&self, ended: u64) -> bool {
        self.ended == ended && self.requests.is_empty() && self.navigating.is_none()
    }
}

#[derive(Clone, Debug)]
pub struct Request {
    /// The driver's own name for it.
    pub id: String,
    pub method: String,
    pub url: String,
    pub is_script: bool,
    /// When the driver heard of it.
    pub started: Instant,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Dialog {
    /// `alert`, `confirm`, `prompt`, `beforeunload` or [`Self::OF_ANY_KIND`].
    pub kind: String,
    pub message: String,
}

impl Dialog {
    /// For a driver that cannot tell.
    pub const OF_ANY_KIND: &str = "dialog";
}

impl fmt::Display for Dialog {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: '{}'", self.kind, self.message)
    }
}

/// One event. Each says all that a driver needs, so a driver keeps no input state.
#[derive(Clone, Debug, PartialEq)]
pub enum Input {
    MouseMove(Pointer),
    MouseDown(Pointer, Press),
    MouseUp(Pointer, Press),
    KeyDown(Key, Modifiers),
    KeyUp(Key, Modifiers),
    /// Text that replaces the selection at once, as from an input method.
    Text(String),
}

/// A place in the viewport, in CSS pixels, and the keys held meanwhile.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pointer {
    pub x: f64,
    pub y: f64,
    pub modifiers: Modifiers,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Press {
    pub button: Button,
    /// 2 for the second press of a double click.
    pub count: u8,
}

impl Press {
    pub const LEFT: Self = Self { button: Button::Left, count: 1 };
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Button {
    Left,
    Right,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Modifiers {
    pub alt: bool,
    pub control: bool,
    pub meta: bool,
    pub shift: bool,
}

/// A key of a US keyboard, as `KeyboardEvent` describes it.
#[derive(Clone, Debug, PartialEq)]
pub struct Key {
    pub key: String,
    /// Empty for a character that is not on that keyboard.
    pub code: String,
    pub key_code: u8,
    /// What pressing it types, given the keys held.
    pub text: Option<String>,
}
