use std::path::PathBuf;

use base64::{Engine, prelude::BASE64_STANDARD};
use candor_core::{capture::Evidence, fault::Fault, timing::TimingSetting};
use serde::Deserialize;
use serde_json::Value;

use super::Manifest;
use crate::typescript;

/// It comes with the id of its call, or 0.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Event {
    Loaded(Box<Manifest>),
    /// With the id to reply to.
    Ask(u64, Box<Question>),
    Bind(String, String),
    Attach(String, Box<Attachment>),
    /// Milliseconds.
    Allow(u64),
    End(Box<End>),
    /// An end with nothing to tell but its microseconds.
    Passed(u64),
    Stray(Box<Stray>),
    /// User code is ending the process.
    Exiting(Fault),
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Question {
    Run { text: String, timing: Timing },
    Compile(typescript::Job),
    FindSyntaxError(Vec<PathBuf>),
    FindCode(String),
    Yaml(PathBuf),
    Feature(PathBuf),
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Timing {
    deadline_ms: Option<u64>,
    interval_ms: Option<u64>,
}

#[derive(Default, Deserialize)]
pub struct End {
    pub status: Option<Status>,
    pub value: Option<Value>,
    pub fault: Option<Fault>,
    pub ms: f64,
    pub log: Option<String>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Status {
    Pending,
    Skipped,
}

/// An error that nothing caught, from code whose call had ended.
#[derive(Deserialize)]
pub struct Stray {
    pub scenario: Option<usize>,
    pub name: Option<String>,
    pub fault: Fault,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Attachment {
    base64: String,
    media_type: String,
    extension: String,
    excerpt: Option<String>,
}

impl Attachment {
    pub fn decode(self) -> Result<Evidence, Fault> {
        let Self { base64, media_type, extension, excerpt } = self;
        Ok(Evidence { data: BASE64_STANDARD.decode(base64)?, media_type, extension, excerpt })
    }
}

impl From<Timing> for TimingSetting {
    fn from(Timing { deadline_ms, interval_ms }: Timing) -> Self {
        Self { deadline_ms, interval_ms }
    }
}
