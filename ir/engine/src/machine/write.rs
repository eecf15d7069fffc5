//! One atomic write of an attribute: its validation, the write-once rule, its transitions, and all that follows from it.

use crate::fault::FaultKind;
use scarpia_ir::internal::{Declared, Misfit};
use scarpia_ir::{Transition, Value};

use super::propagate::Wave;
use super::{Fault, Machine, fit};
use crate::datum::{Datum, MAX_VALUE_DEPTH};
use crate::graph::CellId;
use crate::trace::{Cause, What};

#[derive(Clone, Hash)]
pub(crate) struct Write {
    pub cell: CellId,
    /// The keys and indexes that lead to the part that is written.
    pub path: Vec<Value>,
    /// If that part is a map of which one entry is written: its key.
    pub key: Option<Datum>,
    pub datum: Datum,
}

impl Machine {
    pub(super) fn write(&mut self, write: Write, cause: Cause) -> Result<(), Fault> {
        let graph = self.graph.clone();
        let cell = write.cell;
        let entity = graph.owner(cell);
        let key = &graph.cells[cell].key;
        let name = || graph.describe(cell);
        let Some(declared) = entity.declared_attribute(key) else {
            return Err(Fault::new(FaultKind::WriteToProperty, format!("`{}` is not an attribute", name())));
        };
        let old = self.store.get(cell).clone();
        let part = match &write.key {
            Some(key) if key.value.is_null() => {
                let message = format!("cannot write an entry of `{}`: its key is unset", name());
                return Err(Fault::new(FaultKind::EvaluationFailed, message));
            }
            Some(key) => with_entry(part_at(&old.value, &write.path), &key.value, write.datum.value),
            None => Some(write.datum.value),
        };
        let Some(value) = part.and_then(|part| replace_part(&old.value, &write.path, part)) else {
            return Err(Fault::new(
                FaultKind::TypeMismatch,
                format!("`{}` has no part at the path that is written", name()),
            ));
        };
        let keeps_secret = old.secret && (!write.path.is_empty() || write.key.is_some());
        let has_secret_key = write.key.is_some_and(|key| key.secret);
        let is_secret = write.datum.secret || graph.cells[cell].secret || keeps_secret || has_secret_key;
        let new = Datum::new(value, is_secret);
        let new =
            Datum::new(self.fitted(cell, &new.value).map_err(|misfit| with_value(misfit.into(), &new))?, is_secret);
        if !old.value.is_null()
            && let Some(field) = fixed_part(&declared, &old.value, &new.value)
        {
            let message = format!("`{}{field}` is immutable: the attribute is {old}, and cannot become {new}", name());
            return Err(Fault::new(FaultKind::WriteToImmutable, message));
        }
        self.check_transition(cell, &old, &new)?;
        self.spent.bytes += new.size().unwrap_or_default();
        let mut wave = Wave::default();
        self.put(&mut wave, cell, new);
        let change = self.change(cell, old);
        let written = self.record(cause, || What::Write(change));
        if let Err(fault) = self.propagate(&mut wave) {
            // The write is undone. A trace still shows what was tried.
            self.effects.as_mut().and_then(Vec::pop);
            return Err(Fault { cause: written, ..fault });
        }
        self.announce(wave, Some(cell), written);
        Ok(())
    }

    /// Whether the `transitions` of an attribute let it go from one value to another.
    pub(super) fn check_transition(&self, cell: CellId, old: &Datum, new: &Datum) -> Result<(), Fault> {
        let transitions = self.graph.owner(cell).transitions(&self.graph.cells[cell].key);
        if transitions.is_empty() || old.value == new.value {
            return Ok(());
        }
        let allowed = successors(transitions, &old.value);
        if allowed.contains(&&new.value) {
            return Ok(());
        }
        let names: Vec<String> = allowed.into_iter().map(|state| Datum::plain(state.clone()).shortened()).collect();
        let reason = match names.as_slice() {
            _ if old.secret => String::new(),
            [] => ": that state is final".to_owned(),
            _ => format!(": it can become only {}", names.join(" or ")),
        };
        let name = self.graph.describe(cell);
        let message = format!("`{name}` cannot go from {} to {}{reason}", old.shortened(), new.shortened());
        Err(Fault::new(FaultKind::InvalidTransition, message))
    }

