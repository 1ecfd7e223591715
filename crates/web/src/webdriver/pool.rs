//! The sessions of one interface. They start and end in tasks of their own, so that one is never left half made, and a
//! scenario takes whichever comes first: a new one, or one that another scenario has finished with.

use std::{
    collections::VecDeque,
    sync::{Arc, Mutex},
    time::Duration,
};

use candor_core::{fault::Fault, ports::RunSettings};
use tokio::{
    sync::{oneshot, watch},
    task::JoinSet,
    time::sleep,
};

use super::{gathering::Gathering, session::Session, settings::Settings};
use crate::lock;

/// How long an idle remote session keeps a slot that others may be waiting for.
const IDLE: Duration = Duration::from_secs(3);
/// How long the end of a run waits for a remote session that is on its way, in order to end it. A Grid drops a request
/// that is still in its queue when the connection closes.
const LAST_CALL: Duration = Duration::from_secs(15);

pub struct Pool {
    pub settings: Settings,
    run: Arc<RunSettings>,
    state: Mutex<State>,
    tasks: Mutex<JoinSet<()>>,
    closed: watch::Sender<bool>,
}

#[derive(Default)]
struct State {
    /// With the number of the return that put each here.
    idle: Vec<(u64, Arc<Session>)>,
    returns: u64,
    waiting: VecDeque<Waiter>,
    starting: usize,
    /// Every one that has not been told to end.
    live: Vec<Arc<Session>>,
}

type Waiter = oneshot::Sender<Result<Lease, Fault>>;

/// A session on loan. Dropping it ends the session.
pub struct Lease {
    pub session: Arc<Session>,
    pub pool: Arc<Pool>,
    is_returned: bool,
    _gathering: Option<Arc<Gathering>>,
}

impl Pool {
    pub fn new(settings: Settings, run: Arc<RunSettings>) -> Self {
        Self { settings, run, state: Mutex::default(), tasks: Mutex::default(), closed: watch::Sender::default() }
    }

    pub async fn lease(self: &Arc<Self>, gathering: Option<Arc<Gathering>>) -> Result<Lease, Fault> {
        let (waiter, served) = oneshot::channel();
        let idle = {
            let mut state = lock(&self.state);
            state.waiting.push_back(waiter);
            state.idle.pop()
        };
        match idle {
            Some((_, session)) => self.offer(session),
            None => self.start_missing(),
        }
        let mut lease = served.await.map_err(|_| Fault::no_answer("the run has ended"))??;
        lease._gathering = gathering;
        Ok(lease)
    }

    pub async fn shut_down(&self) {
        self.closed.send_replace(true);
        let live = std::mem::take(&mut *lock(&self.state)).live;
        live.into_iter().for_each(|session| self.spawn(async move { session.close().await }));
        loop {
            let tasks = std::mem::take(&mut *lock(&self.tasks));
            if tasks.is_empty() {
                return;
            }
            tasks.join_all().await;
        }
    }

    fn start_missing(self: &Arc<Self>) {
        let mut state = lock(&self.state);
        state.waiting.retain(|waiter| !waiter.is_closed());
        if state.starting < state.waiting.len() {
            state.starting += 1;
            self.spawn(self.clone().start());
        }
    }

    async fn start(self: Arc<Self>) {
        let given_up = async {
            self.until_closed().await;
            sleep(if self.settings.own.url.is_some() { LAST_CALL } else { Duration::ZERO }).await;
        };
        let created = tokio::select! {
            created = Session::create(&self.settings, &self.run) => created,
            () = given_up => return,
        };
        let started = match created {
            Ok(session) => session.connected(&self.settings, self.until_closed()).await.map(Arc::new),
            Err(fault) => Err(fault),
        };
        let mut state = lock(&self.state);
        state.starting = state.starting.saturating_sub(1);
        match started {
            Ok(session) if *self.closed.borrow() => self.spawn(async move { session.close().await }),
            Ok(session) => {
                state.live.push(session.clone());
                drop(state);
                self.offer(session);
            }
            // It is nobody's failure if everyone who waits has another on its way.
            Err(fault) => {
                state.waiting.retain(|waiter| !waiter.is_closed());
                if state.starting < state.waiting.len()
                    && let Some(waiter) = state.waiting.pop_front()
                {
                    let _ = waiter.send(Err(fault));
                }
            }
        }
    }

    fn offer(self: &Arc<Self>, session: Arc<Session>) {
        let mut state = lock(&self.state);
        state.waiting.retain(|waiter| !waiter.is_closed());
        if let Some(waiter) = state.waiting.pop_front() {
            drop(state);
            let _ = waiter.send(Ok(Lease { session, pool: self.clone(), is_returned: false, _gathering: None }));
            return;
        }
        state.returns += 1;
        let number = state.returns;
        state.idle.push((number, session));
        if self.settings.own.url.is_some() {
            self.spawn(self.clone().retire(number));
        }
    }

    async fn retire(self: Arc<Self>, number: u64) {
        tokio::select! {
            () = sleep(IDLE) => {}
            () = self.until_closed() => return,
        }
        let unused = lock(&self.state).idle.extract_if(.., |(each, _)| *each == number).next();
        if let Some((_, session)) = unused {
            self.end(&session);
        }
    }

    fn end(&self, session: &Arc<Session>) {
        let live = lock(&self.state).live.extract_if(.., |each| Arc::ptr_eq(each, session)).next();
        if let Some(session) = live {
            self.spawn(async move { session.close().await });
        }
    }

    async fn until_closed(&self) {
        let _ = self.closed.subscribe().wait_for(|closed| *closed).await;
    }

    fn spawn(&self, task: impl Future<Output = ()> + Send + 'static) {
        let mut tasks = lock(&self.tasks);
        while tasks.try_join_next().is_some() {}
        tasks.spawn(task);
    }
}

impl Lease {
    /// For a session in which nothing is left of the scenario.
    pub fn give_back(mut self) {
        self.is_returned = true;
        self.pool.offer(self.session.clone());
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        if !self.is_returned {
            self.pool.end(&self.session);
        }
    }
}
