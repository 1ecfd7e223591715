//! A copy of the server's table of builds.

use std::collections::BTreeMap;

use candor_core::ports::{BuildState, BuildStatus};
use serde_json::Value;

use super::options::Spellings;

/// By name.
pub type Table = BTreeMap<String, Row>;

#[derive(Default)]
pub struct Row {
    pub is_watched: bool,
    status: Value,
    /// How often the server has sent a status.
    pub revision: u64,
}

/// Returns the build's status, if that is news.
pub fn apply(change: &Value, table: &mut Table, names: &Spellings) -> Option<BuildStatus> {
    let build = name(&change[2]);
    if change[0] == ":table-remove" {
        table.remove(&build);
        return None;
    }
    let row = table.entry(build.clone()).or_default();
    let (revision, was_compiling) = (row.revision, row.state() == BuildState::Compiling);
    match change[3].as_str() {
        // `:entity-remove` has no value, which reads as null.
        Some(key) => row.set(key, &change[4], names),
        None => row.fill(&change[3], names),
    }
    let is_progress = was_compiling && row.state() == BuildState::Compiling;
    (row.revision != revision && !is_progress).then(|| row.describe(&build))
}

pub fn name(keyword: &Value) -> String {
    keyword.as_str().unwrap_or_default().trim_start_matches(':').to_owned()
}

impl Row {
    pub fn fill(&mut self, entity: &Value, names: &Spellings) {
        entity.as_object().into_iter().flatten().for_each(|(key, value)| self.set(key, value, names));
    }

    fn set(&mut self, key: &str, value: &Value, names: &Spellings) {
        if key == names.worker_active {
            self.is_watched = value == true;
        } else if key == names.build_status {
            (self.status, self.revision) = (value.clone(), self.revision + 1);
        }
    }

    pub fn state(&self) -> BuildState {
        match self.status[":status"].as_str() {
            Some(":compiling") => BuildState::Compiling,
            Some(":completed") => BuildState::Succeeded,
            Some(":failed") => BuildState::Failed,
            _ => BuildState::Unknown,
        }
    }

    pub fn describe(&self, build: &str) -> BuildStatus {
        BuildStatus {
            message: self.status[":report"].as_str().map(str::to_owned),
            warnings: self.status[":warnings"].as_array().into_iter().flatten().map(warning).collect(),
            duration_ms: self.status[":duration"].as_f64().map(|seconds| seconds * 1000.0),
            served: Some(self.is_watched),
            ..BuildStatus::new(build, self.state())
        }
    }
}

fn warning(warning: &Value) -> String {
    match (warning[":resource-name"].as_str(), warning[":msg"].as_str().or(warning.as_str())) {
        (Some(file), Some(message)) => format!("{file}:{}: {message}", warning[":line"]),
        (None, Some(message)) => message.to_owned(),
        _ => warning.to_string(),
    }
}
