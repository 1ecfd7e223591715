//! A driver that Candor runs on this machine, on loopback. Each serves one session.

use std::{
    env,
    net::{Ipv4Addr, TcpListener},
    path::{Path, PathBuf},
    process::Stdio,
    time::Duration,
};

use candor_core::fault::Fault;
use candor_sys::{Output, Process, TempFolder};
use tokio::process::Command;
use url::Url;

use super::{
    end::End,
    settings::{Browser, Settings},
};
use crate::programs;

/// Nothing announces that a driver listens.
const POLL: Duration = Duration::from_millis(10);
/// Another program may take a port between its choice and its use.
const PORTS_TRIED: usize = 3;

/// Dropped in this order: the folder, with the browser's profile, goes once nothing writes to it.
pub struct Driver {
    process: Process,
    output: Output,
    _folder: TempFolder,
}

impl Driver {
    pub async fn start(settings: &Settings, root: &Path) -> Result<(Self, End), Fault> {
        let browser = settings.own.browser;
        let path = find(settings, root)?;
        let failed = |cause: String| {
            Fault::no_answer(format!("the driver {} did not start: {cause}", path.display())).remedy(install(browser))
        };
        let mut last_words = String::new();
        for _ in 0..PORTS_TRIED {
            let (mut driver, port) = Self::spawn(&path, browser).map_err(|error| failed(error.to_string()))?;
            let end = End::new(Url::parse(&format!("http://127.0.0.1:{port}"))?)?;
            let answering = async {
                while end.get("status").await.is_err() {
                    tokio::time::sleep(POLL).await;
                }
            };
            tokio::select! {
                _ = driver.process.wait() => last_words = driver.last_words(),
                () = answering => return Ok((driver, end)),
            }
        }
        Err(failed(last_words))
    }

    fn spawn(path: &Path, browser: Browser) -> std::io::Result<(Self, u16)> {
        let folder = TempFolder::new("candor-")?;
        let port = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?.local_addr()?.port();
        let mut command = Command::new(path);
        command.stdin(Stdio::null()).env("TMPDIR", folder.path());
        match browser {
            Browser::Firefox => command.args([&format!("--port={port}"), "--websocket-port=0"]),
            Browser::Webkit => command.args([&format!("--port={port}"), "--host=127.0.0.1"]),
            Browser::Safari => command.args(["--port", &port.to_string()]),
            _ => command.arg(format!("--port={port}")),
        };
        let (process, output) = Process::spawn_keeping_output(command)?;
        Ok((Self { process, output, _folder: folder }, port))
    }

    pub fn last_words(&self) -> String {
        programs::last_words(&self.output.text())
    }

    pub async fn kill(mut self) {
        self.process.kill().await;
    }
}

fn find(settings: &Settings, root: &Path) -> Result<PathBuf, Fault> {
    let browser = settings.own.browser;
    let has_display = ["DISPLAY", "WAYLAND_DISPLAY"].iter().any(|name| programs::variable(name).is_some());
    if browser == Browser::Webkit && !has_display {
        return Err(
            Fault::no_answer("WebKitGTK needs a display, and there is none").remedy("Run Candor under `xvfb-run`.")
        );
    }
    let usual = match browser {
        Browser::Firefox => "geckodriver",
        Browser::Chrome | Browser::Chromium => "chromedriver",
        Browser::Edge => "msedgedriver",
        Browser::Webkit => "WebKitWebDriver",
        Browser::Safari => "safaridriver",
    };
    let (found, what) = match &settings.own.driver {
        Some(name) => {
            (programs::locate(name, root), format!("at {}, which the interface's `driver` names", name.display()))
        }
        None => (programs::on_path(usual.as_ref()), format!("called {usual} on PATH")),
    };
    found.ok_or_else(|| Fault::no_answer(format!("there is no driver {what}")).remedy(install(browser)))
}

/// The browser's executable, where its driver is not to find it.
pub fn binary(settings: &Settings, root: &Path) -> Result<Option<PathBuf>, Fault> {
    match &settings.shared.executable {
        Some(name) => programs::locate(name, root).map(Some).ok_or_else(|| {
            Fault::no_answer(format!(
                "there is no browser at {}, which the interface's `executable` names",
                name.display()
            ))
        }),
        // Its driver takes arguments only together with the executable.
        None if settings.own.browser == Browser::Webkit => {
            let folders =
                [format!("/usr/lib/{}-linux-gnu", env::consts::ARCH), "/usr/libexec".into(), "/usr/lib".into()];
            let builds = ["webkit2gtk-4.1", "webkit2gtk-4.0", "webkitgtk-6.0"];
            let paths = folders.iter().flat_map(|folder| builds.map(|build| format!("{folder}/{build}/MiniBrowser")));
            Ok(paths.map(PathBuf::from).find(|path| path.is_file()))
        }
        None => Ok(None),
    }
}

pub fn install(browser: Browser) -> String {
    let how = match browser {
        Browser::Firefox => {
            "Install Firefox, and its driver with `cargo install geckodriver` or `brew install geckodriver`"
        }
        Browser::Chrome | Browser::Chromium => {
            "Install the browser and a chromedriver of the same version, as with `apt-get install chromium chromium-driver`"
        }
        Browser::Edge => "Install Edge and an msedgedriver of the same version",
        Browser::Webkit => "Install both with `apt-get install webkit2gtk-driver`",
        Browser::Safari => "On macOS, run `safaridriver --enable` once",
    };
    format!("{how}. The interface's `driver` and `executable` name ones that are not on PATH.")
}
