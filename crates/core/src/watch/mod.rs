//! The decisions of `candor watch`. [`Policy`] says when to load, build and run; [`Ledger`] says which scenarios run.

mod ledger;
mod policy;
#[cfg(test)]
mod tests;
mod why;

use std::{collections::BTreeSet, sync::Arc};

pub use ledger::{Ledger, Standing};
pub use policy::Policy;
pub use why::Why;

use crate::tags::TagExpression;

/// What the driver tells the policy.
#[derive(Clone, Debug, PartialEq)]
pub enum Input {
    /// A file was written, made or removed. Its path is the one to show.
    Changed(Arc<str>, Role),
    /// A file changed that is none of the project's inputs, and why it is not.
    Ignored(Arc<str>, &'static str),
    /// A build's bundle proved stale, although no save had told of that.
    Stale(String),
    /// A build tool began a build by itself.
    BuildStarted(String),
    /// The end of a build, whoever began it.
    BuildEnded {
        build: String,
        succeeded: bool,
    },
    /// The config was read. Each of its builds comes with whether it must be built first.
    Loaded {
        debounce_ms: u64,
        builds: Vec<(String, bool)>,
    },
    Unloadable,
    /// An action wants scenarios run.
    Wanted(Scope),
    /// A person or an agent wants scenarios run.
    Asked(Scope),
    Paused(bool),
    /// The job has ended, and this is why nothing follows from it.
    Done(Why),
}

/// What a file is to the project.
#[derive(Clone, Debug, PartialEq)]
pub enum Role {
    Feature,
    /// `candor.toml` or the glossary.
    Config,
    StepCode,
    /// Something that the running app, or a step, reads afresh.
    App,
    /// Something that the app may have read as it started.
    Server,
    BuildSource(String),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Decision {
    /// The driver answers with [`Input::Done`], and only one job is under way at a time.
    Start(Job),
    /// Let the run start no more scenarios, since newer work waits.
    CutShort,
    /// Until the next input, or else until that time.
    Wait(Why, Option<u64>),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Job {
    Load,
    Build(String),
    Act { build: String, succeeded: bool },
    Run(Batch),
}

/// All that has happened since the last run began.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Batch {
    /// The run is due where there is any.
    pub scopes: Vec<Scope>,
    pub files: BTreeSet<Arc<str>>,
    pub builds: BTreeSet<String>,
    /// Groups must start anew.
    pub restart: bool,
}

/// Scenarios to run. Those that are red, new, edited or still owed a run always join them.
#[derive(Clone, Debug, PartialEq)]
pub enum Scope {
    All,
    /// Those of the feature files that were saved.
    Saved,
    Tagged(TagExpression),
    /// No others.
    Failed,
}

impl Batch {
    fn want(&mut self, scope: Scope) {
        if !self.scopes.contains(&scope) {
            self.scopes.push(scope);
        }
    }
}
