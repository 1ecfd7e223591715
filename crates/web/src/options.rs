//! A browser adapter's own keys under `[interfaces.NAME]`.

use std::{num::NonZeroU16, path::PathBuf};

use candor_core::{JsonObject, declaration::OptionRules, pattern::Pattern};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Options {
    /// The browser: a path relative to the config, or a name on PATH. Default: `CANDOR_BROWSER`, else the fastest found.
    pub executable: Option<PathBuf>,
    /// More command-line switches for the browser.
    pub args: Vec<String>,
    /// In CSS pixels. Default: `{ width = 1280, height = 720 }`.
    pub viewport: Viewport,
    /// The attribute that `testid` locators read.
    pub testid_attribute: String,
    pub isolation: Isolation,
    pub page_errors: PageErrors,
    /// Regular expressions for uncaught errors that are neither reported nor fail a step.
    #[schemars(with = "Vec<String>")]
    pub ignore_page_errors: Regexes,
    /// Regular expressions for the addresses of requests that no step waits for, such as long polls.
    #[schemars(with = "Vec<String>")]
    pub ignore_requests: Regexes,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a table such as { width = 1280, height = 720 }")]
pub struct Viewport {
    pub width: NonZeroU16,
    pub height: NonZeroU16,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Isolation {
    /// A browser context is wiped and used again where the next scenario cannot tell.
    Auto,
    /// Every subject of every scenario gets a new browser context.
    Fresh,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum PageErrors {
    /// An uncaught error is shown on the step during which it happened.
    Report,
    /// It also fails that step.
    Fail,
}

/// In JavaScript's syntax, as everywhere in Candor.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(try_from = "Vec<String>")]
pub struct Regexes {
    sources: Vec<String>,
    compiled: Vec<regress::Regex>,
}

impl Options {
    pub const RULES: OptionRules = OptionRules::of::<Self>();

    pub fn read(options: &JsonObject) -> serde_json::Result<Self> {
        Self::deserialize(Value::Object(options.clone()))
    }
}

impl Default for Options {
    fn default() -> Self {
        let pixels = |count| NonZeroU16::new(count).expect("not zero");
        Self {
            executable: None,
            args: Vec::new(),
            viewport: Viewport { width: pixels(1280), height: pixels(720) },
            testid_attribute: "data-testid".to_owned(),
            isolation: Isolation::Auto,
            page_errors: PageErrors::Report,
            ignore_page_errors: Regexes::default(),
            ignore_requests: Regexes::default(),
        }
    }
}

impl Regexes {
    pub fn any_matches(&self, text: &str) -> bool {
        self.compiled.iter().any(|regex| regex.find(text).is_some())
    }
}

impl TryFrom<Vec<String>> for Regexes {
    type Error = String;

    fn try_from(sources: Vec<String>) -> Result<Self, String> {
        let compiled = sources.iter().map(|source| Pattern { source: source.clone(), flags: String::new() }.compile());
        Ok(Self { compiled: compiled.collect::<Result<_, _>>()?, sources })
    }
}

impl PartialEq for Regexes {
    fn eq(&self, other: &Self) -> bool {
        self.sources == other.sources
    }
}
