//! Users' files as text, and their paths as users would write them.

use std::{
    collections::HashMap,
    fs, io,
    path::{Component, Path, PathBuf},
    sync::Arc,
};

use candor_core::diagnostic::Diagnostic;
use candor_gherkin::limits::MAX_FILE_BYTES;

/// A longer line is not worth copying into each of its diagnostics.
const MAX_EXCERPT_BYTES: usize = 4096;

/// Reads a UTF-8 file of at most `limit` bytes. A byte order mark is kept.
pub fn read_text(path: &Path, limit: usize) -> Result<String, Box<Diagnostic>> {
    let problem = |code: &str, cause: String| {
        let file = show(path);
        Box::new(Diagnostic { file: Some(file.clone()), ..Diagnostic::error(code, format!("{file} {cause}")) })
    };
    let unreadable = |error: io::Error| problem("unreadable-file", format!("cannot be read: {error}"));
    let metadata = fs::metadata(path).map_err(unreadable)?;
    // Opening a named pipe would wait for ever.
    if !metadata.is_file() {
        return Err(problem("unreadable-file", "is not a regular file".to_owned()));
    }
    if metadata.len() > limit as u64 {
        return Err(problem("file-too-large", format!("is larger than the limit of {} MiB", limit >> 20)));
    }
    String::from_utf8(fs::read(path).map_err(unreadable)?).map_err(|error| {
        let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
        let mut problem = problem("not-utf-8", "is not UTF-8 text".to_owned());
        problem.line = Some(valid.split(|byte| *byte == b'\n').count() as u32);
        problem.suggestion = Some("save it with the encoding UTF-8".to_owned());
        problem
    })
}

/// cucumber-js runs Gherkin in Markdown, so passing over such a file would drop its tests in silence.
pub fn read_feature(path: &Path) -> Result<String, Box<Diagnostic>> {
    if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("md")) {
        let problem =
            Diagnostic::error("markdown", format!("{} is in Markdown, which Candor does not read", show(path)));
        let advice = "make it a .feature file, or leave it out with \"!**/*.feature.md\" in `features`";
        return Err(problem.suggesting(advice.to_owned()).into());
    }
    read_text(path, MAX_FILE_BYTES)
}

/// Gives each diagnostic that names a line the text of that line.
pub fn fill_excerpts<'a>(diagnostics: impl IntoIterator<Item = &'a mut Diagnostic>) {
    let mut files: HashMap<Arc<str>, Vec<String>> = HashMap::new();
    for diagnostic in diagnostics.into_iter().filter(|diagnostic| diagnostic.excerpt.is_none()) {
        let (Some(file), Some(line @ 1..)) = (&diagnostic.file, diagnostic.line) else { continue };
        let lines = files.entry(file.clone()).or_insert_with(|| {
            let text = read_text(Path::new(&**file), MAX_FILE_BYTES).unwrap_or_default();
            text.trim_start_matches('\u{feff}').lines().map(str::to_owned).collect()
        });
        diagnostic.excerpt = lines.get(line as usize - 1).filter(|text| text.len() <= MAX_EXCERPT_BYTES).cloned();
    }
}

/// The path to show: relative to the working folder, unless the two share nothing but the root.
pub fn show(path: &Path) -> Arc<str> {
    let (path, here) = (absolute(path), absolute(Path::new(".")));
    let shared = path.components().zip(here.components()).take_while(|(a, b)| a == b).count();
    if shared <= 1 {
        return path.to_string_lossy().into();
    }
    let up = here.components().skip(shared).map(|_| Component::ParentDir);
    let relative: PathBuf = up.chain(path.components().skip(shared)).collect();
    if relative.as_os_str().is_empty() { ".".into() } else { relative.to_string_lossy().into() }
}

/// Without `.` and `..`. Symbolic links stay, so that a path is shown as it was written.
pub fn absolute(path: &Path) -> PathBuf {
    let mut clean = PathBuf::new();
    for component in std::path::absolute(path).as_deref().unwrap_or(path).components() {
        match component {
            Component::ParentDir => drop(clean.pop()),
            other => clean.push(other),
        }
    }
    clean
}
