//! Follows `candor watch --json`.

use std::{
    fs,
    io::{BufRead, BufReader},
    process::{Child, Stdio},
    sync::mpsc,
    time::Duration,
};

use serde_json::Value;

use super::Project;

const PATIENCE: Duration = Duration::from_secs(100);

pub struct Watching<'a> {
    project: &'a Project,
    child: Child,
    lines: mpsc::Receiver<String>,
    /// Every line read so far.
    pub heard: Vec<Value>,
}

impl Project {
    pub fn watch(&self, arguments: &[&str]) -> Watching<'_> {
        let mut command = self.command(&[&["watch", "--json"], arguments].concat());
        let mut child = command.stdin(Stdio::null()).stdout(Stdio::piped()).spawn().unwrap();
        let (stdout, (send, lines)) = (BufReader::new(child.stdout.take().unwrap()), mpsc::channel());
        std::thread::spawn(move || stdout.lines().map_while(Result::ok).try_for_each(|line| send.send(line)));
        Watching { project: self, child, lines, heard: Vec::new() }
    }

    /// As an editor does that writes a new file and renames it. However slow the machine, that is one change.
    pub fn save(&self, path: &str, content: impl AsRef<[u8]>) {
        let scratch = format!("{path}.tmp");
        self.write(&scratch, content);
        fs::rename(self.path(&scratch), self.path(path)).unwrap();
    }
}

impl Watching<'_> {
    /// The next line of this kind that holds the text.
    #[track_caller]
    pub fn next(&mut self, event: &str, text: &str) -> Value {
        loop {
            let Ok(line) = self.lines.recv_timeout(PATIENCE) else {
                let heard: Vec<String> = self.heard.iter().map(|line| format!("{:.700}", line.to_string())).collect();
                panic!("no {event} with {text:?} came after:\n{}", heard.join("\n"));
            };
            let value: Value = serde_json::from_str(&line).unwrap();
            self.heard.push(value.clone());
            if value["event"] == event && line.contains(text) {
                return value;
            }
        }
    }

    /// The scenarios of the next run, in order, each as `NAME STATUS`.
    #[track_caller]
    pub fn run(&mut self) -> Vec<String> {
        let result = &self.next("run-finished", "")["result"];
        let groups = result["groups"].as_array().unwrap().iter();
        let scenarios = groups.flat_map(|group| group["scenarios"].as_array().unwrap());
        scenarios.map(|it| format!("{} {}", it["name"].as_str().unwrap(), it["status"].as_str().unwrap())).collect()
    }

    /// The status, once it has seen all that happened before now and has come to rest.
    #[track_caller]
    pub fn rest(&mut self) -> Value {
        self.next("status", r#""state":"idle""#);
        let name = format!("note-{}.txt", self.heard.len());
        self.project.save(&name, "");
        self.next("status", &format!("nothing ran for {name}"))
    }

    /// Sends Ctrl-C, and returns the exit code.
    pub fn interrupt(&mut self) -> Option<i32> {
        self.project.program("sh", &["-c", &format!("kill -s INT {}", self.child.id())]).status().unwrap();
        self.next("status", r#""state":"stopped""#);
        self.child.wait().unwrap().code()
    }
}

impl Drop for Watching<'_> {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
