//! Matches a text against a pattern with Candor's slots, by backtracking on a fixed budget.

use super::{Slot, expression::Part, first_person};

/// Far more than any real step needs, and a few milliseconds' worth.
const FUEL: usize = 2_000_000;

#[derive(Debug)]
pub struct Phrase {
    tokens: Vec<Token>,
}

#[derive(Debug)]
enum Token {
    Text(String),
    OneOf(Vec<String>),
    /// The word after the subject, with the space before it.
    Verb {
        third: String,
        first: String,
    },
    Slot(Slot),
}

/// The pattern can split the text in too many ways to try.
#[derive(Debug)]
pub struct TooComplex;

impl Phrase {
    /// `slots` has one for each parameter, and `subject` says which of them comes before the verb.
    pub fn new(parts: Vec<Part>, slots: Vec<Slot>, subject: Option<usize>) -> Self {
        let mut slots = slots.into_iter().enumerate();
        let mut tokens = Vec::with_capacity(parts.len() + 1);
        let mut follows_subject = false;
        for part in parts {
            match (part, std::mem::take(&mut follows_subject)) {
                (Part::Text(text), true) if text.starts_with(' ') => {
                    let (third, rest) = text.split_at(text[1..].find(' ').map_or(text.len(), |at| at + 1));
                    let first = format!(" {}", first_person(&third[1..]));
                    tokens.extend([Token::Verb { third: third.to_owned(), first }, Token::Text(rest.to_owned())]);
                }
                (Part::Text(text), _) => tokens.push(Token::Text(text)),
                (Part::OneOf(texts), _) => tokens.push(Token::OneOf(texts)),
                (Part::Parameter(_), _) => {
                    let (index, slot) = slots.next().expect("each parameter has a slot");
                    follows_subject = subject == Some(index);
                    tokens.push(Token::Slot(slot));
                }
            }
        }
        Self { tokens }
    }

    pub fn slots(&self) -> impl Iterator<Item = &Slot> {
        self.tokens.iter().filter_map(|token| if let Token::Slot(slot) = token { Some(slot) } else { None })
    }

    /// Texts that every match contains.
    pub fn literals(&self) -> impl Iterator<Item = &str> {
        self.tokens.iter().filter_map(|token| match token {
            Token::Text(text) => Some(text.as_str()),
            Token::Verb { third, first } => {
                let shared = third.chars().zip(first.chars()).take_while(|(a, b)| a == b);
                Some(&third[..shared.map(|(c, _)| c.len_utf8()).sum()])
            }
            Token::OneOf(_) | Token::Slot(_) => None,
        })
    }

    /// What each slot takes, if all of `text` matches.
    pub fn split<'t>(&self, text: &'t str) -> Result<Option<Vec<&'t str>>, TooComplex> {
        let mut attempt = Attempt { text, fuel: FUEL, taken: Vec::new() };
        let matches = attempt.walk(&self.tokens, 0);
        if attempt.fuel == 0 {
            return Err(TooComplex);
        }
        attempt.taken.reverse();
        Ok(matches.then_some(attempt.taken))
    }
}

struct Attempt<'t> {
    text: &'t str,
    fuel: usize,
    /// Filled on the way back from a match, so the last slot comes first.
    taken: Vec<&'t str>,
}

impl Attempt<'_> {
    /// Running out of fuel counts as a match, which ends the search at once.
    fn walk(&mut self, tokens: &[Token], at: usize) -> bool {
        let (before, rest) = self.text.split_at(at);
        let Some((token, later)) = tokens.split_first() else { return self.spend(1) || rest.is_empty() };
        let mut follows = |text: &str| self.spend(1) || (rest.starts_with(text) && self.walk(later, at + text.len()));
        match token {
            Token::Text(text) => follows(text),
            Token::OneOf(texts) => texts.iter().any(|text| follows(text)),
            // `I clicks` stands too: an outline or a macro puts `I` where other rows and calls put a name.
            Token::Verb { third, first } => {
                follows(third) || ((before == "I" || before.ends_with(" I")) && follows(first))
            }
            Token::Slot(slot) => {
                self.spend(1 + rest.len() / 8) || slot.offer(rest, &mut |length| self.take(slot, later, at, length))
            }
        }
    }

    fn take(&mut self, slot: &Slot, later: &[Token], at: usize, length: usize) -> bool {
        let taken = &self.text[at..at + length];
        let count = self.taken.len();
        if !self.walk(later, at + length) {
            return false;
        }
        if let Slot::Custom(custom) = slot
            && !self.spend(length)
            && custom.regex.arguments(taken).is_none()
        {
            self.taken.truncate(count);
            return false;
        }
        self.taken.push(taken);
        true
    }

    /// Says whether the fuel has run out.
    fn spend(&mut self, amount: usize) -> bool {
        self.fuel = self.fuel.saturating_sub(amount);
        self.fuel == 0
    }
}
