use std::{
    fmt,
    io::Read,
    os::unix::process::ExitStatusExt,
    process::{Child, Command, Stdio},
    thread::{self, JoinHandle},
    time::{Duration, Instant},
};

use serde_json::Value;

/// Long enough for a heavily loaded machine; it only keeps a broken test from hanging.
const PATIENCE: Duration = Duration::from_secs(180);

/// A command that has ended. The methods that read scenarios and diagnostics need `--json`.
pub struct Ran {
    /// 128 plus the signal, for a process that one killed.
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

/// A command that is still running. It is killed on drop.
pub struct Running {
    child: Child,
    streams: Option<[JoinHandle<String>; 2]>,
}

impl Ran {
    pub fn of(command: &mut Command) -> Self {
        Running::start(command).finish()
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert!(self.code == code, "expected exit code {code}, but got {self}");
        self
    }

    /// Asserts that stdout or stderr holds the text.
    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(self.stdout.contains(text) || self.stderr.contains(text), "expected {text:?} in {self}");
        self
    }

    #[track_caller]
    pub fn never_says(self, text: &str) -> Self {
        assert!(!self.stdout.contains(text) && !self.stderr.contains(text), "expected no {text:?} in {self}");
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        match serde_json::from_str(&self.stdout) {
            Ok(document) => document,
            Err(error) => panic!("stdout is not one JSON document ({error}): {self}"),
        }
    }

    /// Of all groups, in order.
    pub fn scenarios(&self) -> Vec<Value> {
        list(&self.json()["groups"]).iter().flat_map(|group| list(&group["scenarios"])).collect()
    }

    /// The first of that name.
    #[track_caller]
    pub fn scenario(&self, name: &str) -> Value {
        let found = self.scenarios().into_iter().find(|scenario| scenario["name"] == name);
        found.unwrap_or_else(|| panic!("no scenario {name:?} in {self}"))
    }

    pub fn names(&self) -> Vec<String> {
        texts(&self.scenarios(), "name")
    }

    pub fn statuses(&self) -> Vec<String> {
        texts(&self.scenarios(), "status")
    }

    #[track_caller]
    pub fn step_statuses(&self, scenario: &str) -> Vec<String> {
        texts(&list(&self.scenario(scenario)["steps"]), "status")
    }

    pub fn diagnostics(&self) -> Vec<Value> {
        list(&self.json()["diagnostics"])
    }

    /// The `code` of each diagnostic.
    pub fn codes(&self) -> Vec<String> {
        texts(&self.diagnostics(), "code")
    }
}

impl Running {
    pub fn start(command: &mut Command) -> Self {
        let mut child = command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let streams = [collect(child.stdout.take().unwrap()), collect(child.stderr.take().unwrap())];
        Self { child, streams: Some(streams) }
    }

    pub fn id(&self) -> u32 {
        self.child.id()
    }

    /// By name: `INT`, `TERM` or `KILL`.
    pub fn signal(&self, name: &str) {
        let sent = Command::new("sh").args(["-c", &format!("kill -s {name} {}", self.id())]).status().unwrap();
        assert!(sent.success());
    }

    /// Waits for a sign that it has got somewhere, such as a file that a step writes. Fails if it ends before that.
    #[track_caller]
    pub fn wait_until(&mut self, what: &str, mut holds: impl FnMut() -> bool) {
        let start = Instant::now();
        loop {
            let over = self.child.try_wait().unwrap().is_some() || start.elapsed() > PATIENCE;
            if holds() {
                return;
            }
            if over {
                let _ = self.child.kill();
                panic!("waited in vain until {what}: {}", self.wait());
            }
            thread::sleep(Duration::from_millis(10));
        }
    }

    pub fn finish(mut self) -> Ran {
        self.wait()
    }

    fn wait(&mut self) -> Ran {
        let status = self.child.wait().unwrap();
        let [stdout, stderr] = self.streams.take().unwrap().map(|stream| stream.join().unwrap());
        Ran { code: status.code().unwrap_or_else(|| 128 + status.signal().unwrap()), stdout, stderr }
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

impl fmt::Display for Ran {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "exit code {}\n--- stdout\n{}\n--- stderr\n{}", self.code, self.stdout, self.stderr)
    }
}

fn collect(mut stream: impl Read + Send + 'static) -> JoinHandle<String> {
    thread::spawn(move || {
        let mut bytes = Vec::new();
        stream.read_to_end(&mut bytes).unwrap();
        String::from_utf8_lossy(&bytes).into_owned()
    })
}

fn list(value: &Value) -> Vec<Value> {
    value.as_array().cloned().unwrap_or_default()
}

fn texts(items: &[Value], key: &str) -> Vec<String> {
    items.iter().map(|item| item[key].as_str().unwrap().to_owned()).collect()
}
