//! Writes the switches into the text. Each site adds a bounded amount, and no line break.
//!
//! Operands are evaluated where they stand, in order and once, so `this`, `await`, `yield` and `eval` keep their
//! meaning. Only their values go through an arrow function, which picks the operator.

use std::collections::HashSet;

use oxc_span::Span;

use crate::site::{Form, Site, Variant};

const LOOP_GUARD: &str = "{typeof __candorLoop!=typeof void 0&&__candorLoop();";

/// None where no site has a switch.
pub fn weave(text: &str, sites: &[Site]) -> Option<String> {
    let switched = || sites.iter().filter(|site| !site.switches.is_empty());
    switched().next()?;
    let wrapped = || switched().filter(|site| !matches!(site.form, Form::Entry));
    let starts: HashSet<_> = wrapped().map(|site| site.span.start).collect();
    let ends: HashSet<_> = wrapped().map(|site| site.span.end).collect();

    let mut patches = vec![];
    for (index, site) in sites.iter().enumerate() {
        let order = index as i64 + 1;
        let (mut opening, span) = (Span::empty(site.span.start), site.span);
        let (open, close) = match site.form {
            Form::LoopBody => (LOOP_GUARD.to_owned(), "}"),
            // A parenthesis at either end would join two statements that only a line break parts.
            Form::Statement => (
                if starts.contains(&span.start) { " 0," } else { "" }.to_owned(),
                if ends.contains(&span.end) { ";" } else { "" },
            ),
            _ if site.switches.is_empty() => continue,
            Form::Entry => (switches(site).map(|(is_on, _)| format!("if({is_on})return;")).collect(), ""),
            Form::Value => (format!("({}(", choices(site, |code| code.to_owned())), "))"),
            Form::Binary(at) => {
                patches.push((at, order, ",".to_owned()));
                let apply = |operator: &str| format!("l {operator} r");
                (format!("((l,r)=>{}{})(", choices(site, apply), apply(at.source_text(text))), ")")
            }
            // The left value is boxed if it decides the result. Otherwise the right one is evaluated and boxed.
            Form::Logical(at) => {
                patches.push((at, order, ")||[".to_owned()));
                (format!("(0,((l=>({}{})&&[l])(", choices(site, decides), decides(at.source_text(text))), "])[0])")
            }
            Form::Not => {
                opening = Span::sized(span.start, 1);
                (format!("(v=>{}!v)(", choices(site, |_| "v".to_owned())), ")")
            }
        };
        patches.extend([(opening, order, open), (Span::empty(span.end), -order, close.to_owned())]);
    }
    // At one offset, inner sites close first, and outer sites open first.
    patches.sort_by_key(|(span, order, _)| (span.start, *order));
    Some(splice(text, patches.into_iter().map(|(span, _, code)| (span, code))))
}

/// Replaces stretches that are in order and do not overlap.
pub fn splice(text: &str, patches: impl IntoIterator<Item = (Span, String)>) -> String {
    let (mut spliced, mut done) = (String::with_capacity(text.len()), 0);
    for (span, code) in patches {
        spliced.extend([&text[done..span.start as usize], &code]);
        done = span.end as usize;
    }
    spliced + &text[done..]
}

/// The start of a chain of `?:`, which the original code ends.
fn choices(site: &Site, code: impl Fn(&str) -> String) -> String {
    switches(site).map(|(is_on, variant)| format!("{is_on}?{}:", code(variant))).collect()
}

/// For each, the question whether it is on, and its code. A question names nothing that an app could shadow, and adds
/// no kind of quote but backticks.
fn switches(site: &Site) -> impl Iterator<Item = (String, &str)> {
    site.switches.iter().map(|(variant, id)| {
        let Variant { code, proof } = &site.variants[*variant];
        let proof = proof.as_ref().map(|proof| format!(",$c=>{proof}")).unwrap_or_default();
        (format!("typeof __candorMutant!=typeof void 0&&__candorMutant(0x{id}{proof})"), code.as_str())
    })
}

fn decides(operator: &str) -> String {
    match operator {
        "&&" => "!l",
        "||" => "l",
        _ => "l!==null&&l!==void 0",
    }
    .to_owned()
}
