//! What passes between the browser and servers: stubs, blocks, requests and cookies.

use candor_core::{argument::Block, body::Body, fault::Fault};

use super::{
    absence,
    actor::{Actor, Unmet},
};
use crate::driver::{AddressPattern, Exchange, Route};

const LISTED: usize = 10;

pub async fn stub(actor: &Actor<'_>, method: &str, address: &str, status: i64) -> Result<(), Fault> {
    let status = u16::try_from(status).ok().filter(|status| (200..600).contains(status));
    let status = status.ok_or_else(|| Fault::wrong("a stub's status must be from 200 to 599"))?;
    let bindings = actor.call.context.bindings();
    let Body { media_type, text } = match actor.call.step.block.as_deref() {
        Some(Block::Table(_)) => return Err(Fault::wrong("a stub's body is a doc string, not a table")),
        Some(Block::DocString { content, media_type }) => Body::filled(content, media_type.as_deref(), &bindings),
        None => Body::plain(""),
    };
    let address = AddressPattern::parse(address)?;
    add(actor, Route::Stub { method: method.into(), address, status, media_type, body: text.into() }).await
}

pub async fn block(actor: &Actor<'_>, address: &str) -> Result<(), Fault> {
    add(actor, Route::Block(AddressPattern::parse(address)?)).await
}

async fn add(actor: &Actor<'_>, route: Route) -> Result<(), Fault> {
    actor.unblocked(actor.port(|ports| &ports.stubs)?.route(actor.session.add_route(route))).await
}

pub async fn requested(actor: &Actor<'_>, method: &str, address: &str, status: Option<i64>) -> Result<(), Fault> {
    let (requests, address) = (actor.port(|ports| &ports.requests)?, AddressPattern::parse(address)?);
    let fits = |it: &&Exchange| it.method == method && (status.is_none() || it.status.map(i64::from) == status);
    let look = || async {
        let all = requests.requests().await?;
        let (near, others): (Vec<_>, Vec<_>) = all.iter().partition(|it| address.matches(&it.url));
        Ok(match (near.iter().any(fits), near.is_empty()) {
            (true, _) => Ok(()),
            (_, false) => Err(format!("the requests to that address were:{}", listed(&near))),
            _ if others.is_empty() => Err("there has been no request".into()),
            _ => Err(format!("none went to that address. The last were:{}", listed(&others))),
        })
    };
    actor.poll(look).await
}

fn listed(exchanges: &[&Exchange]) -> String {
    let line = |Exchange { method, url, status }: &&Exchange| {
        format!("\n  {method} {url}: {}", status.map_or("no answer".into(), |status| status.to_string()))
    };
    exchanges[exchanges.len().saturating_sub(LISTED)..].iter().map(line).collect()
}

/// A failure shows no value but the one that the step asks about: the others may be sessions.
pub async fn has_cookie(actor: &Actor<'_>, name: &str, value: Option<&str>) -> Result<(), Fault> {
    let cookies = actor.port(|ports| &ports.cookies)?;
    let look = || async {
        let all = cookies.cookies().await?;
        let values: Vec<_> = all.iter().filter(|(own, _)| own == name).map(|(_, value)| value.as_str()).collect();
        let names: Vec<_> = all.iter().map(|(name, _)| name.as_str()).collect();
        Ok(match values[..] {
            [] if all.is_empty() => Err("the page has no cookies".into()),
            [] => Err(format!("the page has the cookies {}", names.join(", "))),
            _ if value.is_none_or(|value| values.contains(&value)) => Ok(()),
            _ => Err(format!("its value is '{}'", values.join("', '"))),
        })
    };
    actor.poll(look).await
}

pub async fn lacks_cookie(actor: &Actor<'_>, name: &str) -> Result<(), Fault> {
    absence::settled(actor).await?;
    if actor.unblocked(actor.port(|ports| &ports.cookies)?.cookies()).await?.iter().any(|(own, _)| own == name) {
        return Err(actor.fault(Unmet::refused("it was there once the last action had settled".into())));
    }
    Ok(())
}
