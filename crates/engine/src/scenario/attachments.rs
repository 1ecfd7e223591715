//! Files that belong to a scenario: naming and writing ours, and checking those that hooks claim.

use std::{
    borrow::Cow,
    collections::HashSet,
    fs, io,
    path::{Path, PathBuf},
};

use candor_core::{capture::Evidence, diagnostic::Diagnostic, result::Attachment, shape::Claim};
use walkdir::WalkDir;

use super::live::Live;
use crate::results_folder::slug;

/// Keeps the reference also where there is no file, to record the miss.
pub(super) fn store(live: &Live, mut reference: Attachment, evidence: Result<Evidence, String>) {
    let written = evidence.and_then(|evidence| {
        reference.excerpt = evidence.excerpt;
        reference.media_type = Some(evidence.media_type);
        let masked = live.run().masker.mask_bytes(&evidence.data);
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
        let checked = keep(live, &reference, &path);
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

/// The results folder gets uploaded, so what hooks have left there unclaimed must hold no secret either.
pub(super) fn mask_unclaimed(live: &Live) {
    if live.run().masker.is_empty() {
        return;
    }
    let known: HashSet<String> = live.state().attachments.iter().filter_map(|it| it.path.clone()).collect();
    let files = WalkDir::new(&live.scenario.artifacts_dir).into_iter().flatten().filter(|it| it.file_type().is_file());
    let unclaimed: Vec<_> = files.filter(|file| !known.contains(&*file.path().to_string_lossy())).collect();
    for file in unclaimed {
        if let Err(error) = mask_in_place(live, file.path()) {
            let message = format!("could not mask the secrets in {}: {error}", file.path().display());
            live.run().diagnose(Diagnostic::warning("unwritable", message));
        }
    }
}

/// A file from outside the results is copied in. Reports read it when the run ends, or on another machine, and by then
/// it may hold another scenario's data, or a secret.
fn keep(live: &Live, reference: &Attachment, path: &Path) -> io::Result<PathBuf> {
    if !fs::metadata(path)?.is_file() {
        return Err(io::Error::other("it is not a file"));
    }
    let real = path.canonicalize()?;
    if real.starts_with(live.scenario.artifacts_dir.canonicalize()?) {
        return mask_in_place(live, &real).map(|()| path.to_owned());
    }
    let extension = path.extension().unwrap_or_default().to_string_lossy();
    write(live, reference, &extension, &live.run().masker.mask_bytes(&fs::read(path)?))
}

fn mask_in_place(live: &Live, path: &Path) -> io::Result<()> {
    let masker = &live.run().masker;
    if !masker.is_empty()
        && let Cow::Owned(masked) = masker.mask_bytes(&fs::read(path)?)
    {
        // It may be read-only, or a hard link to a file of the project.
        fs::remove_file(path)?;
        fs::write(path, masked)?;
    }
    Ok(())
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
