//! The `browser` toolchain, which is the default: it builds with commands, and reaches the app through its page.

use std::sync::Arc;

use candor_core::{
    declaration::{OptionRules, ToolchainDeclaration},
    fault::Fault,
    ports::{BuildTool, Toolchain, ToolchainSettings, async_trait},
    registry::Registry,
};

use crate::commands::Commands;

struct Browser;

#[derive(serde::Deserialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
struct Options {}

pub fn register(registry: &mut Registry) {
    let declaration = ToolchainDeclaration {
        name: "browser".to_owned(),
        dialects: vec!["re-frame".to_owned()],
        options: Some(OptionRules::of::<Options>()),
    };
    registry.add_toolchain(declaration, Arc::new(Browser));
}

#[async_trait]
impl Toolchain for Browser {
    async fn open_build_tool(&self, settings: &ToolchainSettings) -> Result<Arc<dyn BuildTool>, Fault> {
        Ok(Arc::new(Commands::new(settings.clone())))
    }
}
