//! Making one request, and reading all of its response.

use candor_core::{
    argument::{Argument, Block, fill_known},
    body::{Body, FORM},
    fault::Fault,
    ports::StepCall,
    timing::Timing,
};
use candor_sys::http::cause;
use reqwest::{
    Method, RequestBuilder, StatusCode,
    header::{HeaderMap, HeaderName, HeaderValue, LOCATION},
};
use url::{Url, form_urlencoded};

const MAX_RESPONSE_BYTES: usize = 64 << 20;

pub struct Response {
    /// Such as `GET http://localhost/x`.
    pub request: String,
    pub status: StatusCode,
    pub headers: HeaderMap,
    pub body: String,
}

impl Response {
    /// Where it leads, if it is a redirect.
    pub fn redirect(&self) -> Option<String> {
        let location = self.headers.get(LOCATION).filter(|_| matches!(self.status.as_u16(), 301..=303 | 307 | 308))?;
        Some(String::from_utf8_lossy(location.as_bytes()).into_owned())
    }

    /// Of a redirect, by the rules of browsers.
    pub fn turns_into_get(&self, method: &Method) -> bool {
        match self.status.as_u16() {
            301 | 302 => method == Method::POST,
            status => status == 303 && method != Method::HEAD,
        }
    }
}

pub fn resolve(location: &str, base: Option<&str>) -> Result<Url, Fault> {
    candor_core::address::resolve(location, base, &["http", "https"])
}

/// Refuses a line break, with which a value could add headers of its own.
pub fn header(name: &str, value: &str) -> Result<(HeaderName, HeaderValue), Fault> {
    let parsed = name.parse().ok().zip(HeaderValue::from_bytes(value.as_bytes()).ok());
    parsed.ok_or_else(|| Fault::wrong(format!("the header '{name}' has a character that a header cannot hold")))
}

/// A server that cannot be reached gave no answer. One that is too slow, or hangs up, gave a wrong one.
pub async fn exchange(request: RequestBuilder, timing: &Timing) -> Result<Response, Fault> {
    let (client, request) = request.timeout(timing.deadline).build_split();
    let request = request?;
    let described = format!("{} {}", request.method(), request.url());
    let fault = |error: reqwest::Error| match () {
        () if error.is_connect() => Fault::no_answer(format!("{described} could not connect: {}", cause(&error)))
            .remedy("Start the app, for example with a group's `start`, or check the base URL."),
        () if error.is_timeout() => Fault::wrong(format!("{described} got no whole answer within {timing}")),
        () => Fault::wrong(format!("{described} failed: {}", cause(&error))),
    };
    let mut response = client.execute(request).await.map_err(fault)?;
    let mut body = Vec::new();
    while let Some(chunk) = response.chunk().await.map_err(fault)? {
        body.extend_from_slice(&chunk);
        if body.len() > MAX_RESPONSE_BYTES {
            return Err(Fault::not_attempted(format!(
                "the response to {described} is larger than the limit of 64 MiB"
            )));
        }
    }
    let body = String::from_utf8_lossy(&body).into_owned();
    Ok(Response { request: described, status: response.status(), headers: response.headers().clone(), body })
}

/// From the step's own value, or else from its doc string or table. `declared` is the type that a header gives it.
pub fn body_of(call: &StepCall, declared: Option<&str>) -> Result<Option<Body>, Fault> {
    let bindings = call.context.bindings();
    let fill = |text: &str| fill_known(text, |name| bindings.get(name).cloned());
    // The subject, the method and the location come before it.
    Ok(match (call.step.bound.arguments.get(3), call.step.block.as_deref()) {
        (Some(Argument::Text(value)), _) => Some(Body::inline(value, declared, &bindings)?),
        (_, Some(Block::DocString { content, media_type })) => {
            Some(Body::filled(content, declared.or(media_type.as_deref()), &bindings))
        }
        (_, Some(Block::Table(rows))) => {
            let mut form = form_urlencoded::Serializer::new(String::new());
            for row in rows {
                let [name, value] = &row[..] else {
                    return Err(Fault::wrong("a form's table has two columns: name and value"));
                };
                form.append_pair(name, &fill(value));
            }
            Some(Body { media_type: FORM.to_owned(), text: form.finish() })
        }
        (_, None) => None,
    })
}
