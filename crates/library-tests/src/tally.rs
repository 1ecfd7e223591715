//! A toolchain and a dialect written outside Candor. Its channel reaches every open page, as a dev server's would.

use std::sync::{Arc, Mutex};

use candor::{
    Ctx, Fault, Step, StepClass, Suite,
    core::{
        declaration::ToolchainDeclaration,
        ports::{
            Affinity, BuildEvents, BuildState, BuildStatus, BuildTool, Channel, Dialect, DialectPorts, DialectStep,
            Evaluation, Monitor, Pinned, Runtime, RuntimePorts, Scenario, StepCall, Toolchain, ToolchainSettings,
            async_trait,
        },
    },
};

use crate::trace;

const NAME: &str = "tally";

pub fn register(suite: Suite) -> Suite {
    let note = async |ctx: Ctx, _subject: String| {
        trace(ctx.web().state::<u32>("tally").await?);
        Ok(())
    };
    suite.step(Step::new("{subject} notes the tally").interface("web"), note).register(|registry| {
        let tabs = Tabs::default();
        let declaration = ToolchainDeclaration { name: NAME.into(), dialects: vec![NAME.into()], options: None };
        registry.add_toolchain(declaration, Arc::new(tabs.clone()));
        registry.add_monitor(Arc::new(tabs));
        registry.add_dialect(NAME, DialectPorts { dialect: Arc::new(Tally), introspection: None });
    })
}

struct Tally;

impl Dialect for Tally {
    fn language(&self) -> &str {
        NAME
    }

    fn steps(&self) -> Vec<DialectStep> {
        let counts = |pattern| DialectStep::new("Tally", "count", StepClass::Assertion, pattern);
        vec![counts("counts {int}"), counts("counts as much as {value}")]
    }

    fn source(&self, kind: &str, arguments: &[String]) -> Option<String> {
        let count = arguments.first().filter(|_| kind == "count")?;
        Some(format!("JSON.stringify({{ [tally === {count} ? 'holds' : 'misses']: String(tally) }})"))
    }
}

/// The open pages, oldest first.
#[derive(Clone, Default)]
struct Tabs(Arc<Mutex<Vec<Arc<dyn Runtime>>>>);

struct Tab(Arc<dyn Runtime>);

/// Claims to pin, and takes the oldest page.
struct Careless(Tabs);

struct Down;

#[async_trait]
impl Toolchain for Tabs {
    async fn open_build_tool(&self, _: &ToolchainSettings) -> Result<Arc<dyn BuildTool>, Fault> {
        Ok(Arc::new(self.clone()))
    }

    fn runtime(&self, settings: &ToolchainSettings) -> RuntimePorts {
        let affinity: Option<Arc<dyn Affinity>> = match settings.options.get("channel").and_then(|it| it.as_str()) {
            Some("pinned") => Some(Arc::new(self.clone())),
            Some("careless") => Some(Arc::new(Careless(self.clone()))),
            Some("down") => Some(Arc::new(Down)),
            Some(_) => None,
            None => return RuntimePorts::default(),
        };
        let channel = Channel { language: NAME.into(), runtime: Arc::new(self.clone()), affinity };
        RuntimePorts { channel: Some(channel), inventory: None }
    }
}

#[async_trait]
impl BuildTool for Tabs {
    async fn list(&self) -> Result<Vec<String>, Fault> {
        Ok(Vec::new())
    }

    async fn status(&self, build: &str) -> Result<BuildStatus, Fault> {
        Ok(BuildStatus::new(build, BuildState::Unknown))
    }

    async fn compile(&self, build: &str) -> Result<BuildStatus, Fault> {
        Ok(BuildStatus::new(build, BuildState::Succeeded))
    }

    async fn subscribe(&self) -> Result<Box<dyn BuildEvents>, Fault> {
        Err(Fault::no_answer("it reports no builds"))
    }
}

#[async_trait]
impl Monitor for Tabs {
    async fn after_step(&self, call: StepCall, _: bool) -> Result<(), Fault> {
        let pages = call.context.capabilities().into_iter().map(|live| live.capability.page_ports());
        *self.0.lock().unwrap() = pages.filter(|page| page.has_opened).filter_map(|page| page.evaluation).collect();
        Ok(())
    }

    async fn end_scenario(&self, _: &Scenario) {
        self.0.lock().unwrap().clear();
    }
}

#[async_trait]
impl Runtime for Tabs {
    async fn evaluate(&self, source: &str) -> Result<Evaluation, Fault> {
        let oldest = self.0.lock().unwrap()[0].clone();
        oldest.evaluate(source).await
    }
}

#[async_trait]
impl Affinity for Tabs {
    async fn pin(&self, stamp: &str) -> Result<Option<Arc<dyn Pinned>>, Fault> {
        let tabs = self.0.lock().unwrap().clone();
        for tab in tabs {
            if tab.evaluate("__candor__.stamp").await? == Evaluation::Value(stamp.into()) {
                trace("pinned");
                return Ok(Some(Arc::new(Tab(tab))));
            }
        }
        Ok(None)
    }
}

#[async_trait]
impl Affinity for Careless {
    async fn pin(&self, _: &str) -> Result<Option<Arc<dyn Pinned>>, Fault> {
        Ok(Some(Arc::new(Tab(Arc::new(self.0.clone())))))
    }
}

#[async_trait]
impl Affinity for Down {
    async fn pin(&self, _: &str) -> Result<Option<Arc<dyn Pinned>>, Fault> {
        Err(Fault::no_answer("the connection was refused"))
    }
}

#[async_trait]
impl Runtime for Tab {
    async fn evaluate(&self, source: &str) -> Result<Evaluation, Fault> {
        self.0.evaluate(source).await
    }
}

#[async_trait]
impl Pinned for Tab {
    async fn release(&self) {
        trace("released");
    }
}
