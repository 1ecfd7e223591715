//! `PATH[:LINE]`, as typed on the command line.

use std::{
    fs,
    path::{Path, PathBuf},
};

use candor_core::diagnostic::{Diagnostic, nearest};

use super::{Kind, show, text::absolute};

#[derive(Clone)]
pub struct PathArgument {
    pub typed: String,
    /// Absolute.
    pub path: PathBuf,
    /// None for the whole file or folder.
    pub lines: Vec<u32>,
}

impl PathArgument {
    /// Takes any number of lines, as in `a.feature:3:12`.
    pub fn parse(typed: &str) -> Result<Self, Box<Diagnostic>> {
        let (mut name, mut lines) = (typed, Vec::new());
        while !Path::new(name).exists()
            && let Some((before, line)) = name.rsplit_once(':')
            && let Ok(line) = line.parse()
        {
            lines.insert(0, line);
            name = before;
        }
        let path = absolute(Path::new(name));
        let problem = if !path.exists() {
            Diagnostic::error("no-such-path", format!("there is no file or folder {name:?}")).suggesting(near(&path))
        } else if path.is_dir() && !lines.is_empty() {
            Diagnostic::error("usage", format!("{name} is a folder, so it has no line {}", lines[0]))
        } else if !path.is_dir() && !Kind::Feature.takes(&path) {
            let advice = name.ends_with(".toml").then(|| format!("for a config, write --config {name}"));
            Diagnostic::error("usage", format!("{name} is not a .feature file")).suggesting(advice)
        } else {
            return Ok(Self { typed: typed.to_owned(), path, lines });
        };
        Err(problem.into())
    }
}

/// Suggests what a path that does not exist was meant to be.
pub fn near(missing: &Path) -> Option<String> {
    let folder = missing.ancestors().find(|folder| folder.is_dir())?;
    let mut rest = missing.strip_prefix(folder).ok()?.iter();
    let wrong = rest.next()?.to_str()?;
    let names: Vec<String> =
        fs::read_dir(folder).ok()?.filter_map(|entry| entry.ok()?.file_name().into_string().ok()).collect();
    let with_extension = format!("{wrong}.feature");
    let right =
        [wrong, &with_extension].into_iter().find_map(|name| nearest(name, names.iter().map(String::as_str)))?;
    Some(format!("did you mean {}?", show(&folder.join(right).join(rest.as_path()))))
}
