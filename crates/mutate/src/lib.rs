//! Rewrites scripts so that each of their mutants can be switched on at run time. No I/O.
//!
//! A script is parsed into [`site`]s, the places where a mutant can stand. Each site that gets one is wrapped in a
//! question to the [`runtime`], in place, so the rest of the text and its line numbers stay as they are. Where no
//! runtime exists, the answer is no. A question may bring a proof, by which the baseline learns that the mutant would
//! have changed nothing.

mod document;
mod find;
mod library;
mod lines;
mod mapped;
mod origin;
mod runtime;
mod script;
mod signature;
mod site;
mod source_map;
mod weave;

use std::thread;

use candor_core::{
    mutation::result::{LeftOut, LeftOutKind, Mutant},
    result::Source,
};

pub use self::{
    runtime::{Signal, Switch, runtime},
    source_map::{Original, SourceMap, inline_source_map, source_map_url},
};

/// The parser recurses as deeply as the source nests.
const STACK_BYTES: usize = 256 * 1024 * 1024;

#[derive(Clone, Debug, Default)]
pub struct Rewritten {
    /// None where the text is to be served untouched.
    pub text: Option<String>,
    pub mutants: Vec<Mutant>,
    /// The files that the mutants are shown in.
    pub sources: Vec<Source>,
    pub left_out: Vec<LeftOut>,
}

/// Rewrites a classic script or a module. `file` is its name in reports, and goes into the ids of its mutants.
pub fn rewrite_script(file: &str, text: &str, map: Option<SourceMap>) -> Rewritten {
    with_deep_stack(file, || script::rewrite(file, text, map))
}

/// Rewrites the inline scripts of an HTML document, and drops the integrity hashes that rewritten scripts would fail.
pub fn rewrite_document(file: &str, html: &str) -> Rewritten {
    with_deep_stack(file, || document::rewrite(file, html))
}

/// Why a script is plainly not the project's own, if it is not.
pub fn library_reason(file: &str, text: &str) -> Option<String> {
    let Refusal(kind, reason) = library::check_path(file).and_then(|()| library::check_code(file, text)).err()?;
    (kind == LeftOutKind::Library).then_some(reason)
}

fn with_deep_stack(file: &str, work: impl FnOnce() -> Rewritten + Send) -> Rewritten {
    let done = thread::scope(|scope| {
        let thread = thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work);
        thread.map_err(|error| error.to_string())?.join().map_err(|_| "the rewriter crashed".to_owned())
    });
    done.unwrap_or_else(|reason| Rewritten::leaving_out(file, Refusal::unreadable(reason)))
}

/// Why a script gets no mutants.
struct Refusal(LeftOutKind, String);

impl Refusal {
    fn unreadable(reason: impl Into<String>) -> Self {
        Self(LeftOutKind::Unreadable, reason.into())
    }
}

impl Rewritten {
    fn leaving_out(file: &str, refusal: Refusal) -> Self {
        let mut rewritten = Self::default();
        rewritten.leave_out(file, refusal);
        rewritten
    }

    fn leave_out(&mut self, file: &str, Refusal(kind, reason): Refusal) {
        self.left_out.push(LeftOut { file: file.into(), kind, reason });
    }
}
