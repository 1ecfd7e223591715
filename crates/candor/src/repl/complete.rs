//! What may come next in a step: the words of a pattern, an actor, or an element of the page.

use candor_core::first_person;
use candor_engine::Halt;
use candor_gherkin::Dialect;
use candor_report::harmless_lines;

use super::entry::COMMANDS;
use crate::live::Desk;

/// Trying every place where each slot could end is only quick for a line that a person typed.
const LONGEST_LINE: usize = 400;
const MOST_TRIES: usize = 200_000;

#[derive(Default)]
pub struct Words {
    patterns: Vec<Vec<Part>>,
    subjects: Vec<String>,
    elements: Vec<String>,
    locations: Vec<String>,
}

enum Part {
    Literal(String),
    /// By its name.
    Slot(String),
}

/// Each replaces the text from its offset on.
type Found = Vec<(usize, String)>;

struct Search<'a> {
    words: &'a Words,
    typed: &'a str,
    found: Found,
    tries: usize,
}

impl Words {
    pub async fn of(desk: &mut Desk, halt: &Halt) -> Self {
        let outline = desk.outline(None, None, halt).await.unwrap_or_default();
        let mut subjects = desk.actors();
        let Ok(prepared) = desk.refresh().await else { return Self::default() };
        let config = &prepared.project.config;
        let is_usable = |kind: &String| {
            kind == candor_web::INTERFACE_TYPE
                || config.interfaces.iter().any(|(name, it)| it.interface_type.as_ref().unwrap_or(name) == kind)
        };
        let steps = prepared.registry.declarations().steps.iter();
        let steps = steps.filter(|step| step.regex_flags.is_none() && step.interface.as_ref().is_none_or(is_usable));
        let macros = config.macros.iter().map(|it| it.step.replacen("{who}", "{subject}", 1));
        subjects.extend(config.subjects.iter().flat_map(|(kind, it)| match it.instances.as_slice() {
            [] => vec![kind.clone()],
            names => names.to_vec(),
        }));
        subjects.extend(config.subjects.is_empty().then(|| "I".to_owned()));
        Self {
            patterns: steps.map(|step| step.pattern.clone()).chain(macros).map(|pattern| parts(&pattern)).collect(),
            subjects,
            elements: outline.elements().map(harmless_lines).collect(),
            locations: config.intents.iter().filter(|it| it.1.location.is_some()).map(|it| it.0.clone()).collect(),
        }
    }

    pub fn complete(&self, typed: &str) -> Found {
        let mut search = Search { words: self, typed, found: Vec::new(), tries: 0 };
        if typed.starts_with(".look ") {
            search.offer(".look ".len(), &self.elements, "");
        } else if typed.starts_with('.') {
            search.offer(0, &COMMANDS.map(|(name, ..)| name.to_owned()), " ");
        } else if typed.len() <= LONGEST_LINE {
            let start = Dialect::english().step_keyword(typed).map_or(0, |(keyword, _)| keyword.len());
            let interface = typed[start..].strip_prefix('[').and_then(|rest| rest.find("] ")).map_or(0, |end| end + 3);
            self.patterns.iter().for_each(|pattern| search.follow(pattern, start + interface, false));
        }
        search.found
    }
}

impl Search<'_> {
    fn follow(&mut self, pattern: &[Part], at: usize, after_i: bool) {
        let (words, rest) = (self.words, &self.typed[at..]);
        self.tries += 1;
        let Some((part, later)) = pattern.split_first().filter(|_| self.tries < MOST_TRIES) else { return };
        match part {
            Part::Literal(literal) => {
                let literal = if after_i { in_first_person(literal) } else { literal.clone() };
                if rest.starts_with(&literal) {
                    self.follow(later, at + literal.len(), false);
                } else if literal.starts_with(rest) && (!rest.is_empty() || !literal.starts_with(' ')) {
                    self.add(at, literal);
                }
            }
            Part::Slot(slot) if slot == "subject" => match rest.split_once(' ') {
                Some((subject, _)) => self.follow(later, at + subject.len(), subject == "I"),
                None => self.offer(at, &words.subjects, " "),
            },
            Part::Slot(slot) => {
                match slot.as_str() {
                    "element" => self.offer(at, &words.elements, ""),
                    "location" => self.offer(at, &words.locations, ""),
                    _ => {}
                }
                for (end, _) in rest.match_indices(' ').filter(|(end, _)| could_fill(slot, &rest[..*end])) {
                    self.follow(later, at + end, false);
                }
            }
        }
    }

    /// Those that begin as typed or, failing that, hold it anywhere: `save` finds `the 'Save' button`.
    fn offer(&mut self, at: usize, candidates: &[String], end: &str) {
        let typed = self.typed[at..].to_lowercase();
        let begins = candidates.iter().any(|it| it.to_lowercase().starts_with(&typed));
        let is_meant = |it: &&String| it.to_lowercase().find(&typed).is_some_and(|found| found == 0 || !begins);
        candidates.iter().filter(is_meant).for_each(|it| self.add(at, format!("{it}{end}")));
    }

    fn add(&mut self, at: usize, text: String) {
        if !self.found.iter().any(|known| known.0 == at && known.1 == text) {
            self.found.push((at, text));
        }
    }
}

/// Roughly: a wrong guess only adds a suggestion.
fn could_fill(slot: &str, text: &str) -> bool {
    let is_value = text.len() > 1 && text.starts_with(['\'', '"', '`', '{']) && text.ends_with(['\'', '"', '`', '}']);
    match slot {
        "value" | "string" => is_value,
        "int" | "float" => text.parse::<f64>().is_ok(),
        "element" => {
            let (before, last) = text.rsplit_once(' ').unwrap_or(("", text));
            let is_open = text.matches('\'').count() % 2 == 1 && !text.contains('"');
            let is_name = last.ends_with(['\'', '"']) && !before.contains(" containing");
            !is_open && !is_name && !["", "the", "in", "containing", "first", "last"].contains(&last)
        }
        _ => !text.is_empty(),
    }
}

/// Optional text is left out.
fn parts(pattern: &str) -> Vec<Part> {
    let mut pieces = pattern.split('(');
    let first = pieces.next().unwrap_or_default().to_owned();
    let plain = pieces.fold(first, |plain, piece| plain + piece.split_once(')').map_or(piece, |(_, after)| after));
    let pieces = plain.split(['{', '}']).enumerate();
    let parts = pieces.filter_map(|(index, piece)| match index % 2 {
        0 => (!piece.is_empty()).then(|| Part::Literal(piece.to_owned())),
        _ => Some(Part::Slot(piece.to_owned())),
    });
    parts.collect()
}

fn in_first_person(literal: &str) -> String {
    let verb = literal.split_whitespace().next().unwrap_or_default();
    literal.replacen(verb, &first_person(verb), 1)
}
