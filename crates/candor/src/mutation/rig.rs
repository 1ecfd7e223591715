//! What the trials of one run share: each script, rewritten once, and the mutants that have turned up.

use std::{
    collections::{BTreeMap, BTreeSet, HashMap},
    hash::{BuildHasher, RandomState},
    sync::{Arc, Mutex},
    time::Duration,
};

use candor_core::{
    mutation::result::{LeftOut, LeftOutKind, Mutant},
    ports::{Body, Head},
    result::Source,
};
use candor_mutate::{
    Rewritten, SourceMap, inline_source_map, library_reason, rewrite_document, rewrite_script, source_map_url,
};
use candor_sys::lock;
use tokio::{sync::OnceCell, task::spawn_blocking};
use url::{Position, Url};

use super::{choice::Files, disk::Disk, hosts::Hosts, writes::Writes};

const MAP_TIMEOUT: Duration = Duration::from_secs(20);

#[derive(Debug)]
pub struct Rig {
    pub id: u64,
    pub hosts: Hosts,
    /// Whether mutants are derived from the app. If not, nothing is rewritten.
    pub derives: bool,
    pub found: Mutex<Found>,
    pub writes: Writes,
    /// That of the group that is up.
    disk: Mutex<Arc<Disk>>,
    files: Files,
    /// The latest version of each, by its address without the origin, which a restart may change.
    rewritten: Mutex<HashMap<String, Version>>,
    hasher: RandomState,
}

#[derive(Clone, Debug, Default)]
pub struct Found {
    pub mutants: BTreeMap<String, Mutant>,
    pub sources: BTreeMap<Arc<str>, Source>,
    pub left_out: BTreeSet<LeftOut>,
    /// Scripts that name a source map which cannot be had.
    pub unmapped: BTreeSet<LeftOut>,
}

#[derive(Clone, Debug, Default)]
struct Version {
    hash: u64,
    /// What its headers say of its content.
    stamp: Option<String>,
    text: Arc<OnceCell<Option<Arc<str>>>>,
}

impl Rig {
    pub fn new(hosts: Hosts, files: Files, derives: bool) -> Self {
        let hasher = RandomState::new();
        let (found, writes, disk, rewritten) = Default::default();
        Self { id: hasher.hash_one(0), hosts, derives, found, writes, disk, files, rewritten, hasher }
    }

    /// Comes before a group starts.
    pub fn turn_to(&self, disk: Disk) {
        *lock(&self.disk) = Arc::new(disk);
        lock(&self.rewritten).clear();
    }

    pub fn note(&self, mutant: Mutant) {
        lock(&self.found).mutants.entry(mutant.id.clone()).or_insert(mutant);
    }

    pub async fn script(&self, url: &Url, head: &Head, body: Body) -> Option<Arc<str>> {
        if let Some(host) = self.hosts.forbidden(url) {
            let reason = format!("it comes from {host}");
            return self.leave_out(&url[..Position::AfterPath], LeftOutKind::Library, reason);
        }
        let validator = head.get("etag").or(head.get("last-modified"));
        let stamp = validator.map(|it| format!("{:?} {it} {:?}", url.port(), head.get("content-length")));
        let known = lock(&self.rewritten).get(key(url)).filter(|it| stamp.is_some() && it.stamp == stamp).cloned();
        if let Some(text) = known.and_then(|version| version.text.get().cloned()) {
            return text;
        }
        let text = self.text(url, body).await?;
        let version = self.version(key(url), &text, stamp);
        version.text.get_or_init(|| self.rewrite_script(url, head, text)).await.clone()
    }

    pub async fn document(&self, url: &Url, body: Body) -> Option<Arc<str>> {
        let text = self.text(url, body).await?;
        // One place for all of a path's queries, since those may never repeat.
        let version = self.version(url.path(), &text, None);
        let rewrite = || {
            let file = self.disk().name(url);
            self.take(file.clone(), move || rewrite_document(&file, &text))
        };
        version.text.get_or_init(rewrite).await.clone()
    }

    fn disk(&self) -> Arc<Disk> {
        lock(&self.disk).clone()
    }

