//! The formatter. It changes white space only, one line at a time, so nothing that a file holds can be lost.

mod layout;
mod table;

use std::borrow::Cow;

use self::layout::Placed;
use crate::limits::MAX_FILE_BYTES;
use crate::line::Kind::*;
use crate::line::{BOM, Line, is_space, trim};
use crate::parser::parse_with_kinds;
use crate::{Dialect, Location, ParseError};

/// The canonical form of a feature file. Its byte order mark and the ending of each line are kept.
pub fn format(source: &str) -> Result<String, Vec<ParseError>> {
    let (document, kinds) = parse_with_kinds(source)?;
    let body = source.strip_prefix(BOM).unwrap_or(source);
    let lines = layout::place(body, &kinds);
    let mut out = String::with_capacity(source.len() + source.len() / 8);
    out.push_str(&source[..source.len() - body.len()]);

    let mut widths = Vec::new();
    let mut in_table = false;
    for (at, placed) in lines.iter().enumerate() {
        if placed.kind == TableRow && !in_table {
            let table = lines[at..].iter().take_while(|line| matches!(line.kind, TableRow | Comment | Empty));
            widths = table::column_widths(table.filter(|row| row.kind == TableRow).map(|row| row.line));
        }
        in_table = placed.kind == TableRow || (in_table && matches!(placed.kind, Comment | Empty));

        let text = match placed.kind {
            TableRow => table::row(placed.line, &widths).into(),
            _ => text(placed, document.dialect),
        };
        if !text.is_empty() {
            out.extend(std::iter::repeat_n("  ", placed.depth));
        }
        out.extend([&text, placed.ending]);
        if out.len() > MAX_FILE_BYTES {
            let cause = format!("once formatted, this file would be larger than {} MiB", MAX_FILE_BYTES >> 20);
            let location = Location { line: placed.line.number, column: 1 };
            return Err(vec![ParseError::new(location, cause, "move very long cells to doc strings")]);
        }
    }
    Ok(out)
}

fn text<'a>(&Placed { line, kind, margin, .. }: &Placed<'a>, dialect: &Dialect) -> Cow<'a, str> {
    match kind {
        Other => line.outdented(margin).into(),
        Empty => "".into(),
        Language => format!("# language: {}", dialect.code).into(),
        DocStringSeparator => trim(line.text).into(),
        TagLine => {
            let (tags, comment) = line.tags_and_comment();
            let words = tags.split(is_space).chain([comment]).filter(|word| !word.is_empty());
            words.collect::<Vec<_>>().join(" ").into()
        }
        StepLine => step(line, dialect),
        _ => match line.heading(kind, dialect) {
            Some((keyword, "")) => format!("{keyword}:").into(),
            Some((keyword, name)) => format!("{keyword}: {name}").into(),
            None => line.text.into(),
        },
    }
}

fn step<'a>(line: Line<'a>, dialect: &Dialect) -> Cow<'a, str> {
    let matched = dialect.step_keyword(line.text);
    let (keyword, rest) = line.text.split_at(matched.map_or(0, |(keyword, _)| keyword.len()));
    let text = trim(rest);
    // Where a keyword needs no space after it, writers differ on whether to put one.
    let gap = if !keyword.ends_with(' ') && !text.is_empty() && rest.starts_with(is_space) { " " } else { "" };
    let tidy = [keyword, gap, text].concat();
    // Closing the gap in the French `Et  que…` would make a longer keyword of it.
    if dialect.step_keyword(&tidy) == matched { tidy.into() } else { line.text.into() }
}
