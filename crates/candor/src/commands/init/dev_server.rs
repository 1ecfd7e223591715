//! Which script of a `package.json` serves the app, and on which port.

use std::path::Path;

use regex::Regex;

use super::package::Package;
use crate::project::read_text;

const SCRIPTS: [&str; 4] = ["dev", "start", "serve", "develop"];
pub const USUAL_PORT: u16 = 3000;
const MAX_BYTES: usize = 1 << 20;

/// A program, its default port, and the name of the config file that can change that, without its extension.
const TOOLS: &[(&str, u16, &str)] = &[
    ("vite", 5173, "vite.config"),
    ("vite:dev", 5173, "vite.config"),
    ("react-router", 5173, "vite.config"),
    ("vitepress", 5173, ""),
    ("next", 3000, ""),
    ("nuxt", 3000, "nuxt.config"),
    ("nuxi", 3000, "nuxt.config"),
    ("astro", 4321, "astro.config"),
    ("ng", 4200, "angular"),
    ("ember", 4200, ""),
    ("react-scripts", 3000, ".env"),
    ("vue-cli-service", 8080, "vue.config"),
    ("webpack", 8080, "webpack.config"),
    ("webpack-dev-server", 8080, "webpack.config"),
    ("rsbuild", 3000, "rsbuild.config"),
    ("parcel", 1234, ""),
    ("gatsby", 8000, ""),
    ("docusaurus", 3000, ""),
    ("eleventy", 8080, ""),
    ("wrangler", 8787, ""),
    ("http-server", 8080, ""),
    ("live-server", 8080, ""),
    ("serve", 3000, ""),
];
/// These run a server of the project's own.
const RUNTIMES: [&str; 7] = ["node", "nodemon", "tsx", "ts-node", "ts-node-dev", "bun", "deno"];

const PORT_IN_SCRIPT: &str = r"(?:\s(?:--port|-p|--listen|-l)[ =]|\bPORT=(?:\$\{PORT:-)?)(\d{2,5})\b";
/// The surest first: the default in `env.PORT || 80` and `listen(80`, then `port: 80` and `PORT=80`.
const PORT_IN_FILE: [&str; 2] =
    [r#"(?:\bPORT\)?\s*(?:\|\||\?\?)|\.listen\()\s*["']?(\d{2,5})\b"#, r#"(?i)\bport["']?\s*[:=]\s*["']?(\d{2,5})\b"#];
/// Their ports are not the app's: Vite's `preview` and `hmr`, and lines that are commented out.
const OTHER_PORTS: &str = r"(?m)\b(?:preview|hmr)\s*:\s*\{[^}]*\}|^\s*(?://|#).*";

pub struct DevServer {
    pub command: [&'static str; 3],
    pub port: u16,
    pub certainty: Certainty,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Certainty {
    /// A tool whose ways are known.
    Tool,
    /// The script, or a file that it names, gives a port.
    Stated,
    /// The script may not even be a server.
    Guessed,
}

impl DevServer {
    pub fn find(root: &Path, package: &Package) -> Option<Self> {
        let servers = SCRIPTS.into_iter().filter_map(|name| {
            let (port, certainty) = port_of(root, &with_called_scripts(package.script(name)?, package));
            Some(Self { command: [package.manager, "run", name], port, certainty })
        });
        servers.min_by_key(|server| server.certainty)
    }

    pub fn url(&self) -> String {
        format!("http://localhost:{}", self.port)
    }
}

/// Puts in place of `npm run web`, `npm:web` and `run-p web` the text of the script `web`.
fn with_called_scripts(script: &str, package: &Package) -> String {
    let calls = ["npm", "yarn", "pnpm", "bun run", "run-p"].iter().any(|caller| script.contains(caller));
    let called = |word: &str| package.script(word.trim_start_matches("npm:")).filter(|_| calls);
    // `concurrently` takes each command in quotes.
    let script = script.replace(['"', '\''], " ; ");
    script
        .split_whitespace()
        .map(|word| called(word).map_or(word.to_owned(), |it| format!("; {it}")))
        .collect::<Vec<_>>()
        .join(" ")
}

fn port_of(root: &Path, script: &str) -> (u16, Certainty) {
    let commands: Vec<&str> = script.split([';', '&', '|']).collect();
    if let Some((command, (_, default, config))) = commands.iter().find_map(|it| Some((it, tool_in(it)?))) {
        let files = ["", ".ts", ".mts", ".js", ".mjs", ".cjs", ".json"].map(|ending| format!("{config}{ending}"));
        let configured = || files.iter().find_map(|file| port_in_file(&root.join(file)));
        return (port_in(command, PORT_IN_SCRIPT).or_else(configured).unwrap_or(default), Certainty::Tool);
    }
    let own = commands.iter().filter(|command| command.split_whitespace().any(|word| RUNTIMES.contains(&word)));
    let named =
        own.flat_map(|command| command.split_whitespace()).flat_map(|word| [word.to_owned(), format!("{word}.js")]);
    let in_files = || [".env".to_owned()].into_iter().chain(named).find_map(|file| port_in_file(&root.join(file)));
    let stated = port_in(script, PORT_IN_SCRIPT).or_else(in_files);
    stated.map_or((USUAL_PORT, Certainty::Guessed), |port| (port, Certainty::Stated))
}

fn tool_in(command: &str) -> Option<(&'static str, u16, &'static str)> {
    let words = command.split_whitespace().map(|word| word.rsplit(".bin/").next().unwrap_or(word));
    let words: Vec<_> = words.skip_while(|word| word.contains('=') || ["npx", "cross-env"].contains(word)).collect();
    let (at, tool) =
        words.iter().enumerate().find_map(|(at, it)| Some((at, TOOLS.iter().find(|tool| tool.0 == *it)?)))?;
    let action = words.get(at + 1).copied().unwrap_or_default();
    let serves = match tool.0 {
        // Elsewhere it is another program's action, as in `mkdocs serve`.
        "serve" => at == 0,
        "http-server" | "live-server" => true,
        "webpack" => action == "serve",
        _ => !["build", "preview", "watch"].contains(&action),
    };
    serves.then_some(*tool)
}

fn port_in_file(path: &Path) -> Option<u16> {
    let text = read_text(path, MAX_BYTES).ok()?;
    let text = Regex::new(OTHER_PORTS).ok()?.replace_all(&text, "");
    PORT_IN_FILE.iter().find_map(|pattern| port_in(&text, pattern))
}

fn port_in(text: &str, pattern: &str) -> Option<u16> {
    Regex::new(pattern).ok()?.captures(text)?[1].parse().ok().filter(|port| *port > 0)
}
