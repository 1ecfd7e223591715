//! Files that belong to a scenario: naming and writing ours, and checking those that hooks claim.

use std::{
    borrow::Cow,
    fs, io,
    path::{Path, PathBuf},
};

use candor_core::{capture::Evidence, diagnostic::Diagnostic, result::Attachment, shape::Claim};

use super::live::Live;
use crate::results_folder::slug;

/// Keeps the reference also where there is no file, to record the miss.
pub(super) fn store(live: &Live, mut reference: Attachment, evidence: Result<Evidence, String>) {
    let written = evidence.and_then(|evidence| {
        reference.excerpt = evidence.excerpt;
        reference.media_type = Some(evidence.media_type);
        let masked = masked(live, &evidence.data);
        write(live, &reference, &evidence.extension, &masked).map_err(|error| format!("could not be written: {error}"))
    });
    let mut state = live.state();
    match written {
        Ok(path) => reference.path = Some(path.display().to_string()),
        Err(cause) => {
            state.lost_evidence.get_or_insert_with(|| format!("{}: {cause}", reference.kind));
            reference.error = Some(cause);
        }
    }
    state.attachments.push(reference);
}

/// A relative path is looked for in the artifacts folder, then in the project.
pub(super) fn check_claims(live: &Live, claims: Vec<(String, Claim)>) {
    for (hook, claim) in claims {
        let own = live.scenario.artifacts_dir.join(&claim.path);
        let in_project = live.run().settings.root.join(&claim.path);
        let path = if !own.exists() && in_project.exists() { in_project } else { own };
        let mut reference = Attachment { kind: claim.kind, media_type: claim.media_type, ..Attachment::default() };
        let checked = without_secrets(live, &reference, &path);
        if let Err(error) = &checked {
            let message = format!("the hook '{hook}' claimed {}, which cannot be read: {error}", path.display());
            live.run().diagnose(Diagnostic::warning("missing-attachment", message).at(&live.scenario.plan.place));
            reference.error = Some(error.to_string());
        }
        reference.path = Some(checked.unwrap_or(path).display().to_string());
        reference.hook = Some(hook);
        live.state().attachments.push(reference);
    }
}

/// Reports embed a claimed file, so one that holds a secret is masked: in place inside the results, else in a copy.
fn without_secrets(live: &Live, reference: &Attachment, path: &Path) -> io::Result<PathBuf> {
    if !fs::metadata(path)?.is_file() {
        return Err(io::Error::other("it is not a file"));
    }
    if !live.run().masker.is_empty()
        && let Cow::Owned(data) = masked(live, &fs::read(path)?)
    {
        if !path.canonicalize()?.starts_with(live.scenario.artifacts_dir.canonicalize()?) {
            return write(live, reference, &path.extension().unwrap_or_default().to_string_lossy(), &data);
        }
        fs::write(path, data)?;
    }
    Ok(path.to_owned())
}

/// Only text is masked, since replacing bytes would corrupt anything else. A log stays text despite a stray byte.
fn masked<'a>(live: &Live, data: &'a [u8]) -> Cow<'a, [u8]> {
    let masker = &live.run().masker;
    if masker.is_empty() || (data.contains(&0) && str::from_utf8(data).is_err()) {
        return Cow::Borrowed(data);
    }
    let mut masked = Vec::with_capacity(data.len());
    for chunk in data.utf8_chunks() {
        masked.extend(masker.mask_text(chunk.valid()).as_bytes());
        masked.extend(chunk.invalid());
    }
    if masked == data { Cow::Borrowed(data) } else { Cow::Owned(masked) }
}

fn write(live: &Live, reference: &Attachment, extension: &str, data: &[u8]) -> io::Result<PathBuf> {
    let folder = &live.scenario.artifacts_dir;
    fs::create_dir_all(folder)?;
    let when = reference.step.map(|step| format!("step-{}", step + 1));
    let who = reference.actor.as_ref().map(|actor| actor.subject.clone().unwrap_or_else(|| actor.interface.clone()));
    let kind = live.run().masker.mask_text(&reference.kind).into_owned();
    let name = slug(&[when, who, Some(kind)].into_iter().flatten().collect::<Vec<_>>().join(" "));
    let number = live.state().attachments.len() + 1;
    let path = folder.join(format!("{number:03}-{name}.{}", slug(extension)));
    fs::write(&path, data)?;
    Ok(path)
}