    /// The value as the cell would hold it, if it fits the cell's type and validation.
    pub(crate) fn fitted(&self, cell: CellId, value: &Value) -> Result<Value, Misfit> {
        let entity = self.graph.owner(cell);
        let key = &self.graph.cells[cell].key;
        let Some(schema) = entity.schema(key) else { return Ok(value.clone()) };
        let mut view = self.view(self.graph.cells[cell].owner);
        view.part = Some(&key.part);
        let locate = |it: Misfit| Misfit { message: format!("`{}`: {}", self.graph.describe(cell), it.message), ..it };
        fit(entity.types(), &schema, value, &mut view).map_err(locate)
    }
}

fn with_value(fault: Fault, value: &Datum) -> Fault {
    Fault { message: format!("cannot write {} to {}", value.shortened(), fault.message), ..fault }
}

/// The states that may follow a value. Any may follow unset.
fn successors<'t>(transitions: &'t [Transition], old: &Value) -> Vec<&'t Value> {
    let mut states = Vec::new();
    for row in transitions.iter().filter(|row| old.is_null() || row.from == *old) {
        for state in old.is_null().then_some(&row.from).into_iter().chain(&row.to) {
            if !states.contains(&state) {
                states.push(state);
            }
        }
    }
    states
}

fn part_at<'v>(whole: &'v Value, path: &[Value]) -> Option<&'v Value> {
    path.iter().try_fold(whole, |part, key| match part {
        Value::List(items) => items.get(usize::try_from(key.as_i64()?).ok()?),
        _ => part.as_map()?.get(&key.to_text()),
    })
}

/// The map with one entry written. An unset value removes the entry, and an unset map starts empty.
fn with_entry(map: Option<&Value>, key: &Value, entry: Value) -> Option<Value> {
    let mut map = match map {
        None | Some(Value::Null) => scarpia_ir::Map::new(),
        Some(map) => map.as_map()?.clone(),
    };
    if entry.is_null() {
        map.remove(&key.to_text());
    } else {
        map.insert(key.to_text(), entry);
    }
    Some(Value::Map(map))
}

/// The whole with one part replaced. A missing map or list comes into being, and a list grows by one at its end.
fn replace_part(whole: &Value, path: &[Value], part: Value) -> Option<Value> {
    let Some((key, rest)) = path.split_first().filter(|_| path.len() <= MAX_VALUE_DEPTH) else {
        return path.is_empty().then_some(part);
    };
    match (whole, key) {
        (Value::List(_), _) | (Value::Null, Value::Integer(0)) => {
            let mut items = whole.as_list().unwrap_or_default().to_vec();
            let index = usize::try_from(key.as_i64()?).ok()?;
            if index == items.len() {
                items.push(Value::Null);
            }
            items[index] = replace_part(items.get(index)?, rest, part)?;
            Some(items.into_iter().collect())
        }
        (Value::Map(_) | Value::Null, _) => {
            let mut map = whole.as_map().cloned().unwrap_or_default();
            let key = key.to_text();
            let entry = replace_part(map.get(&key).unwrap_or(&Value::Null), rest, part)?;
            map.insert(key, entry);
            Some(Value::Map(map))
        }
        _ => None,
    }
}

/// The path of an immutable part that a write would change.
/// The entries of a list are matched by index, and those of a map by key, which the path leaves out: it may be secret.
fn fixed_part(declared: &Declared, old: &Value, new: &Value) -> Option<String> {
    if old == new {
        return None;
    }
    let entry = |whole: &Value, key: &str| whole.as_map().and_then(|map| map.get(key)).cloned().unwrap_or_default();
    if let Some(record) = declared.data_type.filter(|it| it.base.is_none() && old.as_map().is_some()) {
        return record.properties.keys().find_map(|name| {
            let old = Some(entry(old, name)).filter(|old| declared.is_immutable() || !old.is_null())?;
            Some(format!(".{name}{}", fixed_part(&declared.at_key(name), &old, &entry(new, name))?))
        });
    }
    if declared.is_immutable() {
        return Some(String::new());
    }
    let entries = Some(declared.entry()).filter(|it| it.type_id.is_some())?;
    match old {
        Value::List(items) => items.iter().enumerate().find_map(|(at, old)| {
            let new = new.as_list().and_then(|items| items.get(at)).unwrap_or(&Value::Null);
            Some(format!("[{at}]{}", fixed_part(&entries, old, new)?))
        }),
        Value::Map(map) => {
            map.iter().find_map(|(key, old)| Some(format!("[…]{}", fixed_part(&entries, old, &entry(new, key))?)))
        }
        _ => None,
    }
}
