//! The re-frame steps. They use only what re-frame makes public, so that any ClojureScript evaluator will do.

use candor_core::{
    ports::{
        Dialect, DialectStep, Handler, Introspection,
        kind::{EVALUATE, MALLI, PRINT},
    },
    timing::StepClass::{Action, Assertion},
};
use serde_json::json;

use super::forms;

/// Defines what the bodies below use, and catches what they throw.
const FRAME: &str = include_str!("re_frame.cljs");
const SCRIPT: &str = include_str!("re_frame.js");

pub struct ReFrame {
    /// The functions of a page that may evaluate ClojureScript.
    pub evaluators: Vec<String>,
}

impl Dialect for ReFrame {
    fn language(&self) -> &str {
        "clojurescript"
    }

    fn steps(&self) -> Vec<DialectStep> {
        let step = |kind, class, pattern| DialectStep::new("re-frame", kind, class, pattern);
        let expects = |kind, pattern| step(kind, Assertion, pattern).with_verb("expect");
        vec![
            step(EVALUATE, Action, "evaluate(s) ClojureScript {value}").explained(
                "Runs ClojureScript in the app, once.",
                "evaluates ClojureScript '(reset! re-frame.db/app-db {})'",
            ),
            step("dispatch", Action, "dispatch(es) {value}")
                .explained("Has the event handled at once. An unknown event fails.", "dispatches '[:cart/add 7]'"),
            expects("subscription", "expect(s) subscription {value} to satisfy {value}").explained(
                "Waits until a function of its value, or a form about it as `v`, is truthy.",
                "expects subscription '[:cart/count]' to satisfy 'pos?'",
            ),
            expects("app-db", "expect(s) app-db {value} to satisfy {value}")
                .explained("The same for a path in app-db.", "expects app-db '[:cart :items]' to satisfy '(seq v)'"),
        ]
    }

    fn source(&self, kind: &str, arguments: &[String]) -> Option<String> {
        let argument = |index: usize| arguments.get(index).map_or("", String::as_str);
        let (first, predicate) = (argument(0), argument(1));
        let is_about_v = forms::tokens(predicate).is_ok_and(|tokens| tokens.contains(&"v"));
        let judge = format!("(candor-judge v [{predicate}\n] {is_about_v})");
        let body = match kind {
            EVALUATE => format!(r#"(candor-await (do {first}{}) #(candor-say "holds" (candor-show %)))"#, '\n'),
            PRINT => format!(r#"(candor-await (do {first}{}) #(candor-say "holds" (pr-str %)))"#, '\n'),
            "dispatch" => format!("(let [event (candor-vector [{first}\n])] {DISPATCH})"),
            "subscription" => format!(
                r#"(let [candor-query (candor-vector [{first}{}])]
                     (if-let [candor-reaction (re-frame.core/subscribe candor-query)]
                       (let [v @candor-reaction] {judge})
                       (candor-say "early" (str "the app has no subscription " (first candor-query)))))"#,
                '\n'
            ),
            "app-db" => format!("(let [v (get-in @re-frame.db/app-db (candor-vector [{first}\n]))] {judge})"),
            MALLI => format!("(let [schema (candor-one [{first}\n])] {EXPLAIN})"),
            _ => return None,
        };
        Some(match arguments.iter().find_map(|text| forms::tokens(text).err()) {
            // JSON writes such a string as ClojureScript does.
            Some(why) => json!(json!({ "invalid": format!("it does not parse: {why}") }).to_string()).to_string(),
            None => FRAME.replacen("BODY", &body, 1),
        })
    }

    fn in_page(&self, source: &str) -> Option<String> {
        Some(call(&format!("evaluateInPage({}, {})", json!(self.evaluators), json!(source))))
    }
}

impl Introspection for ReFrame {
    fn list(&self) -> String {
        call("listHandlers()")
    }

    fn neutralise(&self, Handler { kind, id }: &Handler, on_run: &str) -> String {
        call(&format!("neutralise({}, {}, () => {{\n{on_run}\n}})", json!(kind), json!(id)))
    }
}

fn call(expression: &str) -> String {
    format!("(() => {{\n{SCRIPT}\nreturn {expression} }})()")
}

/// An unknown event only logs. Where the registrar is hidden, a global interceptor shows whether a handler ran.
const DISPATCH: &str = r#"
(let [registrar (some-> (aget js/window "re_frame") (aget "registrar"))
      is-known (atom (and registrar ((aget registrar "get_handler") :event (first event))))
      witness (fn [context] (reset! is-known true) context)]
  (re-frame.core/reg-global-interceptor (re-frame.core/->interceptor :id :candor/witness :before witness))
  (try (re-frame.core/dispatch-sync event) (finally (re-frame.core/clear-global-interceptor :candor/witness)))
  (if @is-known
    (candor-say "holds" "")
    (candor-say "early" (str "the app has no handler for the event " (first event)))))"#;

const EXPLAIN: &str = r#"
(let [breach (fn [error] (str (pr-str (vec (:in error))) " is " (candor-show (:value error)) ", against "
                              (candor-show (or (:type error) (malli.core/form (:schema error))))))]
  (if-let [explanation (malli.core/explain schema @re-frame.db/app-db)]
    (candor-say "misses" (apply str (interpose "\n" (map breach (take 10 (:errors explanation))))))
    (candor-say "holds" "")))"#;
