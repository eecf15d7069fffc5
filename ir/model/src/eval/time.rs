//! Durations, and arithmetic on timestamps.

use super::literal::Timestamp;
use super::{EvalError, fault};
use crate::Value;

/// The name of the scalar type of `scarpia_1_1`.
pub const DURATION: &str = "duration";

/// Its units, each with its size in the first.
pub const DURATION_UNITS: [(&str, i64); 5] =
    [("ms", 1), ("s", 1_000), ("m", 60_000), ("h", 3_600_000), ("d", 86_400_000)];

const NANOSECONDS_PER_MILLISECOND: i128 = 1_000_000;

/// So many milliseconds, as a value.
pub fn duration(milliseconds: i64) -> Value {
    Value::scalar(milliseconds.into(), "ms")
}

/// The length of a duration.
pub fn milliseconds(duration: &Value) -> Option<i64> {
    duration.as_scalar().filter(|(_, unit)| *unit == "ms")?.0.as_i64()
}

fn instant(value: &Value) -> Option<i128> {
    Some(Timestamp::parse(value.as_str()?)?.unix_nanoseconds())
}

pub(super) fn shift(args: &[Value]) -> Result<Option<Value>, EvalError> {
    let [start, length] = args else { return Ok(None) };
    let Some((start, length)) = instant(start).zip(milliseconds(length)) else { return Ok(None) };
    match Timestamp::text_of(start + i128::from(length) * NANOSECONDS_PER_MILLISECOND) {
        Some(text) => Ok(Some(text.as_str().into())),
        None => fault("the time is not within the years 0 to 9999"),
    }
}

pub(super) fn elapsed(later: &Value, earlier: &Value) -> Option<Value> {
    let length = (instant(later)? - instant(earlier)?) / NANOSECONDS_PER_MILLISECOND;
    Some(duration(length.try_into().ok()?))
}
