//! Which scenarios the command line asks for, and what to say when that is none.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::{
    PlanInput,
    feature::{FeatureFile, Tag},
    findings::Findings,
};
use crate::{
    diagnostic::{Diagnostic, Severity, counted, nearest},
    phrase::js_regex::{JsRegex, repeats_a_group},
    tags::TagExpression,
};

const UNKNOWN_TAG: &str = "unknown-tag";

pub struct Selector<'a> {
    input: PlanInput<'a>,
    tags: Vec<TagExpression>,
    skip_tags: Vec<TagExpression>,
    names: Vec<(&'a str, JsRegex)>,
    /// By file, the start of each part that a `PATH:LINE` falls in.
    starts: HashMap<&'a str, HashSet<u32>>,
    is_valid: bool,
}

impl<'a> Selector<'a> {
    pub fn new(input: PlanInput<'a>, findings: &mut Findings) -> Self {
        let selection = input.selection;
        let mut problems = Vec::new();
        let mut parse = |flag: &str, texts: &[String]| -> Vec<TagExpression> {
            let parsed = texts.iter().filter(|text| !text.trim().is_empty()).filter_map(|text| {
                let report = |cause| problems.push(invalid_tags(&format!("{flag} '{text}'"), cause));
                text.parse().map_err(report).ok()
            });
            parsed.collect()
        };
        let (tags, skip_tags) = (parse("--tags", &selection.tags), parse("--skip-tags", &selection.skip_tags));

        let mut starts = HashMap::new();
        for file in input.features.iter().filter(|file| file.errors.is_empty()) {
            let Some(lines) = selection.lines.get(&file.path) else { continue };
            let picked = lines.iter().filter_map(|&line| start_of(file, line).map_err(|e| problems.push(*e)).ok());
            starts.insert(&*file.path, picked.collect());
        }

        let selector = Self {
            input,
            tags,
            skip_tags,
            names: selection
                .names
                .iter()
                .map(|name| (name.as_str(), JsRegex::new(name.clone(), String::new(), repeats_a_group(name))))
                .collect(),
            starts,
            is_valid: problems.is_empty(),
        };
        problems.extend(selector.misspelt_tags(findings.severity(UNKNOWN_TAG)));
        problems.into_iter().for_each(|problem| findings.add(problem));
        selector
    }

    pub fn takes(&self, file: &FeatureFile, name: &str, tags: &[Tag], starts: &[u32]) -> bool {
        let is_named = |(text, regex): &(&str, JsRegex)| name.contains(text) || regex.arguments(name).is_some();
        self.starts.get(&*file.path).is_none_or(|picked| starts.iter().any(|start| picked.contains(start)))
            && self.tags.iter().all(|expression| expression.holds(tags))
            && !self.skip_tags.iter().any(|expression| expression.holds(tags))
            && (self.names.is_empty() || self.names.iter().any(is_named))
    }

    pub fn report_empty(&self, findings: &mut Findings) {
        if !self.is_valid {
            return;
        }
        let (files, selection) = (self.files(), self.input.selection);
        let scenarios: usize = files.iter().map(|file| file.scenarios.len()).sum();
        let place = self.input.searched.join(", ");
        let found =
            format!("{} in {} under {place}", counted(scenarios, "scenario"), counted(files.len(), "feature file"));
        let flags = [("--tags", &selection.tags), ("--skip-tags", &selection.skip_tags), ("--name", &selection.names)];
        let filters =
            flags.iter().flat_map(|(flag, values)| values.iter().map(move |value| format!("{flag} '{value}'")));
        let filters: Vec<_> =
            filters.chain((!selection.lines.is_empty()).then(|| "the lines given".to_owned())).collect();
        let (message, suggestion) = match scenarios {
            0 if files.is_empty() && self.input.groups.iter().any(|group| group.declaration.is_some()) => {
                (format!("found {found}"), Some("with groups, only the files in a group's `features` run".to_owned()))
            }
            0 => (
                format!("found {found}"),
                Some("write scenarios in a `.feature` file there, give a path, or start with `candor init`".to_owned()),
            ),
            _ => (format!("found {found}, but none passes {}", filters.join(" and ")), self.tags_in_use()),
        };
        let message = format!("no scenario was selected: {message}");
        findings.add(Diagnostic::error("empty-selection", message).suggesting(suggestion));
    }

