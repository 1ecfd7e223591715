//! A browser adapter's own keys under `[interfaces.NAME]`.

mod emulation;

use std::{collections::BTreeMap, num::NonZeroU16, path::PathBuf};

use candor_core::{JsonObject, declaration::OptionRules, fault::Fault, pattern::Filter};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

pub use self::emulation::*;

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
    /// A language tag such as `de-DE`, for `navigator.language`, `Accept-Language` and `Intl`. Default: the machine's.
    #[schemars(with = "Option<String>")]
    pub locale: Option<Locale>,
    /// An IANA name such as `Europe/Paris`. Default: the machine's.
    pub time_zone: Option<String>,
    /// The time at which `Date` stands still, such as `"2030-12-31T23:59:00Z"`. Timers go on.
    #[schemars(with = "Option<String>")]
    pub clock: Option<Clock>,
    /// What `prefers-color-scheme` matches.
    pub color_scheme: Option<ColorScheme>,
    /// What pages take the device for. `viewport` gives its size.
    pub device: Option<Device>,
    /// What pages may use without asking.
    pub permissions: Vec<Permission>,
    /// Where pages with the `geolocation` permission find themselves.
    pub geolocation: Option<Geolocation>,
    /// Added to requests to the base URL's origin and to `trusted-origins`.
    #[schemars(with = "BTreeMap<String, String>")]
    pub headers: Headers,
    /// For HTTP authentication with the base URL's origin and with `trusted-origins`.
    pub credentials: Option<Credentials>,
    /// More origins that get `headers` and `credentials`.
    #[schemars(with = "Vec<String>")]
    pub trusted_origins: Vec<Origin>,
    /// That of the [tamper](candor_core::ports::Tamper::rig), in a trial.
    #[serde(skip)]
    pub rig: Option<u64>,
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
    compiled: Vec<Filter>,
}

impl Options {
    pub const RULES: OptionRules = OptionRules::of::<Self>();

    pub fn read(options: &JsonObject) -> serde_json::Result<Self> {
        Self::deserialize(Value::Object(options.clone()))
    }

    /// Adds the base URL's origin to the trusted ones, if there is anything to trust it with.
    pub fn trusting(mut self, base_url: Option<&str>) -> Result<Self, Fault> {
        if !self.identifies_itself() {
            return Ok(self);
        }
        self.trusted_origins.extend(base_url.and_then(Origin::of));
        if self.trusted_origins.is_empty() {
            return Err(Fault::no_answer("the interface has headers or credentials, but no origin to send them to")
                .remedy("Give it a base-url, or list origins under trusted-origins."));
        }
        Ok(self)
    }

    /// Whether some requests get headers or credentials.
    pub fn identifies_itself(&self) -> bool {
        !self.headers.0.is_empty() || self.credentials.is_some()
    }

    /// Whether pages are to find another place, time or device than the browser's own.
    pub fn emulates(&self) -> bool {
        let place = [self.locale.is_some(), self.time_zone.is_some(), self.geolocation.is_some()];
        place.contains(&true) || self.clock.is_some() || self.color_scheme.is_some() || self.device.is_some()
    }

    pub fn trusts(&self, address: &str) -> bool {
        Origin::of(address).is_some_and(|origin| self.trusted_origins.contains(&origin))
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
            locale: None,
            time_zone: None,
            clock: None,
            color_scheme: None,
            device: None,
            permissions: Vec::new(),
            geolocation: None,
            headers: Headers::default(),
            credentials: None,
            trusted_origins: Vec::new(),
            rig: None,
        }
    }
}

impl Regexes {
    pub fn any_matches(&self, text: &str) -> bool {
        self.compiled.iter().any(|regex| regex.matches(text))
    }
}

impl TryFrom<Vec<String>> for Regexes {
    type Error = String;

    fn try_from(sources: Vec<String>) -> Result<Self, String> {
        let compiled = sources.iter().map(|source| Filter::new(source));
        Ok(Self { compiled: compiled.collect::<Result<_, _>>()?, sources })
    }
}

impl PartialEq for Regexes {
    fn eq(&self, other: &Self) -> bool {
        self.sources == other.sources
    }
}
