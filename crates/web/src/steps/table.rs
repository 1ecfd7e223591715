//! The web steps that every driver has: for each, its words, its help, and the command that it stands for.

use candor_core::timing::StepClass;

use super::command::{Click, Command, Condition, ScrollTo, Slots, Source, State};
use crate::driver::{Button, Navigation, WindowSize, ability};

pub struct Section {
    pub name: &'static str,
    pub class: StepClass,
    /// The ability that the adapter must have.
    pub needs: Option<&'static str>,
    pub rows: &'static [Row],
}

/// Pattern and example both leave out the subject that they begin with.
pub struct Row {
    pub pattern: &'static str,
    pub verb: &'static str,
    pub help: &'static str,
    pub example: &'static str,
    pub command: for<'a> fn(&mut Slots<'a>) -> Option<Command<'a>>,
}

pub const SECTIONS: &[Section] = &[
    Section { name: "Go", class: StepClass::Navigation, needs: None, rows: GO },
    Section { name: "Act", class: StepClass::Action, needs: None, rows: ACT },
    Section { name: "See", class: StepClass::Assertion, needs: None, rows: SEE },
    Section { name: "Absent", class: StepClass::Assertion, needs: Some(ability::SETTLING), rows: ABSENT },
    Section { name: "Wait", class: StepClass::Assertion, needs: None, rows: WAIT },
    Section { name: "Bind", class: StepClass::Assertion, needs: None, rows: BIND },
];

#[rustfmt::skip]
const GO: &[Row] = &[
    Row { pattern: "opens the browser to {location}", verb: "open",
        help: "Opens an address, and waits until the page has loaded and started.",
        example: "opens the browser to '/login'",
        command: |slots| Some(Command::Open(slots.text()?)) },
    Row { pattern: "goes back", verb: "go",
        help: "Goes one entry back in the history.",
        example: "goes back",
        command: |_| Some(Command::Go(Navigation::Back)) },
    Row { pattern: "goes forward", verb: "go",
        help: "Goes one entry forward in the history.",
        example: "goes forward",
        command: |_| Some(Command::Go(Navigation::Forward)) },
    Row { pattern: "refreshes the page", verb: "refresh",
        help: "Loads the page again.",
        example: "refreshes the page",
        command: |_| Some(Command::Go(Navigation::Reload)) },
    Row { pattern: "resizes the window to {int}x{int}", verb: "resize",
        help: "Sets the viewport's width and height, in CSS pixels.",
        example: "resizes the window to 800x600",
        command: |slots| Some(Command::Resize(WindowSize::Exactly { width: pixels(slots)?, height: pixels(slots)? })) },
    Row { pattern: "maximizes the window", verb: "resize",
        help: "Makes the viewport as large as the screen.",
        example: "maximizes the window",
        command: |_| Some(Command::Resize(WindowSize::Maximized)) },
];

