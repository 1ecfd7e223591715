//! The files that a finished result is written to, and the last word on its exit code.

use std::{
    fs::{self, File},
    io::{self, BufWriter, Write},
    path::{Path, PathBuf},
    sync::Arc,
};

use candor_core::{
    diagnostic::Diagnostic,
    event::Event,
    result::{Mishap, RunResult},
    verdict::Verdict,
};
use candor_engine::EventStream;

use crate::{output::print_diagnostics, project::show};

/// What a forgotten argument, as in `--html features/a.feature`, must not overwrite.
const SOURCE_EXTENSIONS: [&str; 8] = ["feature", "toml", "js", "mjs", "cjs", "ts", "mts", "rs"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Format {
    Json,
    Html,
    Junit,
    Messages,
}

#[derive(Default)]
pub struct ReportFiles {
    files: Vec<(PathBuf, Format)>,
    claimed: Vec<PathBuf>,
}

impl Format {
    fn write(self, result: &RunResult, out: &mut dyn Write) -> io::Result<()> {
        match self {
            Self::Json => candor_report::write_json(result, out),
            Self::Html => candor_report::write_html(result, out),
            Self::Junit => candor_report::write_junit(result, out),
            Self::Messages => candor_report::write_messages(result, out),
        }
    }
}

impl ReportFiles {
    pub fn add(&mut self, path: PathBuf, format: Format) -> Result<(), Box<Diagnostic>> {
        self.claim(&path)?;
        self.add_unchecked(path, format);
        Ok(())
    }

    pub fn has(&self, path: &Path, format: Format) -> bool {
        let Ok(real) = path.canonicalize() else { return false };
        self.files.iter().any(|(known, it)| *it == format && known.canonicalize().is_ok_and(|known| known == real))
    }

    /// Empties the file now: that proves it can be written, and no older green report outlives a run that dies.
    pub fn claim(&mut self, path: &Path) -> Result<File, Box<Diagnostic>> {
        let refuse = |cause: &dyn std::fmt::Display| {
            Box::new(Diagnostic::error("unwritable", format!("cannot write a report to {}: {cause}", show(path))))
        };
        if path.extension().is_some_and(|extension| SOURCE_EXTENSIONS.iter().any(|it| extension == *it)) {
            return Err(refuse(&"that is the name of a source file"));
        }
        let file = path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| File::create(path));
        let file = file.map_err(|error| refuse(&error))?;
        let real = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        if self.claimed.contains(&real) {
            return Err(refuse(&"another report goes there too"));
        }
        self.claimed.push(real);
        Ok(file)
    }

    pub(super) fn add_unchecked(&mut self, path: PathBuf, format: Format) {
        self.files.push((path, format));
    }

    /// Settles the exit code, writes the files, and ends the stream.
    pub fn conclude(mut self, mut result: RunResult, stream: &EventStream) -> Arc<RunResult> {
        let announce = |lost: &Diagnostic| stream.events().emit(Event::Diagnostic(lost.clone()));
        self.write_all(&mut result, stream.flush(), announce);
        let html = self.files.iter().find(|(_, format)| *format == Format::Html);
        result.html_report = html.map(|(path, _)| show(path).to_string());
        let mut result = Arc::new(result);
        stream.events().emit(Event::RunFinished(result.clone()));
        let late = stream.flush();
        if !late.is_empty() {
            self.write_all(Arc::make_mut(&mut result), late, |lost| print_diagnostics(std::slice::from_ref(lost)));
        }
        result
    }

    /// A report that is lost changes the verdict, so the others are then written again.
    fn write_all(&mut self, result: &mut RunResult, mut lost: Vec<String>, announce: impl Fn(&Diagnostic)) {
        loop {
            for cause in lost.drain(..) {
                let diagnostic = Diagnostic::error("lost-report", cause);
                announce(&diagnostic);
                result.spoil(Mishap::LostReport, diagnostic);
            }
            result.exit_code = Verdict::of(result).exit_code();
            self.files.retain(|(path, format)| {
                let written = write(path, *format, result);
                lost.extend(written.as_ref().err().map(|error| format!("could not write {}: {error}", show(path))));
                written.is_ok()
            });
            if lost.is_empty() {
                return;
            }
        }
    }
}

fn write(path: &Path, format: Format, result: &RunResult) -> io::Result<()> {
    let mut out = BufWriter::with_capacity(1 << 16, File::create(path)?);
    let written = format.write(result, &mut out).and_then(|()| out.flush());
    if written.is_err() {
        // Half a report could pass for a whole one.
        let _ = out.into_parts().0.set_len(0);
    }
    written
}
