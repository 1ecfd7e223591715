//! The SMS steps, over the `sms-mock` and `twilio` adapters.

mod api;
mod mock;
mod twilio;
mod webhook;

use std::{collections::BTreeMap, sync::Arc};

use candor_core::{
    fault::Fault,
    pattern::Pattern,
    ports::{Capability, Provision, StepCall, async_trait},
    registry::Registry,
    timing::StepClass::{Action, Message},
};

use crate::{
    inbox::{Inbox, Since, Wanted},
    table::{self, Row, Session},
};

pub fn register(registry: &mut Registry) {
    table::register(registry, ROWS, |_| false);
    mock::register(registry);
    twilio::register(registry);
}

#[rustfmt::skip]
const ROWS: &[Row<Phone>] = &[
    Row { pattern: "receives an SMS to {value} matching {regex}", verb: "receive", class: Message,
        help: "Waits for a message sent during this scenario, and binds the regex's named groups.",
        example: r"receives an SMS to '+15550100002' matching /code is (?<code>\d{6})/",
        command: |slots| Some(Command::Receive(slots.text()?, Window::Scenario, slots.regex()?)) },
    Row { pattern: "receives an SMS to {value} since {value} matching {regex}", verb: "receive", class: Message,
        help: "The same, for messages from that moment on.",
        example: "receives an SMS to '+15550100002' since '2027-01-02T09:00:00Z' matching /shipped/",
        command: |slots| Some(Command::Receive(slots.text()?, Window::Since(slots.text()?), slots.regex()?)) },
    Row { pattern: "receives an SMS to {value} within the last {duration} matching {regex}", verb: "receive", class: Message,
        help: "The same, also for recent messages from before the scenario.",
        example: "receives an SMS to '+15550100002' within the last 2 minutes matching /shipped/",
        command: |slots| Some(Command::Receive(slots.text()?, Window::Last(slots.duration()?), slots.regex()?)) },
    Row { pattern: "sends an SMS to {value} saying {value}", verb: "send", class: Action,
        help: "Sends a text from the subject's number.",
        example: "sends an SMS to '+15550100001' saying 'STOP'",
        command: |slots| Some(Command::Send(slots.text()?, slots.text()?, None)) },
    Row { pattern: "sends an MMS to {value} with caption {value} and media {value}", verb: "send", class: Action,
        help: "Sends a text with the picture at an address.",
        example: "sends an MMS to '+15550100001' with caption 'My receipt' and media 'https://example.com/receipt.png'",
        command: |slots| Some(Command::Send(slots.text()?, slots.text()?, Some(slots.text()?))) },
    Row { pattern: "should see {int} message(s) to {value}", verb: "count", class: Message,
        help: "Waits until this scenario has had that many, and half a second for one more. For 0, it watches for 5 seconds.",
        example: "should see 2 messages to '+15550100002'",
        command: |slots| Some(Command::Count(slots.int()?, slots.text()?)) },
];

enum Command<'a> {
    Receive(&'a str, Window<'a>, &'a Pattern),
    /// To, body and media.
    Send(&'a str, &'a str, Option<&'a str>),
    Count(i64, &'a str),
}

enum Window<'a> {
    Scenario,
    Since(&'a str),
    Last(std::time::Duration),
}

/// One subject's phone.
struct Phone {
    inbox: Inbox,
    carrier: Arc<dyn Carrier>,
    number: Option<String>,
}

#[async_trait]
trait Carrier: Send + Sync {
    async fn send(&self, text: &Text<'_>, call: &StepCall) -> Result<(), Fault>;
}

struct Text<'a> {
    from: &'a str,
    to: &'a str,
    body: &'a str,
    media: Option<&'a str>,
}

impl Capability for Phone {}

#[async_trait]
impl Session for Phone {
    const TYPE: &str = "sms";
    const SECTION: &str = "SMS";
    type Command<'a> = Command<'a>;

    async fn perform(&self, command: Self::Command<'_>, call: &StepCall) -> Result<(), Fault> {
        match command {
            Command::Receive(to, window, regex) => {
                let wanted =
                    Wanted { to: &plain_number(to), since: window.start()?, subject: None, regex: Some(regex) };
                self.inbox.receive(&wanted, call).await
            }
            Command::Count(count, to) => self.inbox.count(count, &plain_number(to), call).await,
            Command::Send(to, body, media) => {
                let from = self.number.as_deref().ok_or_else(|| {
                    Fault::not_attempted("there is no number to send from")
                        .remedy("Set `from` on the SMS interface, or give this subject one under `numbers`.")
                })?;
                self.carrier.send(&Text { from: &plain_number(from), to: &plain_number(to), body, media }, call).await
            }
        }
    }
}

impl Window<'_> {
    fn start(&self) -> Result<Since, Fault> {
        match *self {
            Self::Scenario => Ok(Since::ScenarioStart),
            Self::Last(duration) => Ok(Since::the_last(duration)),
            Self::Since(text) => text.parse().map(|time: jiff::Timestamp| Since::Time(time.into())).map_err(|_| {
                Fault::wrong(format!("'{text}' is not a moment"))
                    .expected("a time with its zone, such as 2027-01-02T09:00:00Z")
            }),
        }
    }
}

/// Without the spaces and punctuation that people write into a phone number.
fn plain_number(number: &str) -> String {
    number.chars().filter(|c| !c.is_whitespace() && !"-.()".contains(*c)).collect()
}

fn number_of(request: &Provision, numbers: &BTreeMap<String, String>, from: &Option<String>) -> Option<String> {
    request.need.subject.as_ref().and_then(|subject| numbers.get(subject)).or(from.as_ref()).cloned()
}
