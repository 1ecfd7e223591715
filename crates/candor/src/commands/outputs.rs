//! The report flags that `run` and `report merge` share.

use std::{mem::ManuallyDrop, path::PathBuf, sync::Arc};

use candor_core::{diagnostic::Diagnostic, result::RunResult, verdict::Verdict};
use candor_report::{Console, ConsoleOptions};

use crate::{
    execution::{Format, Outputs},
    output::{Output, print},
};

#[derive(clap::Args, Debug, Default)]
#[command(next_help_heading = "Reports")]
pub struct ReportArguments {
    /// Show every step and hook
    #[arg(short, long)]
    verbose: bool,
    /// Write one self-contained HTML file
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Write JUnit XML
    #[arg(long, value_name = "FILE")]
    junit_xml: Option<PathBuf>,
    /// Write Cucumber messages
    #[arg(long, value_name = "FILE")]
    messages: Option<PathBuf>,
}

impl ReportArguments {
    /// Whether anything beyond the plain console was asked for.
    pub fn show_steps(&self) -> bool {
        self.verbose || self.html.is_some() || self.junit_xml.is_some() || self.messages.is_some()
    }

    /// Paths that cannot be written go to `problems`.
    pub fn open(&self, output: Output, problems: &mut Vec<Diagnostic>) -> Outputs {
        let mut outputs = Outputs::default();
        outputs.reporters.push(Box::new(Console::new(ConsoleOptions::detect(self.verbose, output.json))));
        outputs.add_flagged(self.files(), problems);
        outputs
    }

    pub fn files(&self) -> [(Option<PathBuf>, Format); 3] {
        [(&self.html, Format::Html), (&self.junit_xml, Format::Junit), (&self.messages, Format::Messages)]
            .map(|(path, format)| (path.clone(), format))
    }
}

/// Prints the `--json` document where it was asked for, and returns the exit code.
pub fn finish(output: Output, result: Arc<RunResult>) -> u8 {
    // The process is about to end, and freeing a large result takes a while.
    let result = ManuallyDrop::new(result);
    let verdict = Verdict::of(&result);
    if !output.json {
        return verdict.exit_code();
    }
    let mut document = Vec::new();
    candor_report::write_json(&result, &mut document).expect("memory can be written");
    verdict.max(print(&String::from_utf8_lossy(&document))).exit_code()
}
