//! Entries from a person, through a line editor.

use std::{
    path::Path,
    sync::{Arc, Mutex, atomic::AtomicBool},
};

use candor_core::diagnostic::Diagnostic;
use candor_report::ConsoleOptions;
use candor_sys::lock;
use reedline::{
    ColumnarMenu, Completer, CompletionResult, DefaultPrompt, DefaultPromptSegment, Emacs, KeyCode, KeyModifiers,
    MenuBuilder, Reedline, ReedlineEvent, ReedlineMenu, Signal, SimpleMatchHighlighter, Span, Suggestion,
    ValidationResult, Validator, default_emacs_keybindings,
};
use tokio::sync::{mpsc, oneshot};

use super::{Input, complete::Words, history::Kept};
use crate::{live::is_in_doc_string, output::print_diagnostics};

const MENU: &str = "completions";

/// Ends a step's line to say that a table or doc string follows.
const MORE: char = '\\';

struct Completions {
    inputs: mpsc::Sender<Input>,
    /// The page is asked once for each entry, and only if Tab is pressed.
    words: Arc<Mutex<Option<Words>>>,
}

struct Continuation;

/// Returns when the person or `leave` says so.
pub fn read(root: &Path, inputs: mpsc::Sender<Input>, leave: Arc<AtomicBool>) -> Option<()> {
    let (mut kept, words) = (Kept::open(root), Arc::default());
    let mut keys = default_emacs_keybindings();
    let complete = vec![ReedlineEvent::Menu(MENU.to_owned()), ReedlineEvent::MenuNext];
    keys.add_binding(KeyModifiers::NONE, KeyCode::Tab, ReedlineEvent::UntilFound(complete));
    let mut editor = Reedline::create()
        .with_history(kept.recall())
        .with_completer(Box::new(Completions { inputs: inputs.clone(), words: Arc::clone(&words) }))
        .with_menu(ReedlineMenu::EngineCompleter(Box::new(ColumnarMenu::default().with_name(MENU))))
        .with_quick_completions(true)
        .with_partial_completions(true)
        .with_validator(Box::new(Continuation))
        .with_highlighter(Box::new(SimpleMatchHighlighter::default()))
        .with_edit_mode(Box::new(Emacs::new(keys)))
        .with_ansi_colors(ConsoleOptions::detect(false, false).colour)
        .with_break_signal(leave)
        .use_bracketed_paste(true);
    let prompt = DefaultPrompt::new(DefaultPromptSegment::Basic("candor".to_owned()), DefaultPromptSegment::Empty);
    loop {
        let typed = match editor.read_line(&prompt) {
            Ok(Signal::Success(typed)) if !typed.trim().is_empty() => typed,
            Ok(Signal::Success(_) | Signal::CtrlC(_)) => continue,
            Ok(_) => return None,
            Err(error) => {
                let problem = Diagnostic::error("no-terminal", format!("cannot read from the terminal: {error}"));
                print_diagnostics(&[problem.suggesting("pipe the steps in instead: cat | candor repl".to_owned())]);
                return None;
            }
        };
        let (done, answer) = oneshot::channel();
        inputs.blocking_send(Input::Entry(Ok(without_mark(&typed)), done)).ok()?;
        kept.add(&typed, &*answer.blocking_recv().ok()?);
        *lock(&words) = None;
    }
}

fn without_mark(typed: &str) -> String {
    match typed.split_once('\n') {
        Some((first, rest)) => format!("{}\n{rest}", first.strip_suffix(MORE).unwrap_or(first)),
        None => typed.to_owned(),
    }
}

impl Validator for Continuation {
    /// An empty line ends a table.
    fn validate(&self, typed: &str) -> ValidationResult {
        let last = typed.rsplit('\n').next().unwrap_or_default();
        let is_open =
            is_in_doc_string(typed) || last.trim_start().starts_with('|') || (last == typed && last.ends_with(MORE));
        if is_open { ValidationResult::Incomplete } else { ValidationResult::Complete }
    }
}

impl Completer for Completions {
    fn complete(&mut self, line: &str, position: usize) -> CompletionResult {
        let mut words = lock(&self.words);
        let words = words.get_or_insert_with(|| {
            let (ask, answer) = oneshot::channel();
            let _ = self.inputs.blocking_send(Input::Complete(ask));
            answer.blocking_recv().unwrap_or_default()
        });
        let typed = &line[..position];
        let suggestions = words.complete(typed).into_iter().map(|(start, text)| Suggestion {
            value: format!("{}{text}", &typed[..start]),
            display_override: Some(text.trim().to_owned()),
            span: Span::new(0, position),
            ..Suggestion::default()
        });
        CompletionResult::fresh(suggestions.collect::<Vec<_>>())
    }
}
