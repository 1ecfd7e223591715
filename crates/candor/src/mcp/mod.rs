//! The MCP server. Calls queue up for one loop, which owns the project and carries them out in turn.

mod answer;
mod mutating;
mod progress;
mod project;
mod running;
mod session;
mod stdio;
mod tools;
mod watching;

use std::panic::AssertUnwindSafe;

use candor_core::diagnostic::Diagnostic;
use candor_engine::{Halt, HaltReason, panic_message};
use candor_sys::{Signal, Signals};
use futures_util::FutureExt;
use rmcp::{
    ErrorData, RoleServer, ServerHandler,
    model::{
        CallToolRequestParams, CallToolResponse, CallToolResult, Implementation, ListToolsResult,
        PaginatedRequestParams, ServerCapabilities, ServerConfig,
    },
    service::{RequestContext, serve_directly},
};
use tokio::sync::{mpsc, oneshot, watch};

use self::{answer::Answer, progress::Progress, tools::Work};
use crate::{
    live::{Desk, Problems, heeding, verdict_of, verdict_of_teardown},
    output::print_diagnostics,
    watch::Watch,
};

const INSTRUCTIONS: &str = "Candor runs Gherkin features against real browsers. To write a scenario: `step` with \
    \"I open the browser to '/'\" and outline=true, then more steps that name elements exactly as the outline writes \
    them; `save` what passed (or write the file yourself); `run` it. `vocabulary` lists every step, and `manual` has \
    the rest. Assertions wait by themselves, so add no pauses. Edited files are noticed, and browsers stay warm.";

struct Handler {
    calls: mpsc::UnboundedSender<Call>,
}

struct Call {
    work: Work,
    task: Task,
    answer: oneshot::Sender<CallToolResult>,
}

/// What a tool has beside its arguments.
pub struct Task {
    halt: Halt,
    progress: Progress,
}

/// What lasts from one call to the next.
pub struct Server {
    desk: Desk,
    watch: Option<Watch>,
}

/// Returns the exit code, once the client has gone and all that was started has been stopped.
pub async fn serve(desk: Desk, mut signals: Signals) -> u8 {
    let (sender, calls) = mpsc::unbounded_channel();
    let (transport, gone) = stdio::open();
    let _service = serve_directly(Handler { calls: sender }, transport, None);
    let mut server = Server { desk, watch: None };
    let signal = server.work(calls, gone, &mut signals).await;
    heeding(&mut signals, &Halt::default(), server.close()).await;
    let untold = server.desk.take_untold();
    print_diagnostics(&untold);
    signal.map_or(verdict_of_teardown(&untold), verdict_of).exit_code()
}

impl Server {
    async fn work(
        &mut self,
        mut calls: mpsc::UnboundedReceiver<Call>,
        mut gone: watch::Receiver<bool>,
        signals: &mut Signals,
    ) -> Option<Signal> {
        loop {
            let Call { work, task, answer } = tokio::select! {
                biased;
                _ = gone.wait_for(|gone| *gone) => return None,
                signal = signals.next() => return Some(signal),
                call = calls.recv() => call?,
            };
            // It was cancelled while it waited.
            if task.halt.reason().is_some() {
                continue;
            }
            let halt = task.halt.clone();
            let working = async {
                let halting = async {
                    let _ = gone.wait_for(|gone| *gone).await;
                    halt.raise(HaltReason::Interrupted);
                    std::future::pending().await
                };
                tokio::select! { result = self.carry_out(work, task) => result, never = halting => never }
            };
            let (result, signal) = heeding(signals, &halt, working).await;
            let _ = answer.send(result);
            if signal.is_some() {
                return signal;
            }
        }
    }

    async fn carry_out(&mut self, work: Work, task: Task) -> CallToolResult {
        let halt = task.halt.clone();
        let answered = AssertUnwindSafe(work(self, task)).catch_unwind().await.unwrap_or_else(|panic| {
            Err(vec![Diagnostic::error("crash", format!("Candor crashed. This is a bug: {}", panic_message(&*panic)))])
        });
        // Nobody reads the answer to a cancelled call, so its news waits for the next.
        let is_cancelled = halt.reason() >= Some(HaltReason::Interrupted);
        let untold = if is_cancelled { Vec::new() } else { self.desk.take_untold() };
        answered.unwrap_or_else(Answer::refusal).into_result(untold, self.desk.masker())
    }

    /// For work that starts the project's system, which a watch may be holding.
    async fn idle_desk(&mut self) -> Result<&mut Desk, Problems> {
        if self.watch.is_some() && self.desk.is_one_of_a_kind().await {
            let busy = Diagnostic::error("watching", "the watch holds this project's system, which cannot run twice");
            return Err(vec![busy.suggesting("call watch_status for the verdict, or watch_stop first".to_owned())]);
        }
        Ok(&mut self.desk)
    }

    /// Returns what went wrong in that.
    async fn stop_watch(&mut self) -> Problems {
        let Some(watch) = self.watch.take() else { return Vec::new() };
        let told = watch.status().diagnostics;
        watch.stop().await.diagnostics.into_iter().filter(|problem| !told.contains(problem)).collect()
    }

    async fn close(&mut self) {
        print_diagnostics(&self.stop_watch().await);
        self.desk.release().await;
    }
}

impl ServerHandler for Handler {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("candor", env!("CARGO_PKG_VERSION")))
            .with_instructions(INSTRUCTIONS)
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(tools::list()))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let work = match tools::read(&request.name, request.arguments.unwrap_or_default())? {
            Ok(work) => work,
            Err(problems) => return Ok(Answer::refusal(problems).into_result(Vec::new(), &Default::default()).into()),
        };
        let (halt, (answer, answered)) = (Halt::default(), oneshot::channel());
        let (progress, relay) = progress::open(&context);
        let closing = || ErrorData::internal_error("the server is closing", None);
        self.calls.send(Call { work, task: Task { halt: halt.clone(), progress }, answer }).map_err(|_| closing())?;
        // The library may drop this future on a cancellation, before it has seen the token.
        let _halting = HaltOnDrop(halt);
        tokio::select! {
            biased;
            () = context.ct.cancelled() => Err(ErrorData::internal_error("the call was cancelled", None)),
            (result, ()) = async { tokio::join!(answered, relay) } => result.map(Into::into).map_err(|_| closing()),
        }
    }
}

struct HaltOnDrop(Halt);

impl Drop for HaltOnDrop {
    fn drop(&mut self) {
        self.0.raise(HaltReason::Interrupted);
    }
}
