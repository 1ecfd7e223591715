//! Moving things: files into and out of the browser, and elements across the page.

use std::{
    io,
    path::{Path, PathBuf},
};

use candor_core::{capture::Evidence, fault::Fault, locator::Locator};
use serde_json::json;
use tokio::time::timeout_at;

use super::{
    act::{self, Point},
    actor::{Actor, Unmet},
    command::Click,
};
use crate::driver::{Download, DownloadState, answered};

/// Browsers and libraries take a press for a drag only once it has moved this many pixels.
const NUDGES: [f64; 2] = [5.0, 12.0];
/// Shares of the way to the target. Some pages notice the pointer only when it moves a second time.
const STRIDES: [f64; 5] = [0.25, 0.5, 0.75, 1.0, 1.0];
const LARGEST_KEPT: u64 = 256 << 20;

pub async fn upload(actor: &Actor<'_>, path: &str, element: &Locator) -> Result<(), Fault> {
    let uploads = actor.port(|ports| &ports.uploads)?;
    let files = [project_file(&actor.call.scenario.run.root, path)?];
    while actor.ask("chooseFileInput", json!({ "element": element })).await? {
        actor.session.note_action();
        let giving = async { answered(uploads.set_files(actor.frame().as_deref(), &files).await) };
        if actor.unless_dialog(giving).await? != Ok(None) {
            return Ok(());
        }
    }
    actor.unblocked(uploads.expect_chooser(actor.frame().as_deref())).await?;
    act::click(actor, element, Click::PLAIN).await?;
    actor.require_no_dialog()?;
    let actor = actor.clone().with_time(actor.call.timing.deadline);
    let none = |_| actor.fault(Unmet::late("it is no file input, and a click on it opened no file chooser".into()));
    let answering = async { timeout_at(actor.deadline, uploads.answer_chooser(&files)).await.map_err(none)? };
    actor.unless_dialog(answering).await.map(drop)
}

/// A browser says nothing of a file that it cannot read, and ignores one with `..` in its path.
fn project_file(root: &Path, path: &str) -> Result<PathBuf, Fault> {
    let file = root.join(path);
    let checked = || match (std::fs::metadata(&file)?.is_file(), file.parent(), file.file_name()) {
        // Only the folder is resolved, so that a link keeps its own name.
        (true, Some(folder), Some(name)) => {
            std::fs::File::open(&file).and(folder.canonicalize()).map(|it| it.join(name))
        }
        _ => Err(io::Error::other("it is not a file")),
    };
    checked().map_err(|error| {
        Fault::wrong(format!("cannot upload {}: {error}", file.display()))
            .remedy("Give the path from the project's folder, where candor.toml is.")
    })
}

pub async fn downloaded(actor: &Actor<'_>, name: &str) -> Result<(), Fault> {
    let downloads = actor.port(|ports| &ports.downloads)?;
    let look = || async {
        let all = downloads.downloads().await?;
        Ok(match all.iter().rfind(|download| download.name == name) {
            Some(Download { state: DownloadState::Saved(file), .. }) => Ok(file.clone()),
            _ if all.is_empty() => Err("nothing has been downloaded".into()),
            _ => Err(all.iter().map(describe).collect::<Vec<_>>().join(", ")),
        })
    };
    let file = actor.poll(look).await?;
    let lost = |error| Fault::no_answer(format!("the download '{name}' cannot be read: {error}"));
    if tokio::fs::metadata(&file).await.map_err(lost)?.len() > LARGEST_KEPT {
        actor.call.context.log(&format!("'{name}' is larger than {} MiB, and is not kept\n", LARGEST_KEPT >> 20));
        return Ok(());
    }
    let evidence = Evidence {
        data: tokio::fs::read(&file).await.map_err(lost)?,
        media_type: "application/octet-stream".into(),
        extension: name.rsplit_once('.').map_or("bin", |(_, extension)| extension).into(),
        excerpt: None,
    };
    actor.call.context.attach(&format!("download: {name}"), evidence);
    Ok(())
}

fn describe(Download { name, state }: &Download) -> String {
    match state {
        DownloadState::Saved(_) => format!("'{name}'"),
        DownloadState::UnderWay => format!("'{name}' (not finished)"),
        DownloadState::Failed => format!("'{name}' (failed)"),
    }
}

pub async fn screenshot(actor: &Actor<'_>, name: &str) -> Result<(), Fault> {
    let shot = actor.unblocked(actor.page().capture("screenshot")).await?;
    actor.require_no_dialog()?;
    let shot = shot.ok_or_else(|| actor.fault(Unmet::refused("the window has nothing to show".into())))?;
    actor.call.context.attach(&format!("screenshot: {name}"), shot);
    Ok(())
}

/// The target is looked for once the drag has begun, since some show only then.
pub async fn drag(actor: &Actor<'_>, source: &Locator, target: &Locator) -> Result<(), Fault> {
    let drags = actor.port(|ports| &ports.drags)?;
    let mut at = loop {
        let Some(point) = act::aim(actor, "aim", json!({ "element": source, "input": "press" })).await? else {
            continue;
        };
        if act::deliver(actor, drags.pick_up(point.pointer()), "pickedUp").await? {
            break point;
        }
        actor.unblocked(drags.let_go(point.pointer(), false)).await?;
    };
    let (from, mut is_native) = (at, false);
    for nudge in NUDGES {
        at = Point { x: from.x + nudge, y: from.y + nudge };
        actor.unblocked(drags.carry(at.pointer(), is_native)).await?;
        is_native = actor.ask("isDraggingNatively", json!({})).await?;
    }
    let to = act::aim(actor, "dropPoint", json!({ "element": target, "input": "hover" })).await?.unwrap_or(at);
    for share in STRIDES {
        let point = Point { x: at.x + (to.x - at.x) * share, y: at.y + (to.y - at.y) * share };
        actor.unblocked(drags.carry(point.pointer(), is_native)).await?;
        actor.ask::<()>("frame", json!({})).await?;
    }
    act::deliver(actor, drags.let_go(to.pointer(), is_native), "frame").await.map(drop)
}
