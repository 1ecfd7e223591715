//! Reads what Clojure prints, into the same plain JSON as [`transit`](super::transit). That is more than EDN:
//! `#object[…]`, `#'var` and regexes turn up in errors. Whatever is not data reads as the string of its token.

use serde_json::Value;

use super::transit::pairs;

const MAX_DEPTH: usize = 128;

/// Reads the first form.
pub fn read(text: &str) -> Result<Value, String> {
    Reader(text).form(0)
}

/// Whether a whole form is followed by more.
pub fn has_several_forms(text: &str) -> bool {
    let mut reader = Reader(text);
    reader.form(0).is_ok() && reader.skip_blanks(0).is_ok() && !reader.0.is_empty()
}

/// A string literal that reads as `text`.
pub fn quote(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
}

/// `name` with a colon, if that is one keyword and nothing more.
pub fn keyword(name: &str) -> Option<String> {
    (!name.is_empty() && !name.starts_with(':') && !name.contains(ends_token)).then(|| format!(":{name}"))
}

fn is_blank(character: char) -> bool {
    character.is_whitespace() || matches!(character, ',' | '\u{feff}')
}

fn ends_token(character: char) -> bool {
    is_blank(character) || "()[]{}\";@^`~\\".contains(character)
}

/// What is left to read.
struct Reader<'a>(&'a str);

impl<'a> Reader<'a> {
    fn form(&mut self, depth: usize) -> Result<Value, String> {
        if depth > MAX_DEPTH {
            return Err(format!("it nests deeper than {MAX_DEPTH}"));
        }
        self.skip_blanks(depth)?;
        let start = self.0;
        match self.next()? {
            '(' => self.items(')', depth).map(Value::Array),
            '[' => self.items(']', depth).map(Value::Array),
            '{' => self.items('}', depth).map(pairs),
            closer @ (')' | ']' | '}') => Err(format!("a {closer} closes nothing")),
            '"' => self.string().map(Value::String),
            '\'' | '`' | '~' | '@' => self.form(depth + 1),
            '^' => self.form(depth + 1).and_then(|_| self.form(depth + 1)),
            '\\' => self.next().map(|_| self.token(start).into()),
            '#' if self.take("{") => self.items('}', depth).map(Value::Array),
            '#' if self.take("#") => Ok(self.token(start).into()),
            '#' => {
                if !self.take("'") {
                    self.token(start);
                }
                self.form(depth + 1)
            }
            _ => Ok(match self.token(start) {
                "nil" => Value::Null,
                "true" => true.into(),
                "false" => false.into(),
                token => token.parse().map_or_else(|_| token.into(), Value::Number),
            }),
        }
    }

    fn items(&mut self, closer: char, depth: usize) -> Result<Vec<Value>, String> {
        let mut items = Vec::new();
        loop {
            self.skip_blanks(depth)?;
            if let Some(rest) = self.0.strip_prefix(closer) {
                self.0 = rest;
                return Ok(items);
            }
            items.push(self.form(depth + 1)?);
        }
    }

    fn string(&mut self) -> Result<String, String> {
        let mut text = String::new();
        loop {
            text.push(match self.next()? {
                '"' => return Ok(text),
                '\\' => match self.next()? {
                    'n' => '\n',
                    't' => '\t',
                    'r' => '\r',
                    'b' => '\u{8}',
                    'f' => '\u{c}',
                    'u' => self.code_point().unwrap_or(char::REPLACEMENT_CHARACTER),
                    other => other,
                },
                other => other,
            });
        }
    }

    fn code_point(&mut self) -> Option<char> {
        let (digits, rest) = self.0.split_at_checked(4)?;
        let code = u32::from_str_radix(digits, 16).ok()?;
        self.0 = rest;
        char::from_u32(code)
    }

    /// Reads on to the end of the token that began at `start`.
    fn token(&mut self, start: &'a str) -> &'a str {
        self.0 = self.0.trim_start_matches(|character| !ends_token(character));
        &start[..start.len() - self.0.len()]
    }

    /// With comments, and forms under `#_`.
    fn skip_blanks(&mut self, depth: usize) -> Result<(), String> {
        loop {
            self.0 = self.0.trim_start_matches(is_blank);
            if self.take(";") {
                self.0 = self.0.trim_start_matches(|character| character != '\n');
            } else if self.take("#_") {
                self.form(depth + 1)?;
            } else {
                return Ok(());
            }
        }
    }

    fn take(&mut self, prefix: &str) -> bool {
        self.0.strip_prefix(prefix).map(|rest| self.0 = rest).is_some()
    }

    fn next(&mut self) -> Result<char, String> {
        let mut characters = self.0.chars();
        let next = characters.next().ok_or("it ends too early")?;
        self.0 = characters.as_str();
        Ok(next)
    }
}
