use std::sync::Arc;

/// A feature file, parsed.
#[derive(Clone, Debug)]
pub struct FeatureFile {
    pub path: Arc<str>,
    pub text: Arc<str>,
}

impl FeatureFile {
    /// Needs nothing but the text, so files can be parsed on any thread while step code loads. `path` is the one to
    /// show. Errors are kept for the plan to report.
    pub fn parse(path: Arc<str>, text: Arc<str>) -> Self {
        Self { path, text }
    }
}
