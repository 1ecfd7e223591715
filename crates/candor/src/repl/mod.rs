//! The REPL's loop. A thread reads entries, from a terminal or a pipe, and waits while each is carried out.

mod complete;
mod entry;
mod history;
mod piped;
mod show;
mod terminal;

use std::{
    io::{self, IsTerminal},
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

use candor_core::{diagnostic::Diagnostic, secrets::Masker, verdict::Verdict};
use candor_engine::Halt;
use candor_report::harmless_lines;
use candor_sys::{Signal, Signals};
use serde_json::{Value, json};
use tokio::sync::{mpsc, oneshot};

use self::{complete::Words, entry::Reply};
use crate::{
    live::{Desk, Problems, heeding, verdict_of, verdict_of_teardown},
    output::{Output, print, print_diagnostics},
};

/// The editor looks for a break a few times a second, and must give the terminal back before the process ends.
const EDITOR_LEAVES: Duration = Duration::from_secs(2);

/// From the reading thread. The input has ended when the channel closes.
enum Input {
    /// The answer says that the next may come, and brings what keeps secrets out of the history.
    Entry(Result<String, String>, oneshot::Sender<Arc<Masker>>),
    Complete(oneshot::Sender<Words>),
}

struct Repl {
    desk: Desk,
    output: Output,
    is_interactive: bool,
    verdict: Verdict,
    /// For `--json`.
    entries: Vec<Value>,
}

/// Returns the exit code.
pub async fn serve(mut desk: Desk, output: Output, mut signals: Signals) -> u8 {
    let root = match desk.refresh().await {
        Ok(prepared) => prepared.project.root.clone(),
        Err(problems) => return output.refuse(&problems),
    };
    let is_interactive = !output.json && io::stdin().is_terminal() && io::stdout().is_terminal();
    let (sender, mut inputs) = mpsc::channel(1);
    let leave = Arc::new(AtomicBool::new(false));
    if is_interactive {
        print(
            "Type a step, such as: I open the browser to '/'\nTab completes, .help lists commands, and Ctrl-D ends.\n",
        );
        let leave = leave.clone();
        std::thread::spawn(move || terminal::read(&root, sender, leave));
    } else {
        std::thread::spawn(move || piped::read(&sender));
    }

    let mut repl = Repl { desk, output, is_interactive, verdict: Verdict::Passed, entries: Vec::new() };
    if let Some(signal) = repl.converse(&mut inputs, &mut signals).await {
        repl.verdict = verdict_of(signal);
    }
    leave.store(true, Ordering::Relaxed);
    let closing = async {
        if is_interactive {
            let _ = tokio::time::timeout(EDITOR_LEAVES, async { while inputs.recv().await.is_some() {} }).await;
        }
        repl.desk.release().await;
    };
    heeding(&mut signals, &Halt::default(), closing).await;
    let untold = repl.desk.take_untold();
    output.finish(repl.verdict.max(verdict_of_teardown(&untold)), &untold, "", json!({ "entries": repl.entries }))
}

impl Repl {
    /// Returns the signal that ended it, if one did.
    async fn converse(&mut self, inputs: &mut mpsc::Receiver<Input>, signals: &mut Signals) -> Option<Signal> {
        loop {
            let input = tokio::select! {
                input = inputs.recv() => input?,
                signal = signals.next() => return Some(signal),
            };
            let halt = Halt::default();
            let (goes_on, signal) = heeding(signals, &halt, self.handle(input, &halt)).await;
            // At a terminal, Ctrl-C is meant for the step.
            let signal = signal.filter(|&signal| !self.is_interactive || signal == Signal::Terminate);
            if signal.is_some() || !goes_on {
                return signal;
            }
        }
    }

    async fn handle(&mut self, input: Input, halt: &Halt) -> bool {
        let (entry, done) = match input {
            Input::Entry(entry, done) => (entry, done),
            Input::Complete(answer) => {
                let _ = answer.send(Words::of(&mut self.desk, halt).await);
                return true;
            }
        };
        let replied = match &entry {
            Ok(entry) => entry::carry_out(&mut self.desk, entry, halt).await,
            Err(cause) => Err(vec![Diagnostic::error("unreadable-line", cause)]),
        };
        let Some(replied) = replied.transpose() else { return false };
        self.tell(entry.as_deref().unwrap_or_default(), replied);
        done.send(self.desk.masker().clone()).is_ok()
    }

    fn tell(&mut self, entry: &str, replied: Result<Reply, Problems>) {
        let mut problems = self.desk.take_untold();
        let of_teardown = verdict_of_teardown(&problems);
        let masker = self.desk.masker();
        let reply = replied.unwrap_or_else(|own| {
            problems.extend(masker.mask(own));
            Reply { verdict: Verdict::Refused, ..Reply::text("") }
        });
        let text = masker.mask_text(&reply.text);
        let mut verdict = reply.verdict.max(of_teardown);
        if self.output.json {
            let mut fields = reply.fields.unwrap_or_else(|| [("text".to_owned(), json!(text))].into_iter().collect());
            fields.insert("entry".into(), json!(masker.mask_text(entry)));
            fields.insert("diagnostics".into(), json!(problems));
            self.entries.push(fields.into());
        } else {
            print_diagnostics(&problems);
            verdict = verdict.max(print(&harmless_lines(&text)));
        }
        // A person has seen the failure, and went on.
        if !self.is_interactive {
            self.verdict = self.verdict.max(verdict);
        }
    }
}
