//! Source maps: where a script keeps its own, and which of its sources are the project's.

use std::collections::{HashMap, HashSet};

use base64::{Engine, prelude::BASE64_STANDARD};
use oxc_sourcemap::SourceMap as Decoded;
use oxc_span::SourceType;

use crate::{
    Refusal, Rewritten, document,
    find::Dialect,
    library,
    mapped::Own,
    origin::{Origin, Part},
};

const OTHER_LANGUAGES: [&str; 10] = ["cljs", "cljc", "coffee", "dart", "elm", "fs", "kt", "purs", "res", "scala"];

#[derive(Clone, Copy)]
pub struct SourceMap<'a> {
    pub json: &'a str,
    /// Says which file of the project an entry of `sources` is, if any. It is not asked about libraries.
    pub locate: &'a (dyn Fn(&str) -> Option<Original> + Sync),
}

pub struct Original {
    /// Its name in reports.
    pub file: String,
    /// Used if the map does not hold the text.
    pub text: Option<String>,
}

/// The address in the comment that ends a script.
pub fn source_map_url(text: &str) -> Option<&str> {
    let mut comments = text.lines().rev().map(str::trim).filter(|line| !line.is_empty());
    let last = comments.find(|line| !line.starts_with("//") || line.contains("sourceMappingURL="))?;
    let (_, url) = last.rsplit_once("//# sourceMappingURL=").or_else(|| last.rsplit_once("//@ sourceMappingURL="))?;
    (!url.is_empty() && !url.contains(['"', '\'', '`'])).then_some(url)
}

/// The map that a `data:` address holds.
pub fn inline_source_map(url: &str) -> Option<String> {
    let (kind, data) = url.strip_prefix("data:")?.split_once(',')?;
    let data: Vec<u8> = percent_encoding::percent_decode_str(data).collect();
    String::from_utf8(if kind.ends_with(";base64") { BASE64_STANDARD.decode(data).ok()? } else { data }).ok()
}

pub fn decode(json: &str) -> Result<Decoded<'_>, Refusal> {
    Decoded::from_json_string(json)
        .map_err(|error| Refusal::unreadable(format!("its source map cannot be read: {error}")))
}

/// One entry for each of the map's sources.
pub fn own_files(rewritten: &mut Rewritten, decoded: &Decoded, map: &SourceMap) -> Vec<Option<Own>> {
    let ignored: HashSet<_> = decoded.get_x_google_ignore_list().unwrap_or_default().iter().copied().collect();
    let root = decoded.get_source_root().filter(|root| !root.is_empty());
    let files = decoded.get_sources().zip(0..).map(|(name, id)| {
        let name = root.map_or(name.to_owned(), |root| format!("{}/{name}", root.trim_end_matches('/')));
        if ignored.contains(&id) || name.contains('\0') || library::check_path(&name).is_err() {
            return None;
        }
        let Original { file, text } = (map.locate)(&name)?;
        let text = decoded.get_source_content(id).or(text.as_deref());
        read(&file, text).unwrap_or_else(|refusal| {
            rewritten.leave_out(&file, refusal);
            None
        })
    });
    files.collect()
}

/// None for what is no code, such as a style sheet.
fn read(file: &str, text: Option<&str>) -> Result<Option<Own>, Refusal> {
    let extension = file.split('?').next().and_then(|path| path.rsplit_once('.')).map_or("", |it| it.1);
    let is_component = matches!(extension, "vue" | "svelte" | "html");
    let kind = match extension {
        "js" | "mjs" | "cjs" | "jsx" => SourceType::jsx(),
        "tsx" => SourceType::tsx(),
        "ts" | "mts" | "cts" | "vue" | "svelte" | "html" => SourceType::ts(),
        _ if OTHER_LANGUAGES.contains(&extension) => {
            return Err(Refusal::unreadable("it is neither JavaScript nor TypeScript"));
        }
        _ => return Ok(None),
    };
    library::check_path(file)?;
    let text = text.ok_or_else(|| Refusal::unreadable("its text is neither in the source map nor on disk"))?;
    library::check_code(file, text)?;
    let (origin, mut sites) = (Origin::new(file, text), HashMap::new());
    let scripts = if is_component { document::scan(text).scripts } else { vec![origin.whole().span] };
    for span in scripts {
        let part = Part { span, identity: origin.whole().identity.wrapping_add(span.start.into()) };
        for site in origin.sites(part, Dialect::Source(kind))?.into_iter().filter(|site| !site.changes.is_empty()) {
            sites.extend(site.signature.key(|offset| Some(span.start + offset)).map(|key| (key, (part, site))));
        }
    }
    Ok(Some(Own { origin, sites, matches: vec![] }))
}
