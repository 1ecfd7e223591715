//! The email steps, over the `smtp` adapter: an embedded inbox that the app sends to.

mod decode;
mod smtp;

use std::{net::SocketAddr, sync::Arc};

use candor_core::{
    declaration::{AdapterDeclaration, OptionRules},
    fault::Fault,
    pattern::Pattern,
    plan::Interface,
    ports::{Adapter, Capability, Endpoint, Provision, StepCall, async_trait},
    registry::Registry,
    timing::StepClass::Message,
};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::{
    inbox::{Inbox, Since, Wanted},
    listening::Servers,
    store::Store,
    table::{self, Row, Session},
};

pub fn register(registry: &mut Registry) {
    table::register(registry, ROWS, |_| false);
    let declaration = AdapterDeclaration {
        name: "smtp".into(),
        interface_type: Mailbox::TYPE.into(),
        options: Some(OptionRules::of::<Options>()),
        ..Default::default()
    };
    let smtp = Arc::new(Smtp::default());
    registry.add_endpoint(&declaration.name, smtp.clone());
    registry.add_adapter(declaration, smtp);
}

#[rustfmt::skip]
const ROWS: &[Row<Mailbox>] = &[
    Row { pattern: "receives an email to {value} matching {regex}", verb: "receive", class: Message,
        help: "Waits for an email sent during this scenario whose text, links or subject match, and binds the named groups.",
        example: r"receives an email to 'alice@example.com' matching /(?<link>http\S+\/verify\S+)/",
        command: |slots| Some(Command::Receive(slots.text()?, None, Some(slots.regex()?))) },
    Row { pattern: "receives an email to {value} with subject {value}", verb: "receive", class: Message,
        help: "Waits for an email whose subject contains the text.",
        example: "receives an email to 'alice@example.com' with subject 'Welcome'",
        command: |slots| Some(Command::Receive(slots.text()?, Some(slots.text()?), None)) },
    Row { pattern: "receives an email to {value} with subject {value} matching {regex}", verb: "receive", class: Message,
        help: "Both at once.",
        example: r"receives an email to 'alice@example.com' with subject 'Receipt' matching /Order (?<id>\d+)/",
        command: |slots| Some(Command::Receive(slots.text()?, Some(slots.text()?), Some(slots.regex()?))) },
    Row { pattern: "should see {int} email(s) to {value}", verb: "count", class: Message,
        help: "Waits until this scenario has had that many, and half a second for one more. For 0, it watches for 5 seconds.",
        example: "should see 1 email to 'alice@example.com'",
        command: |slots| Some(Command::Count(slots.int()?, slots.text()?)) },
];

enum Command<'a> {
    /// To, subject and regex.
    Receive(&'a str, Option<&'a str>, Option<&'a Pattern>),
    Count(i64, &'a str),
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
struct Options {
    /// The loopback port to listen on. Default: a free one, which a group's `start` gets as `{NAME.port}`.
    port: Option<u16>,
}

#[derive(Default)]
struct Smtp(Servers<Store>);

struct Mailbox(Inbox);

impl Smtp {
    async fn store(&self, interface: &Interface) -> Result<(SocketAddr, Arc<Store>), Fault> {
        let Options { port } = interface.read_options()?;
        let start = |listener| {
            let store = Arc::new(Store::default());
            (store.clone(), smtp::serve(listener, store))
        };
        self.0.open(&interface.name, port, start).await
    }
}

#[async_trait]
impl Endpoint for Smtp {
    async fn open(&self, interface: &Interface) -> Result<(&'static str, SocketAddr), Fault> {
        Ok(("smtp", self.store(interface).await?.0))
    }
}

#[async_trait]
impl Adapter for Smtp {
    async fn provision(&self, request: Provision) -> Result<Arc<dyn Capability>, Fault> {
        let (_, store) = self.store(&request.need.interface).await?;
        Ok(Arc::new(Mailbox(store.inbox("email", &request.scenario))))
    }

    async fn shut_down(&self) {
        self.0.close().await;
    }
}

impl Capability for Mailbox {}

#[async_trait]
impl Session for Mailbox {
    const TYPE: &str = "email";
    const SECTION: &str = "Email";
    type Command<'a> = Command<'a>;

    async fn perform(&self, command: Self::Command<'_>, call: &StepCall) -> Result<(), Fault> {
        match command {
            Command::Receive(to, subject, regex) => {
                self.0.receive(&Wanted { to, since: Since::ScenarioStart, subject, regex }, call).await
            }
            Command::Count(count, to) => self.0.count(count, to, call).await,
        }
    }
}
