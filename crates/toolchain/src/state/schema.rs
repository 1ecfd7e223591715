//! The JSON Schema of an invariant.

use jsonschema::{Draft, Validator};
use serde_json::Value;

use super::{Project, clipped};

const MOST_BREACHES: usize = 10;
/// Keywords that are not meant to check anything.
const ANNOTATIONS: [&str; 13] = [
    "$comment",
    "$defs",
    "$id",
    "$vocabulary",
    "contentEncoding",
    "contentMediaType",
    "default",
    "deprecated",
    "description",
    "examples",
    "readOnly",
    "title",
    "writeOnly",
];

pub struct Schema {
    validator: Validator,
    /// The path of the state that it is about.
    root: String,
}

impl Schema {
    /// A validator passes over a keyword or format that it does not know, so a misspelt one would check nothing.
    pub fn read(file: &str, root: &str, project: &Project) -> Result<Self, String> {
        let text = (project.read)(&project.root.join(file)).map_err(|problem| problem.message)?;
        let schema: Value = serde_json::from_str(text.trim_start_matches('\u{feff}'))
            .map_err(|why| format!("{file} is not JSON: {why}"))?;
        let options = jsonschema::options().should_validate_formats(true).should_ignore_unknown_formats(false);
        let validator =
            options.build(&schema).map_err(|why| format!("{file} is not a JSON Schema that can be used: {why}"))?;
        match unknown_keyword(Draft::default(), &schema) {
            Some(keyword) => Err(format!(
                "`{keyword}` in {file} is no keyword of its JSON Schema draft, and would check nothing; \
                 begin a key of your own with `x-`"
            )),
            None => Ok(Self { validator, root: root.to_owned() }),
        }
    }

    /// One a line, each with its path.
    pub fn breaches(&self, json: &str) -> serde_json::Result<String> {
        let state: Value = serde_json::from_str(json)?;
        let breaches = self.validator.iter_errors(&state).take(MOST_BREACHES).map(|error| {
            let keys = error.instance_path().as_str().split('/').skip(1).map(|key| match key.parse::<usize>() {
                Ok(index) => format!("[{index}]"),
                Err(_) => format!(".{}", key.replace("~1", "/").replace("~0", "~")),
            });
            clipped(format!("{}{}: {error}", self.root, keys.collect::<String>()))
        });
        Ok(breaches.collect::<Vec<_>>().join("\n"))
    }
}

fn unknown_keyword(around: Draft, schema: &Value) -> Option<&str> {
    let draft = around.detect(schema);
    let is_known = |key: &str| draft.is_known_keyword(key) || ANNOTATIONS.contains(&key) || key.starts_with("x-");
    let own = schema.as_object()?.keys().map(String::as_str).find(|key| !is_known(key));
    own.or_else(|| draft.subresources_of(schema).find_map(|inner| unknown_keyword(draft, inner)))
}
