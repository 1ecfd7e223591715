//! One Node process: started, listened to, and ended.

use std::{io, os::unix::process::ExitStatusExt, process::ExitStatus, sync::Arc, time::Duration};

use candor_core::{fault::Fault, ports::Context};
use candor_sys::Process;
use tokio::{
    io::{AsyncBufReadExt, BufReader},
    net::unix::pipe,
    sync::oneshot,
    task::JoinHandle,
    time::timeout,
};

use crate::{
    answers,
    link::Link,
    lock,
    runtime::Runtime,
    wire::{Event, Manifest, Message, Question, Request, State},
};

const LOAD_LIMIT: Duration = Duration::from_secs(60);
/// How long a process has to show that it is not stuck in a loop, and to exit when asked.
const ANSWER_LIMIT: Duration = Duration::from_secs(3);

/// Dropping it kills the process and its children.
pub struct Worker {
    pub link: Arc<Link>,
    pub slot: usize,
    listener: JoinHandle<()>,
    manifest: Option<oneshot::Receiver<Box<Manifest>>>,
}

impl Worker {
    pub fn spawn(runtime: &Arc<Runtime>, slot: usize) -> Result<Self, Fault> {
        let start = || {
            let output = tempfile::Builder::new().append(true).tempfile()?.into_file();
            let mut command = runtime.command(slot);
            command.stdout(output.try_clone()?).stderr(output.try_clone()?);
            let (process, channel) = Process::spawn_with_channel(command)?;
            io::Result::Ok((process, channel.receiver, Link::new(channel.sender, output)))
        };
        let (process, pipe, link) = start().map_err(|error| {
            Fault::no_answer(format!("could not start `node` for the step files: {error}"))
                .remedy("Install Node 20 or later, and put it on PATH.")
        })?;
        let (loaded, manifest) = oneshot::channel();
        let listener = tokio::spawn(listen(process, pipe, link.clone(), runtime.clone(), loaded));
        Ok(Self { link, slot, listener, manifest: Some(manifest) })
    }

    /// Waits for what the step files registered. Comes once.
    pub async fn loaded(&mut self) -> Result<Manifest, Fault> {
        let manifest = self.manifest.take().expect("a process loads once");
        let mut fault = match timeout(LOAD_LIMIT, manifest).await {
            Ok(Ok(manifest)) => return Ok(*manifest),
            Ok(Err(_)) => self.link.why_gone(),
            Err(_) => Fault::no_answer(format!("they took more than {} seconds", LOAD_LIMIT.as_secs()))
                .remedy("Their top level must only register things. Move slow work into a hook or a group's start."),
        };
        let message = format!("the step files did not load: {}\n{}", fault.message, self.link.printed());
        fault.message = message.trim_end().to_owned();
        Err(fault)
    }

    /// Why it can take no more calls, if it cannot. One that a cut-off call keeps from answering is killed.
    pub async fn ailment(&self, context: Option<&dyn Context>) -> Option<Fault> {
        if self.link.was_cut_off() && self.link.lost().is_none() {
            context.inspect(|context| context.allow(ANSWER_LIMIT * 2));
            if timeout(ANSWER_LIMIT, self.link.start_one(State::default(), Request::Ping).value()).await.is_err() {
                self.link.lose(Fault::no_answer("Node stopped answering, as in an endless loop, and was killed"));
                self.listener.abort();
            }
        }
        self.link.lost()
    }

    /// Lets its exit handlers run, then kills whatever is left.
    pub async fn close(&mut self) {
        if !self.link.was_cut_off() && self.link.lost().is_none() {
            self.link.send(&Message::Exit(true));
            let _ = timeout(ANSWER_LIMIT, &mut self.listener).await;
        }
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.link.lose(Fault::no_answer("Node was ended"));
        self.listener.abort();
    }
}

async fn listen(
    mut process: Process,
    pipe: pipe::Receiver,
    link: Arc<Link>,
    runtime: Arc<Runtime>,
    loaded: oneshot::Sender<Box<Manifest>>,
) {
    let (mut pipe, mut line) = (BufReader::with_capacity(64 * 1024, pipe), Vec::new());
    let (mut loaded, mut cause) = (Some(loaded), None);
    while pipe.read_until(b'\n', &mut line).await.is_ok() && line.ends_with(b"\n") {
        match serde_json::from_slice::<(u64, Event)>(&line) {
            Err(error) => return link.lose(Fault::no_answer(format!("Node sent an unreadable message: {error}"))),
            Ok((_, Event::Loaded(manifest))) => drop(loaded.take().map(|loaded| loaded.send(manifest))),
            Ok((_, Event::Stray(stray))) => lock(&runtime.strays).push(*stray),
            Ok((_, Event::Exiting(fault))) => cause = Some(fault),
            Ok((_, Event::Ask(id, question))) if !matches!(*question, Question::Run { .. }) => {
                link.reply(id, answers::answer(&runtime, *question).await);
            }
            Ok((call, event)) => {
                if let Err(Event::Ask(id, _)) = link.deliver(call, event) {
                    link.reply(id, Err(Fault::wrong("ctx.run() was called after its step had ended")));
                }
            }
        }
        line.clear();
    }
    let status = timeout(ANSWER_LIMIT, process.wait()).await.ok().and_then(Result::ok);
    process.kill().await;
    link.lose(death(status, cause));
}

fn death(status: Option<ExitStatus>, cause: Option<Fault>) -> Fault {
    let how = match status.map(|status| (status.code(), status.signal())) {
        Some((Some(code), _)) => format!("exited with code {code}"),
        Some((_, Some(signal))) => format!("was killed by signal {signal}"),
        _ => "closed its connection".to_owned(),
    };
    let mut fault = Fault::no_answer(format!("Node {how}"));
    if let Some(cause) = cause {
        fault.message = format!("{}: {}", fault.message, cause.message);
        (fault.place, fault.stack) = (cause.place.clone(), cause.stack.clone());
    }
    fault
}
