//! Decides how deep each line is indented, and where the blank lines go.

use crate::line::Kind::{self, *};
use crate::line::Line;

#[derive(Clone, Copy)]
pub struct Placed<'a> {
    pub line: Line<'a>,
    /// `Other` is the text of a description or a doc string, blank lines within it included.
    pub kind: Kind,
    pub ending: &'a str,
    pub depth: usize,
    /// For `Other`: how much of its indentation belongs to the old layout and not to the text.
    pub margin: usize,
}

pub fn place<'a>(source: &'a str, kinds: &[Kind]) -> Vec<Placed<'a>> {
    let mut lines = split(source, kinds);
    indent(&mut lines);
    let mut lines = space(&lines);
    attach_tags_and_comments(&mut lines);
    lines
}

fn split<'a>(source: &'a str, kinds: &[Kind]) -> Vec<Placed<'a>> {
    let mut ending = "\n";
    let lines = source.split_inclusive('\n').zip(kinds).zip(1..).map(|((whole, &kind), number)| {
        let raw = whole.trim_end_matches(['\r', '\n']);
        // A last line without an ending gets that of the line before.
        if raw.len() < whole.len() {
            ending = &whole[raw.len()..];
        }
        Placed { line: Line::new(number, raw), kind, ending, depth: 0, margin: 0 }
    });
    lines.collect()
}

/// Places all but tags and comments, which depend on what follows them.
fn indent(lines: &mut [Placed]) {
    let (mut scenario, mut body, mut argument) = (1, 0, 0);
    let mut doc_string_margin = None;
    for at in 0..lines.len() {
        let Placed { line, kind, .. } = lines[at];
        lines[at].depth = match kind {
            Language | FeatureLine => 0,
            RuleLine => {
                scenario = 2;
                1
            }
            BackgroundLine | ScenarioLine => scenario,
            ExamplesLine | StepLine => {
                argument = scenario + 2;
                scenario + 1
            }
            TableRow => argument,
            DocStringSeparator => {
                doc_string_margin = doc_string_margin.is_none().then(|| margin(line));
                argument
            }
            Other if let Some(margin) = doc_string_margin => {
                lines[at].margin = margin;
                argument
            }
            _ => body,
        };
        if is_heading(kind) {
            body = lines[at].depth + 1;
            measure_description(&mut lines[at + 1..]);
        }
    }
}

/// A description moves as a block, and keeps the blank lines within it.
fn measure_description(below: &mut [Placed]) {
    let length = below.iter().take_while(|line| matches!(line.kind, Other | Comment | Empty)).count();
    let Some(last) = below[..length].iter().rposition(|line| line.kind == Other) else { return };
    let first = below.iter().position(|line| line.kind != Empty).unwrap_or(0);
    let text = &mut below[first..=last];
    let least = text.iter().filter(|line| line.kind == Other).map(|placed| margin(placed.line)).min().unwrap_or(0);
    for placed in text {
        match placed.kind {
            Other => placed.margin = least,
            Empty => (placed.kind, placed.margin) = (Other, usize::MAX),
            _ => {}
        }
    }
}

/// One blank line above each heading with its tags and comments; elsewhere one at most, and none within a step.
fn space<'a>(lines: &[Placed<'a>]) -> Vec<Placed<'a>> {
    let mut spaced: Vec<Placed> = Vec::with_capacity(lines.len());
    for &placed in lines {
        let previous = spaced.last().map(|line| line.kind);
        match placed.kind {
            Empty if matches!(previous, None | Some(Empty | TagLine)) => continue,
            TableRow | DocStringSeparator => _ = spaced.pop_if(|line| line.kind == Empty),
            kind if is_heading(kind) && kind != FeatureLine => {
                let above = spaced.iter().rposition(|line| !matches!(line.kind, TagLine | Comment)).unwrap_or(0);
                if spaced[above].kind != Empty {
                    spaced.insert(above + 1, Placed { kind: Empty, ..spaced[above] });
                }
            }
            _ => {}
        }
        spaced.push(placed);
    }
    spaced.pop_if(|line| line.kind == Empty);
    spaced
}

/// Tags and comments line up with what follows them. But comments that close a paragraph, such as a last step
/// that is switched off, line up with that paragraph.
fn attach_tags_and_comments(lines: &mut [Placed]) {
    let mut depth = None;
    for placed in lines.iter_mut().rev() {
        match placed.kind {
            TagLine | Comment => placed.depth = depth.unwrap_or(placed.depth.min(1)),
            Empty => {}
            _ => depth = Some(placed.depth),
        }
    }
    for paragraph in lines.split_mut(|line| line.kind == Empty) {
        let Some(last) = paragraph.iter().rposition(|line| line.kind != Comment) else { continue };
        let Placed { kind, depth, .. } = paragraph[last];
        for comment in &mut paragraph[last + 1..] {
            comment.depth = depth + usize::from(is_heading(kind)) - usize::from(kind == DocStringSeparator);
        }
    }
}

fn is_heading(kind: Kind) -> bool {
    matches!(kind, FeatureLine | RuleLine | BackgroundLine | ScenarioLine | ExamplesLine)
}

fn margin(line: Line) -> usize {
    line.indentation().chars().count()
}
