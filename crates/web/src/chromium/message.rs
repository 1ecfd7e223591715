//! What the browser says, decoded no further than its envelope.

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

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn no_bytes_cause_a_panic(mut bytes in prop::collection::vec(prop::sample::select(b"\\ud8c0{\"i:,\xff".to_vec()), 0..24)) {
            parse(&crate::surrogates::mended(&mut bytes));
        }
    }
}
