//! The interfaces of one group, each settled on its adapter.

use std::sync::Arc;

use super::{PlanInput, findings::Findings};
use crate::{
    config::InterfaceConfig,
    declaration::{AdapterDeclaration, Declarations, GroupDeclaration, Limits},
    phrase::Flaw,
    plan::Interface,
    timing::TimingSetting,
};

#[derive(Default)]
pub struct Interfaces {
    pub all: Vec<Instance>,
    /// Those that are configured on an adapter which only another group has, or none.
    unavailable: Vec<String>,
}

pub struct Instance {
    pub interface: Arc<Interface>,
    pub abilities: Vec<String>,
    pub limits: Limits,
    pub timing: TimingSetting,
    /// Whether anything can give it a base URL by the time its steps run.
    pub may_have_base_url: bool,
}

/// A group's own come first.
pub fn adapters<'a>(
    declared: &'a Declarations,
    group: Option<&'a GroupDeclaration>,
) -> impl Iterator<Item = &'a AdapterDeclaration> + Clone {
    group.into_iter().flat_map(|group| &group.adapters).chain(&declared.adapters)
}

pub fn every_adapter(declared: &Declarations) -> impl Iterator<Item = &AdapterDeclaration> + Clone {
    declared.adapters.iter().chain(declared.groups.iter().flat_map(|group| &group.adapters))
}

impl Interfaces {
    pub fn new(input: PlanInput<'_>, group: Option<&GroupDeclaration>, findings: &mut Findings) -> Self {
        let available = adapters(input.declarations, group);
        // A group written in code may return a base URL from `start`.
        let configured = |group: &GroupDeclaration| input.config.group.iter().find(|own| own.label == group.label);
        let has_base_url = input.has_base_url
            || group.is_some_and(|group| {
                group.base_url.is_some() || configured(group).is_none_or(|own| own.serve.is_some())
            });

        let mut interfaces = Self::default();
        for (name, config) in &input.config.interfaces {
            match choose_adapter(name, config, available.clone()) {
                Ok(adapter) => {
                    check_options(input, name, adapter, findings);
                    interfaces.add(name, config, adapter, has_base_url);
                }
                Err(_) => {
                    interfaces.unavailable.push(name.clone());
                    if let Err(flaw) = choose_adapter(name, config, every_adapter(input.declarations)) {
                        let key = if flaw.code == "unknown-adapter" { "adapter" } else { "type" };
                        findings.at(input.places.of(&["interfaces", name, key]), flaw);
                    }
                }
            }
        }

        let default = InterfaceConfig::default();
        let is_free = |interfaces: &Self, name: &str| {
            !input.config.interfaces.contains_key(name) && interfaces.named(name).is_err()
        };
        if let Some(adapter) = available.clone().find(|adapter| adapter.interface_type == "web")
            && is_free(&interfaces, "web")
        {
            interfaces.add("web", &default, adapter, has_base_url);
        }
        // Requests go where the pages are, unless the project has an HTTP interface of its own.
        let is_http = |interface_type: &str| interface_type == "http";
        if let Some(adapter) = available.clone().find(|adapter| is_http(&adapter.interface_type))
            && adapter.place.is_none()
            && is_free(&interfaces, "http")
            && !interfaces.all.iter().any(|instance| is_http(&instance.interface.interface_type))
        {
            let base_url = input.config.interfaces.get("web").and_then(|web| web.base_url.clone());
            interfaces.add("http", &InterfaceConfig { base_url, ..default.clone() }, adapter, has_base_url);
        }
        // A project's own adapter needs no config. One of Candor's does: it might be a mock, or cost money.
        let own = group.map_or(0, |group| group.adapters.len());
        for (index, adapter) in available.enumerate() {
            let is_served = interfaces.all.iter().map(|instance| &instance.interface).any(|interface| {
                interface.adapter == adapter.name
                    || (index >= own && interface.interface_type == adapter.interface_type)
            });
            if (index < own || adapter.place.is_some()) && !is_served && is_free(&interfaces, &adapter.name) {
                interfaces.add(&adapter.name, &default, adapter, has_base_url);
            }
        }
        for instance in interfaces.all.iter_mut().filter(|it| !input.config.interfaces.contains_key(&it.interface.name))
        {
            Arc::make_mut(&mut instance.interface).is_implicit = true;
        }
        interfaces
    }

    /// The one that a leading `[name]` picks.
    pub fn named(&self, name: &str) -> Result<&Instance, Flaw> {
        self.all.iter().find(|instance| instance.interface.name == name).ok_or_else(|| {
            if self.unavailable.iter().any(|known| known == name) {
                return Flaw::new("missing-interface", format!("the interface `{name}` has no adapter here"))
                    .blaming(name);
            }
            Flaw::unknown("unknown-interface", "interface", name, self.all.iter().map(|known| &*known.interface.name))
        })
    }

