//! Keeps secrets out of everything that Candor prints or writes.

use std::{borrow::Cow, cmp::Reverse, sync::Arc};

use base64::{Engine, engine::general_purpose::STANDARD_NO_PAD};
use regex::{Regex, RegexBuilder};
use serde::{Serialize, de::DeserializeOwned};
use serde_json::Value;

use crate::event::Event;

pub const MASK: &str = "***";
/// Room for a private key.
pub const MAX_SECRET_BYTES: usize = 16 * 1024;
/// A shorter run of Base64 would turn up in ordinary words.
const MIN_BASE64_RUN: usize = 4;
/// Stands wherever Candor shortens a text, so that masking can find the part of a secret that is left beside it.
pub const CUT: char = '…';
/// Shorter parts of a secret give little away, and would turn up in ordinary words.
const MIN_CUT_PART: usize = 4;
const MIN_LINE: usize = 8;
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
    /// Fails on a secret over [`MAX_SECRET_BYTES`].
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
        let spellings: Vec<String> = encoded
            .chain(forms.iter().map(|it| format!("(?i:{})", it.chars().map(spellings).collect::<String>())))
            .collect();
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
                let ends = |form: &str, len| form.get(form.len() - len..).is_some_and(|end| piece.starts_with(end));
                masked.push(CUT);
                if let Some(len) = longest(piece, &ends) {
                    masked.push_str(MASK);
                    piece = &piece[len..];
                }
            }
            let starts = |form: &str, len| form.get(..len).is_some_and(|start| piece.ends_with(start));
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

/// Failures fold white space, and loggers put prefixes or quotes between the lines of a key.
fn forms(secret: &str) -> impl Iterator<Item = String> {
    let folded = secret.split_whitespace().collect::<Vec<_>>().join(" ");
    let lines = secret.lines().map(str::trim).filter(|line| line.len() >= MIN_LINE).map(str::to_owned);
    [secret.to_owned(), folded].into_iter().chain(lines)
}

/// Encoders differ in which characters they escape, so each character may come in any of its spellings.
fn spellings(c: char) -> String {
    if c.is_ascii_alphanumeric() {
        return c.to_string();
    }
    let code = u32::from(c);
    let percent: String = c.to_string().bytes().map(|byte| format!("%(?:25)?{byte:02x}")).collect();
    let json: String = c.encode_utf16(&mut [0; 2]).iter().map(|unit| format!(r"\\+u{unit:04x}")).collect();
    let named = match c {
        '&' => "&amp;|",
        '<' => "&lt;|",
        '>' => "&gt;|",
        '"' => "&quot;|",
        '\'' => "&apos;|",
        '\u{a0}' => "&nbsp;|",
        ' ' => r"\+|",
        '\n' => r"\\+n|\r\n| |",
        '\r' => r"\\+r|",
        '\t' => r"\\+t| |",
        _ => "",
    };
    format!(r"(?:{named}(?i-u:{percent}|{json}|&#x0*{code:x};)|&#0*{code};|\\*\x{{{code:x}}})")
}

/// In Basic credentials the secret follows a user name of any length, so it can start at any of three offsets.
fn base64_spellings(secret: &str) -> impl Iterator<Item = String> {
    (0..3).filter_map(move |offset: usize| {
        let encoded = STANDARD_NO_PAD.encode([&[0; 2][..offset], secret.as_bytes()].concat());
        // The characters that depend on the secret alone.
        let own = encoded.get((offset * 8).div_ceil(6)..(offset + secret.len()) * 8 / 6)?;
        let either_alphabet = own.replace('+', "[+-]").replace('/', "[/_]");
        (own.len() >= MIN_BASE64_RUN).then(|| format!("[A-Za-z0-9+/]?{either_alphabet}(?:[A-Za-z0-9+/]=*)?"))
    })
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    fn percent_encoded(text: &str) -> String {
        text.bytes()
            .map(|b| if b.is_ascii_alphanumeric() { char::from(b).to_string() } else { format!("%{b:02X}") })
            .collect()
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn every_encoding_of_a_secret_is_masked(secret in "x[a-c &<>\"'/\\\\%+é😀]{5,12}z", user in "[a-z]{0,5}") {
            let masker = Masker::new([secret.as_str()]).unwrap();
            let json = serde_json::to_string(&secret).unwrap();
            let html = secret.replace('&', "&amp;").replace('<', "&lt;").replace('"', "&quot;").replace('\'', "&#39;");
            for spelling in [&secret, &percent_encoded(&secret), &json[1..json.len() - 1], &html] {
                prop_assert_eq!(masker.mask_text(&format!("({spelling})")).into_owned(), "(***)");
            }
            let basic = STANDARD_NO_PAD.encode(format!("{user}:{secret}"));
            let masked = masker.mask_text(&basic).into_owned();
            prop_assert!(masked.ends_with(MASK) && masked.len() <= (user.len() + 1) * 4 / 3 + MASK.len(), "{masked}");
        }
    }

    #[test]
    fn what_is_left_of_a_secret_at_a_cut_is_masked() {
        let secret = "correct hörse battery";
        let masker = Masker::new([secret]).unwrap();
        for (at, _) in secret.char_indices().filter(|(at, _)| (4..secret.len() - 3).contains(at)) {
            let (start, end) = secret.split_at(at);
            assert_eq!(masker.mask_text(&format!("({start}…) (…{end})")), "(***…) (…***)");
        }
        assert!(matches!(masker.mask_text("correct, loading…"), Cow::Borrowed(_)));
    }

    #[test]
    fn a_secret_is_masked_in_any_case() {
        assert_eq!(Masker::new(["Sésame-7"]).unwrap().mask_text("SÉSAME-7, sésame-7"), "***, ***");
    }

    #[test]
    fn a_secret_that_starts_with_another_is_masked_whole() {
        assert_eq!(Masker::new(["hunter", "hunter2000"]).unwrap().mask_text("a hunter2000 b"), "a *** b");
    }
}
