//! `candor parse`: feature files as Cucumber messages.

use std::{collections::HashMap, path::Path};

use candor_core::{planner::explain, verdict::Verdict};
use candor_gherkin::{
    ParseError, compile,
    messages::{self, Ids, Messages, PickleIds},
    parse,
};
use serde::Serialize;
use serde_json::value::{RawValue, to_raw_value};

use crate::{
    cli::Invocation,
    output::print,
    project::{Kind, fill_excerpts, read_feature, show},
};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  candor parse features/cart.feature")]
pub struct Arguments {
    /// Feature files, or folders that hold them
    #[arg(required = true, value_name = "FILE")]
    paths: Vec<String>,
}

#[derive(Serialize)]
struct Body {
    messages: Vec<Box<RawValue>>,
}

pub fn run(arguments: &Arguments, invocation: &Invocation) -> u8 {
    let (files, mut problems) = Kind::Feature.named(&arguments.paths);
    let typed: HashMap<_, _> = arguments.paths.iter().map(|path| (show(Path::new(path)), path.as_str())).collect();
    let (mut ids, mut messages, mut printed) = (Ids::default(), Vec::new(), Verdict::Passed);
    for file in files {
        let shown = show(&file.path);
        let uri = typed.get(&shown).copied().unwrap_or(&shown);
        match read_feature(&file.path).map(|text| messages_of(uri, &text, &mut ids)) {
            Ok(Ok(of_file)) => messages.extend(of_file),
            Ok(Err(errors)) => {
                messages.extend(errors.iter().map(|error| raw(messages::parse_error(uri, error))));
                problems.extend(explain(&shown, errors));
            }
            Err(problem) => problems.push(*problem),
        }
        if !invocation.output.json && printed == Verdict::Passed {
            printed = print(&messages.iter().flat_map(|message| [message.get(), "\n"]).collect::<String>());
            messages.clear();
        }
    }
    fill_excerpts(&mut problems);
    let verdict = if problems.is_empty() { printed } else { Verdict::Refused };
    invocation.output.finish(verdict, &problems, "", Body { messages })
}

fn messages_of(uri: &str, text: &str, ids: &mut Ids) -> Result<Vec<Box<RawValue>>, Vec<ParseError>> {
    let document = parse(text)?;
    let pickles = compile(&document)?;
    let messages = Messages::new(uri, &document, ids);
    let pickles = pickles.iter().map(|pickle| raw(messages.pickle(pickle, PickleIds::new(pickle, ids))));
    Ok([raw(messages.document())].into_iter().chain(pickles).collect())
}

fn raw(message: impl Serialize) -> Box<RawValue> {
    to_raw_value(&message).expect("a message is plain data")
}
