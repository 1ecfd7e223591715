//! Cucumber's own library judges how a cucumber-js pattern matches.

use candor_core::{
    argument::Argument,
    config::{Config, Places},
    declaration::{Declarations, Origin, ParameterType, StepDeclaration},
    diagnostic::Place,
    planner::{self, FeatureFile, GroupFiles, PlanInput, Selection},
};
use serde_json::{Value, json};

use crate::support::{Project, Ran};

const COLOUR: [&str; 2] = ["(r)(e(d))?", "blue"];

/// Prints seeded patterns, each with texts that come close to it and what the library makes of them.
const ORACLE: &str = r#"
import { CucumberExpression, RegularExpression, ParameterType, ParameterTypeRegistry } from '@cucumber/cucumber-expressions'
const types = new ParameterTypeRegistry()
types.defineParameterType(new ParameterType('colour', process.argv.slice(2), null, (s) => s))
let seed = 1
const pick = (items) => items[(seed = (seed * 48271) % 2147483647) % items.length]
const expressions = [
  [' ', ' '], [' ', ' '], ['cat', 'cat'], ['the end', 'the end'], ['é.', 'é.', 'éx'], ['(s)', 's', ''], ['(a b)', 'a b'], ['/dog', '', 'dog'],
  ['a/b', 'a', 'b'], ['\\(', '('], ['\\/', '/'], ['\\ ', ' '], [')', ')'], ['}', '}'], ['(', ''], ['\\', ''], ['{', ''],
  ['{int}', '-12', '1.5'], ['{float}', '1.5', '-.5E3', '1.'], ['{word}', 'a-b'], ['{}', '', 'x y'], ['{value}', 'x'],
  ['{string}', '""', "'a\\'b'", '"a'], ['{colour}', 'r', 'red', 'blue'],
]
const regexes = [
  ['^', ''], ['$', ''], [' cats?', ' cat', ' cats'], ['dogs', 'dogs', 'DOGS'], ['|', ''], ['abc{0}', 'ab'], ['x{2,3}yes', 'xxyes'],
  ['\\x41bcd', 'Abcd'], ['\\.com', '.com'], ['[a-c)]+', 'a)'], ['(\\d+)', '12'], ['(a(b)?(?:(c)))?', '', 'ac'], ['(?:one|two)', 'two'],
  ['(\\w\\s?)+', 'a b', 'é'], ['([^"\\s]|\\.)*', 'x.'], ['(?!no)', ''], ['\\bfor', ' for'], ['(.)\\1', 'aa'], ['étés', 'ÉTÉS'],
]
const cases = Array.from({ length: 1500 }, (_, index) => {
  const flags = pick([null, null, '', 'i'])
  const pieces = Array.from({ length: 1 + (index % 5) }, () => pick(flags === null ? expressions : regexes))
  const pattern = pieces.map(([source]) => source).join('')
  const texts = [0, 1, 2].map(() => pieces.map(([, ...texts]) => pick(texts)).join('').trim())
  try {
    const expression = flags === null ? new CucumberExpression(pattern, types) : new RegularExpression(new RegExp(pattern, flags), types)
    const describe = ({ group }) => [group.value ?? null, (group.children ?? []).map(({ value }) => value ?? null)]
    return { pattern, flags, texts, expected: texts.map((text) => expression.match(text)?.map(describe) ?? null) }
  } catch {
    return { pattern, flags, texts, expected: 'invalid' }
  }
})
console.log(JSON.stringify(cases))
"#;

#[test]
fn patterns_match_as_in_cucumber() {
    let project = Project::new(&[("oracle.mjs", ORACLE)]).with_node_modules();
    let cases = Ran::of(&mut project.program("node", &["oracle.mjs", COLOUR[0], COLOUR[1]])).exits(0).json();
    let cases = cases.as_array().unwrap();
    for case in cases {
        assert_eq!(outcome(case), case["expected"], "{case}");
    }
    assert!(cases.iter().filter(|case| case["expected"][0].is_array()).count() > 500);
    assert!(cases.iter().filter(|case| case["expected"] == "invalid").count() > 50);
}

fn outcome(case: &Value) -> Value {
    let step = StepDeclaration {
        pattern: case["pattern"].as_str().unwrap().into(),
        regex_flags: case["flags"].as_str().map(String::from),
        origin: Origin::CucumberJs,
        ..Default::default()
    };
    let colour = ParameterType { name: "colour".into(), regexes: COLOUR.map(String::from).into(), place: None };
    let config = Config::default();
    let plan = planner::plan(PlanInput {
        config: &config,
        places: &Places::default(),
        declarations: &Declarations { steps: vec![step], parameter_types: vec![colour], ..Default::default() },
        features: &[FeatureFile::parse("a.feature".into(), "Feature: F\nScenario: S\n".into())],
        groups: &[GroupFiles { declaration: None, matched: 1, files: vec![0] }],
        selection: &Selection::default(),
        searched: &[],
        has_base_url: false,
        capture: &config.capture,
        costumes: &Default::default(),
    });
    if plan.is_refused() {
        return json!("invalid");
    }
    let describe = |argument: &Argument<_>| match argument {
        Argument::Raw(raw) => json!([raw.text, raw.groups]),
        other => panic!("{other:?} is not for cucumber-js to convert"),
    };
    let bind = |text: &Value| plan.groups[0].binder.bind(text.as_str().unwrap(), &Place::default()).ok();
    let texts = case["texts"].as_array().unwrap().iter();
    texts
        .map(|text| bind(text).map_or(Value::Null, |steps| steps[0].bound.arguments.iter().map(describe).collect()))
        .collect()
}
