//! The keywords of each spoken language.

mod keywords;

/// Heading keywords come without their colon; step keywords with their trailing space, where they have one.
#[derive(Debug, PartialEq, Eq)]
pub struct Dialect {
    pub code: &'static str,
    pub name: &'static str,
    pub native: &'static str,
    pub feature: Keywords,
    pub rule: Keywords,
    pub background: Keywords,
    pub scenario: Keywords,
    pub scenario_outline: Keywords,
    pub examples: Keywords,
    pub given: Keywords,
    pub when: Keywords,
    pub then: Keywords,
    pub and: Keywords,
    pub but: Keywords,
}

type Keywords = &'static [&'static str];

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, serde::Serialize)]
pub enum KeywordType {
    /// `Given`
    Context,
    /// `When`
    Action,
    /// `Then`
    Outcome,
    /// `And`, `But`
    Conjunction,
    /// `*`, and any other keyword with several meanings.
    Unknown,
}

impl Dialect {
    pub fn all() -> &'static [Dialect] {
        keywords::DIALECTS
    }

    pub fn by_code(code: &str) -> Option<&'static Dialect> {
        Self::all().iter().find(|dialect| dialect.code == code)
    }

    pub fn english() -> &'static Dialect {
        Self::by_code("en").expect("the keyword table has English")
    }

    /// The longest step keyword that starts `text`.
    pub fn step_keyword(&self, text: &str) -> Option<(&'static str, KeywordType)> {
        let mut best: Option<(&'static str, KeywordType)> = None;
        for (keywords, keyword_type) in self.steps_by_type() {
            for &keyword in keywords.iter().filter(|keyword| text.starts_with(**keyword)) {
                match best {
                    Some((longest, _)) if longest.len() > keyword.len() => {}
                    Some((longest, _)) if longest == keyword => best = Some((keyword, KeywordType::Unknown)),
                    _ => best = Some((keyword, keyword_type)),
                }
            }
        }
        best
    }

    pub fn step_keywords(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.steps_by_type().into_iter().flat_map(|(keywords, _)| keywords).copied()
    }

    fn steps_by_type(&self) -> [(Keywords, KeywordType); 5] {
        [
            (self.given, KeywordType::Context),
            (self.when, KeywordType::Action),
            (self.then, KeywordType::Outcome),
            (self.and, KeywordType::Conjunction),
            (self.but, KeywordType::Conjunction),
        ]
    }
}
