//! The table of tools. Each is the struct of its arguments, whose doc comment describes it to the agent.

use candor_core::{
    JsonObject,
    diagnostic::{Diagnostic, nearest},
};
use futures_util::{FutureExt, future::LocalBoxFuture};
use rmcp::{ErrorData, model::ToolAnnotations};
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::{Server, Task, answer::Answer, mutating, project, running, session, watching};
use crate::live::Problems;

pub type Answered = Result<Answer, Problems>;

/// A call whose arguments have been read.
pub type Work = Box<dyn for<'a> FnOnce(&'a mut Server, Task) -> LocalBoxFuture<'a, Answered> + Send>;

pub trait Tool: DeserializeOwned + JsonSchema + Send + 'static {
    const NAME: &'static str;
    /// It changes neither a file nor the app.
    const ONLY_READS: bool = false;

    async fn call(self, server: &mut Server, task: Task) -> Answered;
}

struct Row {
    name: &'static str,
    describe: fn() -> rmcp::model::Tool,
    read: fn(Value) -> serde_json::Result<Work>,
}

const TOOLS: &[Row] = &[
    row::<session::Step>(),
    row::<session::Outline>(),
    row::<session::Screenshot>(),
    row::<session::Save>(),
    row::<session::Reset>(),
    row::<session::Vocabulary>(),
    row::<session::Manual>(),
    row::<running::Plan>(),
    row::<running::List>(),
    row::<running::Run>(),
    row::<mutating::Mutate>(),
    row::<project::Doctor>(),
    row::<project::Staleness>(),
    row::<project::Build>(),
    row::<project::Eval>(),
    row::<watching::Start>(),
    row::<watching::Look>(),
    row::<watching::Stop>(),
];

pub fn list() -> Vec<rmcp::model::Tool> {
    TOOLS.iter().map(|row| (row.describe)()).collect()
}

/// As the protocol asks, an unknown tool is its own error, and wrong arguments are the tool's.
pub fn read(name: &str, arguments: JsonObject) -> Result<Result<Work, Problems>, ErrorData> {
    let Some(row) = TOOLS.iter().find(|row| row.name == name) else {
        let meant = nearest(name, TOOLS.iter().map(|row| row.name));
        let advice = meant.map(|meant| format!(": did you mean `{meant}`?")).unwrap_or_default();
        return Err(ErrorData::invalid_params(format!("there is no tool `{name}`{advice}"), None));
    };
    Ok((row.read)(arguments.into())
        .map_err(|error| vec![Diagnostic::error("usage", format!("the arguments of `{name}` are wrong: {error}"))]))
}

const fn row<T: Tool>() -> Row {
    Row { name: T::NAME, describe: describe::<T>, read: read_as::<T> }
}

fn describe<T: Tool>() -> rmcp::model::Tool {
    let mut schema = schemars::schema_for!(T).as_object().cloned().unwrap_or_default();
    let description = schema.get("description").and_then(Value::as_str).unwrap_or_default().replace('\n', " ");
    schema.retain(|key, _| !["$schema", "title", "description"].contains(&key.as_str()));
    schema.entry("properties").or_insert(JsonObject::new().into());
    rmcp::model::Tool::new(T::NAME, description, schema)
        .with_annotations(ToolAnnotations::new().read_only(T::ONLY_READS))
}

fn read_as<T: Tool>(arguments: Value) -> serde_json::Result<Work> {
    let tool = T::deserialize(arguments)?;
    Ok(Box::new(move |server, task| tool.call(server, task).boxed_local()))
}
