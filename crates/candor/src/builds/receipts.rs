//! Keeps what Candor saw of each build, in `.candor/builds`.

use std::{
    fs::{self, File, TryLockError},
    io,
    path::{Path, PathBuf},
    time::Duration,
};

use candor_core::staleness::Receipt;

const VERSION: u32 = 1;
/// A wait for a file lock cannot be interrupted.
const LOCK_POLL: Duration = Duration::from_millis(20);

pub struct Receipts {
    pub folder: PathBuf,
}

impl Receipts {
    pub fn of(root: &Path) -> Self {
        Self { folder: root.join(".candor/builds") }
    }

    /// One that cannot be read is as good as none.
    pub fn read(&self, build: &str) -> Option<Receipt> {
        let (version, receipt): (u32, Receipt) = serde_json::from_slice(&fs::read(self.file(build)).ok()?).ok()?;
        (version == VERSION).then_some(receipt)
    }

    pub fn write(&self, build: &str, receipt: Option<&Receipt>) -> io::Result<()> {
        let Some(receipt) = receipt else { return fs::remove_file(self.file(build)) };
        let draft = self.file(build).with_extension("draft");
        fs::write(&draft, serde_json::to_vec(&(VERSION, receipt))?)?;
        fs::rename(draft, self.file(build))
    }

    /// The right to build, until it is dropped. Shards, and the tests of a Rust program, start side by side.
    pub async fn lock(&self) -> io::Result<File> {
        fs::create_dir_all(&self.folder)?;
        let lock = File::options().create(true).append(true).open(self.folder.join("lock"))?;
        loop {
            match lock.try_lock() {
                Ok(()) => return fs::write(self.folder.join(".gitignore"), "*\n").map(|()| lock),
                Err(TryLockError::WouldBlock) => tokio::time::sleep(LOCK_POLL).await,
                Err(TryLockError::Error(error)) => return Err(error),
            }
        }
    }

    fn file(&self, build: &str) -> PathBuf {
        self.folder.join(url::form_urlencoded::byte_serialize(build.as_bytes()).collect::<String>() + ".json")
    }
}
