//! What a folder holds.

use std::{fs, path::Path};

use candor_core::diagnostic::Diagnostic;

use super::{
    cucumber::CucumberSuite,
    dev_server::{Certainty, DevServer, USUAL_PORT},
    package::{LOCK_FILES, Package},
};
use crate::project::{CONFIG_NAME, Kind};

pub const USUAL_FOLDER: &str = "features";
/// For an app that keeps its own source in `features`, which must not be loaded as step code.
const OTHER_FOLDER: &str = "acceptance";
const SITE_FOLDERS: [&str; 10] = [".", "public", "dist", "site", "_site", "www", "build", "app", "docs", "src"];
/// Files that mark a server in another language, with its usual port. Its `package.json` only builds assets.
const BACKENDS: [(&str, u16); 4] = [("artisan", 8000), ("manage.py", 8000), ("config.ru", 3000), ("mix.exs", 4000)];

pub struct Survey {
    pub app: App,
    pub package: Option<Package>,
    /// For features and step code.
    pub folder: &'static str,
    pub has_features: bool,
    pub has_step_code: bool,
    pub has_tsconfig: bool,
    pub has_root_types: bool,
    /// What the user should check.
    pub doubts: Vec<Diagnostic>,
}

pub enum App {
    /// There is a `candor.toml` already.
    Configured,
    Cucumber {
        suite: CucumberSuite,
        base_url: Option<String>,
    },
    DevServer(DevServer),
    Static(&'static str),
    /// The user starts it, at this address.
    Running(String),
    /// There is none, so the project gets a small one.
    Sample,
}

impl Survey {
    pub fn of(root: &Path, base_url: Option<&str>) -> Result<Self, Box<Diagnostic>> {
        let package = Package::read(root)?;
        let is_taken = !finds(Kind::Feature, root, USUAL_FOLDER) && holds_app_source(root);
        let folder = if is_taken { OTHER_FOLDER } else { USUAL_FOLDER };
        let mut doubts = Vec::new();
        Ok(Self {
            app: App::find(root, package.as_ref(), base_url, &mut doubts),
            package,
            folder,
            has_features: finds(Kind::Feature, root, folder),
            has_step_code: finds(Kind::Steps, root, folder),
            has_tsconfig: root.join("tsconfig.json").is_file(),
            has_root_types: root.join("candor.d.ts").is_file(),
            doubts,
        })
    }
}

impl App {
    fn find(root: &Path, package: Option<&Package>, base_url: Option<&str>, doubts: &mut Vec<Diagnostic>) -> Self {
        if fs::symlink_metadata(root.join(CONFIG_NAME)).is_ok() {
            doubts.extend(
                base_url.map(|_| doubt("--base-url was not written anywhere", "set `base-url` in candor.toml")),
            );
            return Self::Configured;
        }
        if let Some(suite) = CucumberSuite::find(root, package, doubts) {
            return Self::Cucumber { suite, base_url: base_url.map(str::to_owned) };
        }
        if let Some(url) = base_url {
            return Self::Running(url.to_owned());
        }
        if let Some((_, port)) = BACKENDS.iter().find(|(marker, _)| root.join(marker).is_file()) {
            return Self::guessed(*port, doubts);
        }
        let site = SITE_FOLDERS.into_iter().find(|folder| root.join(folder).join("index.html").is_file());
        match (package.and_then(|package| DevServer::find(root, package)), site) {
            (Some(server), _) if server.certainty != Certainty::Guessed => Self::DevServer(server),
            (_, Some(folder)) => Self::Static(folder),
            (Some(server), None) => {
                let message = format!("nothing says where `{}` listens", server.command.join(" "));
                doubts.push(doubt(
                    &message,
                    "it is given PORT; if it does not read that, correct the port in candor.toml",
                ));
                Self::DevServer(server)
            }
            (None, None) if is_bare(root) => Self::Sample,
            (None, None) => Self::guessed(USUAL_PORT, doubts),
        }
    }

    fn guessed(port: u16, doubts: &mut Vec<Diagnostic>) -> Self {
        let url = format!("http://localhost:{port}");
        doubts.push(doubt(&format!("the app's address is a guess: {url}"), "correct `base-url` in candor.toml"));
        Self::Running(url)
    }

    pub fn kind(&self) -> &'static str {
        match self {
            Self::Configured => "configured",
            Self::Cucumber { .. } => "cucumber-js",
            Self::DevServer(_) => "dev-server",
            Self::Static(_) => "static",
            Self::Running(_) => "running",
            Self::Sample => "sample",
        }
    }

    pub fn describe(&self) -> String {
        match self {
            Self::Configured => format!("This project has a {CONFIG_NAME} already."),
            Self::Cucumber { .. } => "Found a cucumber-js suite. Candor runs it as it is.".to_owned(),
            Self::DevServer(server) => {
                format!(
                    "Found a dev server. Each run starts `{}` and tests {}.",
                    server.command.join(" "),
                    server.url()
                )
            }
            Self::Static(folder) => format!("Found a static site. Each run serves {folder}/index.html and its folder."),
            Self::Running(url) => format!("Each run tests {url}, so start the app first."),
            Self::Sample => "Found no app, so here is a small one to try Candor on.".to_owned(),
        }
    }
}

/// Whether a file, folder or glob has any file of that kind.
pub fn finds(kind: Kind, root: &Path, entry: &str) -> bool {
    !kind.list(root, &[entry.to_owned()], &|_| None).files.is_empty()
}

fn doubt(message: &str, advice: &str) -> Diagnostic {
    Diagnostic::warning("check-config", message).suggesting(advice.to_owned())
}

fn holds_app_source(root: &Path) -> bool {
    let is_source = |path: &Path| {
        Kind::Steps.takes(path)
            || path.extension().is_some_and(|it| ["jsx", "tsx", "vue", "svelte", "html"].iter().any(|kind| it == *kind))
    };
    ignore::Walk::new(root.join(USUAL_FOLDER)).flatten().any(|entry| is_source(entry.path()))
}

/// It holds no more than a new repository does, or one into which Candor was just installed.
fn is_bare(root: &Path) -> bool {
    let is_boilerplate = |name: &str| {
        [".", "README", "LICENSE", "candor", "node_modules", "package.json"].iter().any(|start| name.starts_with(start))
            || LOCK_FILES.iter().any(|(file, _)| name == *file)
    };
    fs::read_dir(root).into_iter().flatten().flatten().all(|entry| is_boilerplate(&entry.file_name().to_string_lossy()))
}
