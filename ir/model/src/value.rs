//! Values: plain JSON, with a portable form for what JSON cannot carry.

use std::borrow::Cow;
use std::fmt;
use std::sync::Arc;

use crate::{Map, Text};

/// The largest integer that every JSON reader holds exactly.
const MAX_SAFE_INTEGER: i64 = (1 << 53) - 1;

/// A JSON value that is cheap to clone.
///
/// Build numbers with `From`: an integer beyond 2^53 - 1 becomes its decimal text, and a float that
/// is not finite becomes `"NaN"`, `"Infinity"` or `"-Infinity"`, as in the document.
#[derive(Clone, Debug, Default, serde::Serialize)]
#[serde(untagged)]
pub enum Value {
    /// `null`, which is also what an unset slot evaluates to.
    #[default]
    Null,
    /// `true` or `false`.
    Bool(bool),
    /// A number with no fraction. It equals the float of the same value.
    Integer(i64),
    /// A finite number.
    Float(f64),
    /// A string, version, timestamp, Base64 bytes, or a number that JSON cannot carry.
    String(Text),
    /// A list or a range.
    List(Arc<[Value]>),
    /// A map, the fields of a data type, or a scalar as `value` and `unit`.
    Map(Map<Value>),
}

impl Value {
    /// A scalar: a number in the canonical unit of its type, with that unit.
    pub fn scalar(number: Value, unit: impl Into<Text>) -> Self {
        Self::Map([("unit", Self::String(unit.into())), ("value", number)].into_iter().collect())
    }

    /// The number and the unit, if this has the form of a scalar.
    pub fn as_scalar(&self) -> Option<(&Value, &str)> {
        let map = self.as_map().filter(|map| map.len() == 2)?;
        Some((map.get("value").filter(|number| number.as_f64().is_some())?, map.get("unit")?.as_str()?))
    }

    /// Whether this is `null`.
    pub fn is_null(&self) -> bool {
        matches!(self, Self::Null)
    }

    /// The boolean, if this is one.
    pub fn as_bool(&self) -> Option<bool> {
        if let Self::Bool(value) = self { Some(*value) } else { None }
    }

    /// The integer, also from the text of one that JSON cannot carry.
    pub fn as_i64(&self) -> Option<i64> {
        match self {
            Self::Integer(value) => Some(*value),
            Self::Float(value) if value.fract() == 0.0 && value.abs() <= MAX_SAFE_INTEGER as f64 => Some(*value as i64),
            Self::String(text) => {
                text.parse().ok().filter(|value: &i64| value.unsigned_abs() > MAX_SAFE_INTEGER as u64)
            }
            _ => None,
        }
    }

    /// The number, also from the text of one that JSON cannot carry.
    pub fn as_f64(&self) -> Option<f64> {
        match self {
            Self::Float(value) => Some(*value),
            Self::String(text) if text == "NaN" => Some(f64::NAN),
            Self::String(text) if text == "Infinity" => Some(f64::INFINITY),
            Self::String(text) if text == "-Infinity" => Some(f64::NEG_INFINITY),
            _ => self.as_i64().map(|value| value as f64),
        }
    }

    /// The string, if this is one.
    pub fn as_str(&self) -> Option<&str> {
        if let Self::String(text) = self { Some(text) } else { None }
    }

    /// The entries, if this is a list.
    pub fn as_list(&self) -> Option<&[Value]> {
        if let Self::List(items) = self { Some(items) } else { None }
    }

    /// The entries, if this is a map.
    pub fn as_map(&self) -> Option<&Map<Value>> {
        if let Self::Map(map) = self { Some(map) } else { None }
    }

    /// The value as text: a string as it is, a scalar as `4 B`, and anything else as canonical JSON.
    /// A map key that is not a string has this form.
    pub fn to_text(&self) -> Text {
        match (self, self.as_scalar()) {
            (Self::String(text), _) => text.clone(),
            (_, Some((number, unit))) => format!("{} {unit}", number.to_text()).into(),
            // Adding zero takes the sign off -0, which the document does not keep.
            (Self::Float(value), _) => (value + 0.0).to_string().into(),
            (Self::Integer(value), _) => itoa::Buffer::new().format(*value).into(),
            _ => (*String::from_utf8_lossy(&crate::write::canonical_json(self))).into(),
        }
    }
}

