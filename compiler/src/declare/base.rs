//! What kind of value a type takes, and the simplest value of that kind.

use super::Base;
use super::Model;
use super::Schema;

impl<'a> Model<'a> {
    /// The simplest value of a type, for a fix to write.
    pub fn placeholder(&self, schema: &Schema<'a>) -> String {
        match self.base_of(schema) {
            Base::Integer => "0",
            Base::Float => "0.0",
            Base::Boolean => "false",
            Base::Nil => "null",
            Base::Version => "\"1.0\"",
            Base::Timestamp => "\"2000-01-01T00:00:00Z\"",
            Base::List => "[]",
            Base::Range => "[ 0, UNBOUNDED ]",
            Base::Map | Base::Record => "{}",
            Base::Scalar => {
                return format!("1 {}", self[schema.type_id].units.as_ref().map_or("", |units| &units.canonical));
            }
            Base::String | Base::Bytes | Base::Any => "\"\"",
        }
        .to_owned()
    }

    /// A data type with no properties says nothing about its values, and real profiles use it for "anything".
    #[inline]
    pub fn base_of(&self, schema: &Schema<'a>) -> Base {
        let own = &self[schema.type_id];
        if own.base == Base::Record && own.layout.properties.is_empty() { Base::Any } else { own.base }
    }
}
