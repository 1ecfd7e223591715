//! Stands between one run of one scenario and the app: switches a mutant on, and takes down what shows.

use std::{
    collections::{BTreeMap, HashSet},
    sync::{Arc, Mutex},
};

use candor_core::{
    mutation::{
        judge::Signs,
        result::{Mutant, Operator},
    },
    ports::{Admission, Body, Handler, Head, Outgoing, Purpose, Sign, TELL, Tamper, async_trait},
};
use candor_mutate::{Signal, Switch, runtime};
use candor_sys::lock;
use serde::Deserialize;
use serde_json::json;
use url::Url;

use super::{
    api,
    faults::{self, Injection},
    rig::Rig,
};

#[derive(Debug)]
pub struct Tamperer {
    rig: Arc<Rig>,
    role: Role,
    seen: Mutex<Seen>,
}

#[derive(Clone, Debug)]
pub enum Role {
    /// Finds the mutants, and which of them the scenario reaches. With the script that lists handlers.
    Baseline(String),
    /// All is rewritten, and nothing is switched on.
    Control,
    Mutated(Arc<Armed>),
}

/// A mutant, ready to be switched on.
#[derive(Debug)]
pub struct Armed {
    pub mutant: Mutant,
    pub injection: Option<Injection>,
    /// The most turns that the baseline's loops took.
    pub loops: u64,
}

#[derive(Debug, Default)]
pub struct Seen {
    pub signs: Signs,
    /// The ids of mutants.
    pub reached: HashSet<String>,
    /// Those of the source mutants among them that may have changed a value.
    pub infected: HashSet<String>,
    /// How often the mutated app sent what may change a server's data.
    pub writes: u64,
    /// Another mutant did so meanwhile.
    pub is_crowded: bool,
    /// By the ids of their mutants.
    pub handlers: BTreeMap<String, Handler>,
    pub loops: u64,
    /// The run is over, though its page may yet send something as it goes.
    is_taken: bool,
}

/// What `page.js` and `guard.js` say.
#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Report {
    Ran(()),
    Applied(()),
    Threw(String),
    Blocked(String),
    Wrote(()),
    Handlers(Vec<Handler>),
}

impl Tamperer {
    pub fn new(rig: &Arc<Rig>, role: Role) -> Arc<Self> {
        let mut tamperer = Self { rig: rig.clone(), role, seen: Mutex::default() };
        let obstacle = tamperer.injection().and_then(|it| it.obstacle.clone());
        tamperer.seen = Mutex::new(Seen { signs: Signs { obstacle, ..Signs::default() }, ..Seen::default() });
        Arc::new(tamperer)
    }

    pub fn take_seen(&self) -> Seen {
        std::mem::replace(&mut *lock(&self.seen), Seen { is_taken: true, ..Seen::default() })
    }

    fn armed(&self) -> Option<&Armed> {
        if let Role::Mutated(armed) = &self.role { Some(armed) } else { None }
    }

    fn injection(&self) -> Option<&Injection> {
        self.armed()?.injection.as_ref()
    }

    fn is_baseline(&self) -> bool {
        matches!(self.role, Role::Baseline(_))
    }

    /// Notes that the page has come to where this mutant acts, and says whether it is the one that is switched on.
    fn meets(&self, mutant: Mutant) -> bool {
        let mut seen = lock(&self.seen);
        let is_on = self.armed().is_some_and(|armed| armed.mutant.id == mutant.id);
        seen.signs.ran |= is_on;
        if self.is_baseline() && seen.reached.insert(mutant.id.clone()) {
            self.rig.note(mutant);
        }
        is_on
    }

    async fn answer(&self, endpoint: &str, body: Body) -> Option<Arc<str>> {
        let mutant = api::empty(endpoint);
        let is_on =
            self.armed().is_some_and(|it| it.mutant.operator == Operator::ApiEmpty && it.mutant.id == mutant.id);
        if !is_on && !self.is_baseline() {
            return None;
        }
        let emptied = api::emptied(&body.await?)?;
        self.meets(mutant).then(|| emptied.into())
    }

    fn note_write(&self, seen: &mut Seen) {
        if self.armed().is_some() {
            self.rig.writes.add(seen.writes == 0 && !seen.is_taken);
            seen.writes += 1;
        }
    }

