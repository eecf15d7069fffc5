//! Takes a slot's present value, and gives its row in the panel: a tree, with the type and mutability of each part.
//!
//! Invariant: a value comes from a [`view::Slot`], which has none if it is sensitive.

use scarpia_ir::internal::display::{self, ValueStyle};
use scarpia_ir::internal::milliseconds;
use scarpia_ir::{Definition, Map, Mutability, Schema, Slot, Type, Types, Value};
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

/// What is declared of a value, or of a part of one. Without a type, the value is taken as it comes.
#[derive(Clone, Copy)]
struct Declared<'t> {
    types: &'t Types,
    type_id: Option<&'t str>,
    entry_schema: Option<&'t Schema>,
    /// Those that take the place of the data type's own.
    fields: Option<&'t Map<Definition>>,
    mutability: Option<Mutability>,
    is_sensitive: bool,
}

impl<'t> Declared<'t> {
    fn untyped(types: &'t Types) -> Self {
        Self { types, type_id: None, entry_schema: None, fields: None, mutability: None, is_sensitive: false }
    }

    fn data_type(self) -> Option<&'t Type> {
        self.types.data.get(self.type_id?)
    }

    /// The field of that name, or else an entry of the list or map. All in an immutable value is immutable.
    fn part(self, name: &str) -> Self {
        let refined = self.fields.and_then(|fields| fields.get(name));
        if let Some(field) = refined.or_else(|| self.data_type()?.properties.get(name)) {
            let own = field.mutability.filter(|_| self.mutability != Some(Mutability::Immutable));
            return Self {
                types: self.types,
                type_id: Some(field.type_id.as_str()),
                entry_schema: field.entry_schema.as_deref(),
                fields: Some(&field.fields),
                // An output or an operation's input has no mutability, and nor have its parts.
                mutability: self.mutability.map(|whole| own.unwrap_or(whole)),
                is_sensitive: field.sensitive,
            };
        }
        let schema = self.entry_schema.or_else(|| self.data_type()?.entry_schema.as_deref());
        Self {
            type_id: schema.map(|schema| schema.type_id.as_str()),
            entry_schema: schema.and_then(|schema| schema.entry_schema.as_deref()),
            fields: schema.map(|schema| &schema.fields),
            ..self
        }
    }

    /// A map of a type with the two fields `value` and `unit` only looks like one.
    fn is_quantity(self, value: &Value) -> bool {
        let has_parts = self.type_id == Some("map") || self.data_type().is_some_and(|it| it.units.is_empty());
        value.as_scalar().is_some() && !has_parts
    }

    fn blank(self, name: &str, state: State, text: impl Into<String>) -> Row {
        Row { type_id: self.type_id.map(Into::into), mutability: self.mutability, ..Row::new(name, state, text) }
    }

    fn row(self, name: &str, value: &Value) -> Row {
        match value {
            _ if self.is_sensitive => self.blank(name, State::Sensitive, "sensitive"),
            Value::Null => self.blank(name, State::Unset, "unset"),
            Value::List(items) => {
                let parts = items.iter().enumerate().map(|(at, item)| self.part("").row(&at.to_string(), item));
                Row { parts: parts.collect(), ..self.blank(name, State::List, display::counted(items.len(), "item")) }
            }
            Value::Map(entries) if !self.is_quantity(value) => {
                let parts = entries.iter().map(|(key, entry)| self.part(key).row(key, entry));
                let noun = if self.data_type().is_some_and(|it| it.base.is_none()) { "field" } else { "key" };
                Row { parts: parts.collect(), ..self.blank(name, State::Map, display::counted(entries.len(), noun)) }
            }
            _ if self.data_type().is_none() && milliseconds(value).is_some() => {
                self.blank(name, State::Set, display::value(value, ValueStyle::Spaced))
            }
            _ => self.blank(name, State::Set, display::in_best_unit(value, self.type_id.unwrap_or(""), self.types)),
        }
    }

    /// A value that is not known yet still has the fields of its type.
    fn unknown(self, name: &str) -> Row {
        let fields = self.data_type().into_iter().flat_map(|it| it.properties.keys());
        let parts = fields.map(|field| self.part(field).blank(field, State::Unknown, "known at run time"));
        Row { parts: parts.collect(), ..self.blank(name, State::Unknown, "known at run time") }
    }
}

/// A slot as the document has it, and as it is now.
pub struct Shown<'s> {
    pub name: &'s str,
    pub slot: &'s Slot,
    pub definition: Option<&'s Definition>,
    pub present: &'s view::Slot,
}

pub fn of_slot(types: &Types, Shown { name, slot, definition, present }: Shown) -> Row {
    let declared = Declared {
        types,
        type_id: Some(slot.type_id.as_str()),
        entry_schema: slot.entry_schema.as_deref(),
        fields: definition.map(|it| &it.fields),
        mutability: slot.mutability,
        is_sensitive: present.sensitive,
    };
    let row = match &present.error {
        Some(error) => declared.blank(name, State::Error, error.as_str()),
        None if present.unknown => declared.unknown(name),
        None => declared.row(name, present.value.as_ref().unwrap_or(&Value::Null)),
    };
    Row { note: present.expression.clone(), ..row }
}

/// For a value that has no type, such as metadata.
pub fn of_value(types: &Types, name: &str, value: &Value) -> Row {
    Declared::untyped(types).row(name, value)
}
