use proptest::prelude::*;
use serde_json::{Value, json};

use super::{edn, transit};

#[test]
fn transit_follows_its_cache_through_keys_tags_and_values() {
    let clients = r#"["^ ","~:op","~:clients","^1",[["^ ","~:client-id",7],["^ ","^2",8]]]"#;
    let expected = json!({ ":op": ":clients", ":clients": [{ ":client-id": 7 }, { ":client-id": 8 }] });
    assert_eq!(transit::read(clients).unwrap(), expected);
    let mixed = r#"[["~#set",["~i9","~~a","~$sym"]],["^0",["^1"]],["~#cmap",[[1],2,3,4]],["~#new","~m5"]]"#;
    assert_eq!(transit::read(mixed).unwrap(), json!([[9, "~a", "sym"], ["sym"], { "3": 4 }, 5]));
}

#[test]
fn transit_counts_in_base_44_and_starts_again_when_full() {
    let after = |count: usize, reference: &str| {
        let items: Vec<String> = (0..count).map(|n| format!("~:k-{n}")).chain([reference.to_owned()]).collect();
        transit::read(&json!(items).to_string()).map(|read| read[count].clone())
    };
    assert_eq!(after(50, "^["), Ok(json!(":k-43")));
    assert_eq!(after(50, "^10"), Ok(json!(":k-44")));
    assert_eq!(after(1936, "^0"), Ok(json!(":k-0")));
    assert_eq!(after(1937, "^0"), Ok(json!(":k-1936")));
    assert!(after(1, "^1").is_err());
}

#[test]
fn edn_reads_an_answer_with_a_printed_error() {
    let printed = r#"{:results ["\"a\\nb\""], :ns cljs.user, :at #object[a.B$c 0x1f "b"] #_ :gone
        :read-ex #error {:cause "EOF" :trace [[a.b$c invoke "b.clj" 12]] :data #:x{:re #"\"(" :v #'a/b :c \)}}}"#;
    let answer = edn::read(printed).unwrap();
    assert_eq!(edn::read(answer[":results"][0].as_str().unwrap()).unwrap(), "a\nb");
    assert_eq!(answer[":read-ex"][":cause"], "EOF");
}

#[test]
fn edn_counts_forms_as_clojure_would() {
    for one in ["(f \\))", "@a ; b", "#(+ % 1)", "^:m x", "#js {:a 1}", "'(1)", "(+ 1", "#?(:cljs 1)", "~@a", "a#"] {
        assert!(!edn::has_several_forms(one), "{one}");
    }
    assert!(edn::has_several_forms("(a) (b)") && edn::has_several_forms("(a))"));
}

#[test]
fn deep_nesting_is_refused() {
    for opener in ["[", "#_", "'", "#a "] {
        assert!(edn::read(&opener.repeat(100_000)).is_err());
    }
    assert!(transit::read(&"[".repeat(100_000)).is_err());
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn text_stays_text(text in r#"[~^`:#"\\ a-cé\n]{0,8}"#) {
        prop_assert_eq!(edn::read(&edn::quote(&text)), Ok(Value::from(text.clone())));
        let message = json!({ text.clone(): [text] });
        prop_assert_eq!(transit::read(&transit::write(&message).to_string()), Ok(message));
    }
}
