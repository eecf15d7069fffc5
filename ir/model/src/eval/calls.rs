//! The built-in calls, on arguments that are known.

use std::cmp::Ordering;
use std::collections::HashSet;
use std::convert::identity;

use super::arithmetic::Operator;
use super::literal::{Timestamp, Version};
use super::{EvalError, arithmetic, collections, fault, pattern, time};
use crate::{Builtin, Operand, Value};

/// A value that doubles at each event would otherwise take all memory within seconds.
const MAX_JOINED_BYTES: usize = 256 << 20;

/// Carries out one call.
pub fn apply(call: Builtin, operand: Option<Operand>, args: &[Value]) -> Result<Value, EvalError> {
    if let Some(value) = despite_unset(call, operand, args) {
        return Ok(value);
    }
    if args.iter().any(Value::is_null) && !matches!(call, Builtin::Min | Builtin::Max) {
        return Ok(Value::Null);
    }
    match on_set_arguments(call, operand, args)? {
        Some(value) => Ok(value),
        None => fault(format!("`{}` cannot take these arguments", call.name())),
    }
}

/// The few calls that can have a value though an argument is unset.
fn despite_unset(call: Builtin, operand: Option<Operand>, args: &[Value]) -> Option<Value> {
    use Builtin as B;
    Some(match (call, args) {
        (B::List, _) => args.iter().cloned().collect(),
        (B::Map, _) if args.len().is_multiple_of(2) => {
            let entries = args.chunks_exact(2).filter(|pair| !pair.iter().any(Value::is_null));
            Value::Map(entries.map(|pair| (pair[0].to_text(), pair[1].clone())).collect())
        }
        (B::If, [Value::Bool(true), then, _]) => then.clone(),
        (B::If, [_, _, otherwise]) => otherwise.clone(),
        (B::And, _) if args.contains(&Value::Bool(false)) => false.into(),
        (B::Or, _) if args.contains(&Value::Bool(true)) => true.into(),
        (B::Equal, [a, b]) => equal(a, b, operand).into(),
        (B::Coalesce, _) => args.iter().find(|arg| !arg.is_null()).cloned().unwrap_or_default(),
        (B::Keep, _) if args.len().is_multiple_of(2) => {
            args.chunks_exact(2).filter(|pair| pair[0] == Value::Bool(true)).map(|pair| pair[1].clone()).collect()
        }
        _ => return None,
    })
}

