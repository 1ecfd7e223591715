//! Candor's end of the conversation with one process: what it sends, and which calls await an answer.

use std::{
    collections::HashMap,
    fs::File,
    io,
    os::unix::fs::FileExt,
    sync::{Arc, Mutex},
};

use candor_core::fault::Fault;
use serde_json::Value;
use tokio::{net::unix::pipe, sync::mpsc};

use crate::{
    call::Call,
    lock,
    wire::{Event, Message, Request, State},
};

/// How much of the end of a process's output is shown.
const KEPT_OUTPUT: u64 = 256 * 1024;

pub struct Link {
    pipe: pipe::Sender,
    /// What the pipe had no room for.
    backlog: Mutex<Vec<u8>>,
    /// The process's standard output and error. It empties the file after each step.
    output: File,
    calls: Mutex<Calls>,
}

#[derive(Default)]
struct Calls {
    last_id: u64,
    waiting: HashMap<u64, mpsc::UnboundedSender<Event>>,
    /// One was given up on, and may still be running.
    cut_off: bool,
    /// Why the process is gone.
    lost: Option<Fault>,
}

impl Link {
    pub fn new(pipe: pipe::Sender, output: File) -> Arc<Self> {
        Arc::new(Self { pipe, backlog: Mutex::default(), output, calls: Mutex::default() })
    }

    /// Sends requests that run back to back, until one does not pass.
    pub fn start<'a>(self: &Arc<Self>, state: State<'_>, requests: impl Iterator<Item = Request<'a>>) -> Vec<Call> {
        let mut calls = lock(&self.calls);
        let (started, requests): (_, Vec<(u64, Request<'a>)>) = requests
            .map(|request| {
                calls.last_id += 1;
                let (id, (sender, events)) = (calls.last_id, mpsc::unbounded_channel());
                if calls.lost.is_none() {
                    calls.waiting.insert(id, sender);
                }
                (Call::new(self.clone(), id, events), (id, request))
            })
            .unzip();
        drop(calls);
        self.send(&Message::Batch { state, calls: requests });
        started
    }

    pub fn start_one<'a>(self: &Arc<Self>, state: State<'a>, request: Request<'a>) -> Call {
        self.start(state, std::iter::once(request)).remove(0)
    }

    pub fn reply(self: &Arc<Self>, id: u64, answer: Result<Value, Fault>) {
        let (value, fault) = answer.map_or_else(|fault| (Value::Null, Some(fault)), |value| (value, None));
        self.send(&Message::Reply { id, value, fault });
    }

    /// A process that cannot be written to is gone, which its reader finds out.
    pub fn send(self: &Arc<Self>, message: &Message) {
        let mut backlog = lock(&self.backlog);
        let is_flushing = !backlog.is_empty();
        serde_json::to_writer(&mut *backlog, message).expect("messages are JSON");
        backlog.push(b'\n');
        if !is_flushing && !self.flush(&mut backlog) {
            let link = self.clone();
            tokio::spawn(async move {
                while link.pipe.writable().await.is_ok() && !link.flush(&mut lock(&link.backlog)) {}
            });
        }
    }

    /// Returns whether nothing is left.
    fn flush(&self, backlog: &mut Vec<u8>) -> bool {
        let mut written = 0;
        while written < backlog.len() {
            match self.pipe.try_write(&backlog[written..]) {
                Ok(count) => written += count,
                Err(error) if error.kind() == io::ErrorKind::WouldBlock => break,
                Err(_) => written = backlog.len(),
            }
        }
        backlog.drain(..written);
        backlog.is_empty()
    }

    /// Gives the event back where its call has ended.
    pub fn deliver(&self, id: u64, event: Event) -> Result<(), Event> {
        match lock(&self.calls).waiting.get(&id) {
            Some(call) => call.send(event).map_err(|unsent| unsent.0),
            None => Err(event),
        }
    }

    pub fn forget(self: &Arc<Self>, id: u64, may_be_running: bool) {
        let mut calls = lock(&self.calls);
        calls.waiting.remove(&id);
        calls.cut_off |= may_be_running;
        if may_be_running && calls.lost.is_none() {
            drop(calls);
            self.send(&Message::Cancel(id));
        }
    }

    /// Ends every call, and every later one, with this fault. The first cause stands.
    pub fn lose(&self, fault: Fault) {
        let mut calls = lock(&self.calls);
        calls.lost.get_or_insert(fault);
        calls.waiting.clear();
    }

    pub fn lost(&self) -> Option<Fault> {
        lock(&self.calls).lost.clone()
    }

    pub fn why_gone(&self) -> Fault {
        self.lost().unwrap_or_else(|| Fault::no_answer("Node is gone"))
    }

    pub fn was_cut_off(&self) -> bool {
        lock(&self.calls).cut_off
    }

    /// The end of what the process has printed and not yet handed over with a result.
    pub fn printed(&self) -> String {
        let size = self.output.metadata().map_or(0, |metadata| metadata.len());
        let mut bytes = vec![0; size.min(KEPT_OUTPUT) as usize];
        let count = self.output.read_at(&mut bytes, size.saturating_sub(KEPT_OUTPUT)).unwrap_or(0);
        String::from_utf8_lossy(&bytes[..count]).into_owned()
    }

    pub fn take_printed(&self) -> String {
        let printed = self.printed();
        // At worst the text shows twice.
        let _ = self.output.set_len(0);
        printed
    }
}
