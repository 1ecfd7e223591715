use std::{
    fs::Metadata,
    os::unix::fs::MetadataExt,
    time::{Duration, SystemTime},
};

/// Tells that a file has been written or replaced, without reading it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FileStamp {
    /// Moves on every write and rename, also one that keeps the modification time.
    pub changed: SystemTime,
    length: u64,
    inode: u64,
}

impl FileStamp {
    pub fn of(metadata: &Metadata) -> Self {
        let since_epoch = Duration::new(metadata.ctime().max(0).cast_unsigned(), metadata.ctime_nsec() as u32);
        Self { changed: SystemTime::UNIX_EPOCH + since_epoch, length: metadata.len(), inode: metadata.ino() }
    }
}
