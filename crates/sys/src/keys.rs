//! Single keys from the terminal.

use std::io::{self, Read};

use rustix::termios::{LocalModes, OptionalActions, SpecialCodeIndex, Termios, tcgetattr, tcgetpgrp, tcsetattr};
use tokio::sync::mpsc;

/// While it exists, keys arrive without Enter and are not shown. Ctrl-C and output work as ever.
pub struct Keys {
    before: Termios,
    pressed: mpsc::UnboundedReceiver<u8>,
}

impl Keys {
    /// None where standard input is no terminal, or this is a background job, which reading would stop.
    pub fn listen() -> Option<Self> {
        let before =
            tcgetattr(io::stdin()).ok().filter(|_| tcgetpgrp(io::stdin()) == Ok(rustix::process::getpgrp()))?;
        let mut single = before.clone();
        single.local_modes.remove(LocalModes::ICANON | LocalModes::ECHO);
        single.special_codes[SpecialCodeIndex::VMIN] = 1;
        single.special_codes[SpecialCodeIndex::VTIME] = 0;
        tcsetattr(io::stdin(), OptionalActions::Now, &single).ok()?;
        let (send, pressed) = mpsc::unbounded_channel();
        std::thread::spawn(move || io::stdin().lock().bytes().map_while(Result::ok).try_for_each(|key| send.send(key)));
        Some(Self { before, pressed })
    }

    /// None once the terminal has gone.
    pub async fn next(&mut self) -> Option<u8> {
        self.pressed.recv().await
    }
}

impl Drop for Keys {
    fn drop(&mut self) {
        // Fails only where the terminal has gone.
        let _ = tcsetattr(io::stdin(), OptionalActions::Now, &self.before);
    }
}
