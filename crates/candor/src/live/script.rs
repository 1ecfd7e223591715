//! The steps of a session as Gherkin.

use std::{
    collections::BTreeMap,
    fs::{self, File},
    io::{self, Write},
    path::Path,
};

use candor_core::diagnostic::Diagnostic;
use candor_gherkin::Dialect;

use super::{Desk, Problems};

const FENCES: [&str; 2] = ["\"\"\"", "```"];
const NAME: &str = "Live session";

#[derive(Default)]
pub struct Script {
    /// Such as `@hook=seed`. They outlast a reset.
    tags: Vec<String>,
    steps: Vec<Typed>,
    /// The texts of those that were taken, and have not passed since.
    unpassed: Vec<String>,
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

/// Whether the line begins a table's row or a doc string.
pub fn is_block_line(line: &str) -> bool {
    line.trim_start().starts_with('|') || fence_of(line).is_some()
}

/// Whether the text ends inside one.
pub fn is_in_doc_string(text: &str) -> bool {
    text.lines().fold(None, next_fence).is_some()
}

fn fence_of(line: &str) -> Option<&'static str> {
    FENCES.into_iter().find(|fence| line.trim_start().starts_with(fence))
}

/// The mark of the doc string that is open after this line.
pub fn next_fence(open: Option<&'static str>, line: &str) -> Option<&'static str> {
    match open {
        Some(_) if fence_of(line) == open => None,
        _ => open.or(fence_of(line)),
    }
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

    fn feature(&self, feature: &str, scenario: &str) -> String {
        let tags = if self.tags.is_empty() { String::new() } else { self.tags.join(" ") + "\n" };
        format!("Feature: {feature}\n\n{tags}Scenario: {scenario}\n{}", self.steps())
    }
}

fn write_step(text: &mut String, keyword: &str, step: &Typed) {
    text.extend([keyword, &step.text, "\n"]);
    text.extend(step.block.iter().flat_map(|line| [line, "\n"]));
}

impl Desk {
    /// Writes the steps that passed to a new feature file, and returns its text.
    pub fn save(&mut self, path: &Path, name: Option<&str>) -> Result<String, Problems> {
        // A value may have been declared a secret since it was typed.
        let on_disk = self.read_project().ok().map(|project| project.secrets);
        let refuse = |code, message: String| self.masker.mask(vec![Diagnostic::error(code, message)]);
        let stem = path.file_stem().filter(|_| path.extension().is_some_and(|it| it == "feature"));
        let stem = stem.ok_or_else(|| refuse("usage", format!("{} does not end in .feature", path.display())))?;
        if self.script.steps.is_empty() {
            return Err(refuse("usage", "no step has passed yet, so there is nothing to save".to_owned()));
        }
        let one_line = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
        let feature = one_line(&stem.to_string_lossy().replace(['-', '_'], " "));
        let mut text = self.script.feature(&feature, &name.map_or_else(|| feature.clone(), one_line));
        if let Some(secrets) = on_disk.as_ref().or(self.loaded.as_ref().map(|it| &it.prepared.project.secrets)) {
            text = with_secrets_named(text, secrets);
        }
        if let Some(line) = text.lines().find(|line| self.masker.mask_text(line) != **line) {
            return Err(refuse("secret-in-step", format!("a secret is spelt out, and would be saved: {line}")));
        }
        let text = candor_gherkin::format(&text).unwrap_or(text);
        create(path, text.as_bytes())?;
        if !self.script.unpassed.is_empty() {
            let message = "steps that did not pass are left out, so the scenario may check less than you meant";
            self.untold
                .push(Diagnostic::warning("steps-left-out", message).suggesting(self.script.unpassed.join("\n")));
        }
        Ok(text)
    }
}

/// Makes a new file, and its folder. It never replaces one.
pub fn create(path: &Path, content: &[u8]) -> Result<(), Problems> {
    let folder = path.parent().map_or(Ok(()), fs::create_dir_all);
    folder.and_then(|()| File::create_new(path)?.write_all(content)).map_err(|error| {
        let problem = Diagnostic::error("unwritable", format!("cannot write {}: {error}", path.display()));
        let exists = error.kind() == io::ErrorKind::AlreadyExists;
        vec![problem.suggesting(exists.then(|| "nothing is overwritten: give another name".to_owned()))]
    })
}

/// A value that is a secret becomes the binding of that secret.
fn with_secrets_named(text: String, secrets: &BTreeMap<String, String>) -> String {
    let spellings = secrets.iter().flat_map(|(name, value)| ['\'', '"'].map(|mark| (name, value, mark)));
    let mut fence = None;
    let lines = text.lines().map(|line| {
        let is_step = fence.is_none() && !is_block_line(line);
        fence = next_fence(fence, line);
        let named = spellings.clone().filter(|_| is_step).fold(line.to_owned(), |line, (name, value, mark)| {
            line.replace(&format!(" {mark}{value}{mark}"), &format!(" {{{name}}}"))
        });
        named + "\n"
    });
    lines.collect()
}
