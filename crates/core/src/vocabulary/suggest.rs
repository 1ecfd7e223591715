//! What to say about a step that nothing matches.

use std::collections::BTreeSet;

use super::{Definition, Vocabulary, idioms};
use crate::{
    declaration::Origin,
    phrase::{Envelope, expression, first_person, scan, template},
};

/// A longer text gets only a snippet.
const MAX_WORDS: usize = 40;
const MAX_CORRECTIONS: usize = 60;

impl Vocabulary {
    /// The nearest known step, if `search` allows the time to look for it, and a snippet that defines this one.
    pub fn suggest(&self, text: &str, has_block: bool, search: Option<&dyn Fn(&str) -> bool>) -> String {
        let hint = search.filter(|_| text.len() < 1_000 && text.split(' ').count() <= MAX_WORDS).and_then(|binds| {
            let corrected = self.corrections(text).into_iter().take(MAX_CORRECTIONS).find(|text| binds(text));
            let nearest = || Some(format!("the nearest step is `{}`", self.nearest(text)?.pattern));
            corrected.map(|text| format!("did you mean `{text}`?")).or_else(nearest)
        });
        let snippet = self.snippet(text, has_block);
        match hint {
            Some(hint) => format!("{hint}\nor define it:\n{snippet}"),
            None => format!("define it:\n{snippet}"),
        }
    }

    /// Texts one slip away: of a word processor's, of another tool's phrasing, or in one word.
    fn corrections(&self, text: &str) -> Vec<String> {
        let tidy = text.replace(['‘', '’'], "'").replace(['“', '”'], "\"");
        let tidy = tidy.trim_end_matches(['.', '!', ':', ',']).split_whitespace().collect::<Vec<_>>().join(" ");
        let known: BTreeSet<_> = self.definitions.iter().flat_map(|known| pattern_words(&known.pattern)).collect();
        let known: BTreeSet<_> = known.into_iter().chain(["the", "containing", "within", "seconds"]).collect();

        let mut slips = Vec::new();
        for (at, word) in plain_words(&tidy) {
            let replaced = |meant: &str| [&tidy[..at], meant, &tidy[at + word.len()..]].concat();
            for &meant in &known {
                let follows_i = tidy[..at].ends_with("I ");
                let meant = if follows_i { first_person(meant) } else { meant.to_owned() };
                slips.extend(distance(word, &meant).filter(|_| meant != word).map(|slip| (slip, replaced(&meant))));
            }
            if at > 0 && !known.contains(word) {
                slips.extend([format!("'{word}'"), format!("the '{word}' button")].map(|meant| (3, replaced(&meant))));
            }
            // A word too many, such as `on` in `clicks on`.
            if word.len() <= 3 && at > 0 && word != "not" {
                slips.push((2, [&tidy[..at - 1], &tidy[at + word.len()..]].concat()));
            }
        }
        slips.sort();
        let whole = [tidy.clone(), escape_apostrophes(&tidy)].into_iter().chain(idioms::translations(&tidy));
        whole.chain(slips.into_iter().map(|(_, text)| text)).collect()
    }

    /// The definition that shares the most words with the text, and at least half of its own.
    fn nearest(&self, text: &str) -> Option<&Definition> {
        let words: Vec<_> = plain_words(text).map(|(_, word)| word).collect();
        let scored = self.definitions.iter().filter_map(|definition| {
            let (mut shared, mut missing) = (0, 0);
            for own in pattern_words(&definition.pattern) {
                let is_shared = words.iter().any(|word| distance(word, own).is_some());
                *if is_shared { &mut shared } else { &mut missing } += own.len() as isize;
            }
            (shared > 3 && shared >= missing).then_some((missing - 2 * shared, definition))
        });
        scored.min_by_key(|(score, _)| *score).map(|(_, definition)| definition)
    }

    fn snippet(&self, text: &str, has_block: bool) -> String {
        let is_cucumber = self.definitions.iter().any(|definition| definition.origin == Origin::CucumberJs);
        let envelope = Envelope::open(text);
        let text = if is_cucumber { text } else { envelope.readings().next().map_or(text, |(text, _)| text) };
        let mut parameters = Vec::new();
        let mut places = self.definitions.iter().filter_map(|definition| definition.place.as_ref());
        let is_rust = !is_cucumber && places.any(|place| place.file.ends_with(".rs"));
        let mut parameter = |kind: &str, name: &str| {
            let typed = match kind {
                _ if !is_rust => "",
                "int" => ": i64",
                "float" => ": f64",
                _ => ": String",
            };
            parameters.push(format!("{name}{}{typed}", parameters.len() + 1));
            format!("{{{kind}}}")
        };
        let mut pattern = String::new();
        for (stretch, is_enclosed) in scan::stretches(text) {
            if is_enclosed && !stretch.starts_with('/') && !(is_cucumber && stretch.starts_with('`')) {
                pattern.push_str(&parameter("string", "text"));
                continue;
            }
            let words = stretch.split(' ').map(|word| match word {
                _ if scan::whole(word, scan::int).is_some() => parameter("int", "number"),
                _ if scan::whole(word, scan::float).is_some() => parameter("float", "number"),
                _ if !is_cucumber && scan::whole(word, scan::binding).is_some() => parameter("string", "text"),
                _ => expression::escape(word),
            });
            pattern.push_str(&words.collect::<Vec<_>>().join(" "));
        }
        if is_rust {
            parameters.insert(0, "ctx: Ctx".to_owned());
            return format!(".step({pattern:?}, async |{}| ctx.pending())", parameters.join(", "));
        }
        parameters.extend(has_block.then(|| "data".to_owned()));
        let pattern = template::write(&crate::argument::Template::literal(pattern), '\'');
        if is_cucumber {
            format!("Given({pattern}, function ({}) {{ return 'pending' }})", parameters.join(", "))
        } else {
            parameters.insert(0, "ctx".to_owned());
            format!("step({pattern}, ({}) => 'pending')", parameters.join(", "))
        }
    }
}

/// `'it's here'` becomes `'it\'s here'`.
fn escape_apostrophes(text: &str) -> String {
    let escaped = text.match_indices('\'').map(|(at, _)| at).filter(|&at| {
        text[..at].contains(" '")
            && text[..at].ends_with(char::is_alphanumeric)
            && text[at + 1..].starts_with(char::is_alphabetic)
    });
    escaped.rev().fold(text.to_owned(), |text, at| [&text[..at], "\\", &text[at..]].concat())
}

/// The words outside quotes, each with its offset.
fn plain_words(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let plain = scan::stretches(text).filter(|(_, is_enclosed)| !is_enclosed);
    let words = plain.flat_map(|(stretch, _)| stretch.split(' ')).filter(|word| !word.is_empty());
    words.map(|word| (word.as_ptr().addr() - text.as_ptr().addr(), word))
}

fn pattern_words(pattern: &str) -> impl Iterator<Item = &str> {
    let outside_parameters = pattern.split('}').filter_map(|stretch| stretch.split('{').next());
    let words = outside_parameters.flat_map(|text| text.split(|c: char| !c.is_alphabetic() && c != '-'));
    words.filter(|word| word.len() > 1)
}

/// How many slips lie between two words, if few enough for one to be meant for the other.
fn distance(written: &str, known: &str) -> Option<usize> {
    let allowed = (written.len().max(known.len()) / 3).min(2);
    if written.len().abs_diff(known.len()) > allowed {
        return None;
    }
    Some(strsim::osa_distance(&written.to_lowercase(), &known.to_lowercase())).filter(|slips| *slips <= allowed)
}
