//! Finds the feature files of each group, and reads them.

use std::{
    collections::{HashMap, HashSet},
    path::PathBuf,
    thread,
};

use candor_core::{
    declaration::GroupDeclaration,
    diagnostic::{Diagnostic, counted},
    planner::FeatureFile,
};

use super::{
    Kind, Project,
    arguments::PathArgument,
    files::{DEFAULT_FOLDER, Listing},
    read_feature, show,
    walk::Found,
};

/// Feature files that have been read and parsed, by their real paths.
#[derive(Default)]
pub struct Features(pub(super) HashMap<PathBuf, Result<FeatureFile, Box<Diagnostic>>>);

/// The files that a run is about.
#[derive(Default)]
pub struct Discovery {
    pub groups: Vec<GroupListing>,
    /// By real path, for the files that were named only with lines.
    pub lines: HashMap<PathBuf, Vec<u32>>,
    pub searched: Vec<String>,
    pub problems: Vec<Diagnostic>,
}

pub struct GroupListing {
    /// Index among the declared groups.
    pub declaration: Option<usize>,
    /// How many files it has before the paths on the command line narrow them.
    pub matched: usize,
    pub files: Vec<Found>,
    pub problems: Vec<Diagnostic>,
}

impl Project {
    /// Reads the features that the config alone leads to, which can be done while step code loads.
    /// [`Project::plan`] reads any that are missing, and reports the problems of all.
    pub fn read_features(&self) -> Features {
        let groups = self.config.group.iter().map(|group| GroupDeclaration {
            features: group.features.clone().unwrap_or_default(),
            ..GroupDeclaration::default()
        });
        let mut features = Features::default();
        features.read(&self.discover(&groups.collect::<Vec<_>>()));
        features
    }

    pub(super) fn discover(&self, groups: &[GroupDeclaration]) -> Discovery {
        let mut discovery = Discovery::default();
        let named: Vec<Vec<Found>> =
            self.arguments.iter().map(|path| files_of(path, &mut discovery.problems)).collect();
        if groups.is_empty() {
            self.discover_ungrouped(&named, &mut discovery);
        } else {
            self.discover_groups(groups, &named, &mut discovery);
        }
        if self.arguments.is_empty() {
            let left_out = self.unlisted_features(&discovery).or_else(|| self.ungrouped_features(&discovery));
            discovery.problems.extend(left_out);
        } else {
            discovery.searched = self.arguments.iter().map(|argument| argument.typed.clone()).collect();
        }
        let with_files =
            || self.arguments.iter().zip(&named).flat_map(|(it, files)| files.iter().map(move |f| (it, f)));
        let whole: HashSet<_> =
            with_files().filter(|(it, _)| it.lines.is_empty()).map(|(_, file)| &file.real).collect();
        for (argument, file) in with_files().filter(|(_, file)| !whole.contains(&file.real)) {
            discovery.lines.entry(file.real.clone()).or_default().extend(&argument.lines);
        }
        discovery
    }

    fn discover_ungrouped(&self, named: &[Vec<Found>], discovery: &mut Discovery) {
        let mut own = Listing::default();
        if named.is_empty() || self.config.features.is_some() {
            own = self.own_features(&mut discovery.searched);
        }
        let mut files = Vec::new();
        // A folder that holds some of the project's features means just those. Any other path runs as it is.
        let known: HashSet<_> = own.files.iter().map(|file| &file.real).collect();
        let mut seen = HashSet::new();
        for found in named {
            let narrows = found.iter().any(|file| known.contains(&file.real));
            let wanted = found.iter().filter(|file| !narrows || known.contains(&file.real));
            files.extend(wanted.filter(|file| seen.insert(&file.real)).cloned());
        }
        if named.is_empty() {
            files = own.files;
            own.problems.extend(own.idle.into_iter().filter(|_| self.config.features.is_some()));
            discovery.problems.extend(own.problems);
        }
        discovery.groups.push(GroupListing { declaration: None, matched: files.len(), files, problems: Vec::new() });
    }