/// `None` if the call cannot take these arguments. There is no `_` arm, so a new built-in needs one of its own.
fn on_set_arguments(call: Builtin, operand: Option<Operand>, args: &[Value]) -> Result<Option<Value>, EvalError> {
    use Builtin as B;
    let all_booleans = || args.iter().all(|arg| arg.as_bool().is_some());
    Ok(match call {
        // `despite_unset` has answered every sound call of these.
        B::List | B::Map | B::If | B::Equal | B::Coalesce | B::Keep => None,
        // These need more than the values of their arguments, so `evaluate` carries them out.
        B::For | B::Item | B::Now => return Err(EvalError::Unknown),
        B::And => all_booleans().then_some(Value::Bool(true)),
        B::Or => all_booleans().then_some(Value::Bool(false)),
        B::Not => unary(args, |a| Some(!a.as_bool()?)),
        B::Xor => binary(args, |a, b| Some(a.as_bool()? != b.as_bool()?)),
        B::GreaterThan => binary(args, |a, b| Some(compare(a, b, operand)?.is_some_and(Ordering::is_gt))),
        B::GreaterOrEqual => binary(args, |a, b| Some(compare(a, b, operand)?.is_some_and(Ordering::is_ge))),
        B::LessThan => binary(args, |a, b| Some(compare(a, b, operand)?.is_some_and(Ordering::is_lt))),
        B::LessOrEqual => binary(args, |a, b| Some(compare(a, b, operand)?.is_some_and(Ordering::is_le))),
        B::Get => binary(args, get),
        B::ValidValues => binary(args, |value, all| has_entry(all, value, operand)),
        B::HasEntry => binary(args, |all, value| has_entry(all, value, operand)),
        B::HasAllEntries => binary(args, |all, wanted| Some(find_entries(all, wanted, operand)?.all(identity))),
        B::HasAnyEntry => binary(args, |all, wanted| Some(find_entries(all, wanted, operand)?.any(identity))),
        B::HasKey => binary(args, |map, key| Some(map.as_map()?.contains_key(&key.to_text()))),
        B::HasAllKeys => binary(args, |map, keys| Some(find_keys(map, keys)?.all(identity))),
        B::HasAnyKey => binary(args, |map, keys| Some(find_keys(map, keys)?.any(identity))),
        B::HasPrefix => binary(args, |whole, part| has_prefix(whole, part, operand)),
        B::HasSuffix => binary(args, |whole, part| has_suffix(whole, part, operand)),
        B::Contains => binary(args, |whole, part| contains(whole, part, operand)),
        B::Matches => matches(args)?,
        B::Length => unary(args, |value| Some(length(value, operand)? as i64)),
        B::Concat | B::Join if joined_size(call, args) > MAX_JOINED_BYTES => {
            return fault(format!("`{}` would give more than {MAX_JOINED_BYTES} bytes", call.name()));
        }
        B::Concat => concat(args),
        B::Join => match args {
            [Value::List(items)] => Some(join(items, "")),
            [Value::List(items), Value::String(separator)] => Some(join(items, separator)),
            _ => None,
        },
        B::Token => token(args)?,
        B::Union => lists(args).map(|lists| distinct(lists.into_iter().flatten(), operand)),
        B::Intersection => intersection(args, operand),
        B::Sum => Some(arithmetic::apply(Operator::Sum, operand, args)?),
        B::Difference => Some(arithmetic::apply(Operator::Difference, operand, args)?),
        B::Product => Some(arithmetic::apply(Operator::Product, operand, args)?),
        B::Quotient => Some(arithmetic::apply(Operator::Quotient, operand, args)?),
        B::Remainder => Some(arithmetic::apply(Operator::Remainder, operand, args)?),
        B::Round => Some(arithmetic::apply(Operator::Round, operand, args)?),
        B::Floor => Some(arithmetic::apply(Operator::Floor, operand, args)?),
        B::Ceil => Some(arithmetic::apply(Operator::Ceil, operand, args)?),
        B::Total => collections::total(args, operand)?,
        B::Avg => collections::mean(args, operand)?,
        B::Min | B::Max => collections::extreme(call, args, operand)?,
        B::Sort => collections::sort(args, operand)?,
        B::Any => unary(args, |list| Some(collections::truths(list)?.contains(&true))),
        B::All => unary(args, |list| Some(!collections::truths(list)?.contains(&false))),
        B::Keys => unary(args, |map| Some(Value::from_iter(map.as_map()?.keys().cloned().map(Value::from)))),
        B::Values => unary(args, |map| Some(Value::from_iter(map.as_map()?.values().cloned()))),
        B::Merge => collections::merge(args),
        B::Without => collections::without(args),
        B::Shift => time::shift(args)?,
        B::Elapsed => binary(args, time::elapsed),
    })
}

fn unary<R: Into<Value>>(args: &[Value], compute: impl FnOnce(&Value) -> Option<R>) -> Option<Value> {
    let [only] = args else { return None };
    compute(only).map(R::into)
}

fn binary<R: Into<Value>>(args: &[Value], compute: impl FnOnce(&Value, &Value) -> Option<R>) -> Option<Value> {
    let [first, second] = args else { return None };
    compute(first, second).map(R::into)
}

fn get(whole: &Value, key: &Value) -> Option<Value> {
    let entry = match whole {
        Value::List(items) => usize::try_from(key.as_i64()?).ok().and_then(|index| items.get(index)),
        Value::Map(map) => map.get(&key.to_text()),
        _ => return None,
    };
    Some(entry.cloned().unwrap_or_default())
}

