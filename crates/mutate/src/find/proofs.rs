//! Code that shows, where a mutant is reached, that it would change nothing there.
//!
//! A proof runs in the baseline, just before the code that it is about. It reads through the runtime's `$c`, which
//! throws rather than run any of the app's code. So it has no effect, and the real code comes to the same value.

use oxc_ast::ast::*;
use oxc_span::GetSpan;

use super::Finder;

/// A proof is a copy, so only a short expression gets one.
const MAX_BYTES: u32 = 200;
const UNPROVEN: &str = "$c.stop()";
/// Names that mean something else where a proof stands.
const TAKEN: [&str; 4] = ["$c", "l", "await", "yield"];

impl Finder<'_> {
    /// Code with the value of `expression`, which throws if evaluating that may have an effect.
    pub(super) fn effectless(&self, expression: &Expression) -> Option<String> {
        let is_fit = self.withs == 0 && expression.span().size() <= MAX_BYTES;
        is_fit.then(|| self.copy(expression)).filter(|code| code != UNPROVEN)
    }

    /// Notes that only the truth of this expression's value counts.
    pub(super) fn note_tested(&mut self, expression: &Expression) {
        self.tested.insert(expression.without_parentheses().span());
    }

    /// For a function that does nothing whenever its first condition goes one way.
    pub(super) fn idles(&self, body: &FunctionBody) -> Option<String> {
        let Statement::IfStatement(guard) = body.statements.first()? else { return None };
        let first = match &guard.consequent {
            Statement::BlockStatement(block) => block.body.first(),
            other => Some(other),
        };
        let test = self.effectless(&guard.test)?;
        match first {
            Some(Statement::ReturnStatement(it)) if it.argument.is_none() => Some(format!("!!{test}")),
            _ => (body.statements.len() == 1 && guard.alternate.is_none()).then(|| format!("!{test}")),
        }
    }

    /// A changed literal changes nothing if the operation that takes it comes out the same.
    pub(super) fn note_operands(&mut self, it: &BinaryExpression) {
        let operator = it.operator;
        for (literal, other, is_first) in [(&it.left, &it.right, true), (&it.right, &it.left, false)] {
            // A left operand has run by then, so it must be one that cannot have changed itself.
            if literal.is_literal()
                && let Some(other) = self.effectless(other).filter(|code| !code.contains(UNPROVEN))
            {
                let (other, operator) = (operand(other, operator), operator.as_str());
                let [before, after] = match is_first {
                    true => [String::new(), format!(" {operator} {other}")],
                    false => [format!("{other} {operator} "), String::new()],
                };
                self.operations.insert(literal.span(), [before, after]);
            }
        }
    }

    pub(super) fn same_operation(&self, literal: &Expression, changed: &str) -> Option<String> {
        let [before, after] = self.operations.get(&literal.span())?;
        Some(same(&format!("{before}{}{after}", self.effectless(literal)?), &format!("{before}{changed}{after}")))
    }

    /// It can stand as an operand.
    fn copy(&self, expression: &Expression) -> String {
        let written = expression.span().source_text(self.text);
        match expression {
            Expression::BooleanLiteral(_)
            | Expression::NullLiteral(_)
            | Expression::NumericLiteral(_)
            | Expression::ThisExpression(_) => written.to_owned(),
            // A second `<!--` could move the end of an inline script.
            Expression::StringLiteral(_) if !written.contains(['\n', '\r', '\u{2028}', '\u{2029}', '<']) => {
                written.to_owned()
            }
            Expression::Identifier(it) if !TAKEN.contains(&it.name.as_str()) => {
                format!("($c.named(`{0}`),{0})", it.name.as_str())
            }
            Expression::ParenthesizedExpression(it) => self.copy(&it.expression),
            Expression::ChainExpression(it) => {
                it.expression.as_member_expression().map_or(UNPROVEN.into(), |it| self.member(it))
            }
            Expression::UnaryExpression(it) => match it.operator.as_str() {
                operator @ ("!" | "typeof" | "void") => format!("({operator} {})", self.copy(&it.argument)),
                operator @ ("-" | "+" | "~") => format!("({operator}$c.plain({}))", self.copy(&it.argument)),
                _ => UNPROVEN.to_owned(),
            },
            Expression::BinaryExpression(it) => {
                let is_about_nothing = it.operator.is_equality() && (it.left.is_null() || it.right.is_null());
                let [left, right] = [&it.left, &it.right].map(|side| match is_about_nothing {
                    true => self.copy(side),
                    false => operand(self.copy(side), it.operator),
                });
                format!("({left} {} {right})", it.operator.as_str())
            }
            Expression::LogicalExpression(it) => {
                format!("({}{}{})", self.copy(&it.left), it.operator.as_str(), self.copy(&it.right))
            }
            Expression::ConditionalExpression(it) => {
                format!("({} ? {}:{})", self.copy(&it.test), self.copy(&it.consequent), self.copy(&it.alternate))
            }
            _ => expression.as_member_expression().map_or(UNPROVEN.into(), |it| self.member(it)),
        }
    }

    fn member(&self, member: &MemberExpression) -> String {
        let key = match member {
            MemberExpression::StaticMemberExpression(it) => format!("`{}`", it.property.name.as_str()),
            MemberExpression::ComputedMemberExpression(it) => self.copy(&it.expression),
            MemberExpression::PrivateFieldExpression(_) => return UNPROVEN.to_owned(),
        };
        match self.copy(member.object()) {
            object if object == UNPROVEN => object,
            object => format!("$c.get({object},{key},{})", member.optional()),
        }
    }
}

pub fn same(one: &str, other: &str) -> String {
    format!("$c.same({one},{other})")
}

/// Any other operator may call an object's `valueOf`, or the like.
pub fn operand(code: String, operator: BinaryOperator) -> String {
    if matches!(operator.as_str(), "===" | "!==") { code } else { format!("$c.plain({code})") }
}
