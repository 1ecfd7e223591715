//! `candor eval`: one expression in the app.

use std::sync::Arc;

use candor_core::{
    declaration::StepDeclaration,
    diagnostic::Diagnostic,
    fault::{Fault, FaultKind},
    planner::FeatureFile,
    ports::{AttachedRuntime, Channel, Evaluation, RuntimePorts, Step, StepCall, StepReturn, async_trait},
    registry::Registry,
    verdict::Verdict,
};
use candor_engine::Halt;
use serde_json::{Value, json};

use super::answer::{Answer, Which, toolchains};
use crate::{
    builds::{answered, toolchain},
    cli::Invocation,
    execution::{Outputs, RunRequest, execute, halt_on_signals},
    library::quote,
    prepare::prepare,
    project::{Inline, PlanRequest, Project},
};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  candor eval 'document.title'                 In a new page, at the base URL
  candor eval --at /cart 'localStorage.cart'   At another address
  candor eval --cljs '@re-frame.db/app-db'     ClojureScript; with shadow-cljs, in the tab that you have open

Exit codes:
  0 it gave a value, 1 it threw or does not parse, 2 bad request, 4 the app could not be asked")]
pub struct Arguments {
    #[command(flatten)]
    request: Request,
    #[command(flatten)]
    which: Which,
}

#[derive(clap::Args, Default)]
pub struct Request {
    /// In the language of the toolchain's own channel, if it has one, and else in JavaScript
    #[arg(allow_hyphen_values = true)]
    pub expression: String,
    /// The expression is JavaScript
    #[arg(long, conflicts_with = "cljs")]
    pub js: bool,
    /// The expression is ClojureScript
    #[arg(long)]
    pub cljs: bool,
    /// Open a new page at this address, and evaluate there [default: /, unless a runtime is attached]
    #[arg(long, value_name = "ADDRESS")]
    pub at: Option<String>,
    /// The group whose system to start, where the project has several
    #[arg(long, value_name = "LABEL")]
    pub group: Option<String>,
    /// Replace the base URL
    #[arg(long, value_name = "URL", value_parser = super::flags::base_url)]
    pub base_url: Option<String>,
    /// Shortens a long value, as a report does.
    #[arg(skip)]
    pub is_brief: bool,
}

/// Hands the expression over as a binding, since a step's text cannot hold a line break.
struct Given(String);

const GIVEN: &str = "the expression to evaluate is given";

pub fn run(arguments: &Arguments, invocation: &Invocation) -> u8 {
    let Arguments { request, which } = arguments;
    which.answer(invocation, async |project| eval(&project, &invocation.own, request, &halt_on_signals()).await)
}

pub async fn eval(project: &Project, own: &Registry, request: &Request, halt: &Halt) -> Answer {
    let RuntimePorts { channel, inventory } = match toolchains(project, own) {
        Ok(registry) => toolchain(project, &registry).map(|(it, settings)| it.runtime(&settings)).unwrap_or_default(),
        Err(refusal) => return *refusal,
    };
    let channel = channel.filter(|_| !request.js);
    let is_cljs = request.cljs || channel.as_ref().is_some_and(|channel| channel.language == "clojurescript");
    let wants_a_page = request.at.is_some() || request.group.is_some() || request.base_url.is_some();
    if let Some(channel) = channel.filter(|_| !wants_a_page) {
        let asking = async {
            match inventory {
                Some(inventory) => in_attached(&channel, &inventory.attached().await?, &request.expression).await,
                None => channel.runtime.evaluate(&request.expression).await.and_then(printed).map(Some),
            }
        };
        let outcome = tokio::select! {
            outcome = answered(asking) => outcome,
            () = halt.interrupted() => return Answer::new(project, Verdict::Interrupted, Vec::new(), String::new(), ()),
        };
        if let Some(outcome) = outcome.transpose() {
            return answer(project, outcome, Vec::new());
        }
    }
    in_new_page(project, own, request, is_cljs, halt).await
}

