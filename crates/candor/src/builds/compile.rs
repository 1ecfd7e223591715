//! Makes one bundle fresh, or says why it cannot be.

use std::{
    io::{self, IsTerminal, Write},
    time::Duration,
};

use candor_core::{
    diagnostic::{Diagnostic, advice},
    fault::Fault,
    ports::{BuildState, BuildStatus},
    staleness::{Ending, Freshness, Receipt},
};

use super::{
    Building, Builds, Report,
    witness::{Witnesses, recipe},
};
use crate::project::show;

const DEFAULT_TIMEOUT_MS: u64 = 600_000;
/// An edit during a build calls for another, and so does the first build that generates a source.
const MAX_COMPILES: usize = 3;

impl Builds<'_> {
    /// `last` gets how its last compile ended.
    pub(super) async fn freshen_one(
        &self,
        name: &str,
        building: Building,
        last: &mut Option<BuildStatus>,
    ) -> Vec<Diagnostic> {
        let report = self.inspect(name).await;
        if let Some(problem) = self.why_not_a_build(name) {
            return vec![problem];
        }
        if building != Building::Always && is_fresh(&report) {
            return Vec::new();
        }
        let hindrance = match self.tool() {
            _ if building == Building::Never => {
                Some(Fault::not_attempted("--no-build was given").remedy("Build it with `candor build`."))
            }
            Ok(_) if report.status.is_external => Some(
                Fault::not_attempted("it has no `command`")
                    .remedy(format!("Build it yourself, or add `command` under [build.{name}].")),
            ),
            tool => tool.err(),
        };
        match hindrance {
            Some(fault) if building == Building::Always => vec![unbuilt(name, &fault)],
            Some(fault) => doubt(&report, &fault).into_iter().collect(),
            None => self.rebuild(name, building, last).await.unwrap_or_else(|fault| vec![unbuilt(name, &fault)]),
        }
    }

    async fn rebuild(
        &self,
        name: &str,
        building: Building,
        last: &mut Option<BuildStatus>,
    ) -> Result<Vec<Diagnostic>, Fault> {
        let _lock = self.receipts.lock().await.map_err(|error| self.unwritable(&error))?;
        // Whoever held the lock may have built it.
        let before = self.report(name).await;
        if building != Building::Always && is_fresh(&before) {
            return Ok(Vec::new());
        }
        let mut compiles = 0;
        loop {
            let (status, has_output) = self.compile(name).await?;
            let status = last.insert(status);
            if status.state != BuildState::Succeeded {
                return Ok(vec![failure(status)]);
            }
            let after = self.report(name).await;
            compiles += 1;
            let warn = |warning| Diagnostic::warning("build-warning", format!("the build `{name}` warns: {warning}"));
            let mut found: Vec<Diagnostic> = status.warnings.iter().map(warn).collect();
            let obstacle = match after.bundle.verdict {
                _ if status.is_unconfirmed => Fault::not_attempted("the build tool gave no sign of compiling it"),
                Freshness::Stale if !has_output => {
                    Fault::wrong("its build has just succeeded").remedy("Make `output` name what the build writes.")
                }
                Freshness::Stale if compiles < MAX_COMPILES => continue,
                Freshness::Stale => Fault::wrong(format!("it has just been built {MAX_COMPILES} times"))
                    .remedy("If the build writes that file itself, leave it out of `sources` with a leading `!`."),
                _ => {
                    let note = Diagnostic::note("rebuilt", format!("built `{name}`: {}", before.bundle.reason));
                    found.extend((building == Building::AsNeeded).then_some(note));
                    return Ok(found);
                }
            };
            found.extend(doubt(&after, &obstacle));
            return Ok(found);
        }
    }

    /// Compiles once, and leaves a receipt. Says also whether all of the output is there.
    async fn compile(&self, name: &str) -> Result<(BuildStatus, bool), Fault> {
        let (config, mut receipt) = (self.config(name), self.receipts.read(name).unwrap_or_default());
        let keep = |receipt: Option<&Receipt>| self.receipts.write(name, receipt).map_err(|it| self.unwritable(&it));
        let earlier = receipt.clone();
        receipt.sources = Witnesses::take(self.project, &config, Some(&receipt)).sources;
        (receipt.recipe, receipt.ending) = (recipe(self.project, &config), Ending::Unfinished);
        keep(Some(&receipt))?;
        if io::stderr().is_terminal() {
            let _ = writeln!(io::stderr(), "Building {name}…");
        }
        let (tool, limit) = (self.tool()?, config.timeout_ms.unwrap_or(DEFAULT_TIMEOUT_MS));
        let status = tokio::time::timeout(Duration::from_millis(limit), tool.compile(name)).await.map_err(|_| {
            Fault::no_answer(format!("it did not end within {limit} ms"))
                .remedy("The command must build once, and not watch. For a slow build, raise `timeout-ms`.")
        })??;
        let masker = self.project.masker().map_err(|problem| Fault::no_answer(problem.message))?;
        let ending = match status.state {
            BuildState::Succeeded => Ending::Succeeded,
            _ => Ending::Failed(masker.mask(status.message.clone()).unwrap_or_default()),
        };
        let Witnesses { sources, output } = Witnesses::take(self.project, &config, Some(&receipt));
        let has_output = output.gaps.is_empty();
        // A compile that gave no sign and wrote nothing leaves what was known of the bundle.
        let still_holds = earlier.ending == Ending::Succeeded && earlier.output.files == output.files;
        receipt.end(ending, &sources, output);
        keep(if status.is_unconfirmed { still_holds.then_some(&earlier) } else { Some(&receipt) })?;
        Ok((status, has_output))
    }

    fn why_not_a_build(&self, name: &str) -> Option<Diagnostic> {
        let (_, known) = self.tool.as_ref().ok().filter(|(_, known)| !known.iter().any(|it| it == name))?;
        let suggestion = advice(name, known.iter().map(String::as_str));
        let suggestion = suggestion.unwrap_or_else(|| format!("declare it under [build.{name}]"));
        Some(Diagnostic::error("unknown-build", format!("the build tool has no build `{name}`")).suggesting(suggestion))
    }

    fn unwritable(&self, error: &io::Error) -> Fault {
        Fault::no_answer(format!("cannot write in {}: {error}", show(&self.receipts.folder)))
    }
}

