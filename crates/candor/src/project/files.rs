//! Turns a list of files, folders and globs into files.

use std::{
    collections::HashSet,
    path::{Path, PathBuf},
};

use candor_core::diagnostic::{Diagnostic, Place};
use globset::{GlobBuilder, GlobSet};

use super::{
    CONFIG_NAME, Project,
    arguments::near,
    fill_excerpts, show,
    text::absolute,
    walk::{Found, walk, walk_showing},
};

/// The default of both `features` and `steps`.
pub const DEFAULT_FOLDER: &str = "features";

#[derive(Clone, Copy)]
pub enum Kind {
    Feature,
    Steps,
    /// Hidden ones too, such as `.env`, but not what editors leave.
    Any,
}

/// What a list of files, folders and globs came to.
#[derive(Default)]
pub struct Listing {
    /// Each once, in the order of the list.
    pub files: Vec<Found>,
    pub problems: Vec<Diagnostic>,
    /// One error for each entry that found nothing, for the caller to give where that drops tests.
    pub idle: Vec<Diagnostic>,
}

impl Project {
    /// The files of step code. Absolute, and in the order in which to load them.
    pub fn step_files(&self) -> Result<Vec<PathBuf>, Vec<Diagnostic>> {
        let entries = self.config.steps.clone().unwrap_or_else(|| self.default_step_folders());
        let place = |index: usize| self.places.of(&["steps", &index.to_string()]);
        let Listing { files, mut problems, idle } = Kind::Steps.list(&self.root, &entries, &place);
        if self.config.steps.is_some() {
            // A folder may have no code yet; a name that leads nowhere is a typo.
            problems.extend(idle.into_iter().filter(|problem| problem.code == "no-such-path"));
        }
        fill_excerpts(&mut problems);
        if problems.is_empty() { Ok(files.into_iter().map(|found| found.path).collect()) } else { Err(problems) }
    }

    /// Without a config, `candor run app/features/a.feature` means the code in that `features` folder.
    fn default_step_folders(&self) -> Vec<String> {
        let arguments = self.arguments.iter().filter(|_| self.config_file.is_none());
        let around = arguments.filter_map(|argument| {
            let below_root = argument.path.ancestors().take_while(|folder| !self.root.starts_with(folder));
            below_root.filter(|folder| folder.ends_with(DEFAULT_FOLDER)).last()?.to_str().map(str::to_owned)
        });
        let around: Vec<String> = around.collect();
        if around.is_empty() { vec![DEFAULT_FOLDER.to_owned()] } else { around }
    }
}

/// For `--all`: every `candor.toml` in the folder or below it. Absolute, and in the order of their folders.
pub fn find_projects(folder: &Path) -> Result<Vec<PathBuf>, Vec<Diagnostic>> {
    let mut problems = Vec::new();
    let files = walk(&absolute(folder), &|_| true, &mut problems).into_iter().map(|found| found.path);
    let mut configs: Vec<PathBuf> = files.filter(|path| path.ends_with(CONFIG_NAME)).collect();
    configs.sort_by(|a, b| a.parent().cmp(&b.parent()));
    if configs.is_empty() {
        problems
            .push(Diagnostic::error("no-project", format!("there is no {CONFIG_NAME} in or below {}", show(folder))));
    }
    if problems.is_empty() { Ok(configs) } else { Err(problems) }
}

impl Kind {
    pub fn takes(self, file: &Path) -> bool {
        let name = file.file_name().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
        let (stem, extension) = name.rsplit_once('.').unwrap_or_default();
        match self {
            Self::Any => {
                !matches!(extension, "swp" | "swo" | "ds_store") && !name.ends_with('~') && !name.starts_with(".#")
            }
            Self::Feature => extension == "feature" || name.ends_with(".feature.md"),
            Self::Steps => matches!(extension, "js" | "mjs" | "cjs" | "ts" | "mts" | "cts") && !stem.ends_with(".d"),
        }
    }

