//! TypeScript to JavaScript, one file at a time, with an inline source map. Types are not checked.

mod commonjs;

use std::path::{Path, PathBuf};

use oxc_allocator::Allocator;
use oxc_ast::ast::{ArrowFunctionExpression, AwaitExpression, ForOfStatement, Function, Program, Statement};
use oxc_ast_visit::{Visit, VisitMut, walk};
use oxc_codegen::{Codegen, CodegenOptions, CommentOptions};
use oxc_diagnostics::Diagnostics;
use oxc_parser::Parser;
use oxc_semantic::{ScopeFlags, SemanticBuilder};
use oxc_span::{SPAN, SourceType, Span};
use oxc_transformer::{HelperLoaderMode, Module, TransformOptions, Transformer};
use serde::{Deserialize, Serialize};

#[derive(PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Job {
    pub file: PathBuf,
    /// Without one, the file's own syntax decides. A file that awaits at its top level is always a module.
    format: Option<Format>,
    legacy_decorators: bool,
    decorator_metadata: bool,
    keep_imports: bool,
    define_fields: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Format {
    Module,
    CommonJs,
}

#[derive(Serialize)]
pub struct Compiled {
    code: String,
    format: Format,
    /// What a CommonJS file exports, where its source says.
    exports: Option<Vec<String>>,
}

#[derive(Serialize)]
pub struct SyntaxError {
    message: String,
    pub line: usize,
}

pub fn compile(job: &Job, source: &str) -> Result<Compiled, SyntaxError> {
    let allocator = Allocator::default();
    let parsed = Parser::new(&allocator, source, SourceType::ts().with_module(true)).parse();
    first_error(&parsed.diagnostics, source)?;
    let (mut program, is_module) = (parsed.program, parsed.module_record.has_module_syntax);
    let format = match job.format {
        _ if awaits_at_top_level(&program) => Format::Module,
        Some(format) => format,
        None if is_module => Format::Module,
        None => Format::CommonJs,
    };

    let analysed = SemanticBuilder::new().with_enum_eval(true).with_check_syntax_error(is_module).build(&program);
    first_error(&analysed.diagnostics, source)?;
    let scoping = analysed.semantic.into_scoping();
    let transformed =
        Transformer::new(&allocator, &job.file, &options(job, format)).build_with_scoping(scoping, &mut program);
    first_error(&transformed.diagnostics, source)?;
    let (scoping, exports) = (format == Format::CommonJs).then(|| commonjs::convert(&allocator, &mut program)).unzip();
    let helpers = format!("const babelHelpers = __candorHelpers({})", job.legacy_decorators);
    program.body.insert(0, statement(&allocator, &helpers, SPAN));

    let options = CodegenOptions {
        source_map_path: job.file.file_name().map(PathBuf::from),
        comments: CommentOptions::disabled(),
        ..CodegenOptions::default()
    };
    let printed = Codegen::new().with_options(options).with_scoping(scoping).build(&program);
    let map = printed.map.map(|map| map.to_data_url()).unwrap_or_default();
    Ok(Compiled { code: format!("{}\n//# sourceMappingURL={map}", printed.code), format, exports: exports.flatten() })
}

/// For JavaScript modules, whose syntax errors Node reports without a place.
pub fn syntax_error(file: &Path, source: &str) -> Option<SyntaxError> {
    let allocator = Allocator::default();
    let parsed = Parser::new(&allocator, source, SourceType::from_path(file).ok()?).parse();
    let analysed = SemanticBuilder::new().with_check_syntax_error(true).build(&parsed.program);
    first_error(&parsed.diagnostics, source).and(first_error(&analysed.diagnostics, source)).err()
}

fn options(job: &Job, format: Format) -> TransformOptions {
    let mut options = TransformOptions::default();
    options.helper_loader.mode = HelperLoaderMode::External;
    // Standard decorators are compiled the same way; the helper that applies them calls them differently.
    options.decorator.legacy = true;
    options.decorator.emit_decorator_metadata = job.decorator_metadata;
    options.typescript.only_remove_type_imports = job.keep_imports;
    options.typescript.remove_class_fields_without_initializer = !job.define_fields;
    options.assumptions.set_public_class_fields = !job.define_fields;
    if format == Format::CommonJs {
        options.env.module = Module::CommonJS;
    }
    options
}

fn first_error(diagnostics: &Diagnostics, source: &str) -> Result<(), SyntaxError> {
    let Some(error) = diagnostics.errors().next() else { return Ok(()) };
    let offset = error.labels.iter().map(|label| label.offset() as usize).max().unwrap_or_default();
    let line = source.bytes().take(offset).filter(|&byte| byte == b'\n').count() + 1;
    Err(SyntaxError { message: error.message.to_string(), line })
}

/// Parses one statement that Candor wrote, and makes all of it point at `span` in the user's source.
fn statement<'a>(allocator: &'a Allocator, text: &str, span: Span) -> Statement<'a> {
    struct Respan(Span);
    impl VisitMut<'_> for Respan {
        fn visit_span(&mut self, span: &mut Span) {
            *span = self.0;
        }
    }
    let mut program = Parser::new(allocator, allocator.alloc_str(text), SourceType::cjs()).parse().program;
    let mut statement = program.body.pop().expect("the text is a statement");
    Respan(span).visit_statement(&mut statement);
    statement
}

fn awaits_at_top_level(program: &Program) -> bool {
    struct Finder(bool);
    impl<'a> Visit<'a> for Finder {
        fn visit_function(&mut self, _: &Function<'a>, _: ScopeFlags) {}

        fn visit_arrow_function_expression(&mut self, _: &ArrowFunctionExpression<'a>) {}

        fn visit_await_expression(&mut self, _: &AwaitExpression<'a>) {
            self.0 = true;
        }

        fn visit_for_of_statement(&mut self, statement: &ForOfStatement<'a>) {
            self.0 |= statement.r#await;
            walk::walk_for_of_statement(self, statement);
        }
    }
    let mut finder = Finder(false);
    finder.visit_program(program);
    finder.0
}
