//! Turns `import` and `export` into `require` and `exports`, as `tsc` does in a package that is not of type "module".
//!
//! Bindings stay live: an imported name is printed as a property of its module, and an exported one is a getter.

use oxc_allocator::{Allocator, TakeIn};
use oxc_ast::ast::{
    ClassType, ExportDefaultDeclarationKind, Expression, FunctionType, ImportDeclaration, ImportDeclarationSpecifier,
    Program, Statement,
};
use oxc_ast_visit::{VisitMut, walk_mut};
use oxc_ecmascript::BoundNames;
use oxc_semantic::{Scoping, SemanticBuilder};
use oxc_span::{GetSpan, SPAN, Span};
use serde_json::json;

use super::statement;

/// Node declares these around every CommonJS file.
const WRAPPER_NAMES: [&str; 5] = ["require", "module", "exports", "__filename", "__dirname"];

/// Returns the names to print the program with, and those that it exports, unless only running it can tell.
pub fn convert<'a>(allocator: &'a Allocator, program: &mut Program<'a>) -> (Scoping, Option<Vec<String>>) {
    let scoping = SemanticBuilder::new().build(program).semantic.into_scoping();
    let is_star = |it: &Statement| matches!(it, Statement::ExportAllDeclaration(all) if all.exported.is_none());
    let exports_more = program.body.iter().any(is_star)
        || scoping.root_unresolved_references().keys().any(|name| matches!(name.as_str(), "module" | "exports"));
    let mut converter = Converter { allocator, scoping, exports: Vec::new(), modules: 0 };
    for name in WRAPPER_NAMES {
        if let Some(symbol) = converter.scoping.get_root_binding(name.into()) {
            converter.scoping.set_symbol_name(symbol, format!("__own_{name}").as_str().into());
        }
    }
    converter.visit_program(program);
    for old in program.body.take_in(&allocator) {
        program.body.extend(converter.convert(old));
    }
    if !converter.exports.is_empty() {
        program.body.insert(0, converter.getters());
    }
    let exported = converter.exports.into_iter().map(|(name, _)| name);
    (converter.scoping, (!exports_more).then(|| exported.collect()))
}

struct Converter<'a> {
    allocator: &'a Allocator,
    scoping: Scoping,
    /// Each exported name, with the local name or the expression that it stands for.
    exports: Vec<(String, String)>,
    modules: usize,
}

impl<'a> Converter<'a> {
    fn convert(&mut self, old: Statement<'a>) -> Option<Statement<'a>> {
        let span = old.span();
        Some(match old {
            Statement::ImportDeclaration(import) => self.import(&import),
            Statement::ExportDeclaration(export) => {
                let declaration = export.unbox().declaration;
                declaration.bound_names(&mut |bound| self.export(&bound.name, &bound.name));
                declaration.into()
            }
            Statement::ExportNamedDeclaration(export) => {
                export.specifiers.iter().for_each(|named| self.export(&named.exported.name(), &named.local.name()));
                return None;
            }
            Statement::ExportFromDeclaration(export) => {
                let (module, required) = self.require(&export.source.value, span);
                for named in &export.specifiers {
                    self.export(&named.exported.name(), &member(&module, &named.local.name()));
                }
                required
            }
            Statement::ExportAllDeclaration(export) => match &export.exported {
                Some(name) => {
                    let (module, required) = self.require(&export.source.value, span);
                    self.export(&name.name(), &module);
                    required
                }
                None => {
                    let text = format!("babelHelpers.exportAll(exports, require({}))", json!(*export.source.value));
                    statement(self.allocator, &text, span)
                }
            },
            Statement::ExportDefaultDeclaration(export) => self.export_default(export.unbox().declaration, span),
            other => other,
        })
    }

    fn import(&mut self, import: &ImportDeclaration<'a>) -> Statement<'a> {
        let (module, required) = self.require(&import.source.value, import.span);
        for specifier in import.specifiers.iter().flatten() {
            let printed = match specifier {
                ImportDeclarationSpecifier::ImportSpecifier(named) => member(&module, &named.imported.name()),
                ImportDeclarationSpecifier::ImportDefaultSpecifier(_) => member(&module, "default"),
                ImportDeclarationSpecifier::ImportNamespaceSpecifier(_) => module.clone(),
            };
            self.scoping.set_symbol_name(specifier.local().symbol_id(), printed.as_str().into());
        }
        required
    }

    /// The variable that holds the module, and its declaration.
    fn require(&mut self, source: &str, span: Span) -> (String, Statement<'a>) {
        self.modules += 1;
        let module = format!("__import{}", self.modules);
        let text = format!("var {module} = babelHelpers.namespace(require({}))", json!(source));
        (module, statement(self.allocator, &text, span))
    }

    fn export_default(&mut self, exported: ExportDefaultDeclarationKind<'a>, span: Span) -> Statement<'a> {
        let value = match exported {
            ExportDefaultDeclarationKind::FunctionDeclaration(mut function) => {
                if let Some(id) = &function.id {
                    self.export("default", &id.name);
                    return Statement::FunctionDeclaration(function);
                }
                function.r#type = FunctionType::FunctionExpression;
                Expression::FunctionExpression(function)
            }
            ExportDefaultDeclarationKind::ClassDeclaration(mut class) => {
                if let Some(id) = &class.id {
                    self.export("default", &id.name);
                    return Statement::ClassDeclaration(class);
                }
                class.r#type = ClassType::ClassExpression;
                Expression::ClassExpression(class)
            }
            expression => expression.into_expression(),
        };
        self.export("default", "__default");
        let mut declared = statement(self.allocator, "var __default", span);
        if let Statement::VariableDeclaration(declaration) = &mut declared {
            declaration.declarations[0].init = Some(value);
        }
        declared
    }

    fn export(&mut self, name: &str, local: &str) {
        self.exports.push((name.to_owned(), local.to_owned()));
    }

    fn getters(&self) -> Statement<'a> {
        let getters = self.exports.iter().map(|(name, local)| {
            let symbol = self.scoping.get_root_binding(local.as_str().into());
            format!("[{}]: () => {},", json!(name), symbol.map_or(local.as_str(), |it| self.scoping.symbol_name(it)))
        });
        let text = format!("babelHelpers.exportNames(exports, {{ {} }})", getters.collect::<String>());
        statement(self.allocator, &text, SPAN)
    }
}

impl<'a> VisitMut<'a> for Converter<'a> {
    fn visit_expression(&mut self, expression: &mut Expression<'a>) {
        if let Expression::ImportMeta(meta) = expression
            && let Statement::ExpressionStatement(call) =
                statement(self.allocator, "babelHelpers.meta(__filename)", meta.span)
        {
            *expression = call.unbox().expression;
        }
        walk_mut::walk_expression(self, expression);
    }
}

/// The dotted form where it is possible, because error messages show it.
fn member(module: &str, name: &str) -> String {
    let is_plain = name.starts_with(char::is_alphabetic) && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    if is_plain { format!("{module}.{name}") } else { format!("{module}[{}]", json!(name)) }
}
