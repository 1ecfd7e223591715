//! `candor costume`: browser profiles that a person signs in to once, and that runs then wear.

use std::{
    io::{self, Write},
    sync::Arc,
};

use candor_core::{
    diagnostic::Diagnostic,
    fault::{Fault, FaultKind},
    ports::{COSTUMES, Costumes, Fitting},
    registry::Registry,
    verdict::Verdict,
};
use candor_engine::wardrobe::Wardrobe;
use candor_sys::{Signal, Signals};
use candor_web::INTERFACE_TYPE;
use serde::Serialize;
use serde_json::json;
use url::Url;

use super::answer::{Answer, Which};
use crate::{
    cli::Invocation,
    prepare::{runtime, with_built_ins},
    project::Project,
};

const BLANK: &str = "about:blank";

#[derive(clap::Args)]
#[command(after_help = "Examples:
  candor costume init staff https://app.example.com   Sign in once, by hand
  candor costume list
  candor costume destroy staff")]
pub struct Arguments {
    #[command(subcommand)]
    action: Action,
    #[command(flatten)]
    which: Which,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Open a browser to sign in with, and keep it as a costume; an existing one is opened again
    Init {
        name: String,
        /// The page to start on [default: that of last time, or the base URL]
        url: Option<String>,
        /// The interface whose browser and base URL to use
        #[arg(long, value_name = "NAME", default_value = INTERFACE_TYPE)]
        interface: String,
    },
    /// List the project's costumes
    List,
    /// Delete a costume
    Destroy { name: String },
}

#[derive(Serialize)]
struct Listed<'a> {
    name: String,
    url: Option<String>,
    worn_by: Vec<&'a str>,
    usable: bool,
}

pub fn run(Arguments { action, which }: &Arguments, invocation: &Invocation) -> u8 {
    let project = match which.load() {
        Ok(project) => project,
        Err(problems) => return invocation.output.refuse(&problems),
    };
    let wardrobe = Wardrobe::of(&project.root);
    let answer = match action {
        Action::Init { name, url, interface } => init(&project, name, url.as_deref(), interface, &invocation.own),
        Action::List => Ok(list(&project, &wardrobe)),
        Action::Destroy { name } => destroy(&project, &wardrobe, name),
    };
    let failure = |fault: Fault| {
        let verdict = if fault.kind == FaultKind::Wrong { Verdict::Refused } else { Verdict::Degraded };
        let problem = Diagnostic::error("costume", &fault.message).suggesting(fault.remedy.clone());
        Answer::new(&project, verdict, vec![problem], String::new(), ())
    };
    answer.unwrap_or_else(failure).print(invocation)
}

fn init(project: &Project, name: &str, url: Option<&str>, interface: &str, own: &Registry) -> Result<Answer, Fault> {
    let wardrobe = Wardrobe::of(&project.root);
    let config = project.config.interfaces.get(interface).cloned();
    let config = config.or_else(|| (interface == INTERFACE_TYPE).then(Default::default));
    let config = config.ok_or_else(|| Fault::wrong(format!("there is no interface `{interface}`")))?;
    let costumes = port(config.adapter.as_deref(), own)?;
    wardrobe.check_untracked()?;
    let earlier = wardrobe.has(name).then(|| wardrobe.label(name)).transpose()?.map(|label| label.url);
    let url = first_page(url.or(earlier.as_deref()), config.base_url.as_deref())?;
    let costume = wardrobe.take(name)?;
    let is_new = !wardrobe.has(name);
    if is_new {
        costume.clear()?;
    }

    let _ = writeln!(io::stderr(), "Sign in in the browser that opens. Then close it, or press Enter here.");
    let (folder, root) = (costume.folder.clone(), project.root.clone());
    let fitting = Fitting { folder, root, options: config.options, url: url.clone(), done: Box::pin(enter()) };
    let fitted = runtime(own)?.block_on(async {
        let mut signals = Signals::listen()?;
        tokio::select! {
            fitted = costumes.fit(fitting) => fitted.map(|()| Verdict::Passed),
            signal = signals.next() => {
                Ok(if signal == Signal::Interrupt { Verdict::Interrupted } else { Verdict::Terminated })
            }
        }
    });
    if fitted != Ok(Verdict::Passed) {
        if is_new {
            // What a dying browser still writes has no label, so it is no costume, and the next `init` clears it.
            let _ = costume.destroy();
        }
        return fitted.map(|verdict| Answer::new(project, verdict, Vec::new(), String::new(), ()));
    }
    costume.complete(&url)?;
    let text = format!("The costume `{name}` is ready. A subject wears it with: wears = \"{name}\"\n");
    Ok(Answer::new(project, Verdict::Passed, Vec::new(), text, json!({ "name": name, "url": url })))
}

