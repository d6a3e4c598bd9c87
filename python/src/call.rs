//! How the library is called: without the interpreter's lock, and so that no panic gets out.
//!
//! Python handles signals only on its main thread, and only while that holds the lock. So a long call
//! works on another thread, while the caller's wakes now and then to show progress and look for Ctrl-C.

use coldheap::{Control, Progress};
use pyo3::prelude::*;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Duration;

const WAKE_EVERY: Duration = Duration::from_millis(100);
/// As much as the command has on its main thread.
const STACK_BYTES: usize = 8 << 20;

/// Why a call failed.
pub enum Failure {
    Library(coldheap::Error),
    /// An array of so many bytes, or more, does not fit in memory.
    TooLarge(u64),
    /// A panic, with its message.
    Bug(String),
}

pub type Result<T> = std::result::Result<T, Failure>;

impl From<coldheap::Error> for Failure {
    fn from(error: coldheap::Error) -> Self {
        Self::Library(error)
    }
}

impl Failure {
    /// The exception that `coldheap._errors` makes of it.
    fn raised(self, py: Python) -> PyErr {
        let exception = py.import("coldheap._errors").and_then(|errors| match self {
            Self::Library(error) => {
                let (kind, cause) = (format!("{:?}", error.kind()), error.cause());
                let facts = (json(cause), error.file(), error.line());
                let arguments = (kind, cause.to_string(), coldheap::python::message(&error), facts);
                errors.call_method1("from_library", arguments)
            }
            Self::TooLarge(bytes) => errors.call_method1("too_large", (bytes,)),
            Self::Bug(message) => errors.call_method1("bug", (message,)),
        });
        exception.map_or_else(|error| error, PyErr::from_value)
    }
}

pub fn json(result: &impl serde::Serialize) -> String {
    serde_json::to_string(result).expect("results have no keys but text and numbers")
}

fn without_panic<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        let literal = || panic.downcast_ref::<&str>().map(ToString::to_string);
        Err(Failure::Bug(panic.downcast_ref().cloned().or_else(literal).unwrap_or_default()))
    })
}

/// Does `work` that ends within moments.
pub fn briefly<T: Send>(py: Python, work: impl FnOnce() -> Result<T> + Send) -> PyResult<T> {
    py.detach(|| without_panic(work)).map_err(|failure| failure.raised(py))
}

/// What the caller allows a long call.
#[pyclass(frozen, module = "coldheap._engine")]
pub struct Settings {
    threads: Option<usize>,
    memory: Option<u64>,
    /// Takes the name of an activity, how much of it is done, and how much there is.
    show_progress: Py<PyAny>,
}

#[pymethods]
impl Settings {
    #[new]
    fn new(threads: Option<usize>, memory: Option<u64>, show_progress: Py<PyAny>) -> Self {
        Self { threads, memory, show_progress }
    }
}

impl Settings {
    /// Does `work`. If Python raises an exception meanwhile, as for Ctrl-C, the work is cancelled and
    /// awaited first, so that a run saves its checkpoint.
    pub fn watching<T: Send>(
        &self,
        py: Python,
        work: impl FnOnce(&Control) -> Result<T> + Send,
    ) -> PyResult<T> {
        let stop = Arc::new(AtomicBool::new(false));
        let latest = Arc::new(Mutex::new(None));
        let reported = latest.clone();
        let control = self.control().stop_flag(stop.clone()).on_progress(move |step| {
            *reported.lock().expect("no thread panics") = Some(step);
        });
        let (caller, is_done) = (thread::current(), AtomicBool::new(false));
        thread::scope(|scope| {
            let worker =
                thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, || {
                    let result = without_panic(|| work(&control));
                    is_done.store(true, Ordering::Release);
                    caller.unpark();
                    result
                })?;
            let mut attended = Ok(());
            while attended.is_ok() && !is_done.load(Ordering::Acquire) {
                py.detach(|| thread::park_timeout(WAKE_EVERY));
                let step = latest.lock().expect("no thread panics").take();
                attended = py.check_signals().and_then(|()| self.show(py, step));
            }
            stop.store(true, Ordering::Relaxed);
            let result = py.detach(|| {
                let result = worker.join().expect("panics are caught");
                // The allocator keeps what the work has freed until it is asked to give it back.
                mimalloc::collect(true);
                result
            });
            attended?;
            result.map_err(|failure| failure.raised(py))
        })
    }

    fn control(&self) -> Control {
        let control = self.threads.into_iter().fold(Control::new(), Control::threads);
        self.memory.into_iter().fold(control, Control::memory)
    }

    fn show(&self, py: Python, step: Option<Progress>) -> PyResult<()> {
        let Some(Progress { activity, done, total, .. }) = step else { return Ok(()) };
        self.show_progress.call1(py, (activity.to_string(), done, total)).map(drop)
    }
}
