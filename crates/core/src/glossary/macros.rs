//! Puts a call's arguments into the lines of a macro.

use crate::{
    argument::{Piece, Template},
    pattern::escape,
    phrase::{Envelope, first_person, scan, template},
};

/// Each parameter's name, with the text that the call gives for it.
pub type Arguments<'a> = [(&'a str, &'a str)];

/// An argument goes in as it was written. Inside quotes or a regex, what it says goes in instead.
pub fn fill(line: &str, arguments: &Arguments) -> String {
    let fill_stretch = |(stretch, is_enclosed): (&str, bool)| match stretch.chars().next() {
        _ if !template::names_in(stretch).any(|name| argument(arguments, name).is_some()) => stretch.to_owned(),
        Some('/') if is_enclosed => fill_regex(stretch, arguments),
        Some(quote) if is_enclosed => template::write(&fill_value(stretch, arguments), quote),
        _ => join(&template::interpolating(stretch), str::to_owned, |name| argument(arguments, name).map(String::from)),
    };
    scan::stretches(line.trim()).map(fill_stretch).collect()
}

/// `I open …` for `I opens …`, which a line of the third person gives when it is called with `I`.
pub fn conjugated(text: &str) -> Option<String> {
    let after_subject = Envelope::open(text).body.strip_prefix("I ")?;
    let (verb, rest) = scan::word(after_subject)?;
    Some([&text[..text.len() - after_subject.len()], &first_person(verb), rest].concat())
}

fn fill_value(written: &str, arguments: &Arguments) -> Template {
    let mut filled = Template::default();
    let mut push = |piece| match piece {
        Piece::Literal(text) => template::push_literal(&mut filled, &text),
        hole => filled.0.push(hole),
    };
    let interpolates = written.starts_with('`');
    let pieces = template::of_value(written).0.into_iter().flat_map(|piece| match piece {
        Piece::Literal(text) if !interpolates => template::interpolating(&text).0,
        piece => vec![piece],
    });
    for piece in pieces {
        match &piece {
            Piece::Binding(name) => match argument(arguments, name) {
                Some(given) => meaning(given).0.into_iter().for_each(&mut push),
                None if interpolates => push(piece),
                None => push(Piece::Literal(format!("{{{name}}}"))),
            },
            Piece::Literal(_) => push(piece),
        }
    }
    filled
}

fn fill_regex(written: &str, arguments: &Arguments) -> String {
    let pattern = template::regex_holes(written);
    let quoted = |given| format!("(?:{})", join(&meaning(given), escape, |_| None));
    format!("/{}/{}", join(&pattern.source, str::to_owned, |name| argument(arguments, name).map(quoted)), pattern.flags)
}

/// A hole that `fill` leaves alone stays `{name}`.
fn join(template: &Template, literal: fn(&str) -> String, fill: impl Fn(&str) -> Option<String>) -> String {
    let text = |piece: &Piece| match piece {
        Piece::Literal(text) => literal(text),
        Piece::Binding(name) => fill(name).unwrap_or_else(|| format!("{{{name}}}")),
    };
    template.0.iter().map(text).collect()
}

fn meaning(given: &str) -> Template {
    scan::whole(given, scan::value).map_or_else(|| Template::literal(given), template::of_value)
}

fn argument<'a>(arguments: &Arguments<'a>, name: &str) -> Option<&'a str> {
    arguments.iter().find(|(parameter, _)| *parameter == name).map(|(_, given)| *given)
}
