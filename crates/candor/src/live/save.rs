//! Saving a session as a feature file.

use std::{
    collections::BTreeMap,
    fs::{self, File},
    io::{self, Write},
    path::Path,
};

use candor_core::diagnostic::Diagnostic;

use super::{Desk, Problems, is_block_line, next_fence};

impl Desk {
    /// Writes the steps that passed to a new feature file, and returns its text.
    pub fn save(&mut self, path: &Path, name: Option<&str>) -> Result<String, Problems> {
        // A value may have been declared a secret since it was typed.
        let on_disk = self.read_project().ok().map(|project| project.secrets);
        let refuse = |code, message: String| self.masker.mask(vec![Diagnostic::error(code, message)]);
        let stem = path.file_stem().filter(|_| path.extension().is_some_and(|it| it == "feature"));
        let stem = stem.ok_or_else(|| refuse("usage", format!("{} does not end in .feature", path.display())))?;
        if self.script.len() == 0 {
            return Err(refuse("usage", "no step has passed yet, so there is nothing to save".to_owned()));
        }
        let one_line = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
        let feature = one_line(&stem.to_string_lossy().replace(['-', '_'], " "));
        let mut text = self.script.feature(&feature, &name.map_or_else(|| feature.clone(), one_line));
        if let Some(secrets) = on_disk.as_ref().or(self.loaded.as_ref().map(|it| &it.prepared.project.secrets)) {
            text = with_secrets_named(text, secrets);
        }
        if let Some(line) = text.lines().find(|line| self.masker.mask_text(line) != **line) {
            return Err(refuse("secret-in-step", format!("a secret is spelt out, and would be saved: {line}")));
        }
        let text = candor_gherkin::format(&text).unwrap_or(text);
        create(path, text.as_bytes())?;
        if !self.script.unpassed.is_empty() {
            let message = "steps that did not pass are left out, so the scenario may check less than you meant";
            self.untold
                .push(Diagnostic::warning("steps-left-out", message).suggesting(self.script.unpassed.join("\n")));
        }
        Ok(text)
    }
}

/// Makes a new file, and its folder. It never replaces one.
pub fn create(path: &Path, content: &[u8]) -> Result<(), Problems> {
    let folder = path.parent().map_or(Ok(()), fs::create_dir_all);
    folder.and_then(|()| File::create_new(path)?.write_all(content)).map_err(|error| {
        let problem = Diagnostic::error("unwritable", format!("cannot write {}: {error}", path.display()));
        let exists = error.kind() == io::ErrorKind::AlreadyExists;
        vec![problem.suggesting(exists.then(|| "nothing is overwritten: give another name".to_owned()))]
    })
}

/// A value that is a secret becomes the binding of that secret.
fn with_secrets_named(text: String, secrets: &BTreeMap<String, String>) -> String {
    let spellings = secrets.iter().flat_map(|(name, value)| ['\'', '"'].map(|mark| (name, value, mark)));
    let mut fence = None;
    let lines = text.lines().map(|line| {
        let is_step = fence.is_none() && !is_block_line(line);
        fence = next_fence(fence, line);
        let named = spellings.clone().filter(|_| is_step).fold(line.to_owned(), |line, (name, value, mark)| {
            line.replace(&format!(" {mark}{value}{mark}"), &format!(" {{{name}}}"))
        });
        named + "\n"
    });
    lines.collect()
}
