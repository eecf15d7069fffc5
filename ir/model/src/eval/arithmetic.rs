//! Arithmetic on integers, floats and scalars. Integers are 64 bits wide and never wrap.

use super::{EvalError, fault};
use crate::{Builtin, Operand, Value};

/// The built-ins that this file carries out. A new one cannot come here without a variant, and so without its arms.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Operator {
    Sum,
    Difference,
    Product,
    Quotient,
    Remainder,
    Round,
    Floor,
    Ceil,
}

impl Operator {
    fn name(self) -> &'static str {
        let builtin = match self {
            Self::Sum => Builtin::Sum,
            Self::Difference => Builtin::Difference,
            Self::Product => Builtin::Product,
            Self::Quotient => Builtin::Quotient,
            Self::Remainder => Builtin::Remainder,
            Self::Round => Builtin::Round,
            Self::Floor => Builtin::Floor,
            Self::Ceil => Builtin::Ceil,
        };
        builtin.name()
    }
}

pub(super) fn apply(call: Operator, operand: Option<Operand>, args: &[Value]) -> Result<Value, EvalError> {
    let mut units = args.iter().filter_map(Value::as_scalar).map(|(_, unit)| unit);
    let unit = units.next();
    if units.any(|other| Some(other) != unit) {
        return fault(format!("`{}` cannot mix scalars of different units", call.name()));
    }
    let numbers: Vec<&Value> = args.iter().map(|arg| arg.as_scalar().map_or(arg, |(number, _)| number)).collect();
    let is_integer = |number: &&Value| operand == Some(Operand::Integer) || !matches!(number, Value::Float(_));
    let integers: Option<Vec<i64>> = numbers.iter().map(|number| Some(*number).filter(is_integer)?.as_i64()).collect();
    let whole_scalar = unit.is_some() && operand == Some(Operand::Integer);
    let number = match integers {
        Some(integers) if operand != Some(Operand::Float) && (call != Operator::Quotient || whole_scalar) => {
            on_integers(call, &integers)?
        }
        _ => {
            let Some(floats) = numbers.iter().map(|number| number.as_f64()).collect::<Option<Vec<f64>>>() else {
                return fault(format!("`{}` needs numbers", call.name()));
            };
            let result = on_floats(call, &floats)?;
            let rounds = matches!(call, Operator::Round | Operator::Floor | Operator::Ceil);
            if rounds || whole_scalar { truncate(result)? } else { result.into() }
        }
    };
    Ok(match unit {
        Some(unit) => Value::scalar(number, unit),
        None => number,
    })
}

fn on_integers(call: Operator, args: &[i64]) -> Result<Value, EvalError> {
    let result = match (call, args) {
        (Operator::Sum, _) => args.iter().try_fold(0, |sum: i64, arg| sum.checked_add(*arg)),
        (Operator::Product, _) => args.iter().try_fold(1, |product: i64, arg| product.checked_mul(*arg)),
        (Operator::Difference, [a, b]) => a.checked_sub(*b),
        (Operator::Quotient | Operator::Remainder, [_, 0]) => return fault("division by zero"),
        (Operator::Quotient, [a, b]) => a.checked_div(*b),
        (Operator::Remainder, [a, b]) => Some(a.wrapping_rem(*b)),
        (Operator::Round | Operator::Floor | Operator::Ceil, [a]) => Some(*a),
        (Operator::Difference | Operator::Quotient | Operator::Remainder, _)
        | (Operator::Round | Operator::Floor | Operator::Ceil, _) => return wrong_count(call),
    };
    result.map_or_else(overflow, |result| Ok(result.into()))
}

fn on_floats(call: Operator, args: &[f64]) -> Result<f64, EvalError> {
    Ok(match (call, args) {
        (Operator::Sum, _) => args.iter().sum(),
        (Operator::Product, _) => args.iter().product(),
        (Operator::Difference, [a, b]) => a - b,
        (Operator::Quotient | Operator::Remainder, [_, 0.0]) => return fault("division by zero"),
        (Operator::Quotient, [a, b]) => a / b,
        (Operator::Remainder, [a, b]) => a % b,
        (Operator::Round, [a]) if a - a.floor() > 0.5 => a.ceil(),
        (Operator::Round | Operator::Floor, [a]) => a.floor(),
        (Operator::Ceil, [a]) => a.ceil(),
        (Operator::Difference | Operator::Quotient | Operator::Remainder, _)
        | (Operator::Round | Operator::Floor | Operator::Ceil, _) => return wrong_count(call),
    })
}

fn truncate(number: f64) -> Result<Value, EvalError> {
    if (i64::MIN as f64..i64::MAX as f64).contains(&number) { Ok((number as i64).into()) } else { overflow() }
}

fn overflow<T>() -> Result<T, EvalError> {
    fault("the result does not fit a 64-bit integer")
}

fn wrong_count<T>(call: Operator) -> Result<T, EvalError> {
    fault(format!("`{}` cannot take this number of arguments", call.name()))
}
