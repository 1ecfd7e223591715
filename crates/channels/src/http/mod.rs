//! The HTTP steps. Each subject has its own cookies, headers and last response.

mod check;
pub mod request;

use std::sync::{Arc, Mutex};

use candor_core::{
    body::Body,
    declaration::{AdapterDeclaration, OptionRules},
    fault::Fault,
    ports::{Adapter, Capability, Provision, StepCall, async_trait},
    registry::Registry,
    timing::StepClass::{Action, Assertion, Navigation},
};
use reqwest::{header::HeaderMap, redirect::Policy};
use schemars::JsonSchema;
use serde::Deserialize;

use self::{
    check::{Check, Part},
    request::{Response, body_of},
};
use crate::{
    lock,
    table::{self, Row, Session},
};

pub fn register(registry: &mut Registry) {
    table::register(registry, ROWS, |row| row.pattern.ends_with("request to {location}"));
    let declaration = AdapterDeclaration {
        name: "http".into(),
        interface_type: Caller::TYPE.into(),
        options: Some(OptionRules::of::<Options>()),
        ..Default::default()
    };
    registry.add_adapter(declaration, Arc::new(Http));
}

#[rustfmt::skip]
const ROWS: &[Row<Caller>] = &[
    Row { pattern: "sends a(n) {method} request to {location}", verb: "send", class: Navigation,
        help: "Sends one request. A doc string is its body; a table of names and values is a form.",
        example: "sends a POST request to '/api/orders'",
        command: |slots| Some(Command::Send(slots.text()?, slots.text()?, None)) },
    Row { pattern: "sends a(n) {method} request to {location} with body {value}", verb: "send", class: Navigation,
        help: "The same, with a short body on the line.",
        example: r#"sends a PUT request to '/api/orders/7' with body '{"paid": true}'"#,
        command: |slots| Some(Command::Send(slots.text()?, slots.text()?, Some(slots.text()?))) },
    Row { pattern: "sets the header {value} to {value}", verb: "set", class: Action,
        help: "Adds a header to the subject's later requests.",
        example: "sets the header 'Accept-Language' to 'fr'",
        command: |slots| Some(Command::SetHeader(slots.text()?, slots.text()?)) },
    Row { pattern: "should get status {int}", verb: "get", class: Assertion,
        help: "Checks the status of the subject's last response.",
        example: "should get status 201",
        command: |slots| Some(Command::Check(Check::Status(slots.int()?))) },
    Row { pattern: "should get the header {value} containing {value}", verb: "get", class: Assertion,
        help: "Checks a header of the last response.",
        example: "should get the header 'Content-Type' containing 'json'",
        command: |slots| Some(Command::Check(Check::Contains(Part::Header(slots.text()?), slots.text()?))) },
    Row { pattern: "should get a body containing {value}", verb: "get", class: Assertion,
        help: "Checks the text of the last response.",
        example: "should get a body containing 'Thank you'",
        command: |slots| Some(Command::Check(Check::Contains(Part::Body, slots.text()?))) },
    Row { pattern: "should get JSON {value} equal to {value}", verb: "get", class: Assertion,
        help: "Compares what a JSONPath finds with a text, or with a JSON value.",
        example: "should get JSON 'items[0].name' equal to 'Dark rye'",
        command: |slots| Some(Command::Check(Check::JsonEquals(slots.text()?, slots.text()?))) },
    Row { pattern: "should get JSON {value} with {int} item(s)", verb: "get", class: Assertion,
        help: "Checks the length of an array.",
        example: "should get JSON 'items' with 3 items",
        command: |slots| Some(Command::Check(Check::JsonLength(slots.text()?, slots.int()?))) },
    Row { pattern: "should not get JSON {value}", verb: "get", class: Assertion,
        help: "Checks that the response is JSON, and that the path finds nothing in it.",
        example: "should not get JSON 'user.password'",
        command: |slots| Some(Command::Check(Check::JsonAbsent(slots.text()?))) },
    Row { pattern: "captures JSON {value} matching {regex}", verb: "capture", class: Assertion,
        help: "Binds the named groups from what a JSONPath finds.",
        example: "captures JSON 'id' matching /(?<order>.+)/",
        command: |slots| Some(Command::Check(Check::Matches(Part::Json(slots.text()?), slots.regex()?))) },
    Row { pattern: "captures the header {value} matching {regex}", verb: "capture", class: Assertion,
        help: "Binds the named groups from a header.",
        example: r"captures the header 'Location' matching /orders\/(?<order>\d+)/",
        command: |slots| Some(Command::Check(Check::Matches(Part::Header(slots.text()?), slots.regex()?))) },
    Row { pattern: "captures the response status matching {regex}", verb: "capture", class: Assertion,
        help: "Binds the named groups from the status, or checks it against several.",
        example: r"captures the response status matching /^2\d\d$/",
        command: |slots| Some(Command::Check(Check::Matches(Part::Status, slots.regex()?))) },
    Row { pattern: "captures the body matching {regex}", verb: "capture", class: Assertion,
        help: "Binds the named groups from the text of the response.",
        example: r#"captures the body matching /name="csrf" value="(?<csrf>[^"]+)"/"#,
        command: |slots| Some(Command::Check(Check::Matches(Part::Body, slots.regex()?))) },
];

