//! Evaluates expressions over the present values, and notes whether a result derives from a secret.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;
use scarpia_grammar::Code;
use scarpia_ir::internal::{Misfit, MisfitKind, check_value, complete_value};
use scarpia_ir::{Builtin, Environment, EvalError, Expr, Ref, Schema, Types, Value, Variable, evaluate};

use super::store::Store;
use super::{Fault, Stop};
use crate::datum::{Datum, Fields, MAX_VALUE_DEPTH, MAX_VALUE_SIZE};
use crate::graph::{CellId, EntityId, Graph, Links, Part, Target};

/// The cells that a handler reads in a turn of their own, since another may write them meanwhile.
pub(crate) enum Contested {
    All,
    Only(FxHashSet<CellId>),
}

pub(crate) struct View<'w> {
    pub graph: &'w Graph,
    pub store: &'w Store,
    /// Whose expression it is.
    pub from: EntityId,
    /// In a validation: the capability or interface that a reference with no entity looks at first.
    pub part: Option<&'w Part>,
    /// A target that the open requirement `from` is taken to have.
    pub pinned: Option<&'w Datum>,
    pub event: Option<&'w Fields>,
    pub inputs: Option<&'w Fields>,
    /// The contested cells, with the values that earlier turns have read.
    pub turns: Option<(&'w Contested, &'w BTreeMap<CellId, Datum>)>,
    needs: Option<CellId>,
    is_secret: bool,
}

impl<'w> View<'w> {
    pub fn new(graph: &'w Graph, store: &'w Store, from: EntityId) -> Self {
        let (part, pinned, event, inputs, turns, needs) = Default::default();
        Self { graph, store, from, part, pinned, event, inputs, turns, needs, is_secret: false }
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
        Err(Fault::new(Code::LimitExceeded, message).into())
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
        let found = self.graph.cells_of(self.from, reference, self);
        Ok(self.finish(found)?.0.into_iter().flatten().collect())
    }

    pub fn entities(&mut self, reference: &Ref) -> Result<Vec<EntityId>, Stop> {
        let found = self.graph.entities_of(self.from, reference, self);
        self.finish(found)
    }

    /// The value in the form that its type has in the IR, if it fits that type and its validation.
    pub fn fit(&mut self, types: &Types, schema: &Schema, value: &Value) -> Result<Value, Fault> {
        Ok(fit(types, schema, value, self)?)
    }

    fn finish<T>(&mut self, result: Result<T, EvalError>) -> Result<T, Stop> {
        match self.needs.take() {
            Some(cell) => Err(Stop::Needs(cell)),
            None => result.map_err(|error| Fault::new(Code::EvaluationFailed, error.to_string()).into()),
        }
    }

    fn load(&mut self, cell: CellId) -> Result<Value, EvalError> {
        let datum = match (self.pinned, self.turns) {
            (Some(pinned), _) if cell == self.graph.presence(self.from) => pinned,
            (_, Some((Contested::Only(cells), _))) if !cells.contains(&cell) => self.store.get(cell),
            (_, Some((_, seen))) => seen.get(&cell).ok_or_else(|| {
                self.needs.get_or_insert(cell);
                EvalError::Fault(String::new())
            })?,
            (_, None) => self.store.get(cell),
        };
        self.is_secret |= datum.secret;
        Ok(datum.value.clone())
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

/// As [`View::fit`], with any environment for what the validation reads.
pub(crate) fn fit(
    types: &Types,
    schema: &Schema,
    value: &Value,
    environment: &mut dyn Environment,
) -> Result<Value, Misfit> {
    let value = complete_value(types, schema, value).map_err(|message| Misfit { kind: MisfitKind::Type, message })?;
    check_value(types, schema, &value, environment).map(|()| value)
}

impl From<Misfit> for Fault {
    fn from(Misfit { kind, message }: Misfit) -> Self {
        Self::new(if kind == MisfitKind::Validation { Code::ValidationFailed } else { Code::TypeMismatch }, message)
    }
}

impl Links for View<'_> {
    const IS_EXACT: bool = true;

    fn open_targets(&mut self, graph: &Graph, open: EntityId) -> Result<Vec<Target>, EvalError> {
        let parts = Target::parts(&self.load(graph.presence(open))?);
        Ok(parts.map(|(node, capability)| Target { node: graph.find(&node, open), capability }).into_iter().collect())
    }
}

impl Environment for View<'_> {
    fn read(&mut self, reference: &Ref) -> Result<Value, EvalError> {
        if let Some(cell) = self.part.and_then(|part| self.graph.cell_in_part(self.from, part, reference)) {
            return self.load(cell);
        }
        let (cells, is_list) = self.graph.cells_of(self.from, reference, self)?;
        let mut values = cells.into_iter().map(|cell| cell.map_or(Ok(Value::Null), |cell| self.load(cell)));
        if is_list { values.collect() } else { values.next().unwrap_or(Ok(Value::Null)) }
    }

    fn input(&mut self, name: &str) -> Result<Value, EvalError> {
        self.graph.input(name).map_or(Ok(Value::Null), |cell| self.load(cell))
    }

    fn variable(&mut self, variable: Variable) -> Result<Value, EvalError> {
        Ok(self.fields_of(variable).map(Fields::to_value).unwrap_or_default())
    }

    /// Only an orchestrator can run a declared function, so its result is unset.
    fn function(&mut self, _name: &str, _args: &[Value]) -> Result<Value, EvalError> {
        Ok(Value::Null)
    }
}
