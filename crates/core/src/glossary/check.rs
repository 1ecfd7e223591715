//! Faults in the glossary itself, whether or not a step meets them.

use super::intents;
use crate::{
    config::{Config, LocatorConfig, Places},
    diagnostic::Place,
    phrase::{Flaw, roles, scan},
};

const CODE: &str = "invalid-glossary";

pub fn check<'p>(config: &Config, places: &'p Places) -> Vec<(Flaw, Option<&'p Place>)> {
    let mut found = Vec::new();
    let mut report = |path: &[&str], flaw: Option<Flaw>| found.extend(flaw.map(|flaw| (flaw, places.of(path))));
    for (kind, subject) in &config.subjects {
        report(&["subjects", kind], check_name(kind));
        subject.instances.iter().for_each(|name| report(&["subjects", kind, "instances"], check_name(name)));
        let misnamed = subject.wears.as_ref().and_then(|name| crate::costume::check_name(name).err());
        let flaw = misnamed.map(|it| Flaw { suggestion: it.remedy.clone(), ..Flaw::new(CODE, &it.message) });
        report(&["subjects", kind, "wears"], flaw);
    }
    for (name, intent) in &config.intents {
        report(&["intents", name], check_name(name));
        report(&["intents", name, "root"], intent.root.as_ref().and_then(check_locator));
        for (member, locator) in &intent.elements {
            report(&["intents", name, "elements", member], check_name(member).or_else(|| check_locator(locator)));
        }
        for (member, collection) in &intent.collections {
            let target = &collection.intent;
            let flaw = if !config.intents.contains_key(target) {
                Some(Flaw::unknown("unknown-intent", "intent", target, config.intents.keys().map(String::as_str)))
            } else if intent.elements.contains_key(member) {
                Some(Flaw::new(CODE, format!("`{name}.{member}` is both an element and a collection")))
            } else if intents::instances(&config.intents, collection).is_none() {
                let flaw = Flaw::new(CODE, format!("nothing says how to find the instances of `{name}.{member}`"));
                Some(flaw.advising(format!("give the collection a `locator`, or `{target}` a `root`")))
            } else {
                check_name(member).or_else(|| check_locator(collection.locator.as_ref()?))
            };
            report(&["intents", name, "collections", member], flaw);
        }
    }
    for (index, config) in config.macros.iter().enumerate().filter(|(_, config)| config.steps.is_empty()) {
        let flaw = Flaw::new(CODE, format!("the macro `{}` has no steps", config.step));
        report(&["macro", &index.to_string(), "steps"], Some(flaw));
    }
    found
}

fn check_name(name: &str) -> Option<Flaw> {
    scan::whole(name, scan::name).is_none().then(|| {
        Flaw::new(CODE, format!("a step could not use the name `{name}`"))
            .advising("start it with a letter, and go on with letters, digits, `_` and `-`")
    })
}

fn check_locator(locator: &LocatorConfig) -> Option<Flaw> {
    let keys: Vec<_> = intents::selectors(locator).map(|(key, _)| key).collect();
    match (keys.as_slice(), &locator.role) {
        ([], None) => Some(
            Flaw::new(CODE, "this locator does not say how to find its element")
                .advising("give it one of: role, css, id, xpath, text, label, placeholder, testid"),
        ),
        ([first, second, ..], _) => Some(
            Flaw::new(CODE, format!("a locator cannot have both `{first}` and `{second}`"))
                .advising("keep one; only `role` and `name` may stand beside another key"),
        ),
        (_, role) => roles::check(role.as_ref()?).err(),
    }
}