enum Command<'a> {
    /// Method, location and body.
    Send(&'a str, &'a str, Option<&'a str>),
    SetHeader(&'a str, &'a str),
    Check(Check<'a>),
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
struct Options {
    /// Sent with every request.
    headers: std::collections::BTreeMap<String, String>,
    /// Default: true, up to ten.
    follow_redirects: Option<bool>,
    /// Accept any TLS certificate.
    ignore_https_errors: bool,
}

struct Http;

struct Caller {
    client: reqwest::Client,
    base_url: Option<String>,
    headers: Mutex<HeaderMap>,
    last: Mutex<Option<Arc<Response>>>,
}

#[async_trait]
impl Adapter for Http {
    async fn provision(&self, request: Provision) -> Result<Arc<dyn Capability>, Fault> {
        let options: Options = request.need.interface.read_options()?;
        let builder =
            if options.ignore_https_errors { candor_sys::http::trusting_client() } else { candor_sys::http::client() };
        let redirects = if options.follow_redirects == Some(false) { Policy::none() } else { Policy::default() };
        let headers = options.headers.iter().map(|(name, value)| request::header(name, value));
        Ok(Arc::new(Caller {
            client: builder.no_proxy().cookie_store(true).redirect(redirects).retry(reqwest::retry::never()).build()?,
            // An API often lives apart from the pages, so its own address beats the group's.
            base_url: request
                .need
                .interface
                .base_url
                .as_deref()
                .filter(|_| !request.need.interface.is_implicit)
                .or(request.base_url())
                .map(str::to_owned),
            headers: Mutex::new(headers.collect::<Result<_, _>>()?),
            last: Mutex::default(),
        }))
    }
}

impl Capability for Caller {}

#[async_trait]
impl Session for Caller {
    const TYPE: &str = "http";
    const SECTION: &str = "HTTP";
    type Command<'a> = Command<'a>;

    async fn perform(&self, command: Self::Command<'_>, call: &StepCall) -> Result<(), Fault> {
        match command {
            Command::Send(method, location, inline) => {
                *lock(&self.last) = None;
                let url = request::resolve(location, self.base_url.as_deref())?;
                let mut request = self.client.request(method.parse()?, url);
                if let Some(Body { media_type, text }) = body_of(inline, call)? {
                    request = request.header("content-type", media_type).body(text);
                }
                let request = request.headers(lock(&self.headers).clone());
                let response = request::exchange(request, &call.timing).await?;
                *lock(&self.last) = Some(Arc::new(response));
            }
            Command::SetHeader(name, value) => {
                let (name, value) = request::header(name, value)?;
                lock(&self.headers).insert(name, value);
            }
            Command::Check(check) => {
                let subject = call.step.bound.subject.as_deref().unwrap_or("I");
                let unsent = || {
                    Fault::wrong(format!("{subject} sent no request before this step"))
                        .remedy("Each subject has its own last response.")
                };
                let response = lock(&self.last).clone().ok_or_else(unsent)?;
                check.apply(&response, call).await?;
            }
        }
        Ok(())
    }
}
