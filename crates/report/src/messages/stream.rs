//! Writes messages, and knows the ids and times that they share.

use std::{
    collections::HashMap,
    io::{self, BufWriter, Write},
    sync::Arc,
};

use base64::{Engine, prelude::BASE64_STANDARD};
use candor_core::{
    diagnostic::Place,
    result::{Attachment, HookResult, Phase, StepResult},
};
use candor_gherkin::messages::{Id, Ids};
use serde::Serialize;
use serde_json::{Value, json};

use crate::{evidence, json::write_line};

pub struct Stream<'a> {
    pub ids: Ids,
    out: BufWriter<&'a mut dyn Write>,
    started_at_ms: u64,
    hooks: HashMap<(String, &'static str, Option<Place>), Id>,
    definitions: HashMap<(Arc<str>, Option<Place>), Id>,
}

/// A timestamp or a duration.
#[derive(Serialize)]
pub struct Time {
    seconds: u64,
    nanos: u64,
}

impl Time {
    pub fn new(whole_ms: u64, more_ms: f64) -> Self {
        let micros = whole_ms.saturating_mul(1000).saturating_add((more_ms * 1000.0) as u64);
        Self { seconds: micros / 1_000_000, nanos: micros % 1_000_000 * 1000 }
    }
}

impl<'a> Stream<'a> {
    pub fn new(out: &'a mut dyn Write, started_at_ms: u64) -> Self {
        let out = BufWriter::new(out);
        Self { ids: Ids::default(), out, started_at_ms, hooks: HashMap::new(), definitions: HashMap::new() }
    }

    pub fn send(&mut self, message: &impl Serialize) -> io::Result<()> {
        write_line(&mut self.out, message)
    }

    pub fn finish(mut self) -> io::Result<()> {
        self.out.flush()
    }

    pub fn time(&self, since_start_ms: f64) -> Time {
        Time::new(self.started_at_ms, since_start_ms)
    }

    /// The id of the hook, which is declared when first met.
    pub fn hook(&mut self, hook: &HookResult) -> io::Result<Id> {
        self.named_hook(&hook.name, hook.phase, hook.definition.as_ref())
    }

    pub fn named_hook(&mut self, name: &str, phase: Phase, place: Option<&Place>) -> io::Result<Id> {
        let kind = match phase {
            Phase::BeforeAll => "BEFORE_TEST_RUN",
            Phase::Before => "BEFORE_TEST_CASE",
            Phase::After => "AFTER_TEST_CASE",
            Phase::AfterAll => "AFTER_TEST_RUN",
        };
        let key = (name.to_owned(), kind, place.cloned());
        if let Some(id) = self.hooks.get(&key) {
            return Ok(*id);
        }
        let id = self.ids.fresh();
        self.hooks.insert(key, id);
        self.send(&json!({ "hook": { "id": id, "name": name, "type": kind, "sourceReference": reference(place) } }))?;
        Ok(id)
    }

    /// The id of the project's definition of the step, which is declared when first met.
    pub fn definition(&mut self, step: &StepResult) -> io::Result<Option<Id>> {
        let Some(pattern) = &step.pattern else { return Ok(None) };
        let key = (pattern.clone(), step.definition.clone());
        if let Some(id) = self.definitions.get(&key) {
            return Ok(Some(*id));
        }
        let id = self.ids.fresh();
        self.definitions.insert(key, id);
        let (kind, source) = match pattern.strip_prefix('/').and_then(|regex| regex.rsplit_once('/')) {
            Some((source, _flags)) => ("REGULAR_EXPRESSION", source),
            None => ("CUCUMBER_EXPRESSION", &**pattern),
        };
        self.send(&json!({ "stepDefinition": {
            "id": id, "pattern": { "type": kind, "source": source },
            "sourceReference": reference(step.definition.as_ref()),
        } }))?;
        Ok(Some(id))
    }

    /// `owner` holds the ids of the step or hook that it belongs to.
    pub fn log(&mut self, owner: &Value, text: &str) -> io::Result<()> {
        if text.is_empty() {
            return Ok(());
        }
        self.send(&json!({ "attachment": body(owner, text, "IDENTITY", "text/x.cucumber.log+plain") }))
    }

    pub fn attach(&mut self, owner: &Value, attachment: &Attachment) -> io::Result<()> {
        let data = match evidence::read(attachment) {
            Ok(data) => data,
            Err(why) => return self.log(owner, &format!("{}: {why}", attachment.kind)),
        };
        let media_type = evidence::media_type(attachment);
        let mut message = match str::from_utf8(&data) {
            Ok(text) if evidence::is_text(attachment) => body(owner, text, "IDENTITY", media_type),
            _ => body(owner, &BASE64_STANDARD.encode(&data), "BASE64", media_type),
        };
        message["fileName"] = evidence::file_name(attachment).into();
        self.send(&json!({ "attachment": message }))
    }
}

fn reference(place: Option<&Place>) -> Value {
    place.map_or(json!({}), |it| json!({ "uri": it.file, "location": { "line": it.line } }))
}

fn body(owner: &Value, body: &str, encoding: &str, media_type: &str) -> Value {
    let mut message = owner.clone();
    for (key, value) in [("body", body), ("contentEncoding", encoding), ("mediaType", media_type)] {
        message[key] = value.into();
    }
    message
}
