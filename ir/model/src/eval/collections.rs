//! The calls that take a whole list or map. Those on lists skip the entries that are unset.

use std::cmp::Ordering;
use std::collections::HashSet;

use super::arithmetic::Operator;
use super::calls::compare;
use super::{EvalError, arithmetic, fault};
use crate::{Builtin, Operand, Text, Value};

/// `None` if the call cannot take these arguments.
type Outcome = Result<Option<Value>, EvalError>;

fn set_entries(list: &Value) -> Option<Vec<Value>> {
    Some(list.as_list()?.iter().filter(|entry| !entry.is_null()).cloned().collect())
}

pub(super) fn total(args: &[Value], operand: Option<Operand>) -> Outcome {
    let [list, zero] = args else { return Ok(None) };
    let Some(mut terms) = set_entries(list) else { return Ok(None) };
    terms.insert(0, zero.clone());
    arithmetic::apply(Operator::Sum, operand, &terms).map(Some)
}

pub(super) fn mean(args: &[Value], operand: Option<Operand>) -> Outcome {
    let [list] = args else { return Ok(None) };
    let Some(terms) = set_entries(list) else { return Ok(None) };
    let Some(first) = terms.first() else { return Ok(Some(Value::Null)) };
    // The mean of integers is a float, so their sum need not fit an integer.
    let operand = if first.as_scalar().is_some() { operand } else { Some(Operand::Float) };
    let sum = arithmetic::apply(Operator::Sum, operand, &terms)?;
    arithmetic::apply(Operator::Quotient, operand, &[sum, (terms.len() as i64).into()]).map(Some)
}

fn order(call: Builtin, a: &Value, b: &Value, operand: Option<Operand>) -> Result<Ordering, EvalError> {
    match compare(a, b, operand).flatten() {
        Some(order) => Ok(order),
        None => fault(format!("`{}` needs values that have an order", call.name())),
    }
}

/// `min` and `max`, of one list or of several arguments. Of equal values, the first is taken.
pub(super) fn extreme(call: Builtin, args: &[Value], operand: Option<Operand>) -> Outcome {
    let candidates = match args {
        [Value::List(entries)] => &entries[..],
        [Value::Null] | [_, _, ..] => args,
        _ => return Ok(None),
    };
    let better = if call == Builtin::Min { Ordering::Less } else { Ordering::Greater };
    let mut best = &Value::Null;
    for candidate in candidates.iter().filter(|candidate| !candidate.is_null()) {
        if best.is_null() || order(call, candidate, best, operand)? == better {
            best = candidate;
        }
    }
    Ok(Some(best.clone()))
}

pub(super) fn sort(args: &[Value], operand: Option<Operand>) -> Outcome {
    let [list] = args else { return Ok(None) };
    let Some(entries) = set_entries(list) else { return Ok(None) };
    Ok(Some(merge_sort(&entries, operand)?.into_iter().collect()))
}

/// The standard library's sort may panic unless the order is total, and that of versions is not.
fn merge_sort(entries: &[Value], operand: Option<Operand>) -> Result<Vec<Value>, EvalError> {
    if entries.len() < 2 {
        return Ok(entries.to_vec());
    }
    let (front, back) = entries.split_at(entries.len() / 2);
    let mut back = merge_sort(back, operand)?.into_iter().peekable();
    let mut sorted = Vec::with_capacity(entries.len());
    for entry in merge_sort(front, operand)? {
        while let Some(next) = back.peek()
            && order(Builtin::Sort, next, &entry, operand)?.is_lt()
        {
            sorted.extend(back.next());
        }
        sorted.push(entry);
    }
    sorted.extend(back);
    Ok(sorted)
}

/// The set entries of a list of booleans.
pub(super) fn truths(list: &Value) -> Option<Vec<bool>> {
    list.as_list()?.iter().filter(|entry| !entry.is_null()).map(Value::as_bool).collect()
}

pub(super) fn merge(args: &[Value]) -> Option<Value> {
    let maps = args.iter().map(Value::as_map).collect::<Option<Vec<_>>>()?;
    let entries = maps.into_iter().flat_map(|map| map.iter());
    Some(Value::Map(entries.map(|(key, value)| (key.clone(), value.clone())).collect()))
}

pub(super) fn without(args: &[Value]) -> Option<Value> {
    let (map, keys) = args.split_first()?;
    let keys = keys.iter().flat_map(|key| key.as_list().unwrap_or(std::slice::from_ref(key)));
    let dropped: HashSet<Text> = keys.filter(|key| !key.is_null()).map(Value::to_text).collect();
    let kept = map.as_map()?.iter().filter(|(key, _)| !dropped.contains(*key));
    Some(Value::Map(kept.map(|(key, value)| (key.clone(), value.clone())).collect()))
}
