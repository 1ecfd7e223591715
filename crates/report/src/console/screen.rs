//! Buffered output. A timer writes it out, so a quick run costs few writes and a slow one is never behind.

use std::{
    io::{self, Write},
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    thread,
    time::Duration,
};

use candor_core::event::Event;

use super::progress::Progress;
use crate::page::Page;

const TICK: Duration = Duration::from_millis(80);
pub const NO_WRAP: &str = "\x1b[?7l";
pub const WRAP: &str = "\x1b[?7h";

pub struct Screen(Arc<Mutex<State>>);

struct State {
    out: Box<dyn Write + Send>,
    err: Box<dyn Write + Send>,
    colour: bool,
    waiting: String,
    progress: Option<Progress>,
    /// How many lines of progress are on the terminal.
    drawn: usize,
    failure: Option<io::Error>,
}

impl Screen {
    pub fn new(out: Box<dyn Write + Send>, err: Box<dyn Write + Send>, colour: bool) -> Self {
        let state = State { out, err, colour, waiting: String::new(), progress: None, drawn: 0, failure: None };
        let state = Arc::new(Mutex::new(state));
        let weak = Arc::downgrade(&state);
        thread::spawn(move || {
            loop {
                thread::sleep(TICK);
                let Some(state) = weak.upgrade() else { return };
                lock(&state).flush(true);
            }
        });
        Self(state)
    }

    /// Fails if this or any earlier write did.
    pub fn print(&self, text: &str, now: bool) -> io::Result<()> {
        let mut state = lock(&self.0);
        state.waiting.push_str(text);
        if now {
            state.flush(false);
        }
        let named = |error: io::Error| io::Error::new(error.kind(), format!("cannot write to the console: {error}"));
        state.failure.take().map(named).map_or(Ok(()), Err)
    }

    /// To standard error, after all that was printed before.
    pub fn print_aside(&self, text: &str) {
        let mut state = lock(&self.0);
        state.flush(false);
        let written = state.err.write_all(text.as_bytes());
        state.note(written);
    }

    pub fn follow(&self, event: &Event) {
        let mut state = lock(&self.0);
        match (event, &mut state.progress) {
            (Event::RunStarted { info, .. }, progress) if !info.dry_run => {
                *progress = Some(Progress::new(info.planned))
            }
            (_, Some(progress)) => progress.follow(event),
            _ => {}
        }
    }

    pub fn end_progress(&self) {
        lock(&self.0).progress = None;
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        self.end_progress();
        lock(&self.0).flush(false);
    }
}

impl State {
    fn flush(&mut self, with_progress: bool) {
        let mut text = std::mem::take(&mut self.waiting);
        if self.drawn > 0 {
            text.insert_str(0, &format!("\r\x1b[{}A\x1b[J", self.drawn));
            self.drawn = 0;
        }
        if let Some(progress) = self.progress.as_ref().filter(|_| with_progress) {
            let mut page = Page::new(self.colour);
            progress.draw(&mut page);
            self.drawn = page.text.lines().count();
            // Unwrapped, each line takes one row of the terminal, however narrow that is.
            text.extend([NO_WRAP, &page.text, WRAP]);
        }
        if !text.is_empty() {
            let written = self.out.write_all(text.as_bytes()).and_then(|()| self.out.flush());
            self.note(written);
        }
    }

    /// A reader that has left, as in `candor run | head`, is no reason to change the verdict.
    fn note(&mut self, written: io::Result<()>) {
        if let Some(error) = written.err().filter(|error| error.kind() != io::ErrorKind::BrokenPipe) {
            self.failure = Some(error);
        }
    }
}

fn lock(state: &Mutex<State>) -> MutexGuard<'_, State> {
    state.lock().unwrap_or_else(PoisonError::into_inner)
}