    fn discover_groups(&self, groups: &[GroupDeclaration], named: &[Vec<Found>], discovery: &mut Discovery) {
        let wanted: HashSet<_> = named.iter().flatten().map(|file| &file.real).collect();
        let mut grouped = HashSet::new();
        for (index, group) in groups.iter().enumerate() {
            let Listing { mut files, mut problems, idle } = if group.features.is_empty() {
                self.own_features(&mut discovery.searched)
            } else {
                self.note_searched(&group.features, &mut discovery.searched);
                Kind::Feature.list(&self.root, &group.features, &|_| group.place.as_ref())
            };
            let matched = files.len();
            // The planner reports a group without any file.
            problems.extend(idle.into_iter().filter(|_| matched > 0 && named.is_empty()));
            files.retain(|file| named.is_empty() || wanted.contains(&file.real));
            grouped.extend(files.iter().map(|file| file.real.clone()));
            discovery.groups.push(GroupListing { declaration: Some(index), matched, files, problems });
        }
        for (argument, files) in self.arguments.iter().zip(named) {
            if !files.is_empty() && !files.iter().any(|file| grouped.contains(&file.real)) {
                let problem = Diagnostic::error("no-group", format!("{} is in no group", argument.typed));
                let advice = "with groups only their features run; add it to the `features` of one".to_owned();
                discovery.problems.push(problem.suggesting(advice));
            }
        }
    }

    /// Inherited `features` or groups lead to the outer project's files, which makes it easy to run none of one's own.
    fn unlisted_features(&self, discovery: &Discovery) -> Option<Diagnostic> {
        let mut listed = discovery.groups.iter().flat_map(|group| &group.files);
        let own_file = self.config_file.as_deref().map(show);
        let is_inherited = |key| self.places.of(&[key]).is_some_and(|place| Some(&place.file) != own_file.as_ref());
        if !(is_inherited("features") || is_inherited("group")) || listed.any(|file| file.path.starts_with(&self.root))
        {
            return None;
        }
        let own = Kind::Feature.list(&self.root, &[DEFAULT_FOLDER.to_owned()], &|_| None).files;
        let message =
            format!("{} would not run, because the inherited features lie elsewhere", show(&own.first()?.path));
        let problem = Diagnostic::error("unlisted-features", message).at(self.places.of(&["inherit"]));
        Some(problem.suggesting("give this project its own `features`, or its own groups".to_owned()))
    }

    /// A new folder of features is easily left out of the groups.
    fn ungrouped_features(&self, discovery: &Discovery) -> Option<Diagnostic> {
        discovery.groups.first()?.declaration?;
        let grouped: HashSet<_> = discovery.groups.iter().flat_map(|it| &it.files).map(|file| &file.real).collect();
        let mut own = self.own_features(&mut Vec::new()).files;
        own.retain(|file| !grouped.contains(&file.real));
        let (first, count) = (show(&own.first()?.path), counted(own.len(), "feature file"));
        let message = format!("no group has {first}, so it does not run ({count} in all)");
        let advice =
            "add it to the `features` of a group, or leave it out of the project's `features` with a `!` entry";
        Some(Diagnostic::warning("ungrouped-features", message).suggesting(advice.to_owned()))
    }

    fn own_features(&self, searched: &mut Vec<String>) -> Listing {
        let entries = self.config.features.clone().unwrap_or_else(|| vec![DEFAULT_FOLDER.to_owned()]);
        self.note_searched(&entries, searched);
        Kind::Feature.list(&self.root, &entries, &|index| self.places.of(&["features", &index.to_string()]))
    }

    fn note_searched(&self, entries: &[String], searched: &mut Vec<String>) {
        for entry in entries.iter().filter(|entry| !entry.starts_with('!')) {
            let shown = show(&self.root.join(entry)).to_string();
            if !searched.contains(&shown) {
                searched.push(shown);
            }
        }
    }
}

fn files_of(argument: &PathArgument, problems: &mut Vec<Diagnostic>) -> Vec<Found> {
    let listing = Kind::Feature.list(&argument.path, &[String::new()], &|_| None);
    problems.extend(listing.problems);
    if listing.files.is_empty() {
        problems.push(Diagnostic::error("no-files", format!("there is no .feature file in {}", argument.typed)));
    }
    listing.files
}

impl Features {
    pub(super) fn read(&mut self, discovery: &Discovery) {
        let mut seen = HashSet::new();
        let files = discovery.groups.iter().flat_map(|group| &group.files);
        let missing: Vec<&Found> =
            files.filter(|file| !self.0.contains_key(&file.real) && seen.insert(&file.real)).collect();
        let read_all = |files: &[&Found]| -> Vec<_> {
            let read =
                |file: &Found| read_feature(&file.path).map(|text| FeatureFile::parse(show(&file.path), text.into()));
            files.iter().map(|file| (file.real.clone(), read(file))).collect()
        };
        // A thread costs about as much as parsing a few files.
        let share = missing.len().div_ceil(thread::available_parallelism().map_or(1, usize::from)).max(8);
        thread::scope(|scope| {
            let mut shares = missing.chunks(share);
            let own = shares.next().unwrap_or_default();
            let others: Vec<_> = shares.map(|files| scope.spawn(|| read_all(files))).collect();
            self.0.extend(read_all(own));
            for other in others {
                self.0.extend(other.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
            }
        });
    }
}
