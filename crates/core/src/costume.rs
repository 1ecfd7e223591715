//! What is known of costumes without looking at the disk.

use std::collections::BTreeMap;

use crate::fault::Fault;

const LONGEST_NAME: usize = 64;

/// The costumes that a project has, by name, each with what keeps it from being worn.
pub type Stock = BTreeMap<String, Option<Fault>>;

/// A name becomes a folder's, so it holds nothing that a file system gives a meaning.
pub fn check_name(name: &str) -> Result<(), Fault> {
    let is_plain = name.chars().all(|c| c.is_ascii_alphanumeric() || c == '-' || c == '_');
    if is_plain && name.starts_with(|c: char| c.is_ascii_alphanumeric()) && name.len() <= LONGEST_NAME {
        return Ok(());
    }
    Err(Fault::wrong(format!("a costume cannot be named `{}`", name.escape_debug())).remedy(format!(
        "use up to {LONGEST_NAME} ASCII letters, digits, `_` and `-`, and start with a letter or digit"
    )))
}
