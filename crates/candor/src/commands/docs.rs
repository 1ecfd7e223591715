//! `candor docs`: the manual, offline.

use candor_core::verdict::Verdict;
use serde_json::json;

use crate::{cli::Invocation, manual};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  candor docs                   List the pages
  candor docs getting-started   Print one, as Markdown
  candor docs cookie            Find the pages that mention a word")]
pub struct Arguments {
    /// The page to print
    topic: Vec<String>,
}

pub fn run(arguments: &Arguments, invocation: &Invocation) -> u8 {
    let output = invocation.output;
    if arguments.topic.is_empty() {
        let text = format!("{}\n`candor docs TOPIC` prints a page.\n", manual::contents());
        return output.finish(Verdict::Passed, &[], &text, json!({ "pages": *manual::PAGES }));
    }
    match manual::find(&arguments.topic.join(" ")) {
        Ok(page) => output.finish(Verdict::Passed, &[], page.text, json!({ "topic": page.topic, "text": page.text })),
        Err(problem) => output.refuse(&[*problem]),
    }
}
