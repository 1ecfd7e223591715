//! What must not show in any output: the project's secrets, and the credentials in its addresses.

use std::env;

use candor_core::{diagnostic::Diagnostic, secrets::Masker};

use super::Project;

/// `base_url` is that of `--base-url`.
pub fn masker_of<'a>(
    projects: impl IntoIterator<Item = &'a Project>,
    base_url: Option<&str>,
) -> Result<Masker, Box<Diagnostic>> {
    let mut secrets: Vec<String> = base_url.into_iter().flat_map(credentials_in).collect();
    for project in projects {
        secrets.extend(project.secrets.values().cloned());
        secrets.extend(credentials_in(&serde_json::to_string(&project.config).expect("a config is plain data")));
    }
    Masker::new(secrets.iter().map(String::as_str)).map_err(|cause| Diagnostic::error("invalid-secret", cause).into())
}

impl Project {
    pub fn masker(&self) -> Result<Masker, Box<Diagnostic>> {
        masker_of([self], None)
    }

    pub(super) fn read_secrets(&mut self) {
        for (index, name) in self.config.secrets.iter().enumerate() {
            // CI systems pass a secret that they do not have as an empty variable.
            match env::var(name).ok().filter(|value| !value.is_empty()) {
                Some(value) => drop(self.secrets.insert(name.clone(), value)),
                None => self.for_plan.push(
                    Diagnostic::error("missing-secret", format!("the secret {name} has no value"))
                        .at(self.places.of(&["secrets", &index.to_string()]))
                        .suggesting(format!("set the environment variable {name}")),
                ),
            }
        }
    }
}

/// The `user:password` of each address. The password alone may be a common word, such as `test`.
fn credentials_in(text: &str) -> impl Iterator<Item = String> {
    text.split("://").skip(1).filter_map(|rest| {
        let (credentials, _) = rest.split(['/', '?', '#', ' ', '"']).next()?.rsplit_once('@')?;
        (credentials.contains(':') && credentials != ":").then(|| credentials.to_owned())
    })
}
