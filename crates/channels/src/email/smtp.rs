//! An SMTP server that accepts everything and relays nothing.

use std::{io, sync::Arc};

use smtp_proto::{AUTH_LOGIN, Request};
use tokio::{
    io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader},
    net::{TcpListener, TcpStream},
    task::JoinSet,
};

use super::decode::decode;
use crate::store::Store;

const MAX_MESSAGE_BYTES: u64 = 32 << 20;
const MAX_COMMAND_BYTES: u64 = 16 << 10;
const MAX_RECIPIENTS: usize = 1000;

pub(super) async fn serve(mut listener: TcpListener, store: Arc<Store>) {
    // Dropped with the server, which ends every conversation.
    let mut conversations = JoinSet::new();
    loop {
        // Unlike the socket's own `accept`, this one outlasts a connection that was aborted.
        let (stream, _) = axum::serve::Listener::accept(&mut listener).await;
        while conversations.try_join_next().is_some() {}
        conversations.spawn(Conversation { stream: BufReader::new(stream), store: store.clone() }.run());
    }
}

struct Conversation {
    stream: BufReader<TcpStream>,
    store: Arc<Store>,
}

impl Conversation {
    async fn run(mut self) -> io::Result<()> {
        self.stream.get_ref().set_nodelay(true)?;
        self.say("220 localhost Candor").await?;
        let mut recipients = Vec::new();
        loop {
            let line = self.line(MAX_COMMAND_BYTES).await?;
            let reply = match Request::parse(&mut line.iter()) {
                Ok(Request::Ehlo { .. }) => &format!(
                    "250-localhost\r\n250-8BITMIME\r\n250-SMTPUTF8\r\n250-SIZE {MAX_MESSAGE_BYTES}\r\n250 AUTH PLAIN LOGIN"
                ),
                Ok(Request::Auth { mechanism, initial_response }) => {
                    // "Username:" and "Password:". Any credentials will do, so an app can keep its real settings.
                    let prompts: &[&str] =
                        if mechanism == AUTH_LOGIN { &["VXNlcm5hbWU6", "UGFzc3dvcmQ6"] } else { &[""] };
                    for prompt in &prompts[usize::from(!initial_response.is_empty())..] {
                        self.say(&format!("334 {prompt}")).await?;
                        self.line(MAX_COMMAND_BYTES).await?;
                    }
                    "235 Signed in"
                }
                Ok(Request::Mail { .. } | Request::Rset) => {
                    recipients.clear();
                    "250 OK"
                }
                Ok(Request::Rcpt { .. }) if recipients.len() >= MAX_RECIPIENTS => "452 Too many recipients",
                Ok(Request::Rcpt { to }) => {
                    recipients.push(to.address.into_owned());
                    "250 OK"
                }
                Ok(Request::Data) if recipients.is_empty() => "503 No recipient yet",
                Ok(Request::Data) => {
                    self.say("354 Go on").await?;
                    let raw = self.data().await?;
                    self.store.add(decode(&raw, std::mem::take(&mut recipients)));
                    "250 Kept"
                }
                Ok(Request::Helo { .. } | Request::Noop { .. }) => "250 OK",
                Ok(Request::Quit) => return self.say("221 Bye").await,
                Ok(Request::StartTls) => "454 This inbox has no TLS",
                Ok(_) => "502 Not implemented",
                Err(_) => "501 Syntax error",
            };
            self.say(reply).await?;
        }
    }

    async fn data(&mut self) -> io::Result<Vec<u8>> {
        let mut raw = Vec::new();
        loop {
            let line = self.line(MAX_MESSAGE_BYTES - raw.len() as u64).await?;
            match line.strip_prefix(b".") {
                Some(b"\r\n" | b"\n") => return Ok(raw),
                unstuffed => raw.extend(unstuffed.unwrap_or(&line)),
            }
        }
    }

    /// A line that runs past the limit ends the conversation.
    async fn line(&mut self, limit: u64) -> io::Result<Vec<u8>> {
        let mut line = Vec::new();
        (&mut self.stream).take(limit).read_until(b'\n', &mut line).await?;
        if line.ends_with(b"\n") {
            return Ok(line);
        }
        self.say("552 Too long").await?;
        Err(io::ErrorKind::UnexpectedEof.into())
    }

    async fn say(&mut self, reply: &str) -> io::Result<()> {
        self.stream.write_all(format!("{reply}\r\n").as_bytes()).await
    }
}
