//! Runs a file of small browser cases, each with its own page, in one launch.
//!
//! In `fixtures/web/NAME.cases`, `== title` begins a case. Its plain lines are the page that alice opens first, `> `
//! lines are steps, and every step must pass. But after `! words` the last step must fail, and after `? words` be
//! incomplete, with those words in its error. `-- name` begins another page, at `HERE/name`, and `| ` lines go under the
//! step before them. `HERE` is the path of the first page, and `AWAY` the origin of the same server as another site.

use std::{
    collections::HashMap,
    fmt::Write as _,
    fs,
    io::{BufRead, BufReader, Write},
    net::{TcpListener, TcpStream},
    sync::Arc,
    thread,
    time::Duration,
};

use serde_json::Value;

use super::{Project, repository};

const DOCTYPE: &str = "<!doctype html>";

#[derive(Default)]
struct Case<'a> {
    title: &'a str,
    /// Each with what its path adds to the case's.
    pages: Vec<(String, String)>,
    steps: Vec<String>,
    ending: Option<&'static str>,
    words: Vec<&'a str>,
}

/// `config` is the project's `candor.toml`. Returns the scenarios' results.
#[track_caller]
pub fn run_cases(name: &str, config: &str) -> Vec<Value> {
    run_some_cases(name, config, "4", |_, _| true)
}

/// From the files in `names`, the cases that `wanted` picks by title and steps, `parallel` at a time.
#[track_caller]
pub fn run_some_cases(
    names: &str,
    config: &str,
    parallel: &str,
    wanted: impl Fn(&str, &[String]) -> bool,
) -> Vec<Value> {
    let read = |name| fs::read_to_string(repository().join(format!("crates/candor/tests/fixtures/web/{name}.cases")));
    let source: String = names.split(' ').map(|name| read(name).unwrap()).collect();
    let mut cases = parse(&source);
    cases.retain(|case| wanted(case.title, &case.steps));
    // A deadline that only a case which is meant to fail, and sets its own, could reach.
    let config = format!("{config}\n[timing]\ndeadline-ms = 30000\n");
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let base_url = format!("http://{}", listener.local_addr().unwrap());
    let away = base_url.replace("127.0.0.1", "localhost");
    let pages = cases.iter().enumerate().flat_map(|(at, case)| {
        let (here, away) = (format!("/case/{at}"), &away);
        let pages = case.pages.iter();
        pages.map(move |(name, page)| (format!("{here}{name}"), page.replace("HERE", &here).replace("AWAY", away)))
    });
    serve(listener, pages.collect());
    let project = Project::new(&[
        ("candor.toml", &config.replace("AWAY", &away)),
        ("features/cases.feature", &feature(&cases).replace("AWAY", &away)),
        ("files/my résumé.txt", "Ten years of tea"),
    ]);
    let ran = project.run(&["run", "--json", "--max-parallel", parallel, "--base-url", &base_url]);
    let scenarios = ran.scenarios();
    assert!(scenarios.len() == cases.len() && ran.code != 2, "{:#?}\n{}", ran.diagnostics(), ran.stderr);
    let wrong: Vec<_> = cases.iter().zip(&scenarios).filter_map(|(case, scenario)| judge(case, scenario)).collect();
    assert!(wrong.is_empty(), "{} of {} cases went wrong:\n\n{}", wrong.len(), cases.len(), wrong.join("\n\n"));
    scenarios
}

fn parse(source: &str) -> Vec<Case<'_>> {
    let mut cases: Vec<Case> = Vec::new();
    for line in source.lines() {
        let (mark, rest) = line.split_once(' ').unwrap_or_default();
        if mark == "==" {
            cases.push(Case { title: rest, pages: vec![(String::new(), DOCTYPE.into())], ..Case::default() });
            continue;
        }
        let case = cases.last_mut().expect("the file begins with a case");
        match mark {
            ">" => case.steps.push(rest.to_owned()),
            "|" => write!(case.steps.last_mut().expect("a step comes first"), "\n{rest}").unwrap(),
            "--" => case.pages.push((format!("/{rest}"), DOCTYPE.into())),
            "!" | "?" => {
                case.ending = Some(if mark == "!" { "failed" } else { "incomplete" });
                case.words.push(rest);
            }
            _ => writeln!(case.pages.last_mut().unwrap().1, "{line}").unwrap(),
        }
    }
    cases
}

