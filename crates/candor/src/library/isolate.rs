//! Runs users' code where it cannot take the run down with it.

use std::{
    cell::RefCell,
    panic::{self, AssertUnwindSafe},
    path::{Path, PathBuf},
    sync::{Arc, LazyLock},
    thread,
};

use candor_core::{diagnostic::Place, fault::Fault};
use futures_util::future::LocalBoxFuture;
use tokio::{runtime::Runtime, sync::oneshot};

use super::Result;
use crate::project::show;

/// As much as a main thread has.
const STACK_BYTES: usize = 8 << 20;

/// Users' tasks live here and not beside the engine's, so that one which blocks cannot hold up a timeout.
static RUNTIME: LazyLock<std::io::Result<Runtime>> = LazyLock::new(|| {
    let earlier = panic::take_hook();
    panic::set_hook(Box::new(move |info| {
        // The report shows such a panic, with secrets masked. Printing it here would not mask them.
        let watched = PANIC.try_with(|slot| slot.borrow_mut().as_mut().map(|it| *it = info.location().map(place)));
        if !matches!(watched, Ok(Some(()))) {
            earlier(info);
        }
    }));
    Runtime::new()
});

thread_local! {
    /// Set on the threads of [`UserCode`]: where it last panicked.
    static PANIC: RefCell<Option<Option<Place>>> = const { RefCell::new(None) };
}

type Function<I, O> = dyn Fn(I) -> LocalBoxFuture<'static, Result<O>> + Send + Sync;

/// An async function of the user's. Each call gets a thread, so its future may block and need not be `Send`.
pub struct UserCode<I, O>(Arc<Function<I, O>>);

impl<I: Send + 'static, O: Send + 'static> UserCode<I, O> {
    pub fn new(function: impl AsyncFn(I) -> Result<O> + Send + Sync + 'static) -> Self {
        let function = Arc::new(function);
        Self(Arc::new(move |input| {
            let function = function.clone();
            Box::pin(async move { function(input).await })
        }))
    }

    pub async fn call(&self, input: I) -> Result<O> {
        let function = self.0.clone();
        isolate(async move || function(input).await).await
    }
}

impl<I, O> Clone for UserCode<I, O> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

/// A panic becomes a fault. Dropping the future cancels the code at its next `await`.
pub async fn isolate<O: Send + 'static>(code: impl AsyncFnOnce() -> Result<O> + Send + 'static) -> Result<O> {
    let no_thread = |error: &std::io::Error| Fault::no_answer(format!("cannot start a thread for Rust code: {error}"));
    let runtime = RUNTIME.as_ref().map_err(no_thread)?;
    let (mut sender, receiver) = oneshot::channel();
    let run = move || {
        PANIC.set(Some(None));
        let until_cancelled = async {
            tokio::select! {
                biased;
                () = sender.closed() => Err(Fault::not_attempted("it was cancelled")),
                returned = code() => returned,
            }
        };
        let returned = panic::catch_unwind(AssertUnwindSafe(|| runtime.block_on(until_cancelled)));
        let _ = sender.send(returned.unwrap_or_else(|panic| {
            let mut fault = Fault::wrong(format!("panicked: {}", candor_engine::panic_message(&*panic)));
            fault.place = PANIC.take().flatten();
            Err(fault)
        }));
    };
    thread::Builder::new().stack_size(STACK_BYTES).spawn(run).map_err(|error| no_thread(&error))?;
    receiver.await.unwrap_or_else(|_| Err(Fault::no_answer("the thread of the Rust code ended without a result")))
}

/// A `Drop` is user code too.
pub async fn discard(value: impl Send + 'static) -> Result<()> {
    isolate(async move || {
        drop(value);
        Ok(())
    })
    .await
}

/// The compiler gives paths from the workspace's root, while Cargo runs tests in their package's folder.
pub fn place(location: &panic::Location<'_>) -> Place {
    let here = std::env::current_dir().unwrap_or_default();
    let found: Option<PathBuf> = here.ancestors().map(|folder| folder.join(location.file())).find(|it| it.is_file());
    Place { file: show(found.as_deref().unwrap_or(Path::new(location.file()))), line: location.line() }
}
