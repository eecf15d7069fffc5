//! Turns a value as a person writes it into the form that the IR has for its type.

use super::{Mismatch, Part, Resolved, Shape, mismatch};
use crate::{Map, Schema, Text, Type, Types, Value};

/// Gives a value its form in the IR, at every depth: `"4 GiB"` becomes a scalar in the canonical unit, a missing
/// field takes its default, an integer for a float becomes one, and `UNBOUNDED` in a range becomes `null`.
///
/// It fails only on a scalar that it cannot read. What else does not fit stays as it is, for
/// [`check_value`](super::check_value) to report.
pub fn complete_value(types: &Types, schema: &Schema, value: &Value) -> Result<Value, String> {
    complete(types, schema.into(), value).map_err(|mismatch| mismatch.describe())
}

fn complete(types: &Types, shape: Shape<'_>, value: &Value) -> Result<Value, Mismatch> {
    let resolved = shape.resolve(types);
    let entry = |value: &Value, part: Part| match resolved.entry_schema {
        Some(schema) => complete(types, schema.into(), value).map_err(|found| found.inside(part)),
        None => Ok(value.clone()),
    };
    Ok(match (resolved.base, resolved.declared, value) {
        ("float", ..) if let Some(whole) = value.as_i64() => Value::Float(whole as f64),
        ("integer", _, Value::Float(_)) => value.as_i64().map_or_else(|| value.clone(), Value::from),
        ("version", _, Value::Integer(major)) => format!("{major}.0").as_str().into(),
        ("version", _, Value::Float(number)) => format!("{number:?}").as_str().into(),
        ("range", _, Value::List(ends)) if ends.len() == 2 && ends[1].as_str() == Some("UNBOUNDED") => {
            [ends[0].clone(), Value::Null].into_iter().collect()
        }
        ("scalar", Some(declared), Value::String(text)) => match split_scalar(text) {
            Some((number, unit)) => scalar(declared, &number, unit)?,
            None => return mismatch("the string is not a number followed by a unit"),
        },
        ("scalar", Some(declared), _) if let Some((number, unit)) = value.as_scalar() => {
            scalar(declared, number, unit)?
        }
        ("list", _, Value::List(items)) => {
            items.iter().enumerate().map(|(index, item)| entry(item, Part::Index(index))).collect::<Result<_, _>>()?
        }
        ("map", _, Value::Map(map)) => {
            let entries = map.iter().map(|(key, value)| {
                let spelled = match resolved.key_schema.map(Shape::from) {
                    Some(shape) => complete(types, shape, &key_value(&shape.resolve(types), key))?.to_text(),
                    None => key.clone(),
                };
                Ok((spelled, entry(value, Part::Key(key.clone()))?))
            });
            Value::Map(entries.collect::<Result<_, _>>()?)
        }
        ("fields", Some(declared), Value::Map(map)) => Value::Map(fields(types, shape, declared, map)?),
        _ => value.clone(),
    })
}

fn fields(types: &Types, shape: Shape<'_>, declared: &Type, given: &Map<Value>) -> Result<Map<Value>, Mismatch> {
    let defaults =
        shape.fields_of(declared).filter_map(|(name, field)| Some(Ok((name.clone(), field.default.clone()?))));
    let given = given.iter().map(|(name, value)| match shape.fields.get(name).or(declared.properties.get(name)) {
        Some(field) => match complete(types, field.into(), value) {
            Ok(value) => Ok((name.clone(), value)),
            Err(found) => Err(found.inside(Part::Field(name.clone()))),
        },
        None => Ok((name.clone(), value.clone())),
    });
    defaults.chain(given).collect()
}

/// The value that a map's key stands for: the reverse of [`Value::to_text`].
pub(super) fn key_value(key_type: &Resolved<'_>, key: &Text) -> Value {
    let parsed = match key_type.base {
        "string" | "any" | "bytes" | "timestamp" | "version" => None,
        "integer" => key.parse::<i64>().ok().map(Value::from).filter(|value| value.to_text() == *key),
        "scalar" => split_scalar(key).map(|(number, unit)| Value::scalar(number, unit)),
        _ => serde_json::from_str(key).ok(),
    };
    parsed.filter(|value| !value.is_null()).unwrap_or_else(|| key.clone().into())
}

/// The longest start of the text that is a number, and the rest. In `1 EB`, `E` starts no exponent.
fn split_scalar(text: &str) -> Option<(Value, &str)> {
    let text = text.trim();
    let skip_digits =
        |from: usize| from + text[from..].bytes().take_while(|byte| b"0123456789.".contains(byte)).count();
    let skip_sign = |from: usize| from + usize::from(text[from..].starts_with(['+', '-']));
    let mut end = skip_digits(skip_sign(0));
    if text[end..].starts_with(['e', 'E']) && skip_digits(skip_sign(end + 1)) > skip_sign(end + 1) {
        end = skip_digits(skip_sign(end + 1));
    }
    let (number, unit) = text.split_at(end);
    let number = number.parse::<i64>().map(Value::from).or_else(|_| number.parse::<f64>().map(Value::from)).ok()?;
    Some((number, unit.trim_start())).filter(|(_, unit)| !unit.is_empty())
}

fn scalar(declared: &Type, number: &Value, unit: &str) -> Result<Value, Mismatch> {
    // Simple Profile's units are the same in any case.
    let mut alike = declared.units.iter().filter(|(name, _)| name.eq_ignore_ascii_case(unit)).map(|(_, size)| size);
    let size = declared.units.get(unit).or_else(|| alike.next().filter(|_| alike.next().is_none()));
    let canonical = declared.unit.as_deref().unwrap_or(unit);
    let Some(size) = size.or((canonical == unit).then_some(&Value::Integer(1))) else {
        let units: Vec<&str> = declared.units.keys().map(Text::as_str).collect();
        return mismatch(format!("the unit is not one of {}", units.join(", ")));
    };
    let product = number.as_f64().zip(size.as_f64()).map_or(f64::NAN, |(number, size)| times(number, size));
    if declared.number.as_deref() != Some("integer") {
        return Ok(Value::scalar(product.into(), canonical));
    }
    let whole = match number.as_i64().zip(size.as_i64()) {
        Some((number, size)) => number.checked_mul(size),
        None => Value::Float(product).as_i64(),
    };
    match whole {
        Some(whole) => Ok(Value::scalar(whole.into(), canonical)),
        None => mismatch(format!("the scalar is not a whole number of `{canonical}` that fits 64 bits")),
    }
}

/// Rounds to 15 digits, as the compiler does, so that `9 ms` is 0.009 s and not 0.009000000000000001 s.
fn times(number: f64, size: f64) -> f64 {
    let product = number * size;
    if size == 1.0 || product.fract() == 0.0 { product } else { format!("{product:.14e}").parse().unwrap_or(product) }
}
