//! The result as one JSON document, and the events as one JSON object a line.

use std::io::{self, BufWriter, Write};

use candor_core::{event::Event, ports::Reporter, result::RunResult};
use serde::Serialize;

pub fn write_json(run: &RunResult, out: &mut dyn Write) -> io::Result<()> {
    let mut out = BufWriter::new(out);
    write_line(&mut out, run)?;
    out.flush()
}

/// Writes every event as it happens, so that another program can follow the run.
pub struct EventLog<W: Write> {
    out: BufWriter<W>,
}

impl<W: Write> EventLog<W> {
    pub fn new(writer: W) -> Self {
        Self { out: BufWriter::new(writer) }
    }
}

impl<W: Write + Send> Reporter for EventLog<W> {
    fn report(&mut self, _event: &Event) -> io::Result<()> {
        Ok(())
    }

    fn report_live(&mut self, event: &Event) -> io::Result<()> {
        write_line(&mut self.out, event)
            .and_then(|()| self.out.flush())
            .map_err(|error| io::Error::new(error.kind(), format!("cannot write the event log: {error}")))
    }
}

pub(crate) fn write_line(out: &mut impl Write, value: &impl Serialize) -> io::Result<()> {
    serde_json::to_writer(&mut *out, value)?;
    out.write_all(b"\n")
}
