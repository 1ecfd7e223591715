//! Every intent with its locators, for whoever goes from a page's elements to their names.

use serde::Serialize;

use super::intents::{self, Intents};
use crate::{
    fault::Fault,
    locator::{Link, Locator},
    phrase::template,
};

/// Serialised as is for the in-page script.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Catalogue(Vec<Intent>);

#[derive(Clone, Debug, Serialize)]
struct Intent {
    name: String,
    /// None also where it has a binding in it.
    location: Option<String>,
    root: Option<Link>,
    members: Vec<Member>,
}

#[derive(Clone, Debug, Serialize)]
struct Member {
    name: String,
    link: Link,
    /// The intent that a collection holds.
    instances: Option<String>,
}

impl Catalogue {
    pub fn of(all: &Intents) -> Self {
        let last_link = |path: String| {
            let locator = Locator { links: intents::links(all, &path).ok()?, written: path };
            locator.resolve(&mut |_| Err(Fault::wrong("an intent's locator has no bindings"))).ok()?.links.pop()
        };
        let intents = all.iter().map(|(name, config)| {
            let collections = config.collections.iter().map(|(member, it)| (member, Some(it.intent.clone())));
            let members = collections.chain(config.elements.keys().map(|member| (member, None)));
            let members = members.filter_map(|(member, instances)| {
                Some(Member { name: member.clone(), link: last_link(format!("{name}.{member}"))?, instances })
            });
            Intent {
                name: name.clone(),
                location: config.location.clone().filter(|it| template::names_in(it).next().is_none()),
                root: last_link(name.clone()),
                members: members.collect(),
            }
        });
        Self(intents.collect())
    }
}
