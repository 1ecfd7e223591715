//! Entries from a pipe or a file. A step runs once the next line shows that no table or doc string follows it.

use std::io;

use tokio::sync::{mpsc, oneshot};

use super::{Input, entry::is_command};
use crate::live::{MAX_TEXT_BYTES, is_block_line, is_in_doc_string, read_line};

pub fn read(inputs: &mpsc::Sender<Input>) -> Option<()> {
    let submit = |entry: Result<String, String>| {
        let (done, answer) = oneshot::channel();
        inputs.blocking_send(Input::Entry(entry, done)).ok()?;
        answer.blocking_recv().ok().map(drop)
    };
    let (mut stdin, mut step, mut is_quoted) = (io::stdin().lock(), String::new(), false);
    loop {
        let line = read_line(&mut stdin, MAX_TEXT_BYTES);
        if let Some(Ok(line)) = &line
            && !step.is_empty()
            && (is_quoted || is_block_line(line))
        {
            // What is too long already is refused whole.
            if step.len() <= MAX_TEXT_BYTES {
                step.extend(["\n", line]);
            }
            is_quoted = if is_block_line(line) && !line.trim_start().starts_with('|') {
                is_in_doc_string(&step)
            } else {
                is_quoted
            };
            continue;
        }
        if !step.is_empty() {
            submit(Ok(std::mem::take(&mut step)))?;
            is_quoted = false;
        }
        match line? {
            Ok(line) if line.trim().is_empty() || line.trim_start().starts_with('#') => {}
            Ok(line) if !is_command(&line) => step = line.strip_suffix(" \\").unwrap_or(&line).to_owned(),
            entry => submit(entry)?,
        }
    }
}
