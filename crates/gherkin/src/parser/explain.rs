//! The wording of parse errors.

use crate::limits::MAX_FILE_BYTES;
use crate::line::Kind::{self, *};
use crate::line::{Line, is_space, length, trim};
use crate::{Dialect, Location, ParseError};

/// `again` says that the line before this one did not fit either.
pub fn unexpected_line(line: Line, expected: &[Kind], dialect: &Dialect, again: bool) -> ParseError {
    let after_tags = !expected.contains(&Eof);
    let misspelt = misspelt_keyword(line, expected, dialect);
    let follow_on = again && (after_tags || misspelt.is_none());
    let (cause, suggestion) =
        misplaced(line, expected, dialect).or(misspelt).unwrap_or_else(|| stray(expected, dialect));
    let message = format!("expected: {}, got '{}'", token_names(expected), trim(line.text));
    ParseError { follow_on, ..ParseError::new(line.location(), cause, suggestion).known_to_cucumber_as(message) }
}

/// `last` is the tag line or language line that nothing follows.
pub fn unexpected_end(last: Line, end: Location, expected: &[Kind], dialect: &Dialect, again: bool) -> ParseError {
    let error = if expected.contains(&FeatureLine) {
        ParseError::new(last.location(), "the file ends before its feature starts", start_feature(dialect))
    } else {
        ParseError::new(last.location(), "nothing follows these tags", "put tags on the line above what they belong to")
    };
    let message = format!("unexpected end of file, expected: {}", token_names(expected));
    ParseError { location: end, follow_on: again, ..error.known_to_cucumber_as(message) }
}

pub fn open_doc_string(opening: Line, delimiter: &str, end: Location) -> ParseError {
    let suggestion = format!("end it with {delimiter} on a line of its own");
    let error = ParseError::new(opening.location(), "this doc string is never closed", suggestion);
    ParseError { location: end, ..error }
        .known_to_cucumber_as("unexpected end of file, expected: #DocStringSeparator, #Other")
}

/// `rest` is what follows the row's last pipe.
pub fn cell_count(row: Line, cells: usize, first_row: usize, rest: &str) -> ParseError {
    let suggestion = if cells > first_row {
        r"write a pipe inside a cell as `\|`"
    } else if trim(rest).is_empty() {
        "give every row the same number of cells; a cell may be empty"
    } else {
        "end the row with `|`"
    };
    let noun = if cells == 1 { "cell" } else { "cells" };
    let cause = format!("this row has {cells} {noun}, but the table's first row has {first_row}");
    ParseError::new(row.location(), cause, suggestion).known_to_cucumber_as("inconsistent cell count within the table")
}

pub fn space_in_tag(location: Location, tag: &str) -> ParseError {
    let words: Vec<_> = tag[1..].split(is_space).filter(|word| !word.is_empty()).collect();
    let suggestion = format!("write `@{}`, or start each tag with its own `@`", words.join("-"));
    ParseError::new(location, "a tag cannot contain white space", suggestion)
        .known_to_cucumber_as("A tag may not contain whitespace")
}

pub fn unknown_language(line: Line) -> ParseError {
    let code = line.language().unwrap_or_default();
    let without_region = code.split(['-', '_']).next().unwrap_or(code);
    let meant = [&code.replace('_', "-"), without_region].into_iter().find_map(|name| {
        Dialect::all().iter().find(|d| [d.code, d.name, d.native].iter().any(|known| known.eq_ignore_ascii_case(name)))
    });
    let suggestion = match meant {
        Some(dialect) => format!("for {}, write `# language: {}`", dialect.name, dialect.code),
        None => format!("use one of {}", Dialect::all().iter().map(|d| d.code).collect::<Vec<_>>().join(", ")),
    };
    ParseError::new(line.location(), format!("`{code}` is not a Gherkin language"), suggestion)
        .known_to_cucumber_as(format!("Language not supported: {code}"))
}

/// `before` is all the text that precedes it.
pub fn carriage_return(before: &str) -> ParseError {
    let line = before.matches('\n').count() as u32 + 1;
    let column = length(before.rsplit('\n').next().unwrap_or(before)) + 1;
    let cause = "a carriage return (CR) stands here without a line feed (LF)";
    ParseError::new(Location { line, column }, cause, "save the file with LF or CRLF line endings")
}

pub fn too_large() -> ParseError {
    let cause = format!("a feature file may be {} MiB at most", MAX_FILE_BYTES >> 20);
    ParseError::new(Location { line: 1, column: 1 }, cause, "split it into several files")
}

