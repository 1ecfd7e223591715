use std::fmt;

use crate::Location;

/// One fault, told twice: as Cucumber tells it (`location`, `message`) and for a person (`at`, `cause`, `suggestion`).
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ParseError {
    pub location: Location,
    /// Without the `(line:column): ` that `Display` adds.
    pub message: String,
    /// Where to make the fix. Unlike `location`, never past the end of the file.
    pub at: Location,
    pub cause: String,
    pub suggestion: Option<String>,
    /// Probably a consequence of the error before it, so a report for people can leave it out.
    pub follow_on: bool,
}

impl ParseError {
    pub(crate) fn new(location: Location, cause: impl Into<String>, suggestion: impl Into<String>) -> Self {
        let cause = cause.into();
        let suggestion = Some(suggestion.into());
        Self { location, message: cause.clone(), at: location, cause, suggestion, follow_on: false }
    }

    pub(crate) fn known_to_cucumber_as(self, message: impl Into<String>) -> Self {
        Self { message: message.into(), ..self }
    }
}

impl fmt::Display for ParseError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "({}:{}): {}", self.location.line, self.location.column, self.message)
    }
}

impl std::error::Error for ParseError {}