#[rustfmt::skip]
const ACT: &[Row] = &[
    Row { pattern: "clicks {element}", verb: "click",
        help: "Clicks once the element is visible, enabled, still and uncovered.",
        example: "clicks the 'Save' button",
        command: |slots| Some(Command::Click(slots.element()?, Click::PLAIN)) },
    Row { pattern: "clicks {element} holding {key}", verb: "click",
        help: "Clicks while keys are held down.",
        example: "clicks the 'Inbox' link holding Shift",
        command: |slots| Some(Command::Click(slots.element()?, Click { holding: Some(slots.text()?), ..Click::PLAIN })) },
    Row { pattern: "double-clicks {element}", verb: "double-click",
        help: "Clicks twice in quick succession.",
        example: "double-clicks the 'Title' heading",
        command: |slots| Some(Command::Click(slots.element()?, Click { times: 2, ..Click::PLAIN })) },
    Row { pattern: "right-clicks {element}", verb: "right-click",
        help: "Clicks with the secondary button.",
        example: "right-clicks the row containing 'report.pdf'",
        command: |slots| Some(Command::Click(slots.element()?, Click { button: Button::Right, ..Click::PLAIN })) },
    Row { pattern: "hovers over {element}", verb: "hover",
        help: "Moves the pointer onto the element.",
        example: "hovers over the 'Account' button",
        command: |slots| Some(Command::Hover(slots.element()?)) },
    Row { pattern: "moves to {element}", verb: "move",
        help: "The same as hovering.",
        example: "moves to the 'Account' button",
        command: |slots| Some(Command::Hover(slots.element()?)) },
    Row { pattern: "fills {element} with {value}", verb: "fill",
        help: "Replaces what a field holds. On a wrapper, fills its only field.",
        example: "fills the 'Email' field with 'alice@example.com'",
        command: |slots| Some(Command::Fill(slots.element()?, slots.text()?)) },
    Row { pattern: "types {value}", verb: "type",
        help: "Types key by key into whatever has the focus.",
        example: "types 'hello'",
        command: |slots| Some(Command::Type(slots.text()?)) },
    Row { pattern: "clears {element}", verb: "clear",
        help: "Empties a field.",
        example: "clears the 'Search' field",
        command: |slots| Some(Command::Fill(slots.element()?, "")) },
    Row { pattern: "selects {value} from {element}", verb: "select",
        help: "Chooses an option by label, or else by value, in a select, combobox or listbox.",
        example: "selects 'France' from the 'Country' field",
        command: |slots| Some(Command::Select(slots.text()?, slots.element()?)) },
    Row { pattern: "checks {element}", verb: "check",
        help: "Clicks a checkbox, radio or switch unless it is checked, and sees that it then is.",
        example: "checks the 'Remember me' checkbox",
        command: |slots| Some(Command::Set(slots.element()?, State::Checked)) },
    Row { pattern: "unchecks {element}", verb: "uncheck",
        help: "Clicks a checkbox or switch unless it is unchecked, and sees that it then is.",
        example: "unchecks the 'Remember me' checkbox",
        command: |slots| Some(Command::Set(slots.element()?, State::Unchecked)) },
    Row { pattern: "presses {key}", verb: "press",
        help: "Presses a key, or a chord such as Control+A.",
        example: "presses Enter",
        command: |slots| Some(Command::Press(slots.text()?)) },
    Row { pattern: "scrolls to {element}", verb: "scroll",
        help: "Scrolls the element into the middle of the view.",
        example: "scrolls to the 'Pricing' heading",
        command: |slots| Some(Command::Scroll(ScrollTo::Element(slots.element()?))) },
    Row { pattern: "scrolls to the top", verb: "scroll",
        help: "Scrolls the page, or else its largest pane, to the top.",
        example: "scrolls to the top",
        command: |_| Some(Command::Scroll(ScrollTo::Edge("top"))) },
    Row { pattern: "scrolls to the bottom", verb: "scroll",
        help: "Scrolls the page, or else its largest pane, to the bottom.",
        example: "scrolls to the bottom",
        command: |_| Some(Command::Scroll(ScrollTo::Edge("bottom"))) },
];

