//! Conditions, return values, removed calls and emptied functions.

use candor_core::mutation::result::Operator;
use oxc_ast::ast::*;
use oxc_span::GetSpan;

use super::{Finder, MAX_DEPTH, values};
use crate::{
    signature::Signature,
    site::{Form, Site},
};

#[derive(Clone, Copy, PartialEq)]
pub enum Test {
    Branch,
    /// Of `?:`.
    Choice,
    Loop,
    /// An operand of `&&` or `||`, which is what a minifier makes of an `if`.
    Operand,
}

impl Finder<'_> {
    pub(super) fn statement(&mut self, statement: &Statement) {
        let span = statement.span();
        match statement {
            Statement::ExpressionStatement(it) => {
                self.mark(span, Form::Statement);
                self.statement_start = Some(span.start);
                if !self.compiled {
                    self.removable_call(&it.expression, if it.expression.span().end == span.end { ";" } else { "" });
                }
            }
            Statement::ReturnStatement(it) => {
                self.mark(span, Form::Statement);
                it.argument.iter().for_each(|value| self.returned(value, false));
            }
            Statement::ThrowStatement(_)
            | Statement::VariableDeclaration(_)
            | Statement::ExportDeclaration(_)
            | Statement::ExportDefaultDeclaration(_) => self.mark(span, Form::Statement),
            Statement::IfStatement(it) => self.condition(&it.test, Test::Branch),
            Statement::WhileStatement(it) => self.repetition(Some(&it.test), &it.body),
            Statement::DoWhileStatement(it) => self.repetition(Some(&it.test), &it.body),
            Statement::ForStatement(it) => self.repetition(it.test.as_ref(), &it.body),
            Statement::ForOfStatement(it) => self.repetition(None, &it.body),
            _ => {}
        }
    }

    fn repetition(&mut self, test: Option<&Expression>, body: &Statement) {
        test.into_iter().for_each(|test| self.condition(test, Test::Loop));
        self.mark(body.span(), Form::LoopBody);
    }

    pub(super) fn condition(&mut self, test: &Expression, kind: Test) {
        let test = if self.compiled { last_of(test) } else { test };
        if test.is_literal() {
            return;
        }
        let (span, valued) = (test.span(), kind == if self.compiled { Test::Operand } else { Test::Choice });
        if kind != Test::Operand {
            self.note_tested(test);
        }
        let truth = if self.tested.contains(&test.without_parentheses().span()) { "!!" } else { "" };
        let value = self.effectless(test);
        let is = |forced: bool| value.as_ref().map(|value| format!("{truth}{value}==={forced}"));
        let site = Site::new(span, Form::Value, Signature::of_condition(test, valued));
        let mut site = site.variant("true").harmless_if(is(true));
        if kind != Test::Loop {
            site = site.change(Operator::Condition, "the condition is always true", span, "true");
        }
        site = site.variant("false").harmless_if(is(false));
        self.sites.push(site.change(Operator::Condition, "the condition is always false", span, "false"));
    }

    /// `is_body` says that the value is the whole of an arrow function.
    pub(super) fn returned(&mut self, value: &Expression, is_body: bool) {
        let (operator, description) = match is_body {
            true => (Operator::EmptiedFunction, "the function does nothing"),
            false => (Operator::ReturnValue, "it returns nothing"),
        };
        // A minifier merges the statements of a function into one returned expression.
        let mut values = vec![(value, self.depth)];
        while let Some((value, depth)) = values.pop() {
            let value = if self.compiled { last_of(value) } else { value };
            let inner = value.get_inner_expression();
            if depth == MAX_DEPTH || inner.is_literal() || inner.is_undefined() || inner.is_void() || logs(inner) {
                continue;
            }
            let site = Site::new(value.span(), Form::Value, Signature::of("return", value)).variant("void 0");
            let site = site.harmless_if(self.effectless(value).map(|value| format!("{value}===void 0")));
            self.sites.push(site.change(operator, description, value.span(), "undefined"));
            if let (true, Expression::ConditionalExpression(it)) = (self.compiled, inner) {
                values.extend([(&it.consequent, depth + 1), (&it.alternate, depth + 1)]);
            }
        }
    }

    /// `rest` is what must stay of the statement.
    pub(super) fn removable_call(&mut self, expression: &Expression, rest: &str) {
        let awaited = if let Expression::AwaitExpression(it) = expression { &it.argument } else { expression };
        let Some(call) = call_in(awaited) else { return };
        if call.callee.is_super() || body_of(&call.callee).is_some() || values::is_logging(call) {
            return;
        }
        if values::loads_modules(call) {
            return;
        }
        let (name, last) = match call.callee.get_inner_expression() {
            Expression::StaticMemberExpression(it) => (it.property.name.as_str(), it.property.span.start),
            Expression::PrivateFieldExpression(it) => ("#", it.field.span.start),
            Expression::ComputedMemberExpression(it) => ("[]", it.expression.span().start),
            Expression::CallExpression(_) => ("()", call.span.start),
            _ => ("", call.span.start),
        };
        let signature = Signature::between(format!("call {name} {}", call.arguments.len()), call.span.start, last);
        let site = Site::new(expression.span(), Form::Value, signature).variant("void 0");
        self.sites.push(site.change(Operator::RemovedCall, "the call is removed", expression.span(), rest));
    }

    pub(super) fn function_body(&mut self, body: &FunctionBody) {
        let Some(first) = body.statements.first().filter(|_| !self.spared.contains(&body.span)) else { return };
        let only_logs = |it: &Statement| matches!(it, Statement::ExpressionStatement(it) if logs(&it.expression));
        if !body.statements.iter().all(only_logs) {
            let site = Site::new(first.span(), Form::Entry, Signature::at("body", body.span.start)).variant("");
            let site = site.harmless_if(self.idles(body));
            self.sites.push(site.change(Operator::EmptiedFunction, "the function does nothing", body.span, "{}"));
        }
    }
}

/// The body of a function that is written where it is called, with or without `.call`.
pub fn body_of<'e, 'a>(callee: &'e Expression<'a>) -> Option<&'e FunctionBody<'a>> {
    let function = match callee.get_inner_expression() {
        Expression::StaticMemberExpression(it) if matches!(it.property.name.as_str(), "call" | "apply") => &it.object,
        other => other,
    };
    match function.get_inner_expression() {
        Expression::FunctionExpression(it) => it.body.as_deref(),
        Expression::ArrowFunctionExpression(it) => match &it.body {
            ArrowFunctionBody::FunctionBody(body) => Some(body),
            _ => None,
        },
        _ => None,
    }
}

fn call_in<'e, 'a>(expression: &'e Expression<'a>) -> Option<&'e CallExpression<'a>> {
    match expression {
        Expression::CallExpression(call) => Some(call),
        Expression::ChainExpression(chain) => match &chain.expression {
            ChainElement::CallExpression(call) => Some(call),
            _ => None,
        },
        _ => None,
    }
}

fn logs(expression: &Expression) -> bool {
    call_in(expression).is_some_and(values::is_logging)
}

fn last_of<'e, 'a>(expression: &'e Expression<'a>) -> &'e Expression<'a> {
    match expression.without_parentheses() {
        Expression::SequenceExpression(it) => it.expressions.last().unwrap_or(expression),
        _ => expression,
    }
}
