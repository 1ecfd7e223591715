//! Evidence: when it is taken, and what an adapter hands over.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum CapturePolicy {
    #[default]
    Never,
    OnFailure,
    EveryStep,
}

/// A kind of evidence that an adapter can give.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct CaptureKind {
    pub name: String,
    /// Each capture holds only what arrived since the one before.
    pub drains: bool,
}

/// Candor names the file and keeps the reference.
#[derive(Clone, Debug, PartialEq)]
pub struct Evidence {
    pub data: Vec<u8>,
    pub media_type: String,
    /// Without the dot.
    pub extension: String,
    /// A few lines that reports show in place.
    pub excerpt: Option<String>,
}

impl Evidence {
    /// Plain text. Reports show a short one in place; a long one is not cut, since half a secret would not be masked.
    pub fn text(text: impl Into<String>) -> Self {
        let text = text.into();
        let excerpt = (text.len() <= 1000).then(|| text.trim_end().to_owned());
        Self { excerpt, data: text.into(), media_type: "text/plain".to_owned(), extension: "txt".to_owned() }
    }
}
