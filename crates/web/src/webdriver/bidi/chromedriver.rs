//! Ways round the faults of ChromeDriver's BiDi, through its passage to the DevTools protocol.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex},
    time::Duration,
};

use base64::{Engine, prelude::BASE64_STANDARD};
use serde_json::{Value, json};

use super::{Connection, DEVTOOLS, profile::Profile, window::Window};
use crate::{
    chromium::faults,
    lock,
    webdriver::end::{Failure, text},
};

const POLL: Duration = Duration::from_millis(100);
const PAUSED: &str = "goog:cdp.Fetch.requestPaused";
pub const EVENTS: &[&str] = &[PAUSED, "goog:cdp.Inspector.targetCrashed"];

/// For each held request, the DevTools session that holds it, and its name there.
#[derive(Clone, Default)]
pub struct Pauses(Arc<Mutex<HashMap<String, (Value, Value)>>>);

impl Profile {
    pub fn on_devtools_event(&self, method: &str, event: &Value) {
        let (session, params) = (&event["session"], &event["params"]);
        if method == PAUSED {
            let place = (session.clone(), params["requestId"].clone());
            lock(&self.pauses.0).insert(text(&params["networkId"]).to_owned(), place);
            return;
        }
        // BiDi says nothing of a crash. A worker that merely stops is reported as one too.
        for window in self.windows.borrow().iter().cloned() {
            let (own, crashed) = (session_of(&self.connection, &window.id), session.clone());
            let frames: Vec<_> = self.frames_of(&window).iter().filter_map(|id| self.frame(id)).collect();
            tokio::spawn(async move {
                if own.await.is_ok_and(|own| own == crashed) {
                    window.lose(faults::crashed());
                    frames.iter().for_each(|frame| frame.document.send_replace(()));
                }
            });
        }
    }

    /// A worker's request is held by its page. ChromeDriver may pass the answer to the worker, which refuses it.
    pub fn answer_held(&self, method: &'static str, params: Value) {
        let (connection, pauses) = (self.connection.clone(), self.pauses.clone());
        let answered = connection.send(method, params.clone());
        tokio::spawn(async move {
            let is_refused = answered.await.is_err();
            let pause = lock(&pauses.0).remove(text(&params["request"])).filter(|_| is_refused);
            if let Some(((session, id), (method, mut params))) = pause.zip(in_devtools(method, &params)) {
                params["requestId"] = id;
                connection.tell(DEVTOOLS, json!({ "method": method, "params": params, "session": session }));
            }
        });
    }

    /// For a popup that has had that many documents. ChromeDriver may never say that its first page has come.
    pub fn help_popup(&self, id: &str, window: &Arc<Window>, event: &Value, commits: u64) {
        if window.id == id && self.windows.borrow().len() > 1 && window.peek(|state| state.commits == commits) {
            let (connection, window) = (self.connection.clone(), window.clone());
            let navigation = text(&event["navigation"]).to_owned();
            let is_redirect = event["response"]["status"].as_u64().is_some_and(|status| status / 100 == 3);
            tokio::spawn(async move {
                if !is_redirect && announce_realms(connection, &window.id).await.is_ok() {
                    window.arrive(&navigation);
                }
            });
        }
    }

    /// ChromeDriver may also miss the end of a popup's first request, so the page is asked whether it has come.
    pub fn follow_popup(&self, id: &str, window: &Arc<Window>, navigation: &str) {
        if window.id != id || !self.is_popup(id) || window.peek(|state| state.commits > 0) {
            return;
        }
        let (connection, window, navigation) = (self.connection.clone(), window.clone(), navigation.to_owned());
        tokio::spawn(async move {
            let session = session_of(&connection, &window.id).await?;
            while window.is_awaiting(&navigation) {
                let question = json!({ "method": "Page.getFrameTree", "params": {}, "session": session });
                let tree = connection.send(DEVTOOLS, question).await?;
                let has_come = !matches!(text(&tree["result"]["frameTree"]["frame"]["url"]), "" | ":" | "about:blank");
                if has_come && window.is_awaiting(&navigation) {
                    announce_realms(connection.clone(), &window.id).await?;
                    window.arrive(&navigation);
                }
                tokio::time::sleep(POLL).await;
            }
            Ok::<_, Failure>(())
        });
    }
}

fn in_devtools(method: &str, params: &Value) -> Option<(&'static str, Value)> {
    let plain = |header: &Value| json!({ "name": header["name"], "value": header["value"]["value"] });
    let headers = params["headers"].as_array().map(|headers| headers.iter().map(plain).collect::<Value>());
    Some(match method {
        "network.failRequest" => ("Fetch.failRequest", json!({ "errorReason": "Failed" })),
        "network.continueRequest" => {
            ("Fetch.continueRequest", headers.map_or(json!({}), |it| json!({ "headers": it })))
        }
        "network.provideResponse" => {
            let answer = json!({
                "responseCode": params["statusCode"], "responsePhrase": params["reasonPhrase"],
                "responseHeaders": headers, "body": BASE64_STANDARD.encode(text(&params["body"]["value"])),
            });
            ("Fetch.fulfillRequest", answer)
        }
        _ => return None,
    })
}

/// The first page of a same-origin popup keeps the realms of its blank page, while ChromeDriver waits for new ones for
/// ever. Restarting the page's runtime agent announces them again. Other drivers refuse the first command.
async fn announce_realms(connection: Connection, context: &str) -> Result<(), Failure> {
    let session = session_of(&connection, context).await?;
    for method in ["Runtime.disable", "Runtime.enable"] {
        connection.tell(DEVTOOLS, json!({ "method": method, "params": {}, "session": session }));
    }
    Ok(())
}

fn session_of(connection: &Connection, context: &str) -> impl Future<Output = Result<Value, Failure>> + use<> {
    let asked = connection.send("goog:cdp.getSession", json!({ "context": context }));
    async { Ok(asked.await?["session"].take()) }
}
