//! Makes one tree of a project's files: its glossary, and what it inherits.

use std::mem::take;

use indexmap::map::Entry;

use super::{
    ConfigFile, Layer,
    tree::{Content, Node},
};
use crate::diagnostic::{Diagnostic, Related, nearest};

const GLOSSARY_KEYS: [&str; 4] = ["subjects", "intents", "verbs", "macro"];

/// The settings that are paths, or lists of them. `*` is any name.
const PATHS: &[&[&str]] = &[
    &["features"],
    &["steps"],
    &["run", "results"],
    &["report", "*"],
    &["watch", "paths"],
    &["watch", "restart"],
    &["watch", "ignore"],
    &["invariant", "schema"],
    &["hook", "cwd"],
    &["group", "cwd"],
    &["group", "features"],
    &["group", "serve"],
    &["build", "*", "cwd"],
    &["build", "*", "sources"],
    &["build", "*", "output"],
    &["interfaces", "*", "executable"],
    &["interfaces", "*", "driver"],
];

pub fn layers(layers: Vec<Layer>, problems: &mut Vec<Diagnostic>) -> Option<Node> {
    let trees = layers.into_iter().filter_map(|layer| with_glossary(layer, problems));
    trees.reduce(|mut outer, inner| {
        inherit(&mut outer, inner, &mut Vec::new());
        outer
    })
}

/// Makes the paths that an outer file gave relative to the project.
pub fn rebase_paths(tree: &mut Node) {
    let Content::Table(table) = &mut tree.content else { return };
    let with_commands = table.iter_mut().filter(|(key, _)| matches!(key.as_str(), "hook" | "group" | "build"));
    for (_, list) in with_commands {
        let items: Vec<&mut Node> = match &mut list.content {
            Content::List(items) => items.iter_mut().collect(),
            Content::Table(named) => named.values_mut().collect(),
            Content::Single(_) => continue,
        };
        for item in items.into_iter().filter(|item| !item.key.origin.folder.is_empty()) {
            let Content::Table(table) = &mut item.content else { continue };
            let (key, value) = (item.key.clone(), item.value.clone());
            table.entry("cwd".to_owned()).or_insert(Node {
                content: Content::Single(".".into()),
                key,
                value,
                written: None,
            });
        }
    }
    for path in PATHS {
        // A program's name without a slash is looked up in PATH.
        rebase(tree, path, path[0] == "interfaces");
    }
}

fn rebase(node: &mut Node, path: &[&str], is_program: bool) {
    match (&mut node.content, path) {
        (Content::List(items), _) => items.iter_mut().for_each(|item| rebase(item, path, is_program)),
        (Content::Table(table), [first, rest @ ..]) => {
            let named = table.iter_mut().filter(|(key, _)| *first == "*" || key == first);
            named.for_each(|(_, inner)| rebase(inner, rest, is_program));
        }
        (Content::Single(serde_json::Value::String(text)), []) if !is_program || text.contains('/') => {
            let (negation, relative) = text.split_at(usize::from(text.starts_with('!')));
            let rebased = std::path::Path::new(&node.value.origin.folder).join(relative);
            *text = format!("{negation}{}", rebased.display());
        }
        _ => {}
    }
}

fn with_glossary(layer: Layer, problems: &mut Vec<Diagnostic>) -> Option<Node> {
    let mut tree = layer.config.map(|file| file.tree);
    for ConfigFile { tree: mut file, .. } in layer.glossary {
        if let Content::Table(table) = &mut file.content {
            table.retain(|key, node| {
                let allowed = GLOSSARY_KEYS.contains(&key.as_str());
                problems.extend((!allowed).then(|| not_glossary(key, node)));
                allowed
            });
        }
        match &mut tree {
            Some(tree) => unite(tree, file, &mut Vec::new(), problems),
            None => tree = Some(file),
        }
    }
    tree
}

fn not_glossary(key: &str, node: &Node) -> Diagnostic {
    let suggestion = match nearest(key, GLOSSARY_KEYS) {
        Some(near) => format!("did you mean `{near}`?"),
        None => format!("a glossary file holds only {}; the rest goes in candor.toml", GLOSSARY_KEYS.join(", ")),
    };
    node.key.error("unknown-key", format!("unknown key `{key}` in a glossary file")).suggesting(suggestion)
}

/// Files of one folder are equals: lists add up, and a name may be defined only once.
fn unite(first: &mut Node, mut second: Node, path: &mut Vec<String>, problems: &mut Vec<Diagnostic>) {
    match (&mut first.content, &mut second.content) {
        (Content::List(items), Content::List(more)) => items.append(more),
        (Content::Table(table), Content::Table(more)) if path.len() < 2 => {
            merge_tables(table, take(more), path, |first, second, path| unite(first, second, path, problems));
        }
        _ => {
            let mut clash = second.key.error("duplicate-name", format!("`{}` is defined twice", path.join(".")));
            clash.related.push(Related { message: "first defined here".to_owned(), place: first.key.place() });
            problems.push(clash.suggesting("rename one, or move all of it into one file".to_owned()));
        }
    }
}

/// Tables merge key by key, and the inner file has the last word.
fn inherit(outer: &mut Node, mut inner: Node, path: &mut Vec<String>) {
    let keys: Vec<&str> = path.iter().map(String::as_str).collect();
    match (&mut outer.content, &mut inner.content, &keys[..]) {
        (_, _, ["subjects" | "intents" | "build", _]) => *outer = inner,
        (Content::Table(table), Content::Table(more), _) => merge_tables(table, take(more), path, inherit),
        (Content::List(items), Content::List(more), ["secrets" | "invariant"] | ["verbs", _]) => items.append(more),
        (Content::List(items), Content::List(more), [list @ ("hook" | "macro")]) => {
            let key = if *list == "hook" { "name" } else { "step" };
            let own: std::collections::HashSet<&str> = more.iter().filter_map(|item| item.get(key)?.text()).collect();
            items.retain(|item| !item.get(key).and_then(Node::text).is_some_and(|name| own.contains(name)));
            items.append(more);
        }
        _ => *outer = inner,
    }
}

fn merge_tables(
    table: &mut indexmap::IndexMap<String, Node>,
    more: indexmap::IndexMap<String, Node>,
    path: &mut Vec<String>,
    mut on_both: impl FnMut(&mut Node, Node, &mut Vec<String>),
) {
    for (key, node) in more {
        match table.entry(key) {
            Entry::Vacant(entry) => drop(entry.insert(node)),
            Entry::Occupied(mut entry) => {
                path.push(entry.key().clone());
                on_both(entry.get_mut(), node, path);
                path.pop();
            }
        }
    }
}
