//! Reading input a line at a time, whatever it holds.

use std::io::{BufRead, Read};

/// Without its ending. None at the end of the input; an error says why this line was passed over.
pub fn read_line(input: &mut impl BufRead, most_bytes: usize) -> Option<Result<String, String>> {
    let mut line = Vec::new();
    input.by_ref().take(most_bytes as u64 + 1).read_until(b'\n', &mut line).ok().filter(|&count| count > 0)?;
    if line.len() > most_bytes && !line.ends_with(b"\n") {
        input.skip_until(b'\n').ok()?;
        return Some(Err(format!("a line may be {} MiB at most", most_bytes >> 20)));
    }
    let text = String::from_utf8(line).map_err(|_| "a line is not UTF-8".to_owned());
    Some(text.map(|text| text.trim_start_matches('\u{feff}').trim_end_matches(['\n', '\r']).to_owned()))
}
