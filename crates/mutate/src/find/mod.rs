//! Walks a script for its sites. An outer site always comes before those within it.

mod operators;
mod proofs;
mod statements;
mod values;

use std::collections::{HashMap, HashSet};

use oxc_allocator::Allocator;
use oxc_ast::ast::*;
use oxc_ast_visit::{Visit, walk};
use oxc_parser::Parser;
use oxc_span::GetSpan;

use crate::{
    signature::Signature,
    site::{Form, Site},
};

const MAX_BYTES: usize = 64 * 1024 * 1024;
const MAX_BRACKETS: usize = 5000;
/// Expressions below this depth are left alone. Wrapping them would take the browser's parser past its own limit.
const MAX_DEPTH: usize = 100;

#[derive(Clone, Copy, PartialEq)]
pub enum Dialect {
    /// What a browser runs, as its author wrote it.
    Served,
    /// What a browser runs, made by a compiler. Its sites include whatever a site of the source may have become.
    Compiled,
    Source(SourceType),
}

/// What keeps a script from being read, and at which offset.
pub struct Unreadable(pub String, pub Option<u32>);

pub fn sites(text: &str, dialect: Dialect) -> Result<Vec<Site>, Unreadable> {
    check_limits(text)?;
    let allocator = Allocator::default();
    let parse = |kind| {
        let parsed = Parser::new(&allocator, text, kind).parse();
        let error = parsed.diagnostics.errors().next().map(|error| {
            let offset = error.labels.iter().map(|label| label.offset() as usize).max();
            Unreadable(format!("it cannot be parsed: {}", error.message), offset.and_then(|it| it.try_into().ok()))
        });
        error.map_or(Ok(parsed.program), Err)
    };
    let kind = if let Dialect::Source(kind) = dialect { kind } else { SourceType::mjs() };
    // As a module first, since `await -1` is also a valid script, with another meaning.
    let program = parse(kind.with_module(true)).or_else(|error| parse(kind.with_script(true)).map_err(|_| error))?;
    let mut finder = Finder {
        text,
        comments: &program.comments,
        compiled: dialect == Dialect::Compiled,
        sites: vec![],
        depth: 0,
        spared: HashSet::new(),
        operands: HashSet::new(),
        statement_start: None,
        tested: HashSet::new(),
        operations: HashMap::new(),
        withs: 0,
    };
    finder.visit_program(&program);
    Ok(finder.sites)
}

fn check_limits(text: &str) -> Result<(), Unreadable> {
    if text.len() > MAX_BYTES {
        return Err(Unreadable(format!("it is larger than {} MiB", MAX_BYTES >> 20), None));
    }
    let mut open = 0usize;
    for byte in text.bytes() {
        match byte {
            b'(' | b'[' | b'{' => open += 1,
            b')' | b']' | b'}' => open = open.saturating_sub(1),
            _ => {}
        }
        if open > MAX_BRACKETS {
            return Err(Unreadable(format!("its brackets nest more than {MAX_BRACKETS} deep"), None));
        }
    }
    Ok(())
}

struct Finder<'t> {
    text: &'t str,
    comments: &'t [Comment],
    compiled: bool,
    sites: Vec<Site>,
    depth: usize,
    /// Literals, negations and function bodies whose mutants would tell nothing.
    spared: HashSet<Span>,
    /// The operands of `&&`, `||` and `??`.
    operands: HashSet<Span>,
    /// Where the last expression statement began.
    statement_start: Option<u32>,
    /// Expressions of whose value only the truth counts.
    tested: HashSet<Span>,
    /// For a literal that is an operand, the rest of the operation: before it, and after it.
    operations: HashMap<Span, [String; 2]>,
    /// How many `with` statements are around. Within one, any name may be a getter.
    withs: usize,
}

impl Finder<'_> {
    fn mark(&mut self, span: Span, form: Form) {
        self.sites.push(Site::new(span, form, Signature::default()));
    }
}

impl<'a> Visit<'a> for Finder<'_> {
    fn visit_statement(&mut self, it: &Statement<'a>) {
        let with = usize::from(matches!(it, Statement::WithStatement(_)));
        self.withs += with;
        self.statement(it);
        walk::walk_statement(self, it);
        self.withs -= with;
    }

    fn visit_expression(&mut self, it: &Expression<'a>) {
        if self.depth == MAX_DEPTH {
            return;
        }
        if self.compiled {
            self.removable_call(it, "");
        }
        self.literal(it);
        self.operator(it);
        self.depth += 1;
        walk::walk_expression(self, it);
        self.depth -= 1;
    }

    fn visit_call_expression(&mut self, it: &CallExpression<'a>) {
        if let Some(body) = statements::body_of(&it.callee) {
            self.spared.insert(body.span);
        }
        if values::is_logging(it) {
            return;
        }
        if !values::loads_modules(it) {
            return walk::walk_call_expression(self, it);
        }
        for function in it.arguments.iter().filter_map(Argument::as_expression).filter(|it| it.is_function()) {
            self.spared.extend(statements::body_of(function).map(|body| body.span));
            self.visit_expression(function);
        }
    }

    fn visit_function_body(&mut self, it: &FunctionBody<'a>) {
        if it.directives.iter().all(|directive| directive.directive != "use asm") {
            self.function_body(it);
            let first = self.sites.len();
            walk::walk_function_body(self, it);
            self.sites[first..].iter_mut().for_each(|site| site.function = site.function.or(Some(it.span.start)));
        }
    }

    fn visit_variable_declarator(&mut self, it: &VariableDeclarator<'a>) {
        walk::walk_variable_declarator(self, it);
        if let (Some(value), Some(site)) =
            (it.init.as_ref().map(Expression::get_inner_expression), self.sites.last_mut())
        {
            site.is_initial |= value.is_literal() && site.span == value.span();
        }
    }

    fn visit_arrow_function_body(&mut self, it: &ArrowFunctionBody<'a>) {
        if let Some(expression) = it.as_expression() {
            self.returned(expression, true);
        }
        walk::walk_arrow_function_body(self, it);
    }

    fn visit_class_element(&mut self, it: &ClassElement<'a>) {
        match it {
            ClassElement::PropertyDefinition(_) | ClassElement::AccessorProperty(_) => {
                self.mark(it.span(), Form::Statement);
            }
            ClassElement::MethodDefinition(method) if method.kind == MethodDefinitionKind::Constructor => {
                self.spared.extend(method.value.body.as_ref().map(|body| body.span));
            }
            _ => {}
        }
        walk::walk_class_element(self, it);
    }

    fn visit_property_key(&mut self, it: &PropertyKey<'a>) {
        if !it.as_expression().is_some_and(Expression::is_literal) {
            walk::walk_property_key(self, it);
        }
    }

    fn visit_jsx_text(&mut self, it: &JSXText<'a>) {
        self.jsx_text(it);
    }

    fn visit_import_expression(&mut self, _: &ImportExpression<'a>) {}

    fn visit_ts_type(&mut self, _: &TSType<'a>) {}

    // A compiler copies an enum's values to where they are used.
    fn visit_ts_enum_declaration(&mut self, _: &TSEnumDeclaration<'a>) {}
}
