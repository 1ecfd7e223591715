use crate::event::Event;

/// Turns events into a report. One that fails gets no more events, and makes the run degraded.
pub trait Reporter: Send {
    /// Every event, with each scenario's events together and in plan order, as in a serial run.
    /// The error names what could not be written, and why.
    fn report(&mut self, event: &Event) -> std::io::Result<()>;

    /// Every event as it happens, before `report` gets it.
    fn report_live(&mut self, _event: &Event) -> std::io::Result<()> {
        Ok(())
    }
}
