//! The built-in calls, on arguments that are known.

use std::cmp::Ordering;
use std::collections::HashSet;

use super::literal::{Timestamp, Version};
use super::{EvalError, arithmetic, fault, pattern};
use crate::{Builtin, Operand, Value};

/// A value that doubles at each event would otherwise take all memory within seconds.
const MAX_JOINED_BYTES: usize = 256 << 20;

/// Carries out one call.
pub fn apply(call: Builtin, operand: Option<Operand>, args: &[Value]) -> Result<Value, EvalError> {
    use Builtin as B;
    let result = match (call, args) {
        (B::List, _) => Some(args.iter().cloned().collect()),
        (B::Map, _) if args.len().is_multiple_of(2) => {
            let entries = args.chunks_exact(2).filter(|pair| !pair.iter().any(Value::is_null));
            Some(Value::Map(entries.map(|pair| (pair[0].to_text(), pair[1].clone())).collect()))
        }
        (B::If, [condition, then, otherwise]) => {
            Some(if *condition == Value::Bool(true) { then } else { otherwise }.clone())
        }
        (B::And, _) if args.contains(&Value::Bool(false)) => Some(false.into()),
        (B::Or, _) if args.contains(&Value::Bool(true)) => Some(true.into()),
        (B::Equal, [a, b]) => Some(equal(a, b, operand).into()),
        _ if args.iter().any(Value::is_null) => Some(Value::Null),
        (B::Sum | B::Difference | B::Product | B::Quotient | B::Remainder | B::Round | B::Floor | B::Ceil, _) => {
            return arithmetic::apply(call, operand, args);
        }
        (B::Concat | B::Join, _) if joined_size(call, args) > MAX_JOINED_BYTES => {
            return fault(format!("`{}` would give more than {MAX_JOINED_BYTES} bytes", call.name()));
        }
        (B::Matches, [Value::String(text), Value::String(pattern)]) => Some(pattern::is_match(text, pattern)?.into()),
        (B::Token, [Value::String(text), Value::String(separators), index]) => {
            let index = index.as_i64().and_then(|index| usize::try_from(index).ok());
            match index.and_then(|index| text.split(|c| separators.contains(c)).nth(index)) {
                Some(part) => Some(part.into()),
                None => return fault("`token` has no part at that index"),
            }
        }
        _ => test(call, operand, args).map(Value::Bool).or_else(|| transform(call, operand, args)),
    };
    result.map_or_else(|| fault(format!("`{}` cannot take these arguments", call.name())), Ok)
}

/// The calls that give a boolean.
fn test(call: Builtin, operand: Option<Operand>, args: &[Value]) -> Option<bool> {
    use Builtin as B;
    use Value::{Bool, List, Map, String};
    let same = |a: &[Value], b: &[Value]| a.len() == b.len() && a.iter().zip(b).all(|(a, b)| equal(a, b, operand));
    Some(match (call, args) {
        (B::And | B::Or, _) if args.iter().all(|arg| arg.as_bool().is_some()) => call == B::And,
        (B::Not, [Bool(a)]) => !a,
        (B::Xor, [Bool(a), Bool(b)]) => a != b,
        (B::GreaterThan, [a, b]) => compare(a, b, operand)?.is_some_and(Ordering::is_gt),
        (B::GreaterOrEqual, [a, b]) => compare(a, b, operand)?.is_some_and(Ordering::is_ge),
        (B::LessThan, [a, b]) => compare(a, b, operand)?.is_some_and(Ordering::is_lt),
        (B::LessOrEqual, [a, b]) => compare(a, b, operand)?.is_some_and(Ordering::is_le),
        (B::ValidValues, [value, all]) | (B::HasEntry, [all, value]) => has_entry(all, value, operand)?,
        (B::HasPrefix, [String(whole), String(part)]) => whole.starts_with(part.as_str()),
        (B::HasSuffix, [String(whole), String(part)]) => whole.ends_with(part.as_str()),
        (B::Contains, [String(whole), String(part)]) => whole.contains(part.as_str()),
        (B::HasPrefix, [List(whole), List(part)]) => same(&whole[..part.len().min(whole.len())], part),
        (B::HasSuffix, [List(whole), List(part)]) => same(&whole[whole.len().saturating_sub(part.len())..], part),
        (B::Contains, [List(whole), List(part)]) => {
            part.is_empty() || whole.windows(part.len()).any(|window| same(window, part))
        }
        (B::HasKey, [Map(map), key]) => map.contains_key(&key.to_text()),
        (B::HasAllKeys, [Map(map), List(keys)]) => keys.iter().all(|key| map.contains_key(&key.to_text())),
        (B::HasAnyKey, [Map(map), List(keys)]) => keys.iter().any(|key| map.contains_key(&key.to_text())),
        (B::HasAllEntries | B::HasAnyEntry, [all, List(wanted)]) => {
            let present = entry_set(all, operand)?;
            let mut found = wanted.iter().map(|value| present.contains(&normal(value, operand)));
            if call == B::HasAllEntries { found.all(|found| found) } else { found.any(|found| found) }
        }
        _ => return None,
    })
}

