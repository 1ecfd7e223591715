use std::{
    fs::File,
    io::{Read, Write},
    os::{
        fd::{FromRawFd, OwnedFd},
        unix::process::CommandExt,
    },
    process::{Child, Command},
    ptr::null_mut,
    sync::mpsc,
    time::Duration,
};

const PATIENCE: Duration = Duration::from_secs(200);
const WHERE_IS_THE_CURSOR: &[u8] = b"\x1b[6n";

/// A program whose controlling terminal is a real pseudo-terminal.
pub struct Terminal {
    child: Child,
    keyboard: File,
    output: mpsc::Receiver<u8>,
}

impl Terminal {
    pub fn start(mut command: Command) -> Self {
        let (mut ours, mut theirs) = (0, 0);
        let mut size = libc::winsize { ws_row: 50, ws_col: 200, ws_xpixel: 0, ws_ypixel: 0 };
        // SAFETY: the pointers are valid for the call, and the descriptors that it opens have no other owner.
        let (ours, theirs) = unsafe {
            assert_eq!(libc::openpty(&mut ours, &mut theirs, null_mut(), null_mut(), &raw mut size), 0);
            (File::from_raw_fd(ours), OwnedFd::from_raw_fd(theirs))
        };
        // SAFETY: both calls are sound between fork and exec.
        unsafe {
            command.pre_exec(|| {
                libc::setsid();
                libc::ioctl(0, libc::TIOCSCTTY as _, 0);
                Ok(())
            });
        }
        let end = || theirs.try_clone().unwrap();
        let child = command.env("TERM", "xterm").stdin(end()).stdout(end()).stderr(end()).spawn().unwrap();
        let (keyboard, (sender, output)) = (ours.try_clone().unwrap(), mpsc::channel());
        std::thread::spawn(move || {
            let (mut recent, mut in_escape) = (Vec::new(), false);
            for byte in std::io::BufReader::new(&ours).bytes().map_while(Result::ok) {
                recent.push(byte);
                if recent.ends_with(WHERE_IS_THE_CURSOR) {
                    let _ = (&ours).write_all(b"\x1b[10;1R");
                }
                if byte == 0x1b {
                    (recent, in_escape) = (vec![byte], true);
                } else if in_escape {
                    in_escape = recent[1] == b'[' && (recent.len() == 2 || !byte.is_ascii_alphabetic());
                } else {
                    let _ = sender.send(byte);
                }
            }
        });
        Self { child, keyboard, output }
    }

    pub fn types(&mut self, keys: &str) -> &mut Self {
        self.keyboard.write_all(keys.as_bytes()).unwrap();
        self
    }

    /// Reads on until the text has been written, with escape sequences left out.
    #[track_caller]
    pub fn shows(&mut self, text: &str) -> &mut Self {
        let mut seen = Vec::new();
        while !seen.ends_with(text.as_bytes()) {
            let Ok(byte) = self.output.recv_timeout(PATIENCE) else {
                panic!("the terminal never showed {text:?}, but:\n{}", String::from_utf8_lossy(&seen));
            };
            seen.push(byte);
        }
        self
    }

    pub fn exit_code(&mut self) -> Option<i32> {
        self.child.wait().unwrap().code()
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
