//! The DevTools protocol over a pair of pipes: JSON messages, each ended by a NUL.
//!
//! Commands go out when they are made, not when they are awaited, so several can be under way at once. Listeners hear
//! events in order, and before the caller of any later reply wakes up.

use std::{
    collections::HashMap,
    pin::Pin,
    sync::{Arc, Mutex, MutexGuard},
    task::{Context, Poll},
};

use serde::{Serialize, de::DeserializeOwned};
use serde_json::Value;
use tokio::{
    io::{AsyncBufReadExt, AsyncRead, AsyncWrite, AsyncWriteExt, BufReader},
    sync::{mpsc, oneshot},
};

use super::{
    lock,
    message::{self, Event, Incoming},
};

/// The browser itself, or one target that is attached to it.
#[derive(Clone)]
pub struct Session {
    connection: Arc<Connection>,
    /// Empty for the browser.
    id: Arc<str>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Unanswered {
    /// The browser answered with an error, or with something unreadable.
    Refused(String),
    Ended(End),
}

/// Why a session will never answer again.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum End {
    Detached,
    Crashed,
    BrowserGone,
}

/// Called on the task that reads the pipe, so it must not block.
pub trait Listener: Send + Sync {
    fn event(self: Arc<Self>, session: &Session, event: &Event<'_>);

    fn ended(&self, _session: &Session, _end: End) {}
}

/// For a session whose events are of no interest.
pub struct Deaf;

impl Listener for Deaf {
    fn event(self: Arc<Self>, _: &Session, _: &Event<'_>) {}
}

/// The answer to a command that has already been sent. It can be dropped unread.
pub struct Reply(oneshot::Receiver<Result<String, Unanswered>>);

struct Connection {
    outgoing: mpsc::UnboundedSender<Vec<u8>>,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    last_call: u64,
    default_context: Option<String>,
    calls: HashMap<u64, Call>,
    /// The live sessions. Empty once the browser has gone.
    sessions: HashMap<Arc<str>, Attached>,
}

struct Call {
    session: Arc<str>,
    caller: oneshot::Sender<Result<String, Unanswered>>,
}

struct Attached {
    parent: Option<Arc<str>>,
    listener: Arc<dyn Listener>,
    crashed: bool,
}

impl Session {
    /// The browser's own session.
    pub fn connect(
        sender: impl AsyncWrite + Send + Unpin + 'static,
        receiver: impl AsyncRead + Send + Unpin + 'static,
        listener: Arc<dyn Listener>,
    ) -> Self {
        let (outgoing, queue) = mpsc::unbounded_channel();
        let browser = Self { connection: Arc::new(Connection { outgoing, state: Mutex::default() }), id: "".into() };
        browser.state().sessions.insert(browser.id.clone(), Attached { parent: None, listener, crashed: false });
        tokio::spawn(write(sender, queue));
        tokio::spawn(browser.clone().read(receiver));
        browser
    }

    /// Another session on the same connection.
    pub fn named(&self, id: impl Into<Arc<str>>) -> Self {
        Self { connection: self.connection.clone(), id: id.into() }
    }

    /// Starts to hear a session that this one has announced.
    pub fn adopt(&self, child: &Self, listener: Arc<dyn Listener>) {
        let mut state = self.state();
        if state.sessions.contains_key(&self.id) {
            state
                .sessions
                .insert(child.id.clone(), Attached { parent: Some(self.id.clone()), listener, crashed: false });
        }
    }

    /// Events give the profile's own context an id like any other, but a command reaches it by giving none.
    pub fn name_default_context(&self, id: &str) {
        self.state().default_context = Some(id.to_owned());
    }

    pub fn send(&self, method: &str, mut params: Value) -> Reply {
        #[derive(Serialize)]
        #[serde(rename_all = "camelCase")]
        struct Command<'a> {
            id: u64,
            method: &'a str,
            params: Value,
            #[serde(skip_serializing_if = "str::is_empty")]
            session_id: &'a str,
        }

        let (caller, reply) = oneshot::channel();
        let mut state = self.state();
        if let Some(end) = state.end_of(&self.id) {
            let _ = caller.send(Err(Unanswered::Ended(end)));
            return Reply(reply);
        }
        if let (Some(default), Some(params)) = (&state.default_context, params.as_object_mut()) {
            params.retain(|key, value| key != "browserContextId" || value.as_str() != Some(default));
        }
        state.last_call += 1;
        let id = state.last_call;
        state.calls.insert(id, Call { session: self.id.clone(), caller });
        let mut bytes = serde_json::to_vec(&Command { id, method, params, session_id: &self.id }).expect("plain JSON");
        bytes.push(0);
        // If the writer has stopped, the reader is about to fail every call.
        let _ = self.connection.outgoing.send(bytes);
        Reply(reply)
    }

    /// Sends a command that takes no parameters.
    pub fn tell(&self, method: &str) -> Reply {
        self.send(method, Value::Object(Default::default()))
    }

    pub fn id(&self) -> &str {
        &self.id
    }

    pub fn end(&self) -> Option<End> {
        self.state().end_of(&self.id)
    }

    async fn read(self, receiver: impl AsyncRead + Unpin) {
        let mut receiver = BufReader::with_capacity(64 * 1024, receiver);
        let mut bytes = Vec::new();
        while receiver.read_until(0, &mut bytes).await.is_ok() && bytes.pop() == Some(0) {
            self.dispatch(&crate::surrogates::mended(&mut bytes));
            bytes.clear();
        }
        self.finish("", End::BrowserGone);
    }

