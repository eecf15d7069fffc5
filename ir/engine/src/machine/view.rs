//! Evaluates expressions over the present values, and notes whether a result derives from a secret.

use std::collections::BTreeMap;

use crate::fault::FaultKind;
use rustc_hash::FxHashSet;
use scarpia_ir::internal::{
    Fulfilment, Links, Misfit, MisfitKind, Target, Topology, check_value, complete_value, follow, gives_id,
};
use scarpia_ir::{
    Builtin, Entity, Environment, EvalError, Expr, OpenRequirement, Place, Reached, Ref, Schema, Types, Value,
    Variable, evaluate,
};

use super::scaling::LastValues;
use super::store::Store;
use super::timers::timestamp;
use super::{Fault, Stop};
use crate::datum::{Datum, Fields, MAX_VALUE_DEPTH, MAX_VALUE_SIZE};
use crate::graph::{CellGraph, CellId, EntityId, Holder, Rule, entities_at, target_in};

/// The cells that a handler reads in a turn of their own, since another may write them meanwhile.
pub enum Contested {
    All,
    Only(FxHashSet<CellId>),
}

/// What a run that goes turn by turn may read.
#[derive(Clone, Copy)]
pub(crate) struct Turns<'w> {
    pub contested: &'w Contested,
    /// The values that its earlier turns have read.
    pub seen: &'w BTreeMap<CellId, Datum>,
}

/// The graph as a path finds it now: a relationship that a count leaves out leads nowhere.
struct Present<'w> {
    graph: &'w CellGraph,
    store: &'w Store,
}

impl Topology for Present<'_> {
    fn count(&self) -> usize {
        Topology::count(self.graph)
    }

    fn entity(&self, number: usize) -> Option<Entity<'_>> {
        self.graph.entity(number)
    }

    fn find(&self, id: &str, from: Option<usize>) -> Option<usize> {
        Topology::find(self.graph, id, from)
    }

    fn links(&self) -> &Links {
        self.graph.links()
    }

    fn possible_targets(&self, link: usize) -> impl Iterator<Item = Target<'_>> {
        let is_absent = self.graph.comes_and_goes(link) && self.store.get(self.graph.presence(link)).value.is_null();
        self.graph.possible_targets(link).filter(move |_| !is_absent)
    }
}

pub(crate) struct View<'w> {
    pub graph: &'w CellGraph,
    pub store: &'w Store,
    /// In milliseconds from the start of 1970.
    now_ms: i64,
    /// Whose expression it is.
    pub from: EntityId,
    /// In a validation: the capability or interface that a reference with no entity looks at first.
    pub part: Option<&'w Holder>,
    /// A target that the open requirement `from` is taken to have.
    pub pinned: Option<&'w Datum>,
    /// What `from` held, if a count has taken it away.
    pub last: Option<&'w LastValues>,
    pub event: Option<&'w Fields>,
    pub inputs: Option<&'w Fields>,
    pub turns: Option<Turns<'w>>,
    /// The first contested cell that the evaluation lacked.
    needs: Option<CellId>,
    is_secret: bool,
}

impl<'w> View<'w> {
    pub fn new(graph: &'w CellGraph, store: &'w Store, now_ms: i64, from: EntityId) -> Self {
        Self {
            graph,
            store,
            now_ms,
            from,
            part: None,
            last: None,
            pinned: None,
            event: None,
            inputs: None,
            turns: None,
            needs: None,
            is_secret: false,
        }
    }

    pub fn evaluate(&mut self, expr: &Expr) -> Result<Datum, Stop> {
        self.is_secret = self.reads_secret_field(expr);
        let result = evaluate(expr, self);
        let value = self.finish(result)?;
        let datum = Datum::new(value, self.is_secret);
        if expr.args().is_empty() || datum.size().is_some() {
            return Ok(datum);
        }
        let message =
            format!("a value has more than {} MiB, or more than {MAX_VALUE_DEPTH} levels", MAX_VALUE_SIZE >> 20);
        Err(Fault::new(FaultKind::LimitExceeded, message).into())
    }

    pub fn is_true(&mut self, condition: Option<&Expr>) -> Result<bool, Stop> {
        condition.map_or(Ok(true), |condition| Ok(self.evaluate(condition)?.value == Value::Bool(true)))
    }

