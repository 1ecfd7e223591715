//! Mutants of compiled code. Each is found in the project's source, and kept only if the compiled code has the same
//! site. So a bundler's glue has none, and a diff never claims a change that did not run.

use std::collections::{HashMap, HashSet};

use oxc_sourcemap::SourceMap as Decoded;

use crate::{
    Refusal, Rewritten,
    find::Dialect,
    origin::{Origin, Part},
    site::{Form, Site},
    source_map::{SourceMap, own_files},
    weave::weave,
};

/// How far past a mapping the text may be compared with the source's, for maps that only map lines.
const MAX_DRIFT: u32 = 500;
const FAMILY_BYTES: usize = 100;

pub type Key = (String, [u32; 3]);

/// A file of the project, with its sites by their signatures.
pub struct Own {
    pub origin: Origin,
    pub sites: HashMap<Key, (Part, Site)>,
    /// Each site of the compiled code that is one of these, by its position.
    pub matches: Vec<(usize, Key)>,
}

pub fn rewrite(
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
    let mut strays = HashSet::new();
    for (index, site) in sites.iter().enumerate().filter(|(_, site)| !site.signature.shape.is_empty()) {
        let source = token_at(site.signature.anchors[0]).and_then(|token| token.get_source_id());
        let Some(file) = source.and_then(|id| own.get_mut(id as usize)?.as_mut()) else { continue };
        let key = site.signature.key(|offset| {
            let token = token_at(offset).filter(|token| token.get_source_id() == source)?;
            let from = compiled.lines.offset(token.get_dst_line(), token.get_dst_col())?;
            let to = file.origin.lines.offset(token.get_src_line(), token.get_src_col())?;
            let drift = offset.checked_sub(from).filter(|&drift| drift <= MAX_DRIFT)?;
            let passed = compiled.text.get(from as usize..offset as usize)?;
            file.origin.text.get(to as usize..)?.starts_with(passed).then_some(to + drift)
        });
        let is_same = |(_, written): &(Part, Site)| !(written.signature.valued && site.signature.valued);
        match key.filter(|key| file.sites.get(key).is_some_and(is_same)) {
            Some(key) => file.matches.push((index, key)),
            None => drop(strays.insert(site.signature.shape.clone())),
        }
    }
    own.into_iter().flatten().for_each(|file| file.switch(&mut sites, &strays).report_to(rewritten));
    rewritten.text = weave(&compiled.text, &sites);
    Ok(())
}

impl Own {
    /// Gives the matched sites their switches. `strays` are the shapes that the compiled code has where no source does.
    fn switch(mut self, compiled: &mut [Site], strays: &HashSet<String>) -> Origin {
        let text = self.origin.text.clone();
        let place = |(part, site): &(Part, Site)| (part.span.start, site.span, site.signature.shape.clone());
        let family = |(part, site): &(Part, Site)| {
            let code = site.span.source_text(part.span.source_text(&text));
            let code = code[..code.floor_char_boundary(FAMILY_BYTES)].split('(').next();
            (part.span.start, site.function, site.signature.shape.clone(), code)
        };
        let found: HashSet<_> = self.matches.iter().map(|(_, key)| place(&self.sites[key])).collect();
        let lost: HashSet<_> = self.sites.values().filter(|it| !found.contains(&place(it))).map(family).collect();
        for (index, key) in &self.matches {
            let (entry @ (part, written), site) = (&self.sites[key], &mut compiled[*index]);
            // A minifier makes `save(a ? 1 : 2)` of two calls. Where a look-alike has gone, this may stand for both.
            let is_merged = !matches!(written.form, Form::Entry) && lost.contains(&family(entry));
            // It also copies a constant to where it is used, and those copies would not change.
            let is_copied = written.is_initial && strays.contains(&written.signature.shape);
            if !is_merged && !is_copied {
                // The two variants of a condition are true and false.
                let flip = usize::from(written.signature.negated != site.signature.negated);
                let switches = written.changes.iter().map(|it| (it.variant ^ flip, self.origin.admit(*part, it)));
                site.switches = switches.collect();
            }
        }
        self.origin
    }
}
