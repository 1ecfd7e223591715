//! A browser driver written outside Candor: a page of its own type, which passes its work on to Chromium.

use std::sync::Arc;

use candor::{
    Fault, Provision,
    core::{
        declaration::AdapterDeclaration,
        ports::{Adapter, Capability, Ending, async_trait},
        registry::Registry,
    },
    web::{
        INTERFACE_TYPE, SessionSettings, WebSession,
        chromium::{Chromium, ChromiumPage},
        driver::{Activity, CallError, Input, Navigation, Page, Ports, WindowSize, ability},
        options::Options,
    },
};
use serde_json::Value;
use tokio::sync::watch;

pub fn register(registry: &mut Registry) {
    let declaration = AdapterDeclaration {
        name: "outside".to_owned(),
        interface_type: INTERFACE_TYPE.to_owned(),
        abilities: ability::ALL.iter().map(|&name| name.to_owned()).collect(),
        ..AdapterDeclaration::default()
    };
    registry.add_adapter(declaration, Arc::new(Outside(Chromium::default())));
}

struct Outside(Chromium);

struct OutsidePage(Arc<ChromiumPage>);

#[async_trait]
impl Adapter for Outside {
    async fn provision(&self, request: Provision) -> Result<Arc<dyn Capability>, Fault> {
        let options = Options::default();
        let settings = SessionSettings::of(&request, &options);
        let page = Arc::new(self.0.open(options, request.scenario.run.clone()).await?);
        Ok(Arc::new(WebSession::new(Arc::new(OutsidePage(page.clone())), settings).with_ports(Ports::all(&page))))
    }

    async fn shut_down(&self) {
        self.0.shut_down().await;
    }
}

#[async_trait]
impl Page for OutsidePage {
    async fn call(&self, function: &str, argument: &Value) -> Result<Value, CallError> {
        self.0.call(function, argument).await
    }

    async fn go(&self, navigation: Navigation<'_>) -> Result<(), Fault> {
        self.0.go(navigation).await
    }

    async fn resize(&self, size: WindowSize) -> Result<(), Fault> {
        self.0.resize(size).await
    }

    async fn send(&self, inputs: &[Input]) -> Result<(), Fault> {
        self.0.send(inputs).await
    }

    fn activity(&self) -> watch::Receiver<Activity> {
        self.0.activity()
    }
}

#[async_trait]
impl Capability for OutsidePage {
    async fn release(&self, ending: Ending) -> Result<(), Fault> {
        self.0.release(ending).await
    }
}