fn list(project: &Project, wardrobe: &Wardrobe) -> Answer {
    let (mut costumes, mut diagnostics, mut text) = (Vec::new(), Vec::new(), String::new());
    for (name, fault) in wardrobe.stock() {
        let wearers = project.config.subjects.iter().filter(|(_, subject)| subject.wears.as_ref() == Some(&name));
        let worn_by: Vec<_> = wearers.map(|(kind, _)| kind.as_str()).collect();
        let url = wardrobe.label(&name).ok().map(|label| label.url);
        let wearers = if worn_by.is_empty() { "nobody".to_owned() } else { worn_by.join(", ") };
        text += &format!("{name}  {}  worn by {wearers}\n", url.as_deref().unwrap_or("?"));
        costumes.push(Listed { name, url, worn_by, usable: fault.is_none() });
        diagnostics
            .extend(fault.map(|it| Diagnostic::warning("unusable-costume", &it.message).suggesting(it.remedy.clone())));
    }
    diagnostics.dedup_by(|a, b| a.message == b.message);
    if costumes.is_empty() {
        text += "There are no costumes. Make one with `candor costume init NAME`.\n";
    }
    Answer::new(project, Verdict::Passed, diagnostics, text, json!({ "costumes": costumes }))
}

fn destroy(project: &Project, wardrobe: &Wardrobe, name: &str) -> Result<Answer, Fault> {
    if wardrobe.path(name)?.symlink_metadata().is_err() {
        return Err(Fault::wrong(format!("there is no costume `{name}`")).remedy("see `candor costume list`"));
    }
    wardrobe.take(name)?.destroy()?;
    let text = format!("Destroyed the costume `{name}`.\n");
    Ok(Answer::new(project, Verdict::Passed, Vec::new(), text, json!({ "name": name })))
}

fn port(adapter: Option<&str>, own: &Registry) -> Result<Arc<dyn Costumes>, Fault> {
    let registry = with_built_ins(own);
    let default = registry.declarations().adapters.iter().find(|adapter| adapter.interface_type == INTERFACE_TYPE);
    let adapter = adapter.or(default.map(|adapter| adapter.name.as_str())).unwrap_or_default();
    registry.costumes(adapter).cloned().ok_or_else(|| {
        Fault::wrong(format!("the adapter `{adapter}` does not have the ability `{COSTUMES}`"))
            .remedy("name an interface whose adapter has it, with --interface")
    })
}

fn first_page(given: Option<&str>, base: Option<&str>) -> Result<String, Fault> {
    let written = given.or(base).unwrap_or(BLANK);
    let base = base.and_then(|base| Url::parse(base).ok());
    let url = Url::options().base_url(base.as_ref()).parse(written).ok();
    url.filter(|url| matches!(url.scheme(), "http" | "https") || url.as_str() == BLANK).map(String::from).ok_or_else(
        || {
            Fault::wrong(format!("`{written}` is not the address of a page"))
                .remedy("begin it with http:// or https://, or with / where the interface has a `base-url`")
        },
    )
}

/// The end of the input is not Enter: with no terminal, closing the browser is the only way to finish.
async fn enter() {
    let (pressed, heard) = tokio::sync::oneshot::channel();
    std::thread::spawn(move || {
        if io::stdin().read_line(&mut String::new()).is_ok_and(|bytes| bytes > 0) {
            let _ = pressed.send(());
        }
    });
    if heard.await.is_err() {
        std::future::pending().await
    }
}
