//! The `sms-mock` adapter: an embedded endpoint that an app takes for Twilio.

use std::{collections::BTreeMap, sync::Arc};

use candor_core::{
    declaration::{AdapterDeclaration, OptionRules},
    fault::Fault,
    plan::Interface,
    ports::{Adapter, Capability, Endpoint, Provision, async_trait},
    registry::Registry,
};
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Phone, api::Account, number_of, webhook::Webhook};
use crate::{listening::Servers, table::Session};

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
struct Options {
    /// The loopback port to listen on. Default: a free one, which a group's `start` gets as `{NAME.url}`.
    port: Option<u16>,
    /// Where the app takes incoming messages: an address, or a path under the base URL.
    webhook: Option<String>,
    /// Signs calls of the webhook, and is then the only password that the endpoint accepts.
    auth_token: Option<String>,
    /// The number that subjects send from.
    from: Option<String>,
    /// Numbers by subject, in place of `from`.
    numbers: BTreeMap<String, String>,
}

#[derive(Default)]
struct Mock(Servers<Account>);

pub(super) fn register(registry: &mut Registry) {
    let declaration = AdapterDeclaration {
        name: "sms-mock".into(),
        interface_type: Phone::TYPE.into(),
        options: Some(OptionRules::of::<Options>()),
        ..Default::default()
    };
    let mock = Arc::new(Mock::default());
    registry.add_endpoint(&declaration.name, mock.clone());
    registry.add_adapter(declaration, mock);
}

impl Mock {
    async fn account(&self, interface: &Interface) -> Result<(std::net::SocketAddr, Arc<Account>), Fault> {
        let Options { port, auth_token, .. } = interface.read_options()?;
        let start = |listener| {
            let account = Arc::new(Account::new(auth_token));
            (account.clone(), super::api::serve(listener, account))
        };
        self.0.open(&interface.name, port, start).await
    }
}

#[async_trait]
impl Endpoint for Mock {
    async fn open(&self, interface: &Interface) -> Result<(&'static str, std::net::SocketAddr), Fault> {
        Ok(("http", self.account(interface).await?.0))
    }
}

#[async_trait]
impl Adapter for Mock {
    async fn provision(&self, request: Provision) -> Result<Arc<dyn Capability>, Fault> {
        let options: Options = request.need.interface.read_options()?;
        let (_, account) = self.account(&request.need.interface).await?;
        Ok(Arc::new(Phone {
            inbox: account.store.inbox("SMS", &request.scenario),
            number: number_of(&request, &options.numbers, &options.from),
            carrier: Arc::new(Webhook {
                account,
                address: options.webhook,
                base_url: request.base_url().map(str::to_owned),
            }),
        }))
    }

    async fn shut_down(&self) {
        self.0.close().await;
    }
}
