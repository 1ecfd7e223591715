mod errors;
mod files;
mod format;
mod generate;
mod laws;
mod npm;
mod testdata;

use candor_gherkin::messages::{self, Ids, Messages, PickleIds};
use candor_gherkin::{compile, parse};
use serde_json::{Value, json};

/// The `gherkinDocument` and `pickle` messages of a file, or its `parseError` messages.
fn messages_of(uri: &str, source: &str) -> Vec<Value> {
    let document = match parse(source) {
        Ok(document) => document,
        Err(errors) => return errors.iter().map(|error| json!(messages::parse_error(uri, error))).collect(),
    };
    let mut ids = Ids::default();
    let messages = Messages::new(uri, &document, &mut ids);
    let pickles = compile(&document).unwrap();
    let pickles = pickles.iter().map(|pickle| json!(messages.pickle(pickle, PickleIds::new(pickle, &mut ids))));
    [json!(messages.document())].into_iter().chain(pickles).collect()
}
