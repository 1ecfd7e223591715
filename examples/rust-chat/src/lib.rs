//! The system under test: a chat room in memory.

use std::{collections::HashMap, sync::Mutex};

#[derive(Default)]
pub struct Room {
    inboxes: Mutex<HashMap<String, Vec<String>>>,
}

impl Room {
    pub fn join(&self, member: &str) {
        self.inboxes.lock().unwrap().entry(member.to_owned()).or_default();
    }

    /// A message that starts with `@name ` reaches only that member.
    pub fn say(&self, member: &str, text: &str) {
        let only = text.strip_prefix('@').and_then(|rest| rest.split_once(' ')).map(|(name, _)| name);
        for (name, inbox) in self.inboxes.lock().unwrap().iter_mut() {
            if name != member && only.is_none_or(|only| only == name) {
                inbox.push(format!("{member}: {text}"));
            }
        }
    }

    pub fn inbox(&self, member: &str) -> Vec<String> {
        self.inboxes.lock().unwrap().get(member).cloned().unwrap_or_default()
    }
}
