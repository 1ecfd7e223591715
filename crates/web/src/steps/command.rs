//! What a web step asks for, as data, and how its failure is worded.

use std::{fmt, time::Duration};

pub use candor_core::argument::Slots;
use candor_core::{locator::Locator, pattern::Pattern};
use serde::Serialize;

use crate::driver::{Button, Navigation, WindowSize};

pub enum Command<'a> {
    Open(&'a str),
    Go(Navigation<'a>),
    Resize(WindowSize),
    Click(&'a Locator, Click<'a>),
    Hover(&'a Locator),
    Fill(&'a Locator, &'a str),
    Select(&'a str, &'a Locator),
    Set(&'a Locator, State),
    Type(&'a str),
    Press(&'a str),
    Scroll(ScrollTo<'a>),
    See(Condition<'a>),
    Absent(Condition<'a>),
    StaysAbsent(Condition<'a>, Duration),
    Gone(Condition<'a>),
    Pause(Duration),
    Capture(Source<'a>, &'a Pattern),
    EnterFrame(&'a Locator),
    LeaveFrames,
    NextWindow,
    CloseWindow,
    SeeDialog(Option<&'a str>),
    AcceptDialog(Option<&'a str>),
    DismissDialog,
    Drag(&'a Locator, &'a Locator),
    Upload(&'a str, &'a Locator),
    Downloaded(&'a str),
    Screenshot(&'a str),
    /// Name and value.
    Cookie(&'a str, Option<&'a str>),
    NoCookie(&'a str),
    /// Method, address and status.
    Stub(&'a str, &'a str, i64),
    Block(&'a str),
    /// Method, address and status.
    Requested(&'a str, &'a str, Option<i64>),
}

#[derive(Clone, Copy)]
pub struct Click<'a> {
    pub button: Button,
    pub times: u8,
    pub holding: Option<&'a str>,
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum ScrollTo<'a> {
    Element(&'a Locator),
    Edge(&'static str),
}

#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum Condition<'a> {
    Text { text: &'a str },
    Visible { element: &'a Locator },
    HasText { element: &'a Locator, text: &'a str, exact: bool },
    HasValue { element: &'a Locator, value: &'a str },
    HasAttribute { element: &'a Locator, name: &'a str, value: &'a str },
    Is { element: &'a Locator, state: State },
    Count { count: i64, element: &'a Locator },
    Title { title: &'a str },
    On { location: &'a str, exact: bool },
    OnMatching { regex: &'a Pattern },
}

#[derive(Clone, Copy, Debug, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum State {
    Enabled,
    Disabled,
    Checked,
    Unchecked,
    Focused,
}

#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Source<'a> {
    Text { element: &'a Locator },
    Attribute { name: &'a str, element: &'a Locator },
    Address,
}

/// The words for a step that did not get its way.
#[derive(Clone)]
pub struct Goal {
    /// Follows the subject: "could not click the 'Save' button".
    pub failure: String,
    pub expected: Option<String>,
}

impl Click<'_> {
    pub const PLAIN: Self = Self { button: Button::Left, times: 1, holding: None };
}

impl Command<'_> {
    pub fn needs_a_page(&self) -> bool {
        !matches!(self, Self::Open(_) | Self::Resize(_) | Self::Pause(_) | Self::Stub(..) | Self::Block(_))
    }

    /// A new window may have opened one before the switch to it, or may do so after.
    pub fn expects_a_dialog(&self) -> bool {
        matches!(self, Self::SeeDialog(_) | Self::AcceptDialog(_) | Self::DismissDialog | Self::NextWindow)
    }

    /// The address and the title are those that a person sees, whichever frame the subject is in.
    pub fn is_about_the_window(&self) -> bool {
        match self {
            Self::See(condition) | Self::Absent(condition) | Self::StaysAbsent(condition, _) => {
                matches!(condition, Condition::Title { .. } | Condition::On { .. } | Condition::OnMatching { .. })
            }
            _ => matches!(self, Self::Capture(Source::Address, _) | Self::Resize(_) | Self::NextWindow),
        }
    }

    pub fn goal(&self) -> Goal {
        let action = |what: String| Goal { failure: format!("could not {what}"), expected: None };
        let check = |failure: String, expected: String| Goal { failure, expected: Some(expected) };
        match self {
            Self::Open(location) | Self::Go(Navigation::To(location)) => action(format!("open '{location}'")),
            Self::Go(Navigation::Back) => action("go back".into()),
            Self::Go(Navigation::Forward) => action("go forward".into()),
            Self::Go(Navigation::Reload) => action("refresh the page".into()),
            Self::Resize(_) => action("resize the window".into()),
            Self::Click(element, _) => action(format!("click {}", element.written)),
            Self::Hover(element) => action(format!("hover over {}", element.written)),
            Self::Fill(element, "") => action(format!("clear {}", element.written)),
            Self::Fill(element, _) => action(format!("fill {}", element.written)),
            Self::Select(text, element) => action(format!("select '{text}' from {}", element.written)),
            Self::Set(element, State::Checked) => action(format!("check {}", element.written)),
            Self::Set(element, _) => action(format!("uncheck {}", element.written)),
            Self::Type(_) => action("type".into()),
            Self::Press(chord) => action(format!("press {chord}")),
            Self::Scroll(ScrollTo::Element(element)) => action(format!("scroll to {}", element.written)),
            Self::Scroll(ScrollTo::Edge(edge)) => action(format!("scroll to the {edge}")),
            Self::Pause(_) => action("wait".into()),
            Self::See(condition) => check(format!("did not see {}", condition.topic()), condition.to_string()),
            Self::Gone(condition) => check(format!("did not see {condition} disappear"), "nothing".into()),
            Self::Absent(condition) | Self::StaysAbsent(condition, _) => action(format!("rule out {condition}")),
            Self::Capture(source, regex) => {
                check(format!("could not capture {source}"), format!("a match for {regex}"))
            }
            Self::EnterFrame(element) => action(format!("switch to frame {}", element.written)),
            Self::LeaveFrames => action("switch to the main frame".into()),
            Self::NextWindow => action("switch to the next window".into()),
            Self::CloseWindow => action("close the window".into()),
            Self::SeeDialog(None) => check("did not see an alert".into(), "a dialog".into()),
            Self::SeeDialog(Some(text)) => check("did not see the alert".into(), format!("text containing '{text}'")),
            Self::AcceptDialog(_) => action("accept the alert".into()),
            Self::DismissDialog => action("dismiss the alert".into()),
            Self::Drag(source, target) => action(format!("drag {} to {}", source.written, target.written)),
            Self::Upload(path, element) => action(format!("upload '{path}' to {}", element.written)),
            Self::Downloaded(name) => check("did not download the file".into(), format!("'{name}'")),
            Self::Screenshot(_) => action("take a screenshot".into()),
            Self::Cookie(name, value) => {
                let value = value.map(|value| format!(" with value '{value}'")).unwrap_or_default();
                check("did not have the cookie".into(), format!("'{name}'{value}"))
            }
            Self::NoCookie(name) => check(format!("had the cookie '{name}'"), "no such cookie".into()),
            Self::Stub(method, address, _) => action(format!("stub {method} '{address}'")),
            Self::Block(address) => action(format!("block '{address}'")),
            Self::Requested(method, address, status) => {
                let status = status.map(|status| format!(": {status}")).unwrap_or_default();
                check("did not make the request".into(), format!("{method} {address}{status}"))
            }
        }
    }
}

impl Condition<'_> {
    fn topic(&self) -> String {
        match self {
            Self::Text { .. } | Self::Visible { .. } => self.to_string(),
            Self::HasText { element, .. } => format!("the text in {}", element.written),
            Self::HasValue { element, .. } => format!("the value in {}", element.written),
            Self::HasAttribute { element, .. } => format!("the attribute on {}", element.written),
            Self::Is { element, .. } => format!("{} {self}", element.written),
            Self::Count { count, element } => format!("{count} of {}", element.written),
            Self::Title { .. } => "the title".into(),
            Self::On { .. } | Self::OnMatching { .. } => "the address".into(),
        }
    }
}

/// What is expected.
impl fmt::Display for Condition<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Visible { element } => f.write_str(&element.written),
            Self::HasText { text, exact: false, .. } => write!(f, "text containing '{text}'"),
            Self::Text { text }
            | Self::HasText { text, .. }
            | Self::HasValue { value: text, .. }
            | Self::Title { title: text } => write!(f, "'{text}'"),
            Self::HasAttribute { name, value, .. } => write!(f, "{name}='{value}'"),
            Self::Is { state, .. } => f.write_str(&format!("{state:?}").to_lowercase()),
            Self::Count { count, .. } => write!(f, "{count} visible"),
            Self::On { location, .. } => write!(f, "the address '{location}'"),
            Self::OnMatching { regex } => write!(f, "an address matching {regex}"),
        }
    }
}

impl fmt::Display for Source<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Text { element } => f.write_str(&element.written),
            Self::Attribute { name, element } => write!(f, "attribute '{name}' of {}", element.written),
            Self::Address => f.write_str("the address"),
        }
    }
}
