//! Reads the results that earlier runs wrote.

use std::path::Path;

use candor_core::{
    diagnostic::Diagnostic,
    result::{RESULT_VERSION, RunResult},
};
use candor_engine::results_folder::RESULT;
use serde::Deserialize;

use crate::project::{read_text, show};

const MAX_RESULT_BYTES: usize = 2 << 30;

#[derive(Deserialize)]
struct Versioned {
    version: u32,
}

/// `path` is a `--json` document, or the folder of a run.
pub fn read(path: &Path) -> Result<RunResult, Box<Diagnostic>> {
    let path = if path.is_dir() { path.join(RESULT) } else { path.to_owned() };
    let text = read_text(&path, MAX_RESULT_BYTES)?;
    let text = text.trim_start_matches('\u{feff}');
    let invalid = |cause: String| Box::new(Diagnostic::error("invalid-result", format!("{} {cause}", show(&path))));
    let not_a_result = |error| invalid(format!("is not the result of a Candor run: {error}"));
    let result = serde_json::from_str::<RunResult>(text);
    let version = match &result {
        Ok(result) => result.version,
        // Another version explains any other error.
        Err(_) => serde_json::from_str::<Versioned>(text).map_err(not_a_result)?.version,
    };
    match version {
        RESULT_VERSION => result.map_err(not_a_result),
        other => Err(invalid(format!("has format version {other}, but this Candor reads version {RESULT_VERSION}"))),
    }
}
