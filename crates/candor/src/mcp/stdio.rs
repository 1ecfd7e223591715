//! Messages on stdin and stdout, one a line. Unlike the library's own transport, this one answers a line that is not
//! JSON, and says at once that the client has gone, so that work in progress stops.

use std::{
    future::ready,
    io::{self, Write},
    sync::mpsc as blocking,
    thread,
};

use rmcp::{
    RoleServer,
    model::{ClientJsonRpcMessage, ErrorCode, ServerJsonRpcMessage},
    transport::Transport,
};
use serde_json::{Value, json};
use tokio::sync::{mpsc, watch};

use crate::live::{Line, read_line};

const MAX_MESSAGE_BYTES: usize = 4 << 20;

pub struct Stdio {
    incoming: mpsc::Receiver<ClientJsonRpcMessage>,
    outgoing: blocking::Sender<String>,
}

/// The flag turns true when either stream closes.
pub fn open() -> (Stdio, watch::Receiver<bool>) {
    let (messages, incoming) = mpsc::channel(16);
    let (outgoing, lines) = blocking::channel::<String>();
    let (gone, is_gone) = watch::channel(false);
    let (errors, unread) = (outgoing.clone(), gone.clone());
    thread::spawn(move || {
        let mut stdin = io::stdin().lock();
        while let Some(line) = read_line(&mut stdin, MAX_MESSAGE_BYTES) {
            if line.flaw.is_some() || !line.text.trim().is_empty() {
                match parse(line) {
                    Ok(message) => drop(messages.blocking_send(message)),
                    Err(error) => drop(errors.send(error.to_string())),
                }
            }
        }
        gone.send_replace(true);
    });
    thread::spawn(move || {
        let _ = lines.iter().try_for_each(|line| io::stdout().write_all((line + "\n").as_bytes()));
        unread.send_replace(true);
    });
    (Stdio { incoming, outgoing }, is_gone)
}

/// The error is the response to send.
fn parse(Line { text: line, flaw }: Line) -> Result<ClientJsonRpcMessage, Value> {
    let refusal = |id: Option<&Value>, code: ErrorCode, message: String| {
        let id = id.filter(|id| id.is_string() || id.is_number());
        json!({ "jsonrpc": "2.0", "id": id, "error": { "code": code, "message": message } })
    };
    if let Some(cause) = flaw {
        return Err(refusal(None, ErrorCode::PARSE_ERROR, cause));
    }
    let value: Value = serde_json::from_str(&line)
        .map_err(|error| refusal(None, ErrorCode::PARSE_ERROR, format!("the line is not JSON: {error}")))?;
    serde_json::from_str(&line)
        .map_err(|error| refusal(value.get("id"), ErrorCode::INVALID_REQUEST, format!("not an MCP message: {error}")))
}

impl Transport<RoleServer> for Stdio {
    type Error = io::Error;

    fn send(&mut self, message: ServerJsonRpcMessage) -> impl Future<Output = io::Result<()>> + Send + 'static {
        let line = serde_json::to_string(&message).map_err(io::Error::from);
        ready(line.and_then(|line| self.outgoing.send(line).map_err(io::Error::other)))
    }

    async fn receive(&mut self) -> Option<ClientJsonRpcMessage> {
        self.incoming.recv().await
    }

    async fn close(&mut self) -> io::Result<()> {
        Ok(())
    }
}
