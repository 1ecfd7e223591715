//! The one owner of the event stream: it masks secrets, restores plan order, and feeds the reporters.

use std::{
    collections::{HashMap, VecDeque},
    panic::{AssertUnwindSafe, catch_unwind},
    sync::{Arc, mpsc},
    thread,
    time::Duration,
};

use candor_core::{event::Event, ports::Reporter, result::RunResult, secrets::Masker};

use crate::guard::panic_message;

/// Lets events pile up briefly, which saves waking the thread for each step of a fast suite.
const BATCH_PAUSE: Duration = Duration::from_millis(10);

/// Reporters run on a thread of their own, so that a slow terminal or pipe never eats into a step's deadline.
pub struct EventStream {
    events: Events,
    thread: thread::Thread,
}

/// The sending end.
#[derive(Clone)]
pub struct Events(mpsc::Sender<Message>);

enum Message {
    Event(Event),
    /// The ids of the scenarios that come next, in plan order.
    Expect(Vec<usize>),
    Flush(mpsc::Sender<Vec<String>>),
}

struct Dispatcher {
    reporters: Vec<Box<dyn Reporter>>,
    failures: Vec<String>,
    expected: VecDeque<usize>,
    held: HashMap<usize, Vec<Event>>,
}

impl EventStream {
    pub fn open(reporters: Vec<Box<dyn Reporter>>, masker: Arc<Masker>) -> Self {
        let (sender, receiver) = mpsc::channel();
        let mut dispatcher =
            Dispatcher { reporters, failures: Vec::new(), expected: VecDeque::new(), held: HashMap::new() };
        let reporting = thread::spawn(move || {
            while let Ok(first) = receiver.recv() {
                let mut flushed = false;
                for message in std::iter::once(first).chain(receiver.try_iter()) {
                    flushed = matches!(message, Message::Flush(_));
                    match message {
                        Message::Event(event) => dispatcher.dispatch(masker.mask_event(event)),
                        Message::Expect(ids) => dispatcher.expected.extend(ids),
                        Message::Flush(reply) => drop(reply.send(std::mem::take(&mut dispatcher.failures))),
                    }
                }
                if !flushed {
                    thread::park_timeout(BATCH_PAUSE);
                }
            }
        });
        Self { events: Events(sender), thread: reporting.thread().clone() }
    }

    pub fn events(&self) -> &Events {
        &self.events
    }

    /// Waits until the reporters have had every event so far, and says which have failed since the last call.
    pub fn flush(&self) -> Vec<String> {
        let (reply, failures) = mpsc::channel();
        self.events.send(Message::Flush(reply));
        self.thread.unpark();
        failures.recv().unwrap_or_else(|_| vec!["the reporters crashed".to_owned()])
    }
}

impl Events {
    pub fn emit(&self, event: Event) {
        self.send(Message::Event(event));
    }

    /// Tells of a stored result as if it were running, up to but without `RunFinished`.
    pub fn replay(&self, result: &RunResult) {
        let sources = result.sources.as_slice().into();
        self.emit(Event::RunStarted { version: result.version, info: result.info.clone(), sources });
        result.diagnostics.iter().for_each(|diagnostic| self.emit(Event::Diagnostic(diagnostic.clone())));
        self.expect(result.scenarios().map(|scenario| scenario.id).collect());
        for group in &result.groups {
            self.emit(Event::GroupStarted { label: group.label.clone() });
            group.scenarios.iter().for_each(|scenario| self.emit(Event::ScenarioFinished(scenario.clone())));
            self.emit(Event::GroupFinished { label: group.label.clone(), refusal: group.refusal.clone() });
        }
    }

    /// Reaches no reporter.
    pub fn unheard() -> Self {
        Self(mpsc::channel().0)
    }

    pub(crate) fn expect(&self, ids: Vec<usize>) {
        self.send(Message::Expect(ids));
    }

    fn send(&self, message: Message) {
        // A thread that has gone shows at the next flush.
        let _ = self.0.send(message);
    }
}

impl Dispatcher {
    fn dispatch(&mut self, event: Event) {
        self.each_reporter(|reporter| reporter.report_live(&event));
        match scenario_of(&event) {
            Some(id) if self.expected.front() != Some(&id) => self.held.entry(id).or_default().push(event),
            _ => {
                let mut ready = VecDeque::from([event]);
                while let Some(event) = ready.pop_front() {
                    self.each_reporter(|reporter| reporter.report(&event));
                    if matches!(event, Event::ScenarioFinished(_)) {
                        self.expected.pop_front();
                        ready.extend(self.expected.front().and_then(|next| self.held.remove(next)).unwrap_or_default());
                    }
                }
            }
        }
    }

    fn each_reporter(&mut self, report: impl Fn(&mut dyn Reporter) -> std::io::Result<()>) {
        self.reporters.retain_mut(|reporter| {
            let failure = match catch_unwind(AssertUnwindSafe(|| report(&mut **reporter))) {
                Ok(Ok(())) => return true,
                Ok(Err(error)) => error.to_string(),
                Err(panic) => format!("a reporter crashed: {}", panic_message(&*panic)),
            };
            self.failures.push(failure);
            false
        });
    }
}

fn scenario_of(event: &Event) -> Option<usize> {
    match event {
        Event::ScenarioStarted { id, .. } => Some(*id),
        Event::StepStarted { scenario, .. } | Event::StepFinished { scenario, .. } => Some(*scenario),
        Event::ScenarioFinished(result) => Some(result.id),
        _ => None,
    }
}
