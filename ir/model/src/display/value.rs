//! Prints values.

use std::fmt::Write;

use super::Key;
use crate::eval::time::{DURATION, DURATION_UNITS, milliseconds};
use crate::{Types, Value};

/// How a value is worded. In each style a string has quotes, a scalar reads `4 B`, and a duration `30 d`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ValueStyle {
    /// As in an expression: a list or map is JSON, even if it holds scalars.
    Literal,
    /// As in a trace: `{"sizes":[4 B,8 B]}`.
    Compact,
    /// As in a plan: `{sizes: [4 B, 8 B]}`.
    Spaced,
}

/// A value on one line.
pub fn value(value: &Value, style: ValueStyle) -> String {
    let mut out = String::new();
    push_value(&mut out, value, style);
    out
}

fn push_value(out: &mut String, value: &Value, style: ValueStyle) {
    let separator = if style == ValueStyle::Spaced { ", " } else { "," };
    match value {
        _ if let Some(length) = milliseconds(value) => out.push_str(&duration(length.into())),
        _ if value.as_scalar().is_some() => out.push_str(&value.to_text()),
        Value::List(items) if style != ValueStyle::Literal => {
            out.push('[');
            for (at, item) in items.iter().enumerate() {
                if at > 0 {
                    out.push_str(separator);
                }
                push_value(out, item, style);
            }
            out.push(']');
        }
        Value::Map(map) if style != ValueStyle::Literal => {
            out.push('{');
            for (at, (key, entry)) in map.iter().enumerate() {
                if at > 0 {
                    out.push_str(separator);
                }
                let _ = match style {
                    ValueStyle::Spaced if Key(key).is_plain() => write!(out, "{key}: "),
                    ValueStyle::Spaced => write!(out, "{}: ", Value::from(key.clone())),
                    _ => write!(out, "{}:", Value::from(key.clone())),
                };
                push_value(out, entry, style);
            }
            out.push('}');
        }
        _ => {
            let _ = write!(out, "{value}");
        }
    }
}

/// So many milliseconds, in the largest unit that gives a whole number.
pub(super) fn duration(milliseconds: i128) -> String {
    let sizes = DURATION_UNITS.iter().map(|(unit, size)| (*unit, i128::from(*size)));
    let mut whole = sizes.filter(|(_, size)| milliseconds != 0 && milliseconds % size == 0);
    let (unit, size) = whole.next_back().unwrap_or(("ms", 1));
    format!("{} {unit}", milliseconds / size)
}

/// As in a table: a scalar in the largest unit that gives a whole number, a string as it is, and the rest as JSON.
pub fn in_best_unit(value: &Value, type_id: &str, types: &Types) -> String {
    scalar_in_best_unit(value, type_id, types).unwrap_or_else(|| value.to_text().to_string())
}

fn scalar_in_best_unit(value: &Value, type_id: &str, types: &Types) -> Option<String> {
    // A query can compute a duration in a service that has no use for the type.
    if type_id == DURATION && !types.data.contains_key(DURATION) {
        return Some(duration(milliseconds(value)?.into()));
    }
    let (number, canonical) = value.as_scalar()?;
    let number = number.as_f64()?;
    let units = types.data.get(type_id)?.units.iter().filter(|(unit, _)| !is_lookalike(unit, canonical));
    let amounts = units.filter_map(|(unit, size)| Some((unit, whole_amount(number, size.as_f64()?)?)));
    let (unit, amount) = amounts.max_by(|a, b| b.1.abs().total_cmp(&a.1.abs()))?;
    Some(format!("{amount} {unit}"))
}

/// `MBps` is no multiple of `bps` to a reader, who would take `1 MBps` for an eighth of `8 Mbps`.
fn is_lookalike(unit: &str, canonical: &str) -> bool {
    !unit.ends_with(canonical) && unit.to_lowercase().ends_with(&canonical.to_lowercase())
}

/// How many units of that size make the number, if that is a whole number and not 0.
fn whole_amount(number: f64, size: f64) -> Option<f64> {
    let amount = number / size;
    let whole = amount.round();
    // A float holds 0.7 and 0.001 only nearly, so their quotient just misses 700. Whole numbers are exact.
    let is_exact = number.fract() == 0.0 && size.fract() == 0.0;
    let tolerance = if is_exact { 0.0 } else { 2.0 * f64::EPSILON * whole.abs() };
    (whole != 0.0 && (amount - whole).abs() <= tolerance).then_some(whole)
}

/// The keys and indexes that lead into a value, such as `["ports"][0]`.
pub fn value_path(path: &[Value]) -> String {
    path.iter().map(|key| format!("[{key}]")).collect()
}
