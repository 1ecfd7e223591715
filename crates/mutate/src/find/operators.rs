//! Swapped and removed operators.

use candor_core::mutation::result::Operator;
use oxc_ast::ast::*;
use oxc_span::GetSpan;

use super::{
    Finder,
    proofs::{operand, same},
    statements::Test,
};
use crate::{
    signature::{Signature, negation, tail},
    site::{Form, Site},
};

/// An assignment can only be switched by writing it twice, so only a short one is.
const MAX_COPY: u32 = 200;

impl Finder<'_> {
    pub(super) fn operator(&mut self, expression: &Expression) {
        let site = match expression {
            Expression::BinaryExpression(it) => self.binary(it, expression),
            Expression::LogicalExpression(it) => return self.logical(it),
            Expression::ConditionalExpression(it) => return self.condition(&it.test, Test::Choice),
            Expression::UnaryExpression(_) => self.not(expression),
            Expression::UpdateExpression(it) => {
                let at = Span::sized(if it.prefix { it.span.start } else { it.span.end - 2 }, 2);
                let swapped = if it.operator == UpdateOperator::Increment { "--" } else { "++" };
                self.assignment(it.span, at, swapped, it.argument.span().start)
            }
            Expression::AssignmentExpression(it) if !is_text(&it.right) => {
                let swapped = match it.operator {
                    AssignmentOperator::Addition => "-=",
                    AssignmentOperator::Subtraction => "+=",
                    AssignmentOperator::Multiplication => "/=",
                    AssignmentOperator::Division => "*=",
                    _ => return,
                };
                let at = self.token_after(it.left.span().end, it.operator.as_str());
                at.and_then(|at| self.assignment(it.span, at, swapped, it.span.start))
            }
            _ => None,
        };
        self.sites.extend(site);
    }

    fn binary(&mut self, it: &BinaryExpression, whole: &Expression) -> Option<Site> {
        self.note_operands(it);
        let written = it.operator.as_str();
        let (operator, swaps): (_, &[&str]) = match written {
            "==" => (Operator::Comparison, &["!="]),
            "!=" => (Operator::Comparison, &["=="]),
            "===" => (Operator::Comparison, &["!=="]),
            "!==" => (Operator::Comparison, &["==="]),
            "<" => (Operator::Comparison, &["<=", ">="]),
            "<=" => (Operator::Comparison, &["<", ">"]),
            ">" => (Operator::Comparison, &[">=", "<="]),
            ">=" => (Operator::Comparison, &[">", "<"]),
            "+" if !is_text(&it.left) && !is_text(&it.right) => (Operator::Arithmetic, &["-"]),
            "-" => (Operator::Arithmetic, &["+"]),
            "*" => (Operator::Arithmetic, &["/"]),
            "/" | "%" => (Operator::Arithmetic, &["*"]),
            _ => return None,
        };
        for (side, other) in [(&it.left, &it.right), (&it.right, &it.left)] {
            if matches!(side, Expression::UnaryExpression(it) if it.operator == UnaryOperator::Typeof) {
                self.spared.insert(other.span());
            }
        }
        let at = self.token_after(it.left.span().end, written)?;
        // Negating an equality is the same change, whichever way round a minifier has written it.
        let signature = match it.operator.is_equality() {
            true => Signature::of("==", whole),
            false => Signature::of_pair(written, &it.left, &it.right),
        };
        let [left, right] = ["l", "r"].map(|name| operand(name.to_owned(), it.operator));
        Some(swaps.iter().fold(Site::new(it.span, Form::Binary(at), signature), |site, swapped| {
            let proof = same(&format!("{left} {written} {right}"), &format!("l {swapped} r"));
            let site = site.variant(*swapped).harmless_if((!it.operator.is_equality()).then_some(proof));
            site.change(operator, format!("{written} becomes {swapped}"), at, swapped)
        }))
    }

    fn logical(&mut self, it: &LogicalExpression) {
        let written = it.operator.as_str();
        let swapped = if it.operator == LogicalOperator::And { "||" } else { "&&" };
        self.operands.extend([it.left.span(), it.right.span()]);
        let is_tested = self.tested.contains(&it.span);
        if is_tested {
            self.note_tested(&it.right);
        }
        if is_tested && it.operator != LogicalOperator::Coalesce {
            self.note_tested(&it.left);
        }
        if let Some(at) = self.token_after(it.left.span().end, written) {
            let truth = if is_tested { "!" } else { "" };
            let proof = self
                .effectless(&it.right)
                .map(|right| same(&format!("{truth}(l{written}{right})"), &format!("{truth}(l{swapped}{right})")));
            let site = Site::new(it.span, Form::Logical(at), Signature::of_pair(written, &it.left, &it.right));
            let mut site = site.variant(swapped).harmless_if(proof);
            if let Some((span, replacement)) = self.regrouped(it, at, swapped) {
                site = site.change(Operator::Logical, format!("{written} becomes {swapped}"), span, &replacement);
            }
            self.sites.push(site);
        }
        if self.compiled && it.operator != LogicalOperator::Coalesce {
            self.condition(&it.left, Test::Operand);
            self.condition(&it.right, Test::Operand);
        }
    }

    /// The edit that swaps the operator, with the parentheses that keep its operands.
    fn regrouped(&self, it: &LogicalExpression, at: Span, swapped: &str) -> Option<(Span, String)> {
        let is_logical = |operand: &Expression| matches!(operand, Expression::LogicalExpression(_));
        let (left, right, whole) = (is_logical(&it.left), is_logical(&it.right), self.operands.contains(&it.span));
        if self.compiled || !(left || right || whole) {
            return Some((at, swapped.to_owned()));
        }
        // A parenthesis that begins a statement would continue the one before, unless that has clearly ended.
        let before = self.text[..it.span.start as usize].trim_end();
        if self.statement_start == Some(it.span.start) && !before.is_empty() && !before.ends_with([';', '{']) {
            return None;
        }
        let grouped = |text: &str, needed| if needed { format!("({text})") } else { text.to_owned() };
        let text = [
            &grouped(it.left.span().source_text(self.text), left),
            Span::new(it.left.span().end, at.start).source_text(self.text),
            swapped,
            Span::new(at.end, it.right.span().start).source_text(self.text),
            &grouped(it.right.span().source_text(self.text), right),
        ];
        Some((it.span, grouped(&text.concat(), whole)))
    }

    fn not(&mut self, expression: &Expression) -> Option<Site> {
        let (argument, span) = (negation(expression)?, expression.span());
        self.note_tested(argument);
        if self.statement_start == Some(span.start) || self.spared.contains(&span) {
            return None;
        }
        self.spared.extend(negation(argument).map(|_| argument.span()));
        let site = Site::new(span, Form::Not, Signature::between("!", span.start, tail(argument))).variant("");
        Some(site.change(Operator::Negation, "the ! is removed", Span::new(span.start, argument.span().start), ""))
    }

    fn assignment(&self, span: Span, at: Span, swapped: &str, target: u32) -> Option<Site> {
        if span.size() > MAX_COPY || span.source_text(self.text).contains(['\n', '\r', '\u{2028}', '\u{2029}']) {
            return None;
        }
        let (written, around) =
            (at.source_text(self.text), [Span::new(span.start, at.start), Span::new(at.end, span.end)]);
        let copy = around.map(|it| it.source_text(self.text)).join(swapped);
        let site = Site::new(span, Form::Value, Signature::at(written, target)).variant(copy);
        Some(site.change(Operator::Arithmetic, format!("{written} becomes {swapped}"), at, swapped))
    }

    /// Where `token` is, if only space and comments lie between `offset` and it.
    fn token_after(&self, mut offset: u32, token: &str) -> Option<Span> {
        loop {
            let rest = self.text[offset as usize..].trim_start();
            offset = (self.text.len() - rest.len()) as u32;
            match self.comments.binary_search_by_key(&offset, |comment| comment.span.start) {
                Ok(index) => offset = self.comments[index].span.end,
                Err(_) => return rest.starts_with(token).then(|| Span::sized(offset, token.len() as u32)),
            }
        }
    }
}

/// Whether it is plainly a string, for which `-` makes no sense.
fn is_text(mut expression: &Expression) -> bool {
    loop {
        match expression.get_inner_expression() {
            Expression::BinaryExpression(it) if it.operator == BinaryOperator::Addition => {
                if it.right.is_string_literal() {
                    return true;
                }
                expression = &it.left;
            }
            other => return other.is_string_literal(),
        }
    }
}
