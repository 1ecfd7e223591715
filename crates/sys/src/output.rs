//! What a child process prints.

use std::{
    collections::VecDeque,
    io,
    sync::{Arc, Mutex},
};

use tokio::{net::unix::pipe, process::Command, task::AbortHandle};

use crate::lock;

/// Only the end is kept, so that a chatty server costs bounded memory.
const KEPT_BYTES: usize = 256 * 1024;
const LONGEST_WORD: usize = 4096;

/// The last 256 KiB of a process's standard output and error, interleaved.
#[derive(Debug)]
pub struct Output {
    shared: Arc<Shared>,
    reader: AbortHandle,
}

#[derive(Debug)]
struct Shared {
    pipe: pipe::Receiver,
    kept: Mutex<Kept>,
}

#[derive(Debug, Default)]
struct Kept {
    bytes: VecDeque<u8>,
    is_cut: bool,
}

impl Output {
    /// Redirects the output of a command that is yet to be spawned.
    pub fn of(command: &mut Command) -> io::Result<Self> {
        let (writer, pipe) = pipe::pipe()?;
        let writer = writer.into_blocking_fd()?;
        command.stdout(writer.try_clone()?).stderr(writer);
        let shared = Arc::new(Shared { pipe, kept: Mutex::default() });
        let reading = shared.clone();
        let reader = tokio::spawn(async move {
            while reading.pipe.readable().await.is_ok() && reading.read(|pipe, buffer| pipe.try_read(buffer)) {
                tokio::task::yield_now().await;
            }
        });
        Ok(Self { shared, reader: reader.abort_handle() })
    }

    /// All that has been printed up to this moment.
    pub fn text(&self) -> String {
        self.with_kept(Kept::text)
    }

    /// All that has been printed since the last call.
    pub fn take(&self) -> String {
        self.with_kept(|kept| std::mem::take(kept).text())
    }

    fn with_kept(&self, use_kept: impl FnOnce(&mut Kept) -> String) -> String {
        // Straight from the descriptor: the runtime may not have noticed the last writes yet.
        self.shared.read(|pipe, buffer| Ok(rustix::io::read(pipe, buffer)?));
        use_kept(&mut lock(&self.shared.kept))
    }
}

impl Kept {
    /// A cut falls between words and is marked, so that no part of a secret is left where masking would miss it.
    fn text(&mut self) -> String {
        let bytes = self.bytes.make_contiguous();
        if !self.is_cut {
            return String::from_utf8_lossy(bytes).into_owned();
        }
        let start = bytes.iter().take(LONGEST_WORD).position(u8::is_ascii_whitespace).unwrap_or(0);
        format!("…{}", String::from_utf8_lossy(&bytes[start..]))
    }
}

impl Shared {
    /// Reads what is waiting, and says whether more can come.
    fn read(&self, read: impl Fn(&pipe::Receiver, &mut [u8]) -> io::Result<usize>) -> bool {
        let mut kept = lock(&self.kept);
        let mut buffer = [0; 16 * 1024];
        for _ in 0..KEPT_BYTES / buffer.len() {
            match read(&self.pipe, &mut buffer) {
                Ok(0) => return false,
                Ok(count) => kept.bytes.extend(&buffer[..count]),
                Err(error) => return error.kind() == io::ErrorKind::WouldBlock,
            }
            let excess = kept.bytes.len().saturating_sub(KEPT_BYTES);
            kept.bytes.drain(..excess);
            kept.is_cut |= excess > 0;
        }
        true
    }
}

impl Drop for Output {
    fn drop(&mut self) {
        self.reader.abort();
    }
}
