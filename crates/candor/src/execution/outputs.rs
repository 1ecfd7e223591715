use std::path::PathBuf;

use candor_core::{config::ReportConfig, diagnostic::Diagnostic, ports::Reporter};

use super::{Format, ReportFiles};
use crate::project::Project;

/// Where a run's findings go.
#[derive(Default)]
pub struct Outputs {
    pub reporters: Vec<Box<dyn Reporter>>,
    pub files: ReportFiles,
    pub flagged: Vec<Format>,
}

impl Outputs {
    /// Adds the reports of `[report]` that no flag has asked for. Projects that inherit one share it.
    pub fn add_configured(&mut self, project: &Project, problems: &mut Vec<Diagnostic>) {
        let ReportConfig { html, junit_xml, messages } = &project.config.report;
        for (path, format) in [(html, Format::Html), (junit_xml, Format::Junit), (messages, Format::Messages)] {
            let Some(path) = path.as_ref().map(|it| project.root.join(it)) else { continue };
            if !self.flagged.contains(&format) && !self.files.has(&path, format) {
                problems.extend(self.files.add(path, format).err().map(|problem| *problem));
            }
        }
    }

    /// Paths that cannot be written go to `problems`.
    pub fn add_flagged(&mut self, files: [(Option<PathBuf>, Format); 3], problems: &mut Vec<Diagnostic>) {
        for (path, format) in files {
            let Some(path) = path else { continue };
            self.flagged.push(format);
            problems.extend(self.files.add(path, format).err().map(|problem| *problem));
        }
    }
}
