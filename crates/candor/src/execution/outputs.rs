use std::path::PathBuf;

use candor_core::{config::ReportConfig, diagnostic::Diagnostic, ports::Reporter};

use super::{Format, ReportFiles};
use crate::project::Project;

/// Where a run's findings go.
#[derive(Default)]
pub struct Outputs {
    pub reporters: Vec<Box<dyn Reporter>>,
    pub files: ReportFiles,
}

impl Outputs {
    /// Adds the reports of `[report]` that no flag has asked for.
    pub fn add_configured(&mut self, project: &Project, problems: &mut Vec<Diagnostic>) {
        let ReportConfig { html, junit_xml, messages } = &project.config.report;
        let files = [(html, Format::Html), (junit_xml, Format::Junit), (messages, Format::Messages)];
        self.add_files(files.map(|(path, format)| (path.as_ref().map(|it| project.root.join(it)), format)), problems);
    }

    /// Paths that cannot be written go to `problems`.
    pub fn add_files(&mut self, files: [(Option<PathBuf>, Format); 3], problems: &mut Vec<Diagnostic>) {
        for (path, format) in files {
            if let Some(path) = path.filter(|_| !self.files.has(format)) {
                problems.extend(self.files.add(path, format).err().map(|problem| *problem));
            }
        }
    }
}
