//! The projects under `examples/`.

use std::{fs, net::TcpListener};

use crate::support::{Project, repository};

#[test]
fn every_example_passes() {
    let folders = fs::read_dir(repository().join("examples")).unwrap().map(|entry| entry.unwrap().path());
    // An example whose steps are Rust is a member of the workspace, and runs as its own tests.
    let examples: Vec<_> =
        folders.filter(|folder| folder.join("candor.toml").is_file() && !folder.join("Cargo.toml").exists()).collect();
    assert!(!examples.is_empty());

    for example in examples {
        println!("{}", example.display());
        // An example with a server of its own takes its port from here.
        let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
        Project::copy_of(example).with_node_modules().with_env("PORT", port.to_string()).run(&["run"]).exits(0);
    }
}