/// The calls on strings, lists and maps that give something else.
fn transform(call: Builtin, operand: Option<Operand>, args: &[Value]) -> Option<Value> {
    use Builtin as B;
    use Value::{List, Map, String};
    let lists = || args.iter().map(Value::as_list).collect::<Option<Vec<&[Value]>>>();
    Some(match (call, args) {
        (B::Get, [List(items), index]) => {
            usize::try_from(index.as_i64()?).ok().and_then(|index| items.get(index)).cloned().unwrap_or_default()
        }
        (B::Get, [Map(map), key]) => map.get(&key.to_text()).cloned().unwrap_or_default(),
        (B::Length, [String(text)]) if operand == Some(Operand::Bytes) => {
            Value::Integer((text.trim_end_matches('=').len() * 3 / 4) as i64)
        }
        (B::Length, [String(text)]) => Value::Integer(text.chars().count() as i64),
        (B::Length, [List(items)]) => Value::Integer(items.len() as i64),
        (B::Length, [Map(map)]) => Value::Integer(map.len() as i64),
        (B::Concat, [List(_), ..]) => lists()?.into_iter().flatten().cloned().collect(),
        (B::Concat, _) => join(args, ""),
        (B::Join, [List(items)]) => join(items, ""),
        (B::Join, [List(items), String(separator)]) => join(items, separator),
        (B::Union, _) => distinct(lists()?.into_iter().flatten(), operand),
        (B::Intersection, [List(first), others @ ..]) => {
            let others = others.iter().map(|other| entry_set(other, operand)).collect::<Option<Vec<_>>>()?;
            let common = first.iter().filter(|item| others.iter().all(|set| set.contains(&normal(item, operand))));
            distinct(common, operand)
        }
        _ => return None,
    })
}

/// About how many bytes `concat` or `join` would give. It can be far more than its arguments have.
pub fn joined_size(call: Builtin, args: &[Value]) -> usize {
    let size = |value: &Value| match value {
        Value::String(text) => text.len(),
        Value::List(items) => size_of_val::<[Value]>(items),
        _ => size_of::<Value>(),
    };
    match (call, args) {
        (Builtin::Join, [Value::List(items), separator @ ..]) => {
            let between: usize = separator.iter().map(size).sum();
            items.iter().map(|item| size(item) + between).fold(0, usize::saturating_add)
        }
        _ => args.iter().map(size).fold(0, usize::saturating_add),
    }
}

fn join(items: &[Value], separator: &str) -> Value {
    if items.iter().any(Value::is_null) {
        return Value::Null;
    }
    let mut joined = String::new();
    for (at, item) in items.iter().enumerate() {
        joined.push_str(if at == 0 { "" } else { separator });
        joined.push_str(&item.to_text());
    }
    joined.as_str().into()
}

fn distinct<'v>(items: impl Iterator<Item = &'v Value>, operand: Option<Operand>) -> Value {
    let mut seen = HashSet::new();
    items.filter(|item| seen.insert(normal(item, operand))).cloned().collect()
}

fn has_entry(all: &Value, value: &Value, operand: Option<Operand>) -> Option<bool> {
    match all {
        Value::List(items) => Some(items.iter().any(|item| equal(item, value, operand))),
        Value::Map(map) => Some(map.values().any(|item| equal(item, value, operand))),
        _ => None,
    }
}

fn entry_set(all: &Value, operand: Option<Operand>) -> Option<HashSet<Value>> {
    match all {
        Value::List(items) => Some(items.iter().map(|item| normal(item, operand)).collect()),
        Value::Map(map) => Some(map.values().map(|item| normal(item, operand)).collect()),
        _ => None,
    }
}

fn equal(a: &Value, b: &Value, operand: Option<Operand>) -> bool {
    match operand {
        Some(Operand::Version | Operand::Timestamp) => normal(a, operand) == normal(b, operand),
        _ => a == b,
    }
}

/// One spelling for all the ways to write the same version or instant.
fn normal(value: &Value, operand: Option<Operand>) -> Value {
    let spelled = match (value, operand) {
        (Value::List(items), Some(Operand::Version | Operand::Timestamp)) => {
            return items.iter().map(|item| normal(item, operand)).collect();
        }
        (Value::String(text), Some(Operand::Version)) => Version::parse(text).map(|parsed| format!("{parsed:?}")),
        (Value::String(text), Some(Operand::Timestamp)) => Timestamp::parse(text).map(|parsed| format!("{parsed:?}")),
        _ => None,
    };
    spelled.map_or_else(|| value.clone(), |text| text.as_str().into())
}

/// `None` for values that cannot be compared, and `Some(None)` for those with no order, such as NaN.
fn compare(a: &Value, b: &Value, operand: Option<Operand>) -> Option<Option<Ordering>> {
    match (a, b, operand) {
        (Value::String(a), Value::String(b), Some(Operand::Version)) => {
            Some(Version::parse(a)?.partial_cmp(&Version::parse(b)?))
        }
        (Value::String(a), Value::String(b), Some(Operand::Timestamp)) => {
            Some(Some(Timestamp::parse(a)?.cmp(&Timestamp::parse(b)?)))
        }
        (Value::String(a), Value::String(b), None) => Some(Some(a.cmp(b))),
        (Value::Map(_), Value::Map(_), _) => {
            let ((a, unit), (b, other_unit)) = (a.as_scalar()?, b.as_scalar()?);
            if unit == other_unit { compare(a, b, Some(Operand::Float)) } else { None }
        }
        _ => match (a.as_i64(), b.as_i64()) {
            (Some(a), Some(b)) => Some(Some(a.cmp(&b))),
            _ => Some(a.as_f64()?.partial_cmp(&b.as_f64()?)),
        },
    }
}
