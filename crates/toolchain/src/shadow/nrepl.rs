//! One session with an nREPL server: bencode over TCP.

use std::time::Duration;

use bt_bencode::{Deserializer, ErrorKind};
use candor_core::fault::Fault;
use serde::{Deserialize, Serialize};
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::TcpStream,
};

use super::server::{START, Server};

/// For all the messages of one answer.
const MAX_ANSWER_BYTES: usize = 16 << 20;
/// The decoder recurses, and has no limit of its own.
const MAX_DEPTH: usize = 32;
const CLOSE_LIMIT: Duration = Duration::from_secs(2);

/// Dropping it still asks the server to end the session.
pub struct Session {
    stream: TcpStream,
    unread: Vec<u8>,
    id: Option<String>,
    requests: u64,
}

#[derive(Serialize)]
struct Request<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    code: Option<&'a str>,
    id: &'a str,
    op: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    session: Option<&'a str>,
}

/// One message, or all those of an answer taken together.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
struct Reply {
    id: String,
    new_session: String,
    value: String,
    err: String,
    ex: String,
    status: Vec<String>,
}

impl Session {
    pub async fn open(server: &Server) -> Result<Self, Fault> {
        let address = server.nrepl_address()?;
        let opening = async {
            let stream = TcpStream::connect(&address).await.map_err(|error| error.to_string())?;
            let _ = stream.set_nodelay(true);
            let mut session = Self { stream, unread: Vec::new(), id: None, requests: 0 };
            let id = session.ask("clone", None).await?.new_session;
            session.id = Some(Some(id).filter(|id| !id.is_empty()).ok_or("it gave no session")?);
            Ok(session)
        };
        server.connect(&format!("nREPL at {address}"), opening).await
    }

    /// Returns the printed value of Clojure code. It is Candor's own, so its failure is the server's.
    pub async fn eval(&mut self, code: &str) -> Result<String, Fault> {
        let lost = |reason| Fault::no_answer(format!("shadow-cljs's nREPL was lost: {reason}")).remedy(START);
        let Reply { value, err, ex, status, .. } = self.ask("eval", Some(code)).await.map_err(lost)?;
        if value.is_empty() || !ex.is_empty() {
            let said = [err, ex].into_iter().find(|text| !text.is_empty()).unwrap_or_else(|| status.join(", "));
            return Err(Fault::no_answer(format!("the nREPL could not run shadow-cljs's API: {}", said.trim()))
                .remedy("See that the port is that of shadow-cljs, and not another nREPL's."));
        }
        Ok(value)
    }

    /// Waits for the server's reply: hanging up on one resets the connection, which some servers die of.
    pub async fn close(mut self) {
        let _ = tokio::time::timeout(CLOSE_LIMIT, self.ask("close", None)).await;
        self.id = None;
    }

    async fn ask(&mut self, op: &str, code: Option<&str>) -> Result<Reply, String> {
        let request = self.encode(op, code);
        self.stream.write_all(&request).await.map_err(|error| error.to_string())?;
        let (id, mut whole, mut received) = (self.requests.to_string(), Reply::default(), 0);
        while !whole.status.iter().any(|status| status == "done") {
            let Some(reply) = self.decode()? else {
                self.unread.reserve(64 << 10);
                match self.stream.read_buf(&mut self.unread).await.map_err(|error| error.to_string())? {
                    0 => return Err("it closed the connection".to_owned()),
                    count => received += count,
                }
                if received > MAX_ANSWER_BYTES {
                    return Err(format!("its answer is larger than {} MiB", MAX_ANSWER_BYTES >> 20));
                }
                continue;
            };
            if reply.id == id {
                whole.new_session += &reply.new_session;
                whole.value += &reply.value;
                whole.err += &reply.err;
                whole.ex += &reply.ex;
                whole.status.extend(reply.status);
            }
        }
        Ok(whole)
    }

    fn encode(&mut self, op: &str, code: Option<&str>) -> Vec<u8> {
        self.requests += 1;
        let request = Request { code, id: &self.requests.to_string(), op, session: self.id.as_deref() };
        bt_bencode::to_vec(&request).expect("a request is strings")
    }

    /// None until a whole message has come.
    fn decode(&mut self) -> Result<Option<Reply>, String> {
        if nests_too_deep(&self.unread) {
            return Err(format!("its answer nests deeper than {MAX_DEPTH}"));
        }
        let mut decoder = Deserializer::from_slice(&self.unread);
        match Reply::deserialize(&mut decoder) {
            Ok(reply) => {
                let length = decoder.byte_offset();
                self.unread.drain(..length);
                Ok(Some(reply))
            }
            Err(error) if matches!(error.kind(), ErrorKind::EofWhileParsingValue) => Ok(None),
            Err(error) => Err(format!("it does not speak nREPL: {error}")),
        }
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        if self.id.is_some() {
            let request = self.encode("close", None);
            let _ = self.stream.try_write(&request);
        }
    }
}

/// Looks at the first message, as far as it has come.
fn nests_too_deep(mut bytes: &[u8]) -> bool {
    let mut depth = 0;
    while let Some(first) = bytes.first() {
        let length = match first {
            b'l' | b'd' if depth == MAX_DEPTH => return true,
            b'l' | b'd' => Some(1).inspect(|_| depth += 1),
            b'e' if depth <= 1 => return false,
            b'e' => Some(1).inspect(|_| depth -= 1),
            b'i' => bytes.iter().position(|byte| *byte == b'e').map(|end| end + 1),
            _ => bytes
                .iter()
                .position(|byte| *byte == b':')
                .and_then(|colon| str::from_utf8(&bytes[..colon]).ok()?.parse::<usize>().ok()?.checked_add(colon + 1)),
        };
        bytes = length.and_then(|length| bytes.get(length..)).unwrap_or_default();
    }
    false
}
