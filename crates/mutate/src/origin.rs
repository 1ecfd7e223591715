//! A file that mutants are shown in: it gives them their ids, places and diffs.

use std::{collections::BTreeMap, hash::Hasher, sync::Arc};

use candor_core::{
    mutation::result::{Diff, Edit, Mutant},
    result::Source,
};
use fnv::FnvHasher;
use oxc_span::Span;

use crate::{
    Refusal, Rewritten,
    find::{self, Dialect, Unreadable},
    lines::Lines,
    site::{Change, Site},
};

const CONTEXT_BYTES: usize = 100;
const DIFF_BYTES: usize = 400;
const DIFF_LINES: usize = 6;

pub struct Origin {
    pub file: Arc<str>,
    pub text: Arc<str>,
    pub lines: Lines,
    mutants: BTreeMap<(usize, String), Mutant>,
}

/// A script within a file, which may be the whole of it.
#[derive(Clone, Copy)]
pub struct Part {
    pub span: Span,
    /// What the ids of its mutants are derived from.
    pub identity: u64,
}

impl Origin {
    pub fn new(file: &str, text: &str) -> Self {
        Self { file: file.into(), text: text.into(), lines: Lines::new(text), mutants: BTreeMap::new() }
    }

    pub fn whole(&self) -> Part {
        Part { span: Span::new(0, self.text.len() as u32), identity: hash(&[self.file.as_bytes()]) }
    }

    /// Their offsets count from the start of the part.
    pub fn sites(&self, part: Part, dialect: Dialect) -> Result<Vec<Site>, Refusal> {
        find::sites(part.span.source_text(&self.text), dialect).map_err(|Unreadable(reason, offset)| {
            let line = offset.map(|offset| format!(" (line {})", self.lines.position(part.span.start + offset).0 + 1));
            Refusal::unreadable(reason + &line.unwrap_or_default())
        })
    }

    /// Makes a mutant of a change, and returns its id.
    pub fn admit(&mut self, part: Part, change: &Change) -> String {
        let Change { operator, span, replacement, .. } = change;
        let parts = [&part.identity.to_le_bytes()[..], &span.start.to_le_bytes(), &span.end.to_le_bytes()];
        let hash = hash(&[&parts.concat(), operator.name().as_bytes(), replacement.as_bytes()]);
        // Few enough bits for a JavaScript number.
        let id = format!("{:012x}", (hash ^ (hash >> 48)) & 0xffff_ffff_ffff);
        let edit = self.edit(Span::sized(part.span.start + span.start, span.size()), replacement);
        let (description, key) = (change.description.clone(), (edit.start, id.clone()));
        self.mutants.insert(key, Mutant { id: id.clone(), operator: *operator, description, edit: Some(edit) });
        id
    }

    pub fn report_to(self, rewritten: &mut Rewritten) {
        if !self.mutants.is_empty() {
            rewritten.mutants.extend(self.mutants.into_values());
            rewritten.sources.push(Source { file: self.file, text: self.text });
        }
    }

    fn edit(&self, span: Span, replacement: &str) -> Edit {
        let (start, end) = (span.start as usize, span.end as usize);
        let (before, after) = (&self.text[..start], &self.text[end..]);
        let replacement = parted(before, replacement, after);
        let ((line, column), (end_line, end_column)) = (self.lines.position(span.start), self.lines.position(span.end));
        let diff = Diff {
            before: line_before(before),
            removed: shortened(&self.text[start..end]),
            added: shortened(&replacement),
            after: line_after(after),
        };
        let [line, column, end_line, end_column] = [line, column, end_line, end_column].map(|it| it + 1);
        Edit { file: self.file.clone(), line, column, end_line, end_column, start, end, replacement, diff }
    }
}

pub fn hash(parts: &[&[u8]]) -> u64 {
    let mut hasher = FnvHasher::default();
    parts.iter().for_each(|part| hasher.write(part));
    hasher.finish()
}

/// With a space on a side where it would otherwise make one token with its neighbour.
fn parted(before: &str, replacement: &str, after: &str) -> String {
    let is_word = |c: char| c.is_alphanumeric() || c == '_' || c == '$';
    let gap = |left: &str, right: &str| match (left.chars().next_back(), right.chars().next()) {
        (Some(a), Some(b)) if (is_word(a) && is_word(b)) || (a == b && "+-/".contains(a)) => " ",
        _ => "",
    };
    match replacement {
        "" => gap(before, after).to_owned(),
        _ => [gap(before, replacement), replacement, gap(replacement, after)].concat(),
    }
}

fn line_before(text: &str) -> String {
    let near = &text[text.ceil_char_boundary(text.len().saturating_sub(CONTEXT_BYTES))..];
    match near.rsplit_once(['\n', '\r']) {
        Some((_, line)) => line.to_owned(),
        None if near.len() < text.len() => format!("…{near}"),
        None => near.trim_start_matches('\u{feff}').to_owned(),
    }
}

fn line_after(text: &str) -> String {
    let near = &text[..text.floor_char_boundary(CONTEXT_BYTES)];
    match near.split_once(['\n', '\r']) {
        Some((line, _)) => line.to_owned(),
        None if near.len() < text.len() => format!("{near}…"),
        None => near.to_owned(),
    }
}

fn shortened(text: &str) -> String {
    let near = &text[..text.floor_char_boundary(DIFF_BYTES)];
    let kept = near.match_indices('\n').nth(DIFF_LINES - 1).map_or(near, |(end, _)| &near[..end]);
    // What is left of a secret is masked only right beside the mark.
    let gap = if kept.len() < near.len() { " " } else { "" };
    kept.replace('\r', "") + gap + if kept.len() < text.len() { "…" } else { "" }
}
