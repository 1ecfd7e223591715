//! Between byte offsets, and lines with UTF-16 columns as source maps count them. All from 0.

pub struct Lines {
    /// In bytes.
    starts: Vec<u32>,
    /// The offset after each character that is not ASCII, in bytes and in UTF-16 units.
    wide: Vec<(u32, u32)>,
}

impl Lines {
    pub fn new(text: &str) -> Self {
        let first = if text.starts_with('\u{feff}') { 3 } else { 0 };
        let (mut starts, mut wide, mut units) = (vec![first], vec![(0, 0)], 0);
        for (offset, c) in text.char_indices() {
            let next = offset + c.len_utf8();
            units += c.len_utf16() as u32;
            if !c.is_ascii() {
                wide.push((next as u32, units));
            }
            if matches!(c, '\n' | '\u{2028}' | '\u{2029}') || (c == '\r' && !text[next..].starts_with('\n')) {
                starts.push(next as u32);
            }
        }
        Self { starts, wide }
    }

    pub fn position(&self, offset: u32) -> (u32, u32) {
        let line = self.starts.partition_point(|&start| start <= offset).saturating_sub(1);
        (line as u32, self.units(offset).saturating_sub(self.units(self.starts[line])))
    }

    /// May lie outside the text, if the position does.
    pub fn offset(&self, line: u32, column: u32) -> Option<u32> {
        let wanted = self.units(*self.starts.get(line as usize)?).checked_add(column)?;
        let (bytes, units) = self.wide[self.wide.partition_point(|it| it.1 <= wanted) - 1];
        bytes.checked_add(wanted - units)
    }

    fn units(&self, offset: u32) -> u32 {
        let (bytes, units) = self.wide[self.wide.partition_point(|it| it.0 <= offset) - 1];
        units + (offset - bytes)
    }
}
