use std::{
    io,
    path::{Path, PathBuf},
};

use crate::watchdog;

/// A private temporary folder. It is removed when dropped, and also if Candor is killed.
#[derive(Debug)]
pub struct TempFolder(PathBuf);

impl TempFolder {
    pub fn new(prefix: &str) -> io::Result<Self> {
        let watchdog = watchdog::get()?;
        let private = std::os::unix::fs::PermissionsExt::from_mode(0o700);
        let path = tempfile::Builder::new().prefix(prefix).permissions(private).tempdir()?.keep();
        watchdog.watch_folder(&path);
        Ok(Self(path))
    }

    pub fn path(&self) -> &Path {
        &self.0
    }
}

impl Drop for TempFolder {
    fn drop(&mut self) {
        // What a dying process is still writing to stays with the watchdog.
        if let (Ok(()), Ok(watchdog)) = (std::fs::remove_dir_all(&self.0), watchdog::get()) {
            watchdog.forget_folder(&self.0);
        }
    }
}
