//! Entries from a pipe or a file. A step runs once the next line shows that no table or doc string follows it.

use std::io;

use tokio::sync::{mpsc, oneshot};

use super::{Input, entry::is_command};
use crate::live::{Line, MAX_TEXT_BYTES, is_block_line, next_fence, read_line};

pub fn read(inputs: &mpsc::Sender<Input>) -> Option<()> {
    let submit = |entry: Result<String, String>| {
        let (done, answer) = oneshot::channel();
        inputs.blocking_send(Input::Entry(entry, done)).ok()?;
        answer.blocking_recv().ok().map(drop)
    };
    let (mut stdin, mut fence) = (io::stdin().lock(), None);
    let mut pending: Option<Result<String, String>> = None;
    while let Some(Line { text: line, flaw }) = read_line(&mut stdin, MAX_TEXT_BYTES) {
        if let Some(step) = pending.as_mut().filter(|_| fence.is_some() || is_block_line(&line)) {
            fence = next_fence(fence, &line);
            match (flaw, step.as_mut()) {
                (Some(cause), _) => *step = Err(cause),
                // What is too long already is refused whole.
                (None, Ok(text)) if text.len() <= MAX_TEXT_BYTES => text.extend(["\n", line.as_str()]),
                (None, _) => {}
            }
            continue;
        }
        if line.trim_start().starts_with('#') {
            continue;
        }
        if let Some(step) = pending.take() {
            submit(step)?;
        }
        match flaw {
            Some(cause) => pending = Some(Err(cause)),
            None if line.trim().is_empty() => {}
            None if is_command(&line) => submit(Ok(line))?,
            None => pending = Some(Ok(line.strip_suffix(" \\").unwrap_or(&line).to_owned())),
        }
    }
    submit(pending?)
}
