//! A JavaScript regex whose groups are a step's arguments.

use std::{ops::Range, sync::OnceLock};

/// Deeper nesting could overflow the stack of the regex compiler.
const MAX_DEPTH: usize = 64;

#[derive(Debug)]
pub struct JsRegex {
    source: String,
    flags: String,
    /// For each capturing group, in the order in which they open, the one directly around it.
    parents: Vec<Option<usize>>,
    /// Whether a hand-written group repeats, so that backtracking could take for ever on a text that does not match.
    is_risky: bool,
    compiled: OnceLock<Option<Compiled>>,
}

#[derive(Clone, Debug)]
pub struct Compiled {
    backtracking: regress::Regex,
    /// Rules texts out in linear time.
    guard: Option<regex::Regex>,
}

/// Says only whether a text has a match, and never takes exponential time to: the texts may be any page's.
#[derive(Clone, Debug)]
pub struct Filter(Result<regex::Regex, regress::Regex>);

/// What an outermost group matched, and the groups directly inside it.
pub struct Capture {
    pub range: Option<Range<usize>>,
    pub inner: Vec<Option<String>>,
}

pub fn compile(source: &str, flags: &str) -> Result<regress::Regex, String> {
    if syntax(source).any(|(_, _, depth)| depth > MAX_DEPTH) {
        return Err(format!("groups may nest {MAX_DEPTH} deep at most"));
    }
    regress::Regex::with_flags(source, flags).map_err(|error| error.to_string().to_lowercase())
}

pub fn repeats_a_group(source: &str) -> bool {
    syntax(source).any(|(at, c, _)| c == ')' && source[at + 1..].starts_with(['*', '+', '{']))
}

impl JsRegex {
    /// Compiled on first use. One that is not valid matches nothing, so check it with [`compile`] first.
    pub fn new(source: String, flags: String, is_risky: bool) -> Self {
        Self { parents: parents(&source), source, flags, is_risky, compiled: OnceLock::new() }
    }

    pub fn argument_count(&self) -> usize {
        self.children(None).count()
    }

    pub fn arguments(&self, text: &str) -> Option<Vec<Capture>> {
        let build = || Compiled::new(&self.source, &self.flags, self.is_risky).ok();
        let found = self.compiled.get_or_init(build).as_ref()?.find(text)?;
        let range = |index: usize| found.captures.get(index).cloned().flatten();
        let inner = |parent| self.children(Some(parent)).map(|index| Some(text[range(index)?].to_owned())).collect();
        Some(self.children(None).map(|index| Capture { range: range(index), inner: inner(index) }).collect())
    }

    /// Texts that every match contains, but for the case of ASCII letters.
    pub fn literals(&self) -> Vec<String> {
        let folds_case = self.flags.contains('i');
        let has_alternatives = syntax(&self.source).any(|(_, c, depth)| c == '|' && depth == 0);
        if has_alternatives || self.flags.contains('v') || (folds_case && self.flags.contains('u')) {
            return Vec::new();
        }
        let mut literals = vec![String::new()];
        // Counted repeats and escapes such as `\x41` go on in plain characters, which end at a space if not before.
        let mut in_construct = false;
        for (at, c, depth) in syntax(&self.source) {
            let rest = &self.source[at + c.len_utf8()..];
            let takes_operand = c == '\\' && rest.starts_with(|c: char| c.is_ascii_digit() || "cxukpP".contains(c));
            in_construct = c == '{' || takes_operand || (in_construct && c != ' ');
            let is_plain = depth == 0 && !in_construct && !r"\^$.|?*+()[]{}".contains(c);
            match literals.last_mut() {
                Some(last) if is_plain && !rest.starts_with(['?', '*', '{']) && (c.is_ascii() || !folds_case) => {
                    last.push(c);
                }
                Some(last) if last.is_empty() => {}
                _ => literals.push(String::new()),
            }
        }
        literals
    }

    fn children(&self, parent: Option<usize>) -> impl Iterator<Item = usize> {
        (0..self.parents.len()).filter(move |&index| self.parents[index] == parent)
    }
}

impl Compiled {
    pub(crate) fn new(source: &str, flags: &str, is_risky: bool) -> Result<Self, String> {
        let backtracking = compile(source, flags)?;
        Ok(Self { backtracking, guard: if is_risky { linear(source, flags, true) } else { None } })
    }

    pub fn find(&self, text: &str) -> Option<regress::Match> {
        self.guard.as_ref().is_none_or(|guard| guard.is_match(text)).then(|| self.backtracking.find(text))?
    }

