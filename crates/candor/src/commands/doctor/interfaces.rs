//! Tries each interface's browser, and each base URL.

use std::{sync::Arc, time::SystemTime};

use candor_core::{
    fault::Fault,
    plan::{GroupPlan, Interface, Need, ScenarioPlan},
    ports::{Ending, Provision, RunSettings, Scenario},
};
use candor_sys::http;

use super::{Port, settings::without_credentials};
use crate::{builds::answered, prepare::Prepared};

pub async fn check(prepared: &Prepared) -> Vec<Port> {
    let mut ports: Vec<Port> = Vec::new();
    for group in &prepared.plan.groups {
        let needs = || group.scenarios.iter().flat_map(|scenario| &scenario.needs);
        let is_used = |it: &&Arc<Interface>| !it.is_implicit || needs().any(|need| need.interface.name == it.name);
        for interface in group.interfaces.iter().filter(is_used) {
            let name = format!("interface {}", interface.name);
            if !ports.iter().any(|port| port.name == name) {
                ports.push(adapter(name, prepared, interface).await);
            }
            let found = base_url(prepared, group, interface).await;
            ports.extend(
                found.filter(|new| !ports.iter().any(|port| (&port.name, &port.reason) == (&new.name, &new.reason))),
            );
        }
    }
    ports
}

async fn adapter(name: String, prepared: &Prepared, interface: &Arc<Interface>) -> Port {
    let adapter = prepared.registry.adapters().find(|(declared, _)| declared.name == interface.adapter);
    // Any other might cost money, or need its group's system.
    let Some((_, adapter)) =
        adapter.filter(|(it, _)| it.interface_type == candor_web::INTERFACE_TYPE && it.place.is_none())
    else {
        return Port::idle(name, format!("{} is opened by the first scenario that needs it", interface.adapter));
    };
    let need = Need { interface: interface.clone(), subject: Some("doctor".to_owned()) };
    let trying = async {
        let scratch = tempfile::tempdir()?;
        let (root, results_dir) = (prepared.project.root.clone(), scratch.path().to_owned());
        let run = RunSettings { root, results_dir, max_parallel: 1, ..RunSettings::default() };
        let capability = adapter.provision(Provision { scenario: scenario(&need, run), need: need.clone() }).await?;
        capability.release(Ending::Green).await?;
        Ok(format!("{} opened a page", interface.adapter))
    };
    let found = answered(trying).await;
    adapter.shut_down().await;
    Port::of(name, found)
}

fn scenario(need: &Need, run: RunSettings) -> Arc<Scenario> {
    let plan = ScenarioPlan {
        trial: None,
        name: "doctor".to_owned(),
        feature: "doctor".into(),
        rule: None,
        place: Default::default(),
        tags: Vec::new(),
        hooks: Vec::new(),
        needs: vec![need.clone()],
        entrances: Vec::new(),
        serial: None,
        steps: Vec::new(),
    };
    Arc::new(Scenario {
        id: 0,
        plan: plan.into(),
        group: None,
        base_url: None,
        artifacts_dir: run.results_dir.clone(),
        run: run.into(),
        key: candor_core::ports::ScenarioKey::fresh(),
        started_at: SystemTime::now(),
    })
}

async fn base_url(prepared: &Prepared, group: &GroupPlan, interface: &Interface) -> Option<Port> {
    const NAME: &str = "base URL";
    let declared = group.declaration.map(|index| prepared.registry.group(index).0);
    let configured = prepared.project.config.group.iter().find(|it| Some(&it.label) == group.label.as_ref());
    if let Some(folder) = configured.and_then(|it| it.serve.as_ref()) {
        return Some(match prepared.project.root.join(folder).is_dir() {
            true => Port::of(NAME, Ok(format!("Candor serves {folder}"))),
            false if !prepared.project.config.build.is_empty() => {
                Port::idle(NAME, format!("{folder} is not built yet"))
            }
            false => Port::of(
                NAME,
                Err(Fault::no_answer(format!("there is no folder {folder} to serve"))
                    .remedy("Build the app, or declare its build under [build.app].")),
            ),
        });
    }
    let url = declared.and_then(|it| it.base_url.as_ref()).or(interface.base_url.as_ref())?;
    let shown = without_credentials(url);
    let starter = declared.filter(|_| configured.is_none_or(|it| it.start.is_some()));
    Some(match (answered(fetch(url)).await, starter) {
        (Ok(answer), _) => Port::of(NAME, Ok(format!("{shown} {answer}"))),
        (Err(_), Some(group)) => Port::idle(NAME, format!("{shown} is started by the group {}", group.label)),
        (Err(fault), None) => {
            let remedy = "Start the app, or give a [[group]] the `start` command that does.";
            Port::of(NAME, Err(Fault::no_answer(format!("{shown}: {fault}")).remedy(remedy)))
        }
    })
}

async fn fetch(url: &str) -> Result<String, Fault> {
    let request = http::trusting_client().no_proxy().build()?.get(url).header("accept", "text/html,*/*");
    let status = request.send().await.map_err(|error| Fault::no_answer(http::cause(&error)))?.status();
    if status.is_server_error() {
        Err(Fault::no_answer(format!("it answers {status}")))
    } else {
        Ok(format!("answers {status}"))
    }
}
