//! Narrows the mutants that were found to those that the request asks for.

use std::{collections::HashSet, ops::RangeInclusive, path::PathBuf};

use candor_core::{
    diagnostic::{Diagnostic, counted, nearest},
    mutation::{
        choice::{keep_sample, keep_shard},
        result::{Edit, LeftOutKind, Mutant, MutationResult, Operator},
    },
};
use globset::{GlobBuilder, GlobSet, GlobSetBuilder};

use super::MutationRequest;
use super::changes::Changes;
use crate::project::Project;

const MOST_NAMED: usize = 5;

pub struct Choice {
    pub files: Files,
    changes: Option<Changes>,
    /// Relative to the config. A change to one is no change to the app.
    step_files: Vec<PathBuf>,
}

/// The source files that may be mutated.
#[derive(Clone, Debug)]
pub struct Files {
    include: Vec<Include>,
    exclude: GlobSet,
}

/// A glob, which may end in `:LINE` or `:FIRST-LAST`.
#[derive(Clone, Debug)]
struct Include {
    written: String,
    files: GlobSet,
    lines: RangeInclusive<u32>,
}

impl Choice {
    pub fn new(project: &Project, request: &MutationRequest) -> Result<Self, Box<Diagnostic>> {
        let config = &project.config.mutate;
        let include = if request.include.is_empty() { &config.include } else { &request.include };
        let step_files = project.step_files().unwrap_or_default().into_iter();
        Ok(Self {
            files: Files {
                include: include.iter().map(|it| Include::new(it)).collect::<Result<_, _>>()?,
                exclude: globs(config.exclude.iter().chain(&request.exclude).map(String::as_str))?,
            },
            changes: request.since.as_ref().map(|git_ref| Changes::since(git_ref, &project.root)).transpose()?,
            step_files: step_files.filter_map(|path| Some(path.strip_prefix(&project.root).ok()?.to_owned())).collect(),
        })
    }

    /// Also says in `result` why it speaks for only a part.
    pub fn narrow(
        &self,
        mutants: &mut Vec<Mutant>,
        request: &MutationRequest,
        result: &mut MutationResult,
    ) -> Result<(), Box<Diagnostic>> {
        let unseen = self.unseen_changes(mutants, result);
        mutants.retain(|mutant| mutant.edit.as_ref().is_none_or(|edit| self.files.takes_edit(edit)));
        if request.auto {
            result.diagnostics.extend(self.files.check_includes(mutants)?);
        }
        if mutants.is_empty() {
            let remedy = "declare a [[fault]] in candor.toml, or see whether include and exclude leave any file";
            let message = "no mutant could be derived: the pages load no script of the project's, and call no API";
            return Err(Diagnostic::error("no-mutants", message).suggesting(remedy.to_owned()).into());
        }
        if !request.include.is_empty() {
            mutants.retain(|mutant| mutant.edit.is_some());
        }
        mutants.sort_by_cached_key(|mutant| {
            let place = mutant.edit.as_ref().map(|edit| (edit.file.clone(), edit.start));
            (mutant.operator != Operator::Declared, place.is_none(), place, mutant.id.clone())
        });
        if let Some(unknown) = request.ids.iter().find(|id| mutants.iter().all(|mutant| mutant.id != **id)) {
            let near = nearest(unknown, mutants.iter().map(|mutant| mutant.id.as_str()));
            let remedy = near.map_or("--list shows their ids".to_owned(), |id| format!("did you mean {id}?"));
            return Err(Diagnostic::error("no-mutants", format!("there is no mutant {unknown}"))
                .suggesting(remedy)
                .into());
        }
        let (all, mut flags) = (mutants.len(), Vec::new());
        if !request.ids.is_empty() {
            mutants.retain(|mutant| request.ids.contains(&mutant.id));
            flags.push("--mutant".to_owned());
        }
        if let (Some(changes), Some(git_ref)) = (&self.changes, &request.since) {
            // Otherwise any change at all would meet any minimum.
            if mutants.iter().all(|mutant| mutant.edit.is_none()) {
                let message = "--since goes by lines of source, but none of the mutants is in a source file";
                let remedy = "--list, without --since, shows which scripts are left out, and why".to_owned();
                return Err(Diagnostic::error("no-mutants", message).suggesting(remedy).into());
            }
            mutants.retain(|mutant| mutant.edit.as_ref().is_some_and(|edit| changes.touch(edit)));
            flags.push(format!("--since {git_ref}"));
            if !unseen.is_empty() {
                let more = if unseen.len() > MOST_NAMED { ", …" } else { "" };
                let names = unseen[..unseen.len().min(MOST_NAMED)].join(", ");
                let message = format!("the scenarios load no code with a mutant in what has changed: {names}{more}");
                let remedy = "add a scenario that loads it or, if it is not for the browser, leave it out with \
                              include or exclude under [mutate]";
                let is_unmet = mutants.is_empty() && request.min_score.is_some();
                let say = if is_unmet { Diagnostic::error } else { Diagnostic::warning };
                let problem = say("unjudged-change", message).suggesting(remedy.to_owned());
                if is_unmet {
                    return Err(problem.into());
                }
                result.diagnostics.push(problem);
            }
        }
        if let Some(count) = request.sample {
            keep_sample(mutants, count.get(), result.seed);
            flags.push(format!("--sample {count}"));
        }
        let count = (!flags.is_empty()).then(|| format!("{}: {} of {all} mutants", flags.join(" "), mutants.len()));
        let unread = result.left_out.iter().filter(|it| it.kind == LeftOutKind::Unreadable).count();
        let unread = (unread > 0).then(|| format!("{} could not be read", counted(unread, "script")));
        let narrowed = Some(filters(request).chain(count).collect::<Vec<_>>().join(" ")).filter(|it| !it.is_empty());
        result.partial = narrowed.into_iter().chain(unread).reduce(|all, next| format!("{all}; {next}"));
        result.shard = request.shard.map(|(index, count)| keep_shard(mutants, index, count));
        Ok(())
    }

