//! Arithmetic on integers, floats and scalars. Integers are 64 bits wide and never wrap.

use super::{EvalError, fault};
use crate::{Builtin, Operand, Value};

pub(super) fn apply(call: Builtin, operand: Option<Operand>, args: &[Value]) -> Result<Value, EvalError> {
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
        Some(integers) if operand != Some(Operand::Float) && (call != Builtin::Quotient || whole_scalar) => {
            on_integers(call, &integers)?
        }
        _ => {
            let Some(floats) = numbers.iter().map(|number| number.as_f64()).collect::<Option<Vec<f64>>>() else {
                return fault(format!("`{}` needs numbers", call.name()));
            };
            let result = on_floats(call, &floats)?;
            let rounds = matches!(call, Builtin::Round | Builtin::Floor | Builtin::Ceil);
            if rounds || whole_scalar { truncate(result)? } else { result.into() }
        }
    };
    Ok(match unit {
        Some(unit) => Value::scalar(number, unit),
        None => number,
    })
}

fn on_integers(call: Builtin, args: &[i64]) -> Result<Value, EvalError> {
    let result = match (call, args) {
        (Builtin::Sum, _) => args.iter().try_fold(0, |sum: i64, arg| sum.checked_add(*arg)),
        (Builtin::Product, _) => args.iter().try_fold(1, |product: i64, arg| product.checked_mul(*arg)),
        (Builtin::Difference, [a, b]) => a.checked_sub(*b),
        (Builtin::Quotient | Builtin::Remainder, [_, 0]) => return fault("division by zero"),
        (Builtin::Quotient, [a, b]) => a.checked_div(*b),
        (Builtin::Remainder, [a, b]) => Some(a.wrapping_rem(*b)),
        (Builtin::Round | Builtin::Floor | Builtin::Ceil, [a]) => Some(*a),
        _ => return wrong_count(call),
    };
    result.map_or_else(overflow, |result| Ok(result.into()))
}

fn on_floats(call: Builtin, args: &[f64]) -> Result<f64, EvalError> {
    Ok(match (call, args) {
        (Builtin::Sum, _) => args.iter().sum(),
        (Builtin::Product, _) => args.iter().product(),
        (Builtin::Difference, [a, b]) => a - b,
        (Builtin::Quotient | Builtin::Remainder, [_, 0.0]) => return fault("division by zero"),
        (Builtin::Quotient, [a, b]) => a / b,
        (Builtin::Remainder, [a, b]) => a % b,
        (Builtin::Round, [a]) if a - a.floor() > 0.5 => a.ceil(),
        (Builtin::Round | Builtin::Floor, [a]) => a.floor(),
        (Builtin::Ceil, [a]) => a.ceil(),
        _ => return wrong_count(call),
    })
}

fn truncate(number: f64) -> Result<Value, EvalError> {
    if (i64::MIN as f64..i64::MAX as f64).contains(&number) { Ok((number as i64).into()) } else { overflow() }
}

fn overflow<T>() -> Result<T, EvalError> {
    fault("the result does not fit a 64-bit integer")
}

fn wrong_count<T>(call: Builtin) -> Result<T, EvalError> {
    fault(format!("`{}` cannot take this number of arguments", call.name()))
}
