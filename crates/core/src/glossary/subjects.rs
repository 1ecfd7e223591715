use indexmap::IndexMap;

use crate::{config::SubjectConfig, phrase::Flaw};

/// Each actor's name, with the types that have an actor of that name.
pub struct Subjects(IndexMap<String, Vec<String>>);

impl Subjects {
    pub fn new(config: &IndexMap<String, SubjectConfig>) -> Self {
        let mut actors: IndexMap<_, Vec<_>> = IndexMap::new();
        for (kind, subject) in config {
            let names = if subject.instances.is_empty() { std::slice::from_ref(kind) } else { &subject.instances };
            for name in names {
                let kinds = actors.entry(name.clone()).or_default();
                if !kinds.contains(kind) {
                    kinds.push(kind.clone());
                }
            }
        }
        Self(actors)
    }

    /// The one spelling of an actor, and what is wrong with naming it so. The type stays only where two share a name.
    pub fn resolve(&self, written: &str) -> (String, Option<Flaw>) {
        let qualified = written.strip_prefix(':').unwrap_or(written);
        let (kind, name) = qualified.split_once('/').map_or((None, qualified), |(kind, name)| (Some(kind), name));
        if self.0.is_empty() || qualified == "I" {
            return (name.to_owned(), None);
        }
        let Some(kinds) = self.0.get(name) else { return (name.to_owned(), Some(self.unknown(name))) };
        let flaw = match kind {
            Some(kind) if kinds.iter().any(|known| known == kind) => None,
            Some(kind) => Some(Flaw::new("unknown-subject", format!("`{name}` is not a subject of type `{kind}`"))),
            None if kinds.len() == 1 => None,
            None => Some(Flaw::new("ambiguous-subject", format!("several types of subject have a `{name}`"))),
        };
        let spellings = || kinds.iter().map(|kind| format!("`:{kind}/{name}`")).collect::<Vec<_>>().join(" or ");
        let flaw = flaw.map(|flaw| flaw.blaming(written).advising(format!("write {}", spellings())));
        (if kinds.len() == 1 { name } else { qualified }.to_owned(), flaw)
    }

    fn unknown(&self, name: &str) -> Flaw {
        Flaw::unknown("unknown-subject", "subject", name, self.0.keys().map(String::as_str))
            .advising("add it to the `instances` of a type under [subjects]")
    }
}
