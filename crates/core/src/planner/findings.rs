//! Collects diagnostics: each once, at the level that the project gives its kind.

use std::{collections::HashSet, sync::Arc};

use indexmap::IndexMap;

use crate::{
    config::{LintLevel, Places},
    diagnostic::{Diagnostic, Place, Severity},
    phrase::Flaw,
};

/// The errors that `[lints]` can lower to warnings.
const LINTS: [&str; 12] = [
    "empty-outline",
    "empty-scenario",
    "missing-colon",
    "quoted-binding",
    "step-in-description",
    "unclosed-row",
    "unknown-binding",
    "unknown-object",
    "unknown-placeholder",
    "unknown-subject",
    "unknown-tag",
    "unknown-verb",
];

/// The warnings that `[lints]` can raise to errors.
const WARNINGS: [&str; 1] = ["unused-binding"];

/// These have one cause, however many steps meet it.
const TOLD_ONCE: [&str; 3] = ["missing-interface", "no-base-url", "shadowed-step"];

pub struct Findings<'a> {
    levels: &'a IndexMap<String, LintLevel>,
    diagnostics: Vec<Diagnostic>,
    seen: HashSet<Key>,
}

#[derive(PartialEq, Eq, Hash)]
enum Key {
    /// The rows of an outline, and the scenarios that share a background, meet at one place.
    Place(Arc<str>, u32, u32, String),
    Message(Option<Arc<str>>, Option<u32>, String),
}

/// A stretch of one line. Columns count characters, from 1.
#[derive(Clone, Copy)]
pub struct Site<'a> {
    pub file: &'a Arc<str>,
    pub line: u32,
    pub column: u32,
    pub text: &'a str,
}

impl<'a> Findings<'a> {
    pub fn new(levels: &'a IndexMap<String, LintLevel>) -> Self {
        Self { levels, diagnostics: Vec::new(), seen: HashSet::new() }
    }

    pub fn severity(&self, code: &str) -> Severity {
        match self.levels.get(code).filter(|_| LINTS.contains(&code) || WARNINGS.contains(&code)) {
            Some(LintLevel::Warn) => Severity::Warning,
            None if WARNINGS.contains(&code) => Severity::Warning,
            None if code == "shadowed-step" => Severity::Note,
            _ => Severity::Error,
        }
    }

    pub fn add(&mut self, diagnostic: Diagnostic) {
        let Diagnostic { file, line, column, code, message, .. } = &diagnostic;
        let key = match (file, line, column) {
            _ if TOLD_ONCE.contains(&code.as_str()) => Key::Message(None, None, message.clone()),
            (Some(file), Some(line), Some(column)) => Key::Place(file.clone(), *line, *column, code.clone()),
            _ => Key::Message(file.clone(), *line, message.clone()),
        };
        if self.seen.insert(key) {
            self.diagnostics.push(diagnostic);
        }
    }

    pub fn at(&mut self, place: Option<&Place>, flaw: Flaw) {
        self.add(self.diagnostic(flaw).at(place));
    }

    /// Points at the flaw's culprit where the site shows it. Gives the diagnostic, unless it was reported before.
    pub fn within(&mut self, site: Site, flaw: Flaw) -> Option<&mut Diagnostic> {
        let (before, culprit) = match locate(site.text, &flaw.culprit) {
            Some(at) => (&site.text[..at], flaw.culprit.as_str()),
            None => ("", site.text),
        };
        let (column, length) = (site.column + before.chars().count() as u32, culprit.chars().count() as u32);
        let diagnostic = self.diagnostic(flaw).at(&Place { file: site.file.clone(), line: site.line });
        let count = self.diagnostics.len();
        self.add(Diagnostic { column: Some(column), length: Some(length), ..diagnostic });
        self.diagnostics.get_mut(count)
    }

    pub fn check_levels(&mut self, places: &Places) {
        let known = || LINTS.into_iter().chain(WARNINGS);
        for code in self.levels.keys().filter(|code| known().all(|known| known != *code)) {
            self.at(places.of(&["lints", code]), Flaw::unknown("unknown-lint", "lint", code, known()));
        }
    }

    pub fn check_unique<'n>(
        &mut self,
        code: &'static str,
        complaint: &str,
        names: impl Iterator<Item = (&'n str, Option<&'n Place>)>,
    ) {
        let mut first = std::collections::HashMap::new();
        for (name, place) in names {
            match first.get(name) {
                None => drop(first.insert(name, place)),
                Some(&first) => {
                    let flaw = Flaw::new(code, format!("{complaint} `{name}`")).advising("rename one of them");
                    self.at(place, flaw.see("the first is here", first));
                }
            }
        }
    }

    /// By file, in the order in which the files were met, then by line.
    pub fn finish(mut self) -> Vec<Diagnostic> {
        let files: indexmap::IndexSet<_> = self.diagnostics.iter().map(|diagnostic| diagnostic.file.clone()).collect();
        self.diagnostics.sort_by_cached_key(|found| (files.get_index_of(&found.file), found.line, found.column));
        self.diagnostics
    }

    fn diagnostic(&self, flaw: Flaw) -> Diagnostic {
        let diagnostic = Diagnostic::new(self.severity(flaw.code), flaw.code, flaw.message);
        Diagnostic { related: flaw.related, ..diagnostic.suggesting(flaw.suggestion) }
    }
}

/// The first place where `culprit` is not part of a longer word.
fn locate(text: &str, culprit: &str) -> Option<usize> {
    let stands_alone = |&at: &usize| {
        !text[..at].ends_with(char::is_alphanumeric) && !text[at + culprit.len()..].starts_with(char::is_alphanumeric)
    };
    if culprit.is_empty() {
        return None;
    }
    text.match_indices(culprit).map(|(at, _)| at).find(stands_alone).or_else(|| text.find(culprit))
}