#[rustfmt::skip]
const SEE: &[Row] = &[
    Row { pattern: "should see {value}", verb: "see",
        help: "The page's visible text contains this.",
        example: "should see 'Welcome back'",
        command: |slots| Some(Command::See(text(slots)?)) },
    Row { pattern: "should see {element}", verb: "see",
        help: "A match is visible.",
        example: "should see the 'Save' button",
        command: |slots| Some(Command::See(visible(slots)?)) },
    Row { pattern: "should see {element} with text {value}", verb: "see",
        help: "A match's visible text contains this.",
        example: "should see the alert with text 'Saved'",
        command: |slots| Some(Command::See(has_text(slots, false)?)) },
    Row { pattern: "should see {element} with exact text {value}", verb: "see",
        help: "A match's visible text is this and no more.",
        example: "should see the status with exact text '3 left'",
        command: |slots| Some(Command::See(has_text(slots, true)?)) },
    Row { pattern: "should see {element} with value {value}", verb: "see",
        help: "A field holds exactly this. A select also answers to its option's label.",
        example: "should see the 'Email' field with value 'alice@example.com'",
        command: |slots| Some(Command::See(Condition::HasValue { element: slots.element()?, value: slots.text()? })) },
    Row { pattern: "should see {element} with attribute {value} equal to {value}", verb: "see",
        help: "A match has this attribute with exactly this value.",
        example: "should see the 'Docs' link with attribute 'href' equal to '/docs'",
        command: |slots| Some(Command::See(Condition::HasAttribute { element: slots.element()?, name: slots.text()?, value: slots.text()? })) },
    Row { pattern: "should see {element} enabled", verb: "see",
        help: "A match is not disabled.",
        example: "should see the 'Pay' button enabled",
        command: |slots| Some(Command::See(is(slots, State::Enabled)?)) },
    Row { pattern: "should see {element} disabled", verb: "see",
        help: "A match is disabled, natively or by aria-disabled.",
        example: "should see the 'Pay' button disabled",
        command: |slots| Some(Command::See(is(slots, State::Disabled)?)) },
    Row { pattern: "should see {element} checked", verb: "see",
        help: "A checkbox, radio or switch is on.",
        example: "should see the 'Terms' checkbox checked",
        command: |slots| Some(Command::See(is(slots, State::Checked)?)) },
    Row { pattern: "should see {element} unchecked", verb: "see",
        help: "A checkbox, radio or switch is off.",
        example: "should see the 'Terms' checkbox unchecked",
        command: |slots| Some(Command::See(is(slots, State::Unchecked)?)) },
    Row { pattern: "should see {element} focused", verb: "see",
        help: "A match has the focus, or holds what has it.",
        example: "should see the 'Search' field focused",
        command: |slots| Some(Command::See(is(slots, State::Focused)?)) },
    Row { pattern: "should see {int} {element} element(s)", verb: "see",
        help: "Exactly this many matches are visible. A count of 0 is judged as 'should not see' is.",
        example: "should see 3 {css \".item\"} elements",
        command: count },
    Row { pattern: "should see the title {value}", verb: "see",
        help: "The document's title is this.",
        example: "should see the title 'Basket'",
        command: |slots| Some(Command::See(Condition::Title { title: slots.text()? })) },
    Row { pattern: "should be on {location}", verb: "be",
        help: "The address has this path and fragment.",
        example: "should be on '/basket'",
        command: |slots| Some(Command::See(on(slots, false)?)) },
    Row { pattern: "should be on exactly {value}", verb: "be",
        help: "The whole address is this, query included.",
        example: "should be on exactly '/search?q=tea'",
        command: |slots| Some(Command::See(on(slots, true)?)) },
    Row { pattern: "should be on a page matching {regex}", verb: "be",
        help: "The whole address has a match.",
        example: "should be on a page matching /orders.\\d+/",
        command: |slots| Some(Command::See(Condition::OnMatching { regex: slots.regex()? })) },
];

#[rustfmt::skip]
const ABSENT: &[Row] = &[
    Row { pattern: "should not see {value}", verb: "see",
        help: "Once the last action has settled the text is not visible, and it did not appear meanwhile.",
        example: "should not see 'Error'",
        command: |slots| Some(Command::Absent(text(slots)?)) },
    Row { pattern: "should not see {element}", verb: "see",
        help: "Once the last action has settled no match is visible, and none appeared meanwhile.",
        example: "should not see the dialog",
        command: |slots| Some(Command::Absent(visible(slots)?)) },
    Row { pattern: "should not be on {location}", verb: "be",
        help: "Once the last action has settled the address has another path or fragment.",
        example: "should not be on '/login'",
        command: |slots| Some(Command::Absent(on(slots, false)?)) },
    Row { pattern: "should not see {value} for {duration}", verb: "see",
        help: "The text is absent, and stays so for this long.",
        example: "should not see 'Error' for 2 seconds",
        command: |slots| Some(Command::StaysAbsent(text(slots)?, slots.duration()?)) },
    Row { pattern: "should not see {element} for {duration}", verb: "see",
        help: "No match is visible, and none appears for this long.",
        example: "should not see the alert for 2 seconds",
        command: |slots| Some(Command::StaysAbsent(visible(slots)?, slots.duration()?)) },
    Row { pattern: "should not be on {location} for {duration}", verb: "be",
        help: "The page is elsewhere, and does not go there for this long.",
        example: "should not be on '/login' for 2 seconds",
        command: |slots| Some(Command::StaysAbsent(on(slots, false)?, slots.duration()?)) },
    Row { pattern: "waits for {element} to disappear", verb: "wait",
        help: "Waits until no match is visible.",
        example: "waits for the progressbar to disappear",
        command: |slots| Some(Command::Gone(visible(slots)?)) },
    Row { pattern: "waits for {value} to disappear", verb: "wait",
        help: "Waits until the text is not visible.",
        example: "waits for 'Saving' to disappear",
        command: |slots| Some(Command::Gone(text(slots)?)) },
];

