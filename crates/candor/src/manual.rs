//! The manual, built into the binary. `docs` and `README.md` in this crate are links, which packaging follows.

use std::sync::LazyLock;

use candor_core::diagnostic::{Diagnostic, nearest};
use include_dir::{Dir, include_dir};
use serde::Serialize;

static DOCS: Dir = include_dir!("$CARGO_MANIFEST_DIR/docs");
const README: &str = include_str!("../README.md");
const MAX_SUGGESTIONS: usize = 4;

/// In the order of the README's table, which also says what each covers.
pub static PAGES: LazyLock<Vec<Page>> = LazyLock::new(|| {
    let pages = DOCS.files().filter_map(|file| {
        let topic = file.path().to_str()?.strip_suffix(".md")?;
        let row = README.split_once(&format!("](docs/{topic}.md) | "));
        let covers = row.and_then(|(_, rest)| rest.split(" |").next()).unwrap_or_default();
        Some((row.map_or(usize::MAX, |(before, _)| before.len()), Page { topic, covers, text: file.contents_utf8()? }))
    });
    let mut pages: Vec<_> = pages.collect();
    pages.sort_by_key(|(position, _)| *position);
    pages.into_iter().map(|(_, page)| page).collect()
});

#[derive(Serialize)]
pub struct Page {
    pub topic: &'static str,
    pub covers: &'static str,
    /// Markdown.
    #[serde(skip)]
    pub text: &'static str,
}

/// A line for each page.
pub fn contents() -> String {
    let width = PAGES.iter().map(|page| page.topic.len()).max().unwrap_or_default();
    PAGES.iter().map(|page| format!("{:width$}  {}\n", page.topic, page.covers)).collect()
}

/// Also takes a topic as a link writes it, such as `web.md#negation`.
pub fn find(topic: &str) -> Result<&'static Page, Box<Diagnostic>> {
    let lower = topic.trim().to_lowercase();
    let name = lower.split('#').next().unwrap_or_default().trim_start_matches("docs/").trim_end_matches(".md");
    PAGES.iter().find(|page| page.topic == name.replace(' ', "-")).ok_or_else(|| {
        let problem = Diagnostic::error("unknown-topic", format!("the manual has no page called `{topic}`"));
        Box::new(problem.suggesting(advice(name)))
    })
}

fn advice(words: &str) -> String {
    if let Some(near) = nearest(words, PAGES.iter().map(|page| page.topic)) {
        return format!("did you mean `{near}`?");
    }
    let mentions = PAGES.iter().map(|page| (page.text.to_lowercase().matches(words).count(), page.topic));
    let mut mentions: Vec<_> = mentions.filter(|(count, _)| *count > 0 && !words.is_empty()).collect();
    mentions.sort_by_key(|(count, _)| std::cmp::Reverse(*count));
    let topics: Vec<_> = mentions.iter().take(MAX_SUGGESTIONS).map(|(_, topic)| *topic).collect();
    if topics.is_empty() {
        return "`candor docs` lists the pages".to_owned();
    }
    format!("these pages mention it: {}", topics.join(", "))
}
