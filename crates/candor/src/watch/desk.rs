//! What jobs and the loop around them share. Nothing here waits.

use std::{collections::BTreeSet, path::Path, sync::Arc, time::Instant};

use candor_core::{
    diagnostic::Diagnostic,
    ports::{BuildState, BuildStatus},
    secrets::Masker,
    verdict::Verdict,
    watch::{Decision, Input, Ledger, Policy, Role, Why},
};
use tokio::sync::watch;

use super::{
    Listener, Notice, Status,
    layout::{Layout, Meaning},
    tree::Tree,
};
use crate::project::show;

pub struct Desk {
    pub ledger: Ledger,
    pub masker: Masker,
    pub listener: Box<dyn Listener>,
    pub status: Status,
    /// What the last run came to, where that was worse than its scenarios tell.
    pub beyond_scenarios: Verdict,
    /// Feature files that were saved since the last run began; None stands for anything else.
    outdated: BTreeSet<Option<Arc<str>>>,
    /// Builds under way. What they write is no save.
    pub building: BTreeSet<String>,
    pub own_build: Option<String>,
    /// A build has replaced something that the group may have read.
    must_restart: bool,
    policy: Policy,
    began: Instant,
    tree: Tree,
    layout: Layout,
    published: watch::Sender<Status>,
}

impl Desk {
    pub fn new(tree: Tree, listener: Box<dyn Listener>, published: watch::Sender<Status>) -> Self {
        let (ledger, masker, status, outdated, building, own_build, policy, layout) = Default::default();
        let (beyond_scenarios, began) = (Verdict::Passed, Instant::now());
        Self {
            ledger,
            masker,
            listener,
            status,
            beyond_scenarios,
            outdated,
            building,
            own_build,
            must_restart: false,
            policy,
            began,
            tree,
            layout,
            published,
        }
    }

    pub fn now_ms(&self) -> u64 {
        self.began.elapsed().as_millis() as u64
    }

    pub fn tell(&mut self, input: Input) {
        self.policy.apply(self.now_ms(), input);
    }

    pub fn decide(&mut self) -> Decision {
        self.policy.decide(self.now_ms())
    }

    /// Compares the disk with what it was, at one path or everywhere.
    pub fn look(&mut self, at: Option<&Path>) {
        let changed = self.tree.scan(&self.layout, at);
        self.saw(&changed);
    }

    /// A file that only now comes into view counts as saved if that was after `read_at`.
    pub fn change_layout(&mut self, change: impl FnOnce(&mut Layout), read_at: std::time::SystemTime) {
        self.look(None);
        change(&mut self.layout);
        let changed = self.tree.adopt(&self.layout, read_at);
        self.saw(&changed);
    }

    pub fn layout(&self) -> &Layout {
        &self.layout
    }

    pub fn hear_of_build(&mut self, mut build: BuildStatus) {
        match build.state {
            BuildState::Unknown => {}
            BuildState::Compiling => {
                self.building.insert(build.name.clone());
                self.tell(Input::BuildStarted(build.name));
            }
            BuildState::Succeeded | BuildState::Failed => {
                self.building.insert(build.name.clone());
                self.look(None);
                self.building.remove(&build.name);
                for text in build.message.iter_mut().chain(&mut build.warnings) {
                    *text = self.masker.mask_text(text).into_owned();
                }
                self.outdated.insert(None);
                self.tell(Input::BuildEnded {
                    build: build.name.clone(),
                    succeeded: build.state == BuildState::Succeeded,
                });
                self.listener.notice(&Notice::BuildFinished(&build));
                self.status.builds.insert(build.name.clone(), build);
            }
        }
    }

    /// What has changed so far is what the run is about to test. Says whether builds call for the group to restart.
    pub fn begin_run(&mut self) -> bool {
        std::mem::take(&mut self.outdated).iter().for_each(|file| self.ledger.outdate(file.as_deref()));
        std::mem::take(&mut self.must_restart)
    }

    pub fn diagnose(&mut self, diagnostic: Diagnostic) {
        let diagnostic = self.masker.mask(diagnostic);
        self.listener.notice(&Notice::Diagnostic(&diagnostic));
        if !self.status.diagnostics.contains(&diagnostic) {
            self.status.diagnostics.push(diagnostic);
        }
    }

    /// Tells the listener too, if that is news.
    pub fn publish(&mut self, why: &Why) {
        let least = match why {
            Why::BrokenConfig | Why::BuildFailed(_) => Verdict::Refused,
            _ if why.is_final() => Verdict::Passed,
            _ => Verdict::Degraded,
        };
        let text = self.masker.mask_text(&why.to_string()).into_owned();
        if text != self.status.why || why.is_final() {
            self.publish_as(why.state(), text, least);
        }
    }

    pub fn publish_end(&mut self, verdict: Verdict) {
        let least = if self.status.state == "blocked" { Verdict::Refused } else { Verdict::Passed };
        self.publish_as("stopped", "the watch has ended".to_owned(), least.max(verdict));
    }

    fn publish_as(&mut self, state: &'static str, why: String, least: Verdict) {
        self.outdated.iter().for_each(|file| self.ledger.outdate(file.as_deref()));
        let scenarios = self.ledger.standing();
        let is_news = why != self.status.why || scenarios != self.status.scenarios;
        self.status.exit_code = self.ledger.verdict().max(self.beyond_scenarios).max(least).exit_code();
        (self.status.state, self.status.why, self.status.scenarios) = (state, why, scenarios);
        self.published.send_replace(self.status.clone());
        if is_news {
            self.listener.notice(&Notice::Status(&self.status));
        }
    }

    fn saw(&mut self, changed: &[std::path::PathBuf]) {
        for path in changed {
            match self.layout.meaning(path) {
                Meaning::Noise => {}
                Meaning::NoInput(cause) => self.tell(Input::Ignored(show(path), cause)),
                Meaning::Output { builds, mut roles, restarts } => {
                    self.must_restart |= restarts;
                    roles.extend((!builds.iter().any(|build| self.building.contains(build))).then_some(Role::App));
                    roles.into_iter().for_each(|role| self.saved(path, role));
                }
                Meaning::Input(roles) => roles.into_iter().for_each(|role| self.saved(path, role)),
            }
        }
        if let Some(trouble) = self.tree.take_trouble() {
            self.diagnose(trouble);
        }
    }

    fn saved(&mut self, path: &Path, role: Role) {
        let file = show(path);
        self.outdated.insert((role == Role::Feature).then(|| file.clone()));
        self.tell(Input::Changed(file, role));
    }
}
