//! What is plainly not the project's own code.

use std::sync::LazyLock;

use candor_core::mutation::result::LeftOutKind;
use regex::Regex;

use crate::Refusal;

const FOLDERS: [&str; 13] = [
    "node_modules",
    "bower_components",
    "jspm_packages",
    "vendor",
    "third_party",
    "third-party",
    "webjars",
    "cljs-runtime",
    ".yarn",
    ".vite",
    "@vite",
    "@id",
    "@react-refresh",
];
const BANNER_BYTES: usize = 2000;
const MINIFIED_LINE: usize = 1000;

static BANNER: LazyLock<Regex> = LazyLock::new(|| pattern(r"^(?:[\s\u{feff}]|//.*|/\*(?s:.*?)\*/)*"));
static VERSION: LazyLock<Regex> = LazyLock::new(|| pattern(r"\d+\.\d+\.\d+"));
/// What Vite makes of a style sheet, and what its React plugins put into a page.
static INJECTED: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?m)^\s*(?:__vite__updateStyle\(|(?:RefreshRuntime\.)?injectIntoGlobalHook\(window\))"));
static TERMS: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?i)licen[sc]e|copyright|\(c\)|©"));

pub fn check_path(path: &str) -> Result<(), Refusal> {
    match path.split(['/', '\\']).find(|part| FOLDERS.contains(part)) {
        Some(folder) => Err(library(format!("it is under {folder}"))),
        None => Ok(()),
    }
}

/// For code that is to be mutated as it is written.
pub fn check_code(file: &str, text: &str) -> Result<(), Refusal> {
    let banner = BANNER.find(&text[..text.floor_char_boundary(BANNER_BYTES)]).map_or("", |it| it.as_str());
    if VERSION.is_match(banner) && TERMS.is_match(banner) {
        return Err(library("it begins with a version and a licence".to_owned()));
    }
    if INJECTED.is_match(text) || file.ends_with(".json") {
        return Err(library("a development server wrote it".to_owned()));
    }
    if file.ends_with(".min.js") {
        return Err(library("it is minified, and has no source map".to_owned()));
    }
    // A long line of data in a written file is no sign; long lines of code are.
    let is_packed = |line: &&str| line.len() > MINIFIED_LINE && line.matches([';', '{']).count() > line.len() / 200;
    let is_code = |line: &&str| line.contains("function") || line.contains("=>");
    if text.lines().filter(is_packed).filter(is_code).map(str::len).sum::<usize>() > text.len() / 2 {
        return Err(Refusal::unreadable("it is minified, and has no source map"));
    }
    Ok(())
}

fn library(reason: String) -> Refusal {
    Refusal(LeftOutKind::Library, reason)
}

fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("a valid pattern")
}
