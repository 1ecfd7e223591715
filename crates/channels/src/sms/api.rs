//! The part of Twilio's Messages API that `sms-mock` speaks: send, list and fetch.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex},
};

use axum::{
    Router,
    body::Bytes,
    extract::{Path, RawQuery, Request, State},
    http::{StatusCode, header},
    middleware::{Next, from_fn_with_state},
    response::{IntoResponse, Response},
    routing::get,
};
use base64::{Engine, engine::general_purpose::STANDARD};
use jiff::Timestamp;
use serde_json::{Value, json};
use tokio::net::TcpListener;
use url::form_urlencoded;

use super::{Text, plain_number};
use crate::{inbox::Message, lock, store::Store};

const MAX_BODY_CHARACTERS: usize = 1600;
/// For messages that no request of the app's has named an account for.
pub(super) const DEFAULT_ACCOUNT: &str = "AC00000000000000000000000000000000";

pub(super) struct Account {
    pub store: Store,
    pub auth_token: Option<String>,
    /// As the API shows them, oldest first, each with its day.
    resources: Mutex<Vec<(String, Value)>>,
}

pub(super) async fn serve(listener: TcpListener, account: Arc<Account>) {
    let router = Router::new()
        .route("/2010-04-01/Accounts/{account}/Messages.json", get(list).post(send))
        .route("/2010-04-01/Accounts/{account}/Messages/{file}", get(fetch))
        .fallback(async || not_found())
        .layer(from_fn_with_state(account.clone(), authenticate))
        .with_state(account);
    let _ = axum::serve(listener, router).await;
}

impl Account {
    pub fn new(auth_token: Option<String>) -> Self {
        Self { store: Store::default(), auth_token, resources: Mutex::default() }
    }

    /// Returns the message as the API shows it.
    pub fn record(&self, account: &str, text: &Text<'_>, direction: &str) -> Value {
        let now = Timestamp::now();
        let date = now.strftime("%a, %d %b %Y %H:%M:%S +0000").to_string();
        let mut resources = lock(&self.resources);
        let sid = format!("{}{:032x}", if text.media.is_some() { "MM" } else { "SM" }, resources.len() + 1);
        let resource = json!({
            "sid": sid, "account_sid": account, "api_version": "2010-04-01",
            "from": text.from, "to": text.to, "body": text.body,
            "direction": direction, "status": if direction == "inbound" { "received" } else { "delivered" },
            "date_created": date, "date_sent": date, "date_updated": date,
            "num_segments": text.body.chars().count().div_ceil(160).max(1).to_string(),
            "num_media": usize::from(text.media.is_some()).to_string(),
            "price": null, "error_code": null, "error_message": null,
            "uri": format!("/2010-04-01/Accounts/{account}/Messages/{sid}.json"),
        });
        resources.push((now.strftime("%F").to_string(), resource.clone()));
        let (to, texts) = (vec![text.to.to_owned()], vec![text.body.to_owned()]);
        self.store.add(Message { id: sid, to, at: now.into(), subject: String::new(), texts, lost: None });
        resource
    }
}

async fn authenticate(State(account): State<Arc<Account>>, request: Request, next: Next) -> Response {
    let authorization = request.headers().get(header::AUTHORIZATION).cloned();
    let password = || {
        let encoded = authorization.as_ref()?.to_str().ok()?.strip_prefix("Basic ")?;
        Some(String::from_utf8(STANDARD.decode(encoded).ok()?).ok()?.split_once(':')?.1.to_owned())
    };
    match (password(), &account.auth_token) {
        (Some(given), Some(token)) if given == *token => next.run(request).await,
        (Some(_), None) => next.run(request).await,
        _ => refusal(StatusCode::UNAUTHORIZED, 20003, "Authentication failed"),
    }
}

