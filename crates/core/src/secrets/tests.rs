use base64::{Engine, engine::general_purpose::STANDARD_NO_PAD};
use proptest::{prelude::*, test_runner::RngSeed};

use super::*;

fn percent_encoded(text: &str) -> String {
    text.bytes()
        .map(|b| if b.is_ascii_alphanumeric() { char::from(b).to_string() } else { format!("%{b:02X}") })
        .collect()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn every_encoding_of_a_secret_is_masked(secret in "x[a-c &<>\"'/\\\\%+é😀]{5,12}z", user in "[a-z]{0,5}") {
        let masker = Masker::new([secret.as_str()]).unwrap();
        let json = serde_json::to_string(&secret).unwrap();
        let html = secret.replace('&', "&amp;").replace('<', "&lt;").replace('"', "&quot;").replace('\'', "&#39;");
        for spelling in [&secret, &percent_encoded(&secret), &json[1..json.len() - 1], &html] {
            prop_assert_eq!(masker.mask_text(&format!("({spelling})")).into_owned(), "(***)");
        }
        let basic = STANDARD_NO_PAD.encode(format!("{user}:{secret}"));
        let masked = masker.mask_text(&basic).into_owned();
        prop_assert!(masked.ends_with(MASK) && masked.len() <= (user.len() + 1) * 4 / 3 + MASK.len(), "{masked}");
    }
}

#[test]
fn what_is_left_of_a_secret_at_a_cut_is_masked() {
    let secret = "correct hörse battery";
    let masker = Masker::new([secret]).unwrap();
    for (at, _) in secret.char_indices().filter(|(at, _)| (4..secret.len() - 3).contains(at)) {
        let (start, end) = secret.split_at(at);
        assert_eq!(masker.mask_text(&format!("({start}…) (…{end})")), "(***…) (…***)");
    }
    assert!(matches!(masker.mask_text("correct, loading…"), Cow::Borrowed(_)));
}

#[test]
fn a_secret_is_masked_in_any_case() {
    assert_eq!(Masker::new(["Sésame-7"]).unwrap().mask_text("SÉSAME-7, sésame-7"), "***, ***");
}

#[test]
fn a_secret_that_starts_with_another_is_masked_whole() {
    assert_eq!(Masker::new(["hunter", "hunter2000"]).unwrap().mask_text("a hunter2000 b"), "a *** b");
}

#[test]
fn another_case_is_masked_at_a_cut_and_where_it_is_longer() {
    let masker = Masker::new(["Größe-sieben"]).unwrap();
    assert_eq!(masker.mask_text("GRÖSSE-SIEBEN (gRÖ…) (…-SIEBEN)"), "*** (***…) (…***)");
}

#[test]
fn utf_16_is_masked_in_either_byte_order_and_stays_utf_16() {
    let masker = Masker::new(["sésame-😀", "plain-7"]).unwrap();
    for bytes_of in [u16::to_le_bytes, u16::to_be_bytes] {
        let encoded = |text: &str| -> Vec<u8> { text.encode_utf16().flat_map(bytes_of).collect() };
        assert_eq!(
            masker.mask_bytes(&encoded("\u{feff}😀 SÉSAME-😀, plain-7.")),
            encoded("\u{feff}😀 *********, *******.")
        );
        assert_eq!(masker.mask_bytes(&encoded("a plain-7 b")), encoded("a ******* b"));
    }
}

#[test]
fn binary_data_keeps_its_length_and_what_could_be_chance() {
    let masker = Masker::new(["open-sesame", "1234"]).unwrap();
    assert_eq!(*masker.mask_bytes(b"\0\xff1234\xfe open-sesame\0"), *b"\0\xff1234\xfe ***********\0");
}
