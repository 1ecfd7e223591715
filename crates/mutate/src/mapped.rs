//! Mutants of compiled code. Each is found in the project's source, and kept only if the compiled code has the same
//! site. So a bundler's glue has none, and a diff never claims a change that did not run.

use std::collections::{HashMap, HashSet};

use base64::{Engine, prelude::BASE64_STANDARD};
use oxc_sourcemap::SourceMap as Decoded;
use oxc_span::SourceType;

use crate::{
    Refusal, Rewritten, document,
    find::Dialect,
    library,
    origin::{Origin, Part},
    site::Site,
    weave::weave,
};

const OTHER_LANGUAGES: [&str; 10] = ["cljs", "cljc", "coffee", "dart", "elm", "fs", "kt", "purs", "res", "scala"];
/// How far past a mapping the text may be compared with the source's, for maps that only map lines.
const MAX_DRIFT: u32 = 500;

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

pub(crate) fn decode(json: &str) -> Result<Decoded<'_>, Refusal> {
    Decoded::from_json_string(json)
        .map_err(|error| Refusal::unreadable(format!("its source map cannot be read: {error}")))
}

/// A file of the project, with its sites by their signatures.
struct Own {
    origin: Origin,
    sites: HashMap<(String, [u32; 3]), (Part, Site)>,
}

pub(crate) fn rewrite(
    rewritten: &mut Rewritten,
    compiled: &Origin,
    decoded: &Decoded,
    map: &SourceMap,
) -> Result<(), Refusal> {
    let mut own = own_files(rewritten, decoded, map);
    if own.iter().all(Option::is_none) {
        return Ok(());
    }
    let mut sites = compiled.sites(compiled.whole(), Dialect::Compiled)?;
    let table = decoded.generate_lookup_table();
    let token_at = |offset| {
        let (line, column) = compiled.lines.position(offset);
        decoded.lookup_token(&table, line, column)
    };
    for site in sites.iter_mut().filter(|site| !site.signature.shape.is_empty()) {
        let source = token_at(site.signature.anchors[0]).and_then(|token| token.get_source_id());
        let Some(Own { origin, sites }) = source.and_then(|id| own.get_mut(id as usize)?.as_mut()) else { continue };
        let key = site.signature.key(|offset| {
            let token = token_at(offset).filter(|token| token.get_source_id() == source)?;
            let from = compiled.lines.offset(token.get_dst_line(), token.get_dst_col())?;
            let to = origin.lines.offset(token.get_src_line(), token.get_src_col())?;
            let drift = offset.checked_sub(from).filter(|&drift| drift <= MAX_DRIFT)?;
            let passed = compiled.text.get(from as usize..offset as usize)?;
            origin.text.get(to as usize..)?.starts_with(passed).then_some(to + drift)
        });
        let Some((part, written)) = key.and_then(|key| sites.get(&key)) else { continue };
        if written.signature.valued && site.signature.valued {
            continue;
        }
        // The two variants of a condition are true and false.
        let flip = usize::from(written.signature.negated != site.signature.negated);
        site.switches = written.changes.iter().map(|it| (it.variant ^ flip, origin.admit(*part, it))).collect();
    }
    rewritten.text = weave(&compiled.text, &sites);
    own.into_iter().flatten().for_each(|file| file.origin.report_to(rewritten));
    Ok(())
}

/// One entry for each of the map's sources.
fn own_files(rewritten: &mut Rewritten, decoded: &Decoded, map: &SourceMap) -> Vec<Option<Own>> {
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
    Ok(Some(Own { origin, sites }))
}
