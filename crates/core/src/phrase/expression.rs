//! Cucumber expressions: text, `(optional)` text, `either/or` words and `{parameters}`.

use std::str::Chars;

pub const MAX_PARTS: usize = 500;
const MAX_SPELLINGS: usize = 1_000;

#[derive(Clone, Debug, PartialEq)]
pub enum Part {
    Text(String),
    /// In the order in which they are tried. Optional text has the empty one last.
    OneOf(Vec<String>),
    Parameter(String),
}

/// The error says what is wrong, and how to put it right.
pub fn parse(expression: &str) -> Result<Vec<Part>, String> {
    let mut parts = Vec::new();
    // The word being read: its alternatives so far, the current one last.
    let mut word = vec![Vec::new()];
    let mut chars = expression.chars();
    while let Some(c) = chars.next() {
        let current = word.len() - 1;
        match c {
            ' ' => {
                end_word(&mut word, &mut parts)?;
                push_text(&mut parts, " ");
            }
            '{' => {
                end_word(&mut word, &mut parts)?;
                parts.push(Part::Parameter(enclosed(&mut chars, '{', '}')?));
            }
            '/' => word.push(Vec::new()),
            '(' => match enclosed(&mut chars, '(', ')')? {
                text if text.is_empty() => {
                    return Err(r"optional text cannot be empty; write `\(` for a bracket".into());
                }
                text => word[current].push(Part::OneOf(vec![text, String::new()])),
            },
            _ => push_text(&mut word[current], unescape(c, &mut chars)?.encode_utf8(&mut [0; 4])),
        }
    }
    end_word(&mut word, &mut parts)?;
    if parts.len() > MAX_PARTS {
        return Err(format!("a pattern may have {MAX_PARTS} parts at most"));
    }
    Ok(parts)
}

fn enclosed(chars: &mut Chars, open: char, close: char) -> Result<String, String> {
    let mut text = String::new();
    while let Some(c) = chars.next() {
        match c {
            _ if c == close => return Ok(text),
            '(' | '{' | '/' if open == '(' => {
                return Err(format!(r"optional text cannot hold `{c}`; write `\{c}`, or `\(` for a bracket"));
            }
            '(' | ')' | '{' | '/' if open == '{' => {
                return Err(format!(r"a parameter's name cannot hold `{c}`; write `\{{` for a brace"));
            }
            _ => text.push(unescape(c, chars)?),
        }
    }
    Err(format!(r"`{open}` is never closed; write `\{open}` for the character itself"))
}

fn unescape(c: char, chars: &mut Chars) -> Result<char, String> {
    if c != '\\' {
        return Ok(c);
    }
    let escaped = chars.next().filter(|c| r" \/{}()".contains(*c));
    escaped.ok_or_else(|| r"a backslash escapes only `{`, `}`, `(`, `)`, `/`, a space or itself".into())
}

fn end_word(word: &mut Vec<Vec<Part>>, parts: &mut Vec<Part>) -> Result<(), String> {
    if word.len() > 1 {
        let alternatives = word.iter().map(|alternative| spellings(alternative)).collect::<Result<Vec<_>, _>>()?;
        parts.push(Part::OneOf(alternatives.concat()));
        word.truncate(1);
        word[0].clear();
    }
    for part in word[0].drain(..) {
        match part {
            Part::Text(text) => push_text(parts, &text),
            part => parts.push(part),
        }
    }
    Ok(())
}

fn spellings(alternative: &[Part]) -> Result<Vec<String>, String> {
    if !alternative.iter().any(|part| matches!(part, Part::Text(_))) {
        return Err(r"each side of `/` needs text that is not optional; write `\/` for a slash".into());
    }
    let mut spellings = vec![String::new()];
    for part in alternative {
        let endings = match part {
            Part::OneOf(endings) => endings.as_slice(),
            Part::Text(text) | Part::Parameter(text) => std::slice::from_ref(text),
        };
        spellings = spellings.iter().flat_map(|start| endings.iter().map(move |end| format!("{start}{end}"))).collect();
        if spellings.len() > MAX_SPELLINGS {
            return Err(format!("a word may have {MAX_SPELLINGS} spellings at most"));
        }
    }
    Ok(spellings)
}

fn push_text(parts: &mut Vec<Part>, text: &str) {
    match parts.last_mut() {
        Some(Part::Text(last)) => last.push_str(text),
        _ => parts.push(Part::Text(text.to_owned())),
    }
}

/// The expression that matches exactly `text`.
pub fn escape(text: &str) -> String {
    text.chars().flat_map(|c| r"\/{(".contains(c).then_some('\\').into_iter().chain([c])).collect()
}
