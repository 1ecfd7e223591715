//! HTTP clients that trust what the operating system trusts.

use std::sync::{Arc, LazyLock};

use reqwest::{ClientBuilder, RequestBuilder, StatusCode, Upgraded, header};
use rustls::{ClientConfig, RootCertStore, crypto::CryptoProvider};

/// Read once: there is a client for each subject of each scenario.
static TLS: LazyLock<ClientConfig> = LazyLock::new(|| {
    let mut roots = RootCertStore::empty();
    roots.add_parsable_certificates(rustls_native_certs::load_native_certs().certs);
    let builder = ClientConfig::builder_with_provider(Arc::new(crypto())).with_safe_default_protocol_versions();
    builder.expect("ring has the default versions").with_root_certificates(roots).with_no_client_auth()
});

pub fn client() -> ClientBuilder {
    ClientBuilder::new().tls_backend_preconfigured(TLS.clone())
}

/// Accepts any certificate.
pub fn trusting_client() -> ClientBuilder {
    // Fails only where the program has chosen a provider already.
    let _ = crypto().install_default();
    ClientBuilder::new().tls_danger_accept_invalid_certs(true)
}

/// Opens a WebSocket through an HTTP client, so that it has the same certificates, proxy and credentials.
pub async fn open_socket(request: RequestBuilder) -> Result<Upgraded, String> {
    let request = (request.header(header::CONNECTION, "Upgrade").header(header::UPGRADE, "websocket"))
        .header(header::SEC_WEBSOCKET_VERSION, "13")
        .header(header::SEC_WEBSOCKET_KEY, "Q2FuZG9yJ3MgcmVxdWVzdA==");
    let response = request.send().await.map_err(|error| cause(&error))?;
    match response.status() {
        StatusCode::SWITCHING_PROTOCOLS => response.upgrade().await.map_err(|error| cause(&error)),
        status => Err(format!("it answered {status}")),
    }
}

/// The innermost error, which is the one that says what happened.
pub fn cause(error: &reqwest::Error) -> String {
    let chain = std::iter::successors(Some(error as &dyn std::error::Error), |error| error.source());
    chain.last().map(ToString::to_string).unwrap_or_default()
}

#[allow(deprecated, reason = "ring lacks post-quantum key exchange, but builds in a fraction of the time of aws-lc")]
fn crypto() -> CryptoProvider {
    rustls::crypto::ring::default_provider()
}
