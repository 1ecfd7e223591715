//! Changed literals, and the calls whose arguments are left alone.

use candor_core::mutation::result::Operator;
use oxc_ast::ast::*;
use oxc_span::GetSpan;

use super::Finder;
use crate::{
    signature::Signature,
    site::{Form, Site},
};

/// What is made of a literal: its shape, the code that runs, the text in the source, and a description.
struct Swap(String, &'static str, &'static str, &'static str);

impl Finder<'_> {
    pub(super) fn literal(&mut self, expression: &Expression) {
        let span = expression.span();
        let Swap(shape, code, replacement, description) = match expression {
            _ if self.spared.contains(&span) => return,
            Expression::BooleanLiteral(it) => boolean(it.value),
            Expression::UnaryExpression(it) if it.operator == UnaryOperator::LogicalNot && self.compiled => {
                let Expression::NumericLiteral(number) = &it.argument else { return };
                self.spared.insert(number.span);
                boolean(number.value == 0.0)
            }
            Expression::UnaryExpression(it) if it.operator == UnaryOperator::Void => {
                self.spared.insert(it.argument.span());
                return;
            }
            // In `1.5.toFixed()`, an integer would take the dot as its own.
            Expression::NumericLiteral(_) if self.text[span.end as usize..].starts_with('.') => return,
            Expression::NumericLiteral(it) if it.value == 0.0 => Swap("number 0".into(), "1", "1", "0 becomes 1"),
            Expression::NumericLiteral(it) => Swap(format!("number {}", it.value), "0", "0", "the number becomes 0"),
            Expression::StringLiteral(it) => string(&it.value),
            Expression::TemplateLiteral(it) => match it.single_quasi() {
                Some(text) => string(&text),
                None => Swap(format!("template {}", it.expressions.len()), "``", "``", "the text is emptied"),
            },
            Expression::ArrayExpression(it) if !it.elements.is_empty() => {
                Swap(format!("array {}", it.elements.len()), "[]", "[]", "the array is emptied")
            }
            _ => return,
        };
        let site = Site::new(span, Form::Value, Signature::at(shape, span.start)).variant(code);
        let site = site.harmless_if(self.same_operation(expression, code));
        self.sites.push(site.change(Operator::Literal, description, span, replacement));
    }

    /// Text in JSX compiles to a string, without the space around its line breaks.
    pub(super) fn jsx_text(&mut self, it: &JSXText) {
        let written = it.span.source_text(self.text);
        let (from, words) = (written.len() - written.trim_start().len(), written.trim());
        if words.is_empty() {
            return;
        }
        let last = written.split('\n').count() - 1;
        let lines = written.split('\n').enumerate().map(|(index, line)| {
            let line = if index > 0 { line.trim_start() } else { line };
            if index < last { line.trim_end() } else { line }
        });
        let value = lines.filter(|line| !line.is_empty()).collect::<Vec<_>>().join(" ");
        let start = it.span.start + from as u32;
        let span = if value.trim() == value { Span::sized(start, words.len() as u32) } else { it.span };
        let Swap(shape, code, _, description) = string(&value);
        // Compilers differ in whether the string maps to the space before the words.
        for anchor in [it.span.start, start] {
            let site = Site::new(span, Form::Value, Signature::at(shape.clone(), anchor)).variant(code);
            self.sites.push(site.change(Operator::Literal, description, span, "{\"\"}"));
        }
    }
}

fn boolean(value: bool) -> Swap {
    match value {
        true => Swap("true".into(), "false", "false", "true becomes false"),
        false => Swap("false".into(), "true", "true", "false becomes true"),
    }
}

/// The code has no quotes, since a function's text may be put between some.
fn string(value: &str) -> Swap {
    match value {
        "" => Swap("string".into(), "`mutant`", "\"mutant\"", "the empty text is filled"),
        _ => Swap(format!("string {value}"), "``", "\"\"", "the text is emptied"),
    }
}

/// No scenario is expected to notice a change to what is logged.
pub fn is_logging(call: &CallExpression) -> bool {
    matches!(&call.callee, Expression::StaticMemberExpression(it) if it.object.is_specific_id("console"))
}

/// Module loaders look for these calls in the text of functions.
pub fn loads_modules(call: &CallExpression) -> bool {
    ["require", "define", "importScripts"].iter().any(|name| call.callee.is_specific_id(name))
}
