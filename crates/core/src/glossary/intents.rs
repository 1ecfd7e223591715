//! From an intent's path, such as `Feed.post[2].author`, to the links of a locator.

use indexmap::IndexMap;

use crate::{
    argument::Template,
    config::{CollectionConfig, IntentConfig, LocatorConfig},
    locator::{Identity, Link, Selector, TextMatch},
    phrase::{Flaw, element, template},
};

pub type Intents = IndexMap<String, IntentConfig>;

pub type MakeSelector = fn(Template) -> Selector<Template>;

pub const SELECTORS: [(&str, MakeSelector); 7] = [
    ("css", Selector::Css),
    ("id", Selector::Id),
    ("xpath", Selector::Xpath),
    ("text", Selector::Text),
    ("label", Selector::Label),
    ("placeholder", Selector::Placeholder),
    ("testid", Selector::Testid),
];

const CODE: &str = "unknown-intent";

pub fn links(intents: &Intents, path: &str) -> Result<Vec<Link<Template>>, Flaw> {
    let mut segments = element::segments(path);
    let (mut name, index) = segments.next().unwrap_or_default();
    let mut intent = Some(find(intents, name)?);
    let rootless = |name| {
        Flaw::new(CODE, format!("the intent `{name}` has no root, so it is not an element"))
            .blaming(name)
            .advising("give it a `root`, or name one of its elements")
    };
    let mut links = Vec::new();
    match intent.and_then(|intent| intent.root.as_ref()).and_then(link) {
        Some(root) => links.push(Link { nth: nth(index)?, ..root }),
        None if index.is_some() || !path.contains('.') => return Err(rootless(name)),
        None => {}
    }
    for (member, index) in segments {
        let Some(owner) = intent else {
            return Err(Flaw::new(CODE, format!("`{name}` is an element, so it has no `{member}`")).blaming(member));
        };
        let locator = if let Some(collection) = owner.collections.get(member) {
            intent = Some(find(intents, &collection.intent)?);
            name = &collection.intent;
            instances(intents, collection)
        } else if let Some(locator) = owner.elements.get(member) {
            (intent, name) = (None, member);
            Some(locator)
        } else {
            let known = owner.elements.keys().chain(owner.collections.keys()).map(String::as_str);
            let flaw = Flaw::unknown(CODE, "element", member, known);
            return Err(Flaw { message: format!("the intent `{name}` has no element `{member}`"), ..flaw });
        };
        let nested = owner.collections.values().filter_map(|collection| link(instances(intents, collection)?));
        let outside = nested.map(|root| root.selector).collect();
        links.push(Link { nth: nth(index)?, outside, ..locator.and_then(link).ok_or_else(|| rootless(name))? });
    }
    Ok(links)
}

pub fn location(intents: &Intents, name: &str) -> Result<Template, Flaw> {
    let intent = find(intents, name).map_err(|flaw| flaw.advising("put an address in quotes, such as '/login'"))?;
    intent.location.as_deref().map(template::interpolating).ok_or_else(|| {
        Flaw::new(CODE, format!("the intent `{name}` has no location"))
            .blaming(name)
            .advising(format!("add `location` to [intents.{name}]"))
    })
}

/// For the object of a project's step, which its code gets as text: an intent's name or path, once there are intents.
pub fn check_object(intents: &Intents, object: &str) -> Option<Flaw> {
    if intents.is_empty() || intents.contains_key(object) {
        return None;
    }
    links(intents, object).err().map(|flaw| Flaw { code: "unknown-object", ..flaw })
}

pub fn instances<'a>(intents: &'a Intents, collection: &'a CollectionConfig) -> Option<&'a LocatorConfig> {
    collection.locator.as_ref().or_else(|| intents.get(&collection.intent)?.root.as_ref())
}

/// Each selector that the config gives, by its key.
pub fn selectors(config: &LocatorConfig) -> impl Iterator<Item = (&'static str, Selector<Template>)> {
    let LocatorConfig { css, id, xpath, text, label, placeholder, testid, .. } = config;
    let given = SELECTORS.into_iter().zip([css, id, xpath, text, label, placeholder, testid]);
    given.filter_map(|((key, make), text)| Some((key, make(Template::literal(text.as_ref()?)))))
}

fn link(config: &LocatorConfig) -> Option<Link<Template>> {
    let name = config.name.as_ref().map(|name| TextMatch::Text(Template::literal(name)));
    let identity = (config.role.is_some() || name.is_some()).then(|| Identity { role: config.role.clone(), name });
    Some(match selectors(config).next() {
        Some((_, selector)) => Link { verify: identity, ..Link::new(selector) },
        None => Link::new(Selector::Role(identity?)),
    })
}

fn find<'a>(intents: &'a Intents, name: &str) -> Result<&'a IntentConfig, Flaw> {
    intents.get(name).ok_or_else(|| Flaw::unknown(CODE, "intent", name, intents.keys().map(String::as_str)))
}

fn nth(index: Option<&str>) -> Result<Option<i32>, Flaw> {
    index.map(|index| index.parse().ok().filter(|&nth| nth != 0).ok_or_else(|| invalid_position(index))).transpose()
}

pub fn invalid_position(written: &str) -> Flaw {
    Flaw::new("invalid-element", format!("`{written}` is not a position"))
        .blaming(written)
        .advising("positions count from 1, or from -1 at the end")
}
