//! The `http` adapter, which gives each subject a client.

use std::{
    collections::BTreeMap,
    sync::{Arc, Mutex},
};

use candor_core::{
    body::Body,
    fault::Fault,
    ports::{Adapter, Capability, Provision, StepCall, async_trait},
};
use reqwest::{
    Method,
    header::{CONTENT_TYPE, HeaderMap},
    redirect::Policy,
};
use schemars::JsonSchema;
use serde::Deserialize;
use url::Url;

use super::{
    check::Check,
    request::{self, Response, body_of},
};
use crate::{lock, table::Session};

const MAX_REDIRECTS: usize = 10;

pub enum Command<'a> {
    /// Method and location.
    Send(&'a str, &'a str),
    SetHeader(&'a str, &'a str),
    Check(Check<'a>),
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Options {
    /// Sent with every request, but not after a redirect to another origin.
    headers: BTreeMap<String, String>,
    /// Default: true, up to ten.
    follow_redirects: Option<bool>,
    /// Accept any TLS certificate.
    ignore_https_errors: bool,
}

pub struct Http;

pub struct Caller {
    client: reqwest::Client,
    base_url: Option<String>,
    follows_redirects: bool,
    headers: Mutex<HeaderMap>,
    last: Mutex<Option<Last>>,
}

#[derive(Clone)]
struct Last {
    response: Arc<Response>,
    /// A step has found in it what it expected, so that even a refusal is the response that was meant.
    is_recognised: bool,
}

#[async_trait]
impl Adapter for Http {
    async fn provision(&self, request: Provision) -> Result<Arc<dyn Capability>, Fault> {
        let interface = &request.need.interface;
        let options: Options = interface.read_options()?;
        let builder =
            if options.ignore_https_errors { candor_sys::http::trusting_client() } else { candor_sys::http::client() };
        let headers = options.headers.iter().map(|(name, value)| request::header(name, value));
        // An API often lives apart from the pages, so its own address beats the group's.
        let own_url = interface.base_url.as_deref().filter(|_| !interface.is_implicit);
        Ok(Arc::new(Caller {
            client: builder
                .no_proxy()
                .cookie_store(true)
                .redirect(Policy::none())
                .retry(reqwest::retry::never())
                .build()?,
            base_url: own_url.or(request.base_url()).map(str::to_owned),
            follows_redirects: options.follow_redirects != Some(false),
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
            Command::Send(method, location) => {
                *lock(&self.last) = None;
                let url = request::resolve(location, self.base_url.as_deref())?;
                let response = Arc::new(self.send(method.parse()?, url, call).await?);
                *lock(&self.last) = Some(Last { response, is_recognised: false });
            }
            Command::SetHeader(name, value) => {
                let (name, value) = request::header(name, value)?;
                lock(&self.headers).insert(name, value);
            }
            Command::Check(check) => self.check(&check, call).await?,
        }
        Ok(())
    }
}

impl Caller {
    /// The client's own way to follow redirects would take a header such as `X-Api-Key` along to any site.
    async fn send(&self, mut method: Method, mut url: Url, call: &StepCall) -> Result<Response, Fault> {
        let (headers, origin, asked) = (lock(&self.headers).clone(), url.origin(), format!("{method} {url}"));
        let mut body = body_of(call, headers.get(CONTENT_TYPE).and_then(|value| value.to_str().ok()))?;
        for _ in 0..=MAX_REDIRECTS {
            let mut request = self.client.request(method.clone(), url.clone());
            if let Some(Body { media_type, text }) = &body {
                request = request.header(CONTENT_TYPE, media_type).body(text.clone());
            }
            if url.origin() == origin {
                request = request.headers(headers.clone());
            }
            let response = request::exchange(request, &call.timing).await?;
            let Some(next) = response.redirect().filter(|_| self.follows_redirects) else {
                return Ok(Response { request: asked, ..response });
            };
            url = request::resolve(&next, Some(url.as_str()))?;
            if response.turns_into_get(&method) {
                (method, body) = (Method::GET, None);
            }
        }
        Err(Fault::wrong(format!("{asked} was redirected more than {MAX_REDIRECTS} times")))
    }

    async fn check(&self, check: &Check<'_>, call: &StepCall) -> Result<(), Fault> {
        let subject = call.step.bound.subject.as_deref().unwrap_or("I");
        let unsent = || {
            Fault::wrong(format!("{subject} sent no request before this step"))
                .remedy("Each subject has its own last response.")
        };
        let Last { response, is_recognised } = lock(&self.last).clone().ok_or_else(unsent)?;
        check.apply(&response, call).await?;
        if !check.holds_by_absence(&response) {
            *lock(&self.last) = Some(Last { response, is_recognised: true });
        } else if response.status.as_u16() >= 400 && !is_recognised {
            let Response { request, status, .. } = &*response;
            return Err(Fault::not_attempted(format!("{request} answered {status}, so what it lacks proves nothing"))
                .remedy("If that is the answer you mean, check it first, as with `should get status`."));
        }
        Ok(())
    }
}
