//! Opens the servers that a group's app talks to, and tells its `start` where they are.

use candor_core::{fault::Fault, plan::GroupPlan};
use serde_json::{Value, json};

use crate::{guard::Stage, run::Running};

/// Returns the config, with a `url`, `host` and `port` added to each interface that has an endpoint.
pub(crate) async fn open(run: &Running, plan: &GroupPlan) -> Result<Value, Fault> {
    let mut config = (*run.options.config).clone();
    for interface in &plan.interfaces {
        if let Some(endpoint) = run.registry.endpoint(&interface.adapter) {
            let what = format!("opening [interfaces.{}]", interface.name);
            let (scheme, address) =
                run.call(&what, run.machinery_timeout(), Stage::Work, endpoint.open(interface)).await?;
            let own = &mut config["interfaces"][&interface.name];
            own["url"] = json!(format!("{scheme}://{address}"));
            own["host"] = json!(address.ip());
            own["port"] = json!(address.port());
        }
    }
    Ok(config)
}

/// Replaces each `{NAME.url}`, `{NAME.host}` and `{NAME.port}` by what that interface has.
pub(crate) fn fill(text: &str, config: &Value) -> String {
    let mut text = text.to_owned();
    for (name, interface) in config["interfaces"].as_object().into_iter().flatten() {
        for (key, value) in ["url", "host", "port"].into_iter().filter_map(|key| Some((key, interface.get(key)?))) {
            text = text.replace(
                &format!("{{{name}.{key}}}"),
                &value.as_str().map_or_else(|| value.to_string(), str::to_owned),
            );
        }
    }
    text
}
