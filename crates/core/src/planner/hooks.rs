//! Which hooks a scenario gets, in firing order.

use super::{
    feature::{FeatureFile, Tag},
    findings::Findings,
    selection::invalid_tags,
};
use crate::{declaration::HookDeclaration, phrase::Flaw, tags::TagExpression};

pub struct Hooks<'a> {
    pub declared: &'a [HookDeclaration],
    /// In registry order, each with the scenarios that it is for.
    global: Vec<(usize, TagExpression)>,
}

impl<'a> Hooks<'a> {
    pub fn new(declared: &'a [HookDeclaration], findings: &mut Findings) -> Self {
        let names = declared.iter().map(|hook| (hook.name.as_str(), hook.place.as_ref()));
        findings.check_unique("duplicate-hook", "two hooks have the name", names);
        let mut global = Vec::new();
        for (index, hook) in declared.iter().enumerate().filter(|(_, hook)| hook.global) {
            let tags = hook.tags.as_deref().unwrap_or_default();
            match tags.parse() {
                Ok(expression) => global.push((index, expression)),
                Err(cause) => findings.add(invalid_tags(&format!("'{tags}'"), cause).at(hook.place.as_ref())),
            }
        }
        Self { declared, global }
    }

    /// `tags` go from the feature's to the examples'. The flag says whether every `@hook=` among them is known.
    pub fn for_tags(&self, file: &FeatureFile, tags: &[Tag], findings: &mut Findings) -> (Vec<usize>, bool) {
        let global = self.global.iter().filter(|(_, expression)| expression.holds(tags));
        let mut hooks: Vec<_> = global.map(|(index, _)| *index).collect();
        let mut all_known = true;
        for tag in tags {
            let Some(name) = tag.name.strip_prefix("@hook=") else { continue };
            match self.declared.iter().position(|hook| hook.name == name) {
                Some(index) if hooks.contains(&index) => {}
                Some(index) => hooks.push(index),
                None => {
                    let known = self.declared.iter().map(|hook| hook.name.as_str());
                    let flaw = Flaw::unknown("unknown-hook", "hook", name, known)
                        .advising("declare it with [[hook]] in candor.toml, or with `hook()` in step code");
                    findings.within(file.site(tag.location, &tag.name), flaw);
                    all_known = false;
                }
            }
        }
        (hooks, all_known)
    }
}
