//! Runs Rust work for a Python thread: takes a closure, and returns its result.
//!
//! Invariants: the interpreter's lock is free meanwhile, and the work has a large stack of its own. No thread outlives
//! it, so the process may fork afterwards. A panic becomes an ordinary exception.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Mutex;
use std::thread;

use pyo3::prelude::*;
use rayon::{ThreadBuilder, ThreadPoolBuilder};

use crate::errors::Error;

/// Enough for the deepest document in a build with no optimization. Only the pages that are used cost memory.
const STACK_BYTES: usize = 32 << 20;

/// For work that uses no pool of threads, and may be brief.
pub fn alone<T: Send>(py: Python<'_>, work: impl FnOnce() -> PyResult<T> + Send) -> PyResult<T> {
    py.detach(|| without_panic(|| stacker::grow(STACK_BYTES, work)))
}

/// How many threads a pool starts.
#[derive(Clone, Copy)]
pub enum Threads {
    /// For work that is mostly too brief to be worth starting more.
    One,
    /// As many as the command would use.
    Default,
}

/// For the compiler and the planner. Rayon's global pool would hang in a forked process, which has none of its threads.
pub fn in_pool<T: Send>(py: Python<'_>, threads: Threads, work: impl FnOnce() -> PyResult<T> + Send) -> PyResult<T> {
    py.detach(|| {
        let mut started = Vec::new();
        let start = |worker: ThreadBuilder| {
            started.push(thread::Builder::new().stack_size(STACK_BYTES).spawn(|| worker.run())?);
            Ok(())
        };
        let builder = match threads {
            Threads::One => ThreadPoolBuilder::new().num_threads(1),
            Threads::Default => ThreadPoolBuilder::new(),
        };
        let outcome = match builder.spawn_handler(start).build() {
            Ok(pool) => without_panic(|| pool.install(work)),
            Err(error) => Err(Error::new_err(format!("cannot start a thread: {error}"))),
        };
        // A scope would not wait until they have left the allocator, whose locks a fork must not copy.
        for worker in started {
            worker.join().map_err(|_| internal_error())?;
        }
        outcome
    })
}

fn without_panic<T>(work: impl FnOnce() -> PyResult<T>) -> PyResult<T> {
    // What a panic may have left half changed is in a `Held`, which then refuses all use.
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| Err(internal_error()))
}

fn internal_error() -> PyErr {
    Error::new_err("Scarpia has met a fault of its own, and has printed it to standard error")
}

/// The state of a Python object, which threads use in turn. Even freeing it may recurse as deep as its document.
pub struct Held<S>(Mutex<Option<S>>);

impl<S: Send> Held<S> {
    pub fn new(state: S) -> Self {
        Self(Mutex::new(Some(state)))
    }

    /// Call it only inside [`alone`] or [`in_pool`]: it may wait for another thread.
    pub fn lock<T>(&self, work: impl FnOnce(&mut S) -> PyResult<T>) -> PyResult<T> {
        let mut state = self.0.lock().map_err(|_| internal_error())?;
        work(state.as_mut().ok_or_else(internal_error)?)
    }
}

impl<S> Drop for Held<S> {
    fn drop(&mut self) {
        let state = self.0.get_mut().unwrap_or_else(|poisoned| poisoned.into_inner()).take();
        stacker::grow(STACK_BYTES, || drop(state));
    }
}