    /// Those that took part in the first match, or `None` without a match.
    pub fn named_groups(&self, text: &str) -> Option<Vec<(String, String)>> {
        let found = self.find(text)?;
        Some(
            found.named_groups().filter_map(|(name, range)| Some((name.to_owned(), text[range?].to_owned()))).collect(),
        )
    }
}

impl Filter {
    pub fn new(source: &str) -> Result<Self, String> {
        let backtracking =
            compile(source, "").map_err(|error| format!("/{source}/ is not a valid regular expression: {error}"))?;
        match linear(source, "", false) {
            None if repeats_a_group(source) => Err(format!(
                "/{source}/ could take for ever to match: do without the repeated group, or without look-around, \
                 back-references and rare escapes"
            )),
            linear => Ok(Self(linear.ok_or(backtracking))),
        }
    }

    pub fn matches(&self, text: &str) -> bool {
        match &self.0 {
            Ok(linear) => linear.is_match(text),
            Err(backtracking) => backtracking.find(text).is_some(),
        }
    }
}

/// Each character with its offset and how many groups are open, leaving out what follows `\` and what is inside `[…]`.
fn syntax(source: &str) -> impl Iterator<Item = (usize, char, usize)> {
    let (mut escaped, mut in_class, mut depth) = (false, false, 0_usize);
    source.char_indices().filter_map(move |(at, c)| {
        let is_hidden = escaped || in_class;
        if !escaped {
            in_class = c == '[' || (in_class && c != ']');
        }
        escaped = c == '\\' && !escaped;
        match c {
            _ if is_hidden => return None,
            '(' => depth += 1,
            ')' => depth = depth.saturating_sub(1),
            _ => {}
        }
        Some((at, c, depth))
    })
}

fn parents(source: &str) -> Vec<Option<usize>> {
    let mut parents = Vec::new();
    // For each open group, the innermost capturing one: itself, or one around it.
    let mut open: Vec<Option<usize>> = Vec::new();
    for (at, c, _) in syntax(source) {
        if c == '(' {
            let rest = &source[at + 1..];
            let is_named = rest.strip_prefix("?<").is_some_and(|name| !name.starts_with(['=', '!']));
            let captures = is_named || !rest.starts_with('?');
            let around = open.last().copied().flatten();
            open.push(if captures { Some(parents.len()) } else { around });
            parents.extend(captures.then_some(around));
        } else if c == ')' {
            open.pop();
        }
    }
    parents
}

/// The same regex for the linear engine, where the two syntaxes are known to agree.
fn linear(source: &str, flags: &str, dot_takes_all: bool) -> Option<regex::Regex> {
    const SPACE: &str = r"\t-\r \xA0\x{1680}\x{2000}-\x{200A}\x{2028}\x{2029}\x{202F}\x{205F}\x{3000}\x{FEFF}";
    let differs = ["[]", "[^]", "&&", "--", "~~"].iter().any(|text| source.contains(text));
    if differs || flags.contains(['m', 'v']) {
        return None;
    }
    let mut translated = String::new();
    let mut in_class = false;
    let mut chars = source.chars();
    while let Some(c) = chars.next() {
        match (c, if c == '\\' { chars.next()? } else { c }) {
            ('\\', 'd') => translated.push_str("[0-9]"),
            ('\\', 'D') => translated.push_str("[^0-9]"),
            ('\\', 'w') => translated.push_str("[0-9A-Za-z_]"),
            ('\\', 'W') if !flags.contains('i') => translated.push_str("[^0-9A-Za-z_]"),
            ('\\', 's') => translated.extend(["[", SPACE, "]"]),
            ('\\', 'S') => translated.extend(["[^", SPACE, "]"]),
            ('\\', 'b') if !in_class => translated.push_str(r"(?-u:\b)"),
            ('\\', escaped @ ('n' | 'r' | 't')) => translated.extend(['\\', escaped]),
            ('\\', escaped) if escaped.is_alphanumeric() => return None,
            ('\\', escaped) => translated.push_str(&regex::escape(escaped.encode_utf8(&mut [0; 4]))),
            ('[', _) if in_class => translated.push_str(r"\["),
            _ => {
                in_class = c == '[' || (in_class && c != ']');
                translated.push(c);
            }
        }
    }
    regex::RegexBuilder::new(&translated)
        .case_insensitive(flags.contains('i'))
        .dot_matches_new_line(dot_takes_all)
        .build()
        .ok()
}
