//! What kind of value a type takes, and the simplest value of that kind.

use scarpia_grammar::yaml::key_text;

use super::{Base, Model, Schema};

/// How many required fields one placeholder may have. A data type may need itself, or one other type many times.
const PLACEHOLDER_FIELDS: usize = 32;

impl<'a> Model<'a> {
    /// Like `placeholder`, but a record has its required fields, so that writing it does not trade one finding for more.
    pub fn whole_placeholder(&self, schema: &Schema<'a>) -> String {
        let mut room = PLACEHOLDER_FIELDS;
        self.placeholder_within(schema, &mut room)
    }

    fn placeholder_within(&self, schema: &Schema<'a>, room: &mut usize) -> String {
        match self.base_of(schema) {
            Base::Record => {}
            // The commonest bounds on a number are "above 0" and "at least 0".
            Base::Integer if !schema.validation.is_empty() => return "1".to_owned(),
            _ => return self.placeholder(schema),
        }
        let fields = &self.fields_of(schema).properties;
        let mut entries = Vec::new();
        for (name, field) in (0..fields.len()).map(|position| fields.at(position)) {
            if field.is_required && field.preset().is_none() && *room > 0 {
                *room -= 1;
                entries.push(format!("{}: {}", key_text(name), self.placeholder_within(&field.schema, room)));
            }
        }
        if entries.is_empty() { "{}".to_owned() } else { format!("{{ {} }}", entries.join(", ")) }
    }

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