    fn tags_in_use(&self) -> Option<String> {
        let known: Vec<_> = self.known_tags().into_iter().take(20).collect();
        (!self.tags.is_empty() && !known.is_empty()).then(|| format!("tags in use: {}", known.join(" ")))
    }

    /// A tag that nothing has is normal, as in `not @wip`. It is suspect where a similar one is in use.
    fn misspelt_tags(&self, if_sure: Severity) -> Vec<Diagnostic> {
        let asked: Vec<_> = self.tags.iter().chain(&self.skip_tags).flat_map(TagExpression::tags).collect();
        let known = if asked.is_empty() { BTreeSet::new() } else { self.known_tags() };
        let misspelt = asked.into_iter().filter(|tag| !known.contains(tag)).filter_map(|tag| {
            // Gherkin starts a new tag at each `@`, so nothing could have `smoke` or `@a,@b`.
            if tag.rfind('@') != Some(0) {
                let problem = Diagnostic::new(if_sure, UNKNOWN_TAG, format!("`{tag}` cannot be a tag"));
                return Some(
                    problem.suggesting("start each tag with `@`, and join tags with `or` or `and`".to_owned()),
                );
            }
            let meant = nearest(tag, known.iter().copied())?;
            let is_sure = !self.input.selection.is_of_a_part && is_surely_a_slip(tag, meant);
            let severity = if is_sure { if_sure } else { Severity::Warning };
            let problem = Diagnostic::new(severity, UNKNOWN_TAG, format!("no scenario has the tag `{tag}`"));
            Some(problem.suggesting(format!("did you mean `{meant}`?")))
        });
        misspelt.collect()
    }

    fn known_tags(&self) -> BTreeSet<&'a str> {
        let scenarios = self.files().into_iter().flat_map(|file| &file.scenarios);
        scenarios.flat_map(|scenario| &scenario.tags).map(AsRef::as_ref).collect()
    }

    fn files(&self) -> Vec<&'a FeatureFile> {
        let indexes: BTreeSet<_> = self.input.groups.iter().flat_map(|group| &group.files).collect();
        indexes.into_iter().map(|&index| &self.input.features[index]).collect()
    }
}

/// It would drop scenarios that were asked for, or run those that were meant to be left out. Short tags such as `@wip`
/// and `@vip`, and numbered ones, are near each other by chance.
fn is_surely_a_slip(tag: &str, meant: &str) -> bool {
    let digits = |tag: &str| tag.matches(char::is_numeric).collect::<String>();
    tag.chars().count() > 5
        && digits(tag) == digits(meant)
        && strsim::osa_distance(&tag.to_lowercase(), &meant.to_lowercase()) <= 1
}

pub fn invalid_tags(subject: &str, cause: String) -> Diagnostic {
    Diagnostic::error("invalid-tags", format!("{subject} is not a valid tag expression: {cause}"))
        .suggesting("join tags with `and`, `or`, `not` and brackets, as in '@smoke and not @slow'".to_owned())
}

/// The start of the innermost part of the file that holds `line`, if that part has a scenario.
fn start_of(file: &FeatureFile, line: u32) -> Result<u32, Box<Diagnostic>> {
    let lines = file.text.lines().count();
    let start = file.starts.iter().rev().find(|&&start| start <= line && line as usize <= lines);
    start.copied().filter(|start| file.scenarios.iter().any(|scenario| scenario.starts.contains(start))).ok_or_else(
        || {
            let cause = if line as usize > lines {
                format!(": the file has {}", counted(lines, "line"))
            } else {
                String::new()
            };
            let nearest = file.scenarios.iter().min_by_key(|scenario| scenario.line.abs_diff(line));
            let error =
                Diagnostic::error("no-scenario-at-line", format!("{} selects no scenario{cause}", file.place(line)));
            Box::new(error.suggesting(nearest.map(|scenario| format!("the nearest is {}", file.place(scenario.line)))))
        },
    )
}
