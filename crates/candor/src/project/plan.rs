//! Hands a project to the planner.

use std::{collections::HashMap, path::PathBuf};

use candor_core::{
    declaration::{Declarations, GroupDeclaration},
    diagnostic::Diagnostic,
    plan::Plan,
    planner::{self, FeatureFile, GroupFiles, PlanInput, Selection},
};
use candor_engine::wardrobe::Wardrobe;

use super::{
    Features, Project,
    features::{Discovery, GroupListing},
    fill_excerpts,
    walk::Found,
};

#[derive(Clone, Default)]
pub struct PlanRequest {
    /// The lines of the project's `PATH:LINE` arguments are added to it.
    pub selection: Selection,
    /// Whether `--base-url` was given.
    pub has_base_url: bool,
    /// Of the project's cucumber-js config.
    pub profiles: Vec<String>,
    /// Planned in place of the project's own features.
    pub inline: Option<Inline>,
}

/// A feature that is in no file.
#[derive(Clone)]
pub struct Inline {
    pub feature: FeatureFile,
    /// The label of its group. It may be left out where the project has only one.
    pub group: Option<String>,
}

impl Project {
    /// `declarations` hold the config's hooks and groups too; a group without `features` gets the project's.
    /// `features` are those read so far. The plan has every problem, the project's own included, with its excerpt.
    pub fn plan(&self, declarations: &Declarations, mut features: Features, request: &PlanRequest) -> Plan {
        let mut discovery = match &request.inline {
            Some(inline) => inline.discover(&declarations.groups, &mut features),
            None => self.discover(&declarations.groups),
        };
        features.read(&discovery);

        let mut selection = request.selection.clone();
        selection.is_of_a_part |= !self.arguments.is_empty();
        let (mut files, mut groups) = (Vec::new(), Vec::new());
        let mut indexes: HashMap<&PathBuf, Result<usize, Box<Diagnostic>>> = HashMap::new();
        for group in &mut discovery.groups {
            let mut own = GroupFiles { declaration: group.declaration, matched: group.matched, files: Vec::new() };
            for found in &group.files {
                let index = indexes.entry(&found.real).or_insert_with(|| {
                    let file = features.0.remove(&found.real).expect("every file that was found has been read")?;
                    selection.lines.extend(discovery.lines.remove(&found.real).map(|lines| (file.path.clone(), lines)));
                    files.push(file);
                    Ok(files.len() - 1)
                });
                match index {
                    Ok(index) => own.files.push(*index),
                    Err(problem) => group.problems.push((**problem).clone()),
                }
            }
            groups.push(own);
        }

        let config = self.open_options.settle(&self.config, declarations);
        let is_worn = config.subjects.values().any(|subject| subject.wears.is_some());
        let costumes = if is_worn { Wardrobe::of(&self.root).stock() } else { Default::default() };
        let mut plan = planner::plan(PlanInput {
            config: &config,
            places: &self.places,
            declarations,
            features: &files,
            groups: &groups,
            selection: &selection,
            searched: &discovery.searched,
            has_base_url: request.has_base_url,
            capture: &config.capture,
            costumes: &costumes,
        });
        let mut problems = [self.for_plan.clone(), discovery.problems].concat();
        // Whoever wears a costume need not have the password that a sign-in would have used.
        for spared in plan.usage.spared_bindings.difference(&plan.usage.bindings) {
            problems.retain(|it| it.code != "missing-secret" || it.message.split(' ').all(|word| word != spared));
        }
        for (listing, files) in discovery.groups.into_iter().zip(&groups) {
            match plan.groups.iter_mut().find(|group| group.declaration == files.declaration) {
                Some(group) => drop(group.diagnostics.splice(..0, listing.problems)),
                None => problems.extend(listing.problems),
            }
        }
        // Finding nothing to run is no news after a file or folder that could not be had.
        let of_groups = plan.groups.iter().flat_map(|group| &group.diagnostics);
        if problems.iter().chain(of_groups).any(|problem| LOST_FILES.contains(&problem.code.as_str())) {
            plan.diagnostics.retain(|problem| problem.code != "empty-selection");
        }
        plan.diagnostics.splice(..0, problems);
        let of_groups = plan.groups.iter_mut().flat_map(|group| &mut group.diagnostics);
        let mut all: Vec<&mut Diagnostic> = plan.diagnostics.iter_mut().chain(of_groups).collect();
        if let Some(Inline { feature, .. }) = &request.inline {
            for problem in all.iter_mut().filter(|problem| problem.file.as_ref() == Some(&feature.path)) {
                problem.excerpt =
                    feature.text.lines().zip(1..).find(|it| Some(it.1) == problem.line).map(|it| it.0.into());
            }
        }
        fill_excerpts(all);
        plan
    }
}

impl Inline {
    fn discover(&self, groups: &[GroupDeclaration], features: &mut Features) -> Discovery {
        let declaration = match &self.group {
            Some(label) => groups.iter().position(|group| group.label == *label),
            None => (groups.len() == 1).then_some(0),
        };
        if declaration.is_none() && (self.group.is_some() || !groups.is_empty()) {
            let labels: Vec<&str> = groups.iter().map(|group| group.label.as_str()).collect();
            let message = format!("the steps must be in one of the project's groups, which are {labels:?}");
            return Discovery { problems: vec![Diagnostic::error("no-group", message)], ..Discovery::default() };
        }
        // No file's real path is empty.
        let found = Found { path: PathBuf::new(), real: PathBuf::new() };
        features.0.insert(found.real.clone(), Ok(self.feature.clone()));
        let group = GroupListing { declaration, matched: 1, files: vec![found], problems: Vec::new() };
        Discovery { groups: vec![group], ..Discovery::default() }
    }
}

const LOST_FILES: [&str; 8] =
    ["no-such-path", "no-files", "no-group", "bad-glob", "unreadable-file", "file-too-large", "not-utf-8", "markdown"];
