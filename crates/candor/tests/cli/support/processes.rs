//! The processes of this machine, for tests that end Candor's or check that none is left.

use std::process::Command;

pub struct Process {
    pub id: u32,
    pub parent: u32,
    pub group: u32,
    pub kilobytes: u32,
    pub command: String,
}

/// Without those that have ended and wait to be reaped.
pub fn processes() -> Vec<Process> {
    let listed = Command::new("ps").args(["-Aww", "-o", "pid=,ppid=,pgid=,rss=,stat=,command="]).output().unwrap();
    let parse = |line: &str| {
        let mut words = line.split_whitespace();
        let [id, parent, group, size] = [(); 4].map(|()| words.next().and_then(|word| word.parse().ok()));
        let process = Process { id: id?, parent: parent?, group: group?, kilobytes: size?, command: line.to_owned() };
        (!words.next()?.starts_with('Z')).then_some(process)
    };
    String::from_utf8_lossy(&listed.stdout).lines().filter_map(parse).collect()
}

pub fn members(group: u32) -> Vec<Process> {
    processes().into_iter().filter(|process| process.group == group).collect()
}

/// A process by its id, or a group by its id after `-`.
pub fn kill(target: &str) {
    Command::new("sh").args(["-c", &format!("kill -s KILL -- {target}")]).status().unwrap();
}
