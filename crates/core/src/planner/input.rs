//! What the planner is given.

use std::sync::Arc;

use indexmap::IndexMap;

use super::FeatureFile;
use crate::{
    capture::CapturePolicy,
    config::{Config, Places},
    costume::Stock,
    declaration::Declarations,
};

#[derive(Clone, Copy)]
pub struct PlanInput<'a> {
    pub config: &'a Config,
    pub places: &'a Places,
    /// With the config's hooks and groups among them.
    pub declarations: &'a Declarations,
    /// Each file once, however many groups have it.
    pub features: &'a [FeatureFile],
    /// In the order in which they run.
    pub groups: &'a [GroupFiles],
    pub selection: &'a Selection,
    /// Where discovery looked, as the user would write it.
    pub searched: &'a [String],
    /// Whether `--base-url` was given.
    pub has_base_url: bool,
    /// The policies in force: `[capture]`, or what `--capture` put in its place.
    pub capture: &'a IndexMap<String, CapturePolicy>,
    pub costumes: &'a Stock,
}

/// The feature files of one group.
#[derive(Clone, Debug, Default)]
pub struct GroupFiles {
    /// Index among the declared groups; none for the implicit group.
    pub declaration: Option<usize>,
    /// How many files it has before the paths on the command line narrow them.
    pub matched: usize,
    /// Those that are left, as indexes into [`PlanInput::features`].
    pub files: Vec<usize>,
}

/// Which scenarios of the files to plan. A scenario must satisfy every part that is given.
#[derive(Clone, Debug, Default)]
pub struct Selection {
    /// `PATH:LINE`, by the file's display path. A file without an entry is taken whole.
    pub lines: IndexMap<Arc<str>, Vec<u32>>,
    /// Tag expressions that must all hold.
    pub tags: Vec<String>,
    /// Tag expressions of which none may hold.
    pub skip_tags: Vec<String>,
    /// Regular expressions, or plain texts, of which the name must contain one.
    pub names: Vec<String>,
    /// The filters may also be meant for features that this plan does not see, as with paths or `--all`.
    pub is_of_a_part: bool,
}
