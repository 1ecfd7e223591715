//! JSON from a browser, as text that Rust can hold.

use std::borrow::Cow;

/// A page's strings may hold half of a surrogate pair, which no Rust string can. Each becomes U+FFFD.
pub fn mended(json: &mut [u8]) -> Cow<'_, str> {
    let mut at = 0;
    while let Some(offset) = json.get(at..).and_then(|rest| rest.iter().position(|&byte| byte == b'\\')) {
        at += offset;
        at += match (escaped_unit(json, at), escaped_unit(json, at + 6)) {
            (Some(0xD800..0xDC00), Some(0xDC00..0xE000)) => 12,
            (Some(0xD800..0xE000), _) => {
                json[at..at + 6].copy_from_slice(br"\ufffd");
                6
            }
            _ => 2,
        };
    }
    String::from_utf8_lossy(json)
}

fn escaped_unit(json: &[u8], at: usize) -> Option<u16> {
    let digits = json.get(at..at + 6)?.strip_prefix(br"\u")?;
    u16::from_str_radix(str::from_utf8(digits).ok()?, 16).ok()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn any_javascript_string_decodes_as_the_standard_library_would(
            pieces in prop::collection::vec(prop::sample::select(vec![0xD83D, 0xDE00, 0xDBFF, 0x5C, 0x75, 0xE9]), 0..12),
        ) {
            let escape = |unit: &u16| match unit {
                0x5C => r"\\".to_owned(),
                0x75 => "ud83d".to_owned(),
                _ => format!(r"\u{unit:04x}"),
            };
            let mut json = format!("\"{}\"", pieces.iter().map(escape).collect::<String>()).into_bytes();
            let decoded: String = serde_json::from_str(&mended(&mut json)).unwrap();
            prop_assert_eq!(decoded, String::from_utf16_lossy(&pieces).replace('u', "ud83d"));
        }
    }
}
