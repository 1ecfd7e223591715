//! How long a step waits, and who said so.

use std::{fmt, time::Duration};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Lets a step that waited to its deadline say what it last saw, before the engine gives up on it.
pub const GRACE: Duration = Duration::from_secs(5);

#[derive(Clone, Debug, PartialEq)]
pub struct Timing {
    pub deadline: Duration,
    pub deadline_from: Rung,
    pub interval: Duration,
    /// Where no rung sets it, an adapter for a remote provider may look less often.
    pub interval_is_set: bool,
}

/// One rung's say on timing. What it leaves out falls to the next rung.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct TimingSetting {
    /// How long a step waits for its condition, in milliseconds.
    pub deadline_ms: Option<u64>,
    /// How often a step looks again at what it cannot be told about, in milliseconds.
    pub interval_ms: Option<u64>,
}

/// The rungs of the ladder, strongest first.
#[derive(Clone, Debug, PartialEq)]
pub enum Rung {
    Override,
    Interface(String),
    InterfaceType(String),
    Global,
    Default(StepClass),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum StepClass {
    /// Only looks. Later steps still run when it could not be attempted.
    Assertion,
    #[default]
    Action,
    Navigation,
    /// Waits for a message to arrive. It only looks, as an assertion does.
    Message,
}

impl Timing {
    /// Resolves deadline and interval, each on its own, from rungs given strongest first.
    pub fn resolve(
        class: StepClass,
        rungs: impl IntoIterator<Item = (Rung, TimingSetting), IntoIter: DoubleEndedIterator>,
    ) -> Self {
        let deadline_ms = match class {
            StepClass::Assertion | StepClass::Action => 5_000,
            StepClass::Navigation | StepClass::Message => 30_000,
        };
        let default = Self {
            deadline: Duration::from_millis(deadline_ms),
            deadline_from: Rung::Default(class),
            interval: Duration::from_millis(50),
            interval_is_set: false,
        };
        rungs.into_iter().rev().fold(default, |timing, (rung, setting)| timing.under(rung, setting))
    }

    /// This timing once a stronger rung has had its say.
    pub fn under(mut self, rung: Rung, setting: TimingSetting) -> Self {
        if let Some(ms) = setting.deadline_ms {
            self.deadline = Duration::from_millis(ms);
            self.deadline_from = rung;
        }
        if let Some(ms) = setting.interval_ms {
            self.interval = Duration::from_millis(ms);
            self.interval_is_set = true;
        }
        self
    }
}

impl StepClass {
    pub fn only_looks(self) -> bool {
        matches!(self, Self::Assertion | Self::Message)
    }
}

/// Reads as the end of a timeout message: "… within {timing}".
impl fmt::Display for Timing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ms (", self.deadline.as_millis())?;
        match &self.deadline_from {
            Rung::Override => write!(f, "set by the step"),
            Rung::Interface(name) => write!(f, "set by [interfaces.{name}.timing]"),
            Rung::InterfaceType(name) => write!(f, "set by [types.{name}.timing]"),
            Rung::Global => write!(f, "set by [timing]"),
            Rung::Default(StepClass::Assertion) => write!(f, "the default for assertions"),
            Rung::Default(StepClass::Action) => write!(f, "the default for actions"),
            Rung::Default(StepClass::Navigation) => write!(f, "the default for navigation"),
            Rung::Default(StepClass::Message) => write!(f, "the default for messages"),
        }?;
        write!(f, ")")
    }
}