/// A cause and a suggestion.
type Advice = (String, String);

/// Good Gherkin in the wrong place.
fn misplaced(line: Line, expected: &[Kind], dialect: &Dialect) -> Option<Advice> {
    let kind =
        [FeatureLine, BackgroundLine, ScenarioLine, RuleLine, ExamplesLine, StepLine, TableRow, DocStringSeparator]
            .into_iter()
            .find(|kind| line.is(*kind, dialect))?;
    if expected.contains(&FeatureLine) {
        return Some(("this line comes before the feature starts".into(), start_feature(dialect)));
    }
    let (cause, suggestion) = match kind {
        FeatureLine => ("a file can hold only one feature", "move this one to a file of its own"),
        _ if !expected.contains(&Eof) => (
            "the tags above cannot belong to this line",
            "tags go above a feature, a rule, a scenario or an outline's examples",
        ),
        BackgroundLine => {
            ("a background cannot stand here", "a feature or rule has one background, above its first scenario")
        }
        ExamplesLine => ("a background cannot have examples", "put them below the steps of a scenario outline"),
        StepLine => ("a step cannot follow an examples table", "move it above the examples, or start a new scenario"),
        TableRow => ("this step already has a table", "keep the rows together, above or below the doc string"),
        _ if expected.contains(&StepLine) => ("this step already has a doc string", "join the two, or add a step"),
        _ => ("examples cannot have a doc string", "put it directly below a step"),
    };
    Some((cause.into(), suggestion.into()))
}

fn misspelt_keyword(line: Line, expected: &[Kind], dialect: &Dialect) -> Option<Advice> {
    if expected.contains(&FeatureLine)
        && let Some(other) = [Dialect::english()].into_iter().chain(Dialect::all()).find(|d| line.is(FeatureLine, d))
    {
        let cause = format!("this is {}, but the file is read as {}", other.name, dialect.name);
        return Some((cause, format!("make `# language: {}` the file's first line", other.code)));
    }
    let headings = [FeatureLine, BackgroundLine, ScenarioLine, ExamplesLine, RuleLine]
        .into_iter()
        .filter(|kind| expected.contains(&FeatureLine) == (*kind == FeatureLine))
        .flat_map(|kind| kind.heading_keywords(dialect))
        .map(|keyword| format!("{keyword}:"));
    let steps = dialect.step_keywords().filter(|_| expected.contains(&StepLine)).map(String::from);
    let (_, _, keyword) = headings
        .chain(steps)
        .filter_map(|keyword| Some((typos(line.text, &keyword)?, std::cmp::Reverse(keyword.len()), keyword)))
        .min()?;
    let space = if keyword.ends_with(' ') { ", followed by a space" } else { "" };
    Some((NO_KEYWORD.into(), format!("did you mean `{}`{space}?", keyword.trim_end())))
}

/// How many slips, case and punctuation aside, turn the first words of `text` into `keyword`, if only few do.
fn typos(text: &str, keyword: &str) -> Option<usize> {
    let keyword = keyword.trim_end_matches([' ', ':']).to_lowercase();
    let words = text.split(|c| is_space(c) || c == ':' || c == '：').take(keyword.split(' ').count());
    let written: String = words.collect::<Vec<_>>().join(" ").chars().take(64).flat_map(char::to_lowercase).collect();
    Some(strsim::osa_distance(&written, &keyword)).filter(|slips| *slips <= keyword.chars().count() / 4)
}

const NO_KEYWORD: &str = "this line does not start with a keyword";

fn stray(expected: &[Kind], dialect: &Dialect) -> Advice {
    let suggestion = if expected.contains(&FeatureLine) {
        start_feature(dialect)
    } else if expected.contains(&StepLine) {
        let keyword = dialect.and.last().map_or("*", |keyword| keyword.trim_end());
        format!("start a step with a keyword such as `{keyword}`, and a comment with `#`; a step cannot span lines")
    } else if expected.contains(&TableRow) {
        "start a row with `|`, and a comment with `#`".into()
    } else {
        "a feature, a rule, a scenario or examples must follow the tags above".into()
    };
    (NO_KEYWORD.into(), suggestion)
}

fn start_feature(dialect: &Dialect) -> String {
    format!("start the file with `{}:` and a name", dialect.feature[0])
}

fn token_names(expected: &[Kind]) -> String {
    let name = |kind: &Kind| if *kind == Eof { "#EOF".into() } else { format!("#{kind:?}") };
    expected.iter().chain(&[Comment, Empty]).map(name).collect::<Vec<_>>().join(", ")
}
