//! One WebDriver session: a browser with a new profile, and a slot if it is on a Grid.

use std::{
    sync::{
        Mutex,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

use candor_core::{fault::Fault, ports::RunSettings};
use serde_json::Value;
use tokio::time::timeout;

use super::{
    bidi::{self, Connection},
    capabilities,
    end::{End, Failure, text},
    local::{self, Driver},
    settings::{Browser, Settings},
};
use crate::lock;

/// A browser that is stuck never says that it has closed.
const CLOSING: Duration = Duration::from_secs(30);

pub struct Session {
    /// Below `session/ID`.
    pub end: End,
    pub bidi: Option<Connection>,
    /// What the driver says that it has.
    capabilities: Value,
    driver: Mutex<Option<Driver>>,
    /// It has a browser that the driver did not start itself, and so does not end with it.
    must_be_told: bool,
    used: AtomicBool,
}

impl Session {
    /// On a Grid, this waits in its queue.
    pub async fn create(settings: &Settings, run: &RunSettings) -> Result<Self, Fault> {
        let (driver, end, binary) = match &settings.own.url {
            Some(url) => (None, End::new(url.0.clone())?, settings.shared.executable.clone()),
            None => {
                let binary = local::binary(settings, &run.root)?;
                let (driver, end) = Driver::start(settings, &run.root).await?;
                (Some(driver), end, binary)
            }
        };
        let created = end.post("session", capabilities::wanted(settings, binary.as_deref(), run.headed)).await;
        let created = created.map_err(|failure| not_created(failure, &end, driver.as_ref(), settings))?;
        Ok(Self {
            end: end.below(&format!("session/{}", text(&created["sessionId"]))),
            bidi: None,
            capabilities: created["capabilities"].clone(),
            must_be_told: driver.is_none() || settings.own.browser == Browser::Safari,
            driver: Mutex::new(driver),
            used: false.into(),
        })
    }

    /// With its BiDi socket, if it is to have one. Should that fail, or `given_up` come first, the session is ended.
    pub async fn connected(mut self, settings: &Settings, given_up: impl Future<Output = ()>) -> Result<Self, Fault> {
        if !settings.speaks_bidi() {
            return Ok(self);
        }
        let connection = tokio::select! {
            connection = self.connect(settings) => connection,
            () = given_up => Err(Fault::no_answer("the run has ended")),
        };
        if connection.is_err() {
            self.close().await;
        }
        self.bidi = Some(connection?);
        Ok(self)
    }

    async fn connect(&self, settings: &Settings) -> Result<Connection, Fault> {
        let address = self.capabilities["webSocketUrl"].as_str().ok_or_else(|| {
            Fault::no_answer(format!("the driver at {} does not offer WebDriver BiDi", self.end.shown()))
                .remedy("Update it, or add `bidi = false` to the interface and do without the steps that need BiDi.")
        })?;
        let socket = self.end.socket(address).await.map_err(|cause| {
            Fault::no_answer(format!("the BiDi socket that {} gave cannot be opened: {cause}", self.end.shown()))
                .remedy("A Grid's nodes must know its public address: start them with --grid-url.")
        })?;
        let connection = Connection::over(socket, self.end.clone()).await;
        bidi::prepare(&connection, settings).await?;
        Ok(connection)
    }

    /// Whether it has been leased before.
    pub fn was_used(&self) -> bool {
        self.used.swap(true, Ordering::Relaxed)
    }

    pub async fn close(&self) {
        if self.must_be_told {
            let _ = timeout(CLOSING, self.end.delete()).await;
        }
        let driver = lock(&self.driver).take();
        if let Some(driver) = driver {
            driver.kill().await;
        }
    }
}

fn not_created(failure: Failure, end: &End, driver: Option<&Driver>, settings: &Settings) -> Fault {
    let (message, remedy) = match (failure, driver) {
        (Failure::Lost(cause), None) => (
            format!("the remote end at {} cannot be reached: {cause}", end.shown()),
            "Start it, or check the interface's `url` and the credentials in it.".into(),
        ),
        (Failure::Refused { message, .. }, None) => (
            format!("the remote end at {} gave no session: {message}", end.shown()),
            "Check that it has a node with this `browser` and these `capabilities`.".into(),
        ),
        (Failure::Lost(_), Some(driver)) => {
            (format!("the driver gave no session: {}", driver.last_words()), local::install(settings.own.browser))
        }
        (Failure::Refused { message, .. }, Some(_)) => {
            (format!("the driver could not start the browser: {message}"), local::install(settings.own.browser))
        }
    };
    Fault::no_answer(message).remedy(remedy)
}
