//! How a step names an element. Serialised as is for the in-page script.

use serde::Serialize;

use crate::{
    argument::{Lookup, Template},
    fault::Fault,
    pattern::Pattern,
};

/// `T` is the text type: a template in the plan, plain text once bindings are resolved.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Locator<T = String> {
    /// As the step wrote it, for messages.
    pub written: String,
    /// Outermost first: each link is looked for inside what the one before it found.
    pub links: Vec<Link<T>>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Link<T = String> {
    pub selector: Selector<T>,
    /// Texts that the element must all contain.
    pub containing: Vec<TextMatch<T>>,
    /// Picks one of the visible matches: from 1, or from -1 at the end.
    pub nth: Option<i32>,
    /// Roots of nested intent instances. What lies inside one of them, below the scope, belongs to it and is no match.
    pub outside: Vec<Selector<T>>,
    /// A role and name that what the selector finds must have; anything else fails the step.
    pub verify: Option<Identity<T>>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Selector<T = String> {
    Role(Identity<T>),
    Css(T),
    Id(T),
    Xpath(T),
    Text(T),
    Label(T),
    Placeholder(T),
    Testid(T),
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Identity<T = String> {
    /// An ARIA role, or `field` for any control that takes a value.
    pub role: Option<String>,
    pub name: Option<TextMatch<T>>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum TextMatch<T = String> {
    Text(T),
    Regex(Pattern<T>),
}

impl<T> Link<T> {
    pub fn new(selector: Selector<T>) -> Self {
        Self { selector, containing: Vec::new(), nth: None, outside: Vec::new(), verify: None }
    }
}

impl<T> std::fmt::Display for Locator<T> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.written)
    }
}

impl Locator<Template> {
    pub(crate) fn resolve(&self, lookup: Lookup<'_>) -> Result<Locator, Fault> {
        let links = self.links.iter().map(|link| link.resolve(lookup)).collect::<Result<_, _>>()?;
        Ok(Locator { written: self.written.clone(), links })
    }
}

impl Link<Template> {
    fn resolve(&self, lookup: Lookup<'_>) -> Result<Link, Fault> {
        Ok(Link {
            selector: self.selector.resolve(lookup)?,
            containing: self.containing.iter().map(|text| text.resolve(lookup)).collect::<Result<_, _>>()?,
            nth: self.nth,
            outside: self.outside.iter().map(|root| root.resolve(lookup)).collect::<Result<_, _>>()?,
            verify: self.verify.as_ref().map(|identity| identity.resolve(lookup)).transpose()?,
        })
    }
}

impl Selector<Template> {
    fn resolve(&self, lookup: Lookup<'_>) -> Result<Selector, Fault> {
        Ok(match self {
            Self::Role(identity) => Selector::Role(identity.resolve(lookup)?),
            Self::Css(text) => Selector::Css(text.resolve(lookup)?),
            Self::Id(text) => Selector::Id(text.resolve(lookup)?),
            Self::Xpath(text) => Selector::Xpath(text.resolve(lookup)?),
            Self::Text(text) => Selector::Text(text.resolve(lookup)?),
            Self::Label(text) => Selector::Label(text.resolve(lookup)?),
            Self::Placeholder(text) => Selector::Placeholder(text.resolve(lookup)?),
            Self::Testid(text) => Selector::Testid(text.resolve(lookup)?),
        })
    }
}

impl Identity<Template> {
    fn resolve(&self, lookup: Lookup<'_>) -> Result<Identity, Fault> {
        let name = self.name.as_ref().map(|name| name.resolve(lookup)).transpose()?;
        Ok(Identity { role: self.role.clone(), name })
    }
}

impl TextMatch<Template> {
    fn resolve(&self, lookup: Lookup<'_>) -> Result<TextMatch, Fault> {
        Ok(match self {
            Self::Text(text) => TextMatch::Text(text.resolve(lookup)?),
            Self::Regex(pattern) => TextMatch::Regex(pattern.resolve(lookup)?),
        })
    }
}
