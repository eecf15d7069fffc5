//! Turns values of the IR into JSON as the API server takes it, and back, by their types.

use scarpia_ir::internal::{Constants, check_value};
use scarpia_ir::{Definition, Expr, Schema, Slot, Type, Types, Value, build};
use serde_json::Value as Json;

/// The type of a value, or of a part of one.
#[derive(Clone, Copy)]
pub struct Shape<'t> {
    types: &'t Types,
    type_id: &'t str,
    entry: Option<&'t Schema>,
    validation: &'t [Expr],
}

impl<'t> Shape<'t> {
    pub fn of(types: &'t Types, slot: &'t Slot) -> Self {
        Self { types, type_id: &slot.type_id, entry: slot.entry_schema.as_deref(), validation: &[] }
    }

    fn of_field(self, field: &'t Definition) -> Self {
        Self { type_id: &field.type_id, entry: field.entry_schema.as_deref(), validation: &field.validation, ..self }
    }

    fn declared(self) -> Option<&'t Type> {
        self.types.data.get(self.type_id)
    }

    /// A built-in type, `scalar`, or `fields`.
    pub fn base(self) -> &'t str {
        self.declared().map_or(self.type_id, |declared| declared.base.as_deref().unwrap_or("fields"))
    }

    pub fn is_named(self, name: &str) -> bool {
        self.declared().is_some_and(|declared| declared.name.as_deref() == Some(name))
    }

    /// The field of that name, or else an entry.
    pub fn part(self, key: &str) -> Self {
        self.declared().and_then(|it| it.properties.get(key)).map_or_else(|| self.item(), |it| self.of_field(it))
    }

    pub fn item(self) -> Self {
        match self.entry.or_else(|| self.declared()?.entry_schema.as_deref()) {
            Some(it) => {
                Self { type_id: &it.type_id, entry: it.entry_schema.as_deref(), validation: &it.validation, ..self }
            }
            None => Self { type_id: "any", entry: None, validation: &[], ..self },
        }
    }

    /// What is unset is left out, except in a value that has no type.
    pub fn write(self, value: &Value) -> Json {
        let is_kept = |part: &Value| !part.is_null() || self.base() == "any";
        match value {
            Value::Null => Json::Null,
            Value::Bool(value) => (*value).into(),
            Value::Integer(value) => (*value).into(),
            Value::Float(value) => (*value).into(),
            Value::String(text) => {
                // The IR spells a huge integer as text, and the community's profile every integer-or-string.
                let may_be_number =
                    self.base() == "integer" || (self.base() == "string" && self.is_named("IntOrString"));
                text.parse::<i64>().ok().filter(|_| may_be_number).map_or_else(|| text.as_str().into(), Json::from)
            }
            Value::List(items) => items.iter().filter(|it| is_kept(it)).map(|it| self.item().write(it)).collect(),
            Value::Map(map) => {
                let parts = map.iter().filter(|(_, part)| is_kept(part));
                Json::Object(parts.map(|(key, part)| (key.to_string(), self.part(key).write(part))).collect())
            }
        }
    }

    /// The parts of what the server reports that the type can hold. A newer server has fields that it cannot.
    pub fn read(self, json: &Json) -> Option<Value> {
        let value = match (self.base(), json) {
            (_, Json::Null) => return None,
            ("fields", Json::Object(map)) => {
                let mut fields = Vec::new();
                for (name, field) in self.declared()?.properties.iter() {
                    match map.get(name.as_str()).and_then(|part| self.of_field(field).read(part)) {
                        Some(part) => fields.push((name.clone(), part)),
                        None if field.required => return None,
                        None => {}
                    }
                }
                return Some(Value::Map(fields.into_iter().collect()));
            }
            ("map", Json::Object(map)) => {
                let entries = map.iter().filter_map(|(key, part)| Some((key.as_str(), self.item().read(part)?)));
                return Some(Value::Map(entries.collect()));
            }
            ("list", Json::Array(items)) => return Some(items.iter().filter_map(|it| self.item().read(it)).collect()),
            ("string", Json::Number(number)) => number.to_string().as_str().into(),
            ("integer", Json::Number(number)) => number.as_i64()?.into(),
            _ => serde::Deserialize::deserialize(json).ok()?,
        };
        let schema = build!(Schema { type_id: self.type_id.into(), validation: self.validation.to_vec() });
        check_value(self.types, &schema, &value, &mut Constants(None)).is_ok().then_some(value)
    }
}

/// A value with no type.
pub fn plain(value: &Value) -> Json {
    Shape { types: &Types::default(), type_id: "any", entry: None, validation: &[] }.write(value)
}

/// The entries of a list, and none of anything else.
pub fn items(json: &Json) -> &[Json] {
    json.as_array().map_or(&[], Vec::as_slice)
}

/// The entries of a map, and none of anything else.
pub fn entries(json: &Json) -> impl Iterator<Item = (&String, &Json)> + Clone {
    json.as_object().map(|map| map.iter().collect::<Vec<_>>()).unwrap_or_default().into_iter()
}

/// A string, and an empty one for anything else.
pub fn text(json: &Json) -> &str {
    json.as_str().unwrap_or_default()
}
