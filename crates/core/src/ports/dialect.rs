//! Dialects turn state steps into source text. They have no effects.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::{declaration::StepDeclaration, timing::StepClass};

/// Kinds of request that several dialects may speak.
pub mod kind {
    /// Runs source of the dialect's language, once.
    pub const EVALUATE: &str = "evaluate";
    /// As [`EVALUATE`], for `candor eval`: its value is not shortened.
    pub const PRINT: &str = "print";
    /// Holds the app's state against a malli schema.
    pub const MALLI: &str = "malli";
}

pub trait Dialect: Send + Sync {
    /// Such as `javascript` or `clojurescript`.
    fn language(&self) -> &str;

    /// The steps that it adds to the vocabulary.
    fn steps(&self) -> Vec<DialectStep>;

    /// Source whose value is the JSON text of a [`Finding`]. `None` for a kind that it does not speak, whatever the
    /// arguments. They are the step's own, without the subject.
    fn source(&self, kind: &str, arguments: &[String]) -> Option<String>;

    /// A JavaScript expression that evaluates such source with what the page itself has. `None` if no page can.
    fn in_page(&self, _source: &str) -> Option<String> {
        None
    }
}

#[derive(Clone, Debug)]
pub struct DialectStep {
    pub kind: String,
    /// An [assertion](StepClass::Assertion) is evaluated until it holds, and any other step once.
    pub declaration: StepDeclaration,
    /// Writes a binding that stands in the midst of an argument, so that it stays text. By default as `\uXXXX`.
    pub escape: fn(&str) -> String,
    /// Its source may ask a server, so its answer can change while the page is quiet.
    pub looks_beyond_the_page: bool,
}

/// What came of a dialect's source: `{"holds": "3"}`, `{"misses": "2"}`, and so on.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Finding {
    /// With the value that it saw or made.
    Holds(String),
    /// With what it saw or threw instead. An assertion looks again.
    Misses(String),
    /// What it needs is not there yet, and nothing was done. Any step tries again, and fails at its deadline.
    Early(String),
    /// No later try could hold, as with a predicate that does not parse.
    Invalid(String),
    /// The page has no means to find out. The step tries again, and is `incomplete` at its deadline.
    Unable(String),
    /// This JavaScript expression, awaited in the page, gives the finding. It is for runtimes that await no promise.
    Later(String),
}

/// A dialect with its optional abilities.
#[derive(Clone)]
pub struct DialectPorts {
    pub dialect: Arc<dyn Dialect>,
    pub introspection: Option<Arc<dyn Introspection>>,
}

/// Lists the handlers that an app has registered, and takes one out.
pub trait Introspection: Send + Sync {
    /// A JavaScript expression for the page. Its value is a list of [`Handler`]s, or null where they cannot be seen.
    fn list(&self) -> String;

    /// An init script under which the handler does nothing, however often it is registered. Each time that it would
    /// have run, the JavaScript statements `on_run` do.
    fn neutralise(&self, handler: &Handler, on_run: &str) -> String;
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Handler {
    /// Such as `event` or `sub`.
    pub kind: String,
    /// As the app's language writes it, such as `:cart/add`.
    pub id: String,
}

impl DialectStep {
    /// `pattern` is what follows the subject. The step is listed under `section`, and its verb is `kind`.
    pub fn new(section: &str, kind: &str, class: StepClass, pattern: &str) -> Self {
        let declaration = StepDeclaration {
            verb: Some(kind.to_owned()),
            class,
            needs: vec![super::SCRIPTS.to_owned()],
            section: section.to_owned(),
            ..StepDeclaration::built_in("web", pattern, pattern, false)
        };
        Self { kind: kind.to_owned(), declaration, escape: unicode_escaped, looks_beyond_the_page: false }
    }

    /// For a language whose strings lack `\uXXXX`; or `str::to_owned`, for arguments that are text and not source.
    pub fn escaping(self, escape: fn(&str) -> String) -> Self {
        Self { escape, ..self }
    }

    pub fn with_verb(mut self, verb: &str) -> Self {
        self.declaration.verb = Some(verb.to_owned());
        self
    }

    /// `example` is what follows the subject.
    pub fn explained(mut self, help: &str, example: &str) -> Self {
        self.declaration.help = help.to_owned();
        self.declaration.example = format!("alice {example}");
        self
    }
}

/// Within quotes it reads back as it was, and it cannot close them. Numbers and plain names also work outside quotes.
fn unicode_escaped(text: &str) -> String {
    let written = |unit: u16| {
        let plain = u8::try_from(unit).ok().filter(|byte| byte.is_ascii_alphanumeric() || b"_.-".contains(byte));
        plain.map_or_else(|| format!("\\u{unit:04x}"), |byte| char::from(byte).to_string())
    };
    text.encode_utf16().map(written).collect()
}
