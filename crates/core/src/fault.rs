//! Why a step, hook or port did not succeed.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::diagnostic::Place;

/// Boxed, because nearly every call returns a `Result` with one and nearly none fails.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Fault(Box<FaultDetail>);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FaultDetail {
    pub kind: FaultKind,
    pub message: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub expected: Option<String>,
    /// What was last seen instead.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub actual: Option<String>,
    /// What the user can do about it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub remedy: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stack: Option<String>,
    /// The line of the user's code that threw.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub place: Option<Place>,
}

/// Decides the status of the scenario in which the fault happened.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum FaultKind {
    /// The app gave a wrong answer, or user code threw: `failed`.
    Wrong,
    /// No answer existed, because the machinery broke: `error`.
    NoAnswer,
    /// The check could not be made: `incomplete`.
    NotAttempted,
}

impl Fault {
    pub fn wrong(message: impl Into<String>) -> Self {
        Self::new(FaultKind::Wrong, message)
    }

    pub fn no_answer(message: impl Into<String>) -> Self {
        Self::new(FaultKind::NoAnswer, message)
    }

    pub fn not_attempted(message: impl Into<String>) -> Self {
        Self::new(FaultKind::NotAttempted, message)
    }

    pub fn new(kind: FaultKind, message: impl Into<String>) -> Self {
        let message = message.into();
        Self(Box::new(FaultDetail {
            kind,
            message,
            expected: None,
            actual: None,
            remedy: None,
            stack: None,
            place: None,
        }))
    }

    pub fn expected(mut self, expected: impl Into<String>) -> Self {
        self.0.expected = Some(expected.into());
        self
    }

    pub fn actual(mut self, actual: impl Into<String>) -> Self {
        self.0.actual = Some(actual.into());
        self
    }

    pub fn remedy(mut self, remedy: impl Into<String>) -> Self {
        self.0.remedy = Some(remedy.into());
        self
    }
}

impl std::ops::Deref for Fault {
    type Target = FaultDetail;

    fn deref(&self) -> &FaultDetail {
        &self.0
    }
}

impl std::ops::DerefMut for Fault {
    fn deref_mut(&mut self) -> &mut FaultDetail {
        &mut self.0
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

/// Lets a Rust step use `?` on any error: whatever a step throws fails it.
impl<E: std::error::Error> From<E> for Fault {
    fn from(error: E) -> Self {
        Self::wrong(error.to_string())
    }
}
