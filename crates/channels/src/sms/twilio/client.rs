//! Twilio's Messages API, as a client.

use std::time::{Duration, SystemTime};

use candor_core::{body::FORM, fault::Fault};
use candor_sys::http;
use jiff::Timestamp;
use reqwest::{Method, StatusCode, header};
use serde::Deserialize;
use tokio::time::Instant;
use url::{Url, form_urlencoded};

use super::Options;
use crate::{excerpt, sms::Text};

const REQUEST_LIMIT: Duration = Duration::from_secs(15);
/// How long a request is repeated while Twilio answers 429.
const PATIENCE: Duration = Duration::from_secs(15);
pub(super) const LONGEST_CALL: Duration = Duration::from_secs(35);
const MAX_PAGES: usize = 100;
/// The codes that blame the `To` number, and so the step, not the account.
const BAD_RECIPIENT: [u32; 2] = [21211, 21610];

pub(super) struct Client {
    http: reqwest::Client,
    /// Of the account's `Messages.json`.
    messages: Url,
    user: String,
    password: String,
}

#[derive(Deserialize)]
pub(super) struct Resource {
    pub sid: String,
    pub to: Option<String>,
    pub body: Option<String>,
    pub direction: String,
    pub status: String,
    pub error_code: Option<u32>,
    date_created: Option<String>,
    date_sent: Option<String>,
}

#[derive(Deserialize)]
struct Page {
    messages: Vec<Resource>,
    next_page_uri: Option<String>,
}

#[derive(Default, Deserialize)]
struct Refusal {
    code: Option<u32>,
    message: Option<String>,
}

struct Answer {
    date: Option<SystemTime>,
    body: String,
}

impl Client {
    pub fn new(options: &Options) -> Result<Self, Fault> {
        let account = options.account_sid.clone().unwrap_or_default();
        let api = options.api_url.as_deref().unwrap_or("https://api.twilio.com");
        let invalid = || Fault::no_answer(format!("`api-url` is not an address: {api}"));
        let mut messages = Url::parse(api).map_err(|_| invalid())?;
        let path = ["2010-04-01", "Accounts", &account, "Messages.json"];
        messages.path_segments_mut().map_err(|()| invalid())?.pop_if_empty().extend(path);
        Ok(Self {
            http: http::client().timeout(REQUEST_LIMIT).build()?,
            messages,
            user: options.api_key.clone().unwrap_or(account),
            password: options.auth_token.clone().unwrap_or_default(),
        })
    }

    /// The time at Twilio, which dates its messages.
    pub async fn clock(&self) -> Result<SystemTime, Fault> {
        let mut url = self.messages.clone();
        url.set_query(Some("PageSize=1"));
        Ok(self.call(Method::GET, url, None).await?.date.unwrap_or_else(SystemTime::now))
    }

    /// Newest first. Twilio promises to filter only by whole days, so the time is checked here.
    pub async fn list(&self, to: Option<&str>, since: SystemTime) -> Result<Vec<Resource>, Fault> {
        let mut url = self.messages.clone();
        let day = Timestamp::try_from(since)?.strftime("%F").to_string();
        url.query_pairs_mut().extend_pairs(to.map(|to| ("To", to))).append_pair("DateSent>", &day);
        let mut found = Vec::new();
        for _ in 0..MAX_PAGES {
            let page: Page = serde_json::from_str(&self.call(Method::GET, url, None).await?.body)
                .map_err(|error| Fault::no_answer(format!("Twilio's list of messages is unreadable: {error}")))?;
            let reaches_back =
                page.messages.iter().any(|it| date(it.date_sent.as_deref()).is_some_and(|sent| sent < since));
            found.extend(page.messages.into_iter().filter(|it| it.created() >= since));
            // The credentials go along, so a link to anywhere else is not followed.
            match page.next_page_uri.filter(|_| !reaches_back).map(|next| self.messages.join(&next)) {
                None => return Ok(found),
                Some(Ok(next)) if next.origin() == self.messages.origin() => url = next,
                Some(_) => return Err(Fault::no_answer("Twilio's link to the next page leads elsewhere")),
            }
        }
        Err(Fault::no_answer(format!("Twilio has more than {MAX_PAGES} pages of messages in that time")))
    }

    pub async fn create(&self, text: &Text<'_>) -> Result<(), Fault> {
        let fields = [("To", text.to), ("From", text.from), ("Body", text.body)];
        let fields = fields.into_iter().chain(text.media.map(|media| ("MediaUrl", media)));
        let form = form_urlencoded::Serializer::new(String::new()).extend_pairs(fields).finish();
        self.call(Method::POST, self.messages.clone(), Some(form)).await.map(drop)
    }

    /// Only a 429 is tried again: it alone says that the request was not processed.
    async fn call(&self, method: Method, url: Url, form: Option<String>) -> Result<Answer, Fault> {
        let unreachable = |error| {
            Fault::no_answer(format!("Twilio cannot be reached: {}", http::cause(&error)))
                .remedy("Check the network, and `api-url` if it is set.")
        };
        let (give_up, mut pause) = (Instant::now() + PATIENCE, Duration::from_millis(100));
        loop {
            let mut request =
                self.http.request(method.clone(), url.clone()).basic_auth(&self.user, Some(&self.password));
            if let Some(form) = &form {
                request = request.header(header::CONTENT_TYPE, FORM).body(form.clone());
            }
            let response = request.send().await.map_err(unreachable)?;
            let header = |name| response.headers().get(name).and_then(|value| value.to_str().ok());
            let wait = header(header::RETRY_AFTER)
                .and_then(|it| it.parse::<u16>().ok())
                .map_or(pause, |it| Duration::from_secs(it.into()));
            let (status, date) = (response.status(), date(header(header::DATE)));
            let body = response.text().await.map_err(unreachable)?;
            if status != StatusCode::TOO_MANY_REQUESTS || Instant::now() + wait > give_up {
                return if status.is_success() { Ok(Answer { date, body }) } else { Err(refusal(status, &body)) };
            }
            tokio::time::sleep(wait).await;
            pause *= 2;
        }
    }
}

impl Resource {
    pub fn created(&self) -> SystemTime {
        date(self.date_created.as_deref().or(self.date_sent.as_deref())).unwrap_or_else(SystemTime::now)
    }
}

fn date(text: Option<&str>) -> Option<SystemTime> {
    jiff::fmt::rfc2822::DateTimeParser::new().parse_timestamp(text?).ok().map(SystemTime::from)
}

fn refusal(status: StatusCode, body: &str) -> Fault {
    let Refusal { code, message } = serde_json::from_str(body).unwrap_or_default();
    let numbered = code.map(|code| format!(" (error {code})")).unwrap_or_default();
    let message = format!("Twilio answered {status}{numbered}: {}", message.unwrap_or_else(|| excerpt(body)));
    match status {
        _ if code.is_some_and(|code| BAD_RECIPIENT.contains(&code)) => Fault::wrong(message),
        StatusCode::UNAUTHORIZED | StatusCode::NOT_FOUND => {
            Fault::no_answer(message).remedy("Check `account-sid` and `auth-token`, and `api-key` if it is set.")
        }
        StatusCode::FORBIDDEN => {
            Fault::no_answer(message).remedy("Use live credentials: test credentials cannot list messages.")
        }
        StatusCode::TOO_MANY_REQUESTS => {
            Fault::no_answer(message).remedy("Lower `max-parallel`, or raise the interface's `interval-ms`.")
        }
        _ => Fault::no_answer(message),
    }
}
