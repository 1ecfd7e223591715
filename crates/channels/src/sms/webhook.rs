//! How `sms-mock` hands a subject's message to the app: as Twilio calls a webhook, with the reply read as TwiML.

use std::{collections::BTreeMap, sync::Arc};

use base64::{Engine, engine::general_purpose::STANDARD};

use candor_core::{
    body::FORM,
    fault::Fault,
    ports::{StepCall, async_trait},
};
use candor_sys::http;
use ring::hmac;
use url::form_urlencoded;

use super::{
    Carrier, Text,
    api::{Account, DEFAULT_ACCOUNT},
    plain_number,
};
use crate::{excerpt, http::request};

pub(super) struct Webhook {
    pub account: Arc<Account>,
    /// Without one, the app has to list its messages.
    pub address: Option<String>,
    pub base_url: Option<String>,
}

#[async_trait]
impl Carrier for Webhook {
    async fn send(&self, text: &Text<'_>, call: &StepCall) -> Result<(), Fault> {
        let resource = self.account.record(DEFAULT_ACCOUNT, text, "inbound");
        let Some(address) = &self.address else { return Ok(()) };
        let url = request::resolve(address, self.base_url.as_deref())?;
        let field = |name: &str| resource[name].as_str().unwrap_or_default();
        let mut form = BTreeMap::from([
            ("AccountSid", DEFAULT_ACCOUNT),
            ("ApiVersion", field("api_version")),
            ("Body", text.body),
            ("From", text.from),
            ("MessageSid", field("sid")),
            ("NumMedia", field("num_media")),
            ("NumSegments", field("num_segments")),
            ("SmsSid", field("sid")),
            ("SmsStatus", "received"),
            ("To", text.to),
        ]);
        form.extend(text.media.map(|media| ("MediaUrl0", media)));
        let mut post = http::client().no_proxy().build()?.post(url.clone()).header("content-type", FORM);
        if let Some(token) = &self.account.auth_token {
            post = post.header("x-twilio-signature", signature(token, url.as_str(), &form));
        }
        let body = form_urlencoded::Serializer::new(String::new()).extend_pairs(&form).finish();
        let response = request::exchange(post.body(body), &call.timing).await?;
        if !response.status.is_success() {
            return Err(
                Fault::wrong(format!("the webhook {url} answered {}", response.status)).actual(excerpt(&response.body))
            );
        }
        for (to, body) in replies(&response.body) {
            let reply = Text { from: text.to, to: to.as_deref().unwrap_or(text.from), body: &body, media: None };
            self.account.record(DEFAULT_ACCOUNT, &reply, "outbound-reply");
        }
        Ok(())
    }
}

/// Twilio signs the address followed by each field's name and value, in the order of their names.
fn signature(token: &str, url: &str, form: &BTreeMap<&str, &str>) -> String {
    let signed: String = [url].into_iter().chain(form.iter().flat_map(|(name, value)| [*name, *value])).collect();
    STANDARD
        .encode(hmac::sign(&hmac::Key::new(hmac::HMAC_SHA1_FOR_LEGACY_USE_ONLY, token.as_bytes()), signed.as_bytes()))
}

/// Of each `<Message>`, its `to` and its text: its own, or that of its `<Body>`.
fn replies(twiml: &str) -> Vec<(Option<String>, String)> {
    let Ok(document) = roxmltree::Document::parse(twiml.trim_start()) else { return Vec::new() };
    let messages = document.root_element().children().filter(|node| node.has_tag_name("Message"));
    let body = |message: roxmltree::Node| {
        let holder = message.children().find(|node| node.has_tag_name("Body")).unwrap_or(message);
        (message.attribute("to").map(plain_number), holder.text().unwrap_or_default().trim().to_owned())
    };
    messages.map(body).collect()
}
