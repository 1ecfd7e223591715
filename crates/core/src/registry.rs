//! Declarations with the code behind them. Built-in vocabularies register here exactly as a project's own do.

use std::sync::Arc;

use crate::{
    declaration::{
        AdapterDeclaration, Declarations, GroupDeclaration, HookDeclaration, ParameterType, StepDeclaration,
        ToolchainDeclaration,
    },
    ports::{
        Adapter, Costumes, DialectPorts, Endpoint, Group, Hook, Host, Monitor, StateKeeper, Step, Toolchain,
        WatchAction,
    },
};

/// Each list of code lines up with the same list of the declarations.
#[derive(Clone, Default)]
pub struct Registry {
    declarations: Declarations,
    steps: Vec<StepCode>,
    hooks: Vec<Arc<dyn Hook>>,
    watch_actions: Vec<(String, Arc<dyn WatchAction>)>,
    groups: Vec<Arc<dyn Group>>,
    adapters: Vec<Arc<dyn Adapter>>,
    /// By the name of their adapter.
    endpoints: Vec<(String, Arc<dyn Endpoint>)>,
    costumes: Vec<(String, Arc<dyn Costumes>)>,
    state_keepers: Vec<(String, Arc<dyn StateKeeper>)>,
    hosts: Vec<Arc<dyn Host>>,
    dialects: Vec<(String, DialectPorts)>,
    monitors: Vec<Arc<dyn Monitor>>,
    toolchains: Vec<(String, Arc<dyn Toolchain>)>,
}

#[derive(Clone)]
pub struct StepCode {
    pub step: Arc<dyn Step>,
    pub host: Option<HostId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct HostId(usize);

impl Registry {
    pub fn add_step(&mut self, declaration: StepDeclaration, step: Arc<dyn Step>, host: Option<HostId>) {
        self.declarations.steps.push(declaration);
        self.steps.push(StepCode { step, host });
    }

    pub fn add_parameter_type(&mut self, parameter_type: ParameterType) {
        self.declarations.parameter_types.push(parameter_type);
    }

    pub fn add_hook(&mut self, declaration: HookDeclaration, hook: Arc<dyn Hook>) {
        self.declarations.hooks.push(declaration);
        self.hooks.push(hook);
    }

    /// Of two with one name, the first counts.
    pub fn add_watch_action(&mut self, name: &str, action: Arc<dyn WatchAction>) {
        self.watch_actions.push((name.to_owned(), action));
    }

    pub fn add_group(&mut self, declaration: GroupDeclaration, group: Arc<dyn Group>) {
        self.declarations.groups.push(declaration);
        self.groups.push(group);
    }

    pub fn add_adapter(&mut self, declaration: AdapterDeclaration, adapter: Arc<dyn Adapter>) {
        self.declarations.adapters.push(declaration);
        self.adapters.push(adapter);
    }

    pub fn add_endpoint(&mut self, adapter: &str, endpoint: Arc<dyn Endpoint>) {
        self.endpoints.push((adapter.to_owned(), endpoint));
    }

    pub fn add_costumes(&mut self, adapter: &str, costumes: Arc<dyn Costumes>) {
        self.costumes.push((adapter.to_owned(), costumes));
    }

    pub fn add_state_keeper(&mut self, adapter: &str, keeper: Arc<dyn StateKeeper>) {
        self.state_keepers.push((adapter.to_owned(), keeper));
    }

    /// Of two with one name, the first counts.
    pub fn add_toolchain(&mut self, declaration: ToolchainDeclaration, toolchain: Arc<dyn Toolchain>) {
        self.toolchains.push((declaration.name.clone(), toolchain));
        self.declarations.toolchains.push(declaration);
    }

    pub fn add_host(&mut self, host: Arc<dyn Host>) -> HostId {
        self.hosts.push(host);
        HostId(self.hosts.len() - 1)
    }

    pub fn add_dialect(&mut self, name: &str, dialect: DialectPorts) {
        self.dialects.push((name.to_owned(), dialect));
    }

    pub fn add_monitor(&mut self, monitor: Arc<dyn Monitor>) {
        self.monitors.push(monitor);
    }

    pub fn declarations(&self) -> &Declarations {
        &self.declarations
    }

    pub fn step(&self, index: usize) -> &StepCode {
        &self.steps[index]
    }

    pub fn hook(&self, index: usize) -> (&HookDeclaration, &Arc<dyn Hook>) {
        (&self.declarations.hooks[index], &self.hooks[index])
    }

    pub fn watch_action(&self, name: &str) -> Option<&Arc<dyn WatchAction>> {
        port_of(&self.watch_actions, name)
    }

    pub fn watch_actions(&self) -> impl Iterator<Item = &str> {
        self.watch_actions.iter().map(|(name, _)| name.as_str())
    }

    pub fn group(&self, index: usize) -> (&GroupDeclaration, &Arc<dyn Group>) {
        (&self.declarations.groups[index], &self.groups[index])
    }

    pub fn adapters(&self) -> impl Iterator<Item = (&AdapterDeclaration, &Arc<dyn Adapter>)> {
        self.declarations.adapters.iter().zip(&self.adapters)
    }

    pub fn endpoint(&self, adapter: &str) -> Option<&Arc<dyn Endpoint>> {
        port_of(&self.endpoints, adapter)
    }

    pub fn costumes(&self, adapter: &str) -> Option<&Arc<dyn Costumes>> {
        port_of(&self.costumes, adapter)
    }

    pub fn state_keeper(&self, adapter: &str) -> Option<&Arc<dyn StateKeeper>> {
        port_of(&self.state_keepers, adapter)
    }

    pub fn dialect(&self, name: &str) -> Option<&DialectPorts> {
        port_of(&self.dialects, name)
    }

    /// With their names.
    pub fn dialects(&self) -> &[(String, DialectPorts)] {
        &self.dialects
    }

    pub fn monitors(&self) -> &[Arc<dyn Monitor>] {
        &self.monitors
    }

    pub fn toolchain(&self, kind: &str) -> Option<&Arc<dyn Toolchain>> {
        port_of(&self.toolchains, kind)
    }

    pub fn host(&self, id: HostId) -> &Arc<dyn Host> {
        &self.hosts[id.0]
    }

    pub fn hosts(&self) -> &[Arc<dyn Host>] {
        &self.hosts
    }
}

fn port_of<'a, T>(ports: &'a [(String, T)], adapter: &str) -> Option<&'a T> {
    ports.iter().find(|(name, _)| name == adapter).map(|(_, port)| port)
}
