//! The embedded servers that an app sends its messages to: one for each interface, for as long as the run lasts.

use std::{collections::HashMap, net::SocketAddr, sync::Arc};

use candor_core::fault::Fault;
use tokio::{net::TcpListener, sync::Mutex, task::AbortHandle};

/// `T` is what a server shares with the scenarios.
pub struct Servers<T>(Mutex<HashMap<String, Server<T>>>);

struct Server<T> {
    address: SocketAddr,
    shared: Arc<T>,
    task: AbortHandle,
}

impl<T> Servers<T> {
    /// Starts the interface's server on loopback, unless it is running already.
    pub async fn open<F: Future<Output = ()> + Send + 'static>(
        &self,
        interface: &str,
        port: Option<u16>,
        start: impl FnOnce(TcpListener) -> (Arc<T>, F),
    ) -> Result<(SocketAddr, Arc<T>), Fault> {
        let mut servers = self.0.lock().await;
        if !servers.contains_key(interface) {
            let port = port.unwrap_or(0);
            let listener = TcpListener::bind(("127.0.0.1", port)).await.map_err(|error| {
                Fault::no_answer(format!("[interfaces.{interface}] cannot listen on port {port}: {error}"))
                    .remedy("Stop what holds the port, or leave `port` out to get a free one.")
            })?;
            let address = listener.local_addr()?;
            let (shared, serving) = start(listener);
            servers
                .insert(interface.to_owned(), Server { address, shared, task: tokio::spawn(serving).abort_handle() });
        }
        Ok((servers[interface].address, servers[interface].shared.clone()))
    }

    pub async fn close(&self) {
        self.0.lock().await.drain().for_each(|(_, server)| server.task.abort());
    }
}

impl<T> Default for Servers<T> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}