/// None where nothing is attached.
async fn in_attached(channel: &Channel, attached: &[AttachedRuntime], source: &str) -> Result<Option<String>, Fault> {
    match attached {
        [] => Ok(None),
        [_] => channel.runtime.evaluate(source).await.and_then(printed).map(Some),
        _ => Err(Fault::not_attempted(format!("{} runtimes are attached, and any might answer", attached.len()))
            .remedy("Close all tabs but one, or evaluate in a new page with `--at /`. `candor doctor` lists them.")),
    }
}

fn printed(evaluation: Evaluation) -> Result<String, Fault> {
    match evaluation {
        Evaluation::Value(Value::String(text)) => Ok(text),
        Evaluation::Value(value) => Ok(value.to_string()),
        Evaluation::Threw(message) | Evaluation::Unreadable(message) => Err(Fault::wrong(message)),
        Evaluation::Gone => Err(Fault::no_answer("the runtime went away before it answered")),
        Evaluation::Blocked(dialog) => Err(Fault::no_answer(format!("a dialog has stopped the page: {dialog}"))),
    }
}

/// As a scenario, so that the bundle is fresh, the app is started and the channel is pinned.
async fn in_new_page(project: &Project, own: &Registry, request: &Request, is_cljs: bool, halt: &Halt) -> Answer {
    let (mut own, mut project) = (own.clone(), project.clone());
    let provides = vec!["expression".to_owned()];
    let given = StepDeclaration { pattern: GIVEN.to_owned(), provides, ..StepDeclaration::default() };
    own.add_step(given, Arc::new(Given(request.expression.clone())), None);
    let (address, language) =
        (quote(request.at.as_deref().unwrap_or("/")), if is_cljs { "ClojureScript " } else { "" });
    let text = format!(
        "Feature: Eval\nScenario: Eval\n* {GIVEN}\n* I open the browser to {address}\n* I evaluate {language}{{expression}}\n"
    );
    let inline = Inline { feature: FeatureFile::parse("<eval>".into(), text.into()), group: request.group.clone() };
    let plan = PlanRequest { inline: Some(inline), has_base_url: request.base_url.is_some(), ..Default::default() };
    project.keep_results_apart();
    project.prints_values = !request.is_brief;
    let config = &mut project.config;
    // It is asked for most when the state is wrong.
    config.invariant.clear();
    config.subjects.clear();
    config.capture.clear();
    let prepared = prepare(project.clone(), &plan, &own).await;
    let run = RunRequest { base_url: request.base_url.clone(), ..RunRequest::default() };
    let result = execute(vec![prepared], Vec::new(), &run, Outputs::default(), halt).await;

    let (verdict, diagnostics) = (Verdict::of(&result), result.diagnostics.clone());
    let steps = || result.scenarios().flat_map(|scenario| &scenario.steps);
    let of_scenario = || result.scenarios().find_map(|scenario| scenario.error.clone());
    let found = match steps().find_map(|step| step.error.clone()).or_else(of_scenario) {
        Some(fault) => answer(&project, Err(fault), diagnostics),
        None if verdict != Verdict::Passed => Answer::refusal(&project, diagnostics),
        None => answer(
            &project,
            Ok(steps().find_map(|step| step.saw.clone()).unwrap_or("undefined".to_owned())),
            diagnostics,
        ),
    };
    Answer { verdict, ..found }
}

fn answer(project: &Project, outcome: Result<String, Fault>, mut diagnostics: Vec<Diagnostic>) -> Answer {
    match outcome {
        Ok(value) => {
            Answer::new(project, Verdict::Passed, diagnostics, format!("{value}\n"), json!({ "value": value }))
        }
        Err(fault) => {
            let verdict = if fault.kind == FaultKind::Wrong { Verdict::Failed } else { Verdict::Degraded };
            let message = fault.actual.iter().fold(fault.message.clone(), |message, seen| format!("{message}\n{seen}"));
            diagnostics.push(Diagnostic::error("no-value", message).suggesting(fault.remedy.clone()));
            Answer::new(project, verdict, diagnostics, String::new(), ())
        }
    }
}

#[async_trait]
impl Step for Given {
    async fn run(&self, call: StepCall) -> Result<StepReturn, Fault> {
        call.context.bind("expression", &self.0);
        Ok(StepReturn::Done)
    }
}
