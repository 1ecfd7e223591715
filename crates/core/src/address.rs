//! Where a step's location leads.

use url::{ParseError, Url};

use crate::fault::Fault;

/// An address with one of `schemes`.
pub fn resolve(location: &str, base: Option<&str>, schemes: &[&str]) -> Result<Url, Fault> {
    let base = base.and_then(|base| Url::parse(base).ok());
    match Url::options().base_url(base.as_ref()).parse(location) {
        Ok(address) if schemes.contains(&address.scheme()) => Ok(address),
        Ok(_) => Err(Fault::wrong(format!("'{location}' is not an address that this step can go to"))
            .remedy("Begin it with http:// or https://, or with / for a path under the base URL.")),
        Err(ParseError::RelativeUrlWithoutBase) => Err(Fault::not_attempted(format!(
            "'{location}' is relative, and there is no base URL to resolve it against"
        ))
        .remedy("Pass --base-url, give the interface a base-url, or give the group a folder to serve.")),
        Err(error) => Err(Fault::wrong(format!("'{location}' is not an address: {error}"))),
    }
}
