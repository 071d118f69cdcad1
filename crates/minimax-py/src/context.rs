//! Runs a task without the GIL, while the calling thread polls for Ctrl-C and reports progress.

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use minimax_entropy::{Error, Monitor};
use pyo3::exceptions::{PyOSError, PyRuntimeError, PyValueError};
use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::errors::create_exception;
use crate::syntax::PythonSyntax;

/// The interval at which the calling thread checks for signals and reports progress.
const POLL_INTERVAL: Duration = Duration::from_millis(50);
/// The maximum of `threads`.
const MAX_THREAD_COUNT: usize = 1024;
/// The thread count that selects one thread for each core.
const ALL_CORES: usize = 0;

/// The fields of `_context.Context`. The default uses all cores, and reports no progress.
#[derive(Default, FromPyObject)]
pub struct Context {
    /// How messages name the keywords of the Python call.
    pub syntax: PythonSyntax,
    /// The number of threads, as the user gave it.
    threads: Option<Py<PyAny>>,
    /// A callback that takes the name of a stage, its completed work and its total work.
    progress: Option<Py<PyAny>>,
}

impl Context {
    /// Runs `task` on a thread pool, with the GIL released.
    ///
    /// # Errors
    ///
    /// Raises the error of `task`, `RuntimeError` if it panics, and `ValueError` if `threads` is
    /// invalid. An exception from a signal handler or from `progress` cancels `task`, and is raised
    /// once `task` has returned.
    pub fn run<Output: Send>(
        &self,
        py: Python,
        task: impl FnOnce(&dyn Monitor) -> Result<Output, Error> + Send,
    ) -> PyResult<Output> {
        let pool = get_thread_pool(self.resolve_thread_count(py)?)?;
        let state = &ProgressState::default();
        py.detach(|| {
            pool.in_place_scope(|scope| {
                let (sender, receiver) = mpsc::channel();
                scope.spawn(move |_| {
                    // The receiver is gone if the call was cancelled.
                    let _ = sender.send(catch_unwind(AssertUnwindSafe(|| task(state))));
                });
                loop {
                    match receiver.recv_timeout(POLL_INTERVAL) {
                        Ok(Ok(result)) => {
                            return result.map_err(|error| create_exception(&error, &self.syntax));
                        }
                        Err(RecvTimeoutError::Timeout) => {
                            if let Err(exception) = Python::attach(|py| self.poll_python(py, state))
                            {
                                state.is_cancelled.store(true, Ordering::Relaxed);
                                return Err(exception);
                            }
                        }
                        Ok(Err(_)) | Err(RecvTimeoutError::Disconnected) => {
                            return Err(PyRuntimeError::new_err(
                                "internal error in minimax; please report the call that caused it",
                            ));
                        }
                    }
                }
            })
        })
    }

    fn resolve_thread_count(&self, py: Python) -> PyResult<usize> {
        let Some(threads) = &self.threads else { return Ok(ALL_CORES) };
        match threads.extract(py) {
            Ok(thread_count @ ..=MAX_THREAD_COUNT) => Ok(thread_count),
            _ => Err(PyValueError::new_err(format!(
                "`threads` is {}, but must be a non-negative integer of at most {MAX_THREAD_COUNT}",
                threads.bind(py).repr()?
            ))),
        }
    }

    /// Runs pending signal handlers, and passes the current stage to the progress callback.
    fn poll_python(&self, py: Python, state: &ProgressState) -> PyResult<()> {
        py.check_signals()?;
        let stage = state.lock_stage().clone();
        if let Some(progress) = &self.progress
            && !stage.name.is_empty()
        {
            progress.call1(py, (stage.name, stage.completed_work, stage.total_work))?;
        }
        Ok(())
    }
}

/// The state that a task shares with the calling thread.
#[derive(Default)]
struct ProgressState {
    stage: Mutex<Stage>,
    is_cancelled: AtomicBool,
}

/// The current stage of a task. Its name is empty until the first stage begins.
#[derive(Clone, Default)]
struct Stage {
    name: String,
    completed_work: u64,
    total_work: u64,
}

impl ProgressState {
    fn lock_stage(&self) -> MutexGuard<'_, Stage> {
        self.stage.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Monitor for ProgressState {
    fn begin_stage(&self, name: &str, total_work: u64) {
        *self.lock_stage() = Stage { name: name.into(), completed_work: 0, total_work };
    }

    fn advance_progress(&self, completed_work: u64) {
        self.lock_stage().completed_work += completed_work;
    }

    fn should_stop(&self) -> bool {
        self.is_cancelled.load(Ordering::Relaxed)
    }
}

/// Identifies a thread pool. Threads do not survive a fork, so each process needs separate pools.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct PoolKey {
    process_id: u32,
    thread_count: usize,
}

/// Returns this process's pool of `thread_count` threads, creating it on first use.
fn get_thread_pool(thread_count: usize) -> PyResult<Arc<ThreadPool>> {
    static POOLS: Mutex<BTreeMap<PoolKey, Arc<ThreadPool>>> = Mutex::new(BTreeMap::new());
    let key = PoolKey { process_id: std::process::id(), thread_count };
    let mut pools = POOLS.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(pool) = pools.get(&key) {
        return Ok(Arc::clone(pool));
    }
    let pool = ThreadPoolBuilder::new()
        .num_threads(thread_count)
        .build()
        .map_err(|error| PyOSError::new_err(error.to_string()))?;
    Ok(Arc::clone(pools.entry(key).or_insert(Arc::new(pool))))
}
