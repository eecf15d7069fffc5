//! The event engine for Python: takes a request as plain data, and gives the answer that `scarpia engine` would.

use pyo3::prelude::*;
use scarpia::embedded;

use crate::call::Call;
use crate::data::{Data, Form, to_text};
use crate::errors::Error;
use crate::work::{self, Held, Threads};

#[pyclass(module = "scarpia._native", frozen)]
pub struct Engine(Held<scarpia_engine::Engine>);

#[pymethods]
impl Engine {
    #[new]
    fn new(py: Python<'_>, mut call: PyRefMut<'_, Call>) -> PyResult<Self> {
        call.run(py, embedded::Call::load_for_engine, |ir| {
            let engine = scarpia_engine::Engine::new(ir).map_err(|error| Error::new_err(error.to_string()))?;
            Ok(Self(Held::new(engine)))
        })
    }

    /// `fields` is a map with all of the request but its `ir`, whose numbers are written in another form.
    fn handle(&self, py: Python<'_>, fields: &Bound<'_, PyAny>, ir: Option<&Bound<'_, PyAny>>) -> PyResult<Data> {
        let mut request = to_text(fields, Form::Values)?;
        if let Some(ir) = ir {
            request.pop();
            request = format!(r#"{request}, "ir": {}}}"#, to_text(ir, Form::Document)?);
        }
        // Any request may be the one that lets an update begin, and the planner needs a pool.
        work::in_pool(py, Threads::One, || {
            let answer = self.0.lock(|engine| Ok(engine.handle_json(request.as_bytes())))?;
            Data::from_json(answer.as_bytes())
        })
    }
}
