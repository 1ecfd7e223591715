//! Just enough of ClojureScript's reader to know that a user's text stays inside the brackets put around it.

/// The symbols, keywords and numbers of the text, or why its brackets or quotes do not close.
pub fn tokens(text: &str) -> Result<Vec<&str>, String> {
    let is_part = |c: char| !c.is_whitespace() && !r#"()[]{}",;\@^`~"#.contains(c);
    let (mut tokens, mut awaited) = (Vec::new(), Vec::new());
    let mut chars = text.char_indices().peekable();
    while let Some((at, c)) = chars.next() {
        match c {
            '(' => awaited.push(')'),
            '[' => awaited.push(']'),
            '{' => awaited.push('}'),
            ')' | ']' | '}' if awaited.pop() != Some(c) => return Err(format!("its `{c}` closes nothing")),
            '\\' if chars.next().is_none() => return Err("it ends in a backslash".to_owned()),
            ';' => while chars.next_if(|(_, c)| !matches!(c, '\n' | '\r')).is_some() {},
            '"' => loop {
                match chars.next().ok_or("a string is not closed")?.1 {
                    '"' => break,
                    '\\' => drop(chars.next()),
                    _ => {}
                }
            },
            _ if is_part(c) => {
                while chars.next_if(|(_, c)| is_part(*c)).is_some() {}
                tokens.push(&text[at..chars.peek().map_or(text.len(), |(end, _)| *end)]);
            }
            _ => {}
        }
    }
    awaited.pop().map_or(Ok(tokens), |missing| Err(format!("a `{missing}` is missing")))
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::tokens;

    #[test]
    fn brackets_count_only_outside_strings_characters_and_comments() {
        assert_eq!(tokens(r#"(= v "v)\"" \) é) ; )"#), Ok(vec!["=", "v", "é"]));
        for open in ["(> v", "1) (or true", "[1)", "\"a", "a\\", "; a\r)"] {
            assert!(tokens(open).is_err(), "{open}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(7), ..ProptestConfig::default() })]

        #[test]
        fn what_is_accepted_stays_inside_its_brackets(text in r#"[()\[\]{}";\\vé \n]{0,12}"#) {
            if tokens(&text).is_ok() {
                let wrapped = format!("[{text}\n] end");
                prop_assert_eq!(tokens(&wrapped).unwrap().pop(), Some("end"));
            }
        }
    }
}
