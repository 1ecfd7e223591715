//! Entries from a pipe or a file. A step runs once the next line shows that no table or doc string follows it.

use std::io;

use tokio::sync::{mpsc, oneshot};

use super::{Input, entry::is_command};
use crate::live::{MAX_TEXT_BYTES, is_block_line, next_fence, read_line};

pub fn read(inputs: &mpsc::Sender<Input>) -> Option<()> {
    let submit = |entry: Result<String, String>| {
        let (done, answer) = oneshot::channel();
        inputs.blocking_send(Input::Entry(entry, done)).ok()?;
        answer.blocking_recv().ok().map(drop)
    };
    let (mut stdin, mut fence) = (io::stdin().lock(), None);
    let mut pending: Option<Result<String, String>> = None;
    let is_row = |text: &String| text.trim_end().ends_with('|');
    loop {
        let line = read_line(&mut stdin, MAX_TEXT_BYTES);
        match (&mut pending, &line) {
            (Some(step), Some(Ok(line))) if fence.is_some() || is_block_line(line) => {
                fence = next_fence(fence, line);
                // What is too long already is refused whole.
                if let Some(text) = step.as_mut().ok().filter(|text| text.len() <= MAX_TEXT_BYTES) {
                    text.extend(["\n", line.as_str()]);
                }
                continue;
            }
            (Some(step), Some(Err(cause))) if fence.is_some() || step.as_ref().is_ok_and(is_row) => {
                *step = Err(cause.clone());
                continue;
            }
            (_, Some(Ok(line))) if line.trim_start().starts_with('#') => continue,
            _ => {}
        }
        if let Some(step) = pending.take() {
            submit(step)?;
        }
        match line? {
            Ok(line) if line.trim().is_empty() => {}
            Ok(line) if !is_command(&line) => pending = Some(Ok(line.strip_suffix(" \\").unwrap_or(&line).to_owned())),
            entry => submit(entry)?,
        }
    }
}
