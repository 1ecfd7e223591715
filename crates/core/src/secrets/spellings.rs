//! The ways in which a secret turns up in text.

use base64::{Engine, engine::general_purpose::STANDARD_NO_PAD};

/// A shorter run of Base64 would turn up in ordinary words.
const MIN_BASE64_RUN: usize = 4;
const MIN_LINE: usize = 8;

/// Failures fold white space, and loggers put prefixes or quotes between the lines of a key.
pub fn forms(secret: &str) -> impl Iterator<Item = String> {
    let folded = secret.split_whitespace().collect::<Vec<_>>().join(" ");
    let lines = secret.lines().map(str::trim).filter(|line| line.len() >= MIN_LINE).map(str::to_owned);
    // A regex ignores case one letter for one, so it does not take `ß` for `SS`.
    let upper = Some(secret.to_uppercase()).filter(|upper| upper.chars().count() != secret.chars().count());
    [secret.to_owned(), folded].into_iter().chain(upper).chain(lines)
}

/// A regex for the form in any case and any mix of escapes.
pub fn any_spelling(form: &str) -> String {
    format!("(?i:{})", form.chars().map(spellings).collect::<String>())
}

/// Encoders differ in which characters they escape, so each character may come in any of its spellings.
fn spellings(c: char) -> String {
    if c.is_ascii_alphanumeric() {
        return c.to_string();
    }
    let code = u32::from(c);
    let percent: String = c.to_string().bytes().map(|byte| format!("%(?:25)?{byte:02x}")).collect();
    let json: String = c.encode_utf16(&mut [0; 2]).iter().map(|unit| format!(r"\\+u{unit:04x}")).collect();
    let named = match c {
        '&' => "&amp;|",
        '<' => "&lt;|",
        '>' => "&gt;|",
        '"' => "&quot;|",
        '\'' => "&apos;|",
        '\u{a0}' => "&nbsp;|",
        ' ' => r"\+|",
        '\n' => r"\\+n|\r\n| |",
        '\r' => r"\\+r|",
        '\t' => r"\\+t| |",
        _ => "",
    };
    format!(r"(?:{named}(?i-u:{percent}|{json}|&#x0*{code:x};)|&#0*{code};|\\*\x{{{code:x}}})")
}

/// In Basic credentials the secret follows a user name of any length, so it can start at any of three offsets.
pub fn base64_spellings(secret: &str) -> impl Iterator<Item = String> {
    (0..3).filter_map(move |offset: usize| {
        let encoded = STANDARD_NO_PAD.encode([&[0; 2][..offset], secret.as_bytes()].concat());
        // The characters that depend on the secret alone.
        let own = encoded.get((offset * 8).div_ceil(6)..(offset + secret.len()) * 8 / 6)?;
        let either_alphabet = own.replace('+', "[+-]").replace('/', "[/_]");
        (own.len() >= MIN_BASE64_RUN).then(|| format!("[A-Za-z0-9+/]?{either_alphabet}(?:[A-Za-z0-9+/]=*)?"))
    })
}
