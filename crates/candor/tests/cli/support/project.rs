use std::{
    ffi::{OsStr, OsString},
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use tempfile::TempDir;

use super::{Ran, Running};

/// These change what the binary prints, so a test gets them only by asking.
const AMBIENT: [&str; 8] =
    ["CI", "GITHUB_ACTIONS", "GITHUB_STEP_SUMMARY", "NO_COLOR", "FORCE_COLOR", "CLICOLOR", "CLICOLOR_FORCE", "COLUMNS"];

/// A project in a temporary folder, which is removed on drop.
pub struct Project {
    root: PathBuf,
    env: Vec<(String, OsString)>,
    _folder: TempDir,
}

/// The root of Candor's own repository.
pub fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).unwrap().to_owned()
}

impl Project {
    /// From paths and their contents.
    pub fn new(files: &[(&str, &str)]) -> Self {
        let folder = tempfile::Builder::new().prefix("candor-test-").tempdir().unwrap();
        let project = Self { root: folder.path().canonicalize().unwrap(), env: Vec::new(), _folder: folder };
        files.iter().fold(project, |project, (path, content)| project.with(path, content))
    }

    /// A copy of `tests/fixtures/NAME`.
    pub fn fixture(name: &str) -> Self {
        Self::copy_of(repository().join("crates/candor/tests/fixtures").join(name))
    }

    pub fn copy_of(folder: impl AsRef<Path>) -> Self {
        let project = Self::new(&[]);
        copy(folder.as_ref(), &project.root);
        project
    }

    pub fn with(self, path: &str, content: impl AsRef<[u8]>) -> Self {
        self.write(path, content);
        self
    }

    /// Links the repository's npm packages in.
    pub fn with_node_modules(self) -> Self {
        let packages = repository().join("node_modules");
        assert!(packages.is_dir(), "{} is missing: run `npm ci`", packages.display());
        std::os::unix::fs::symlink(packages, self.path("node_modules")).unwrap();
        self
    }

    /// Sets a variable for every later run.
    pub fn with_env(mut self, name: &str, value: impl AsRef<OsStr>) -> Self {
        self.set_env(name, value);
        self
    }

    pub fn set_env(&mut self, name: &str, value: impl AsRef<OsStr>) {
        self.env.push((name.to_owned(), value.as_ref().to_owned()));
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.root.join(path)
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        let path = self.path(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    #[track_caller]
    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap_or_else(|error| panic!("cannot read {path}: {error}"))
    }

    /// Runs `candor` to its end, in the project's root.
    pub fn run(&self, arguments: &[&str]) -> Ran {
        Ran::of(&mut self.command(arguments))
    }

    pub fn spawn(&self, arguments: &[&str]) -> Running {
        Running::start(&mut self.command(arguments))
    }

    /// To adjust before [`Ran::of`] or [`Running::start`].
    pub fn command(&self, arguments: &[&str]) -> Command {
        self.program(crate::BINARY, arguments)
    }

    /// Any program, with the folder and environment that `candor` would get.
    pub fn program(&self, program: impl AsRef<OsStr>, arguments: &[&str]) -> Command {
        let mut command = Command::new(program);
        for name in AMBIENT {
            command.env_remove(name);
        }
        command.args(arguments).current_dir(&self.root).envs(self.env.iter().cloned());
        command
    }
}

fn copy(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap_or_else(|error| panic!("cannot list {}: {error}", from.display())) {
        let name = entry.unwrap().file_name();
        let (from, to) = (from.join(&name), to.join(&name));
        if from.is_file() {
            fs::copy(from, to).unwrap();
        } else if name != "node_modules" && name != ".candor" {
            copy(&from, &to);
        }
    }
}
