//! The steps that need more of a driver than a page, each under the ability that it needs.

use candor_core::timing::StepClass::{self, Action, Assertion, Navigation};

use super::{
    command::Command,
    table::{Row, Section},
};
use crate::driver::ability;

pub const SECTIONS: &[Section] = &[
    context(ability::FRAMES, Navigation, FRAMES),
    context(ability::WINDOWS, Navigation, WINDOWS),
    context(ability::DIALOGS, Assertion, DIALOGS_SEEN),
    context(ability::DIALOGS, Action, DIALOGS_ANSWERED),
    context(ability::DRAGS, Action, DRAGS),
    context(ability::UPLOADS, Action, UPLOADS),
    context(ability::DOWNLOADS, Assertion, DOWNLOADS),
    context(ability::COOKIES, Assertion, COOKIES),
    context(ability::SCREENSHOTS, Action, SCREENSHOTS),
    Section { name: "Network", class: Action, needs: Some(ability::STUBS), rows: STUBS },
    Section { name: "Network", class: Assertion, needs: Some(ability::REQUESTS), rows: REQUESTS },
];

const fn context(ability: &'static str, class: StepClass, rows: &'static [Row]) -> Section {
    Section { name: "Context", class, needs: Some(ability), rows }
}

#[rustfmt::skip]
const FRAMES: &[Row] = &[
    Row { pattern: "switches to frame {element}", verb: "switch",
        help: "Later steps look inside this frame of the current one, once it has loaded.",
        example: "switches to frame {css \"#payment\"}",
        command: |slots| Some(Command::EnterFrame(slots.element()?)) },
    Row { pattern: "switches to the main frame", verb: "switch",
        help: "Leaves all frames.",
        example: "switches to the main frame",
        command: |_| Some(Command::LeaveFrames) },
];

#[rustfmt::skip]
const WINDOWS: &[Row] = &[
    Row { pattern: "switches to the next window", verb: "switch",
        help: "Waits for another window or tab, and goes to the one opened after this one, or else to the first.",
        example: "switches to the next window",
        command: |_| Some(Command::NextWindow) },
    Row { pattern: "closes the window", verb: "close",
        help: "Closes this window, and goes to the one opened before it.",
        example: "closes the window",
        command: |_| Some(Command::CloseWindow) },
];

#[rustfmt::skip]
const DIALOGS_SEEN: &[Row] = &[
    Row { pattern: "should see an alert", verb: "see",
        help: "The browser shows an alert, confirm, prompt or leave-page dialog.",
        example: "should see an alert",
        command: |_| Some(Command::SeeDialog(None)) },
    Row { pattern: "should see an alert with {value}", verb: "see",
        help: "That dialog's message contains this.",
        example: "should see an alert with 'Are you sure?'",
        command: |slots| Some(Command::SeeDialog(Some(slots.text()?))) },
];

#[rustfmt::skip]
const DIALOGS_ANSWERED: &[Row] = &[
    Row { pattern: "accepts the alert", verb: "accept",
        help: "Waits for a dialog, and presses OK or Leave.",
        example: "accepts the alert",
        command: |_| Some(Command::AcceptDialog(None)) },
    Row { pattern: "accepts the alert with {value}", verb: "accept",
        help: "Waits for a prompt, and answers it.",
        example: "accepts the alert with 'Holiday photos'",
        command: |slots| Some(Command::AcceptDialog(Some(slots.text()?))) },
    Row { pattern: "dismisses the alert", verb: "dismiss",
        help: "Waits for a dialog, and presses Cancel or Stay.",
        example: "dismisses the alert",
        command: |_| Some(Command::DismissDialog) },
];

#[rustfmt::skip]
const DRAGS: &[Row] = &[
    Row { pattern: "drags {element} to {element}", verb: "drag",
        help: "Drags from the middle of one to the middle of the other, with pointer events or HTML drag and drop.",
        example: "drags the listitem containing 'Tea' to the 'Done' list",
        command: |slots| Some(Command::Drag(slots.element()?, slots.element()?)) },
];

#[rustfmt::skip]
const UPLOADS: &[Row] = &[
    Row { pattern: "uploads {value} to {element}", verb: "upload",
        help: "Gives a file of the project to a file input, or to the chooser that a click on the element opens.",
        example: "uploads 'fixtures/cv.pdf' to the 'CV' field",
        command: |slots| Some(Command::Upload(slots.text()?, slots.element()?)) },
];

#[rustfmt::skip]
const DOWNLOADS: &[Row] = &[
    Row { pattern: "should have downloaded {value}", verb: "have",
        help: "A download of this name has finished during the scenario. The file is kept with the results.",
        example: "should have downloaded 'report.csv'",
        command: |slots| Some(Command::Downloaded(slots.text()?)) },
];

#[rustfmt::skip]
const COOKIES: &[Row] = &[
    Row { pattern: "should have the cookie {value}", verb: "have",
        help: "The page has a cookie of this name, HttpOnly or not.",
        example: "should have the cookie 'session'",
        command: |slots| Some(Command::Cookie(slots.text()?, None)) },
    Row { pattern: "should have the cookie {value} with value {value}", verb: "have",
        help: "That cookie holds exactly this.",
        example: "should have the cookie 'theme' with value 'dark'",
        command: |slots| Some(Command::Cookie(slots.text()?, Some(slots.text()?))) },
    Row { pattern: "should not have the cookie {value}", verb: "have",
        help: "Once the last action has settled the page has no cookie of this name.",
        example: "should not have the cookie 'session'",
        command: |slots| Some(Command::NoCookie(slots.text()?)) },
];

#[rustfmt::skip]
const SCREENSHOTS: &[Row] = &[
    Row { pattern: "takes a screenshot {value}", verb: "take",
        help: "Keeps a picture of the window with the results, under this name.",
        example: "takes a screenshot 'empty basket'",
        command: |slots| Some(Command::Screenshot(slots.text()?)) },
];

#[rustfmt::skip]
const STUBS: &[Row] = &[
    Row { pattern: "stubs {method} {value} with status {int}", verb: "stub",
        help: "Answers such requests in place of the server. A doc string is the body.",
        example: "stubs GET '/api/items' with status 500",
        command: |slots| Some(Command::Stub(slots.text()?, slots.text()?, slots.int()?)) },
    Row { pattern: "blocks requests to {value}", verb: "block",
        help: "Such requests fail as if the network were down.",
        example: "blocks requests to 'https://ads.example.com/*'",
        command: |slots| Some(Command::Block(slots.text()?)) },
];

#[rustfmt::skip]
const REQUESTS: &[Row] = &[
    Row { pattern: "should have requested {method} {value}", verb: "have",
        help: "The subject's browser has made such a request during the scenario.",
        example: "should have requested POST '/api/orders'",
        command: |slots| Some(Command::Requested(slots.text()?, slots.text()?, None)) },
    Row { pattern: "should have requested {method} {value} with status {int}", verb: "have",
        help: "Such a request has been answered with this status.",
        example: "should have requested DELETE '/api/orders/*' with status 204",
        command: |slots| Some(Command::Requested(slots.text()?, slots.text()?, Some(slots.int()?))) },
];