    /// Changed scripts that may be mutated, but that the baseline says nothing about.
    fn unseen_changes(&self, mutants: &[Mutant], result: &MutationResult) -> Vec<&str> {
        let libraries = result.left_out.iter().filter(|it| it.kind == LeftOutKind::Library).map(|it| &*it.file);
        let seen: HashSet<&str> = mutants.iter().flat_map(|it| &it.edit).map(|it| &*it.file).chain(libraries).collect();
        let changed = self.changes.iter().flat_map(Changes::scripts);
        let is_step_file = |file: &str| self.step_files.iter().any(|path| path.as_os_str() == file);
        changed.filter(|file| self.files.takes(file) && !seen.contains(file) && !is_step_file(file)).collect()
    }
}

/// Fewer scenarios may load fewer scripts, so their filters also leave mutants out.
fn filters(request: &MutationRequest) -> impl Iterator<Item = String> {
    let flags = [
        ("", &request.paths),
        ("--tags ", &request.selection.tags),
        ("--skip-tags ", &request.selection.skip_tags),
        ("--name ", &request.selection.names),
        ("--include ", &request.include),
        ("--exclude ", &request.exclude),
    ];
    flags.into_iter().flat_map(|(flag, values)| values.iter().map(move |value| format!("{flag}{value}")))
}

impl Files {
    pub fn excludes(&self, file: &str) -> bool {
        self.exclude.is_match(file.trim_start_matches('/'))
    }

    pub fn takes(&self, file: &str) -> bool {
        let file = file.trim_start_matches('/');
        (self.include.is_empty() || self.include.iter().any(|it| it.files.is_match(file))) && !self.excludes(file)
    }

    fn takes_edit(&self, edit: &Edit) -> bool {
        self.takes(&edit.file) && (self.include.is_empty() || self.include.iter().any(|it| it.takes(edit)))
    }

    /// Otherwise a misspelt path would get the score of the other mutants.
    fn check_includes(&self, mutants: &[Mutant]) -> Result<Option<Diagnostic>, Box<Diagnostic>> {
        let is_idle = |it: &&Include| !mutants.iter().flat_map(|mutant| &mutant.edit).any(|edit| it.takes(edit));
        let idle: Vec<&str> = self.include.iter().filter(is_idle).map(|it| it.written.as_str()).collect();
        let message = format!("the scenarios load no code with a mutant in `{}`", idle.join("`, `"));
        let remedy = "--list, with nothing included, shows the files and what is left out".to_owned();
        match idle.len() {
            0 => Ok(None),
            some if some < self.include.len() => {
                Ok(Some(Diagnostic::warning("no-mutants", message).suggesting(remedy)))
            }
            _ => Err(Diagnostic::error("no-mutants", message).suggesting(remedy).into()),
        }
    }
}

impl Include {
    fn new(written: &str) -> Result<Self, Box<Diagnostic>> {
        let ranged = written.rsplit_once(':').and_then(|(glob, lines)| {
            let (first, last) = lines.split_once('-').unwrap_or((lines, lines));
            Some((glob, first.parse().ok()?..=last.parse().ok()?))
        });
        let (glob, lines) = ranged.unwrap_or((written, 1..=u32::MAX));
        Ok(Self { written: written.to_owned(), files: globs([glob].into_iter())?, lines })
    }

    fn takes(&self, edit: &Edit) -> bool {
        self.lines.contains(&edit.line) && self.files.is_match(edit.file.trim_start_matches('/'))
    }
}

/// A folder stands for all that is in it.
fn globs<'a>(patterns: impl Iterator<Item = &'a str>) -> Result<GlobSet, Box<Diagnostic>> {
    let invalid = |error: globset::Error| Box::new(Diagnostic::error("bad-glob", error.to_string()));
    let mut set = GlobSetBuilder::new();
    for pattern in patterns.map(|it| it.trim_start_matches("./").trim_matches('/')) {
        for glob in [pattern, &format!("{pattern}/**")] {
            set.add(GlobBuilder::new(glob).literal_separator(true).build().map_err(invalid)?);
        }
    }
    set.build().map_err(invalid)
}
