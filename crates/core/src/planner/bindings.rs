//! Follows bindings through scenarios: each needs a producer upstream, and a named group needs a consumer.

use std::collections::HashMap;

use indexmap::IndexMap;

use super::findings::{Findings, Site};
use crate::{
    argument::Block,
    diagnostic::nearest,
    phrase::{
        Flaw,
        template::{Mention, names_in},
    },
};

#[derive(Default)]
pub struct Bindings<'a> {
    /// Those of the current scenario, each with its index among `groups` if a named group wrote it last.
    known: HashMap<String, Option<usize>>,
    /// Every named group by file, line and name, with whether any scenario consumes it.
    groups: IndexMap<(&'a str, u32, String), (Site<'a>, bool)>,
}

impl<'a> Bindings<'a> {
    pub fn start_scenario(&mut self) {
        self.known.clear();
    }

    /// `given` are those that the scenario starts with.
    pub fn follow<'g>(
        &mut self,
        site: Site<'a>,
        mentions: &[(Mention, String)],
        given: impl Iterator<Item = &'g str> + Clone,
    ) -> Vec<Flaw> {
        let mut flaws = Vec::new();
        for (mention, name) in mentions {
            let is_known = self.known.contains_key(name) || given.clone().any(|given| given == name);
            match mention {
                Mention::Provided => drop(self.known.insert(name.clone(), None)),
                Mention::Produced => {
                    let entry = self.groups.entry((site.file, site.line, name.clone()));
                    self.known.insert(name.clone(), Some(entry.index()));
                    entry.or_insert((site, false));
                }
                Mention::Consumed | Mention::Quoted if is_known => {
                    if let Some(&Some(group)) = self.known.get(name) {
                        self.groups[group].1 = true;
                    }
                    flaws.extend((*mention == Mention::Quoted).then(|| quoted(name)));
                }
                Mention::Consumed => {
                    let given = given.clone().map(|name| -> &str { name });
                    flaws.push(unknown(name, nearest(name, self.known.keys().map(String::as_str).chain(given))));
                }
                Mention::Quoted => {}
            }
        }
        flaws
    }

    /// A `{name}` in a table or doc string consumes a binding if there is one, and is otherwise text.
    pub fn follow_block(&mut self, block: &Block) {
        let texts: Vec<&String> = match block {
            Block::DocString { content, .. } => vec![content],
            Block::Table(rows) => rows.iter().flatten().collect(),
        };
        for name in texts.into_iter().flat_map(|text| names_in(text)) {
            if let Some(&Some(group)) = self.known.get(name) {
                self.groups[group].1 = true;
            }
        }
    }

    /// For a scenario with an error, whose broken step may well be the consumer.
    pub fn excuse_scenario(&mut self) {
        self.known.values().flatten().for_each(|&group| self.groups[group].1 = true);
    }

    pub fn report_unused(self, findings: &mut Findings) {
        for ((.., name), (site, _)) in self.groups.into_iter().filter(|(_, (_, is_consumed))| !is_consumed) {
            let flaw = Flaw::new("unused-binding", format!("no later step uses the binding `{name}`"));
            let flaw = flaw.advising(format!("use it as {{{name}}}, or take the name off the group"));
            findings.within(site, flaw.blaming(&format!("(?<{name}>")));
        }
    }
}

fn unknown(name: &str, meant: Option<&str>) -> Flaw {
    let advice = match meant {
        Some(meant) => format!("did you mean `{{{meant}}}`?"),
        None => format!(
            "capture it first with a group such as (?<{name}>.+), or list it in `secrets` or a hook's `provides`"
        ),
    };
    Flaw::new("unknown-binding", format!("nothing before this step produces the binding `{name}`"))
        .blaming(&format!("{{{name}}}"))
        .advising(advice)
}

fn quoted(name: &str) -> Flaw {
    Flaw::new("quoted-binding", format!("between plain quotes `{{{name}}}` is text, not the binding"))
        .blaming(&format!("{{{name}}}"))
        .advising(format!("write {{{name}}} without quotes, or use backticks, which interpolate"))
}
