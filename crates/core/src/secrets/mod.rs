//! Keeps secrets out of everything that Candor prints or writes.

mod bytes;
mod spellings;
#[cfg(test)]
mod tests;

use std::{borrow::Cow, cmp::Reverse, sync::Arc};

use regex::{Regex, RegexBuilder};
use serde::{Serialize, de::DeserializeOwned};
use serde_json::Value;

use self::spellings::{any_spelling, base64_spellings, forms};
use crate::event::Event;

pub const MASK: &str = "***";
/// Room for a private key.
const MAX_SECRET_BYTES: usize = 16 * 1024;
/// Stands wherever Candor shortens a text, so that masking can find the part of a secret that is left beside it.
pub const CUT: char = '…';
/// Shorter parts of a secret give little away, and would turn up in ordinary words.
const MIN_CUT_PART: usize = 4;
/// The values of these keys are Candor's own words and paths, which a short secret must not corrupt.
const STRUCTURAL_KEYS: [&str; 11] =
    ["operator", "status", "phase", "severity", "code", "mishaps", "origin", "file", "path", "results_dir", "plan"];

/// Finds each secret as it is, in another case, and when URL-, JSON-, HTML- or Base64-encoded, folded, split into lines or cut.
#[derive(Debug, Default)]
pub struct Masker {
    spellings: Option<Regex>,
    forms: Vec<String>,
}

impl Masker {
    /// Fails on a secret over 16 KiB.
    pub fn new<'a>(secrets: impl IntoIterator<Item = &'a str>) -> Result<Self, String> {
        let mut secrets: Vec<&str> = secrets.into_iter().map(str::trim).filter(|secret| !secret.is_empty()).collect();
        if secrets.is_empty() {
            return Ok(Self::default());
        }
        if secrets.iter().any(|secret| secret.len() > MAX_SECRET_BYTES) {
            return Err("a secret is longer than 16 KiB".to_owned());
        }
        // Longest first, so that a secret which starts with another is masked whole.
        secrets.sort_by_key(|secret| Reverse(secret.len()));
        let mut forms: Vec<String> = secrets.iter().flat_map(|secret| forms(secret)).collect();
        forms.sort_by_key(|form| Reverse(form.len()));
        forms.dedup();
        let encoded = secrets.iter().flat_map(|secret| base64_spellings(secret));
        let spellings: Vec<String> = encoded.chain(forms.iter().map(|it| any_spelling(it))).collect();
        let regex = RegexBuilder::new(&spellings.join("|")).size_limit(1 << 30).build();
        Ok(Self { spellings: Some(regex.map_err(|_| "the secrets are too long to be masked")?), forms })
    }

    pub fn is_empty(&self) -> bool {
        self.spellings.is_none()
    }

    pub fn mask_text<'a>(&self, text: &'a str) -> Cow<'a, str> {
        let Some(regex) = &self.spellings else { return Cow::Borrowed(text) };
        let masked = regex.replace_all(text, MASK);
        if !masked.contains(CUT) {
            return masked;
        }
        let at_cuts = self.mask_at_cuts(&masked);
        if at_cuts == masked { masked } else { Cow::Owned(at_cuts) }
    }

    /// Masks the start of a secret before each [`CUT`], and the end of one after it.
    fn mask_at_cuts(&self, text: &str) -> String {
        let longest = |piece: &str, fits: &dyn Fn(&str, usize) -> bool| {
            let within = |form: &String| (MIN_CUT_PART..=form.len().min(piece.len())).rfind(|&len| fits(form, len));
            self.forms.iter().filter_map(within).max()
        };
        let mut masked = String::with_capacity(text.len());
        let mut pieces = text.split(CUT).enumerate().peekable();
        while let Some((position, mut piece)) = pieces.next() {
            if position > 0 {
                let ends = |form: &str, len| is_same(form.get(form.len() - len..), piece.get(..len));
                masked.push(CUT);
                if let Some(len) = longest(piece, &ends) {
                    masked.push_str(MASK);
                    piece = &piece[len..];
                }
            }
            let starts = |form: &str, len| is_same(form.get(..len), piece.get(piece.len() - len..));
            match pieces.peek().and_then(|_| longest(piece, &starts)) {
                Some(len) => masked.extend([&piece[..piece.len() - len], MASK]),
                None => masked.push_str(piece),
            }
        }
        masked
    }

    /// Masks every text in a result, whatever fields it gains.
    pub fn mask<T: Serialize + DeserializeOwned>(&self, data: T) -> T {
        if self.is_empty() {
            return data;
        }
        let mut value = serde_json::to_value(data).expect("results are plain data");
        self.mask_value(&mut value);
        serde_json::from_value(value).expect("masking changes only free text")
    }

    /// `RunFinished` is left alone: its result is masked where it is made, since reports are also written from it.
    pub fn mask_event(&self, event: Event) -> Event {
        if self.is_empty() {
            return event;
        }
        match event {
            Event::RunStarted { version, info, sources } => {
                Event::RunStarted { version, info: self.mask(info), sources: self.mask(sources) }
            }
            Event::Diagnostic(diagnostic) => Event::Diagnostic(self.mask(diagnostic)),
            Event::GroupStarted { label } => Event::GroupStarted { label: self.mask(label) },
            Event::GroupFinished { label, refusal } => Event::GroupFinished { label: self.mask(label), refusal },
            Event::ScenarioStarted { id, name, place } => Event::ScenarioStarted { id, name: self.mask(name), place },
            Event::StepStarted { scenario, index, text, subject, verb, object, interface } => {
                let (text, subject, object): (Arc<str>, _, _) = self.mask((text, subject, object));
                Event::StepStarted { scenario, index, text, subject, verb, object, interface }
            }
            Event::ScenarioFinished(result) => Event::ScenarioFinished(self.mask(result)),
            Event::StepFinished { .. } | Event::RunFinished(_) => event,
        }
    }

    fn mask_value(&self, value: &mut Value) {
        match value {
            Value::String(text) => {
                if let Cow::Owned(masked) = self.mask_text(text) {
                    *text = masked;
                }
            }
            Value::Array(items) => items.iter_mut().for_each(|item| self.mask_value(item)),
            Value::Object(fields) => {
                // The `kind` of a fault, or of a script that is left out, is ours; an attachment's is the user's.
                let is_fault = fields.contains_key("message") || fields.contains_key("reason");
                let is_structural = |key: &str| STRUCTURAL_KEYS.contains(&key) || (is_fault && key == "kind");
                fields.iter_mut().filter(|(key, _)| !is_structural(key)).for_each(|(_, value)| self.mask_value(value));
            }
            Value::Null | Value::Bool(_) | Value::Number(_) => {}
        }
    }
}

/// But for their case. `None` is a slice that would have split a character.
fn is_same(one: Option<&str>, other: Option<&str>) -> bool {
    one.zip(other).is_some_and(|(one, other)| {
        one.chars().flat_map(char::to_lowercase).eq(other.chars().flat_map(char::to_lowercase))
    })
}
