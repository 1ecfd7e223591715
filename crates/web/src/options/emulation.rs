//! The values of the options that say where, when and on what a page believes it runs, and what it may do there.

use std::{collections::BTreeMap, fmt};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use url::Url;

/// A language tag such as `de-DE`.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(try_from = "String")]
pub struct Locale(pub String);

/// In milliseconds since 1970.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(try_from = "String")]
pub struct Clock(pub i64);

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum ColorScheme {
    Light,
    Dark,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
#[serde(expecting = "a table such as { mobile = true, touch = true, pixel-ratio = 3 }")]
pub struct Device {
    /// Pages are laid out as their viewport meta tag says, and scroll bars take no room.
    pub mobile: bool,
    /// Pages find a touch screen.
    pub touch: bool,
    /// Device pixels to a CSS pixel. Default: 1.
    pub pixel_ratio: Option<f64>,
    pub user_agent: Option<String>,
}

/// Named as in the Permissions API.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Permission {
    Camera,
    ClipboardRead,
    ClipboardWrite,
    Geolocation,
    IdleDetection,
    LocalFonts,
    Microphone,
    Midi,
    Notifications,
    WindowManagement,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a table such as { latitude = 48.86, longitude = 2.35 }")]
pub struct Geolocation {
    pub latitude: f64,
    pub longitude: f64,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(try_from = "BTreeMap<String, String>")]
pub struct Headers(pub BTreeMap<String, String>);

#[derive(Clone, PartialEq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a table with a username and a password")]
pub struct Credentials {
    pub username: String,
    pub password: String,
}

/// A scheme, host and port, spelt as in an `Origin` header.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(try_from = "String")]
pub struct Origin(pub String);

impl Origin {
    pub fn of(address: &str) -> Option<Self> {
        let url = Url::parse(address).ok().filter(|url| matches!(url.scheme(), "http" | "https"))?;
        Some(Self(url.origin().ascii_serialization()))
    }
}

impl Headers {
    pub fn has(&self, name: &str) -> bool {
        self.0.keys().any(|own| own.eq_ignore_ascii_case(name))
    }
}

impl TryFrom<String> for Origin {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        Self::of(&text).ok_or_else(|| format!("'{text}' is not an origin such as https://api.example.com"))
    }
}

impl TryFrom<String> for Locale {
    type Error = String;

    fn try_from(tag: String) -> Result<Self, String> {
        let is_part = |part: &str| (1..=8).contains(&part.len()) && part.bytes().all(|it| it.is_ascii_alphanumeric());
        if tag.split('-').all(is_part) && (2..=3).contains(&tag.find('-').unwrap_or(tag.len())) {
            return Ok(Self(tag));
        }
        Err(format!("'{tag}' is not a language tag such as de-DE"))
    }
}

impl TryFrom<String> for Clock {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let time = text.parse::<jiff::Timestamp>().map(|time| Self(time.as_millisecond()));
        time.map_err(|_| format!("'{text}' is not a time with its offset, such as 2030-12-31T23:59:00Z"))
    }
}

impl TryFrom<BTreeMap<String, String>> for Headers {
    type Error = String;

    fn try_from(headers: BTreeMap<String, String>) -> Result<Self, String> {
        for (name, value) in &headers {
            http::HeaderName::try_from(name).map_err(|_| format!("'{name}' cannot be the name of a header"))?;
            http::HeaderValue::try_from(value).map_err(|_| format!("the header {name} has a control character"))?;
        }
        Ok(Self(headers))
    }
}

impl fmt::Debug for Credentials {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Credentials").field("username", &self.username).finish_non_exhaustive()
    }
}