fn feature(cases: &[Case]) -> String {
    let mut feature = String::from("Feature: Cases\n");
    for (at, case) in cases.iter().enumerate() {
        writeln!(feature, "Scenario: {}\n* alice opens the browser to '/case/{at}'", case.title).unwrap();
        for step in &case.steps {
            writeln!(feature, "* {}", step.replace("HERE", &format!("/case/{at}"))).unwrap();
        }
    }
    feature
}

/// What is wrong with the result, if anything.
fn judge(case: &Case, scenario: &Value) -> Option<String> {
    let steps = scenario["steps"].as_array().unwrap();
    let stopped = steps.iter().position(|step| step["status"] != "passed");
    let error = stopped.map(|at| &steps[at]["error"]).filter(|error| !error.is_null()).unwrap_or(&scenario["error"]);
    let said =
        ["message", "expected", "actual", "remedy"].map(|key| error[key].as_str().unwrap_or_default()).join("\n");
    let is_right = scenario["status"] == case.ending.unwrap_or("passed")
        && stopped == case.ending.map(|_| case.steps.len())
        && case.words.iter().all(|words| said.contains(words));
    let step = stopped.map_or(&Value::Null, |at| &steps[at]["text"]);
    (!is_right).then(|| format!("{}: {} at {step}, wanted {:?}\n{said}", case.title, scenario["status"], case.words))
}

/// Serves the pages, `/npm/PATH` from the packages, `/after/MS/TEXT`, which answers with that text that late, and
/// what [`special`] lists.
fn serve(listener: TcpListener, pages: HashMap<String, String>) {
    let pages = Arc::new(pages);
    thread::spawn(move || {
        for stream in listener.incoming().flatten() {
            let pages = pages.clone();
            thread::spawn(move || respond(stream, &pages));
        }
    });
}

fn respond(mut stream: TcpStream, pages: &HashMap<String, String>) -> Option<()> {
    let head: Vec<_> = BufReader::new(&stream).lines().map_while(Result::ok).take_while(|it| !it.is_empty()).collect();
    let path = head.first()?.split([' ', '?']).nth(1)?;
    let (extra, special) =
        special(path, &head).map_or((String::new(), None), |(status, extra, body)| (extra, Some((status, body))));
    let (status, body) = if let Some(answer) = special {
        answer
    } else if let Some((ms, text)) = path.strip_prefix("/after/").and_then(|rest| rest.split_once('/')) {
        thread::sleep(Duration::from_millis(ms.parse().unwrap()));
        (200, text.to_owned())
    } else if let Some(file) = path.strip_prefix("/npm/") {
        (200, fs::read_to_string(repository().join("node_modules").join(file)).expect("run `npm ci`"))
    } else {
        pages.get(path).map_or((404, "Not found".into()), |page| (200, page.clone()))
    };
    let headers =
        format!("Content-Type: text/html; charset=utf-8\r\nContent-Length: {}\r\nConnection: close", body.len());
    stream.write_all(format!("HTTP/1.1 {status} \r\n{extra}{headers}\r\n\r\n{body}").as_bytes()).ok()
}

/// Status, more headers, and body.
fn special(path: &str, head: &[String]) -> Option<(u16, String, String)> {
    // ann:sesame
    let is_ann = head.iter().any(|line| line.ends_with("Basic YW5uOnNlc2FtZQ=="));
    let (route, rest) = path[1..].split_once('/').unwrap_or((&path[1..], ""));
    let (status, header, body) = match route {
        "headers" => (200, "Access-Control-Allow-Origin: *".into(), head.join("\n").to_lowercase()),
        "moved" => {
            (302, format!("Location: {}", if rest.starts_with("http") { rest } else { &path[6..] }), String::new())
        }
        "cookie" => (200, format!("Set-Cookie: {rest}; Path=/; HttpOnly"), "Set".into()),
        "file" => (200, format!("Content-Disposition: attachment; filename={rest}"), "x".into()),
        "private" if is_ann => (200, "Cache-Control: no-store".into(), "Welcome, Ann".into()),
        "private" => (401, "WWW-Authenticate: Basic realm=\"app\"".into(), "Who are you?".into()),
        _ => return None,
    };
    Some((status, header + "\r\n", body))
}
