//! What a process asks Candor to read or compile for it.

use std::{fs, path::Path, sync::Arc, thread};

use candor_core::fault::Fault;
use candor_gherkin::messages::{Ids, Messages, PickleIds};
use serde_json::{Map, Value, json};
use tokio::sync::oneshot;

use crate::{lock, runtime::Runtime, typescript, wire::Question};

/// The compiler recurses as deeply as the source nests.
const STACK_BYTES: usize = 256 * 1024 * 1024;

pub async fn answer(runtime: &Arc<Runtime>, question: Question) -> Result<Value, Fault> {
    let (runtime, (sender, answered)) = (runtime.clone(), oneshot::channel());
    thread::Builder::new().stack_size(STACK_BYTES).spawn(move || drop(sender.send(work_out(&runtime, question))))?;
    answered.await.unwrap_or_else(|_| Err(Fault::no_answer("Candor crashed while reading a file for Node")))
}

fn work_out(runtime: &Runtime, question: Question) -> Result<Value, Fault> {
    match question {
        Question::Compile(job) => {
            if let Some(known) = lock(&runtime.compiled).get(&job) {
                return Ok(known.clone());
            }
            let answer = match typescript::compile(&job, &read(&job.file)?) {
                Ok(compiled) => json!({ "value": compiled }),
                Err(error) => json!({ "error": error }),
            };
            lock(&runtime.compiled).insert(job, answer.clone());
            Ok(answer)
        }
        Question::FindSyntaxError(files) => {
            let broken =
                files.iter().rev().find_map(|file| Some((file, typescript::syntax_error(file, &read(file).ok()?)?)));
            Ok(broken.map_or(Value::Null, |(file, error)| json!({ "file": file, "line": error.line })))
        }
        Question::FindCode(pattern) => Ok(serde_json::to_value((runtime.find_code)(&pattern))?),
        Question::Yaml(file) => {
            let mut yaml: serde_yaml_ng::Value = serde_yaml_ng::from_str(read(&file)?.trim_start_matches('\u{feff}'))?;
            yaml.apply_merge()?;
            Ok(serde_json::to_value(yaml)?)
        }
        Question::Feature(file) => feature_messages(&file, &runtime.root),
        Question::Run { .. } => unreachable!("its call answers it"),
    }
}

/// What cucumber-js hooks get: the document, and its pickles by line.
fn feature_messages(file: &Path, root: &Path) -> Result<Value, Fault> {
    let (text, absolute) = (read(file)?, std::path::absolute(file)?);
    let uri = absolute.strip_prefix(root).unwrap_or(file).to_string_lossy();
    let changed = |_| Fault::no_answer(format!("{} has changed since the plan was made", file.display()));
    let document = candor_gherkin::parse(&text).map_err(changed)?;
    let mut ids = Ids::default();
    let messages = Messages::new(&uri, &document, &mut ids);
    let mut pickles = Map::new();
    for pickle in &candor_gherkin::compile(&document).map_err(changed)? {
        let mut message = json!(messages.pickle(pickle, PickleIds::new(pickle, &mut ids)))["pickle"].take();
        // Ids start again in each file, and hooks use them as keys.
        message["id"] = format!("{}-{}", uri.replace('/', "-"), message["location"]["line"]).into();
        pickles.insert(message["location"]["line"].to_string(), message);
    }
    Ok(json!({ "gherkinDocument": json!(messages.document())["gherkinDocument"], "pickles": pickles }))
}

fn read(file: &Path) -> Result<String, Fault> {
    fs::read_to_string(file).map_err(|error| Fault::wrong(format!("cannot read {}: {error}", file.display())))
}
