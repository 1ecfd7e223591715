//! The `twilio` adapter: real messages, read and sent through a Twilio account.

use std::{
    collections::{BTreeMap, HashSet},
    sync::Arc,
    time::{Duration, SystemTime},
};

use candor_core::{
    declaration::{AdapterDeclaration, OptionRules},
    fault::Fault,
    ports::{Adapter, Capability, Provision, StepCall, async_trait},
    registry::Registry,
    timing::Timing,
};
use jiff::Timestamp;
use schemars::JsonSchema;
use serde::Deserialize;

use self::client::{Client, Resource};
use super::{Carrier, Phone, Text, number_of};
use crate::{
    claims::Claims,
    inbox::{Inbox, Message, Since, Source},
    table::Session,
};

mod client;

const REMOTE_INTERVAL: Duration = Duration::from_secs(1);
/// Twilio's dates have whole seconds, and so has the header that its clock is read from.
const SECOND: Duration = Duration::from_secs(1);
const PASSCODE_REDACTED: u32 = 30038;

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
struct Options {
    /// `AC` and 32 hex digits.
    account_sid: Option<String>,
    /// The account's auth token or, with `api-key`, that key's secret.
    auth_token: Option<String>,
    /// The SID of an API key to sign in with.
    api_key: Option<String>,
    /// Default: `https://api.twilio.com`.
    api_url: Option<String>,
    direction: Direction,
    /// The account's number that subjects send from.
    from: Option<String>,
    /// Numbers by subject, in place of `from`.
    numbers: BTreeMap<String, String>,
}

/// Which of the account's messages count as received.
#[derive(Clone, Copy, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
enum Direction {
    /// Those that reached one of its numbers.
    #[default]
    Inbound,
    /// Those that the app sent through it.
    Outbound,
}

#[derive(Default)]
struct Twilio(Arc<Claims>);

/// The account as one scenario sees it.
struct View {
    client: Arc<Client>,
    direction: Direction,
    /// By Twilio's clock, a little before the scenario began.
    horizon: SystemTime,
    /// What is past the horizon but came before the scenario. Telling by id is proof against clock skew and ties.
    earlier: HashSet<String>,
}

pub(super) fn register(registry: &mut Registry) {
    let declaration = AdapterDeclaration {
        name: "twilio".into(),
        interface_type: Phone::TYPE.into(),
        options: Some(OptionRules { required: &["account-sid", "auth-token"], ..OptionRules::of::<Options>() }),
        ..Default::default()
    };
    registry.add_adapter(declaration, Arc::new(Twilio::default()));
}

#[async_trait]
impl Adapter for Twilio {
    async fn provision(&self, request: Provision) -> Result<Arc<dyn Capability>, Fault> {
        let options: Options = request.need.interface.read_options()?;
        let client = Arc::new(Client::new(&options)?);
        let age = request.scenario.started_at.elapsed().unwrap_or_default();
        let began = client.clock().await? - age;
        let horizon = began - 2 * SECOND;
        // Provisioned lazily, the scenario may have had messages already.
        let earlier = client.list(None, horizon).await?.into_iter().filter(|it| it.created() < began + SECOND);
        let earlier = earlier.map(|resource| resource.sid).collect();
        let view = View { client: client.clone(), direction: options.direction, horizon, earlier };
        let number = number_of(&request, &options.numbers, &options.from);
        Ok(Arc::new(Phone { inbox: Inbox::new("SMS", view, self.0.clone()), carrier: client, number }))
    }
}

#[async_trait]
impl Source for View {
    async fn list(&self, to: &str, since: Since) -> Result<Vec<Arc<Message>>, Fault> {
        let (from, is_scenario) = match since {
            Since::ScenarioStart => (self.horizon, true),
            Since::Time(time) => (Timestamp::from_second(Timestamp::try_from(time)?.as_second())?.into(), false),
        };
        let counts = |it: &Resource| {
            (it.direction == "inbound") == (self.direction == Direction::Inbound)
                && !(is_scenario && self.earlier.contains(&it.sid))
        };
        Ok(self.client.list(Some(to), from).await?.into_iter().rev().filter(counts).map(message).collect())
    }

    async fn changed(&self, timing: &Timing) {
        tokio::time::sleep(if timing.interval_is_set { timing.interval } else { REMOTE_INTERVAL }).await;
    }
}

#[async_trait]
impl Carrier for Client {
    async fn send(&self, text: &Text<'_>, call: &StepCall) -> Result<(), Fault> {
        call.context.allow(client::LONGEST_CALL);
        self.create(text).await
    }
}

fn message(resource: Resource) -> Arc<Message> {
    let lost = match (resource.error_code, resource.status.as_str()) {
        (Some(PASSCODE_REDACTED), _) => Some(
            Fault::no_answer(format!("Twilio removed a one-time passcode from the message {} (error 30038)", resource.sid))
                .remedy("Twilio refuses passcodes sent to its numbers. Use `sms-mock`, or read the sending account with `direction = \"outbound\"`."),
        ),
        (code, status @ ("failed" | "undelivered" | "canceled")) => {
            let code = code.map(|code| format!(", error {code}")).unwrap_or_default();
            Some(Fault::no_answer(format!("Twilio did not deliver the message {} ({status}{code})", resource.sid)))
        }
        _ => None,
    };
    let at = resource.created();
    let (to, texts) = (resource.to.into_iter().collect(), resource.body.into_iter().collect());
    Arc::new(Message { id: resource.sid, to, at, subject: String::new(), texts, lost })
}
