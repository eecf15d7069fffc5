//! The index and the evaluator for Python: takes a service, and answers by ids where the Rust API has numbers.
//!
//! Invariant: an id or a member that the service lacks is a `KeyError`, and never an unset value.

use std::sync::Arc;

use pyo3::exceptions::{PyKeyError, PyValueError};
use pyo3::prelude::*;
use scarpia_ir::{Entity, EvalError, Expr, Part, Place, Ref, evaluate};
use scarpia_query::{Existence, Graph as Index, Reader};
use serde::de::DeserializeOwned;
use serde_json::json;

use crate::call::Call;
use crate::data::{self, Data, Form, to_text};
use crate::errors::{Error, EvaluationError, UnknownValueError};
use crate::work::{self, Held};

self_cell::self_cell!(
    /// The reader remembers what it has computed, so asking for every value takes linear time.
    struct Reading {
        owner: Index,
        #[not_covariant]
        dependent: Reader,
    }
);

#[pyclass(module = "scarpia._native", frozen)]
pub struct Graph(Held<Reading>);

#[pymethods]
impl Graph {
    #[new]
    fn new(py: Python<'_>, mut call: PyRefMut<'_, Call>) -> PyResult<Self> {
        call.load(py, |ir| Ok(Self(Held::new(Reading::new(Index::new(Arc::new(ir)), |index| Reader::new(index))))))
    }

    fn nodes(&self, py: Python<'_>) -> PyResult<Vec<String>> {
        self.ask(py, |index| Ok(index.ir().nodes.iter().map(|node| node.id.to_string()).collect()))
    }

    fn entity(&self, py: Python<'_>, id: &str) -> PyResult<Data> {
        self.ask(py, |index| match entity(index, id)? {
            Entity::Node(node) => Data::of(node),
            Entity::Relationship(relationship) => Data::of(relationship),
            Entity::Open(open) => Data::of(open),
            Entity::Group(group) => Data::of(group),
            Entity::Policy(policy) => Data::of(policy),
            _ => Err(Error::new_err(format!("`{id}` is of a kind that this package does not know"))),
        })
    }

    fn outgoing(&self, py: Python<'_>, node: &str) -> PyResult<Vec<String>> {
        self.ask(py, |index| Ok(ids(index, index.outgoing(node_number(index, node)?).iter().copied())))
    }

    fn incoming(&self, py: Python<'_>, node: &str) -> PyResult<Vec<String>> {
        self.ask(py, |index| Ok(ids(index, index.incoming(node_number(index, node)?).iter().copied())))
    }

    fn hosts(&self, py: Python<'_>, node: &str) -> PyResult<Vec<String>> {
        self.ask(py, |index| Ok(ids(index, index.hosts(node_number(index, node)?, index.state()))))
    }

    fn target(&self, py: Python<'_>, link: &str) -> PyResult<Option<String>> {
        self.read(py, |reader| {
            let found = reader.index().get(link).filter(|entity| entity.as_link().is_some());
            let found = found.ok_or_else(|| missing("relationship or open requirement", link))?;
            Ok(reader.target_id(found).map(ToString::to_string))
        })
    }

    fn exists(&self, py: Python<'_>, id: &str) -> PyResult<bool> {
        self.read(py, |reader| {
            let entity = entity(reader.index(), id)?;
            match reader.existence(entity) {
                _ if reader.is_absent(entity) => Ok(false),
                Existence::Unknown => Err(exception(EvalError::Unknown)),
                _ => Ok(true),
            }
        })
    }

    fn follow(&self, py: Python<'_>, reference: &Bound<'_, PyAny>) -> PyResult<Data> {
        let json = to_text(reference, Form::Values)?;
        self.ask(py, |index| {
            let reference: Ref = parse(&json, "a reference")?;
            check_start(index, &reference)?;
            let places = index.follow(&reference, index.state()).places.into_iter().map(|place| {
                let (id, part) = match place {
                    Place::Inside { entity, part } => (ids(index, [entity]).concat(), part),
                    Place::Outside { id, part } => (id.to_owned(), part),
                };
                match part {
                    Part::Capability(name) => json!({ "entity": id, "capability": name }),
                    Part::Interface(name) => json!({ "entity": id, "interface": name }),
                    _ => json!({ "entity": id }),
                }
            });
            Data::of(&Vec::from_iter(places))
        })
    }

    fn evaluate(&self, py: Python<'_>, expression: &Bound<'_, PyAny>) -> PyResult<Data> {
        let json = to_text(expression, Form::Values)?;
        self.read(py, |reader| {
            let expression: Expr = parse(&json, "an expression")?;
            for reference in expression.refs() {
                check_start(reader.index(), reference)?;
                check_member(reader.index(), reference)?;
            }
            Data::of(&evaluate(&expression, reader).map_err(exception)?)
        })
    }
}

impl Graph {
    fn ask<T: Send>(&self, py: Python<'_>, question: impl FnOnce(&Index) -> PyResult<T> + Send) -> PyResult<T> {
        work::alone(py, || self.0.lock(|reading| question(reading.borrow_owner())))
    }

    fn read<T: Send>(
        &self,
        py: Python<'_>,
        question: impl FnOnce(&mut Reader<'_>) -> PyResult<T> + Send,
    ) -> PyResult<T> {
        work::alone(py, || self.0.lock(|reading| reading.with_dependent_mut(|_, reader| question(reader))))
    }
}

fn missing(kind: &str, id: &str) -> PyErr {
    PyKeyError::new_err(format!("there is no {kind} `{id}`"))
}

fn entity<'i>(index: &'i Index, id: &str) -> PyResult<Entity<'i>> {
    index.get(id).ok_or_else(|| missing("entity", id))
}

fn node_number(index: &Index, id: &str) -> PyResult<usize> {
    index.node(id).and(index.number(id)).ok_or_else(|| missing("node", id))
}

fn ids(index: &Index, numbers: impl IntoIterator<Item = usize>) -> Vec<String> {
    numbers.into_iter().filter_map(|number| index.entity(number)).map(|entity| entity.id().to_string()).collect()
}

fn parse<T: DeserializeOwned>(json: &str, what: &str) -> PyResult<T> {
    data::parse(json.as_bytes()).map_err(|error| PyValueError::new_err(format!("this is not {what}: {error}")))
}

fn check_start(index: &Index, reference: &Ref) -> PyResult<()> {
    let start = reference.entity.as_ref().or(reference.requirement.as_ref());
    let start = start.ok_or_else(|| PyValueError::new_err("a reference needs an `entity` or a `requirement`"))?;
    entity(index, start).map(drop)
}

/// Past an open requirement, only the target can say which members there are.
fn check_member(index: &Index, reference: &Ref) -> PyResult<()> {
    let Some(id) = &reference.entity else { return Ok(()) };
    let Ref { property, attribute, artifact, allocation, .. } = reference;
    let name = [property, attribute, artifact, allocation].into_iter().flatten().next();
    let name = name.ok_or_else(|| PyValueError::new_err("a reference needs a member, such as a `property`"))?;
    if reference.via.is_empty() && !entity(index, id)?.has_member(Part::of(reference), reference) {
        return Err(PyKeyError::new_err(format!("`{id}` has no `{name}` there")));
    }
    Ok(())
}

fn exception(error: EvalError) -> PyErr {
    match error {
        EvalError::Unknown => UnknownValueError::new_err(error.to_string()),
        _ => EvaluationError::new_err(error.to_string()),
    }
}
