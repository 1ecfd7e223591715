//! The `shadow-cljs` toolchain: builds and the inventory of runtimes over its relay, and evaluation over its nREPL.

mod builds;
mod edn;
mod nrepl;
mod options;
mod relay;
mod runtime;
mod server;
mod table;
#[cfg(test)]
mod tests;
mod transit;

use std::sync::Arc;

use candor_core::{
    declaration::{OptionRules, ToolchainDeclaration},
    fault::Fault,
    ports::{BuildTool, Channel, RuntimePorts, Setting, Toolchain, ToolchainSettings, async_trait},
    registry::Registry,
};

use self::{builds::Builds, options::Options, runtime::Runtimes, server::Server};

struct Shadow;

pub fn register(registry: &mut Registry) {
    let declaration = ToolchainDeclaration {
        name: "shadow-cljs".to_owned(),
        dialects: vec!["re-frame".to_owned()],
        options: Some(OptionRules::of::<Options>()),
    };
    registry.add_toolchain(declaration, Arc::new(Shadow));
}

#[async_trait]
impl Toolchain for Shadow {
    async fn open_build_tool(&self, settings: &ToolchainSettings) -> Result<Arc<dyn BuildTool>, Fault> {
        Ok(Arc::new(Builds::new(Server::of(settings), settings.clone())))
    }

    fn runtime(&self, settings: &ToolchainSettings) -> RuntimePorts {
        let own = settings.builds.iter().filter(|(_, build)| build.command.is_none()).map(|(name, _)| name.clone());
        let runtimes = Arc::new(Runtimes { server: Server::of(settings), declared: own.collect() });
        let (language, affinity) = ("clojurescript".to_owned(), Some(runtimes.clone() as _));
        RuntimePorts {
            channel: Some(Channel { language, runtime: runtimes.clone(), affinity }),
            inventory: Some(runtimes),
        }
    }

    fn defaults(&self, settings: &ToolchainSettings) -> Vec<Setting> {
        Server::of(settings).settings()
    }
}
