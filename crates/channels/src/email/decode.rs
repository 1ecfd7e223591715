//! From an email as it was sent to what a reader gets out of it.

use std::{
    sync::{
        LazyLock,
        atomic::{AtomicU64, Ordering},
    },
    time::SystemTime,
};

use mail_parser::{MessageParser, PartType, decoders::html::html_to_text};
use regex::Regex;

use crate::inbox::Message;

static LINK: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?i-u:<a\s)[^>]*?(?i-u:href)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]+))"#).expect("a valid regex")
});

/// The texts are its plain parts, then each HTML part without its markup, and that part's links, one a line.
pub(super) fn decode(raw: &[u8], recipients: Vec<String>) -> Message {
    static COUNT: AtomicU64 = AtomicU64::new(0);
    let email = MessageParser::new().parse(raw).unwrap_or_default();
    let plain = email.text_bodies().filter_map(|part| match &part.body {
        PartType::Text(text) => Some(text.replace("\r\n", "\n")),
        _ => None,
    });
    let html = email.html_bodies().flat_map(|part| match &part.body {
        PartType::Html(html) => vec![html_to_text(html), links(html)],
        _ => Vec::new(),
    });
    Message {
        id: COUNT.fetch_add(1, Ordering::Relaxed).to_string(),
        to: recipients,
        at: SystemTime::now(),
        subject: email.subject().unwrap_or_default().to_owned(),
        texts: plain.chain(html).collect(),
        lost: None,
    }
}

fn links(html: &str) -> String {
    let addresses = LINK.captures_iter(html).filter_map(|found| found.iter().skip(1).flatten().next());
    // Only a whole entity is decoded: templates often leave a bare `&` in an address.
    let decoded = |address: &str| {
        static ENTITY: LazyLock<Regex> = LazyLock::new(|| Regex::new("&#?[a-zA-Z0-9]+;").expect("a valid regex"));
        ENTITY.replace_all(address, |entity: &regex::Captures| html_to_text(&entity[0])).into_owned()
    };
    addresses.map(|address| decoded(address.as_str()) + "\n").collect()
}
