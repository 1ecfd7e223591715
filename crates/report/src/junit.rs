//! JUnit XML: a suite for each feature file, and one for whatever spoiled the run outside its scenarios.

use std::{
    collections::{HashMap, HashSet},
    io::{self, BufWriter, Write},
    sync::Arc,
};

use candor_core::{
    result::{RunInfo, RunResult, ScenarioResult, ScenarioStatus},
    verdict::Verdict,
};
use quick_xml::{
    Writer,
    events::{BytesDecl, BytesText, Event},
};

use crate::{
    account::account,
    excerpt::Sources,
    findings::{Part, cause, parts, rank, status_name, title},
    page::Page,
    summary::{caveats, errors, features, troubles},
    text::{date, first_line, harmless, harmless_lines},
};

const ATTACHMENT: &str = "[[ATTACHMENT|";

type Xml<'a> = Writer<BufWriter<&'a mut dyn Write>>;

struct Suite {
    name: String,
    started_ms: f64,
    cases: Vec<Case>,
}

#[derive(Default)]
struct Case {
    name: String,
    /// File and line.
    place: Vec<(&'static str, String)>,
    duration_ms: f64,
    outcome: Option<Outcome>,
    output: String,
}

struct Outcome {
    /// `failure`, `error` or `skipped`.
    element: &'static str,
    kind: &'static str,
    message: String,
    text: String,
}

pub fn write_junit(run: &RunResult, out: &mut dyn Write) -> io::Result<()> {
    let sources = Sources::new(&run.sources);
    let mut files: HashMap<String, HashSet<&str>> = HashMap::new();
    for (group, scenarios) in features(run) {
        files.entry(suite_name(group, &scenarios[0])).or_default().insert(&scenarios[0].place.file);
    }
    let of_features = features(run).map(|(group, scenarios)| {
        // A case is known by its name and its suite's, so two features of one name could hide each other's failures.
        let name = suite_name(group, &scenarios[0]);
        let name = if files[&name].len() > 1 { format!("{name} ({})", scenarios[0].place.file) } else { name };
        feature_suite(name, scenarios, &run.info, &sources)
    });
    let suites: Vec<Suite> = run_suite(run).into_iter().chain(of_features).collect();

    let mut xml = Writer::new_with_indent(BufWriter::new(out), b' ', 2);
    xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    let cases: Vec<&Case> = suites.iter().flat_map(|suite| &suite.cases).collect();
    element(&mut xml, "testsuites", &totals("Candor", &cases, run.duration_ms))
        .write_inner_content(|xml| suites.iter().try_for_each(|suite| write_suite(xml, suite, run)))?;
    let mut out = xml.into_inner();
    out.write_all(b"\n")?;
    out.flush()
}

fn run_suite(run: &RunResult) -> Option<Suite> {
    let hooks = run.hooks.iter().filter_map(|hook| hook.error.as_ref()?.stack.as_deref());
    let details = hooks.fold(errors(run), |details, stack| details + stack + "\n");
    let cases: Vec<Case> = troubles(run)
        .into_iter()
        .map(|trouble| {
            let (name, text) = (first_line(&trouble).to_owned(), format!("{trouble}\n\n{details}"));
            let outcome = Outcome { element: "error", kind: "run", message: name.clone(), text };
            Case { name, outcome: Some(outcome), ..Case::default() }
        })
        .collect();
    (!cases.is_empty()).then(|| Suite { name: "Candor".to_owned(), started_ms: 0.0, cases })
}

fn suite_name(group: Option<&str>, first: &ScenarioResult) -> String {
    let feature = if first.feature.is_empty() { &first.place.file } else { &first.feature };
    group.map_or_else(|| feature.to_string(), |group| format!("{group} / {feature}"))
}

fn feature_suite(name: String, scenarios: &[Arc<ScenarioResult>], info: &RunInfo, sources: &Sources) -> Suite {
    let mut cases: Vec<Case> = scenarios.iter().map(|scenario| case(scenario, info, sources)).collect();

    // Some readers keep only one result for a name, which could hide a failing row of an outline.
    let mut uses = HashMap::new();
    cases.iter().for_each(|case| *uses.entry(case.name.clone()).or_insert(0) += 1);
    for (case, scenario) in cases.iter_mut().zip(scenarios).filter(|(case, _)| uses[&case.name] > 1) {
        case.name += &format!(" (line {})", scenario.place.line);
    }
    Suite { name, started_ms: scenarios[0].started_ms, cases }
}

fn case(scenario: &ScenarioResult, info: &RunInfo, sources: &Sources) -> Case {
    let element = match Verdict::of_scenario(scenario, info.allow_pending) {
        Verdict::Passed => (scenario.status != ScenarioStatus::Passed).then_some("skipped"),
        Verdict::Failed => Some("failure"),
        _ => Some("error"),
    };
    let outcome = element.map(|element| {
        let mut page = Page::new(false).whole(true);
        if element != "skipped" {
            account(&mut page, scenario, info, sources);
        }
        let kind = status_name(scenario);
        let message = cause(scenario).unwrap_or_else(|| if info.dry_run { "dry run" } else { kind }.to_owned());
        Outcome { element, kind, message, text: page.text }
    });
    Case {
        name: scenario.rule.iter().fold(title(scenario), |title, rule| format!("{rule} / {title}")),
        place: vec![("file", scenario.place.file.to_string()), ("line", scenario.place.line.to_string())],
        duration_ms: scenario.duration_ms,
        outcome,
        output: output(scenario),
    }
}

/// Each step and hook with its duration and log, then the lines by which Jenkins and GitLab find attachments.
fn output(scenario: &ScenarioResult) -> String {
    let mut output = String::new();
    for part in parts(scenario) {
        let (status, time) = (rank(part.status()).name(), seconds(part.duration_ms()));
        output += &format!("{status:<10} {time:>8} s  {}\n", part.title());
        let notices = if let Part::Step(step) = part { &step.notices[..] } else { &[] };
        let saw = part.saw();
        let said = saw.lines().chain(part.log().lines()).chain(notices.iter().flat_map(|notice| notice.lines()));
        output.extend(said.map(|line| format!("{:25}{line}\n", "")));
    }
    // A step's own text must not make the CI server publish a file.
    let mut output = harmless_lines(&output).replace(ATTACHMENT, "[[ATTACHMENT¦");
    for attachment in &scenario.attachments {
        output += &match (&attachment.error, &attachment.path) {
            (None, Some(path)) => format!("{ATTACHMENT}{path}]]\n"),
            (why, _) => format!("{} is missing: {}\n", attachment.kind, why.as_deref().unwrap_or_default()),
        };
    }
    output
}

fn write_suite(xml: &mut Xml, suite: &Suite, run: &RunResult) -> io::Result<()> {
    let cases: Vec<&Case> = suite.cases.iter().collect();
    let mut attributes = totals(&suite.name, &cases, cases.iter().map(|case| case.duration_ms).sum());
    attributes.push(("timestamp", date(run.info.started_at_ms.saturating_add(suite.started_ms as u64))));
    let properties = [("seed", run.info.seed.to_string()), ("exit-code", run.exit_code.to_string())];
    let mut properties = properties.into_iter().chain(caveats(&run.info).into_iter().map(|text| ("caveat", text)));
    element(xml, "testsuite", &attributes).write_inner_content(|xml| {
        xml.create_element("properties").write_inner_content(|xml| {
            properties.try_for_each(|(name, value)| {
                element(xml, "property", &[("name", name.to_owned()), ("value", value)]).write_empty().map(drop)
            })
        })?;
        cases.iter().try_for_each(|case| write_case(xml, case, &suite.name))
    })?;
    Ok(())
}

fn write_case(xml: &mut Xml, case: &Case, suite: &str) -> io::Result<()> {
    let named = [("name", case.name.clone()), ("classname", suite.to_owned()), ("time", seconds(case.duration_ms))];
    element(xml, "testcase", &[&named[..], &case.place].concat()).write_inner_content(|xml| {
        match &case.outcome {
            Some(Outcome { element: "skipped", message, .. }) => {
                element(xml, "skipped", &[("message", message.clone())]).write_empty()?;
            }
            Some(outcome) => {
                element(
                    xml,
                    outcome.element,
                    &[("type", outcome.kind.to_owned()), ("message", outcome.message.clone())],
                )
                .write_text_content(BytesText::new(&harmless_lines(&outcome.text)))?;
            }
            None => {}
        }
        if !case.output.is_empty() {
            xml.create_element("system-out").write_text_content(BytesText::new(&harmless_lines(&case.output)))?;
        }
        Ok(())
    })?;
    Ok(())
}

fn totals(name: &str, cases: &[&Case], duration_ms: f64) -> Vec<(&'static str, String)> {
    let count = |element| cases.iter().flat_map(|case| &case.outcome).filter(|it| it.element == element).count();
    vec![
        ("name", name.to_owned()),
        ("tests", cases.len().to_string()),
        ("failures", count("failure").to_string()),
        ("errors", count("error").to_string()),
        ("skipped", count("skipped").to_string()),
        ("time", seconds(duration_ms)),
    ]
}

fn element<'a, W>(
    xml: &'a mut Writer<W>,
    name: &'static str,
    attributes: &[(&str, String)],
) -> quick_xml::writer::ElementWriter<'a, W> {
    let empty = xml.create_element(name);
    attributes.iter().fold(empty, |element, (name, value)| element.with_attribute((*name, &*harmless(value))))
}

fn seconds(ms: f64) -> String {
    format!("{:.3}", ms / 1000.0)
}
