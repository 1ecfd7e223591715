//! Commands and events on one session's WebSocket.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex, Weak},
    time::Duration,
};

use futures_util::{SinkExt, StreamExt};
use reqwest::Upgraded;
use serde_json::{Value, json};
use tokio::sync::{mpsc, oneshot};
use tokio_tungstenite::{
    WebSocketStream,
    tungstenite::{
        Message,
        protocol::{Role, WebSocketConfig},
    },
};

use super::profile::Profile;
use crate::{
    lock,
    webdriver::end::{self, End, Failure, text},
};

const LARGEST_MESSAGE: usize = 256 << 20;
/// A Grid whose node has gone keeps the socket open. So it is kept in use, and silence leads to a question over HTTP.
const HEARTBEAT: Duration = Duration::from_secs(2);

/// The socket closes when the last clone is dropped.
#[derive(Clone)]
pub struct Connection {
    outgoing: mpsc::UnboundedSender<String>,
    state: Arc<Mutex<State>>,
}

#[derive(Default)]
struct State {
    last_id: u64,
    unanswered: HashMap<u64, oneshot::Sender<Result<Value, Failure>>>,
    listener: Weak<Profile>,
    is_lost: bool,
}

impl Connection {
    pub async fn over(socket: Upgraded, session: End) -> Self {
        let config =
            WebSocketConfig::default().max_frame_size(Some(LARGEST_MESSAGE)).max_message_size(Some(LARGEST_MESSAGE));
        let (mut writer, mut reader) =
            WebSocketStream::from_raw_socket(socket, Role::Client, Some(config)).await.split();
        let (outgoing, mut queued) = mpsc::unbounded_channel::<String>();
        let connection = Self { outgoing, state: Arc::default() };
        let state = connection.state.clone();
        let writing = async move {
            let heartbeat = || Some(json!({ "id": 0, "method": "session.status", "params": {} }).to_string());
            while let Some(command) =
                tokio::time::timeout(HEARTBEAT, queued.recv()).await.unwrap_or_else(|_| heartbeat())
                && writer.send(Message::text(command)).await.is_ok()
            {}
        };
        tokio::spawn(async move {
            let reading = async {
                loop {
                    let message = match tokio::time::timeout(2 * HEARTBEAT, reader.next()).await {
                        Ok(Some(Ok(message))) => message,
                        Err(_)
                            if !matches!(
                                tokio::time::timeout(HEARTBEAT, session.get("timeouts")).await,
                                Ok(Err(_))
                            ) =>
                        {
                            continue;
                        }
                        _ => break,
                    };
                    if let Some(message) = message.to_text().ok().and_then(end::read) {
                        receive(&state, message);
                    }
                }
            };
            tokio::select! {
                () = writing => {}
                () = reading => {}
            }
            let State { listener, .. } =
                std::mem::replace(&mut *lock(&state), State { is_lost: true, ..State::default() });
            listener.upgrade().inspect(|profile| profile.lose(lost().into()));
        });
        connection
    }

    /// The command goes out at once, whether or not its answer is awaited.
    pub fn send(&self, method: &str, params: Value) -> impl Future<Output = Result<Value, Failure>> + use<> {
        let (answer, answered) = oneshot::channel();
        let mut state = lock(&self.state);
        state.last_id += 1;
        let id = state.last_id;
        if !state.is_lost
            && self.outgoing.send(json!({ "id": id, "method": method, "params": params }).to_string()).is_ok()
        {
            state.unanswered.insert(id, answer);
        }
        async { answered.await.unwrap_or_else(|_| Err(lost())) }
    }

    /// For a command whose answer changes nothing.
    pub fn tell(&self, method: &str, params: Value) {
        drop(self.send(method, params));
    }

    /// Events go to this profile from now on.
    pub fn listen(&self, profile: &Arc<Profile>) {
        let mut state = lock(&self.state);
        state.listener = Arc::downgrade(profile);
        // The browser never answers a call to a document that has gone.
        state.unanswered.retain(|_, answer| !answer.is_closed());
    }
}

fn receive(state: &Mutex<State>, mut message: Value) {
    if let Some(id) = message["id"].as_u64() {
        let result =
            if message["error"].is_string() { Err(Failure::refusal(&message)) } else { Ok(message["result"].take()) };
        let _ = lock(state).unanswered.remove(&id).map(|answer| answer.send(result));
    } else {
        let listener = lock(state).listener.upgrade();
        listener.inspect(|profile| profile.on_event(text(&message["method"]), &message["params"]));
    }
}

fn lost() -> Failure {
    Failure::Lost("its connection has closed".into())
}
