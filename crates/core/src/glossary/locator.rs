//! From an element as written to its locator.

use super::intents::{self, Intents, SELECTORS};
use crate::{
    argument::Template,
    locator::{Identity, Link, Locator, Selector, TextMatch},
    phrase::{
        Flaw,
        element::{self, Base, Clause},
        roles,
        template::Reader,
    },
};

pub fn locator(intents: &Intents, written: &str, reader: &mut Reader) -> Result<Locator<Template>, Flaw> {
    let mut links: Vec<Link<Template>> = Vec::with_capacity(1);
    // The link that `containing` narrows: the last of the latest element, which goes in front of those before it.
    let mut latest = 0;
    for (clause, _) in element::clauses(written) {
        match clause {
            Clause::Containing(text) => links[latest].containing.push(text_match(text, reader)?),
            Clause::Find { ordinal, base } => {
                let count = links.len();
                push_links(&mut links, intents, base, reader)?;
                links.rotate_left(count);
                latest = links.len() - count - 1;
                match ordinal {
                    Some(ordinal) if ordinal.nth == 0 => return Err(intents::invalid_position(ordinal.written)),
                    Some(ordinal) if links[latest].nth.is_some() => {
                        let flaw = Flaw::new("invalid-element", "this element is given two positions");
                        return Err(flaw.blaming(ordinal.written).advising("keep either this one or the index"));
                    }
                    Some(ordinal) => links[latest].nth = Some(ordinal.nth),
                    None => {}
                }
            }
        }
    }
    Ok(Locator { written: written.to_owned(), links })
}

fn push_links(links: &mut Vec<Link<Template>>, intents: &Intents, base: Base, reader: &mut Reader) -> Result<(), Flaw> {
    let by_role =
        |role: &str, name| roles::check(role).map(|()| Selector::Role(Identity { role: Some(role.to_owned()), name }));
    let selector = match base {
        Base::Named { name, role } => by_role(role, Some(text_match(name, reader)?))?,
        Base::Raw { key, value } => match SELECTORS.iter().find(|(known, _)| *known == key) {
            Some((_, make)) => make(reader.value(value)),
            None => {
                return Err(Flaw::unknown("unknown-locator", "kind of locator", key, SELECTORS.map(|(key, _)| key)));
            }
        },
        Base::Path { path, definite } => {
            let is_intent = intents.contains_key(path);
            let reads_as_role = definite && !path.contains(|c: char| c.is_uppercase() || c == '.' || c == '[');
            if (roles::is_role(path) && (definite || !is_intent)) || (reads_as_role && !is_intent) {
                by_role(path, None)?
            } else {
                let advice = |flaw: Flaw| match path.contains('.') {
                    true => flaw.advising("declare it under [intents]"),
                    false => flaw.advising(format!("text goes in quotes, as in '{path}' or the '{path}' button")),
                };
                links.extend(intents::links(intents, path).map_err(advice)?);
                return Ok(());
            }
        }
    };
    links.push(Link::new(selector));
    Ok(())
}

fn text_match(written: &str, reader: &mut Reader) -> Result<TextMatch<Template>, Flaw> {
    Ok(if written.starts_with('/') {
        TextMatch::Regex(reader.regex(written)?)
    } else {
        TextMatch::Text(reader.value(written))
    })
}
