use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct SubjectConfig {
    /// The actors of this type. Without any, the type itself is the one actor.
    pub instances: Vec<String>,
    /// The costume in which its browser starts, made with `candor costume init`.
    pub wears: Option<String>,
    /// The call of a macro that signs it in, once per group, with `{who}` for the actor. A costume that exists comes first.
    pub signs_in_with: Option<String>,
}

/// A page, or a part of one, with names for what is in it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct IntentConfig {
    /// The address that the intent's name stands for.
    pub location: Option<String>,
    /// The element that holds an instance.
    pub root: Option<LocatorConfig>,
    pub elements: IndexMap<String, LocatorConfig>,
    /// Instances of other intents, or of this one, nested in it.
    pub collections: IndexMap<String, CollectionConfig>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct LocatorConfig {
    pub css: Option<String>,
    pub id: Option<String>,
    pub xpath: Option<String>,
    pub text: Option<String>,
    pub label: Option<String>,
    pub placeholder: Option<String>,
    pub testid: Option<String>,
    /// Finds the element or, beside another key, is verified on what that finds.
    pub role: Option<String>,
    /// The accessible name that goes with `role`.
    pub name: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct CollectionConfig {
    pub intent: String,
    /// Finds the instances, in place of their intent's `root`.
    pub locator: Option<LocatorConfig>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct MacroConfig {
    /// The text that calls it, with a `{name}` for each parameter.
    pub step: String,
    pub steps: Vec<String>,
}
