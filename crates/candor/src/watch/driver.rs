//! The loop: it feeds the policy, and does what that decides.

use std::{cell::RefCell, panic::AssertUnwindSafe, pin::pin, time::Duration};

use candor_core::{
    diagnostic::Diagnostic,
    verdict::Verdict,
    watch::{Decision, Input},
};
use candor_engine::{Halt, HaltReason, panic_message};
use futures_util::FutureExt;
use tokio::sync::{mpsc::UnboundedReceiver, oneshot};

use super::{Message, desk::Desk, jobs::Jobs};

struct Driver<'a> {
    desk: &'a RefCell<Desk>,
    messages: UnboundedReceiver<Message>,
    stop: Halt,
    /// Dropping one wakes its waiter.
    waiting: Vec<oneshot::Sender<()>>,
}

/// Returns once `stop` is raised and all is torn down.
pub(super) async fn drive(mut jobs: Jobs<'_>, desk: &RefCell<Desk>, messages: UnboundedReceiver<Message>, stop: Halt) {
    let mut driver = Driver { desk, messages, stop, waiting: Vec::new() };
    let crash = AssertUnwindSafe(driver.run(&mut jobs)).catch_unwind().await.err();
    // The exit code answers for every save, also one that sent no event.
    desk.borrow_mut().look(None);
    let problems = jobs.close().await;
    let mut desk = desk.borrow_mut();
    let mut verdict = if problems.iter().any(Diagnostic::is_error) { Verdict::Degraded } else { Verdict::Passed };
    problems.into_iter().for_each(|problem| desk.diagnose(problem));
    if let Some(panic) = crash {
        desk.diagnose(Diagnostic::error("crash", format!("Candor crashed: {}", panic_message(&*panic))));
        verdict = Verdict::Crashed;
    }
    desk.publish_end(verdict);
}

impl Driver<'_> {
    async fn run(&mut self, jobs: &mut Jobs<'_>) {
        while self.stop.reason().is_none() {
            let decision = self.desk.borrow_mut().decide();
            match decision {
                Decision::Start(job) => {
                    let halt = Halt::default();
                    self.see_through(jobs.perform(job, &halt), &halt).await;
                }
                Decision::CutShort => unreachable!("no job is under way"),
                Decision::Wait(why, until) => {
                    self.desk.borrow_mut().publish(&why);
                    if why.is_final() {
                        self.waiting.clear();
                    }
                    let pause = until.unwrap_or_default().saturating_sub(self.desk.borrow().now_ms());
                    tokio::select! {
                        () = self.stop.interrupted() => {}
                        Some(message) = self.messages.recv() => self.receive(Some(message)),
                        () = tokio::time::sleep(Duration::from_millis(pause)), if until.is_some() => self.receive(None),
                    }
                }
            }
        }
    }

    /// Goes on listening while the job lasts.
    async fn see_through(&mut self, job: impl Future<Output = Input>, halt: &Halt) {
        let mut job = pin!(job);
        let done = loop {
            let decision = self.desk.borrow_mut().decide();
            match decision {
                Decision::CutShort => {
                    halt.raise(HaltReason::Superseded);
                    continue;
                }
                Decision::Wait(why, _) => self.desk.borrow_mut().publish(&why),
                Decision::Start(_) => unreachable!("one job at a time"),
            }
            tokio::select! {
                done = &mut job => break done,
                Some(message) = self.messages.recv() => self.receive(Some(message)),
                () = self.stop.interrupted(), if halt.reason() < Some(HaltReason::Interrupted) => {
                    halt.raise(HaltReason::Interrupted);
                }
            }
        };
        tokio::task::yield_now().await;
        self.receive(None);
        let mut desk = self.desk.borrow_mut();
        desk.own_build = None;
        desk.tell(done);
    }

    /// Takes all that waits too, and looks at each path once.
    fn receive(&mut self, first: Option<Message>) {
        let mut desk = self.desk.borrow_mut();
        let mut touched = std::collections::BTreeSet::new();
        for message in first.into_iter().chain(std::iter::from_fn(|| self.messages.try_recv().ok())) {
            match message {
                Message::Touched(path) => drop(touched.insert(path)),
                Message::Input(input) => desk.tell(input),
                // The job tells of its own build.
                Message::Build(Some(build)) if desk.own_build.as_ref() == Some(&build.name) => {}
                Message::Build(Some(build)) => desk.hear_of_build(build),
                Message::Build(None) => {
                    desk.diagnose(Diagnostic::error("build-tool", "the build tool has gone"));
                    desk.tell(Input::Unloadable);
                }
                Message::Settle(waiter) => {
                    touched.insert(None);
                    self.waiting.retain(|waiter| !waiter.is_closed());
                    self.waiting.push(waiter);
                }
            }
        }
        touched.iter().for_each(|path| desk.look(path.as_deref()));
    }
}
