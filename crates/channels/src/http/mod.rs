//! The HTTP steps. Each subject has its own cookies, headers and last response.

mod caller;
mod check;
pub mod request;

use std::sync::Arc;

use candor_core::{
    declaration::{AdapterDeclaration, OptionRules},
    registry::Registry,
    timing::StepClass::{Action, Assertion, Navigation},
};

use self::{
    caller::{Caller, Command, Http, Options},
    check::{Check, Part},
};
use crate::table::{self, Row, Session};

pub fn register(registry: &mut Registry) {
    table::register(registry, ROWS, |row| row.pattern.ends_with("request to {location}"));
    let declaration = AdapterDeclaration {
        name: "http".into(),
        interface_type: Caller::TYPE.into(),
        options: Some(OptionRules::of::<Options>()),
        ..Default::default()
    };
    registry.add_adapter(declaration, Arc::new(Http));
}

#[rustfmt::skip]
const ROWS: &[Row<Caller>] = &[
    Row { pattern: "sends a(n) {method} request to {location}", verb: "send", class: Navigation,
        help: "Sends one request. A doc string is its body; a table of names and values is a form.",
        example: "sends a POST request to '/api/orders'",
        command: |slots| Some(Command::Send(slots.text()?, slots.text()?)) },
    Row { pattern: "sends a(n) {method} request to {location} with body {value}", verb: "send", class: Navigation,
        help: "The same, with a short body on the line.",
        example: r#"sends a PUT request to '/api/orders/7' with body '{"paid": true}'"#,
        command: |slots| Some(Command::Send(slots.text()?, slots.text()?)) },
    Row { pattern: "sets the header {value} to {value}", verb: "set", class: Action,
        help: "Adds a header to the subject's later requests.",
        example: "sets the header 'Accept-Language' to 'fr'",
        command: |slots| Some(Command::SetHeader(slots.text()?, slots.text()?)) },
    Row { pattern: "should get status {int}", verb: "get", class: Assertion,
        help: "Checks the status of the subject's last response.",
        example: "should get status 201",
        command: |slots| Some(Command::Check(Check::Status(slots.int()?))) },
    Row { pattern: "should get the header {value} containing {value}", verb: "get", class: Assertion,
        help: "Checks a header of the last response.",
        example: "should get the header 'Content-Type' containing 'json'",
        command: |slots| Some(Command::Check(Check::Contains(Part::Header(slots.text()?), slots.text()?))) },
    Row { pattern: "should get a body containing {value}", verb: "get", class: Assertion,
        help: "Checks the text of the last response.",
        example: "should get a body containing 'Thank you'",
        command: |slots| Some(Command::Check(Check::Contains(Part::Body, slots.text()?))) },
    Row { pattern: "should get JSON {value} equal to {value}", verb: "get", class: Assertion,
        help: "Compares what a JSONPath finds with a text, or with a JSON value.",
        example: "should get JSON 'items[0].name' equal to 'Dark rye'",
        command: |slots| Some(Command::Check(Check::JsonEquals(slots.text()?, slots.text()?))) },
    Row { pattern: "should get JSON {value} with {int} item(s)", verb: "get", class: Assertion,
        help: "Checks the length of an array.",
        example: "should get JSON 'items' with 3 items",
        command: |slots| Some(Command::Check(Check::JsonLength(slots.text()?, slots.int()?))) },
    Row { pattern: "should not get JSON {value}", verb: "get", class: Assertion,
        help: "Checks that the response is JSON, and that the path finds nothing in it.",
        example: "should not get JSON 'user.password'",
        command: |slots| Some(Command::Check(Check::JsonAbsent(slots.text()?))) },
    Row { pattern: "captures JSON {value} matching {regex}", verb: "capture", class: Assertion,
        help: "Binds the named groups from what a JSONPath finds.",
        example: "captures JSON 'id' matching /(?<order>.+)/",
        command: |slots| Some(Command::Check(Check::Matches(Part::Json(slots.text()?), slots.regex()?))) },
    Row { pattern: "captures the header {value} matching {regex}", verb: "capture", class: Assertion,
        help: "Binds the named groups from a header.",
        example: r"captures the header 'Location' matching /orders\/(?<order>\d+)/",
        command: |slots| Some(Command::Check(Check::Matches(Part::Header(slots.text()?), slots.regex()?))) },
    Row { pattern: "captures the response status matching {regex}", verb: "capture", class: Assertion,
        help: "Binds the named groups from the status, or checks it against several.",
        example: r"captures the response status matching /^2\d\d$/",
        command: |slots| Some(Command::Check(Check::Matches(Part::Status, slots.regex()?))) },
    Row { pattern: "captures the body matching {regex}", verb: "capture", class: Assertion,
        help: "Binds the named groups from the text of the response.",
        example: r#"captures the body matching /name="csrf" value="(?<csrf>[^"]+)"/"#,
        command: |slots| Some(Command::Check(Check::Matches(Part::Body, slots.regex()?))) },
];
