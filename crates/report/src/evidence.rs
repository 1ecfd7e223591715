//! Reading attached files, for the reports that carry them inside.

use std::{fs, io, path::Path};

use candor_core::result::Attachment;

/// A report names a larger file, but does not carry it.
const MOST_MIB: u64 = 25;

/// The error says why the report cannot carry it.
pub fn read(attachment: &Attachment) -> Result<Vec<u8>, String> {
    let (Some(path), None) = (&attachment.path, &attachment.error) else {
        return Err(format!("missing: {}", attachment.error.as_deref().unwrap_or("no file was written")));
    };
    let unreadable = |error: io::Error| format!("cannot read {path}: {error}");
    let metadata = fs::metadata(path).map_err(unreadable)?;
    if !metadata.is_file() || metadata.len() > MOST_MIB << 20 {
        return Err(format!("left out, as only files of up to {MOST_MIB} MiB are included: {path}"));
    }
    fs::read(path).map_err(unreadable)
}

pub fn media_type(attachment: &Attachment) -> &str {
    let guessed = || mime_guess::from_path(attachment.path.as_ref()?).first_raw();
    attachment.media_type.as_deref().or_else(guessed).unwrap_or("application/octet-stream")
}

pub fn is_text(attachment: &Attachment) -> bool {
    let media_type = media_type(attachment).split(';').next().unwrap_or_default();
    media_type.starts_with("text/")
        || (media_type.starts_with("application/") && ["json", "xml"].iter().any(|end| media_type.ends_with(end)))
}

pub fn file_name(attachment: &Attachment) -> &str {
    attachment.path.as_ref().and_then(|path| Path::new(path).file_name()?.to_str()).unwrap_or(&attachment.kind)
}
