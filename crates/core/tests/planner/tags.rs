use candor_core::tags::TagExpression;
use proptest::{prelude::*, sample::select};

const TAGS: [&str; 3] = ["@a", "@b", "@c(1)"];

/// An expression with only the brackets that it needs, how tightly it binds, and one bit for each set of tags.
fn expression() -> impl Strategy<Value = (String, u8, u8)> {
    let tag = select(&[("@a", 0b1010_1010), ("@b", 0b1100_1100), (r"@c\(1\)", 0b1111_0000)][..]);
    tag.prop_map(|(text, truth)| (text.to_owned(), 2, truth)).prop_recursive(5, 32, 2, |inner| {
        let within =
            |(text, own, _): &(String, u8, u8), needed| if *own < needed { format!("({text})") } else { text.clone() };
        (inner.clone(), inner, 0..3).prop_map(move |(left, right, operator)| match operator {
            0 => (format!("{} or {}", left.0, right.0), 0, left.2 | right.2),
            1 => (format!("{} and\t{}", within(&left, 1), within(&right, 1)), 1, left.2 & right.2),
            _ => (format!("not {}", within(&left, 2)), 2, !left.2),
        })
    })
}

proptest! {
    #![proptest_config(crate::properties::seeded())]

    #[test]
    fn an_expression_has_its_truth_table((text, _, truth) in expression()) {
        let parsed: TagExpression = text.parse().unwrap();
        for set in 0..8 {
            let tags: Vec<_> = (0..3).filter(|bit| set >> bit & 1 == 1).map(|bit| TAGS[bit]).collect();
            prop_assert_eq!(parsed.holds(&tags), truth >> set & 1 == 1);
        }
    }

    #[test]
    fn a_stray_token_is_refused((text, ..) in expression(), stray in select(&["(", ")", "and", "or", "@a", r"\x"][..])) {
        for broken in [format!("{text} {stray}"), format!("{stray} {text}")] {
            prop_assert!(broken.parse::<TagExpression>().is_err(), "{}", broken);
        }
    }
}

#[test]
fn deep_nesting_is_refused_and_a_long_list_is_not() {
    assert!("(".repeat(100_000).parse::<TagExpression>().is_err());
    assert!(format!("{}@a", "not ".repeat(100_000)).parse::<TagExpression>().is_err());
    assert!(format!("{}@a", "@b or ".repeat(100_000)).parse::<TagExpression>().unwrap().holds(&["@a"]));
}
