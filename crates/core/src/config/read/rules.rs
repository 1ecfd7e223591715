//! What the schema cannot say: settings that contradict each other, and text that must have a certain form.

use super::tree::Node;
use crate::{argument::is_binding_name, diagnostic::Diagnostic};

/// The tree may still hold values of the wrong type; those are passed over.
pub fn check(tree: &Node) -> Vec<Diagnostic> {
    let mut problems = Vec::new();
    problems.extend(list(tree, "secrets").iter().filter_map(binding_name));
    let interfaces = tree.get("interfaces").into_iter().flat_map(Node::entries).map(|(_, interface)| interface);
    problems.extend(interfaces.chain(list(tree, "group")).filter_map(|table| address(table.get("base-url")?)));
    let labels = list(tree, "group").iter().filter_map(|group| group.get("label"));
    let empty = labels.filter(|label| label.text().is_some_and(|text| text.trim().is_empty()));
    problems.extend(empty.filter_map(|label| bad_text(label, "bad-name", "is no label", "name the group for reports")));
    for hook in list(tree, "hook") {
        problems.extend(hook.get("name").and_then(hook_name));
        problems.extend(list(hook, "provides").iter().filter_map(binding_name));
        if !list(hook, "provides").is_empty() {
            problems.extend(needs(hook, "provides", "before"));
        }
    }
    problems.extend(faults(list(tree, "fault")));
    problems
}

fn faults(faults: &[Node]) -> Vec<Diagnostic> {
    let (mut problems, mut ids) = (Vec::new(), std::collections::HashSet::new());
    for fault in faults {
        problems.extend(needs(fault, "target", "replacement").or_else(|| needs(fault, "replacement", "target")));
        let Some(id) = fault.get("id") else { continue };
        if fault.get("script").is_some() == (fault.get("target").is_some() || fault.get("replacement").is_some()) {
            problems.push(
                id.value.error("invalid-config", "a fault has either a `script`, or a `target` to replace".to_owned()),
            );
        }
        if !ids.insert(id.text()) {
            problems.extend(bad_text(id, "bad-name", "is the id of an earlier fault", "give each fault its own"));
        }
        let is_name =
            |part: &str| !part.is_empty() && !part.contains(|c: char| c.is_whitespace() || "()[]{}'\";,".contains(c));
        let target =
            fault.get("target").filter(|it| it.text().is_some_and(|path| !path.split(['.', '/']).all(is_name)));
        let advice = "write names joined by dots, as in app.cart.total, or a var, as in app.cart/total";
        problems.extend(target.and_then(|target| bad_text(target, "bad-name", "is no path to a target", advice)));
    }
    problems
}

fn list<'a>(table: &'a Node, key: &str) -> &'a [Node] {
    table.get(key).map_or(&[], Node::items)
}

fn needs(table: &Node, key: &str, needed: &str) -> Option<Diagnostic> {
    let node = table.get(key).filter(|_| table.get(needed).is_none())?;
    let problem = node.key.error("missing-key", format!("`{key}` means nothing without `{needed}`"));
    Some(problem.suggesting(format!("add `{needed}`, or remove `{key}`")))
}

fn address(node: &Node) -> Option<Diagnostic> {
    let suggestion = "start it with its scheme, as in \"http://localhost:3000\"";
    bad_text(node, "bad-address", "is not a whole address", suggestion)
        .filter(|_| node.text().is_some_and(|url| !url.contains("://")))
}

fn binding_name(node: &Node) -> Option<Diagnostic> {
    let suggestion = "a name is a letter, then letters, digits and underscores";
    bad_text(node, "bad-name", "cannot be the name of a binding", suggestion)
        .filter(|_| !node.text().is_some_and(is_binding_name))
}

fn hook_name(node: &Node) -> Option<Diagnostic> {
    bad_text(node, "bad-name", "cannot be written in a `@hook=` tag", "use a name without spaces or `@`")
        .filter(|_| node.text().is_some_and(|name| name.is_empty() || name.contains([' ', '\t', '@'])))
}

fn bad_text(node: &Node, code: &str, problem: &str, suggestion: &str) -> Option<Diagnostic> {
    let text = node.text()?;
    // The variable's value may be a secret.
    let shown = node.written.as_ref().map_or(format!("{text:?}"), |written| format!("what {written:?} expands to"));
    Some(node.value.error(code, format!("{shown} {problem}")).suggesting(suggestion.to_owned()))
}
