//! A small process that cleans up if Candor is killed.
//!
//! It reads a pipe that only Candor writes, so it sees the end of it however Candor dies. A parent-death signal would
//! miss grandchildren, and macOS has none. It is a shell, not this binary, so that it also serves the library.

use std::{
    io::{self, Write},
    os::unix::{ffi::OsStrExt, process::CommandExt},
    path::Path,
    process::{ChildStdin, Command, Stdio},
    sync::{LazyLock, Mutex},
};

use rustix::process::Pid;

const SCRIPT: &str = r#"
trap '' INT TERM HUP
groups=' '
while IFS= read -r line; do
  item=${line#?}
  case $line in
    +*) groups="$groups$item " ;;
    -*) groups="${groups%% $item *} ${groups#* $item }" ;;
    d*) set -- "$@" "$item" ;;
    r*) for folder; do shift; [ "$folder" = "$item" ] || set -- "$@" "$folder"; done ;;
  esac
done
if [ "$groups" != ' ' ]; then
  for group in $groups; do kill -s TERM -- "-$group"; done
  sleep 0.3
  for group in $groups; do kill -s KILL -- "-$group"; done
fi
[ $# -eq 0 ] || rm -rf -- "$@"
"#;

pub(crate) struct Watchdog(Mutex<ChildStdin>);

pub(crate) fn get() -> io::Result<&'static Watchdog> {
    static WATCHDOG: LazyLock<io::Result<Watchdog>> = LazyLock::new(|| {
        let mut command = Command::new("/bin/sh");
        command.args(["-c", SCRIPT, "candor-watchdog"]).env("PATH", "/usr/bin:/bin").current_dir("/").process_group(0);
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
        Ok(Watchdog(Mutex::new(child.stdin.take().expect("stdin is piped"))))
    });
    WATCHDOG.as_ref().map_err(|error| io::Error::other(format!("could not start the watchdog, /bin/sh: {error}")))
}

impl Watchdog {
    pub fn watch_group(&self, group: Pid) {
        self.tell(b'+', group.as_raw_pid().to_string().as_bytes());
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
            let mut pipe = crate::lock(&self.0);
            let _ = pipe.write_all(&[&[order], item, b"\n"].concat());
        }
    }
}