fn is_fresh(report: &Report) -> bool {
    report.bundle.verdict == Freshness::Ok && !is_unsettled(&report.status)
}

/// A watcher may be at work on, or have failed on, a source that the config does not list.
pub fn is_unsettled(status: &BuildStatus) -> bool {
    matches!(status.state, BuildState::Compiling | BuildState::Failed)
}

/// What to say of a bundle that `obstacle` keeps from being made fresh.
fn doubt(Report { status, bundle, .. }: &Report, obstacle: &Fault) -> Option<Diagnostic> {
    let (name, reason) = (&status.name, &bundle.reason);
    let diagnostic = match bundle.verdict {
        _ if status.state == BuildState::Failed => return Some(failure(status)),
        Freshness::Ok => return None,
        Freshness::Unknown => {
            Diagnostic::warning("unknown-freshness", format!("`{name}` may be stale ({reason}), and {obstacle}"))
        }
        Freshness::Stale => Diagnostic::error("stale-build", format!("`{name}` is stale ({reason}), and {obstacle}")),
    };
    Some(diagnostic.suggesting(obstacle.remedy.clone()))
}

fn failure(BuildStatus { name, message, .. }: &BuildStatus) -> Diagnostic {
    Diagnostic::error("build-failed", format!("the build `{name}` failed\n{}", message.as_deref().unwrap_or_default()))
}

fn unbuilt(name: &str, fault: &Fault) -> Diagnostic {
    Diagnostic::error("cannot-build", format!("cannot build `{name}`: {fault}")).suggesting(fault.remedy.clone())
}
