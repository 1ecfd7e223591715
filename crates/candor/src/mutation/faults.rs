//! Mutants that a script in the page puts in: declared faults, and a dialect's handlers.

use candor_core::{
    config::{FaultConfig, FaultLanguage},
    mutation::result::{Mutant, Operator},
    ports::{DialectPorts, Handler, kind},
    registry::Registry,
};
use serde_json::json;

const RE_FRAME: &str = "re-frame";

/// Calls into `page.js`.
#[derive(Clone, Debug)]
pub struct Injection {
    pub script: String,
    /// What to say if no page ever reports that it is in.
    pub obstacle: Option<String>,
}

pub fn declared(fault: &FaultConfig, registry: &Registry) -> (Mutant, Injection) {
    let (script, replacement) = (fault.script.as_deref(), fault.replacement.as_deref());
    let (script, replacement) = (script.unwrap_or_default(), replacement.unwrap_or_default());
    let script = match (fault.language, &fault.target) {
        (FaultLanguage::JavaScript, None) => format!("keepTrying(() => runScript({}))", json!(script)),
        (FaultLanguage::JavaScript, Some(target)) => {
            format!("replaceTarget({}, {})", json!(path(target)), json!(replacement))
        }
        (FaultLanguage::ClojureScript, None) => {
            format!("keepTrying(() => {})", clojurescript(script, "ran()", registry))
        }
        (FaultLanguage::ClojureScript, Some(target)) => {
            let stand_in = format!(
                "(let [made {replacement}\n] \
                 (if (fn? made) (fn [& given] (js/__candorRan) (apply made given)) (do (js/__candorRan) made)))"
            );
            // A compiled var is assigned to, and an interpreted one is altered.
            let [compiled, interpreted] =
                [format!("(set! {target} {stand_in})"), format!("(alter-var-root (var {target}) (fn [_] {stand_in}))")]
                    .map(|source| clojurescript(&format!("{source} nil"), "report('applied')", registry));
            let is_compiled = format!("isDefined({})", json!(path(target)));
            format!("globalThis.__candorRan = ran; keepTrying(() => {is_compiled} ? {compiled} : {interpreted})")
        }
    };
    let (description, obstacle) = match &fault.target {
        Some(target) => (format!("{}: {target} is replaced", fault.id), format!("no page defined {target}")),
        None => (fault.id.clone(), "no page ran its script".to_owned()),
    };
    let mutant = Mutant { id: fault.id.clone(), operator: Operator::Declared, description, edit: None };
    (mutant, Injection { script, obstacle: Some(obstacle) })
}

/// For the baseline's pages.
pub fn listing(registry: &Registry) -> String {
    let introspection = re_frame(registry).and_then(|ports| ports.introspection);
    introspection.map(|it| format!("listHandlers(() => {})", it.list())).unwrap_or_default()
}

pub fn of_handler(handler: &Handler) -> Mutant {
    let (operator, description) = match handler.kind.as_str() {
        "sub" => (Operator::Subscription, format!("the subscription {} gives nil", handler.id)),
        kind => (Operator::Event, format!("the {kind} {} does nothing", handler.id)),
    };
    Mutant { id: format!("{}:{}", handler.kind, handler.id.trim_start_matches(':')), operator, description, edit: None }
}

pub fn neutralised(handler: &Handler, registry: &Registry) -> Option<Injection> {
    let script = re_frame(registry)?.introspection?.neutralise(handler, "__candorRan()");
    Some(Injection { script: format!("globalThis.__candorRan = ran; (() => {{{script}\n}})()"), obstacle: None })
}

/// An expression that evaluates `source`, and then the expression `then`.
fn clojurescript(source: &str, then: &str, registry: &Registry) -> String {
    let in_page = re_frame(registry)
        .and_then(|DialectPorts { dialect, .. }| dialect.in_page(&dialect.source(kind::EVALUATE, &[source.into()])?));
    match in_page {
        Some(expression) => format!("requireHolds({expression}).then(() => {then})"),
        None => "report('threw', 'no dialect evaluates ClojureScript in a page')".to_owned(),
    }
}

fn re_frame(registry: &Registry) -> Option<DialectPorts> {
    registry.dialect(RE_FRAME).cloned()
}

/// A var, such as `app.cart/empty?`, is spelt as the compiler does in a development build.
fn path(target: &str) -> Vec<String> {
    const MUNGED: [(char, &str); 8] = [
        ('-', "_"),
        ('/', "."),
        ('?', "_QMARK_"),
        ('!', "_BANG_"),
        ('*', "_STAR_"),
        ('+', "_PLUS_"),
        ('>', "_GT_"),
        ('<', "_LT_"),
    ];
    let munges = MUNGED.iter().filter(|_| target.contains('/'));
    let target = munges.fold(target.to_owned(), |name, (from, to)| name.replace(*from, to));
    target.trim_start_matches("window.").split('.').map(str::to_owned).collect()
}
