//! The `browser` toolchain, which is the default: it builds with commands, and reaches the app through its page.

use std::sync::Arc;

use candor_core::{
    declaration::{OptionRules, ToolchainDeclaration},
    fault::Fault,
    ports::{BuildTool, Setting, Toolchain, ToolchainSettings, async_trait},
    registry::Registry,
};

use crate::commands::Commands;

struct Browser;

/// Every name that another project chose. A project can override each under `[toolchain]`.
#[derive(serde::Deserialize, schemars::JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Options {
    /// browser: the page's functions that evaluate ClojureScript. The first that it has is used. Default: `cljs_eval`, then `scittle.core.eval_string`.
    pub evaluators: Vec<String>,
}

impl Default for Options {
    fn default() -> Self {
        Self { evaluators: ["cljs_eval", "scittle.core.eval_string"].map(str::to_owned).into() }
    }
}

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

    fn defaults(&self, _: &ToolchainSettings) -> Vec<Setting> {
        let value = Options::default().evaluators.into();
        vec![Setting { key: "evaluators".to_owned(), value, source: "default".to_owned() }]
    }
}