    pub fn fields<'e>(
        &mut self,
        exprs: impl Iterator<Item = (&'e scarpia_ir::Text, &'e Expr)>,
    ) -> Result<Fields, Stop> {
        exprs.map(|(name, expr)| Ok((name.clone(), self.evaluate(expr)?))).collect()
    }

    /// The cells that a reference names now.
    pub fn cells(&mut self, reference: &Ref) -> Result<Vec<CellId>, Stop> {
        let present = self.present();
        let reached = self.follow(&present, reference);
        let places = self.finish(reached)?.places;
        Ok(places.into_iter().filter_map(|place| self.graph.cell_at(place, reference)).collect())
    }

    /// The entities that a reference leads to now.
    pub fn entities(&mut self, reference: &Ref) -> Result<Vec<EntityId>, Stop> {
        let present = self.present();
        let reached = self.follow(&present, reference);
        Ok(entities_at(&self.finish(reached)?.places))
    }

    fn present(&self) -> Present<'w> {
        Present { graph: self.graph, store: self.store }
    }

    fn follow<'r>(&mut self, present: &'r Present<'w>, reference: &'r Ref) -> Result<Reached<'r>, EvalError>
    where
        'w: 'r,
    {
        follow(present, Some(self.from), reference, self)
    }

    /// The value in the form that its type has in the IR, if it fits that type and its validation.
    pub fn fit(&mut self, types: &Types, schema: &Schema, value: &Value) -> Result<Value, Fault> {
        Ok(fit(types, schema, value, self)?)
    }

    fn finish<T>(&mut self, result: Result<T, EvalError>) -> Result<T, Stop> {
        match self.needs.take() {
            Some(cell) => Err(Stop::Needs(cell)),
            None => result.map_err(|error| Fault::new(FaultKind::EvaluationFailed, error.to_string()).into()),
        }
    }

    fn load(&mut self, cell: CellId) -> Result<&'w Value, EvalError> {
        let datum = match (self.pinned, self.turns) {
            (Some(pinned), _) if cell == self.graph.presence(self.from) => pinned,
            _ if let Some(last) = self.last.and_then(|last| last.get(&cell)) => last,
            (_, Some(Turns { contested: Contested::Only(cells), .. })) if !cells.contains(&cell) => {
                self.store.get(cell)
            }
            (_, Some(Turns { seen, .. })) => seen.get(&cell).ok_or_else(|| {
                // The error only ends the evaluation. `finish` turns it into a request for the cell.
                self.needs.get_or_insert(cell);
                EvalError::Fault(String::new())
            })?,
            (_, None) => self.store.get(cell),
        };
        self.is_secret |= datum.secret;
        Ok(&datum.value)
    }

    fn fields_of(&self, variable: Variable) -> Option<&'w Fields> {
        match variable {
            Variable::Event => self.event,
            Variable::Inputs => self.inputs,
            _ => None,
        }
    }

    /// A secret field of a payload does not make the other fields secret.
    fn reads_secret_field(&self, expr: &Expr) -> bool {
        match (expr, expr.args()) {
            (Expr::Variable(variable), _) => {
                self.fields_of(*variable).is_some_and(|it| it.0.values().any(|it| it.secret))
            }
            (Expr::Call(call), [Expr::Variable(variable), Expr::Literal(Value::String(name))])
                if call.call == Builtin::Get =>
            {
                self.fields_of(*variable).and_then(|it| it.0.get(name)).is_some_and(|it| it.secret)
            }
            (_, args) => args.iter().any(|arg| self.reads_secret_field(arg)),
        }
    }
}

/// The value in the form that its type has in the IR, if it fits. The environment answers what the validation reads.
pub fn fit(types: &Types, schema: &Schema, value: &Value, environment: &mut dyn Environment) -> Result<Value, Misfit> {
    let value = complete_value(types, schema, value).map_err(|message| Misfit { kind: MisfitKind::Type, message })?;
    check_value(types, schema, &value, environment).map(|()| value)
}

impl<'r, 'w: 'r> Fulfilment<'r> for View<'w> {
    type Error = EvalError;

    fn target(&mut self, link: EntityId, _: &'r OpenRequirement) -> Result<Option<Target<'r>>, EvalError> {
        Ok(target_in(self.load(self.graph.presence(link))?))
    }
}

impl Environment for View<'_> {
    fn read(&mut self, reference: &Ref) -> Result<Value, EvalError> {
        let in_part = || self.graph.cell_in_part(self.from, self.part?, reference);
        if let Some(cell) = self.graph.direct_cell(self.from, reference).or_else(in_part) {
            return self.load(cell).cloned();
        }
        let graph = self.graph;
        let present = self.present();
        let Reached { places, is_list, .. } = self.follow(&present, reference)?;
        let mut values = places.into_iter().map(|place| match place {
            Place::Inside { entity, .. } if gives_id(reference) => Ok(graph.entities[entity].id.clone().into()),
            Place::Outside { id, .. } if gives_id(reference) => Ok(id.into()),
            _ => graph.cell_at(place, reference).map_or(Ok(Value::Null), |cell| self.load(cell).cloned()),
        });
        if is_list { values.collect() } else { values.next().unwrap_or(Ok(Value::Null)) }
    }

    fn input(&mut self, name: &str) -> Result<Value, EvalError> {
        let graph = self.graph;
        let Some(cell) = graph.input(name) else { return Ok(Value::Null) };
        match (&graph.cells[cell].rule, self.load(cell)?) {
            (Rule::Shared(_), Value::List(result)) => Ok(result.first().cloned().unwrap_or_default()),
            (Rule::Shared(expr), _) => evaluate(expr, self),
            (_, value) => Ok(value.clone()),
        }
    }

    fn now(&mut self) -> Result<Value, EvalError> {
        timestamp(self.now_ms)
            .map(Value::from)
            .ok_or_else(|| EvalError::Fault("the clock is past the year 9999".into()))
    }

    fn variable(&mut self, variable: Variable) -> Result<Value, EvalError> {
        Ok(self.fields_of(variable).map(Fields::to_value).unwrap_or_default())
    }

    /// Only an orchestrator can run a declared function, so its result is unset.
    fn function(&mut self, _name: &str, _args: &[Value]) -> Result<Value, EvalError> {
        Ok(Value::Null)
    }
}
