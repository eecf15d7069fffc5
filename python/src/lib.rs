//! Internal to Scarpia: `scarpia._native`, the native part of the Python package.
//!
//! The Python files in `../scarpia` give it its public shape. Plain data comes in and goes out through `data`, and all
//! work goes through `work`, so none of it holds the interpreter's lock or needs the stack of the calling thread.
#![doc(hidden)]

mod call;
mod data;
mod engine;
mod errors;
mod graph;
mod work;

use std::ffi::OsString;
use std::panic::catch_unwind;

use pyo3::prelude::*;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// The exit status of a Rust program that panics.
const PANICKED: i32 = 101;

/// Runs the command line, and ends the process.
#[pyfunction]
fn main(py: Python<'_>, words: Vec<OsString>) {
    py.detach(|| {
        // It returns only by a panic, which has been printed.
        let _ = catch_unwind(|| scarpia::main_with(&words));
        std::process::exit(PANICKED)
    })
}

/// The text on one line, with credentials masked and control characters spelled out.
#[pyfunction]
fn printable(text: &str) -> String {
    scarpia::embedded::printable(text)
}

#[pymodule]
fn _native(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("VERSION", env!("CARGO_PKG_VERSION"))?;
    module.add_function(wrap_pyfunction!(main, module)?)?;
    module.add_function(wrap_pyfunction!(printable, module)?)?;
    module.add_class::<call::Call>()?;
    module.add_class::<engine::Engine>()?;
    module.add_class::<graph::Graph>()
}
