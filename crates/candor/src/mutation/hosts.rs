//! The hosts that a mutated app may talk to: this machine, and those that the user has named.

use candor_core::diagnostic::Diagnostic;
use url::{Host, Url};

#[derive(Debug)]
pub struct Hosts {
    /// As a browser spells them.
    pub named: Vec<String>,
}

impl Hosts {
    pub fn new<'a>(names: impl IntoIterator<Item = &'a String>) -> Result<Self, Box<Diagnostic>> {
        let parse = |name: &String| match Host::parse(name) {
            Ok(host) if !name.contains('*') => Ok(host.to_string()),
            _ => Err(Box::new(
                Diagnostic::error("bad-host", format!("{name:?} is not the name of a host"))
                    .suggesting("name each host in full, with no scheme or port, as in staging.example.com".to_owned()),
            )),
        };
        Ok(Self { named: names.into_iter().map(parse).collect::<Result<_, _>>()? })
    }

    /// The address's host, unless the app may talk to it.
    pub fn forbidden(&self, address: &Url) -> Option<String> {
        let host = address.host()?;
        let is_local = match host {
            Host::Domain(name) => name == "localhost" || name.ends_with(".localhost"),
            Host::Ipv4(number) => number.is_loopback() || number.is_unspecified(),
            Host::Ipv6(number) => number.is_loopback(),
        };
        Some(host.to_string()).filter(|name| !is_local && !self.named.contains(name))
    }

    pub fn check_base_url(&self, base_url: &str) -> Result<(), Box<Diagnostic>> {
        let Some(host) = Url::parse(base_url).ok().and_then(|url| self.forbidden(&url)) else { return Ok(()) };
        let message = format!("the base URL is on {host}, not on this machine, and a mutated app really talks to it");
        Err(Diagnostic::error("remote-host", message).suggesting(remedy(&host)).into())
    }
}

pub fn remedy(host: &str) -> String {
    format!(
        "if wrong requests can do no harm there, pass --allow-host {host}, or list it in allow-hosts under [mutate]"
    )
}
