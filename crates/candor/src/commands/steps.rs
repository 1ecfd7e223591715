//! `candor steps`: lists all that a step can say.

use std::fmt::Write;

use candor_core::{
    config::{Config, IntentConfig},
    declaration::Origin,
    diagnostic::Place,
    verdict::Verdict,
};
use serde::Serialize;

use super::answer::{Answer, Which};
use crate::{
    cli::Invocation,
    prepare::{Prepared, prepare},
    project::PlanRequest,
};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  candor steps            All that a step can say
  candor steps --unused   The project's steps and macros that no scenario uses")]
pub struct Arguments {
    /// List only the project's steps and macros that no scenario uses
    #[arg(long)]
    unused: bool,
    #[command(flatten)]
    which: Which,
}

#[derive(Serialize)]
struct Listing<'a> {
    steps: Vec<Step<'a>>,
    macros: Vec<Macro<'a>>,
    subjects: Vec<Subject<'a>>,
    intents: Vec<Intent<'a>>,
}

#[derive(Serialize)]
struct Step<'a> {
    pattern: String,
    origin: &'static str,
    section: &'a str,
    interface: Option<&'a str>,
    verb: Option<&'a str>,
    help: &'a str,
    example: &'a str,
    #[serde(flatten)]
    place: Option<&'a Place>,
    used: bool,
}

#[derive(Serialize)]
struct Macro<'a> {
    pattern: &'a str,
    steps: &'a [String],
    #[serde(flatten)]
    place: Option<&'a Place>,
    used: bool,
}

#[derive(Serialize)]
struct Subject<'a> {
    r#type: &'a str,
    instances: &'a [String],
}

#[derive(Serialize)]
struct Intent<'a> {
    name: &'a str,
    #[serde(flatten)]
    config: &'a IntentConfig,
}

const BUILT_IN: &str = "built-in";

pub fn run(arguments: &Arguments, invocation: &Invocation) -> u8 {
    arguments.which.answer(invocation, async |project| {
        let request = PlanRequest { has_base_url: true, ..PlanRequest::default() };
        let prepared = prepare(project, &request, &invocation.own).await;
        prepared.end_hosts().await;
        list(&prepared, arguments.unused)
    })
}

fn list(prepared: &Prepared, only_unused: bool) -> Answer {
    // A broken feature leaves the vocabulary as it is, but hides which of it is used.
    let of_features = prepared.plan.groups.iter().flat_map(|group| &group.diagnostics).filter(|_| only_unused);
    let errors = prepared.plan.diagnostics.iter().chain(of_features).filter(|problem| problem.is_error());
    let errors: Vec<_> = errors.filter(|error| error.code != "empty-selection").cloned().collect();

    let mut listing = Listing::of(prepared);
    if only_unused {
        listing.steps.retain(|step| !step.used && step.origin != BUILT_IN);
        listing.macros.retain(|it| !it.used);
        listing.subjects.clear();
        listing.intents.clear();
    }
    let text = match listing.describe() {
        text if text.is_empty() => "Every step and macro of the project is used.\n".to_owned(),
        text => text,
    };
    let verdict = if errors.is_empty() { Verdict::Passed } else { Verdict::Refused };
    Answer::new(&prepared.project, verdict, errors, text, listing)
}

/// As the command prints it. With a word, only what mentions that.
pub fn vocabulary(prepared: &Prepared, word: Option<&str>) -> String {
    let wanted = word.unwrap_or_default().to_lowercase();
    let has_it = |text: &str| text.to_lowercase().contains(&wanted);
    let mut listing = Listing::of(prepared);
    listing.steps.retain(|step| [&step.pattern, step.section, step.help].into_iter().any(has_it));
    listing.macros.retain(|it| has_it(it.pattern));
    listing.subjects.retain(|it| has_it(it.r#type) || it.instances.iter().any(|name| has_it(name)));
    listing.intents.retain(|it| has_it(it.name) || it.config.elements.keys().any(|name| has_it(name)));
    Some(listing.describe())
        .filter(|text| !text.is_empty())
        .unwrap_or_else(|| format!("Nothing mentions '{wanted}'.\n"))
}

impl<'a> Listing<'a> {
    fn of(Prepared { project, registry, plan, .. }: &'a Prepared) -> Self {
        let Config { macros, subjects, intents, .. } = &project.config;
        let steps = registry.declarations().steps.iter().enumerate().map(|(index, step)| Step {
            pattern: step.shown_pattern(),
            origin: match step.origin {
                Origin::BuiltIn => BUILT_IN,
                Origin::Project => "project",
                Origin::CucumberJs => "cucumber-js",
            },
            section: if step.section.is_empty() { "Project" } else { &step.section },
            interface: step.interface.as_deref(),
            verb: step.verb.as_deref(),
            help: &step.help,
            example: &step.example,
            place: step.place.as_ref(),
            used: plan.usage.steps.contains(&index),
        });
        let macros = macros.iter().enumerate().map(|(index, config)| Macro {
            pattern: &config.step,
            steps: &config.steps,
            place: project.places.of(&["macro", &index.to_string(), "step"]),
            used: plan.usage.macros.contains(&index),
        });
        Self {
            steps: steps.collect(),
            macros: macros.collect(),
            subjects: subjects.iter().map(|(name, it)| Subject { r#type: name, instances: &it.instances }).collect(),
            intents: intents.iter().map(|(name, config)| Intent { name, config }).collect(),
        }
    }

    fn describe(&self) -> String {
        let located = |pattern: &str, place: Option<&Place>| {
            place.map_or_else(|| pattern.to_owned(), |place| format!("{pattern}  ({place})"))
        };
        let steps = self.steps.iter().map(|step| {
            let details = Some(step.help).filter(|help| !help.is_empty()).map(String::from).into_iter().collect();
            (step.section, located(&step.pattern, step.place), details)
        });
        let macros = self.macros.iter().map(|it| ("Macros", located(it.pattern, it.place), it.steps.to_vec()));
        let subjects = self.subjects.iter().map(|it| match it.instances {
            [] => ("Subjects", it.r#type.to_owned(), Vec::new()),
            names => ("Subjects", format!("{}: {}", it.r#type, names.join(", ")), Vec::new()),
        });
        let intents = self.intents.iter().map(|Intent { name, config }| {
            let elements = config.elements.keys().map(|element| format!("{name}.{element}"));
            let collections =
                config.collections.iter().map(|(key, it)| format!("{name}.{key}[n], each a {}", it.intent));
            let location = config.location.as_ref().map(|location| format!("  at {location}")).unwrap_or_default();
            ("Intents", format!("{name}{location}"), elements.chain(collections).collect())
        });

        let mut text = String::new();
        let mut current = "";
        for (section, line, details) in steps.chain(macros).chain(subjects).chain(intents) {
            if std::mem::replace(&mut current, section) != section {
                let _ = writeln!(text, "{}{section}", if text.is_empty() { "" } else { "\n" });
            }
            let _ = writeln!(text, "  {line}");
            text.extend(details.iter().map(|detail| format!("      {detail}\n")));
        }
        text
    }
}
