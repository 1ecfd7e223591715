//! A small process that cleans up if Candor is killed.
//!
//! It reads a socket that only Candor writes, so it sees the end of it however Candor dies. A parent-death signal would
//! miss grandchildren, and macOS has none. It is a shell, not this binary, so that it also serves the library.

use std::{
    io::{self, Write},
    os::{
        fd::OwnedFd,
        unix::{ffi::OsStrExt, net::UnixStream, process::CommandExt},
    },
    path::Path,
    process::{Command, Stdio},
    sync::{LazyLock, Mutex},
};

use rustix::process::Pid;
use tokio::process::Child;

const SCRIPT: &str = r#"
trap '' INT TERM HUP
groups=' ' starting=
while IFS= read -r line; do
  item=${line#?}
  case $line in
    s*) starting=$item ;;
    +*) groups="$groups$item " starting= ;;
    -*) groups="${groups%% $item *} ${groups#* $item }" ;;
    d*) set -- "$@" "$item" ;;
    r*) for folder; do shift; [ "$folder" = "$item" ] || set -- "$@" "$folder"; done ;;
  esac
done
groups=$groups$starting
if [ "$groups" != ' ' ]; then
  for group in $groups; do kill -s TERM -- "-$group"; done
  sleep 0.3
  for group in $groups; do kill -s KILL -- "-$group"; done
fi
[ $# -eq 0 ] || rm -rf -- "$@"
"#;

pub(crate) struct Watchdog {
    /// A socket, since a child that wrote to a pipe with no reader would die of it.
    line: UnixStream,
    /// Held to write, and from before a child starts until its group has been told of.
    turn: Mutex<()>,
}

pub(crate) fn get() -> io::Result<&'static Watchdog> {
    static WATCHDOG: LazyLock<io::Result<Watchdog>> = LazyLock::new(|| {
        let mut command = Command::new("/bin/sh");
        command.args(["-c", SCRIPT, "candor-watchdog"]).env("PATH", "/usr/bin:/bin").current_dir("/").process_group(0);
        let (line, theirs) = UnixStream::pair()?;
        command.stdin(OwnedFd::from(theirs)).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
        Ok(Watchdog { line, turn: Mutex::default() })
    });
    WATCHDOG.as_ref().map_err(|error| io::Error::other(format!("could not start the watchdog, /bin/sh: {error}")))
}

impl Watchdog {
    /// Starts the command as the leader of a watched group. The child announces itself before it runs, since Candor
    /// may die before `spawn` has returned.
    pub fn spawn(&'static self, command: &mut tokio::process::Command) -> io::Result<(Child, Option<Pid>)> {
        let announce = || {
            let mut line = io::Cursor::new([0; 16]);
            writeln!(line, "s{}", std::process::id())?;
            let _ = (&self.line).write_all(&line.get_ref()[..line.position() as usize]);
            Ok(())
        };
        // SAFETY: it neither allocates nor locks, so it is sound between fork and exec.
        unsafe { command.process_group(0).pre_exec(announce) };
        let _turn = crate::lock(&self.turn);
        let child = command.spawn();
        let id = child.as_ref().ok().and_then(Child::id);
        let _ = (&self.line).write_all(id.map_or_else(|| "s\n".to_owned(), |id| format!("+{id}\n")).as_bytes());
        Ok((child?, id.and_then(|id| Pid::from_raw(id.cast_signed()))))
    }

    pub fn forget_group(&self, group: Pid) {
        self.tell(b'-', group.as_raw_pid().to_string().as_bytes());
    }

    pub fn watch_folder(&self, folder: &Path) {
        self.tell(b'd', folder.as_os_str().as_bytes());
    }

    pub fn forget_folder(&self, folder: &Path) {
        self.tell(b'r', folder.as_os_str().as_bytes());
    }

    fn tell(&self, order: u8, item: &[u8]) {
        // The first line of a path that has a line break would name another folder.
        if !item.contains(&b'\n') {
            let _turn = crate::lock(&self.turn);
            let _ = (&self.line).write_all(&[&[order], item, b"\n"].concat());
        }
    }
}
