//! The one look of every error, warning and note.

use candor_core::diagnostic::{Diagnostic, Severity};

use crate::{
    excerpt::Gutter,
    page::{Page, Style},
    text::clipped,
};

const MESSAGE_COLUMNS: usize = 1000;

/// Cause, excerpt and remedy. Ends with a line break.
pub fn render_diagnostic(diagnostic: &Diagnostic, colour: bool) -> String {
    let mut page = Page::new(colour);
    let (style, severity) = match diagnostic.severity {
        Severity::Error => (Style::Red, "error"),
        Severity::Warning => (Style::Yellow, "warning"),
        Severity::Note => (Style::Cyan, "note"),
    };
    let mut message = diagnostic.message.trim_end().lines().map(|line| clipped(line, MESSAGE_COLUMNS));
    page.put(style, severity).dim(format!("[{}]", diagnostic.code)).plain(": ");
    page.put(Style::Bold, message.next().unwrap_or_default()).end();

    let gutter = Gutter(diagnostic.line.unwrap_or(0).to_string().len().max(2) + 1);
    let margin = " ".repeat(gutter.0);
    if let Some(file) = &diagnostic.file {
        let numbers = diagnostic.line.into_iter().chain(diagnostic.line.and(diagnostic.column));
        gutter.place(&mut page, &numbers.fold(file.to_string(), |place, number| format!("{place}:{number}")));
    }
    if let (Some(line), Some(excerpt)) = (diagnostic.line, &diagnostic.excerpt) {
        let span = diagnostic.column.map(|column| {
            let start = column.saturating_sub(1) as usize;
            start..diagnostic.length.map_or(usize::MAX, |length| start + length as usize)
        });
        gutter.marked(&mut page, line, excerpt, span, style);
    }
    for line in message {
        page.dim(format!("{margin} │ ")).plain(line).end();
    }
    for related in &diagnostic.related {
        page.dim(format!("{margin} = ")).plain(clipped(&related.message, MESSAGE_COLUMNS)).plain(": ");
        page.put(Style::Cyan, related.place.to_string()).end();
    }
    // Later lines have no gutter, because they may be a snippet to paste.
    for (index, line) in diagnostic.suggestion.iter().flat_map(|text| text.trim_end().lines()).enumerate() {
        if index == 0 {
            page.dim(format!("{margin} = ")).put(Style::Green, "help: ");
        } else if !line.is_empty() {
            page.plain(&margin).plain("   ");
        }
        page.plain(clipped(line, MESSAGE_COLUMNS)).end();
    }
    page.text
}
