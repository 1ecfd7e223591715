//! Where a project's costumes are kept. Each is as good as a password.

use std::{
    fs::{self, File, TryLockError},
    io,
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

use candor_core::{
    costume::{Stock, check_name},
    fault::Fault,
};
use serde::{Deserialize, Serialize};

const FOLDER: &str = ".candor/wardrobe";
/// No costume's name starts with a dot. A lock file is never removed, since someone may be about to lock it.
const LOCKS: &str = ".locks";
const LABEL: &str = "costume.json";
const VERSION: u32 = 1;

pub struct Wardrobe {
    root: PathBuf,
    folder: PathBuf,
}

/// Written last, so a costume that has one is complete.
#[derive(Serialize, Deserialize)]
pub struct Label {
    version: u32,
    /// The page on which it was signed in.
    #[serde(default)]
    pub url: String,
}

/// A costume that nobody else can use until this is dropped.
pub struct Taken {
    pub folder: PathBuf,
    _lock: File,
}

impl Wardrobe {
    pub fn of(root: &Path) -> Self {
        Self { root: root.to_owned(), folder: root.join(FOLDER) }
    }

    /// Only reads.
    pub fn stock(&self) -> Stock {
        let entries = fs::read_dir(&self.folder).into_iter().flatten().flatten();
        let names = entries.filter_map(|entry| entry.file_name().into_string().ok());
        let names: Vec<_> = names.filter(|name| self.has(name)).collect();
        let tracked = if names.is_empty() { None } else { self.check_untracked().err() };
        let with_fault = |name: String| {
            let fault = tracked.clone().or_else(|| self.label(&name).err());
            (name, fault)
        };
        names.into_iter().map(with_fault).collect()
    }

    pub fn has(&self, name: &str) -> bool {
        self.path(name).is_ok_and(|folder| folder.join(LABEL).exists())
    }

    pub fn label(&self, name: &str) -> Result<Label, Fault> {
        let folder = self.path(name)?;
        let unusable = |why: String| {
            Fault::wrong(format!("the costume `{name}` {why}"))
                .remedy(format!("make it anew: `candor costume destroy {name}`, then `candor costume init {name}`"))
        };
        if folder.is_symlink() || self.folder.is_symlink() {
            return Err(unusable("is behind a link, which leads out of the wardrobe".to_owned()));
        }
        let read = fs::read(folder.join(LABEL)).and_then(|bytes| Ok(serde_json::from_slice::<Label>(&bytes)?));
        match read.map_err(|error| unusable(format!("has an unreadable {LABEL}: {error}")))? {
            label @ Label { version: VERSION, .. } => Ok(label),
            Label { version, .. } => {
                Err(unusable(format!("has the format version {version}, and this Candor reads version {VERSION}")))
            }
        }
    }

    /// The costume need not exist yet.
    pub fn take(&self, name: &str) -> Result<Taken, Fault> {
        let folder = self.path(name)?;
        if self.folder.is_symlink() {
            return Err(Fault::wrong(format!("{FOLDER} is a link")).remedy("remove it: costumes stay in the project"));
        }
        let open = || {
            candor_sys::make_private_folder(&self.folder)?;
            fs::write(self.folder.join(".gitignore"), "*\n")?;
            fs::create_dir_all(self.folder.join(LOCKS))?;
            File::options().create(true).append(true).open(self.folder.join(LOCKS).join(name))
        };
        let lock = open().map_err(|error| unwritable(&self.folder, &error))?;
        match lock.try_lock() {
            Ok(()) => Ok(Taken { folder, _lock: lock }),
            Err(TryLockError::Error(error)) => Err(unwritable(&self.folder, &error)),
            Err(TryLockError::WouldBlock) => {
                Err(Fault::no_answer(format!("the costume `{name}` is in use by another Candor"))
                    .remedy("Wait for that run, or that `candor costume init`, to end."))
            }
        }
    }

    /// Where there is no git or no repository, nothing is tracked.
    pub fn check_untracked(&self) -> Result<(), Fault> {
        let mut git = Command::new("git");
        git.args(["-c", "core.fsmonitor=false", "ls-files", "--", FOLDER]).current_dir(&self.root).stdin(Stdio::null());
        if !git.output().is_ok_and(|listed| !listed.stdout.is_empty()) {
            return Ok(());
        }
        Err(Fault::wrong(format!("git tracks {FOLDER}, which holds signed-in sessions"))
            .remedy(format!("run `git rm -r --cached {FOLDER}`; if it was ever pushed, sign those sessions out")))
    }

    pub fn path(&self, name: &str) -> Result<PathBuf, Fault> {
        check_name(name).map(|()| self.folder.join(name))
    }
}

impl Taken {
    /// Leaves an empty folder.
    pub fn clear(&self) -> Result<(), Fault> {
        self.destroy()?;
        candor_sys::make_private_folder(&self.folder).map_err(|error| unwritable(&self.folder, &error))
    }

    pub fn complete(&self, url: &str) -> Result<(), Fault> {
        let label = serde_json::to_vec(&Label { version: VERSION, url: url.to_owned() })?;
        candor_sys::write_private_file(&self.folder.join(LABEL), &label)
            .map_err(|error| unwritable(&self.folder, &error))
    }

    /// A link is removed, not followed.
    pub fn destroy(&self) -> Result<(), Fault> {
        match fs::remove_dir_all(&self.folder) {
            Err(error) if error.kind() != io::ErrorKind::NotFound => Err(unwritable(&self.folder, &error)),
            _ => Ok(()),
        }
    }
}

fn unwritable(folder: &Path, error: &io::Error) -> Fault {
    Fault::no_answer(format!("cannot change {}: {error}", folder.display()))
}
