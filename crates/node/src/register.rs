//! Puts what the step files registered into the registry, with code that calls into Node.

use std::sync::Arc;

use candor_core::{ports::Step, registry::Registry};

use crate::{
    Loaded,
    pool::Pool,
    ports::{NodeAdapter, NodeGroup, NodeHook, NodeStep},
};

impl Loaded {
    pub fn register(self, registry: &mut Registry) {
        let (steps, hooks) = (registry.declarations().steps.len(), registry.declarations().hooks.len());
        let pool = Arc::new(Pool::new(self.runtime, self.worker, self.manifest, steps, hooks));
        let (host, manifest) = (registry.add_host(pool.clone()), &pool.manifest);
        let code: Arc<dyn Step> = Arc::new(NodeStep(pool.clone()));
        for step in &manifest.steps {
            registry.add_step(step.into(), code.clone(), Some(host));
        }
        for parameter_type in &manifest.parameter_types {
            registry.add_parameter_type(parameter_type.into());
        }
        for (definition, hook) in manifest.hooks.iter().enumerate() {
            registry.add_hook(hook.into(), Arc::new(NodeHook { pool: pool.clone(), definition }));
        }
        for (definition, group) in manifest.groups.iter().enumerate() {
            registry.add_group(group.into(), Arc::new(NodeGroup::new(pool.clone(), definition)));
        }
        for (index, adapter) in manifest.adapters.iter().enumerate() {
            let code = NodeAdapter { pool: pool.clone(), group: None, index, data: Default::default() };
            registry.add_adapter(adapter.into(), Arc::new(code));
        }
    }
}