    fn dispatch(&self, text: &str) {
        match message::parse(text) {
            Some(Incoming::Reply { id, result }) => {
                if let Some(call) = self.state().calls.remove(&id) {
                    let _ = call.caller.send(result.map(str::to_owned).map_err(Unanswered::Refused));
                }
            }
            Some(Incoming::Event { session, event }) => {
                if let Some(detached) = event.detached_session() {
                    self.finish(detached, End::Detached);
                } else if event.method == "Inspector.targetCrashed" {
                    self.finish(session, End::Crashed);
                }
                let heard =
                    self.state().sessions.get_key_value(session).map(|(id, to)| (id.clone(), to.listener.clone()));
                if let Some((id, listener)) = heard {
                    listener.event(&self.named(id), &event);
                }
            }
            None => {}
        }
    }

    /// Ends a session and those below it, which the browser drops without a word.
    fn finish(&self, id: &str, end: End) {
        let mut ended = Vec::new();
        let mut state = self.state();
        let mut queue: Vec<Arc<str>> = vec![id.into()];
        while let Some(id) = queue.pop() {
            let children = state.sessions.iter().filter(|(_, session)| session.parent.as_ref() == Some(&id));
            queue.extend(children.map(|(child, _)| child.clone()));
            for (_, call) in state.calls.extract_if(|_, call| call.session == id) {
                let _ = call.caller.send(Err(Unanswered::Ended(end)));
            }
            // A crashed target stays attached until it is closed.
            let listener = match state.sessions.get_mut(&id) {
                Some(session) if end == End::Crashed => {
                    session.crashed = true;
                    Some(session.listener.clone())
                }
                _ => state.sessions.remove(&id).map(|session| session.listener),
            };
            ended.extend(listener.map(|listener| (id, listener)));
        }
        drop(state);
        for (id, listener) in ended {
            listener.ended(&self.named(id), end);
        }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        lock(&self.connection.state)
    }
}

impl State {
    fn end_of(&self, id: &str) -> Option<End> {
        match self.sessions.get(id) {
            Some(session) => session.crashed.then_some(End::Crashed),
            None if self.sessions.is_empty() => Some(End::BrowserGone),
            None => Some(End::Detached),
        }
    }
}

async fn write(mut sender: impl AsyncWrite + Unpin, mut queue: mpsc::UnboundedReceiver<Vec<u8>>) {
    let mut batch = Vec::new();
    while queue.recv_many(&mut batch, usize::MAX).await > 0 && sender.write_all(&batch.concat()).await.is_ok() {
        batch.clear();
    }
}

impl Reply {
    /// Decodes the fields that `T` names, and ignores the rest.
    pub async fn read<T: DeserializeOwned>(self) -> Result<T, Unanswered> {
        serde_json::from_str(&self.await?).map_err(|error| Unanswered::Refused(format!("unreadable reply: {error}")))
    }
}

impl Future for Reply {
    type Output = Result<String, Unanswered>;

    fn poll(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Self::Output> {
        Pin::new(&mut self.0).poll(context).map(|reply| reply.unwrap_or(Err(Unanswered::Ended(End::BrowserGone))))
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;
    use tokio::io::DuplexStream;

    use super::*;

    fn connect() -> (Session, DuplexStream) {
        let (ours, theirs) = tokio::io::duplex(1 << 16);
        let (receiver, sender) = tokio::io::split(ours);
        (Session::connect(sender, receiver, Arc::new(Deaf)), theirs)
    }

    async fn say(browser: &mut DuplexStream, messages: &[&str]) {
        browser.write_all((messages.join("\0") + "\0").as_bytes()).await.unwrap();
    }

    #[tokio::test]
    async fn replies_find_their_callers_in_any_order_among_noise() {
        let (session, mut browser) = connect();
        let (first, second) = (session.tell("A.a"), session.tell("B.b"));
        let noise = r#"{"method":"New.event","params":{"kind":"unheard-of"},"sessionId":"nobody"}"#;
        say(&mut browser, &[r#"{"id":2,"error":{"message":"no"}}"#, noise, "junk", r#"{"id":1,"result":"\ud83d"}"#])
            .await;
        assert_eq!(first.read::<Value>().await, Ok(json!("\u{fffd}")));
        assert_eq!(second.await, Err(Unanswered::Refused("no".into())));
    }

    #[tokio::test]
    async fn an_unreadable_reply_fails_its_caller() {
        let (session, mut browser) = connect();
        let (broken, mistyped) = (session.tell("A.a"), session.tell("B.b"));
        say(&mut browser, &[r#"{"id":1,"result":{"value":NaN"#, r#"{"id":2,"result":{}}"#]).await;
        assert!(matches!(broken.await, Err(Unanswered::Refused(_))));
        assert!(matches!(mistyped.read::<u8>().await, Err(Unanswered::Refused(_))));
    }

    #[tokio::test]
    async fn the_end_of_a_session_fails_its_calls_and_those_below_it() {
        let (session, mut browser) = connect();
        let [page, other, frame] = ["page", "other", "frame"].map(|id| session.named(id));
        for (parent, child) in [(&session, &page), (&session, &other), (&page, &frame)] {
            parent.adopt(child, Arc::new(Deaf));
        }
        let calls = [frame.tell("A.a"), other.tell("A.a"), session.tell("A.a")];
        let detached = r#"{"method":"Target.detachedFromTarget","params":{"sessionId":"page"}}"#;
        say(&mut browser, &[detached, r#"{"method":"Inspector.targetCrashed","params":{},"sessionId":"other"}"#]).await;
        drop(browser);
        for (call, end) in calls.into_iter().zip([End::Detached, End::Crashed, End::BrowserGone]) {
            assert_eq!(call.await, Err(Unanswered::Ended(end)));
        }
        assert_eq!(page.tell("A.a").await, Err(Unanswered::Ended(End::BrowserGone)));
    }
}