async fn send(State(account): State<Arc<Account>>, Path(sid): Path<String>, form: Bytes) -> Response {
    let form: HashMap<_, _> = form_urlencoded::parse(&form).filter(|(_, value)| !value.is_empty()).collect();
    let field = |name: &str| form.get(name).map(|value| &**value);
    let invalid = |code, message: &str| refusal(StatusCode::BAD_REQUEST, code, message);
    let Some(to) = field("To").map(plain_number) else { return invalid(21604, "The To number is missing") };
    if !is_international(to.strip_prefix("whatsapp:").unwrap_or(&to)) {
        return invalid(21211, &format!("The To number {to} is not in E.164 form"));
    }
    let Some(from) = field("From").or(field("MessagingServiceSid")) else {
        return invalid(21603, "From or MessagingServiceSid is missing");
    };
    let (body, media) = (field("Body").unwrap_or_default(), field("MediaUrl"));
    if body.is_empty() && media.or(field("ContentSid")).is_none() {
        return invalid(21619, "Body, MediaUrl or ContentSid is missing");
    }
    if body.chars().count() > MAX_BODY_CHARACTERS {
        return invalid(21617, "The body is longer than 1600 characters");
    }
    let mut resource = account.record(&sid, &Text { from, to: &to, body, media }, "outbound-api");
    (resource["status"], resource["date_sent"]) = ("queued".into(), Value::Null);
    reply(StatusCode::CREATED, &resource)
}

async fn fetch(State(account): State<Arc<Account>>, Path((_, file)): Path<(String, String)>) -> Response {
    let resources = lock(&account.resources);
    let found =
        file.strip_suffix(".json").and_then(|sid| resources.iter().rfind(|(_, resource)| resource["sid"] == sid));
    found.map_or_else(not_found, |(_, resource)| reply(StatusCode::OK, resource))
}

/// Newest first. A page token is the position to go on from, so new messages do not shift the pages.
async fn list(State(account): State<Arc<Account>>, Path(sid): Path<String>, RawQuery(query): RawQuery) -> Response {
    let query = query.unwrap_or_default();
    let asked: HashMap<_, _> = form_urlencoded::parse(query.as_bytes()).collect();
    let number = |name: &str| asked.get(name).and_then(|value| value.parse::<usize>().ok());
    let (page, size) = (number("Page").unwrap_or(0), number("PageSize").unwrap_or(50).clamp(1, 1000));
    let fits = |(day, resource): &(String, Value)| {
        asked.iter().all(|(name, value)| match (&**name, value.get(..day.len()).unwrap_or(value)) {
            ("To", _) => resource["to"] == **value,
            ("From", _) => resource["from"] == **value,
            ("DateSent", asked) => **day == *asked,
            ("DateSent>", asked) => **day >= *asked,
            ("DateSent<", asked) => **day <= *asked,
            _ => true,
        })
    };
    let resources = lock(&account.resources);
    let older = resources.iter().enumerate().take(number("PageToken").unwrap_or(usize::MAX));
    let mut found = older.rev().filter(|(_, resource)| fits(resource));
    let messages: Vec<&Value> = found.by_ref().take(size).map(|(_, (_, resource))| resource).collect();
    let link = |page: usize, token: Option<usize>| {
        let mut query = form_urlencoded::Serializer::new(String::new());
        query.extend_pairs(asked.iter().filter(|(name, _)| !matches!(&***name, "Page" | "PageToken")));
        query.append_pair("Page", &page.to_string()).extend_pairs(token.map(|token| ("PageToken", token.to_string())));
        format!("/2010-04-01/Accounts/{sid}/Messages.json?{}", query.finish())
    };
    let start = page.saturating_mul(size);
    let body = json!({
        "messages": messages, "page": page, "page_size": size,
        "start": start, "end": start.saturating_add(messages.len().saturating_sub(1)),
        "uri": link(page, number("PageToken")), "first_page_uri": link(0, None), "previous_page_uri": null,
        "next_page_uri": found.next().map(|(position, _)| link(page.saturating_add(1), Some(position + 1))),
    });
    reply(StatusCode::OK, &body)
}

fn is_international(number: &str) -> bool {
    number
        .strip_prefix('+')
        .is_some_and(|digits| (2..=15).contains(&digits.len()) && digits.bytes().all(|b| b.is_ascii_digit()))
}

fn not_found() -> Response {
    refusal(StatusCode::NOT_FOUND, 20404, "sms-mock has no such resource")
}

fn refusal(status: StatusCode, code: u32, message: &str) -> Response {
    let more_info = format!("https://www.twilio.com/docs/errors/{code}");
    reply(status, &json!({ "status": status.as_u16(), "code": code, "message": message, "more_info": more_info }))
}

fn reply(status: StatusCode, body: &Value) -> Response {
    (status, [(header::CONTENT_TYPE, "application/json")], body.to_string()).into_response()
}
