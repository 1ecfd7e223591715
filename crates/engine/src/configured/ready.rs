//! The readiness check of a group's `start`.

use std::time::Duration;

use url::Url;

const ATTEMPT_LIMIT: Duration = Duration::from_secs(2);

#[derive(Clone, Debug)]
pub(super) struct Address(Url);

impl Address {
    pub fn parse(text: &str) -> Result<Self, String> {
        let is_usable = |url: &Url| {
            matches!(url.scheme(), "http" | "https" | "tcp") && url.has_host() && url.port_or_known_default().is_some()
        };
        let problem = || format!("`ready` takes http://…, https://… or tcp://host:port, not '{text}'");
        Url::parse(text).ok().filter(is_usable).map(Self).ok_or_else(problem)
    }

    /// Whether anything holds the port, healthy or not.
    pub async fn is_taken(&self) -> bool {
        self.connect().await.is_ok()
    }

    /// A `tcp` address is ready once it takes a connection; the others once they answer with a status below 500.
    pub async fn check(&self) -> Result<(), String> {
        self.connect().await?;
        if self.0.scheme() == "tcp" {
            return Ok(());
        }
        let client = candor_sys::http::trusting_client().no_proxy().redirect(reqwest::redirect::Policy::none()).build();
        let request = client.map_err(|error| error.to_string())?.get(self.0.clone()).header("accept", "text/html,*/*");
        match request.send().await {
            Ok(response) if response.status().is_server_error() => Err(format!("it answers {}", response.status())),
            Ok(_) => Ok(()),
            Err(_) => Err("it takes connections but gives no HTTP answer".to_owned()),
        }
    }

    async fn connect(&self) -> Result<(), String> {
        let authority =
            format!("{}:{}", self.0.host_str().unwrap_or_default(), self.0.port_or_known_default().unwrap_or_default());
        match tokio::time::timeout(ATTEMPT_LIMIT, tokio::net::TcpStream::connect(authority)).await {
            Ok(connected) => connected.map(drop).map_err(|error| error.to_string()),
            Err(_) => Err("connecting timed out".to_owned()),
        }
    }
}

impl std::fmt::Display for Address {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.0.fmt(f)
    }
}
