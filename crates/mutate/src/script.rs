//! A script is mutated through its source map where it has one, and as it is written where it has none.

use crate::{
    Refusal, Rewritten, SourceMap,
    find::Dialect,
    library, mapped,
    origin::{Origin, Part},
    source_map,
    weave::weave,
};

pub fn rewrite(file: &str, text: &str, map: Option<SourceMap>) -> Rewritten {
    let mut rewritten = Rewritten::default();
    if let Err(refusal) = rewrite_into(&mut rewritten, file, text, map) {
        rewritten.leave_out(file, refusal);
    }
    rewritten
}

fn rewrite_into(rewritten: &mut Rewritten, file: &str, text: &str, map: Option<SourceMap>) -> Result<(), Refusal> {
    library::check_path(file)?;
    let mut origin = Origin::new(file, text);
    if let Some(map) = map {
        let decoded = source_map::decode(map.json)?;
        if decoded.get_token(0).is_some() {
            return mapped::rewrite(rewritten, &origin, &decoded, &map);
        }
    }
    let whole = origin.whole();
    rewritten.text = as_written(&mut origin, whole)?;
    origin.report_to(rewritten);
    Ok(())
}

/// The part's new text, if it has a mutant.
pub fn as_written(origin: &mut Origin, part: Part) -> Result<Option<String>, Refusal> {
    let mut sites = origin.sites(part, Dialect::Served)?;
    library::check_code(&origin.file, part.span.source_text(&origin.text))?;
    for site in &mut sites {
        site.switches = site.changes.iter().map(|change| (change.variant, origin.admit(part, change))).collect();
    }
    Ok(weave(part.span.source_text(&origin.text), &sites))
}
