//! The static server behind a group's `serve`.

use std::{net::SocketAddr, path::Path};

use axum::{
    Router,
    extract::{Request, State},
    http::{HeaderValue, StatusCode, header},
    response::{IntoResponse, Response},
    serve::ListenerExt,
};
use candor_core::fault::Fault;
use tokio::{net::TcpListener, task::AbortHandle};
use tower_http::services::{ServeDir, ServeFile};

/// Listens on a free loopback port until it is dropped.
pub(super) struct StaticServer {
    address: SocketAddr,
    task: AbortHandle,
}

#[derive(Clone)]
struct Files {
    folder: ServeDir,
    /// For navigations to a path that has no file: the routes of a single-page app.
    fallback: Option<ServeFile>,
    /// No file changes while the server runs, so a browser need not ask twice for an asset.
    holds_still: bool,
}

impl StaticServer {
    pub async fn start(folder: &Path, fallback: Option<&str>, holds_still: bool) -> Result<Self, Fault> {
        if !folder.is_dir() {
            return Err(Fault::wrong(format!("there is no folder {} to serve", folder.display()))
                .remedy("Build the app first, for example with the group's `start` command."));
        }
        let files = Files {
            folder: ServeDir::new(folder),
            fallback: fallback.map(|file| ServeFile::new(folder.join(file))),
            holds_still,
        };
        let listener = TcpListener::bind("127.0.0.1:0").await?;
        let address = listener.local_addr()?;
        // Otherwise a body waits for the acknowledgement of its headers.
        let listener = listener.tap_io(|connection| drop(connection.set_nodelay(true)));
        let serving = axum::serve(listener, Router::new().fallback(respond).with_state(files));
        Ok(Self { address, task: tokio::spawn(serving.into_future()).abort_handle() })
    }

    pub fn base_url(&self) -> String {
        format!("http://{}", self.address)
    }
}

impl Drop for StaticServer {
    fn drop(&mut self) {
        self.task.abort();
    }
}

async fn respond(State(mut files): State<Files>, mut request: Request) -> Response {
    if is_private(request.uri().path()) {
        return StatusCode::NOT_FOUND.into_response();
    }
    // A date has whole seconds only, so it would miss a file that a hook has just rewritten.
    request.headers_mut().remove(header::IF_MODIFIED_SINCE);
    let is_navigation = request.headers().get("sec-fetch-mode").is_some_and(|mode| mode == "navigate");
    let destination = request.headers().get("sec-fetch-dest");
    let is_asset =
        destination.is_some_and(|kind| ["script", "style", "font", "image"].iter().any(|asset| kind == asset));
    let mut served = files.folder.try_call(request).await;
    if let Some(fallback) = files.fallback.as_mut().filter(|_| is_navigation)
        && !served.as_ref().is_ok_and(|response| response.status() != StatusCode::NOT_FOUND)
    {
        served = fallback.try_call(Request::new(())).await;
    }
    let mut response = served.map_or_else(|_| StatusCode::NOT_FOUND.into_response(), IntoResponse::into_response);
    let keeps = files.holds_still && is_asset && response.status() == StatusCode::OK;
    let caching = if keeps { "max-age=3600, immutable" } else { "no-cache" };
    response.headers_mut().insert(header::CACHE_CONTROL, HeaderValue::from_static(caching));
    response
}

/// With `serve = "."`, other users of the machine must not get to read `.env`, `.git` or `.aws`. Packages do lie in
/// hidden folders, such as `node_modules/.pnpm`.
fn is_private(path: &str) -> bool {
    let path = percent_encoding::percent_decode_str(path).decode_utf8_lossy();
    let mut own = path.split('/').take_while(|part| *part != "node_modules");
    own.any(|part| part.starts_with('.') && part != ".well-known")
}
