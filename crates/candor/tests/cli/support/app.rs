use std::{
    io::{BufRead, BufReader},
    process::{Child, Stdio},
};

use serde_json::Value;

use super::{Project, Ran, Running};

/// The fixture `browser`: a project with a server of its own, for what files alone cannot do.
pub struct App {
    pub project: Project,
    pub url: String,
    server: Child,
}

impl App {
    pub fn start() -> Self {
        Self::of("browser")
    }

    /// Another fixture with a `server.mjs`.
    pub fn of(fixture: &str) -> Self {
        let project = Project::fixture(fixture).with("told.jsonl", "");
        let mut command = project.program("node", &["server.mjs"]);
        let mut server = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().expect("Node is installed");
        let url = BufReader::new(server.stdout.take().unwrap()).lines().next().expect("the server starts").unwrap();
        Self { project, url, server }
    }

    /// Runs scenarios, given without a `Feature` line, with a deadline that a loaded machine meets.
    pub fn run(&self, config: &str, scenarios: &str) -> Ran {
        self.spawn(config, scenarios).finish()
    }

    pub fn spawn(&self, config: &str, scenarios: &str) -> Running {
        self.project.write("candor.toml", format!("{config}\n[timing]\ndeadline-ms = 30000\n"));
        self.project.write("features/app.feature", format!("Feature: App\n{scenarios}"));
        self.project.spawn(&["run", "--json", "--base-url", &self.url])
    }

    /// What pages have posted to `/tell`, in order.
    pub fn told(&self) -> Vec<Value> {
        self.project.read("told.jsonl").lines().filter_map(|line| serde_json::from_str(line).ok()).collect()
    }
}

impl Drop for App {
    fn drop(&mut self) {
        let _ = self.server.kill();
        let _ = self.server.wait();
    }
}
