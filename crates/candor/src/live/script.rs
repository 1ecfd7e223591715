//! The steps of a session as Gherkin.

use candor_core::diagnostic::Diagnostic;
use candor_gherkin::Dialect;

use super::{Problems, is_block_line, next_fence};

const NAME: &str = "Live session";

#[derive(Default)]
pub struct Script {
    /// Such as `@hook=seed`. They outlast a reset.
    tags: Vec<String>,
    steps: Vec<Typed>,
    /// The texts of those that were taken, and have not passed since.
    pub(super) unpassed: Vec<String>,
}

/// One step as it was given.
#[derive(Clone)]
pub(super) struct Typed {
    keyword: Option<&'static str>,
    text: String,
    /// The lines of its table or doc string.
    block: Vec<String>,
    only_looks: bool,
}

impl Typed {
    pub fn read_all(text: &str) -> Vec<Self> {
        let (mut steps, mut fence) = (Vec::<Self>::new(), None);
        for line in text.trim_start_matches('\u{feff}').lines() {
            let trimmed = line.trim();
            match steps.last_mut() {
                Some(step) if fence.is_some() || is_block_line(line) => {
                    fence = next_fence(fence, line);
                    step.block.push(line.to_owned());
                }
                _ if trimmed.is_empty() || trimmed.starts_with('#') => {}
                _ => {
                    let keyword = Dialect::english().step_keyword(trimmed).map(|(keyword, _)| keyword);
                    let text = trimmed[keyword.map_or(0, str::len)..].trim_start().to_owned();
                    steps.push(Self { keyword, text, block: Vec::new(), only_looks: false });
                }
            }
        }
        steps
    }
}

impl Script {
    pub fn set_tags(&mut self, tags: Vec<String>) -> Result<(), Problems> {
        if let Some(bad) = tags.iter().find(|tag| !tag.starts_with('@') || tag.contains(char::is_whitespace)) {
            let problem = Diagnostic::error("usage", format!("`{bad}` is not a tag"));
            return Err(vec![problem.suggesting("a tag is one word, such as @hook=seed".to_owned())]);
        }
        self.tags = tags;
        Ok(())
    }

    /// Forgets the latest step, and returns its text.
    pub fn undo(&mut self) -> Option<String> {
        self.steps.pop().map(|step| step.text)
    }

    /// One a line, with keywords.
    pub fn steps(&self) -> String {
        let (mut text, mut phase) = (String::new(), None);
        for step in &self.steps {
            let own = match (step.only_looks, phase) {
                (true, _) => "Then ",
                (false, None) => "Given ",
                (false, Some(_)) => "When ",
            };
            let keyword = step.keyword.unwrap_or(if phase == Some(own) { "And " } else { own });
            phase = Some(own);
            write_step(&mut text, keyword, step);
        }
        text
    }

    pub(super) fn len(&self) -> usize {
        self.steps.len()
    }

    pub(super) fn clear(&mut self) {
        self.steps.clear();
        self.unpassed.clear();
    }

    pub(super) fn keep(&mut self, step: Typed, only_looks: bool) {
        self.unpassed.retain(|text| *text != step.text);
        self.steps.push(Typed { only_looks, ..step });
    }

    pub(super) fn leave_out(&mut self, step: &Typed) {
        self.unpassed.push(step.text.clone());
    }

    /// A whole feature.
    pub(super) fn followed_by(&self, more: &[Typed]) -> String {
        let mut text = self.feature(NAME, NAME);
        more.iter().for_each(|step| write_step(&mut text, step.keyword.unwrap_or("* "), step));
        text
    }

    pub(super) fn feature(&self, feature: &str, scenario: &str) -> String {
        let tags = if self.tags.is_empty() { String::new() } else { self.tags.join(" ") + "\n" };
        format!("Feature: {feature}\n\n{tags}Scenario: {scenario}\n{}", self.steps())
    }
}

fn write_step(text: &mut String, keyword: &str, step: &Typed) {
    text.extend([keyword, &step.text, "\n"]);
    text.extend(step.block.iter().flat_map(|line| [line, "\n"]));
}
