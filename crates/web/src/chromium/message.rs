//! What the browser says, decoded no further than its envelope.

use std::borrow::Cow;

use serde::Deserialize;
use serde_json::value::RawValue;

pub enum Incoming<'a> {
    Reply { id: u64, result: Result<&'a str, String> },
    Event { session: &'a str, event: Event<'a> },
}

pub struct Event<'a> {
    pub method: &'a str,
    pub params: &'a str,
}

impl<'a> Event<'a> {
    /// Decodes the fields that `T` names. `None` where one that it requires is missing.
    pub fn read<T: Deserialize<'a>>(&self) -> Option<T> {
        serde_json::from_str(self.params).ok()
    }

    /// The same, if it is the event `method`.
    pub fn named<T: Deserialize<'a>>(&self, method: &str) -> Option<T> {
        (self.method == method).then(|| self.read()).flatten()
    }

    pub fn detached_session(&self) -> Option<&'a str> {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct Detached<'a> {
            session_id: &'a str,
        }
        self.named::<Detached>("Target.detachedFromTarget").map(|detached| detached.session_id)
    }
}

pub fn parse(text: &str) -> Option<Incoming<'_>> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Envelope<'a> {
        id: Option<u64>,
        #[serde(default)]
        method: &'a str,
        #[serde(default)]
        session_id: &'a str,
        #[serde(borrow, alias = "result")]
        params: Option<&'a RawValue>,
        error: Option<Refusal>,
    }
    #[derive(Deserialize)]
    struct Refusal {
        message: String,
    }

    match serde_json::from_str::<Envelope>(text) {
        Ok(Envelope { id, method, session_id, params, error }) => {
            let body = params.map_or("{}", RawValue::get);
            Some(match id {
                Some(id) => Incoming::Reply { id, result: error.map_or(Ok(body), |error| Err(error.message)) },
                None => Incoming::Event { session: session_id, event: Event { method, params: body } },
            })
        }
        // A reply starts with its number, so its caller can still be told.
        Err(error) => {
            let id = text.strip_prefix(r#"{"id":"#)?.split(',').next()?.parse().ok()?;
            Some(Incoming::Reply { id, result: Err(format!("unreadable reply: {error}")) })
        }
    }
}

/// A page's strings may hold half of a surrogate pair, which no Rust string can. Each becomes U+FFFD.
pub fn text(json: &mut [u8]) -> Cow<'_, str> {
    let mut at = 0;
    while let Some(offset) = json.get(at..).and_then(|rest| rest.iter().position(|&byte| byte == b'\\')) {
        at += offset;
        at += match (escaped_unit(json, at), escaped_unit(json, at + 6)) {
            (Some(0xD800..0xDC00), Some(0xDC00..0xE000)) => 12,
            (Some(0xD800..0xE000), _) => {
                json[at..at + 6].copy_from_slice(br"\ufffd");
                6
            }
            _ => 2,
        };
    }
    String::from_utf8_lossy(json)
}

fn escaped_unit(json: &[u8], at: usize) -> Option<u16> {
    let digits = json.get(at..at + 6)?.strip_prefix(br"\u")?;
    u16::from_str_radix(str::from_utf8(digits).ok()?, 16).ok()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn any_javascript_string_decodes_as_the_standard_library_would(
            pieces in prop::collection::vec(prop::sample::select(vec![0xD83D, 0xDE00, 0xDBFF, 0x5C, 0x75, 0xE9]), 0..12),
        ) {
            let escape = |unit: &u16| match unit {
                0x5C => r"\\".to_owned(),
                0x75 => "ud83d".to_owned(),
                _ => format!(r"\u{unit:04x}"),
            };
            let mut json = format!("\"{}\"", pieces.iter().map(escape).collect::<String>()).into_bytes();
            let decoded: String = serde_json::from_str(&text(&mut json)).unwrap();
            prop_assert_eq!(decoded, String::from_utf16_lossy(&pieces).replace('u', "ud83d"));
        }

        #[test]
        fn no_bytes_cause_a_panic(mut bytes in prop::collection::vec(prop::sample::select(b"\\ud8c0{\"i:,\xff".to_vec()), 0..24)) {
            parse(&text(&mut bytes));
        }
    }
}
