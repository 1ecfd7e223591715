//! What a child process prints.

use std::{
    collections::VecDeque,
    io,
    sync::{Arc, Mutex},
};

use tokio::{net::unix::pipe, process::Command, task::AbortHandle};

/// Only the end is kept, so that a chatty server costs bounded memory.
const KEPT_BYTES: usize = 256 * 1024;

/// The last 256 KiB of a process's standard output and error, interleaved.
#[derive(Debug)]
pub struct Output {
    shared: Arc<Shared>,
    reader: AbortHandle,
}

#[derive(Debug)]
struct Shared {
    pipe: pipe::Receiver,
    kept: Mutex<VecDeque<u8>>,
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
        self.with_kept(|kept| String::from_utf8_lossy(kept.make_contiguous()).into_owned())
    }

    /// All that has been printed since the last call.
    pub fn take(&self) -> String {
        self.with_kept(|kept| String::from_utf8_lossy(std::mem::take(kept).make_contiguous()).into_owned())
    }

    fn with_kept(&self, use_kept: impl FnOnce(&mut VecDeque<u8>) -> String) -> String {
        // Straight from the descriptor: the runtime may not have noticed the last writes yet.
        self.shared.read(|pipe, buffer| Ok(rustix::io::read(pipe, buffer)?));
        use_kept(&mut self.shared.kept.lock().expect("no panic while the lock is held"))
    }
}

impl Shared {
    /// Reads what is waiting, and says whether more can come.
    fn read(&self, read: impl Fn(&pipe::Receiver, &mut [u8]) -> io::Result<usize>) -> bool {
        let mut kept = self.kept.lock().expect("no panic while the lock is held");
        let mut buffer = [0; 16 * 1024];
        for _ in 0..KEPT_BYTES / buffer.len() {
            match read(&self.pipe, &mut buffer) {
                Ok(0) => return false,
                Ok(count) => kept.extend(&buffer[..count]),
                Err(error) => return error.kind() == io::ErrorKind::WouldBlock,
            }
            let excess = kept.len().saturating_sub(KEPT_BYTES);
            kept.drain(..excess);
        }
        true
    }
}

impl Drop for Output {
    fn drop(&mut self) {
        self.reader.abort();
    }
}
