//! Takes a slot, and says what is declared of each part of its value: the type, the mutability, and whether it is secret.
//!
//! Invariant: a part of a secret is a secret, and a field that states no mutability follows what holds it.

use crate::{Definition, Map, Mutability, Schema, Slot, Type};

/// What is declared of a value, or of a part of one. Without a type, the value is taken as it comes.
#[derive(Clone, Copy)]
pub struct Declared<'t> {
    data_types: &'t Map<Type>,
    entry_schema: Option<&'t Schema>,
    /// Those that take the place of the data type's own.
    fields: Option<&'t Map<Definition>>,
    /// Whether it is a field of an attribute at some depth, with no immutable list or map on the way.
    is_written_by_field: bool,
    /// A built-in data type, or an id in `types.data`.
    pub type_id: Option<&'t str>,
    /// Its type, unless that is built in.
    pub data_type: Option<&'t Type>,
    /// When it may change.
    pub mutability: Option<Mutability>,
    /// Whether all of it is a secret.
    pub is_sensitive: bool,
}

fn unless_empty(fields: &Map<Definition>) -> Option<&Map<Definition>> {
    Some(fields).filter(|fields| !fields.is_empty())
}

impl<'t> Declared<'t> {
    /// For a value that has no slot, such as metadata.
    pub fn untyped(data_types: &'t Map<Type>) -> Self {
        Self {
            data_types,
            entry_schema: None,
            fields: None,
            is_written_by_field: false,
            type_id: None,
            data_type: None,
            mutability: None,
            is_sensitive: false,
        }
    }

    /// For a property, an input or an output. All in an immutable property is immutable, whatever its fields state,
    /// since any new value means a new instance.
    pub fn of(slot: &'t Slot, data_types: &'t Map<Type>) -> Self {
        Self {
            entry_schema: slot.entry_schema.as_deref(),
            type_id: Some(slot.type_id.as_str()),
            data_type: data_types.get(&slot.type_id),
            mutability: slot.mutability,
            is_sensitive: slot.sensitive,
            ..Self::untyped(data_types)
        }
    }

    /// A write to an attribute is judged field by field, so a field keeps the mutability that it states.
    pub fn of_attribute(slot: &'t Slot, data_types: &'t Map<Type>) -> Self {
        Self { is_written_by_field: true, ..Self::of(slot, data_types) }
    }

    /// With the fields that the slot's definition refines.
    pub fn refined_by(self, definition: Option<&'t Definition>) -> Self {
        Self { fields: definition.and_then(|it| unless_empty(&it.fields)), ..self }
    }

    /// Whether it never changes.
    pub fn is_immutable(&self) -> bool {
        self.mutability == Some(Mutability::Immutable)
    }

    /// What a map has under a key: the field of that name, or else an entry.
    pub fn at_key(&self, key: &str) -> Self {
        let refined = self.fields.and_then(|fields| fields.get(key));
        let Some(field) = refined.or_else(|| self.data_type?.properties.get(key)) else { return self.entry() };
        let is_overruled = self.is_immutable() && !self.is_written_by_field;
        Self {
            entry_schema: field.entry_schema.as_deref(),
            fields: unless_empty(&field.fields),
            type_id: Some(field.type_id.as_str()),
            data_type: self.data_types.get(&field.type_id),
            mutability: if is_overruled { self.mutability } else { field.mutability.or(self.mutability) },
            is_sensitive: self.is_sensitive || field.sensitive,
            ..*self
        }
    }

    /// An entry of a list or map.
    pub fn entry(&self) -> Self {
        let schema = self.entry_schema.or_else(|| self.data_type?.entry_schema.as_deref());
        Self {
            entry_schema: schema.and_then(|schema| schema.entry_schema.as_deref()),
            fields: schema.and_then(|schema| unless_empty(&schema.fields)),
            is_written_by_field: self.is_written_by_field && !self.is_immutable(),
            type_id: schema.map(|schema| schema.type_id.as_str()),
            data_type: schema.and_then(|schema| self.data_types.get(&schema.type_id)),
            ..*self
        }
    }

    /// Whether it is a secret, or has a part that is.
    pub fn holds_secret(&self) -> bool {
        self.any_part(|part| part.is_sensitive)
    }

    /// Whether it is immutable, or has a part that is.
    pub fn holds_immutable(&self) -> bool {
        self.any_part(Self::is_immutable)
    }

    /// Whether it, or a part of it at any depth, passes the test. A data type may hold itself.
    fn any_part(&self, test: fn(&Self) -> bool) -> bool {
        if self.data_type.is_none() && self.entry_schema.is_none() {
            return test(self);
        }
        let mut seen = Vec::new();
        let mut stack = vec![*self];
        while let Some(part) = stack.pop() {
            if test(&part) {
                return true;
            }
            let identity = (part.data_type.map(std::ptr::from_ref), part.fields.map(std::ptr::from_ref));
            let unseen = part.data_type.filter(|_| !seen.contains(&identity));
            if part.entry_schema.is_some() || unseen.is_some_and(|it| it.entry_schema.is_some()) {
                stack.push(part.entry());
            }
            if let Some(data_type) = unseen {
                seen.push(identity);
                stack.extend(data_type.properties.keys().map(|name| part.at_key(name)));
            }
        }
        false
    }
}
