//! The lines that differ from a Git commit, for `mutate --since`.

use std::{
    collections::{BTreeSet, HashMap},
    ops::RangeInclusive,
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

use candor_core::{diagnostic::Diagnostic, mutation::result::Edit};

const SCRIPTS: [&str; 10] = ["js", "mjs", "cjs", "jsx", "ts", "mts", "cts", "tsx", "vue", "svelte"];

/// Whatever the user's Git is set to show.
const DIFF: [&str; 8] = [
    "diff",
    "--no-color",
    "--no-ext-diff",
    "--no-textconv",
    "--inter-hunk-context=0",
    "--ignore-submodules",
    "--find-renames",
    "--diff-filter=AMR",
];

pub struct Changes {
    folder: PathBuf,
    /// Every file that Git tracks.
    lines: HashMap<PathBuf, Vec<RangeInclusive<u32>>>,
    /// Those in the folder that it neither tracks nor ignores, relative to it.
    new: Vec<String>,
}

impl Changes {
    /// Compares the files on disk with the commit at which the current branch left `reference`.
    pub fn since(reference: &str, folder: &Path) -> Result<Self, Box<Diagnostic>> {
        Self::read(reference, folder).map_err(|cause| {
            Diagnostic::error("since", format!("cannot tell what has changed since {reference}: {cause}"))
                .suggesting("name a branch, tag or commit that has been fetched, with its history".to_owned())
                .into()
        })
    }

    /// A file that Git does not track may have changed anywhere.
    pub fn touch(&self, edit: &Edit) -> bool {
        let lines = self.folder.join(&*edit.file).canonicalize().ok().and_then(|path| self.lines.get(&path));
        lines.is_none_or(|lines| lines.iter().any(|it| *it.start() <= edit.end_line && edit.line <= *it.end()))
    }

    /// The scripts in the folder that have changed, relative to it.
    pub fn scripts(&self) -> BTreeSet<&str> {
        let folder = self.folder.canonicalize().unwrap_or_else(|_| self.folder.clone());
        let changed = self.lines.iter().filter(|(_, lines)| !lines.is_empty());
        let changed = changed.filter_map(|(path, _)| path.strip_prefix(&folder).ok()?.to_str());
        let is_script = |name: &&str| name.rsplit_once('.').is_some_and(|(_, extension)| SCRIPTS.contains(&extension));
        changed.chain(self.new.iter().map(String::as_str)).filter(is_script).collect()
    }

    fn read(reference: &str, folder: &Path) -> Result<Self, String> {
        let root = PathBuf::from(git(folder, &["rev-parse", "--show-toplevel"])?.trim_end_matches('\n'));
        let base = git(&root, &["merge-base", "--end-of-options", reference, "HEAD"])?;
        let diff = |form: &[&str]| git(&root, &[&DIFF[..], form, &[base.trim(), "--"]].concat());
        let tracked = git(&root, &["ls-files", "-z"])?;
        let mut lines: HashMap<_, _> = tracked.split_terminator('\0').map(|name| (root.join(name), vec![])).collect();
        // A patch quotes its names, so they are read from a list in the same order.
        let (names, patch) = (diff(&["--name-only", "-z"])?, diff(&["--unified=0"])?);
        for (name, patch) in names.split_terminator('\0').zip(patch.split("\ndiff --git ")) {
            // An attribute can keep Git from comparing a script by lines.
            let anywhere = patch.contains("\nBinary files ").then_some(1..=u32::MAX);
            lines.insert(root.join(name), patch.lines().filter_map(hunk).chain(anywhere).collect());
        }
        let new = git(folder, &["ls-files", "-z", "--others", "--exclude-standard", "--exclude=node_modules"])?;
        Ok(Self { folder: folder.to_owned(), lines, new: new.split_terminator('\0').map(str::to_owned).collect() })
    }
}

/// The new lines of `@@ -4,2 +7,3 @@`. Where lines were only removed, it is those on either side.
fn hunk(header: &str) -> Option<RangeInclusive<u32>> {
    let added = header.strip_prefix("@@ -")?.split(' ').nth(1)?.strip_prefix('+')?;
    let (first, count) = added.split_once(',').unwrap_or((added, "1"));
    let (first, count): (u32, u32) = (first.parse().ok()?, count.parse().ok()?);
    Some(first..=first + count.checked_sub(1).unwrap_or(1))
}

fn git(folder: &Path, arguments: &[&str]) -> Result<String, String> {
    let ran = Command::new("git").args(arguments).current_dir(folder).stdin(Stdio::null()).output();
    let ran = ran.map_err(|error| format!("cannot run git: {error}"))?;
    match String::from_utf8_lossy(&ran.stderr).trim() {
        _ if ran.status.success() => Ok(String::from_utf8_lossy(&ran.stdout).into_owned()),
        "" => Err("it has no commit in common with HEAD".to_owned()),
        said => Err(said.to_owned()),
    }
}
