//! Takes a slot's present value, and gives its row in the panel: a tree, with the type and mutability of each part.
//!
//! Invariant: a value comes from a [`view::Slot`], which has none if it is sensitive.

use scarpia_ir::internal::display::{self, ValueStyle};
use scarpia_ir::internal::{Declared, milliseconds};
use scarpia_ir::{Mutability, Types, Value};
use serde::Serialize;

use crate::view;

#[derive(Clone, Copy, Default, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum State {
    #[default]
    Set,
    /// Its `parts` are the entries of a list, or of a map.
    List,
    Map,
    Unset,
    Unknown,
    Sensitive,
    Error,
}

#[derive(Default, Serialize)]
pub struct Row {
    pub name: String,
    pub state: State,
    pub text: String,
    #[serde(rename = "type", skip_serializing_if = "Option::is_none")]
    pub type_id: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mutability: Option<Mutability>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub parts: Vec<Row>,
}

impl Row {
    pub fn new(name: &str, state: State, text: impl Into<String>) -> Self {
        Self { name: name.into(), state, text: text.into(), ..Self::default() }
    }
}

fn blank(declared: &Declared, name: &str, state: State, text: impl Into<String>) -> Row {
    Row { type_id: declared.type_id.map(Into::into), mutability: declared.mutability, ..Row::new(name, state, text) }
}

/// A map of a type with the two fields `value` and `unit` only looks like one.
fn is_quantity(declared: &Declared, value: &Value) -> bool {
    let has_parts = declared.type_id == Some("map") || declared.data_type.is_some_and(|it| it.units.is_empty());
    value.as_scalar().is_some() && !has_parts
}

fn is_range(declared: &Declared) -> bool {
    declared.data_type.map_or(declared.type_id, |it| it.base.as_deref()) == Some("range")
}

/// As a template has it. The document has `null` for no bound.
fn range_text(bounds: &[Value]) -> String {
    let bound = |it: &Value| if it.is_null() { "UNBOUNDED".into() } else { it.to_text().to_string() };
    format!("[{}]", bounds.iter().map(bound).collect::<Vec<String>>().join(", "))
}

fn known(types: &Types, declared: &Declared, name: &str, value: &Value) -> Row {
    let row = |state, text: String| blank(declared, name, state, text);
    match value {
        _ if declared.is_sensitive => row(State::Sensitive, "sensitive".into()),
        Value::Null => row(State::Unset, "unset".into()),
        Value::List(bounds) if is_range(declared) => row(State::Set, range_text(bounds)),
        Value::List(items) => {
            let entry = declared.entry();
            let parts = items.iter().enumerate().map(|(at, item)| known(types, &entry, &at.to_string(), item));
            Row { parts: parts.collect(), ..row(State::List, display::counted(items.len(), "item")) }
        }
        Value::Map(entries) if !is_quantity(declared, value) => {
            let parts = entries.iter().map(|(key, entry)| known(types, &declared.at_key(key), key, entry));
            let noun = if declared.data_type.is_some_and(|it| it.base.is_none()) { "field" } else { "key" };
            Row { parts: parts.collect(), ..row(State::Map, display::counted(entries.len(), noun)) }
        }
        _ if declared.data_type.is_none() && milliseconds(value).is_some() => {
            row(State::Set, display::value(value, ValueStyle::Spaced))
        }
        _ => row(State::Set, display::in_best_unit(value, declared.type_id.unwrap_or(""), types)),
    }
}

/// A value that is not known yet still has the fields of its type.
fn unknown(declared: &Declared, name: &str) -> Row {
    let row = |declared: &Declared, name: &str| blank(declared, name, State::Unknown, "known at run time");
    let fields = declared.data_type.into_iter().flat_map(|it| it.properties.keys());
    let parts = fields.map(|field| row(&declared.at_key(field), field));
    Row { parts: parts.collect(), ..row(declared, name) }
}

fn clear_mutability(row: &mut Row) {
    row.mutability = None;
    row.parts.iter_mut().for_each(clear_mutability);
}

/// `present` is the slot as it is now.
pub fn of_slot(types: &Types, mut declared: Declared, name: &str, present: &view::Slot) -> Row {
    declared.is_sensitive |= present.sensitive;
    let mut row = match &present.error {
        Some(error) => blank(&declared, name, State::Error, error.as_str()),
        None if present.unknown => unknown(&declared, name),
        None => known(types, &declared, name, present.value.as_ref().unwrap_or(&Value::Null)),
    };
    // An output or an operation's input has no mutability, and nor have its parts.
    if declared.mutability.is_none() {
        clear_mutability(&mut row);
    }
    Row { note: present.expression.clone(), ..row }
}

/// For a value that has no type, such as metadata.
pub fn of_value(types: &Types, name: &str, value: &Value) -> Row {
    known(types, &Declared::untyped(&types.data), name, value)
}
