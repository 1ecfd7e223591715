//! A step that knows only the core's ports, and adds an init script.

use std::sync::Arc;

use candor::{
    Fault,
    core::{
        argument::Slots,
        declaration::StepDeclaration,
        ports::{Step, StepCall, StepReturn, async_trait},
        registry::Registry,
    },
};

pub fn register(registry: &mut Registry) {
    let pattern = "{subject} starts every page with {value}".to_owned();
    let declaration = StepDeclaration { pattern, interface: Some("web".to_owned()), ..StepDeclaration::default() };
    registry.add_step(declaration, Arc::new(AddScript), None);
}

struct AddScript;

#[async_trait]
impl Step for AddScript {
    async fn run(&self, call: StepCall) -> Result<StepReturn, Fault> {
        let scripts = call.capability.unwrap().page_ports().init_scripts.unwrap();
        scripts.add(Slots::after_subject(&call.arguments).text().unwrap()).await?;
        Ok(StepReturn::Done)
    }
}