    async fn text(&self, url: &Url, body: Body) -> Option<String> {
        let text = String::from_utf8(body.await?);
        if text.is_err() {
            self.leave_out(&self.disk().name(url), LeftOutKind::Unreadable, "it is not UTF-8 text".to_owned());
        }
        text.ok()
    }

    fn version(&self, key: &str, text: &str, stamp: Option<String>) -> Version {
        let (hash, mut rewritten) = (self.hasher.hash_one(text), lock(&self.rewritten));
        let version = rewritten.entry(key.to_owned()).or_default();
        if version.hash != hash {
            *version = Version { hash, ..Version::default() };
        }
        version.stamp = stamp;
        version.clone()
    }

    async fn rewrite_script(&self, url: &Url, head: &Head, text: String) -> Option<Arc<str>> {
        let named = head.get("sourcemap").or(head.get("x-sourcemap")).or_else(|| source_map_url(&text));
        let map = match named {
            Some(inline) if inline.starts_with("data:") => {
                inline_source_map(inline).map(|json| Some((url.clone(), json))).ok_or("it cannot be decoded".to_owned())
            }
            Some(address) => self.fetch_map(url, address).await.map(Some),
            None => Ok(None),
        };
        let (file, disk) = (self.disk().name(url), self.disk());
        let map = match map {
            Ok(map) => map,
            Err(why) => return self.leave_unmapped(&file, &text, &why),
        };
        if map.is_none() && !self.files.takes(&file) {
            return None;
        }
        let rewrite = move |file: &str| {
            let Some((address, json)) = &map else { return rewrite_script(file, &text, None) };
            rewrite_script(file, &text, Some(SourceMap { json, locate: &|source| disk.original(address, source) }))
        };
        self.take(file.clone(), move || rewrite(&file)).await
    }

    async fn fetch_map(&self, script: &Url, address: &str) -> Result<(Url, String), String> {
        let address = script.join(address).map_err(|error| error.to_string())?;
        if let Some(host) = self.hosts.forbidden(&address) {
            return Err(format!("it is on {host}"));
        }
        // A development server's certificate is often its own, and the browser has already taken the script from it.
        let client = candor_sys::http::trusting_client().no_proxy().redirect(reqwest::redirect::Policy::none());
        let fetched = async {
            let response = client.timeout(MAP_TIMEOUT).build()?.get(address.clone()).send().await?;
            reqwest::Result::Ok((response.status(), response.text().await?))
        };
        match fetched.await {
            Ok((status, json)) if status.is_success() => Ok((address, json)),
            Ok((status, _)) => Err(format!("{} answers {status}", address.path())),
            Err(error) => Err(format!("{}: {}", address.path(), error.without_url())),
        }
    }

    /// Taken as it is written, it would give mutants of its libraries, and none that `--since` could place.
    fn leave_unmapped(&self, file: &str, text: &str, why: &str) -> Option<Arc<str>> {
        if let Some(reason) = library_reason(file, text) {
            return self.leave_out(file, LeftOutKind::Library, reason);
        }
        let reason = format!("its source map cannot be fetched: {why}");
        lock(&self.found).unmapped.insert(LeftOut { file: file.into(), kind: LeftOutKind::Unreadable, reason });
        None
    }

    async fn take(&self, file: String, rewrite: impl FnOnce() -> Rewritten + Send + 'static) -> Option<Arc<str>> {
        let Ok(Rewritten { text, mutants, sources, left_out }) = spawn_blocking(rewrite).await else {
            return self.leave_out(&file, LeftOutKind::Unreadable, "Candor crashed on it, which is a bug".to_owned());
        };
        mutants.into_iter().for_each(|mutant| self.note(mutant));
        let mut found = lock(&self.found);
        for source in sources {
            found.sources.entry(source.file.clone()).or_insert(source);
        }
        found.left_out.extend(left_out);
        text.map(Arc::from)
    }

    fn leave_out(&self, file: &str, kind: LeftOutKind, reason: String) -> Option<Arc<str>> {
        lock(&self.found).left_out.insert(LeftOut { file: file.into(), kind, reason });
        None
    }
}

fn key(url: &Url) -> &str {
    &url[Position::BeforePath..Position::AfterQuery]
}