#[rustfmt::skip]
const WAIT: &[Row] = &[
    Row { pattern: "waits for {element}", verb: "wait",
        help: "Waits until a match is visible.",
        example: "waits for the dialog",
        command: |slots| Some(Command::See(visible(slots)?)) },
    Row { pattern: "waits for {value}", verb: "wait",
        help: "Waits until the text is visible.",
        example: "waits for 'Ready'",
        command: |slots| Some(Command::See(text(slots)?)) },
    Row { pattern: "waits for {element} to show {value}", verb: "wait",
        help: "Waits until a match's visible text contains this.",
        example: "waits for the status to show 'Done'",
        command: |slots| Some(Command::See(has_text(slots, false)?)) },
    Row { pattern: "waits for {int} {element}( elements)", verb: "wait",
        help: "Waits until exactly this many matches are visible.",
        example: "waits for 3 {css \".item\"}",
        command: count },
    Row { pattern: "waits {duration}", verb: "wait",
        help: "Does nothing for this long. Waiting for something is faster and safer.",
        example: "waits 2 seconds",
        command: |slots| Some(Command::Pause(slots.duration()?)) },
];

#[rustfmt::skip]
const BIND: &[Row] = &[
    Row { pattern: "captures {element} matching {regex}", verb: "capture",
        help: "Binds the named groups of a match in the element's text, or in a field's value.",
        example: "captures the status matching /Order (?<id>\\d+)/",
        command: |slots| Some(Command::Capture(Source::Text { element: slots.element()? }, slots.regex()?)) },
    Row { pattern: "captures attribute {value} of {element} matching {regex}", verb: "capture",
        help: "Binds the named groups of a match in an attribute.",
        example: "captures attribute 'href' of the 'Receipt' link matching /(?<id>\\d+)$/",
        command: |slots| Some(Command::Capture(Source::Attribute { name: slots.text()?, element: slots.element()? }, slots.regex()?)) },
    Row { pattern: "captures the address matching {regex}", verb: "capture",
        help: "Binds the named groups of a match in the page's address.",
        example: "captures the address matching /order=(?<id>\\d+)/",
        command: |slots| Some(Command::Capture(Source::Address, slots.regex()?)) },
];

fn text<'a>(slots: &mut Slots<'a>) -> Option<Condition<'a>> {
    Some(Condition::Text { text: slots.text()? })
}

fn visible<'a>(slots: &mut Slots<'a>) -> Option<Condition<'a>> {
    Some(Condition::Visible { element: slots.element()? })
}

fn has_text<'a>(slots: &mut Slots<'a>, exact: bool) -> Option<Condition<'a>> {
    Some(Condition::HasText { element: slots.element()?, text: slots.text()?, exact })
}

fn is<'a>(slots: &mut Slots<'a>, state: State) -> Option<Condition<'a>> {
    Some(Condition::Is { element: slots.element()?, state })
}

fn on<'a>(slots: &mut Slots<'a>, exact: bool) -> Option<Condition<'a>> {
    Some(Condition::On { location: slots.text()?, exact })
}

fn count<'a>(slots: &mut Slots<'a>) -> Option<Command<'a>> {
    Some(match (slots.int()?, slots.element()?) {
        (0, element) => Command::Absent(Condition::Visible { element }),
        (count, element) => Command::See(Condition::Count { count, element }),
    })
}

/// A number out of range becomes 0, which resizing refuses.
fn pixels(slots: &mut Slots<'_>) -> Option<u32> {
    Some(slots.int()?.try_into().unwrap_or(0))
}
