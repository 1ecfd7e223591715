//! The remote end, as the standard calls a driver or a Grid, spoken to over HTTP.

use std::time::Duration;

use candor_core::fault::Fault;
use candor_sys::http;
use reqwest::{Client, Method, RequestBuilder, Upgraded, header};
use serde_json::Value;
use url::{Host, Url};

use crate::surrogates;

const CONNECTING: Duration = Duration::from_secs(20);

#[derive(Clone)]
pub struct End {
    client: Client,
    /// It may hold a user name and password.
    url: Url,
}

/// Why a command has no result.
#[derive(Clone, Debug)]
pub enum Failure {
    /// `error` is the standard's code, such as `no such frame`.
    Refused {
        error: String,
        message: String,
    },
    Lost(String),
}

impl End {
    pub fn new(url: Url) -> Result<Self, Fault> {
        let builder = http::client().connect_timeout(CONNECTING);
        let is_here = match url.host() {
            Some(Host::Ipv4(address)) => address.is_loopback(),
            Some(Host::Ipv6(address)) => address.is_loopback(),
            host => host == Some(Host::Domain("localhost")),
        };
        Ok(Self { client: if is_here { builder.no_proxy() } else { builder }.build()?, url })
    }

    pub fn below(&self, path: &str) -> Self {
        let mut url = self.url.clone();
        url.set_path(&format!("{}/{path}", self.url.path().trim_end_matches('/')));
        Self { client: self.client.clone(), url }
    }

    /// Without anything that could be a secret.
    pub fn shown(&self) -> String {
        self.url.origin().ascii_serialization()
    }

    pub async fn get(&self, path: &str) -> Result<Value, Failure> {
        answer(self.client.get(self.below(path).url)).await
    }

    pub async fn post(&self, path: &str, body: Value) -> Result<Value, Failure> {
        let request =
            self.client.post(self.below(path).url).header(header::CONTENT_TYPE, "application/json; charset=utf-8");
        answer(request.body(body.to_string())).await
    }

    pub async fn delete(&self) -> Result<Value, Failure> {
        answer(self.client.request(Method::DELETE, self.url.clone())).await
    }

    pub async fn socket(&self, address: &str) -> Result<Upgraded, String> {
        let mut url = Url::parse(&address.replacen("ws", "http", 1)).map_err(|error| error.to_string())?;
        if url.origin() == self.url.origin() && url.username().is_empty() {
            let _ = (url.set_username(self.url.username()), url.set_password(self.url.password()));
        }
        http::open_socket(self.client.get(url)).await
    }
}

async fn answer(request: RequestBuilder) -> Result<Value, Failure> {
    let lost = |error| Failure::Lost(http::cause(&error));
    let response = request.send().await.map_err(lost)?;
    let status = response.status();
    let mut body = read(&response.text().await.map_err(lost)?).unwrap_or_default();
    match body.get_mut("value").map(Value::take) {
        Some(value) if status.is_success() => Ok(value),
        Some(value) if value["error"].is_string() => Err(Failure::refusal(&value)),
        _ => Err(Failure::Lost(format!("it answered {status}, and not in WebDriver's protocol"))),
    }
}

/// A page can put half of a surrogate pair into any message.
pub fn read(json: &str) -> Option<Value> {
    serde_json::from_str(&surrogates::mended(&mut json.as_bytes().to_vec())).ok()
}

/// A missing field reads as empty.
pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

impl Failure {
    pub fn refusal(reply: &Value) -> Self {
        // Selenium adds the details of its host.
        let message = text(&reply["message"]).split("\nHost info").next().unwrap_or_default();
        let message = message.split("\nBuild info").next().unwrap_or_default().trim();
        Self::Refused { error: text(&reply["error"]).into(), message: message.into() }
    }

    pub fn is(&self, code: &str) -> bool {
        matches!(self, Self::Refused { error, .. } if error == code)
    }

    pub fn mentions(&self, phrases: &[&str]) -> bool {
        matches!(self, Self::Refused { message, .. } if phrases.iter().any(|phrase| message.contains(phrase)))
    }
}

impl From<Failure> for Fault {
    fn from(failure: Failure) -> Self {
        match failure {
            Failure::Refused { error, message } if error != "invalid session id" => {
                Self::no_answer(format!("the driver refused a command: {error}: {message}"))
            }
            Failure::Refused { message: cause, .. } | Failure::Lost(cause) => {
                Self::no_answer(format!("the browser is lost: {cause}")).remedy(
                    "The browser, its driver or its Grid node has ended. If nothing ended it on purpose, it may have \
                     run out of memory: try a lower `max-parallel`.",
                )
            }
        }
    }
}
