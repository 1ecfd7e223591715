//! A child process that cannot outlive Candor, and nor can its own children.

use std::{
    io,
    path::Path,
    process::{ExitStatus, Stdio},
    time::Duration,
};

use command_fds::{CommandFdExt, FdMapping};
use rustix::process::{Pid, Signal, kill_process_group, test_kill_process_group};
use tokio::{
    net::unix::pipe,
    process::{Child, ChildStdin, Command},
};

use crate::{Output, watchdog};

/// How often a group whose leader has gone is checked for members: nothing announces the last one's exit.
const GROUP_POLL: Duration = Duration::from_millis(5);

/// The leader of a process group of its own. Dropping it kills the group.
#[derive(Debug)]
pub struct Process {
    child: Child,
    /// None once the group is known to be empty, since its number may then go to a stranger.
    group: Option<Pid>,
}

/// Two pipes beside the standard ones: the child reads descriptor 3 and writes descriptor 4.
#[derive(Debug)]
pub struct Channel {
    pub sender: pipe::Sender,
    pub receiver: pipe::Receiver,
}

/// A user's command, with no input. A bare name is looked up on PATH; any other is relative to `cwd`.
pub fn command_in(cwd: &Path, program: &str, arguments: &[String]) -> Command {
    let mut command = Command::new(if program.contains('/') { cwd.join(program) } else { program.into() });
    command.args(arguments).current_dir(cwd).stdin(Stdio::null());
    command
}

impl Process {
    pub fn spawn(mut command: Command) -> io::Result<Self> {
        let (child, group) = watchdog::get()?.spawn(&mut command)?;
        Ok(Self { child, group })
    }

    pub fn spawn_with_channel(mut command: Command) -> io::Result<(Self, Channel)> {
        let (sender, child_input) = pipe::pipe()?;
        let (child_output, receiver) = pipe::pipe()?;
        let mappings = vec![
            FdMapping { parent_fd: child_input.into_blocking_fd()?, child_fd: 3 },
            FdMapping { parent_fd: child_output.into_blocking_fd()?, child_fd: 4 },
        ];
        command.fd_mappings(mappings).map_err(io::Error::other)?;
        Ok((Self::spawn(command)?, Channel { sender, receiver }))
    }

    /// Spawns with standard output and error interleaved into one [`Output`].
    pub fn spawn_keeping_output(mut command: Command) -> io::Result<(Self, Output)> {
        let output = Output::of(&mut command)?;
        Ok((Self::spawn(command)?, output))
    }

    pub fn id(&self) -> Option<u32> {
        self.child.id()
    }

    pub fn take_stdin(&mut self) -> Option<ChildStdin> {
        self.child.stdin.take()
    }

    /// Waits for the leader alone. Safe to cancel.
    pub async fn wait(&mut self) -> io::Result<ExitStatus> {
        let status = self.child.wait().await;
        self.has_members();
        status
    }

    /// Whether any process of the group is left.
    pub fn has_members(&mut self) -> bool {
        if self.group.is_some_and(|group| test_kill_process_group(group).is_err()) {
            self.forget_group();
        }
        self.group.is_some()
    }

    /// Asks the whole group to end, and kills what is left of it after `grace`.
    pub async fn terminate(&mut self, grace: Duration) {
        self.signal(Signal::TERM);
        let emptied = async {
            while self.wait().await.is_ok() && self.group.is_some() {
                tokio::time::sleep(GROUP_POLL).await;
            }
        };
        let _ = tokio::time::timeout(grace, emptied).await;
        self.kill().await;
    }

    /// Kills the whole group at once, and reaps the leader.
    pub async fn kill(&mut self) {
        self.signal(Signal::KILL);
        self.forget_group();
        let _ = self.child.wait().await;
    }

    fn signal(&self, signal: Signal) {
        if let Some(group) = self.group {
            // Fails only where the group has gone already.
            let _ = kill_process_group(group, signal);
        }
    }

    fn forget_group(&mut self) {
        if let (Some(group), Ok(watchdog)) = (self.group.take(), watchdog::get()) {
            watchdog.forget_group(group);
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.signal(Signal::KILL);
        self.forget_group();
    }
}
