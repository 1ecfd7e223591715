//! The run as [Cucumber messages](https://github.com/cucumber/messages), one JSON object a line.

mod case;
mod stream;

use std::{
    collections::HashMap,
    env::consts::{ARCH, OS},
    io::{self, Write},
};

use candor_core::{
    fault::Fault,
    result::{HookResult, Phase, RunResult, ScenarioResult, StepStatus},
};
use candor_gherkin::messages::{Id, Messages, PickleIds};
use serde_json::json;

use self::{
    case::{Case, OWN_HOOK, TestStep},
    stream::Stream,
};
use crate::{
    findings::{is_before, status_name, title},
    summary::{caveats, errors, spoils, troubles},
};

const PROTOCOL_VERSION: &str = "35.0.0";

pub fn write_messages(run: &RunResult, out: &mut dyn Write) -> io::Result<()> {
    let mut stream = Stream::new(out, run.info.started_at_ms);
    let candor = json!({ "name": "candor", "version": env!("CARGO_PKG_VERSION") });
    stream.send(&json!({ "meta": {
        "protocolVersion": PROTOCOL_VERSION, "implementation": candor, "runtime": { "name": "rust" },
        "os": { "name": OS }, "cpu": { "name": ARCH },
    } }))?;

    let scenarios: Vec<&ScenarioResult> = run.scenarios().map(|scenario| &**scenario).collect();
    let pickles = features(&mut stream, run, &scenarios)?;
    let mut troubles = troubles(run);
    let mut cases = Vec::new();
    for (scenario, pickle) in scenarios.into_iter().zip(pickles) {
        match pickle {
            Some((ids, steps)) => cases.push(Case::new(&mut stream, scenario, ids, steps)?),
            None if spoils(scenario, &run.info) => {
                troubles.push(format!("{} ({}): {}", title(scenario), scenario.place, status_name(scenario)));
            }
            None => {}
        }
    }
    let (trouble, details) = (troubles.join("\n"), errors(run));
    let stack = format!("{trouble}\n\n{details}");
    let told_by_hooks = run.hooks.iter().filter(|hook| hook.status == StepStatus::Failed).count();
    let own = (troubles.len() > told_by_hooks).then(|| own_hook(run, &stack));
    let hooks =
        run.hooks.iter().chain(&own).map(|hook| Ok((stream.hook(hook)?, hook))).collect::<io::Result<Vec<_>>>()?;

    let id = stream.ids.fresh();
    stream.send(&json!({ "testRunStarted": { "id": id, "timestamp": stream.time(0.0) } }))?;
    let run_hooks = |stream: &mut Stream, before| {
        let mut hooks = hooks.iter().filter(|(_, hook)| is_before(hook) == before);
        hooks.try_for_each(|(hook_id, hook)| run_hook(stream, id, *hook_id, hook))
    };
    run_hooks(&mut stream, true)?;
    cases.iter().try_for_each(|case| case.declare(&mut stream, id))?;
    cases.iter().try_for_each(|case| case.play(&mut stream))?;
    run_hooks(&mut stream, false)?;

    let notes = [vec![format!("seed {}", run.info.seed)], caveats(&run.info), troubles.clone()].concat();
    let mut finished = json!({
        "testRunStartedId": id, "timestamp": stream.time(run.duration_ms),
        "success": run.exit_code == 0, "message": notes.join("\n"),
    });
    if !troubles.is_empty() {
        finished["exception"] = json!({ "type": "Error", "message": trouble, "stackTrace": stack });
    }
    stream.send(&json!({ "testRunFinished": finished }))?;
    stream.finish()
}

/// Sends sources, documents and pickles. Gives each scenario's pickle, with its number of steps.
///
/// Every result gets a pickle of its own, also when a scenario ran twice, because readers keep one result a pickle.
fn features(
    stream: &mut Stream,
    run: &RunResult,
    scenarios: &[&ScenarioResult],
) -> io::Result<Vec<Option<(PickleIds, usize)>>> {
    let mut by_file: HashMap<&str, Vec<usize>> = HashMap::new();
    for (index, scenario) in scenarios.iter().enumerate() {
        by_file.entry(&scenario.place.file).or_default().push(index);
    }
    let mut found = vec![None; scenarios.len()];
    for source in &run.sources {
        let Some(indexes) = by_file.remove(&*source.file) else { continue };
        let Ok(document) = candor_gherkin::parse(&source.text) else { continue };
        let Ok(pickles) = candor_gherkin::compile(&document) else { continue };
        let media_type = "text/x.cucumber.gherkin+plain";
        stream.send(&json!({ "source": { "uri": source.file, "data": source.text, "mediaType": media_type } }))?;
        let messages = Messages::new(&source.file, &document, &mut stream.ids);
        stream.send(&messages.document())?;
        let by_line: HashMap<u32, _> = pickles.iter().map(|pickle| (pickle.location.line, pickle)).collect();
        for index in indexes {
            let Some(pickle) = by_line.get(&scenarios[index].place.line) else { continue };
            let ids = PickleIds::new(pickle, &mut stream.ids);
            stream.send(&messages.pickle(pickle, ids))?;
            found[index] = Some((ids, pickle.steps.len()));
        }
    }
    Ok(found)
}

/// Cucumber's formatter shows a failed hook, but not the exception that ends a run.
fn own_hook(run: &RunResult, message: &str) -> HookResult {
    HookResult {
        name: OWN_HOOK.to_owned(),
        phase: Phase::AfterAll,
        status: StepStatus::Failed,
        started_ms: run.duration_ms,
        duration_ms: 0.0,
        definition: None,
        gave: Vec::new(),
        error: Some(Fault::no_answer(message)),
        log: String::new(),
    }
}

fn run_hook(stream: &mut Stream, run: Id, hook_id: Id, hook: &HookResult) -> io::Result<()> {
    let step = TestStep::of_hook(stream.ids.fresh(), hook_id, hook);
    stream.send(&json!({ "testRunHookStarted": {
        "id": step.id, "testRunStartedId": run, "hookId": hook_id, "timestamp": stream.time(hook.started_ms),
    } }))?;
    stream.log(&json!({ "testRunHookStartedId": step.id }), &hook.log)?;
    stream.send(&json!({ "testRunHookFinished": {
        "testRunHookStartedId": step.id, "result": step.result(),
        "timestamp": stream.time(hook.started_ms + hook.duration_ms),
    } }))
}
