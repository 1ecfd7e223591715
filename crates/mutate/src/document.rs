//! The inline scripts and integrity hashes of an HTML document. All else in it stays byte for byte.

use html5gum::{DefaultEmitter, StartTag, Token, Tokenizer};
use oxc_span::Span;

use crate::{
    Rewritten,
    origin::{Origin, Part, hash},
    script::as_written,
    weave::splice,
};

const SCRIPT_TYPES: [&str; 7] = [
    "",
    "module",
    "text/javascript",
    "text/ecmascript",
    "application/javascript",
    "application/ecmascript",
    "application/x-javascript",
];

#[derive(Default)]
pub struct Scan {
    pub scripts: Vec<Span>,
    /// The patches that drop integrity hashes.
    unsealed: Vec<(Span, String)>,
}

pub fn rewrite(file: &str, html: &str) -> Rewritten {
    let (mut rewritten, mut origin) = (Rewritten::default(), Origin::new(file, html));
    let Scan { scripts, unsealed: mut patches } = scan(html);
    for span in scripts {
        // A server may put one script into many pages, and into a page that differs with each request.
        let part = Part { span, identity: hash(&[span.source_text(html).as_bytes()]) };
        match as_written(&mut origin, part) {
            Ok(text) => patches.extend(text.map(|text| (span, text))),
            Err(refusal) => {
                rewritten.leave_out(&format!("{file}:{}", origin.lines.position(span.start).0 + 1), refusal)
            }
        }
    }
    patches.sort_by_key(|(span, _)| span.start);
    rewritten.text = (!patches.is_empty()).then(|| splice(html, patches));
    origin.report_to(&mut rewritten);
    rewritten
}

pub fn scan(html: &str) -> Scan {
    let mut emitter = DefaultEmitter::<usize>::new_with_span();
    emitter.naively_switch_states(true);
    let (mut scan, mut open, mut drawings) = (Scan::default(), None, 0usize);
    for Ok(token) in Tokenizer::new_with_emitter(html, emitter) {
        match token {
            Token::StartTag(tag) if *tag.name == b"svg" => drawings += usize::from(!tag.self_closing),
            Token::EndTag(tag) if *tag.name == b"svg" => drawings = drawings.saturating_sub(1),
            Token::StartTag(tag) if *tag.name == b"script" || *tag.name == b"link" => {
                let seal = tag.attributes.get(b"integrity".as_slice());
                scan.unsealed.extend(seal.map(|it| (Span::empty(it.span.start as u32), "data-".to_owned())));
                // In SVG, a script's text is markup.
                let is_inline = *tag.name == b"script" && drawings == 0 && attribute(&tag, "src").is_none();
                open = is_inline.then(|| (tag.span.end, attribute(&tag, "type").unwrap_or_default()));
            }
            Token::EndTag(tag) if *tag.name == b"script" => {
                let Some((start, kind)) = open.take() else { continue };
                let span = Span::new(start as u32, tag.span.start as u32);
                if SCRIPT_TYPES.contains(&kind.as_str()) {
                    scan.scripts.push(span);
                } else if kind == "importmap" {
                    scan.unsealed.extend(without_integrity(span.source_text(html)).map(|text| (span, text)));
                }
            }
            _ => {}
        }
    }
    scan
}

fn attribute(tag: &StartTag<usize>, name: &str) -> Option<String> {
    tag.attributes.get(name.as_bytes()).map(|it| String::from_utf8_lossy(&it.value).trim().to_ascii_lowercase())
}

fn without_integrity(import_map: &str) -> Option<String> {
    let mut map: serde_json::Value = serde_json::from_str(import_map).ok()?;
    map.as_object_mut()?.remove("integrity")?;
    Some(map.to_string().replace('<', "\\u003c"))
}
