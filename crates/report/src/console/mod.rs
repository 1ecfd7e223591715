//! The report for a person at a terminal, or reading a CI log.

pub(crate) mod annotations;
pub(crate) mod ending;
mod listing;
mod progress;
pub(crate) mod screen;

use std::{
    collections::HashSet,
    env,
    io::{self, IsTerminal, Write},
};

use candor_core::{
    diagnostic::Diagnostic,
    event::Event,
    ports::Reporter,
    result::{RunInfo, RunResult},
};

use self::{listing::Listing, screen::Screen};
use crate::{page::Page, render_diagnostic};

#[derive(Clone, Debug, Default)]
pub struct ConsoleOptions {
    /// Show every step and hook, and shorten nothing.
    pub verbose: bool,
    pub colour: bool,
    /// Keep what is running on the last lines of the terminal.
    pub live: bool,
    /// The columns of the terminal, at which long explanations wrap.
    pub width: Option<usize>,
    /// Print nothing, because `--json` has standard output and carries the diagnostics.
    pub quiet_when_json: bool,
    /// Annotate files for GitHub Actions. Holds the path of the working folder within the repository.
    pub annotations: Option<std::path::PathBuf>,
}

impl ConsoleOptions {
    /// What suits this process's standard output and environment.
    pub fn detect(verbose: bool, json: bool) -> Self {
        let variable = |name| env::var(name).ok().filter(|value| !value.is_empty());
        let terminal = io::stdout().is_terminal() && variable("TERM").as_deref() != Some("dumb");
        let forced = variable("FORCE_COLOR").map(|value| value != "0");
        let on_github = variable("GITHUB_ACTIONS").as_deref() == Some("true");
        let folder = || Some(env::current_dir().ok()?.strip_prefix(variable("GITHUB_WORKSPACE")?).ok()?.to_owned());
        Self {
            verbose,
            colour: variable("NO_COLOR").is_none() && forced.unwrap_or(terminal),
            live: terminal && variable("CI").is_none(),
            width: terminal_size::terminal_size_of(io::stdout()).map(|(width, _)| width.0.into()),
            quiet_when_json: json,
            annotations: on_github.then(|| folder().unwrap_or_default()),
        }
    }
}

pub struct Console {
    options: ConsoleOptions,
    screen: Screen,
    listing: Listing,
    info: RunInfo,
    /// So that the end of the run can add those that never came as events.
    shown: HashSet<Diagnostic>,
}

impl Console {
    /// Writes results to standard output and diagnostics to standard error.
    pub fn new(options: ConsoleOptions) -> Self {
        Self::writing_to(options, Box::new(io::stdout()), Box::new(io::stderr()))
    }

    pub fn writing_to(options: ConsoleOptions, out: Box<dyn Write + Send>, err: Box<dyn Write + Send>) -> Self {
        let screen = Screen::new(out, err, options.colour);
        Self { options, screen, listing: Listing::default(), info: RunInfo::default(), shown: HashSet::new() }
    }

    fn show_diagnostic(&self, diagnostic: &Diagnostic) {
        self.screen.print_aside(&self.inert(render_diagnostic(diagnostic, self.options.colour) + "\n"));
    }

    fn inert(&self, text: String) -> String {
        if self.options.annotations.is_some() { annotations::without_commands(&text) } else { text }
    }

    fn finish(&mut self, run: &RunResult, page: &mut Page) {
        self.screen.end_progress();
        let is_new = |it: &&Diagnostic| !self.shown.contains(*it);
        run.diagnostics.iter().filter(is_new).for_each(|diagnostic| self.show_diagnostic(diagnostic));
        ending::write(page, run, self.options.verbose);
    }
}

impl Reporter for Console {
    fn report(&mut self, event: &Event) -> io::Result<()> {
        if self.options.quiet_when_json {
            return Ok(());
        }
        let mut page = Page::new(self.options.colour).whole(self.options.verbose).width(self.options.width);
        match event {
            Event::RunStarted { info, .. } => {
                self.info = info.clone();
                listing::opening(&mut page, info);
            }
            Event::Diagnostic(diagnostic) => {
                self.show_diagnostic(diagnostic);
                self.shown.insert(diagnostic.clone());
            }
            Event::GroupStarted { label } => self.listing.group(&mut page, label.as_deref()),
            Event::ScenarioFinished(scenario) => {
                self.listing.scenario(&mut page, scenario, &self.info, self.options.verbose);
            }
            Event::RunFinished(run) => self.finish(run, &mut page),
            _ => return Ok(()),
        }
        let mut text = self.inert(page.text);
        if let (Event::RunFinished(run), Some(folder)) = (event, &self.options.annotations) {
            annotations::write(&mut text, run, folder);
        }
        self.screen.print(&text, matches!(event, Event::RunFinished(_)))
    }

    fn report_live(&mut self, event: &Event) -> io::Result<()> {
        if self.options.live && !self.options.quiet_when_json {
            self.screen.follow(event);
        }
        Ok(())
    }
}
