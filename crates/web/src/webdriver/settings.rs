//! The adapter's keys under `[interfaces.NAME]`.

use std::path::PathBuf;

use candor_core::{JsonObject, declaration::OptionRules};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;
use url::Url;

use super::limits::limits;
use crate::options::Options;

const OWN_KEYS: &[&str] = &["browser", "url", "driver", "bidi", "capabilities"];

#[derive(Clone, PartialEq)]
pub struct Settings {
    pub own: Own,
    pub shared: Options,
}

#[derive(Clone, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Own {
    /// Default: `firefox`.
    pub browser: Browser,
    /// A remote end, such as a Selenium Grid. Without it, Candor starts the browser's driver on this machine.
    #[schemars(with = "Option<String>")]
    pub url: Option<RemoteUrl>,
    /// The driver: a path relative to the config, or a name on PATH. Default: the browser's usual one, on PATH.
    pub driver: Option<PathBuf>,
    /// Whether the driver speaks WebDriver BiDi. Default: yes, except for `webkit` and `safari`.
    pub bidi: Option<bool>,
    /// More W3C capabilities, merged over Candor's own.
    pub capabilities: JsonObject,
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Browser {
    #[default]
    Firefox,
    Chrome,
    Chromium,
    Edge,
    Webkit,
    Safari,
}

#[derive(Clone, PartialEq, Deserialize)]
#[serde(try_from = "String")]
pub struct RemoteUrl(pub Url);

impl Settings {
    pub const RULES: OptionRules = OptionRules { schema, check, limits, ..Options::RULES };

    pub fn read(options: &JsonObject) -> serde_json::Result<Self> {
        let (own, shared) = split(options);
        Ok(Self { own: Own::deserialize(&own)?, shared: Options::read(&shared)? })
    }

    pub fn speaks_bidi(&self) -> bool {
        self.own.speaks_bidi()
    }

    /// Whether the browser shows on this machine's display.
    pub fn is_on_desktop(&self, headed: bool) -> bool {
        self.own.url.is_none() && (headed || matches!(self.own.browser, Browser::Webkit | Browser::Safari))
    }
}

impl Own {
    pub fn speaks_bidi(&self) -> bool {
        self.bidi.unwrap_or(!matches!(self.browser, Browser::Webkit | Browser::Safari))
    }
}

impl Browser {
    pub fn is_chromium(self) -> bool {
        matches!(self, Self::Chrome | Self::Chromium | Self::Edge)
    }
}

impl TryFrom<String> for RemoteUrl {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let url = Url::parse(&text).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
        url.map(Self).ok_or("it is not an address such as http://localhost:4444")
    }
}

pub fn split(options: &JsonObject) -> (JsonObject, JsonObject) {
    options.clone().into_iter().partition(|(key, _)| OWN_KEYS.contains(&key.as_str()))
}

fn schema() -> Value {
    let mut schema = (Options::RULES.schema)();
    super::capabilities::merge(&mut schema, (OptionRules::of::<Own>().schema)());
    schema
}

pub fn check(key: &str, value: &Value) -> Result<(), String> {
    let rules = if OWN_KEYS.contains(&key) { OptionRules::of::<Own>() } else { Options::RULES };
    (rules.check)(key, value)
}
