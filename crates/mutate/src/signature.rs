//! How a site in compiled code is recognised as one of the source.
//!
//! A source map says where a token came from, but not where an expression ends, and a minifier merges, negates and
//! reorders. So two sites are the same only if they have the same shape and their outermost operands map to each other.

use oxc_ast::ast::{BinaryOperator, Expression, UnaryOperator};
use oxc_span::GetSpan;

#[derive(Clone, Default)]
pub struct Signature {
    /// Empty for a site that is never matched.
    pub shape: String,
    /// Offsets of tokens.
    pub anchors: [u32; 3],
    /// A minifier may swap the operands.
    pub symmetric: bool,
    /// Of a condition: whether it holds when its first operand does not.
    pub negated: bool,
    /// Of a condition: in source, that it picks a value; in compiled code, that it may also be the value.
    pub valued: bool,
}

impl Signature {
    pub fn at(shape: impl Into<String>, offset: u32) -> Self {
        Self::between(shape, offset, offset)
    }

    pub fn between(shape: impl Into<String>, first: u32, last: u32) -> Self {
        Self { shape: shape.into(), anchors: [first, first, last], ..Self::default() }
    }

    pub fn of(shape: &str, expression: &Expression) -> Self {
        let symmetric = is_equality(expression);
        Self { symmetric, ..Self::between(shape, head(expression).offset, tail(expression)) }
    }

    pub fn of_pair(shape: &str, left: &Expression, right: &Expression) -> Self {
        Self {
            shape: shape.to_owned(),
            anchors: [head(left).offset, head(right).offset, tail(right)],
            ..Self::default()
        }
    }

    pub fn of_condition(test: &Expression, valued: bool) -> Self {
        let Head { negated, comparison, .. } = head(test);
        Self { negated, valued, ..Self::of(&format!("condition{comparison}"), test) }
    }

    /// What two signatures must share, once `place` has taken each anchor to the source.
    pub fn key(&self, place: impl Fn(u32) -> Option<u32>) -> Option<(String, [u32; 3])> {
        let [first, middle, last] = self.anchors;
        let (first, last) = (place(first)?, place(last)?);
        let anchors =
            if self.symmetric { [first.min(last), 0, first.max(last)] } else { [first, place(middle)?, last] };
        Some((self.shape.clone(), anchors))
    }
}

struct Head {
    offset: u32,
    negated: bool,
    comparison: &'static str,
}

fn head(mut expression: &Expression) -> Head {
    let (mut negated, mut comparison, mut is_truth) = (false, "", true);
    loop {
        expression = match expression.get_inner_expression() {
            Expression::LogicalExpression(it) => &it.left,
            Expression::ConditionalExpression(it) => &it.test,
            Expression::BinaryExpression(it) => {
                if is_truth {
                    use BinaryOperator::*;
                    negated ^= matches!(it.operator, Inequality | StrictInequality);
                    comparison = if it.operator.is_equality() { "==" } else { it.operator.as_str() };
                }
                is_truth = false;
                &it.left
            }
            other => match negation(other) {
                Some(argument) => {
                    negated ^= is_truth;
                    argument
                }
                None => return Head { offset: other.span().start, negated, comparison },
            },
        };
    }
}

pub fn tail(mut expression: &Expression) -> u32 {
    loop {
        expression = match expression.get_inner_expression() {
            Expression::LogicalExpression(it) => &it.right,
            Expression::ConditionalExpression(it) => &it.alternate,
            Expression::BinaryExpression(it) => &it.right,
            other => match negation(other) {
                Some(argument) => argument,
                None => return other.span().start,
            },
        };
    }
}

fn is_equality(expression: &Expression) -> bool {
    matches!(expression.get_inner_expression(), Expression::BinaryExpression(it) if it.operator.is_equality())
}

/// What `expression` negates. A minifier's `!0` is no negation but a literal.
pub fn negation<'e, 'a>(expression: &'e Expression<'a>) -> Option<&'e Expression<'a>> {
    let Expression::UnaryExpression(it) = expression else { return None };
    (it.operator == UnaryOperator::LogicalNot && !it.argument.is_number_literal()).then_some(&it.argument)
}
