//! The roles that a step may name: those of WAI-ARIA and its graphics module, and `field`.

/// Sorted. `field` stands for any control that takes a value.
#[rustfmt::skip]
const ROLES: &[&str] = &[
    "alert", "alertdialog", "application", "article", "banner", "blockquote", "button", "caption", "cell", "checkbox",
    "code", "columnheader", "combobox", "comment", "complementary", "contentinfo", "definition", "deletion", "dialog",
    "directory", "document", "emphasis", "feed", "field", "figure", "form", "generic", "graphics-document",
    "graphics-object", "graphics-symbol", "grid", "gridcell", "group", "heading", "image", "img", "insertion", "link",
    "list", "listbox", "listitem", "log", "main", "mark", "marquee", "math", "menu", "menubar", "menuitem",
    "menuitemcheckbox", "menuitemradio", "meter", "navigation", "none", "note", "option", "paragraph", "presentation",
    "progressbar", "radio", "radiogroup", "region", "row", "rowgroup", "rowheader", "scrollbar", "search", "searchbox",
    "separator", "slider", "spinbutton", "status", "strong", "subscript", "suggestion", "superscript", "switch", "tab",
    "table", "tablist", "tabpanel", "term", "textbox", "time", "timer", "toolbar", "tooltip", "tree", "treegrid",
    "treeitem",
];

/// Everyday words for things that ARIA calls something else.
const EVERYDAY: [(&str, &str); 12] = [
    ("input", "field"),
    ("box", "field"),
    ("textarea", "field"),
    ("dropdown", "field"),
    ("select", "field"),
    ("modal", "dialog"),
    ("popup", "dialog"),
    ("item", "listitem"),
    ("header", "heading"),
    ("footer", "contentinfo"),
    ("nav", "navigation"),
    ("toggle", "switch"),
];

pub fn is_role(word: &str) -> bool {
    ROLES.binary_search(&word).is_ok()
}

pub(crate) fn check(word: &str) -> Result<(), super::Flaw> {
    if is_role(word) {
        return Ok(());
    }
    let meant = EVERYDAY.iter().find(|(everyday, _)| *everyday == word);
    let mut flaw = super::Flaw::unknown("unknown-role", "role", word, ROLES.iter().copied());
    flaw.suggestion = meant.map(|(_, role)| format!("did you mean `{role}`?")).or(flaw.suggestion);
    Err(flaw.advising("use an ARIA role such as `button`, `link` or `heading`, or `field`, or a raw locator"))
}
