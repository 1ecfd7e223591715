use std::{fmt, sync::Arc};

/// Why nothing starts.
#[derive(Clone, Debug, PartialEq)]
pub enum Why {
    Loading,
    Building(String),
    Acting(String),
    Running,
    /// The run starts no more scenarios.
    Finishing,
    Settling,
    /// The file has changed in the course of many jobs in a row.
    Echo(Arc<str>),
    Paused,
    BrokenConfig,
    BuildFailed(String),
    Refused,
    NothingAffected,
    NoRunAction(String),
    Ignored(Arc<str>, &'static str),
    NothingChanged,
}

impl Why {
    /// One word for a program to act on.
    pub fn state(&self) -> &'static str {
        match self {
            Self::Loading => "loading",
            Self::Building(_) | Self::Acting(_) => "building",
            Self::Running | Self::Finishing => "running",
            Self::Settling => "settling",
            Self::Echo(_) => "slowed",
            Self::Paused => "paused",
            Self::BrokenConfig | Self::BuildFailed(_) | Self::Refused => "blocked",
            Self::NothingAffected | Self::NoRunAction(_) | Self::Ignored(..) | Self::NothingChanged => "idle",
        }
    }

    /// Nothing more happens without a new save or request.
    pub fn is_final(&self) -> bool {
        matches!(self.state(), "paused" | "blocked" | "idle")
    }
}

impl fmt::Display for Why {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Loading => write!(f, "the config is being read"),
            Self::Building(build) => write!(f, "the build '{build}' is under way"),
            Self::Acting(build) => write!(f, "the actions of the build '{build}' are under way"),
            Self::Running => write!(f, "scenarios are running"),
            Self::Finishing => write!(f, "a newer change came, and waits for the scenarios that are running"),
            Self::Settling => write!(f, "files are still changing"),
            Self::Echo(file) => write!(
                f,
                "{file} changes during every run, so runs are slowed down; if they write it, list it in `ignore` under [watch]"
            ),
            Self::Paused => write!(f, "watching is paused; saves are kept for later"),
            Self::BrokenConfig => write!(f, "nothing runs until the project loads; the next save tries again"),
            Self::BuildFailed(build) => write!(f, "nothing runs until the build '{build}' succeeds"),
            Self::Refused => write!(f, "the last run was refused; the next save tries again"),
            Self::NothingAffected => write!(f, "nothing ran: no selected scenario is affected, and none is red"),
            Self::NoRunAction(build) => write!(f, "nothing ran: no action of the build '{build}' asks for a run"),
            Self::Ignored(file, cause) => write!(f, "nothing ran for {file}: {cause}"),
            Self::NothingChanged => write!(f, "nothing has changed since the last run"),
        }
    }
}
