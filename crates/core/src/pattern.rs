//! A regular expression written in a step, in JavaScript's syntax.

use serde::Serialize;

pub use crate::phrase::js_regex::{Compiled, Filter};
use crate::{
    argument::{Lookup, Template},
    fault::Fault,
    phrase::js_regex::repeats_a_group,
};

/// `T` is the source: a template in the plan, plain text once bindings are resolved.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Pattern<T = String> {
    pub source: T,
    pub flags: String,
}

impl Pattern {
    /// The named groups that took part in the first match in `text`, or `None` without a match.
    pub fn captures(&self, text: &str) -> Result<Option<Vec<(String, String)>>, Fault> {
        Ok(self.compile().map_err(Fault::wrong)?.named_groups(text))
    }

    pub fn compile(&self) -> Result<Compiled, String> {
        Compiled::new(&self.source, &self.flags, repeats_a_group(&self.source))
            .map_err(|error| format!("{self} is not a valid regular expression: {error}"))
    }
}

impl Pattern<Template> {
    pub(crate) fn resolve(&self, lookup: Lookup<'_>) -> Result<Pattern, Fault> {
        // The group keeps a quantifier after the hole on the whole binding.
        let source = self.source.resolve(&mut |name| Ok(format!("(?:{})", escape(&lookup(name)?))))?;
        Ok(Pattern { source, flags: self.flags.clone() })
    }
}

/// Escapes only JavaScript's syntax characters: with the `u` flag, any other escape is an error.
pub(crate) fn escape(text: &str) -> String {
    text.chars().flat_map(|c| r"^$\.*+?()[]{}|/".contains(c).then_some('\\').into_iter().chain([c])).collect()
}

impl From<&str> for Pattern {
    fn from(source: &str) -> Self {
        Self { source: source.to_owned(), flags: String::new() }
    }
}

impl std::fmt::Display for Pattern {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "/{}/{}", self.source, self.flags)
    }
}

#[cfg(test)]
mod tests {
    use super::{Filter, Pattern};

    #[test]
    fn a_filter_does_not_backtrack_on_its_way_to_a_match() {
        let text = format!("{}!\nb", "a".repeat(200));
        assert!(Filter::new(r"(a+)+c|\nb").unwrap().matches(&text));
        assert!(!Filter::new("!.b").unwrap().matches(&text));
        assert!(Filter::new("a(?!a)").unwrap().matches(&text));
    }

    #[test]
    fn a_repeat_inside_a_repeat_gives_up_on_a_text_that_does_not_match() {
        let pattern = Pattern::from("^(?<all>(a+)+)$");
        assert_eq!(pattern.captures(&format!("{}!", "a".repeat(200))), Ok(None));
        assert_eq!(pattern.captures("aa"), Ok(Some(vec![("all".into(), "aa".into())])));
    }
}
