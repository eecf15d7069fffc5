//! The one evaluator: it serves constant folding, validation, simulation and queries.
//!
//! Unset is `null`. It equals `null`, and any other use of it makes the result unset.

mod arithmetic;
mod calls;
mod collections;
pub(crate) mod literal;
pub(crate) mod pattern;
mod run;
pub(crate) mod time;
mod weight;

use std::fmt;
use std::sync::Arc;

pub use calls::{apply, joined_size};
pub use weight::bytes_up_to;

use crate::{Builtin, Expr, FunctionCall, Operand, Ref, Value, Variable};

/// Why an expression has no value.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum EvalError {
    /// It needs something that the environment does not know.
    Unknown,
    /// A call cannot be carried out, such as a division by zero. The text holds no operand, which may be secret.
    Fault(String),
}

impl fmt::Display for EvalError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Unknown => "the value is not known",
            Self::Fault(message) => message,
        })
    }
}

impl std::error::Error for EvalError {}

pub(crate) fn fault<T>(message: impl Into<String>) -> Result<T, EvalError> {
    Err(EvalError::Fault(message.into()))
}

/// Supplies what an expression reads. Each method answers [`EvalError::Unknown`] unless it is overridden.
pub trait Environment {
    /// The present value of a slot or artifact; `null` if it is unset.
    fn read(&mut self, _reference: &Ref) -> Result<Value, EvalError> {
        Err(EvalError::Unknown)
    }

    /// The value of an open input.
    fn input(&mut self, _name: &str) -> Result<Value, EvalError> {
        Err(EvalError::Unknown)
    }

    /// The value of a variable.
    fn variable(&mut self, _variable: Variable) -> Result<Value, EvalError> {
        Err(EvalError::Unknown)
    }

    /// The present time, as a timestamp.
    fn now(&mut self) -> Result<Value, EvalError> {
        Err(EvalError::Unknown)
    }

    /// The result of a function that is not built in.
    fn function(&mut self, _name: &str, _args: &[Value]) -> Result<Value, EvalError> {
        Err(EvalError::Unknown)
    }
}

/// An environment that knows, at most, the value under validation.
pub struct Constants<'v>(pub Option<&'v Value>);

impl Environment for Constants<'_> {
    fn variable(&mut self, variable: Variable) -> Result<Value, EvalError> {
        self.0.filter(|_| variable == Variable::Value).cloned().ok_or(EvalError::Unknown)
    }
}

/// The value of an expression. `if`, `and`, `or`, `coalesce`, `keep` and `for` read their arguments from the left,
/// and only as far as needed.
pub fn evaluate<E: Environment + ?Sized>(expr: &Expr, environment: &mut E) -> Result<Value, EvalError> {
    run::Run::new(environment).value(expr)
}

/// Evaluates all that the environment knows, and leaves the rest. A call that faults is left as it is,
/// since run time may never reach it.
pub fn fold<E: Environment + ?Sized>(expr: &Expr, environment: &mut E) -> Expr {
    let mut args: Vec<Expr> = expr.args().iter().map(|arg| fold(arg, environment)).collect();
    match expr {
        Expr::Call(call) if call.call == Builtin::Now => environment.now().map_or_else(|_| expr.clone(), Expr::Literal),
        Expr::Call(call) => {
            fold_call(call.call, call.operand, &mut args).unwrap_or_else(|_| Expr::call(call.call, call.operand, args))
        }
        Expr::Function(call) => {
            let known: Option<Vec<Value>> = args.iter().map(|arg| arg.as_literal().cloned()).collect();
            match known.and_then(|known| environment.function(&call.function, &known).ok()) {
                Some(value) => Expr::Literal(value),
                None => Expr::Function(Arc::new(FunctionCall { function: call.function.clone(), args })),
            }
        }
        _ => evaluate(expr, environment).map_or_else(|_| expr.clone(), Expr::Literal),
    }
}

