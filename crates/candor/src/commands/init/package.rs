//! A project's `package.json`, and the package manager that goes with it.

use std::path::Path;

use candor_core::diagnostic::Diagnostic;
use serde_json::Value;

use crate::project::{fill_excerpts, read_text, show};

const MAX_BYTES: usize = 4 << 20;
/// A project that has left npm often keeps its old lock file, so that comes last.
pub const LOCK_FILES: [(&str, &str); 5] = [
    ("pnpm-lock.yaml", "pnpm"),
    ("yarn.lock", "yarn"),
    ("bun.lock", "bun"),
    ("bun.lockb", "bun"),
    ("package-lock.json", "npm"),
];

pub struct Package {
    json: Value,
    pub manager: &'static str,
    /// It has no dependencies, or they are there.
    pub is_installed: bool,
}

impl Package {
    pub fn read(root: &Path) -> Result<Option<Self>, Box<Diagnostic>> {
        let path = root.join("package.json");
        if !path.exists() {
            return Ok(None);
        }
        let json = parse(&path)?;
        let root = root.canonicalize().unwrap_or_else(|_| root.to_owned());
        // In a workspace, the lock file and the packages are further up, but never beyond the repository.
        let depth = root.ancestors().position(|folder| folder.join(".git").exists()).map_or(usize::MAX, |up| up + 1);
        let folders = || root.ancestors().take(depth);
        let has_dependencies = json.get("dependencies").or(json.get("devDependencies")).is_some();
        let has_packages = folders().any(|it| it.join("node_modules").is_dir() || it.join(".pnp.cjs").is_file());
        let manager = folders().find_map(manager_in).unwrap_or("npm");
        Ok(Some(Self { json, manager, is_installed: has_packages || !has_dependencies }))
    }

    pub fn script(&self, name: &str) -> Option<&str> {
        self.json["scripts"][name].as_str()
    }

    pub fn scripts(&self) -> impl Iterator<Item = &str> {
        self.json["scripts"].as_object().into_iter().flat_map(|scripts| scripts.values()).filter_map(Value::as_str)
    }

    pub fn depends_on(&self, name: &str) -> bool {
        ["dependencies", "devDependencies"].iter().any(|list| self.json[list].get(name).is_some())
    }

    /// What goes before a program that the project has installed.
    pub fn launcher(&self) -> &'static str {
        match self.manager {
            "pnpm" => "pnpm exec ",
            "yarn" => "yarn ",
            "bun" => "bunx ",
            _ => "npx ",
        }
    }
}

fn parse(path: &Path) -> Result<Value, Box<Diagnostic>> {
    serde_json::from_str(read_text(path, MAX_BYTES)?.trim_start_matches('\u{feff}')).map_err(|error| {
        let mut problem = Diagnostic::error("invalid-package", format!("{} is not JSON: {error}", show(path)));
        (problem.file, problem.line) = (Some(show(path)), Some(error.line() as u32));
        fill_excerpts([&mut problem]);
        Box::new(problem)
    })
}

fn manager_in(folder: &Path) -> Option<&'static str> {
    let json = parse(&folder.join("package.json")).ok()?;
    let declared = json["packageManager"].as_str().and_then(|it| it.split('@').next());
    let by_name = LOCK_FILES.iter().find(|(_, manager)| Some(*manager) == declared);
    by_name.or_else(|| LOCK_FILES.iter().find(|(file, _)| folder.join(file).is_file())).map(|(_, manager)| *manager)
}
