use std::collections::HashMap;

use crate::diagnostic::Place;

/// Where each setting was written, by its path of keys and list indexes, such as `["macro", "0", "steps", "2"]`.
#[derive(Clone, Debug, Default)]
pub struct Places(HashMap<Vec<String>, Place>);

impl Places {
    pub fn insert(&mut self, path: Vec<String>, place: Place) {
        self.0.insert(path, place);
    }

    /// The place of the setting, if it was written.
    pub fn exactly(&self, path: &[String]) -> Option<&Place> {
        self.0.get(path)
    }

    /// The place of the setting or, where it was left out, of the nearest table around it.
    pub fn of(&self, path: &[&str]) -> Option<&Place> {
        let path: Vec<String> = path.iter().map(|&key| key.to_owned()).collect();
        (1..=path.len()).rev().find_map(|length| self.0.get(&path[..length]))
    }
}
