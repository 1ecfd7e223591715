//! The last lines of a terminal during a run: what is running, and how far the run is.

use std::{collections::BTreeMap, sync::Arc, time::Instant};

use candor_core::event::Event;

use crate::{
    page::{Page, Style, scenario_mark},
    summary::Tally,
    text::{clipped, duration},
};

const MOST_RUNNING: usize = 6;
const SPINNER: [&str; 8] = ["⠋", "⠙", "⠸", "⢰", "⣠", "⣄", "⡆", "⠇"];

pub struct Progress {
    planned: usize,
    started: Instant,
    tally: Tally,
    /// The group that has yet to begin its first scenario.
    starting: Option<String>,
    running: BTreeMap<usize, Running>,
}

struct Running {
    name: String,
    step: Arc<str>,
    since: Instant,
}

impl Progress {
    pub fn new(planned: usize) -> Self {
        Self { planned, started: Instant::now(), tally: Tally::default(), starting: None, running: BTreeMap::new() }
    }

    pub fn follow(&mut self, event: &Event) {
        match event {
            Event::GroupStarted { label } => self.starting = label.clone(),
            Event::GroupFinished { .. } => self.starting = None,
            Event::ScenarioStarted { id, name, .. } => {
                self.starting = None;
                self.running.insert(*id, Running { name: name.clone(), step: "".into(), since: Instant::now() });
            }
            Event::StepStarted { scenario, text, .. } => {
                if let Some(running) = self.running.get_mut(scenario) {
                    (running.step, running.since) = (text.clone(), Instant::now());
                }
            }
            Event::ScenarioFinished(scenario) => {
                self.running.remove(&scenario.id);
                self.tally.add(scenario);
            }
            _ => {}
        }
    }

    pub fn draw(&self, page: &mut Page) {
        let elapsed = self.started.elapsed();
        let spinner = format!("  {} ", SPINNER[elapsed.as_millis() as usize / 80 % SPINNER.len()]);
        if let Some(label) = &self.starting {
            page.put(Style::Cyan, &spinner).dim(format!("starting {label}")).end();
        }
        for running in self.running.values().take(MOST_RUNNING) {
            page.put(Style::Cyan, &spinner).plain(clipped(&running.name, 50)).plain("  ");
            let waited = running.since.elapsed().as_secs();
            if waited > 0 {
                page.put(Style::Yellow, format!("{waited} s "));
            }
            page.dim(clipped(&running.step, 120)).end();
        }
        page.end().bar(self.tally.total(), self.planned);
        for count in self.tally.counts() {
            page.dim(" · ").put(scenario_mark(count.status).0, count.phrase());
        }
        page.dim(format!(" · {}", duration(elapsed.as_secs_f64() * 1000.0))).end();
    }
}
