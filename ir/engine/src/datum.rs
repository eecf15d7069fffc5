//! A value that knows whether it derives from a secret. Every way to show one hides it if it does.

use std::fmt;
use std::hash::{Hash, Hasher};

use scarpia_ir::internal::display::{self, SENSITIVE, ValueStyle};
use scarpia_ir::internal::{DURATION_UNITS, milliseconds};
use scarpia_ir::{Map, Value};
use serde::{Serialize, Serializer};

/// How much of a value a line of text shows, in characters.
const MAX_SHOWN: usize = 200;

/// The most bytes and entries in one value. A handler can double a value each time that it runs.
pub const MAX_VALUE_SIZE: usize = 16 << 20;
pub const MAX_VALUE_DEPTH: usize = 100;

/// A length of time as people write it: in the largest unit that gives a whole number.
pub fn duration_text(ms: u64) -> String {
    let divides = |(_, size): &(&str, i64)| ms > 0 && ms.is_multiple_of(size.unsigned_abs());
    let (unit, size) = DURATION_UNITS.into_iter().rfind(divides).unwrap_or(DURATION_UNITS[0]);
    format!("{} {unit}", ms / size.unsigned_abs())
}

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Datum {
    pub value: Value,
    pub secret: bool,
}

impl Datum {
    pub fn new(value: Value, secret: bool) -> Self {
        Self { secret: secret && !value.is_null(), value }
    }

    pub fn plain(value: impl Into<Value>) -> Self {
        Self::new(value.into(), false)
    }

    pub(crate) fn hidden_if(self, secret: bool) -> Self {
        Self::new(self.value, self.secret || secret)
    }

    /// The value, unless it is secret.
    pub fn shown(&self) -> Option<&Value> {
        (!self.secret).then_some(&self.value)
    }

    /// For people: a long value is cut short.
    pub fn shortened(&self) -> String {
        display::shortened(self.to_string(), MAX_SHOWN)
    }

    /// About how many bytes it takes, unless it is too large or too deep.
    pub fn size(&self) -> Option<usize> {
        let mut size = 0;
        let mut pending = vec![(&self.value, 0)];
        while let Some((value, depth)) = pending.pop() {
            size += size_of::<Value>();
            match value {
                _ if size > MAX_VALUE_SIZE || depth > MAX_VALUE_DEPTH => return None,
                Value::String(text) => size += text.len(),
                Value::List(items) => pending.extend(items.iter().map(|item| (item, depth + 1))),
                Value::Map(map) => pending.extend(map.values().map(|item| (item, depth + 1))),
                _ => {}
            }
        }
        (size <= MAX_VALUE_SIZE).then_some(size)
    }
}

impl fmt::Display for Datum {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.shown() {
            None => f.write_str(SENSITIVE),
            Some(Value::Null) => f.write_str("unset"),
            Some(value) if let Some(ms) = milliseconds(value) => {
                write!(f, "{}{}", if ms < 0 { "-" } else { "" }, duration_text(ms.unsigned_abs()))
            }
            Some(value) => f.write_str(&display::value(value, ValueStyle::Compact)),
        }
    }
}

impl fmt::Debug for Datum {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl Serialize for Datum {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.shown() {
            Some(value) => value.serialize(serializer),
            None => serializer.serialize_str(SENSITIVE),
        }
    }
}

/// A payload, or the inputs or outputs of a call.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Fields(pub Map<Datum>);

impl Fields {
    pub(crate) fn to_value(&self) -> Value {
        Value::Map(self.0.iter().map(|(name, field)| (name.clone(), field.value.clone())).collect())
    }
}

impl Hash for Fields {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.len().hash(state);
        self.0.iter().for_each(|field| field.hash(state));
    }
}

impl<K: Into<scarpia_ir::Text>> FromIterator<(K, Datum)> for Fields {
    fn from_iter<I: IntoIterator<Item = (K, Datum)>>(fields: I) -> Self {
        Self(fields.into_iter().collect())
    }
}
