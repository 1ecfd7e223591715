//! From a value or regex as written to its text and holes, and back.

use super::{Flaw, scan};
use crate::{
    argument::{Piece, Template},
    pattern::Pattern,
};

/// `written` is what [`scan::value`] took.
pub fn of_value(written: &str) -> Template {
    let inside = inside(written);
    match written.as_bytes()[0] {
        b'{' => Template(vec![Piece::Binding(inside.to_owned())]),
        b'`' => read(inside, &['`', '\\', '{'], true),
        _ if !inside.contains('\\') => Template::literal(inside),
        quote => read(inside, &[quote.into(), '\\'], false),
    }
}

/// Text in which every `{name}` is a hole.
pub fn interpolating(text: &str) -> Template {
    read(text, &[], true)
}

/// Without its quotes or braces.
pub fn inside(written: &str) -> &str {
    &written[1..written.len() - 1]
}

/// The names of the `{name}`s in a text.
pub fn names_in(text: &str) -> impl Iterator<Item = &str> {
    text.match_indices('{').filter_map(|(at, _)| Some(inside(scan::binding(&text[at..])?.0)))
}

fn read(mut text: &str, escapable: &[char], interpolates: bool) -> Template {
    let mut template = Template::default();
    while let Some(c) = text.chars().next() {
        if let Some((hole, rest)) = scan::binding(text).filter(|_| interpolates) {
            template.0.push(Piece::Binding(inside(hole).to_owned()));
            text = rest;
            continue;
        }
        let is_escape = c == '\\' && text[1..].starts_with(escapable);
        let (literal, rest) = if is_escape { text[1..].split_at(1) } else { text.split_at(c.len_utf8()) };
        push_literal(&mut template, literal);
        text = rest;
    }
    template
}

pub fn push_literal(template: &mut Template, text: &str) {
    match template.0.last_mut() {
        Some(Piece::Literal(literal)) => literal.push_str(text),
        _ => template.0.push(Piece::Literal(text.to_owned())),
    }
}

/// A value that [`of_value`] reads as `template`: in `quote`s, or in backticks where it has holes.
pub fn write(template: &Template, quote: char) -> String {
    let quote = if template.0.iter().any(|piece| matches!(piece, Piece::Binding(_))) { '`' } else { quote };
    let mut written = String::from(quote);
    for piece in &template.0 {
        match piece {
            Piece::Binding(name) => written.extend(["{", name, "}"]),
            Piece::Literal(text) => text.chars().for_each(|c| {
                let needs_escape = c == quote || c == '\\' || (quote == '`' && c == '{');
                written.extend(needs_escape.then_some('\\').into_iter().chain([c]));
            }),
        }
    }
    written.push(quote);
    written
}

/// `written` is what [`scan::regex`] took.
fn of_regex(written: &str) -> Result<Pattern<Template>, Flaw> {
    let pattern = regex_holes(written);
    let invalid = |cause: String| {
        Flaw::new("invalid-regex", format!("{written} is not a valid regular expression: {cause}")).blaming(written)
    };
    if let Some(flag) = pattern.flags.chars().find(|flag| !"gimsuv".contains(*flag)) {
        return Err(invalid(format!("it cannot have the flag `{flag}`")).advising("the flags are i, m, s, u and v"));
    }
    let sample = pattern.resolve(&mut |_| Ok(String::new())).map_err(|fault| invalid(fault.to_string()))?;
    super::js_regex::compile(&sample.source, &sample.flags).map_err(invalid)?;
    Ok(pattern)
}

pub fn regex_holes(written: &str) -> Pattern<Template> {
    let (mut text, flags) = written[1..].rsplit_once('/').unwrap_or_default();
    let mut source = Template::default();
    let mut in_class = false;
    while let Some(c) = text.chars().next() {
        if let Some((hole, rest)) = scan::binding(text).filter(|_| !in_class) {
            source.0.push(Piece::Binding(inside(hole).to_owned()));
            text = rest;
            continue;
        }
        in_class = c == '[' || (in_class && c != ']');
        // The brace of `\p{Letter}` opens no hole.
        let braced = [r"\p{", r"\P{", r"\u{"].iter().any(|escape| text.starts_with(escape));
        let length = text.chars().take(1 + usize::from(c == '\\') + usize::from(braced)).map(char::len_utf8).sum();
        push_literal(&mut source, &text[..length]);
        text = &text[length..];
    }
    Pattern { source, flags: flags.to_owned() }
}

/// The names of the `(?<name>…)` groups in a text.
pub fn group_names(text: &str) -> impl Iterator<Item = &str> {
    text.match_indices("(?<").filter_map(|(at, opening)| {
        let is_escaped = (at - text[..at].trim_end_matches('\\').len()) % 2 == 1;
        let (name, rest) = scan::name(&text[at + opening.len()..])?;
        (rest.starts_with('>') && !is_escaped).then_some(name)
    })
}

/// Reads the values and regexes of one step, and notes the bindings that they name.
#[derive(Clone, Debug, Default)]
pub struct Reader {
    pub names: Vec<(Mention, String)>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mention {
    Consumed,
    /// By a named group, whose only point is to be consumed.
    Produced,
    /// By what a definition declares.
    Provided,
    /// Between plain quotes, where it is only text.
    Quoted,
}

impl Reader {
    pub fn value(&mut self, written: &str) -> Template {
        if written.starts_with(['\'', '"']) {
            self.note(Mention::Quoted, names_in(written));
        }
        self.consume(of_value(written))
    }

    pub fn regex(&mut self, written: &str) -> Result<Pattern<Template>, Flaw> {
        let Pattern { source, flags } = of_regex(written)?;
        Ok(Pattern { source: self.consume(source), flags })
    }

    /// Text without quotes is a binding where it is exactly `{name}`.
    pub fn bare(&mut self, text: &str) -> Template {
        scan::whole(text, scan::binding).map_or_else(|| Template::literal(text), |binding| self.value(binding))
    }

    pub fn consume(&mut self, template: Template) -> Template {
        let holes = template.0.iter().filter_map(|piece| match piece {
            Piece::Binding(name) => Some(name.as_str()),
            Piece::Literal(_) => None,
        });
        self.note(Mention::Consumed, holes);
        template
    }

    pub fn note<'a>(&mut self, mention: Mention, names: impl Iterator<Item = &'a str>) {
        self.names.extend(names.map(|name| (mention, name.to_owned())));
    }
}
