//! The built-in web steps, as methods.

use std::fmt::Display;

use super::{Ctx, Result};

/// Matches the whole of a text, as the binding [`READ`].
const EVERYTHING: &str = r"/^(?<lastRead>[\s\S]*)$/";
const READ: &str = "lastRead";

/// One subject's browser. Each method runs a built-in step, so it waits and fails exactly as that step does.
///
/// An element is given as a step would write it, such as `"the 'Save' button"` or `"Login.submit"`, or is a
/// [`Locator`](crate::Locator) that the step was given. Put text from elsewhere into one with [`quote`].
#[derive(Clone)]
pub struct Web {
    ctx: Ctx,
    subject: Option<String>,
}

/// Text as a value in a step, where it is taken literally.
pub fn quote(text: impl Display) -> String {
    format!("\"{}\"", text.to_string().replace('\\', r"\\").replace('"', "\\\""))
}

impl Ctx {
    /// The browser of this step's subject. The step must be declared with `interface("web")`.
    pub fn web(&self) -> Web {
        Web { ctx: self.clone(), subject: self.step().and_then(|step| step.bound.subject.clone()) }
    }

    /// The browser of another subject of the scenario.
    pub fn web_of(&self, subject: &str) -> Web {
        Web { ctx: self.clone(), subject: Some(subject.to_owned()) }
    }
}

impl Web {
    pub async fn open(&self, address: impl Display) -> Result {
        self.run(format!("opens the browser to {}", quote(address))).await
    }

    pub async fn click(&self, element: impl Display) -> Result {
        self.run(format!("clicks {element}")).await
    }

    pub async fn fill(&self, element: impl Display, text: impl Display) -> Result {
        self.run(format!("fills {element} with {}", quote(text))).await
    }

    pub async fn select(&self, element: impl Display, option: impl Display) -> Result {
        self.run(format!("selects {} from {element}", quote(option))).await
    }

    pub async fn check(&self, element: impl Display) -> Result {
        self.run(format!("checks {element}")).await
    }

    /// A key, or a chord such as `Control+A`.
    pub async fn press(&self, key: &str) -> Result {
        self.run(format!("presses {key}")).await
    }

    pub async fn see(&self, element: impl Display) -> Result {
        self.run(format!("should see {element}")).await
    }

    pub async fn see_text(&self, text: impl Display) -> Result {
        self.see(quote(text)).await
    }

    pub async fn not_see(&self, element: impl Display) -> Result {
        self.run(format!("should not see {element}")).await
    }

    /// The element's text, or a field's value.
    pub async fn text(&self, element: impl Display) -> Result<String> {
        self.read(element).await
    }

    pub async fn attribute(&self, element: impl Display, name: &str) -> Result<String> {
        self.read(format!("attribute {} of {element}", quote(name))).await
    }

    pub async fn url(&self) -> Result<String> {
        self.read("the address").await
    }

    /// What the app has exposed at a path such as `model.items[0]`.
    pub async fn state<T: serde::de::DeserializeOwned>(&self, path: &str) -> Result<T> {
        Ok(serde_json::from_str(&self.read(format!("the JSON of state {path}")).await?)?)
    }

    /// Any web step without its subject, such as `"goes back"`.
    pub async fn run(&self, words: impl Display) -> Result {
        let need = self.ctx.step().and_then(|step| step.bound.need.as_ref());
        let interface = need.map(|need| &need.interface).filter(|it| it.interface_type == candor_web::INTERFACE_TYPE);
        let interface = interface.map(|it| format!("[{}] ", it.name)).unwrap_or_default();
        let subject = self.subject.as_deref().ok_or_else(|| {
            crate::Fault::wrong("this code has no subject, and so no browser")
                .remedy("Give the step a `{subject}` and `interface(\"web\")`, or use `web_of`.")
        })?;
        self.ctx.run(format!("{interface}{subject} {words}")).await
    }

    async fn read(&self, what: impl Display) -> Result<String> {
        self.run(format!("captures {what} matching {EVERYTHING}")).await?;
        self.ctx.binding(READ)
    }
}
