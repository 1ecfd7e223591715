//! Reading input a line at a time, whatever it holds, and telling which lines belong to the step above.

use std::io::{BufRead, Read};

const FENCES: [&str; 2] = ["\"\"\"", "```"];

pub struct Line {
    /// Without its ending. Of one with a flaw, as much as could be read.
    pub text: String,
    /// Why it cannot be used.
    pub flaw: Option<String>,
}

/// None at the end of the input.
pub fn read_line(input: &mut impl BufRead, most_bytes: usize) -> Option<Line> {
    let mut bytes = Vec::new();
    input.by_ref().take(most_bytes as u64 + 1).read_until(b'\n', &mut bytes).ok().filter(|&count| count > 0)?;
    let flaw = if bytes.len() > most_bytes && !bytes.ends_with(b"\n") {
        input.skip_until(b'\n').ok()?;
        Some(format!("a line may be {} MiB at most", most_bytes >> 20))
    } else {
        str::from_utf8(&bytes).is_err().then(|| "a line is not UTF-8".to_owned())
    };
    let text = String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}').trim_end_matches(['\n', '\r']).to_owned();
    Some(Line { text, flaw })
}

/// Whether the line begins a table's row or a doc string.
pub fn is_block_line(line: &str) -> bool {
    line.trim_start().starts_with('|') || fence_of(line).is_some()
}

/// Whether the text ends inside one.
pub fn is_in_doc_string(text: &str) -> bool {
    text.lines().fold(None, next_fence).is_some()
}

fn fence_of(line: &str) -> Option<&'static str> {
    FENCES.into_iter().find(|fence| line.trim_start().starts_with(fence))
}

/// The mark of the doc string that is open after this line.
pub fn next_fence(open: Option<&'static str>, line: &str) -> Option<&'static str> {
    match open {
        Some(_) if fence_of(line) == open => None,
        _ => open.or(fence_of(line)),
    }
}
