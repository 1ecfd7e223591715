//! The tools of the live session, and those that say how to write for it.

use std::path::PathBuf;

use base64::{Engine, engine::general_purpose::STANDARD};
use candor_core::{
    diagnostic::{Diagnostic, Severity},
    result::ScenarioStatus,
};
use rmcp::model::ContentBlock;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use super::{
    Server, Task,
    answer::Answer,
    tools::{Answered, Tool},
};
use crate::{commands::steps::vocabulary, manual};

/// Run steps in the live session, a scenario that stays open from call to call. A step is subject, verb, object:
/// `I open the browser to '/'`, `I fill the 'Email' field with 'a@b.c'`, `I click the 'Save' button`, `I should see
/// 'Saved'`. Each subject (I, alice, bob) has a browser of its own. It stops at the first step that fails, and the
/// session goes on.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Step {
    /// One step a line. Keywords such as Given are optional; a table or doc string goes on the lines after its step.
    steps: String,
    /// Also return the outline of the page afterwards.
    #[serde(default)]
    outline: bool,
}

/// Outline the live session's page. Each line is an element, written exactly as a step names it, with its state in
/// brackets after two spaces; or it is visible text, in quotes. Indentation shows what is inside what.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Outline {
    /// Whose page. Default: whoever took the latest step.
    actor: Option<String>,
    /// Only this element, such as `the 'Orders' table`, to see more of a long list.
    element: Option<String>,
}

/// Take a picture of the live session's page. The outline is cheaper, and gives the names that steps need.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Screenshot {
    /// Whose page. Default: whoever took the latest step.
    actor: Option<String>,
}

/// Write the steps that passed in the live session to a new feature file. It never overwrites one.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Save {
    /// Such as features/checkout.feature, from the server's working folder.
    path: PathBuf,
    /// The scenario's name.
    name: Option<String>,
}

/// End the live session, with its After hooks. The next step begins a new one, in a clean browser. What is given here
/// holds from now on.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Reset {
    /// The tags of the session's scenario, which pick hooks, such as @hook=seed.
    tags: Option<Vec<String>>,
    /// The group whose system to start, where the project has several.
    group: Option<String>,
    /// Replaces the base URL of every group and web interface, in runs too.
    base_url: Option<String>,
    /// Also stop the browsers and the group, so that the app's server starts anew.
    #[serde(default)]
    restart: bool,
}

/// List every step that can be written: the built-in ones and the project's, its macros, subjects and intents.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Vocabulary {
    /// Only those that mention this word.
    search: Option<String>,
}

/// Read Candor's manual.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Manual {
    /// Such as `configuration`. Without one, the list of topics.
    topic: Option<String>,
}

impl Tool for Step {
    const NAME: &'static str = "step";

    async fn call(self, server: &mut Server, task: Task) -> Answered {
        let desk = server.idle_desk().await?;
        let taken = desk.step(&self.steps, &task.halt).await?;
        let answer = Answer::of(taken.brief()).failed_if(taken.0.status != ScenarioStatus::Passed);
        if !self.outline {
            return Ok(answer);
        }
        let as_warning = |problem| Diagnostic { severity: Severity::Warning, ..problem };
        Ok(match desk.outline(None, None, &task.halt).await {
            Ok(outline) => answer.with_prose("outline", outline.to_string()),
            Err(problems) => answer.noting(problems.into_iter().map(as_warning).collect()),
        })
    }
}

impl Tool for Outline {
    const NAME: &'static str = "outline";
    const ONLY_READS: bool = true;

    async fn call(self, server: &mut Server, task: Task) -> Answered {
        let outline = server.desk.outline(self.actor.as_deref(), self.element.as_deref(), &task.halt).await?;
        Ok(Answer::default().with_prose("outline", outline.to_string()))
    }
}

impl Tool for Screenshot {
    const NAME: &'static str = "screenshot";
    const ONLY_READS: bool = true;

    async fn call(self, server: &mut Server, task: Task) -> Answered {
        let shot = server.desk.screenshot(self.actor.as_deref(), &task.halt).await?;
        Ok(Answer::image(ContentBlock::image(STANDARD.encode(shot.data), shot.media_type)))
    }
}

impl Tool for Save {
    const NAME: &'static str = "save";

    async fn call(self, server: &mut Server, _: Task) -> Answered {
        let text = server.desk.save(&self.path, self.name.as_deref())?;
        Ok(Answer::of(json!({ "path": self.path })).with_prose("feature", text))
    }
}

impl Tool for Reset {
    const NAME: &'static str = "reset";

    async fn call(self, server: &mut Server, _: Task) -> Answered {
        let desk = &mut server.desk;
        let base_url = self.base_url.as_deref().map(crate::commands::flags::base_url).transpose();
        let base_url = base_url.map_err(|cause| vec![Diagnostic::error("usage", format!("base_url: {cause}"))])?;
        self.tags.map(|tags| desk.script.set_tags(tags)).transpose()?;
        if self.restart {
            desk.release().await
        } else {
            desk.reset().await
        }
        desk.arguments.group = self.group.or(desk.arguments.group.take());
        desk.arguments.base_url = base_url.or(desk.arguments.base_url.take());
        Ok(Answer::of(json!({ "reset": true })))
    }
}

impl Tool for Vocabulary {
    const NAME: &'static str = "vocabulary";
    const ONLY_READS: bool = true;

    async fn call(self, server: &mut Server, _: Task) -> Answered {
        Ok(Answer::default().with_prose("vocabulary", vocabulary(server.desk.refresh().await?, self.search.as_deref())))
    }
}

impl Tool for Manual {
    const NAME: &'static str = "manual";
    const ONLY_READS: bool = true;

    async fn call(self, _: &mut Server, _: Task) -> Answered {
        let text = match self.topic {
            Some(topic) => manual::find(&topic).map_err(|problem| vec![*problem])?.text.to_owned(),
            None => manual::contents(),
        };
        Ok(Answer::default().with_prose("text", text))
    }
}
