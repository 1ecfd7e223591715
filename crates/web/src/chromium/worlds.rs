//! The isolated worlds in which Candor's script runs: one in each document.

use candor_core::fault::Fault;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{
    connection::{Session, Unanswered},
    message::Event,
    tab::Tab,
};
use crate::driver::CallError;

pub const NAME: &str = "candor";

/// How the browser says that a document went away during a call, or before it.
const GONE: &[&str] =
    &["context was destroyed", "Cannot find context", "uniqueContextId not found", "target navigated"];

#[derive(Default)]
pub struct Worlds(Vec<World>);

#[derive(Clone)]
pub struct World {
    session: Session,
    frame: String,
    id: String,
}

impl Worlds {
    pub fn all(&self) -> Vec<World> {
        self.0.clone()
    }

    pub fn on_event(&mut self, session: &Session, event: &Event<'_>) {
        let Some(params) = event.read::<Value>() else { return };
        let context = &params["context"];
        match event.method {
            "Runtime.executionContextCreated" if context["name"] == NAME => {
                let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
                let (frame, id) = (text(&context["auxData"]["frameId"]), text(&context["uniqueId"]));
                self.0.retain(|world| world.frame != frame);
                self.0.push(World { session: session.clone(), frame, id });
            }
            "Runtime.executionContextDestroyed" => {
                self.0.retain(|world| params["executionContextUniqueId"] != world.id)
            }
            "Runtime.executionContextsCleared" => self.forget_session(session),
            _ => {}
        }
    }

    pub fn forget_session(&mut self, session: &Session) {
        self.0.retain(|world| world.session.id() != session.id());
    }

    fn of(&self, frame: &str) -> Option<&World> {
        self.0.iter().find(|world| world.frame == frame)
    }
}

impl Tab {
    /// Calls a function in the main frame's document, waiting for one if the page is between two.
    pub async fn call(&self, function: &str, arguments: &[Value]) -> Result<Value, CallError> {
        self.call_world(self.await_world(&self.frame).await, function, arguments).await
    }

    /// `None` once the page has ended.
    pub async fn await_world(&self, frame: &str) -> Option<World> {
        let mut worlds = self.worlds.subscribe();
        let ready = worlds.wait_for(|worlds| worlds.of(frame).is_some() || self.session.end().is_some()).await;
        ready.ok()?.of(frame).cloned()
    }

    pub async fn call_world(
        &self,
        world: Option<World>,
        function: &str,
        arguments: &[Value],
    ) -> Result<Value, CallError> {
        let mut worlds = self.worlds.subscribe();
        let answer = match world {
            Some(world) => tokio::select! {
                biased;
                answer = world.call(function, arguments) => answer,
                _ = worlds.wait_for(|worlds| worlds.of(&world.frame).is_none_or(|now| now.id != world.id)) => {
                    Err(CallError::DocumentGone)
                }
            },
            None => Err(CallError::DocumentGone),
        };
        answer.map_err(|error| self.session.end().map_or(error, |end| CallError::Failed(end.into())))
    }
}

impl World {
    pub async fn call(&self, function: &str, arguments: &[Value]) -> Result<Value, CallError> {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct Returned {
            result: Object,
            exception_details: Option<serde::de::IgnoredAny>,
        }
        #[derive(Default, Deserialize)]
        #[serde(default)]
        struct Object {
            value: Value,
            description: Option<String>,
        }

        let call = json!({
            "functionDeclaration": function,
            "arguments": arguments.iter().map(|value| json!({ "value": value })).collect::<Vec<_>>(),
            "uniqueContextId": self.id, "awaitPromise": true, "returnByValue": true,
        });
        match self.session.send("Runtime.callFunctionOn", call).read().await {
            Ok(Returned { result, exception_details: None }) => Ok(result.value),
            Ok(Returned { result, exception_details: Some(_) }) => {
                let thrown = result.description.unwrap_or_else(|| result.value.to_string());
                Err(CallError::Failed(Fault::no_answer(format!("Candor's script failed in the page: {thrown}"))))
            }
            Err(unanswered) => Err(unanswered.into()),
        }
    }

    /// Sends a command about the element that the script has chosen.
    pub async fn with_chosen(&self, method: &str, mut params: Value) -> Result<Value, CallError> {
        let asked = json!({ "expression": "candor.chosen()", "uniqueContextId": self.id });
        let chosen: Value = self.session.send("Runtime.evaluate", asked).read().await?;
        let handle = chosen["result"].get("objectId").ok_or(CallError::DocumentGone)?;
        params["objectId"] = handle.clone();
        let reply = self.session.send(method, params);
        self.session.send("Runtime.releaseObject", json!({ "objectId": handle }));
        Ok(reply.read().await?)
    }
}

impl From<Unanswered> for CallError {
    fn from(unanswered: Unanswered) -> Self {
        match &unanswered {
            Unanswered::Refused(reason) if !GONE.iter().any(|gone| reason.contains(gone)) => {
                Self::Failed(unanswered.into())
            }
            _ => Self::DocumentGone,
        }
    }
}

impl PartialEq for World {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}
