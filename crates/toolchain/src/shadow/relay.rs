//! A connection to the server's relay: one transit map in each WebSocket message.

use std::path::Path;

use candor_core::fault::Fault;
use candor_sys::http::{self, cause};
use futures_util::{SinkExt, StreamExt};
use reqwest::{Client, Upgraded, Url};
use serde_json::{Value, json};
use tokio_tungstenite::{
    WebSocketStream,
    tungstenite::{Message, protocol::Role},
};

use super::{server::Server, transit};

/// Its errors are reasons, to follow "is down:".
pub struct Relay(WebSocketStream<Upgraded>);

impl Relay {
    /// Connects, and does `first` within the same time limit.
    pub async fn open<T, F>(server: &Server, first: impl FnOnce(Self) -> F) -> Result<T, Fault>
    where
        F: Future<Output = Result<T, String>>,
    {
        let address = server.http_address()?;
        let opening = async { first(Self::greet(server, &address).await?).await };
        server.connect(&format!("relay at {address}"), opening).await
    }

    /// Those of the relay's runtimes that are of one language, each with `:client-id` and `:client-info`.
    pub async fn runtimes(&mut self, is_server: bool) -> Result<Vec<Value>, String> {
        let runtimes = json!([":eq", ":type", ":runtime"]);
        let query = if is_server { json!([":and", runtimes, [":eq", ":lang", ":clj"]]) } else { runtimes };
        self.send(&json!({ ":op": ":request-clients", ":call-id": 1, ":query": query })).await?;
        Ok(self.wait_for(":clients").await?[":clients"].as_array().cloned().unwrap_or_default())
    }

    pub async fn wait_for(&mut self, op: &str) -> Result<Value, String> {
        loop {
            let message = self.receive().await?;
            if message[":op"] == op {
                return Ok(message);
            }
        }
    }

    /// Answers pings, without which the server hangs up.
    pub async fn receive(&mut self) -> Result<Value, String> {
        loop {
            let Message::Text(text) = self.0.next().await.and_then(Result::ok).ok_or("it closed the connection")?
            else {
                continue;
            };
            let message = transit::read(&text).map_err(|cause| format!("it sent an unreadable message: {cause}"))?;
            match message[":op"].as_str() {
                Some(":ping") => self.send(&json!({ ":op": ":pong" })).await?,
                Some(":access-denied") => return Err("it denied access, so the token is out of date".to_owned()),
                Some(":client-not-found") => return Err("its own runtime has gone".to_owned()),
                Some(":unknown-op") => return Err("it does not know the request; it is too old".to_owned()),
                _ => return Ok(message),
            }
        }
    }

    pub async fn send(&mut self, message: &Value) -> Result<(), String> {
        self.0.send(Message::text(transit::write(message).to_string())).await.map_err(|error| error.to_string())
    }

    async fn greet(server: &Server, address: &str) -> Result<Self, String> {
        let names = &server.options.spellings;
        let client = http::trusting_client().no_proxy().build().map_err(|error| cause(&error))?;
        let at = |path: &str| Url::parse(&format!("http://{address}{path}")).map_err(|error| error.to_string());
        check_project(server, &get(&client, at(&names.project_path)?).await?)?;
        let token = match server.read(&names.token_file) {
            Some(token) => token,
            None => get(&client, at(&names.token_path)?).await?,
        };
        let mut url = at(&names.relay_path)?;
        url.query_pairs_mut().append_pair("server-token", token.trim());
        let socket = http::open_socket(client.get(url)).await?;
        let mut relay = Self(WebSocketStream::from_raw_socket(socket, Role::Client, None).await);
        relay.wait_for(":welcome").await?;
        relay.send(&json!({ ":op": ":hello", ":client-info": { ":type": ":candor" } })).await?;
        Ok(relay)
    }
}

async fn get(client: &Client, url: Url) -> Result<String, String> {
    let response = client.get(url.clone()).send().await.map_err(|error| cause(&error))?;
    if !response.status().is_success() {
        return Err(format!("{} answered {}", url.path(), response.status()));
    }
    response.text().await.map_err(|error| cause(&error))
}

/// A port that a crash left behind may have gone to another project's server.
fn check_project(server: &Server, info: &str) -> Result<(), String> {
    let info = transit::read(info).unwrap_or_default();
    let home = info[":project-home"].as_str().ok_or("what answers there is not shadow-cljs")?;
    let is_ours = match &server.options.project_home {
        Some(expected) => Path::new(home) == Path::new(expected),
        None => Path::new(home).canonicalize().is_ok_and(|home| server.home.canonicalize().is_ok_and(|it| it == home)),
    };
    if is_ours { Ok(()) } else { Err(format!("it serves another project, {home}")) }
}