    fn on_report(&self, report: Report) {
        let mut seen = lock(&self.seen);
        let signs = &mut seen.signs;
        match report {
            Report::Ran(()) => (signs.ran, signs.obstacle) = (true, None),
            Report::Applied(()) => signs.obstacle = None,
            Report::Threw(why) => {
                signs.obstacle.iter_mut().for_each(|it| *it = format!("it could not be put in: {why}"))
            }
            Report::Blocked(host) => drop(signs.blocked.insert(host)),
            Report::Wrote(()) => self.note_write(&mut seen),
            Report::Handlers(handlers) => {
                for handler in handlers {
                    let mutant = faults::of_handler(&handler);
                    seen.reached.insert(mutant.id.clone());
                    seen.handlers.insert(mutant.id.clone(), handler);
                    self.rig.note(mutant);
                }
            }
        }
    }
}

#[async_trait]
impl Tamper for Tamperer {
    fn rig(&self) -> u64 {
        self.rig.id
    }

    fn page_script(&self) -> String {
        let own = match &self.role {
            Role::Baseline(listing) => listing,
            _ => self.injection().map_or("", |it| &it.script),
        };
        format!("{};\n{own}", self.worker_script())
    }

    fn worker_script(&self) -> String {
        // The switch of a trial whose mutant is not in the source matches none there.
        let active = self.armed().map(|armed| armed.mutant.id.as_str());
        let baseline_loops = self.armed().map_or(0, |armed| armed.loops);
        let switch = if self.rig.derives { runtime(&Switch { active, baseline_loops }, TELL) } else { String::new() };
        let library = concat!(include_str!("page.js"), include_str!("guard.js")).replace("export ", "");
        format!("{switch};\n{library};\nguard({}, report)", json!(self.rig.hosts.named))
    }

    fn admit(&self, request: &Outgoing) -> Admission {
        let Ok(url) = Url::parse(&request.url) else { return Admission::Block };
        if let Some(host) = self.rig.hosts.forbidden(&url) {
            lock(&self.seen).signs.blocked.insert(host);
            return Admission::Block;
        }
        let is_call = self.rig.derives && request.purpose == Purpose::Call && request.method != "OPTIONS";
        let fails = is_call && self.meets(api::failing(&api::endpoint(&request.method, &url)));
        if fails {
            return Admission::Refuse(500);
        }
        if self.is_baseline() {
            self.rig.writes.note_usual(&url);
        } else if self.rig.writes.may_write(&request.method, &url) {
            self.note_write(&mut lock(&self.seen));
        }
        Admission::Pass
    }

    async fn rewrite(&self, request: &Outgoing, head: &Head, body: Body) -> Option<Arc<str>> {
        lock(&self.seen).signs.troubled |= head.status >= 500 || head.status == 429;
        let url = Url::parse(&request.url).ok().filter(|_| self.rig.derives && !(300..400).contains(&head.status))?;
        let media_type = head.get("content-type").unwrap_or_default().to_ascii_lowercase();
        let is = |kind: &str| media_type.split(';').next().is_some_and(|it| it.trim_end().ends_with(kind));
        match request.purpose {
            Purpose::Document if is("text/html") => self.rig.document(&url, body).await,
            _ if !(200..300).contains(&head.status) => None,
            Purpose::Call if is("/json") || is("+json") => {
                self.answer(&api::endpoint(&request.method, &url), body).await
            }
            Purpose::Script if !is("json") && !is("css") && !is("wasm") => self.rig.script(&url, head, body).await,
            Purpose::Other if is("javascript") => self.rig.script(&url, head, body).await,
            _ => None,
        }
    }

    fn hear(&self, sign: Sign<'_>) {
        match sign {
            Sign::Stalled => lock(&self.seen).signs.stalled = true,
            Sign::Unanswered => lock(&self.seen).signs.troubled = true,
            Sign::Told(text) => {
                if let Some(report) = text.strip_prefix('!').and_then(|json| serde_json::from_str(json).ok()) {
                    self.on_report(report);
                } else if let Some(Signal { reached, infected, loops, endless }) = Signal::parse(text) {
                    let mut seen = lock(&self.seen);
                    seen.signs.ran |= self.armed().is_some_and(|armed| reached.contains(&armed.mutant.id));
                    seen.signs.endless |= endless;
                    seen.loops = seen.loops.max(loops);
                    seen.reached.extend(reached);
                    seen.infected.extend(infected);
                }
            }
        }
    }

    fn lingers(&self) -> bool {
        self.is_baseline() || self.armed().is_some() && !lock(&self.seen).signs.ran
    }
}
