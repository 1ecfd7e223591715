//! Telling a client that asked for it how far a call has got.

use std::{io, time::Duration};

use candor_core::{event::Event, ports::Reporter};
use rmcp::{RoleServer, model::ProgressNotificationParam, service::RequestContext};
use tokio::{sync::mpsc, time::timeout};

/// Clients give up on a call that is silent for long, and a server may take a minute to start.
const LONGEST_SILENCE: Duration = Duration::from_secs(5);
/// The protocol has progress grow with each notification.
const NUDGE: f64 = 0.001;

#[derive(Clone)]
pub struct Progress(mpsc::UnboundedSender<Update>);

struct Update {
    done: usize,
    total: usize,
    message: String,
}

/// Reports each scenario of a run.
pub struct OfRun {
    progress: Progress,
    done: usize,
    total: usize,
}

/// The future passes the updates on, and ends when every `Progress` has been dropped.
pub fn open(context: &RequestContext<RoleServer>) -> (Progress, impl Future<Output = ()> + use<>) {
    let (sender, mut updates) = mpsc::unbounded_channel::<Update>();
    let (peer, token) = (context.peer.clone(), context.meta.get_progress_token());
    let relay = async move {
        let Some(token) = token else { return };
        let mut latest = ProgressNotificationParam::new(token, 0.0).with_message("working");
        loop {
            latest.progress += NUDGE;
            match timeout(LONGEST_SILENCE, updates.recv()).await {
                Ok(None) => return,
                Ok(Some(Update { done, total, message })) => {
                    latest.progress = latest.progress.max(done as f64);
                    latest = latest.with_total(total as f64).with_message(message);
                }
                Err(_) => {}
            }
            let _ = peer.notify_progress(latest.clone()).await;
        }
    };
    (Progress(sender), relay)
}

impl Progress {
    pub fn tell(&self, done: usize, total: usize, message: String) {
        let _ = self.0.send(Update { done, total, message });
    }

    pub fn of_run(self) -> OfRun {
        OfRun { progress: self, done: 0, total: 0 }
    }
}

impl Reporter for OfRun {
    fn report(&mut self, _: &Event) -> io::Result<()> {
        Ok(())
    }

    fn report_live(&mut self, event: &Event) -> io::Result<()> {
        match event {
            Event::RunStarted { info, .. } => self.total = info.planned,
            Event::ScenarioFinished(scenario) => {
                self.done += 1;
                self.progress.tell(self.done, self.total, format!("{}: {}", scenario.status.name(), scenario.name));
            }
            _ => {}
        }
        Ok(())
    }
}
