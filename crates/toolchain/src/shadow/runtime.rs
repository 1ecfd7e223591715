//! Evaluation in the app's runtimes, through the server's Clojure API.

use std::sync::{Arc, Mutex};

use candor_core::{
    fault::Fault,
    ports::{Affinity, AttachedRuntime, Evaluation, Inventory, Pinned, Runtime, async_trait},
};
use candor_sys::lock;
use futures_util::{StreamExt, stream::FuturesUnordered};
use serde_json::Value;

use super::{
    builds::synchronise,
    edn,
    nrepl::Session,
    relay::Relay,
    server::{START, Server},
    table::name,
};

pub struct Runtimes {
    pub server: Arc<Server>,
    /// Where there is none, every build that is watched counts.
    pub declared: Vec<String>,
}

/// One page, until it reloads or reconnects.
struct One {
    server: Arc<Server>,
    /// As a keyword.
    build: String,
    id: u64,
    idle: Mutex<Option<Session>>,
}

impl Runtimes {
    async fn all(&self) -> Result<Vec<One>, Fault> {
        let mut session = Session::open(&self.server).await?;
        let mut builds = self.declared.clone();
        if builds.is_empty() {
            let (_, _, table) = synchronise(&self.server).await?;
            builds.extend(table.into_iter().filter(|(_, row)| row.is_watched).map(|(name, _)| name));
        }
        let mut all = Vec::new();
        for build in builds {
            let misnamed = || Fault::no_answer(format!("`{build}` cannot be the name of a shadow-cljs build"));
            let build = edn::keyword(&build).ok_or_else(misnamed)?;
            let one = |id| One { server: self.server.clone(), build: build.clone(), id, idle: Mutex::default() };
            all.extend(ids(&self.server, &mut session, &build).await?.into_iter().map(one));
        }
        session.close().await;
        Ok(all)
    }
}

#[async_trait]
impl Runtime for Runtimes {
    async fn evaluate(&self, source: &str) -> Result<Evaluation, Fault> {
        let nobody = || Fault::not_attempted("no runtime is attached").remedy("Open the app in a browser.");
        let runtime = self.all().await?.into_iter().next().ok_or_else(nobody)?;
        let evaluation = runtime.evaluate(source).await;
        runtime.release().await;
        evaluation
    }
}

#[async_trait]
impl Affinity for Runtimes {
    async fn pin(&self, stamp: &str) -> Result<Option<Arc<dyn Pinned>>, Fault> {
        let ask = |runtime: One| {
            let wanted = Evaluation::Value(stamp.into());
            tokio::spawn(async move {
                let answer = runtime.evaluate(&runtime.server.options.spellings.stamp).await;
                if answer.as_ref() == Ok(&wanted) {
                    return Ok(Some(runtime));
                }
                runtime.release().await;
                answer.map(|_| None)
            })
        };
        // All at once, and each to its own end: a tab that is asleep, or stopped in a debugger, answers late.
        let mut answers: FuturesUnordered<_> = self.all().await?.into_iter().map(ask).collect();
        while let Some(answer) = answers.next().await {
            if let Some(runtime) = answer.map_err(|error| Fault::no_answer(error.to_string()))?? {
                return Ok(Some(Arc::new(runtime)));
            }
        }
        Ok(None)
    }
}

#[async_trait]
impl Inventory for Runtimes {
    async fn attached(&self) -> Result<Vec<AttachedRuntime>, Fault> {
        let clients = Relay::open(&self.server, |mut relay| async move { relay.runtimes(false).await }).await?;
        let describe = |client: &Value| {
            let info = &client[":client-info"];
            let build = Some(name(&info[":build-id"])).filter(|build| !build.is_empty())?;
            let description = info[":user-agent"].as_str().map_or_else(|| name(&info[":host"]), str::to_owned);
            (self.declared.is_empty() || self.declared.contains(&build)).then(|| AttachedRuntime {
                id: client[":client-id"].to_string(),
                build: Some(build),
                description,
            })
        };
        Ok(clients.iter().filter_map(describe).collect())
    }
}

#[async_trait]
impl Runtime for One {
    async fn evaluate(&self, source: &str) -> Result<Evaluation, Fault> {
        // If the runtime vanished during one form, the server would send the next to any other.
        if edn::has_several_forms(source) {
            return Ok(Evaluation::Unreadable("this is more than one form; wrap them in (do …)".to_owned()));
        }
        let idle = lock(&self.idle).take();
        let mut session = match idle {
            Some(session) => session,
            None => Session::open(&self.server).await?,
        };
        let Self { server, build, id, .. } = self;
        let names = &server.options.spellings;
        let call = format!("({} {build} {} {{:runtime-id {id}}})", names.evaluate, edn::quote(source));
        let answer = read(&session.eval(&call).await?)?;
        if answer.is_null() {
            return Err(Fault::no_answer(format!("shadow-cljs is not watching the build {build}")).remedy(START));
        }
        let evaluation = match judge(&answer, &names.exception) {
            Evaluation::Unreadable(_) if !ids(server, &mut session, build).await?.contains(id) => Evaluation::Gone,
            evaluation => evaluation,
        };
        *lock(&self.idle) = Some(session);
        Ok(evaluation)
    }
}

#[async_trait]
impl Pinned for One {
    async fn release(&self) {
        let idle = lock(&self.idle).take();
        if let Some(session) = idle {
            session.close().await;
        }
    }
}

async fn ids(server: &Server, session: &mut Session, build: &str) -> Result<Vec<u64>, Fault> {
    let call = format!("(mapv :client-id ({} {build}))", server.options.spellings.list_runtimes);
    Ok(read(&session.eval(&call).await?)?.as_array().into_iter().flatten().filter_map(Value::as_u64).collect())
}

fn read(printed: &str) -> Result<Value, Fault> {
    edn::read(printed).map_err(|cause| Fault::no_answer(format!("shadow-cljs's answer is unreadable: {cause}")))
}

/// nREPL reports success whatever became of the form.
fn judge(answer: &Value, exception: &str) -> Evaluation {
    let (unread, err) = (&answer[":read-ex"], answer[":err"].as_str().unwrap_or_default().trim());
    if !unread.is_null() {
        return Evaluation::Unreadable(unread[":cause"].as_str().map_or_else(|| unread.to_string(), str::to_owned));
    }
    match answer[":results"].as_array().and_then(|results| results.last()?.as_str()) {
        Some(result) if result == exception && !err.is_empty() => Evaluation::Threw(err.to_owned()),
        Some(result) if result == exception => Evaluation::Threw("it threw".to_owned()),
        _ if !err.is_empty() => Evaluation::Unreadable(err.to_owned()),
        Some(result) if result.starts_with('"') => Evaluation::Value(edn::read(result).unwrap_or(result.into())),
        Some(result) => Evaluation::Value(result.into()),
        None => Evaluation::Unreadable("it gave no result".to_owned()),
    }
}