/// For each of the wanted values, whether the list or map has it.
fn find_entries(all: &Value, wanted: &Value, operand: Option<Operand>) -> Option<impl Iterator<Item = bool>> {
    let wanted = wanted.as_list()?;
    let present = entry_set(all, operand)?;
    Some(wanted.iter().map(move |value| present.contains(&normal(value, operand))))
}

/// For each of the keys, whether the map has it.
fn find_keys(map: &Value, keys: &Value) -> Option<impl Iterator<Item = bool>> {
    let map = map.as_map()?;
    Some(keys.as_list()?.iter().map(|key| map.contains_key(&key.to_text())))
}

fn has_prefix(whole: &Value, part: &Value, operand: Option<Operand>) -> Option<bool> {
    match (whole, part) {
        (Value::String(whole), Value::String(part)) => Some(whole.starts_with(part.as_str())),
        (Value::List(whole), Value::List(part)) => Some(same(&whole[..part.len().min(whole.len())], part, operand)),
        _ => None,
    }
}

fn has_suffix(whole: &Value, part: &Value, operand: Option<Operand>) -> Option<bool> {
    match (whole, part) {
        (Value::String(whole), Value::String(part)) => Some(whole.ends_with(part.as_str())),
        (Value::List(whole), Value::List(part)) => {
            Some(same(&whole[whole.len().saturating_sub(part.len())..], part, operand))
        }
        _ => None,
    }
}

fn contains(whole: &Value, part: &Value, operand: Option<Operand>) -> Option<bool> {
    match (whole, part) {
        (Value::String(whole), Value::String(part)) => Some(whole.contains(part.as_str())),
        (Value::List(whole), Value::List(part)) => {
            Some(part.is_empty() || whole.windows(part.len()).any(|window| same(window, part, operand)))
        }
        _ => None,
    }
}

fn same(a: &[Value], b: &[Value], operand: Option<Operand>) -> bool {
    a.len() == b.len() && a.iter().zip(b).all(|(a, b)| equal(a, b, operand))
}

fn matches(args: &[Value]) -> Result<Option<Value>, EvalError> {
    let [Value::String(text), Value::String(pattern)] = args else { return Ok(None) };
    Ok(Some(pattern::is_match(text, pattern)?.into()))
}

fn length(value: &Value, operand: Option<Operand>) -> Option<usize> {
    match value {
        // Four characters of Base64 hold three bytes.
        Value::String(text) if operand == Some(Operand::Bytes) => Some(text.trim_end_matches('=').len() * 3 / 4),
        Value::String(text) => Some(text.chars().count()),
        Value::List(items) => Some(items.len()),
        Value::Map(map) => Some(map.len()),
        _ => None,
    }
}

fn concat(args: &[Value]) -> Option<Value> {
    match args {
        [Value::List(_), ..] => Some(lists(args)?.into_iter().flatten().cloned().collect()),
        _ => Some(join(args, "")),
    }
}

fn token(args: &[Value]) -> Result<Option<Value>, EvalError> {
    let [Value::String(text), Value::String(separators), index] = args else { return Ok(None) };
    let index = index.as_i64().and_then(|index| usize::try_from(index).ok());
    match index.and_then(|index| text.split(|c| separators.contains(c)).nth(index)) {
        Some(part) => Ok(Some(part.into())),
        None => fault("`token` has no part at that index"),
    }
}

fn intersection(args: &[Value], operand: Option<Operand>) -> Option<Value> {
    let [Value::List(first), others @ ..] = args else { return None };
    let others = others.iter().map(|other| entry_set(other, operand)).collect::<Option<Vec<_>>>()?;
    let common = first.iter().filter(|item| others.iter().all(|set| set.contains(&normal(item, operand))));
    Some(distinct(common, operand))
}

fn lists(args: &[Value]) -> Option<Vec<&[Value]>> {
    args.iter().map(Value::as_list).collect()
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
pub(super) fn compare(a: &Value, b: &Value, operand: Option<Operand>) -> Option<Option<Ordering>> {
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