    /// The one for a step that names none: the interface called as its type is, or else the only one of the type.
    pub fn default_for(&self, interface_type: &str) -> Result<&Instance, Flaw> {
        let of_type = || self.all.iter().filter(|instance| instance.interface.interface_type == interface_type);
        let only = || of_type().next().filter(|_| of_type().count() == 1);
        of_type().find(|instance| instance.interface.name == interface_type).or_else(only).ok_or_else(|| {
            let names: Vec<_> = of_type().map(|instance| format!("[{}]", instance.interface.name)).collect();
            if names.is_empty() {
                Flaw::new("missing-interface", format!("this step needs an interface of type `{interface_type}`"))
                    .advising(format!("add [interfaces.{interface_type}], with its `adapter`, to candor.toml"))
            } else {
                Flaw::new("ambiguous-interface", format!("several interfaces are of type `{interface_type}`"))
                    .advising(format!("start the step with {}", names.join(" or ")))
            }
        })
    }

    fn add(&mut self, name: &str, config: &InterfaceConfig, adapter: &AdapterDeclaration, has_base_url: bool) {
        let interface = Interface {
            name: name.to_owned(),
            interface_type: adapter.interface_type.clone(),
            adapter: adapter.name.clone(),
            shared: config.shared,
            base_url: config.base_url.clone(),
            options: config.options.clone(),
            is_implicit: false,
        };
        self.all.push(Instance {
            interface: Arc::new(interface),
            abilities: adapter.abilities.clone(),
            limits: adapter.limits(&config.options),
            timing: config.timing,
            may_have_base_url: has_base_url || config.base_url.is_some(),
        });
    }
}

fn choose_adapter<'a>(
    name: &str,
    config: &InterfaceConfig,
    mut adapters: impl Iterator<Item = &'a AdapterDeclaration> + Clone,
) -> Result<&'a AdapterDeclaration, Flaw> {
    let all = adapters.clone();
    let Some(wanted) = &config.adapter else {
        let wanted = config.interface_type.as_deref().unwrap_or(name);
        let is_namesake = |adapter: &&AdapterDeclaration| {
            adapter.name == name && config.interface_type.as_ref().is_none_or(|kind| *kind == adapter.interface_type)
        };
        let found = all.clone().find(is_namesake).or_else(|| adapters.find(|adapter| adapter.interface_type == wanted));
        return found.ok_or_else(|| {
            let flaw = unknown_type(wanted, all.map(|adapter| &*adapter.interface_type));
            let message = format!("the interface `{name}` has no `type`, and its name is not one");
            if config.interface_type.is_some() { flaw } else { Flaw { message, ..flaw } }
        });
    };
    match (adapters.find(|adapter| adapter.name == *wanted), &config.interface_type) {
        (None, _) => Err(Flaw::unknown("unknown-adapter", "adapter", wanted, all.map(|adapter| &*adapter.name))),
        (Some(adapter), Some(kind)) if *kind != adapter.interface_type => {
            let message = format!("the adapter `{wanted}` is of type `{}`, not `{kind}`", adapter.interface_type);
            Err(Flaw::new("wrong-adapter", message))
        }
        (Some(adapter), _) => Ok(adapter),
    }
}

fn check_options(input: PlanInput<'_>, name: &str, adapter: &AdapterDeclaration, findings: &mut Findings) {
    let Some(rules) = adapter.options else { return };
    for key in rules.required.iter().filter(|&&key| !input.config.interfaces[name].options.contains_key(key)) {
        let message = format!("the adapter `{}` needs `{key}` under [interfaces.{name}]", adapter.name);
        findings.at(input.places.of(&["interfaces", name]), Flaw::new("missing-option", message));
    }
    for (key, why) in (rules.limits)(&input.config.interfaces[name].options).refused {
        let message = format!("[interfaces.{name}] cannot have `{key}`: {why}");
        findings.at(input.places.of(&["interfaces", name, &key]), Flaw::new("unsupported-option", message));
    }
    for (key, value) in &input.config.interfaces[name].options {
        let Err(cause) = (rules.check)(key, value) else { continue };
        let schema = (rules.schema)();
        let own: Vec<_> = schema["properties"].as_object().into_iter().flat_map(|keys| keys.keys()).collect();
        let flaw = if own.contains(&key) {
            Flaw::new("invalid-option", format!("`{key}` of [interfaces.{name}] is not valid: {cause}"))
        } else {
            let known = own.into_iter().map(String::as_str).chain(["type", "adapter", "base-url", "shared", "timing"]);
            let message = format!("the adapter `{}` has no option `{key}`", adapter.name);
            Flaw { message, ..Flaw::unknown("unknown-option", "option", key, known) }
        };
        findings.at(input.places.of(&["interfaces", name, key]), flaw);
    }
}

/// `[types.NAME]` and `[verbs]` are keyed by type, and a misspelt key would silently do nothing.
pub fn check_types(input: PlanInput<'_>, findings: &mut Findings) {
    let of_steps = input.declarations.steps.iter().filter_map(|step| step.interface.as_deref());
    let known = every_adapter(input.declarations).map(|adapter| &*adapter.interface_type).chain(of_steps);
    let types = input.config.types.keys().map(|name| ("types", name));
    for (table, name) in types.chain(input.config.verbs.keys().map(|name| ("verbs", name))) {
        if known.clone().all(|known| known != name) {
            findings.at(input.places.of(&[table, name]), unknown_type(name, known.clone()));
        }
    }
}

fn unknown_type<'a>(name: &str, known: impl Iterator<Item = &'a str>) -> Flaw {
    let known: indexmap::IndexSet<_> = known.collect();
    Flaw::unknown("unknown-interface-type", "type of interface", name, known)
}
