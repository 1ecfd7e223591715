//! Masks the content of a file, which need not be UTF-8, or text at all.

use std::{borrow::Cow, ops::Range};

use regex::Regex;

use super::Masker;

/// Fewer bytes would match by chance in compressed data, and overwriting them would spoil a screenshot.
const MIN_BINARY_MATCH: usize = 8;

impl Masker {
    /// A log stays text despite a stray byte. In UTF-16 and in binary data a secret is overwritten with as many
    /// stars, so that all else stays where it is.
    pub fn mask_bytes<'a>(&self, data: &'a [u8]) -> Cow<'a, [u8]> {
        let Some(regex) = &self.spellings else { return Cow::Borrowed(data) };
        let has_nul = data.contains(&0);
        let mut masked = if has_nul && str::from_utf8(data).is_err() { data.to_vec() } else { self.as_text(data) };
        if has_nul {
            overwrite(in_utf_8(regex, &masked), b"*", &mut masked);
            overwrite(in_utf_16(regex, &masked, u16::from_le_bytes), b"*\0", &mut masked);
            overwrite(in_utf_16(regex, &masked, u16::from_be_bytes), b"\0*", &mut masked);
        }
        if masked == data { Cow::Borrowed(data) } else { Cow::Owned(masked) }
    }

    fn as_text(&self, data: &[u8]) -> Vec<u8> {
        let mut masked = Vec::with_capacity(data.len());
        for chunk in data.utf8_chunks() {
            masked.extend(self.mask_text(chunk.valid()).as_bytes());
            masked.extend(chunk.invalid());
        }
        masked
    }
}

fn overwrite(found: Vec<Range<usize>>, star: &[u8], data: &mut [u8]) {
    for range in found.into_iter().filter(|range| range.len() >= MIN_BINARY_MATCH) {
        data[range].chunks_exact_mut(star.len()).for_each(|unit| unit.copy_from_slice(star));
    }
}

fn in_utf_8(regex: &Regex, data: &[u8]) -> Vec<Range<usize>> {
    let (mut found, mut at) = (Vec::new(), 0);
    for chunk in data.utf8_chunks() {
        if chunk.valid().len() >= MIN_BINARY_MATCH {
            found.extend(regex.find_iter(chunk.valid()).map(|secret| at + secret.start()..at + secret.end()));
        }
        at += chunk.valid().len() + chunk.invalid().len();
    }
    found
}

fn in_utf_16(regex: &Regex, data: &[u8], unit: fn([u8; 2]) -> u16) -> Vec<Range<usize>> {
    // A lone surrogate becomes one replacement character, so the text has as many units as the data.
    let text = String::from_utf16_lossy(&data.as_chunks().0.iter().copied().map(unit).collect::<Vec<_>>());
    let (mut read, mut bytes) = (0, 0);
    let mut offset = |at: usize| {
        bytes += 2 * text[std::mem::replace(&mut read, at)..at].encode_utf16().count();
        bytes
    };
    regex.find_iter(&text).map(|secret| offset(secret.start())..offset(secret.end())).collect()
}
