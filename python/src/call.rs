//! One run of a command for Python: takes its words and the data that stands for files, and gives its result.
//!
//! Whether it gives one or raises, it keeps the diagnostics for the caller to take.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::Arc;

use pyo3::prelude::*;
use scarpia::embedded::{self, Stop, Transcript};
use scarpia_ir::Ir;

use crate::data::{Data, Form, to_text};
use crate::errors::{CompileError, Error, PlanError};
use crate::work::{self, Threads};

#[pyclass(module = "scarpia._native")]
#[derive(Default)]
pub struct Call {
    words: Vec<OsString>,
    in_memory: BTreeMap<PathBuf, Arc<[u8]>>,
    transcript: Transcript,
}

#[pymethods]
impl Call {
    #[new]
    fn new() -> Self {
        Self::default()
    }

    fn add_word(&mut self, word: OsString) {
        self.words.push(word);
    }

    /// Lets a path stand for a map of input values.
    fn hold_inputs(&mut self, path: PathBuf, inputs: &Bound<'_, PyAny>) -> PyResult<()> {
        self.in_memory.insert(path, to_text(inputs, Form::Inputs)?.into_bytes().into());
        Ok(())
    }

    /// Lets a path stand for an IR or a snapshot.
    fn hold_document(&mut self, path: PathBuf, document: &Bound<'_, PyAny>) -> PyResult<()> {
        self.in_memory.insert(path, to_text(document, Form::Document)?.into_bytes().into());
        Ok(())
    }

    fn check(&mut self, py: Python<'_>) -> PyResult<()> {
        self.run(py, embedded::Call::check, Ok)
    }

    fn compile(&mut self, py: Python<'_>) -> PyResult<Data> {
        self.load(py, |mut ir| {
            // Fields of a later minor version were dropped in reading, and the digest covered them.
            ir.seal();
            Data::written(|out| ir.write_json(out))
        })
    }

    fn plan(&mut self, py: Python<'_>) -> PyResult<Data> {
        self.run(py, embedded::Call::plan, |plan| Data::written(|out| plan.write_json(out)))
    }

    /// Each in the `json` message format.
    fn diagnostics(&self, py: Python<'_>) -> PyResult<Vec<Data>> {
        let lines = self.transcript.diagnostics.split_inclusive(|byte| *byte == b'\n');
        work::alone(py, || lines.map(Data::from_json).collect())
    }

    fn warnings(&self) -> Vec<String> {
        self.transcript.warnings.iter().map(|warning| embedded::printable(warning)).collect()
    }
}

impl Call {
    /// Loads the service, and makes something of its IR.
    pub fn load<T: Send>(&mut self, py: Python<'_>, finish: impl FnOnce(Ir) -> PyResult<T> + Send) -> PyResult<T> {
        self.run(py, embedded::Call::load, finish)
    }

    /// Runs a command, and makes something of its result.
    pub fn run<R, T: Send>(
        &mut self,
        py: Python<'_>,
        command: impl FnOnce(&embedded::Call) -> Result<R, Stop> + Send,
        finish: impl FnOnce(R) -> PyResult<T> + Send,
    ) -> PyResult<T> {
        work::in_pool(py, Threads::Default, || {
            let call = embedded::Call::new(self.words.clone(), self.in_memory.clone());
            let outcome = command(&call);
            self.transcript = call.into_transcript();
            finish(outcome.map_err(exception)?)
        })
    }
}

fn exception(stop: Stop) -> PyErr {
    match stop {
        Stop::Invalid => CompileError::new_err("the service has errors"),
        Stop::Refused => PlanError::new_err("the plan is refused"),
        Stop::CannotRun(reason) => Error::new_err(reason),
    }
}
