//! Tag expressions, as in Cucumber: `@smoke and not (@slow or @wip)`.

use std::{iter::Peekable, str::FromStr, vec};

const MAX_DEPTH: usize = 100;

#[derive(Clone, Debug, PartialEq)]
pub enum TagExpression {
    Tag(String),
    Not(Box<Self>),
    All(Vec<Self>),
    Any(Vec<Self>),
}

impl TagExpression {
    /// `tags` have their `@`.
    pub fn holds(&self, tags: &[impl AsRef<str>]) -> bool {
        match self {
            Self::Tag(name) => tags.iter().any(|tag| tag.as_ref() == name),
            Self::Not(inner) => !inner.holds(tags),
            Self::All(all) => all.iter().all(|inner| inner.holds(tags)),
            Self::Any(any) => any.iter().any(|inner| inner.holds(tags)),
        }
    }

    /// Every tag that it names.
    pub fn tags(&self) -> Vec<&str> {
        match self {
            Self::Tag(name) => vec![name],
            Self::Not(inner) => inner.tags(),
            Self::All(inner) | Self::Any(inner) => inner.iter().flat_map(Self::tags).collect(),
        }
    }
}

/// An empty expression always holds.
impl FromStr for TagExpression {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let mut parser = Parser(tokens(text)?.into_iter().peekable());
        if parser.0.peek().is_none() {
            return Ok(Self::All(Vec::new()));
        }
        let expression = parser.any(0)?;
        match parser.0.next() {
            None => Ok(expression),
            Some(Token::Bracket(')')) => Err("`)` closes nothing".into()),
            Some(token) => Err(format!("`and` or `or` must come before `{token}`")),
        }
    }
}

#[derive(PartialEq)]
enum Token {
    Bracket(char),
    Word(String),
}

impl std::fmt::Display for Token {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Bracket(bracket) => bracket.fmt(f),
            Self::Word(word) => word.fmt(f),
        }
    }
}

fn tokens(text: &str) -> Result<Vec<Token>, String> {
    let is_separator = |c: char| c.is_whitespace() || c == '(' || c == ')';
    let mut tokens = Vec::new();
    let mut word = String::new();
    let mut chars = text.chars();
    while let Some(c) = chars.next() {
        if c == '\\' {
            let escaped = chars.next().filter(|&c| is_separator(c) || c == '\\');
            word.push(escaped.ok_or("a backslash escapes only a bracket, white space or itself")?);
        } else if is_separator(c) {
            tokens.extend((!word.is_empty()).then(|| Token::Word(std::mem::take(&mut word))));
            tokens.extend((!c.is_whitespace()).then_some(Token::Bracket(c)));
        } else {
            word.push(c);
        }
    }
    tokens.extend((!word.is_empty()).then_some(Token::Word(word)));
    Ok(tokens)
}

struct Parser(Peekable<vec::IntoIter<Token>>);

impl Parser {
    fn any(&mut self, depth: usize) -> Result<TagExpression, String> {
        self.joined("or", TagExpression::Any, |parser| {
            parser.joined("and", TagExpression::All, |parser| parser.operand(depth))
        })
    }

    fn joined(
        &mut self,
        operator: &str,
        join: fn(Vec<TagExpression>) -> TagExpression,
        operand: impl Fn(&mut Self) -> Result<TagExpression, String>,
    ) -> Result<TagExpression, String> {
        let mut operands = vec![operand(self)?];
        while self.0.next_if(|token| matches!(token, Token::Word(word) if word == operator)).is_some() {
            operands.push(operand(self)?);
        }
        Ok(if operands.len() == 1 { operands.remove(0) } else { join(operands) })
    }

    fn operand(&mut self, depth: usize) -> Result<TagExpression, String> {
        if depth > MAX_DEPTH {
            return Err(format!("it may nest {MAX_DEPTH} deep at most"));
        }
        match self.0.next().ok_or("a tag is missing at its end")? {
            Token::Bracket('(') => match (self.any(depth + 1)?, self.0.next()) {
                (inner, Some(Token::Bracket(')'))) => Ok(inner),
                (_, Some(token)) => Err(format!("`and` or `or` must come before `{token}`")),
                (_, None) => Err("`(` is never closed".into()),
            },
            Token::Word(word) if word == "not" => Ok(TagExpression::Not(Box::new(self.operand(depth + 1)?))),
            Token::Word(word) if word != "and" && word != "or" => Ok(TagExpression::Tag(word)),
            token => Err(format!("a tag is missing before `{token}`")),
        }
    }
}
