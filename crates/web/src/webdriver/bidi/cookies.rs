//! The cookies of a profile: those of the current page and its frames, and all of them for a copy.

use std::collections::BTreeSet;

use candor_core::{fault::Fault, ports::async_trait};
use futures_util::future::try_join_all;
use serde_json::{Value, json};
use url::Url;

use super::{BidiPage, DEVTOOLS};
use crate::{chromium, driver::Cookies, lock, saved_state::Shelf, webdriver::end::text};

pub enum Jar {
    /// ChromeDriver's own commands turn a missing `SameSite` into `None`, so these pass through it to DevTools.
    Chromium(chromium::Jar),
    /// Each with the top-level origin that it is kept under, if it is partitioned.
    Standard(Vec<(Value, Option<String>)>),
}

#[async_trait]
impl Cookies for BidiPage {
    async fn cookies(&self) -> Result<Vec<(String, String)>, Fault> {
        let mut pages = vec![Url::parse(text(&self.read("() => location.href").await?))?];
        let window = self.window();
        let frames = self.profile.frames_of(&window).into_iter().filter(|id| *id != window.id);
        pages.extend(frames.filter_map(|id| self.profile.frame(&id)).filter_map(|it| lock(&it.address).parse().ok()));
        let cookies = self.stored(None).await?.into_iter().filter(|it| pages.iter().any(|page| applies(it, page)));
        Ok(cookies.map(|cookie| (text(&cookie["name"]).into(), text(&cookie["value"]["value"]).into())).collect())
    }
}

impl Jar {
    pub async fn read(page: &BidiPage, shelves: &BTreeSet<Shelf>) -> Result<Self, Fault> {
        if page.browser.is_chromium() {
            let all = json!({ "method": "Storage.getCookies", "params": { "browserContextId": page.profile.id } });
            let mut answer = page.profile.connection.send(DEVTOOLS, all).await?;
            return Ok(Self::Chromium(serde_json::from_value::<chromium::Jar>(answer["result"].take())?.settable()));
        }
        // A cookie does not name its partition. Asked for a top-level origin, Firefox gives that partition's and the
        // site's ordinary ones; under a scheme that no page has, it gives only the latter.
        let mut jar: Vec<_> = page.stored(None).await?.into_iter().map(|cookie| (cookie, None)).collect();
        for top in shelves.iter().map(|shelf| &shelf.top).collect::<BTreeSet<_>>() {
            let Some((_, host)) = top.split_once("://") else { continue };
            let mut partitioned = page.stored(Some(top)).await?;
            for ordinary in page.stored(Some(&format!("wss://{host}"))).await? {
                let at = partitioned.iter().position(|cookie| *cookie == ordinary);
                at.map(|at| partitioned.swap_remove(at));
            }
            for cookie in partitioned {
                let found = jar.iter_mut().find(|(own, partition)| *own == cookie && partition.is_none());
                found.into_iter().for_each(|(_, partition)| *partition = Some(top.clone()));
            }
        }
        Ok(Self::Standard(jar))
    }

    pub async fn write(&self, page: &BidiPage) -> Result<(), Fault> {
        let connection = &page.profile.connection;
        let sent: Vec<_> = match self {
            Self::Chromium(jar) => {
                let all = json!({ "method": "Storage.setCookies", "params": jar.for_context(&page.profile.id) });
                vec![connection.send(DEVTOOLS, all)]
            }
            Self::Standard(cookies) => Vec::from_iter(cookies.iter().map(|(cookie, top)| {
                let partition = page.partition(top.as_deref());
                connection.send("storage.setCookie", json!({ "cookie": cookie, "partition": partition }))
            })),
        };
        Ok(try_join_all(sent).await.map(drop)?)
    }

    pub fn is_empty(&self) -> bool {
        match self {
            Self::Chromium(jar) => jar.is_empty(),
            Self::Standard(cookies) => cookies.is_empty(),
        }
    }
}

impl BidiPage {
    async fn stored(&self, top: Option<&str>) -> Result<Vec<Value>, Fault> {
        let asked = self.profile.connection.send("storage.getCookies", json!({ "partition": self.partition(top) }));
        Ok(serde_json::from_value(asked.await?["cookies"].take())?)
    }

    fn partition(&self, top: Option<&str>) -> Value {
        let mut partition = json!({ "type": "storageKey", "userContext": self.profile.id });
        if let Some(top) = top {
            partition["sourceOrigin"] = json!(top);
        }
        partition
    }
}

fn applies(cookie: &Value, page: &Url) -> bool {
    let (domain, path, host) = (text(&cookie["domain"]), text(&cookie["path"]), page.host_str().unwrap_or_default());
    let on_host = host == domain || (domain.starts_with('.') && format!(".{host}").ends_with(domain));
    let below = page.path().strip_prefix(path);
    on_host && below.is_some_and(|rest| rest.is_empty() || rest.starts_with('/') || path.ends_with('/'))
}
