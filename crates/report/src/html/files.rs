//! The attached files that the page carries. Each content is stored once, however often it is attached.

use std::{
    collections::HashMap,
    hash::{BuildHasher, RandomState},
    io::{self, Write},
};

use base64::{Engine, prelude::BASE64_STANDARD};
use candor_core::result::Attachment;

use crate::evidence;

/// Browsers struggle with pages much larger than this.
const MOST_MIB: usize = 300;

#[derive(Default)]
pub struct Files<'a> {
    /// Read again when written, so that only one is in memory at a time.
    stored: Vec<&'a Attachment>,
    by_path: HashMap<&'a Option<String>, usize>,
    by_content: HashMap<(usize, u64), usize>,
    hasher: RandomState,
    bytes: usize,
}

impl<'a> Files<'a> {
    /// The number by which the page finds the file, or why it is not there.
    pub fn add(&mut self, attachment: &'a Attachment) -> Result<usize, String> {
        if let Some(&number) = self.by_path.get(&attachment.path).filter(|_| attachment.error.is_none()) {
            return Ok(number);
        }
        let data = evidence::read(attachment)?;
        let content = (data.len(), self.hasher.hash_one(&data));
        if !self.by_content.contains_key(&content) {
            if self.bytes + data.len() > MOST_MIB << 20 {
                let path = attachment.path.as_deref().unwrap_or_default();
                return Err(format!("left out, as a report includes up to {MOST_MIB} MiB of files: {path}"));
            }
            self.bytes += data.len();
            self.by_content.insert(content, self.stored.len());
            self.stored.push(attachment);
        }
        let number = self.by_content[&content];
        self.by_path.insert(&attachment.path, number);
        Ok(number)
    }

    pub fn write(&self, out: &mut impl Write) -> io::Result<()> {
        for (number, attachment) in self.stored.iter().enumerate() {
            let data = BASE64_STANDARD.encode(evidence::read(attachment).map_err(io::Error::other)?);
            writeln!(out, r#"<script type="text/plain" id="f{number}">{data}</script>"#)?;
        }
        Ok(())
    }
}
