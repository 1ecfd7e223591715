//! Which browser to run.

use std::{
    cmp::Reverse,
    env, fs,
    path::{Path, PathBuf},
};

use candor_core::fault::Fault;

use crate::programs::{self, on_path, variable};

pub const INSTALL: &str = "Install one with `apt-get install chromium-headless-shell chromium` or `npx playwright \
    install chromium`, or name yours in CANDOR_BROWSER or in the interface's `executable`.";

const SHELLS: Kind = Kind {
    commands: &["chromium-headless-shell", "chrome-headless-shell", "headless_shell"],
    playwright: "chromium_headless_shell-",
    puppeteer: "chrome-headless-shell",
    applications: &[],
};

const BROWSERS: Kind = Kind {
    commands: &["chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome", "microsoft-edge"],
    playwright: "chromium-",
    puppeteer: "chrome",
    applications: &["Google Chrome", "Chromium", "Microsoft Edge", "Google Chrome for Testing"],
};

/// The names that one kind of build goes by.
struct Kind {
    commands: &'static [&'static str],
    /// What its folders start with in Playwright's cache.
    playwright: &'static str,
    /// Its folder in Puppeteer's cache.
    puppeteer: &'static str,
    /// On macOS.
    applications: &'static [&'static str],
}

/// The configured browser, else the one in `CANDOR_BROWSER`, else the fastest one installed.
pub fn find(configured: Option<&Path>, root: &Path, headed: bool) -> Result<PathBuf, Fault> {
    let named = match configured {
        Some(name) => Some(locate(name, root, "the interface's `executable`")?),
        None => {
            variable("CANDOR_BROWSER").map(|name| locate(name.as_ref(), ".".as_ref(), "CANDOR_BROWSER")).transpose()?
        }
    };
    match named {
        Some(path) if headed && is_shell(&path) => {
            Err(Fault::no_answer(format!("--headed needs a full browser, and {} is a headless shell", path.display()))
                .remedy("Name Chrome, Chromium or Edge in CANDOR_BROWSER or in the interface's `executable`."))
        }
        Some(path) => Ok(path),
        None if headed => BROWSERS.installed().ok_or_else(|| missing("no Chrome, Chromium or Edge for --headed")),
        None => SHELLS.installed().or_else(|| BROWSERS.installed()).ok_or_else(|| missing("no browser")),
    }
}

fn locate(name: &Path, base: &Path, named_by: &str) -> Result<PathBuf, Fault> {
    programs::locate(name, base).ok_or_else(|| {
        Fault::no_answer(format!("there is no browser at {}, which {named_by} names", name.display())).remedy(INSTALL)
    })
}

fn missing(what: &str) -> Fault {
    Fault::no_answer(format!("found {what} on PATH, among the applications, or in Playwright's or Puppeteer's cache"))
        .remedy(INSTALL)
}

fn is_shell(path: &Path) -> bool {
    SHELLS.commands.iter().any(|name| path.ends_with(name))
}

impl Kind {
    fn installed(&self) -> Option<PathBuf> {
        let home = env::home_dir().unwrap_or_default();
        self.commands
            .iter()
            .find_map(|name| on_path(name.as_ref()))
            .or_else(|| [Path::new("/"), &home].iter().find_map(|base| self.inside(&base.join("Applications"))))
            .or_else(|| self.cached(&home))
    }

    /// Both caches hold a folder for each version, and in it one for the platform.
    fn cached(&self, home: &Path) -> Option<PathBuf> {
        let cache = variable("XDG_CACHE_HOME").map_or_else(|| home.join(".cache"), PathBuf::from);
        let playwright = variable("PLAYWRIGHT_BROWSERS_PATH")
            .map(PathBuf::from)
            .into_iter()
            .chain([cache.join("ms-playwright"), home.join("Library/Caches/ms-playwright")]);
        let puppeteer = variable("PUPPETEER_CACHE_DIR").map_or_else(|| home.join(".cache/puppeteer"), PathBuf::from);
        playwright
            .flat_map(|folder| newest_first(&folder, self.playwright))
            .chain(newest_first(&puppeteer.join(self.puppeteer), ""))
            .flat_map(|version| newest_first(&version, "chrome"))
            .find_map(|platform| self.inside(&platform))
    }

    fn inside(&self, folder: &Path) -> Option<PathBuf> {
        let bundled = self.applications.iter().map(|name| folder.join(format!("{name}.app/Contents/MacOS/{name}")));
        self.commands.iter().map(|name| folder.join(name)).chain(bundled).find(|path| path.is_file())
    }
}

fn newest_first(folder: &Path, prefix: &str) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut names: Vec<_> = entries.filter_map(|entry| entry.file_name().into_string().ok()).collect();
    names.retain(|name| name.starts_with(prefix));
    names.sort_by_cached_key(|name| {
        Reverse(name.split(['-', '.']).filter_map(|part| part.parse().ok()).collect::<Vec<u32>>())
    });
    names.iter().map(|name| folder.join(name)).collect()
}
