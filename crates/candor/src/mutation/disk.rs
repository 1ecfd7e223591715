//! Finds the project's file behind an address, or behind a name in a source map.

use std::path::{Path, PathBuf};

use candor_core::config::{Config, GroupConfig};
use candor_mutate::Original;
use url::Url;

use crate::project::{absolute, read_text};

const MAX_SOURCE_BYTES: usize = 8 << 20;
/// Where servers and compilers usually look, below a project's folder.
const USUAL: [&str; 5] = ["", "public", "static", "src", "src/main"];

#[derive(Debug, Default)]
pub struct Disk {
    root: PathBuf,
    /// Likeliest first.
    folders: Vec<PathBuf>,
}

impl Disk {
    /// For the group with this label, since each group's app may have its own file at one address.
    pub fn new(root: &Path, config: &Config, label: Option<&str>) -> Self {
        let folders_of = |groups: Vec<&GroupConfig>| -> Vec<PathBuf> {
            let served = groups.iter().filter_map(|group| Some(root.join(group.serve.as_ref()?)));
            let homes = groups.iter().filter_map(|group| Some(root.join(group.cwd.as_ref()?))).chain([root.into()]);
            served.chain(homes.flat_map(|home| USUAL.map(|usual| home.join(usual)))).collect()
        };
        let (own, others): (Vec<_>, Vec<_>) = config.group.iter().partition(|it| Some(it.label.as_str()) == label);
        Self { root: root.to_owned(), folders: [folders_of(own), folders_of(others)].concat() }
    }

    /// Relative to the project if it is on disk, and else the address's path.
    pub fn name(&self, url: &Url) -> String {
        self.behind(url).map_or_else(|| url.path().to_owned(), |file| self.relative(&file))
    }

    /// `source` is an entry of the source map at `map`. `None` for the code that a compiler brings along.
    pub fn original(&self, map: &Url, source: &str) -> Option<Original> {
        // A bundler's own scheme, as in `webpack://shop/./src/cart.js`, has the project's name for a host.
        let path = source.split_once("://").map_or(source, |(_, rest)| rest.find('/').map_or(rest, |at| &rest[at..]));
        let path = path.split('?').next().unwrap_or(path);
        let bare = path.trim_start_matches(['.', '/']);
        let beside = self.behind(map).map(|map| map.with_file_name("").join(path)).filter(|file| file.is_file());
        let found = beside
            .or_else(|| self.behind(&map.join(path).ok()?))
            .or_else(|| self.find(bare))
            .or_else(|| Some(PathBuf::from(path)).filter(|file| file.is_absolute() && file.is_file()));
        match found {
            Some(file) => Some(Original { file: self.relative(&file), text: read_text(&file, MAX_SOURCE_BYTES).ok() }),
            None if bare.starts_with("webpack/") || bare.starts_with("goog/") || bare.contains(".clj") => None,
            None => Some(Original { file: bare.to_owned(), text: None }),
        }
    }

    fn behind(&self, url: &Url) -> Option<PathBuf> {
        let path = Url::parse(&format!("file://{}", url.path())).ok()?.to_file_path().ok()?;
        // Vite's way to name a file outside its root.
        let outside = path.strip_prefix("/@fs").ok().map(|rest| Path::new("/").join(rest));
        let path = path.strip_prefix("/").ok()?;
        outside.or_else(|| self.find(path)).or_else(|| self.find(path.join("index.html")))
    }

    fn find(&self, path: impl AsRef<Path>) -> Option<PathBuf> {
        self.folders.iter().map(|folder| folder.join(&path)).find(|file| file.is_file())
    }

    fn relative(&self, file: &Path) -> String {
        let file = absolute(file);
        let mut ways = self.root.ancestors().enumerate();
        let way =
            ways.find_map(|(up, folder)| Some("../".repeat(up) + &file.strip_prefix(folder).ok()?.to_string_lossy()));
        way.unwrap_or_else(|| file.display().to_string())
    }
}
