//! Every default, and every name that shadow-cljs chose. A project can override each under `[toolchain]`.

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, de::Error};
use serde_json::Value;

#[derive(Clone, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Options {
    /// shadow-cljs: where its server runs.
    pub host: String,
    /// shadow-cljs: the port of its relay. Default: the one in `http.port`.
    #[serde(deserialize_with = "port")]
    #[schemars(with = "Option<u16>")]
    pub http_port: Option<u16>,
    /// shadow-cljs: the port of its nREPL. Default: the one in `nrepl.port`.
    #[serde(deserialize_with = "port")]
    #[schemars(with = "Option<u16>")]
    pub nrepl_port: Option<u16>,
    /// shadow-cljs: the folder of its port files. Default: `:cache-root` in shadow-cljs.edn, or `.shadow-cljs`.
    pub cache_root: Option<String>,
    /// shadow-cljs: the project's folder as the server sees it, where that differs, as in a container.
    pub project_home: Option<String>,
    /// shadow-cljs: how long it may take to connect.
    pub connect_timeout_ms: u64,
    /// shadow-cljs: how long to wait for a sign that a compile has begun.
    pub quiet_ms: u64,
    /// shadow-cljs: the names in its protocols, for a version that has changed one.
    pub spellings: Spellings,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            host: "localhost".to_owned(),
            http_port: None,
            nrepl_port: None,
            cache_root: None,
            project_home: None,
            connect_timeout_ms: 10_000,
            quiet_ms: 5_000,
            spellings: Spellings::default(),
        }
    }
}

macro_rules! spellings {
    ($($name:ident = $default:literal,)*) => {
        #[derive(Clone, Deserialize, JsonSchema)]
        #[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
        pub struct Spellings {
            $(#[doc = concat!("Default: `", $default, "`.")] pub $name: String,)*
        }

        impl Default for Spellings {
            fn default() -> Self {
                Self { $($name: $default.to_owned(),)* }
            }
        }
    };
}

// As of shadow-cljs 3.4.6.
spellings! {
    config_file = "shadow-cljs.edn",
    cache_folder = ".shadow-cljs",
    http_port_file = "http.port",
    nrepl_port_file = "nrepl.port",
    token_file = "server.token",
    token_path = "/api/token",
    project_path = "/api/project-info",
    relay_path = "/api/remote-relay",
    sync_request = ":shadow.cljs/db-sync-init!",
    sync = ":shadow.cljs/db-sync",
    update = ":shadow.cljs/db-update",
    compile = ":shadow.cljs/build-compile!",
    watch_compile = ":shadow.cljs/build-watch-compile!",
    builds = ":shadow.cljs/builds",
    build_table = ":shadow.cljs/build",
    build_id = ":shadow.cljs/build-id",
    build_status = ":shadow.cljs/build-status",
    worker_active = ":shadow.cljs/build-worker-active",
    list_runtimes = "shadow.cljs.devtools.api/repl-runtimes",
    evaluate = "shadow.cljs.devtools.api/cljs-eval",
    exception = ":repl/exception!",
    stamp = "(some-> js/window .-__candor__ .-stamp)",
}

/// `"${PORT}"` arrives as text.
fn port<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<u16>, D::Error> {
    let written = Value::deserialize(deserializer)?;
    let digits = written.as_str().map_or_else(|| written.to_string(), str::to_owned);
    digits.parse().map(Some).map_err(|_| D::Error::custom("expected a port number"))
}
