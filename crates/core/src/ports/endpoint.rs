use std::net::SocketAddr;

use async_trait::async_trait;

use crate::{fault::Fault, plan::Interface};

/// An optional ability of an adapter: a server that the app talks to, such as an inbox. The app needs it also in
/// scenarios that never look at it, so it opens before the group starts. The adapter's `shut_down` closes it.
#[async_trait]
pub trait Endpoint: Send + Sync {
    /// Returns the scheme of its URL, and its address. Opening it again gives the same.
    async fn open(&self, interface: &Interface) -> Result<(&'static str, SocketAddr), Fault>;
}