impl PartialEq for Value {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Null, Self::Null) => true,
            (Self::Bool(a), Self::Bool(b)) => a == b,
            (Self::Integer(a), Self::Integer(b)) => a == b,
            (Self::Float(a), Self::Float(b)) => a == b,
            (Self::Integer(a), Self::Float(b)) | (Self::Float(b), Self::Integer(a)) => *a as f64 == *b,
            (Self::String(a), Self::String(b)) => a == b,
            (Self::List(a), Self::List(b)) => Arc::ptr_eq(a, b) || a == b,
            (Self::Map(a), Self::Map(b)) => a == b,
            _ => false,
        }
    }
}

impl Eq for Value {}

impl std::hash::Hash for Value {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        match self {
            Self::Null => {}
            Self::Bool(value) => value.hash(state),
            // The bytes are swapped because the low bits of a whole float are all zero.
            Self::Integer(value) => (*value as f64).to_bits().swap_bytes().hash(state),
            Self::Float(value) => (value + 0.0).to_bits().swap_bytes().hash(state),
            Self::String(text) => text.hash(state),
            Self::List(items) => items.hash(state),
            Self::Map(map) => map.iter().for_each(|entry| entry.hash(state)),
        }
    }
}

impl From<bool> for Value {
    fn from(value: bool) -> Self {
        Self::Bool(value)
    }
}

impl From<i64> for Value {
    fn from(value: i64) -> Self {
        if value.unsigned_abs() <= MAX_SAFE_INTEGER as u64 {
            Self::Integer(value)
        } else {
            value.to_string().as_str().into()
        }
    }
}

impl From<f64> for Value {
    fn from(value: f64) -> Self {
        match value {
            f64::INFINITY => "Infinity".into(),
            f64::NEG_INFINITY => "-Infinity".into(),
            _ if value.is_nan() => "NaN".into(),
            _ => Self::Float(value),
        }
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::String(text.into())
    }
}

impl From<Text> for Value {
    fn from(text: Text) -> Self {
        Self::String(text)
    }
}

impl FromIterator<Value> for Value {
    fn from_iter<I: IntoIterator<Item = Value>>(items: I) -> Self {
        Self::List(items.into_iter().collect())
    }
}

/// Compact JSON.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&serde_json::to_string(self).map_err(|_| fmt::Error)?)
    }
}

impl<'de> serde::Deserialize<'de> for Value {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(ValueVisitor)
    }
}

struct ValueVisitor;

impl<'de> serde::de::Visitor<'de> for ValueVisitor {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a JSON value")
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_bool<E>(self, value: bool) -> Result<Value, E> {
        Ok(value.into())
    }

    // A bare number this large is a float that some writer spelled without a fraction.
    fn visit_i64<E>(self, value: i64) -> Result<Value, E> {
        Ok(if value.unsigned_abs() <= MAX_SAFE_INTEGER as u64 {
            Value::Integer(value)
        } else {
            Value::Float(value as f64)
        })
    }

    fn visit_u64<E: serde::de::Error>(self, value: u64) -> Result<Value, E> {
        i64::try_from(value).map_or(Ok(Value::Float(value as f64)), |value| self.visit_i64(value))
    }

    fn visit_f64<E>(self, value: f64) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_str<E>(self, text: &str) -> Result<Value, E> {
        Ok(text.into())
    }

    fn visit_seq<A: serde::de::SeqAccess<'de>>(self, mut access: A) -> Result<Value, A::Error> {
        std::iter::from_fn(|| access.next_element::<Value>().transpose()).collect()
    }

    fn visit_map<A: serde::de::MapAccess<'de>>(self, access: A) -> Result<Value, A::Error> {
        crate::map::read_entries(access).map(Value::Map)
    }
}

impl schemars::JsonSchema for Value {
    fn schema_name() -> Cow<'static, str> {
        "Value".into()
    }

    fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
        schemars::json_schema!({
            "description": "Plain JSON. The type of the slot says how to read it.",
            "type": ["null", "boolean", "number", "string", "array", "object"],
            "additionalProperties": true,
        })
    }
}
