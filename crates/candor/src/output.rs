//! How a command answers. `println!` panics on a closed pipe, so everything is printed through here.

use std::io::{self, IsTerminal, Write};

use candor_core::{diagnostic::Diagnostic, result::RESULT_VERSION, verdict::Verdict};
use candor_report::{ConsoleOptions, render_diagnostic};
use serde::Serialize;

#[derive(Clone, Copy)]
pub struct Output {
    pub json: bool,
}

#[derive(Serialize)]
struct Document<'a, T> {
    version: u32,
    exit_code: u8,
    diagnostics: &'a [Diagnostic],
    #[serde(flatten)]
    body: T,
}

impl Output {
    /// Ends a command that could not do its work, and returns exit code 2.
    pub fn refuse(self, diagnostics: &[Diagnostic]) -> u8 {
        self.finish(Verdict::Refused, diagnostics, "", ())
    }

    /// Ends a command, and returns its exit code. A person gets `text` on stdout and the diagnostics on stderr.
    /// `--json` gets one document instead, which also holds the fields of `body`: a struct, a map or `()`.
    pub fn finish(self, verdict: Verdict, diagnostics: &[Diagnostic], text: &str, body: impl Serialize) -> u8 {
        if !self.json {
            print_diagnostics(diagnostics);
            return verdict.max(print(text)).exit_code();
        }
        let document = Document { version: RESULT_VERSION, exit_code: verdict.exit_code(), diagnostics, body };
        let json = serde_json::to_string_pretty(&document).expect("a document is plain data");
        verdict.max(print(&(json + "\n"))).exit_code()
    }
}

/// Writes to stdout. A reader that has left, as `head` does, is no fault; output lost in any other way degrades.
pub fn print(text: &str) -> Verdict {
    let mut stdout = io::stdout().lock();
    match stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            print_diagnostics(&[Diagnostic::error("lost-output", format!("cannot write to stdout: {error}"))]);
            Verdict::Degraded
        }
        _ => Verdict::Passed,
    }
}

/// Writes to stderr.
pub fn print_diagnostics(diagnostics: &[Diagnostic]) {
    let mut stderr = io::stderr().lock();
    let colour = ConsoleOptions::detect(false, false).colour && stderr.is_terminal();
    for diagnostic in diagnostics {
        let _ = writeln!(stderr, "{}", render_diagnostic(diagnostic, colour));
    }
}
