//! The grammar, by recursive descent. Each function starts at its own line and leaves the reader at the next one's.

mod explain;
mod reader;

use std::borrow::Cow;

use self::reader::Reader;
use crate::ParseError;
use crate::ast::*;
use crate::line::Kind::{self, *};
use crate::line::{trim, unescape_cell};

/// Reads a feature file. Errors come in the order of their lines.
pub fn parse(source: &str) -> Result<Document<'_>, Vec<ParseError>> {
    parse_with_kinds(source).map(|(document, _)| document)
}

/// Also tells what each line turned out to be.
pub(crate) fn parse_with_kinds(source: &str) -> Result<(Document<'_>, Vec<Kind>), Vec<ParseError>> {
    let mut parser = Parser { reader: Reader::new(source).map_err(|error| vec![error])?, node_count: 0 };
    let feature = parser.feature();
    let Reader { mut errors, comments, dialect, kinds, .. } = parser.reader;
    if !errors.is_empty() {
        errors.sort_by_key(|error| error.location.line);
        return Err(errors);
    }
    Ok((Document { feature, comments, dialect, node_count: parser.node_count }, kinds))
}

/// What may come next, in two parts: what continues the current node, and what starts the next one.
/// The first kind that fits a line wins, and Cucumber's messages list them in this order.
type Expected = [&'static [Kind]; 2];

const AFTER_BACKGROUND: &[Kind] = &[TagLine, ScenarioLine, RuleLine];
const AFTER_SCENARIO: &[Kind] = &[TagLine, ExamplesLine, ScenarioLine, RuleLine];

struct Parser<'a> {
    reader: Reader<'a>,
    node_count: NodeId,
}

impl<'a> Parser<'a> {
    fn feature(&mut self) -> Option<Feature<'a>> {
        self.reader.start();
        if self.reader.kind != FeatureLine {
            return None;
        }
        let mut heading = self.heading([&[BackgroundLine], AFTER_BACKGROUND]);
        let background = self.background();
        let scenarios = self.each(ScenarioLine, Self::scenario);
        let rules = self.each(RuleLine, Self::rule);
        self.number_tags(&mut heading);
        Some(Feature { heading, background, scenarios, rules })
    }

    fn rule(&mut self) -> Rule<'a> {
        let mut heading = self.heading([&[BackgroundLine], AFTER_BACKGROUND]);
        let background = self.background();
        let scenarios = self.each(ScenarioLine, Self::scenario);
        self.number_tags(&mut heading);
        Rule { id: self.next_id(), heading, background, scenarios }
    }

    fn background(&mut self) -> Option<Background<'a>> {
        (self.reader.kind == BackgroundLine).then(|| {
            let heading = self.heading([&[StepLine], AFTER_BACKGROUND]);
            let steps = self.each(StepLine, |parser| parser.step(AFTER_BACKGROUND));
            Background { id: self.next_id(), heading, steps }
        })
    }

    fn scenario(&mut self) -> Scenario<'a> {
        let mut heading = self.heading([&[StepLine], AFTER_SCENARIO]);
        let steps = self.each(StepLine, |parser| parser.step(AFTER_SCENARIO));
        let examples = self.each(ExamplesLine, Self::examples);
        self.number_tags(&mut heading);
        Scenario { id: self.next_id(), heading, steps, examples }
    }

    fn examples(&mut self) -> Examples<'a> {
        let expected: Expected = [&[TableRow], AFTER_SCENARIO];
        let mut heading = self.heading(expected);
        let table = self.table(expected);
        self.number_tags(&mut heading);
        Examples { id: self.next_id(), heading, table }
    }

    fn heading(&mut self, expected: Expected) -> Heading<'a> {
        let Reader { line, kind, dialect, .. } = self.reader;
        let (keyword, name) = line.heading(kind, dialect).expect("the reader matched this line as a heading");
        let tags = std::mem::take(&mut self.reader.tags);
        Heading { location: line.location(), tags, keyword, name, description: self.reader.description(expected) }
    }

    /// A step takes one table and one doc string at most, in either order.
    fn step(&mut self, after: &'static [Kind]) -> Step<'a> {
        let Reader { line, dialect, .. } = self.reader;
        let (keyword, keyword_type) = dialect.step_keyword(line.text).expect("the reader matched this line as a step");
        let any_argument: Expected = [&[TableRow, DocStringSeparator, StepLine], after];
        let table_only: Expected = [&[TableRow, StepLine], after];
        self.reader.advance(any_argument);
        let mut table = self.table(any_argument);
        let mut doc_string = None;
        if self.reader.kind == DocStringSeparator {
            doc_string = Some(Box::new(self.doc_string()));
            if table.is_empty() {
                self.reader.advance(table_only);
                table = self.table(table_only);
            } else {
                self.reader.advance([&[StepLine], after]);
            }
        }
        let text = trim(&line.text[keyword.len()..]);
        Step { id: self.next_id(), location: line.location(), keyword, keyword_type, text, table, doc_string }
    }

    /// Leaves the reader at the closing delimiter.
    fn doc_string(&mut self) -> DocString<'a> {
        let opening = self.reader.line;
        let delimiter = opening.delimiter().expect("the reader matched this line as a delimiter");
        let escaped = if delimiter == "```" { r"\`\`\`" } else { r#"\"\"\""# };
        let indent = opening.indentation().chars().count();
        let lines: Vec<_> = self.reader.lines_until(delimiter).iter().map(|line| line.outdented(indent)).collect();
        let media_type = Some(trim(&opening.text[delimiter.len()..])).filter(|text| !text.is_empty());
        DocString {
            location: opening.location(),
            delimiter,
            media_type: media_type.map(Cow::Borrowed),
            content: lines.join("\n").replace(escaped, delimiter).into(),
        }
    }

    fn table(&mut self, expected: Expected) -> Vec<Row<'a>> {
        let mut first: Option<usize> = None;
        let mut consistent = true;
        self.each(TableRow, |parser| {
            let line = parser.reader.line;
            let mut cells = Vec::with_capacity(first.filter(|_| consistent).unwrap_or(0));
            let rest = line.split_cells(|column, cell| {
                cells.push(Cell { location: Location { line: line.number, column }, value: unescape_cell(cell) });
            });
            let width = *first.get_or_insert(cells.len());
            if consistent && cells.len() != width {
                consistent = false;
                parser.reader.report(explain::cell_count(line, cells.len(), width, rest));
            }
            parser.reader.advance(expected);
            Row { id: parser.next_id(), location: line.location(), cells, rest: trim(rest) }
        })
    }

    fn each<T>(&mut self, kind: Kind, mut node: impl FnMut(&mut Self) -> T) -> Vec<T> {
        let mut nodes = Vec::new();
        while self.reader.kind == kind {
            nodes.push(node(self));
        }
        nodes
    }

    /// Cucumber numbers tags after all that their owner contains.
    fn number_tags(&mut self, heading: &mut Heading) {
        for tag in &mut heading.tags {
            tag.id = self.next_id();
        }
    }

    fn next_id(&mut self) -> NodeId {
        self.node_count += 1;
        self.node_count - 1
    }
}