/// One call, folded as far as its arguments allow. It takes the arguments, unless it faults.
pub fn fold_call(call: Builtin, operand: Option<Operand>, args: &mut Vec<Expr>) -> Result<Expr, EvalError> {
    match call {
        Builtin::For => return fold_comprehension(args),
        Builtin::Item | Builtin::Now => return Ok(Expr::call(call, operand, std::mem::take(args))),
        _ => {}
    }
    if args.iter().all(|arg| arg.as_literal().is_some()) {
        let values: Vec<Value> = args.iter().filter_map(|arg| arg.as_literal().cloned()).collect();
        return apply(call, operand, &values).map(Expr::Literal);
    }
    match (call, args.as_slice()) {
        (Builtin::If, [Expr::Literal(condition), _, _]) => {
            return Ok(args.swap_remove(if *condition == Value::Bool(true) { 1 } else { 2 }));
        }
        (Builtin::And | Builtin::Or, _) => {
            let decisive = Expr::Literal(Value::Bool(call == Builtin::Or));
            if args.contains(&decisive) {
                return Ok(decisive);
            }
            args.retain(|arg| !matches!(arg, Expr::Literal(Value::Bool(_))));
            if args.len() == 1 {
                return Ok(args.swap_remove(0));
            }
        }
        (Builtin::Keep, _) => return Ok(fold_keep(std::mem::take(args))),
        (Builtin::Coalesce, _) => {
            args.retain(|arg| *arg != Expr::default());
            if args.len() == 1 || args.first().is_some_and(|first| first.as_literal().is_some()) {
                return Ok(args.swap_remove(0));
            }
        }
        (Builtin::Get, [Expr::Call(whole), Expr::Literal(key)]) => {
            if let Some(part) = written_part(whole.call, &whole.args, key) {
                return Ok(part);
            }
        }
        _ => {}
    }
    Ok(Expr::call(call, operand, std::mem::take(args)))
}

/// Its condition and its value are no constants even where the whole is, so the whole is tried.
fn fold_comprehension(args: &mut Vec<Expr>) -> Result<Expr, EvalError> {
    let whole = Expr::call(Builtin::For, None, args.clone());
    let folded = match evaluate(&whole, &mut Constants(None)) {
        Ok(value) => Expr::Literal(value),
        Err(EvalError::Unknown) => whole,
        Err(error) => return Err(error),
    };
    args.clear();
    Ok(folded)
}

/// Drops the values that are never kept. If all others always are, it is a plain list.
fn fold_keep(args: Vec<Expr>) -> Expr {
    let holds = |pair: &[Expr]| pair[0].as_literal().map(|condition| *condition == Value::Bool(true));
    let pairs = args.chunks_exact(2).filter(|pair| holds(pair) != Some(false));
    if pairs.clone().any(|pair| holds(pair).is_none()) {
        return Expr::call(Builtin::Keep, None, pairs.flatten().cloned().collect());
    }
    match pairs.clone().map(|pair| pair[1].as_literal().cloned()).collect::<Option<Value>>() {
        Some(list) => Expr::Literal(list),
        None => Expr::call(Builtin::List, None, pairs.map(|pair| pair[1].clone()).collect()),
    }
}

/// The entry of a list or map that is spelled out, even though other entries are unknown.
fn written_part(call: Builtin, args: &[Expr], key: &Value) -> Option<Expr> {
    match call {
        Builtin::List => args.get(usize::try_from(key.as_i64()?).ok()?).cloned(),
        Builtin::Map if args.iter().step_by(2).all(|key| key.as_literal().is_some()) => {
            let key = key.to_text();
            let found = args.chunks_exact(2).rfind(|pair| pair[0].as_literal().is_some_and(|k| k.to_text() == key));
            Some(found.map_or_else(Expr::default, |pair| pair[1].clone()))
        }
        _ => None,
    }
}