    /// The entries are relative to `root`. One that starts with `!` leaves out what it matches.
    pub fn list<'a>(self, root: &Path, entries: &[String], place: &dyn Fn(usize) -> Option<&'a Place>) -> Listing {
        let (mut listing, mut seen, mut left_out) = (Listing::default(), HashSet::new(), Vec::new());
        for (index, written) in entries.iter().enumerate() {
            let negated = written.strip_prefix('!');
            match Entry::parse(root, negated.unwrap_or(written)) {
                Err(error) => listing.problems.push(Diagnostic::error("bad-glob", error.to_string()).at(place(index))),
                Ok(entry) if negated.is_some() => left_out.push(entry),
                Ok(entry) => {
                    let mut files = entry.files(self, &mut listing.problems);
                    files.retain(|found| self.takes(&found.path));
                    listing.idle.extend(files.is_empty().then(|| self.idle(written, &entry).at(place(index))));
                    listing.files.extend(files.into_iter().filter(|found| seen.insert(found.real.clone())));
                }
            }
        }
        listing.files.retain(|found| !left_out.iter().any(|entry| entry.covers(&found.path)));
        listing
    }

    /// The files that paths on the command line stand for. A path that stands for none is a problem.
    pub fn named(self, paths: &[String]) -> (Vec<Found>, Vec<Diagnostic>) {
        let Listing { files, mut problems, idle } = self.list(Path::new("."), paths, &|_| None);
        problems.extend(idle);
        if files.is_empty() && problems.is_empty() {
            problems.push(Diagnostic::error("no-files", "these paths leave no file to work on"));
        }
        (files, problems)
    }

    fn idle(self, written: &str, entry: &Entry) -> Diagnostic {
        let wanted = match self {
            Self::Feature => ".feature file",
            Self::Any => "file",
            Self::Steps => "JavaScript or TypeScript file",
        };
        if entry.base.exists() {
            return Diagnostic::error("no-files", format!("{written:?} matches no {wanted}"));
        }
        let message = format!("there is no file or folder {:?}", show(&entry.base));
        Diagnostic::error("no-such-path", message).suggesting(near(&entry.base))
    }
}

/// A file, a folder, or a glob below a folder.
pub(super) struct Entry {
    pub base: PathBuf,
    glob: Option<GlobSet>,
    /// How many folders below `base` a match can lie.
    depth: usize,
}

impl Entry {
    pub fn parse(root: &Path, written: &str) -> Result<Self, globset::Error> {
        // A folder may really be called `[id]`.
        let wild = written.find(['*', '?', '[', '{']).filter(|_| !root.join(written).exists());
        let Some(wild) = wild else { return Ok(Self { base: absolute(&root.join(written)), glob: None, depth: 0 }) };
        let (base, glob) = written.split_at(written[..wild].rfind('/').map_or(0, |slash| slash + 1));
        let depth = if glob.contains("**") { usize::MAX } else { glob.matches('/').count() };
        let glob = GlobBuilder::new(glob.trim_end_matches('/')).literal_separator(true).build()?;
        Ok(Self { base: absolute(&root.join(base)), glob: Some(GlobSet::new([glob])?), depth })
    }

    fn files(&self, kind: Kind, problems: &mut Vec<Diagnostic>) -> Vec<Found> {
        let mut files = match self.base.metadata() {
            Ok(metadata) if metadata.is_dir() => {
                walk_showing(&self.base, &|folder| self.reaches(folder), matches!(kind, Kind::Any), problems)
            }
            Ok(_) => vec![Found::at(self.base.clone())],
            Err(_) => Vec::new(),
        };
        files.retain(|found| self.covers(&found.path));
        files
    }

    /// A glob that matches a folder covers all that is in it.
    pub fn covers(&self, path: &Path) -> bool {
        let Ok(below) = path.strip_prefix(&self.base) else { return false };
        let mut parts = below.ancestors().take_while(|part| !part.as_os_str().is_empty());
        self.glob.as_ref().is_none_or(|glob| parts.any(|part| glob.is_match(part)))
    }

    fn reaches(&self, folder: &Path) -> bool {
        folder.components().count() - self.base.components().count() <= self.depth || self.covers(folder)
    }
}
