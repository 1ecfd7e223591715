//! The cookies of a page, and all those of a context, with those that no script can see or that end with the session.

use candor_core::{JsonObject, fault::Fault, ports::async_trait};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{connection::Session, page::ChromiumPage};
use crate::driver::Cookies;

/// Of the fields that the browser reports, those that it also takes.
const SETTABLE: &[&str] =
    &["name", "value", "domain", "path", "secure", "httpOnly", "sameSite", "expires", "priority", "partitionKey"];

#[derive(Default, PartialEq, Serialize, Deserialize)]
pub struct Jar {
    cookies: Vec<JsonObject>,
}

impl Jar {
    pub async fn read(browser: &Session, context: &str) -> Result<Self, Fault> {
        let jar: Self = browser.send("Storage.getCookies", json!({ "browserContextId": context })).read().await?;
        Ok(jar.settable())
    }

    pub async fn write(&self, browser: &Session, context: &str) -> Result<(), Fault> {
        browser.send("Storage.setCookies", self.for_context(context)).await?;
        Ok(())
    }

    pub fn settable(mut self) -> Self {
        // These belong to one document of a credentialless frame, and end with it.
        self.cookies.retain(|cookie| cookie.get("partitionKeyOpaque").is_none_or(|opaque| opaque == false));
        for cookie in &mut self.cookies {
            let is_session = cookie.get("session").is_some_and(|session| session == true);
            cookie.retain(|field, _| SETTABLE.contains(&field.as_str()) && !(is_session && field == "expires"));
        }
        self
    }

    /// The parameters of `Storage.setCookies`.
    pub fn for_context(&self, context: &str) -> Value {
        json!({ "browserContextId": context, "cookies": self.cookies })
    }

    pub fn is_empty(&self) -> bool {
        self.cookies.is_empty()
    }
}

#[async_trait]
impl Cookies for ChromiumPage {
    async fn cookies(&self) -> Result<Vec<(String, String)>, Fault> {
        #[derive(Deserialize)]
        struct Listed {
            cookies: Vec<Cookie>,
        }
        #[derive(Deserialize)]
        struct Cookie {
            name: String,
            value: String,
        }

        let Listed { cookies } = self.tab()?.session.tell("Network.getCookies").read().await?;
        Ok(cookies.into_iter().map(|Cookie { name, value }| (name, value)).collect())
    }
}
