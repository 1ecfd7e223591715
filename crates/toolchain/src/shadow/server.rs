//! Finds a project's server. Its files are read at each use, since a restart changes them and a crash leaves them.

use std::{fs, path::PathBuf, sync::Arc, time::Duration};

use candor_core::{
    fault::Fault,
    ports::{Setting, ToolchainSettings},
};
use serde_json::json;

use super::{edn, options::Options};

pub const START: &str = "Start it in the project's folder, as with `npx shadow-cljs watch app`.";

pub struct Server {
    pub options: Options,
    /// The folder of `shadow-cljs.edn`.
    pub home: PathBuf,
    cache: PathBuf,
}

impl Server {
    pub fn of(settings: &ToolchainSettings) -> Arc<Self> {
        // Options that do not fit have refused the plan.
        let options: Options = settings.read_options().unwrap_or_default();
        let names = &options.spellings;
        let home = settings.root.ancestors().find(|folder| folder.join(&names.config_file).is_file());
        let home = home.unwrap_or(&settings.root).to_owned();
        let own_choice = || {
            let config = edn::read(&fs::read_to_string(home.join(&names.config_file)).ok()?).ok()?;
            Some(home.join(config[":cache-root"].as_str()?))
        };
        let given = options.cache_root.as_ref().map(|folder| settings.root.join(folder));
        let cache = given.or_else(own_choice).unwrap_or_else(|| home.join(&names.cache_folder));
        Arc::new(Self { options, home, cache })
    }

    pub fn http_address(&self) -> Result<String, Fault> {
        self.address(self.options.http_port, &self.options.spellings.http_port_file)
    }

    pub fn nrepl_address(&self) -> Result<String, Fault> {
        self.address(self.options.nrepl_port, &self.options.spellings.nrepl_port_file)
    }

    pub fn read(&self, file: &str) -> Option<String> {
        Some(fs::read_to_string(self.cache.join(file)).ok()?.trim().to_owned())
    }

    /// Gives a connection, with its handshake, the time that it may take. Errors are reasons.
    pub async fn connect<T>(&self, to: &str, connecting: impl Future<Output = Result<T, String>>) -> Result<T, Fault> {
        let limit = self.options.connect_timeout_ms;
        let outcome = tokio::time::timeout(Duration::from_millis(limit), connecting).await;
        outcome
            .unwrap_or_else(|_| Err(format!("it gave no answer within {limit} ms")))
            .map_err(|reason| Fault::no_answer(format!("shadow-cljs's {to} is down: {reason}")).remedy(START))
    }

    pub fn settings(&self) -> Vec<Setting> {
        let (Options { host, connect_timeout_ms, quiet_ms, .. }, names) = (&self.options, &self.options.spellings);
        let default = |(key, value): (&str, _)| Setting { key: key.to_owned(), value, source: "default".to_owned() };
        let found = |(key, file): (&str, &String)| {
            let value = self.read(file)?.parse::<u16>().ok()?.into();
            Some(Setting { key: key.to_owned(), value, source: self.cache.join(file).display().to_string() })
        };
        let defaults = [
            ("host", json!(host)),
            ("cache-root", json!(self.cache.to_string_lossy())),
            ("connect-timeout-ms", json!(connect_timeout_ms)),
            ("quiet-ms", json!(quiet_ms)),
        ];
        let ports = [("http-port", &names.http_port_file), ("nrepl-port", &names.nrepl_port_file)];
        defaults.into_iter().map(default).chain(ports.into_iter().filter_map(found)).collect()
    }

    fn address(&self, given: Option<u16>, file: &str) -> Result<String, Fault> {
        let port = given.or_else(|| self.read(file)?.parse().ok()).ok_or_else(|| {
            let file = self.cache.join(file);
            Fault::no_answer(format!("shadow-cljs is not running: {} gives no port", file.display())).remedy(START)
        })?;
        Ok(format!("{}:{port}", self.options.host))
    }
}
