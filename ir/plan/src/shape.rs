//! The parts of a value, and which of them are immutable or secret.

use scarpia_ir::{Builtin, Definition, Expr, Map, Mutability, Schema, Slot, Type, Value};

/// The entries of a map that is spelled out, even if some of them are unknown.
pub(crate) fn entries(expr: &Expr) -> Option<Map<Expr>> {
    match expr {
        Expr::Literal(value @ Value::Map(map)) if value.as_scalar().is_none() => {
            Some(map.iter().map(|(key, value)| (key.clone(), Expr::Literal(value.clone()))).collect())
        }
        Expr::Call(call) if call.call == Builtin::Map => {
            call.args.chunks_exact(2).map(|pair| Some((pair[0].as_literal()?.to_text(), pair[1].clone()))).collect()
        }
        _ => None,
    }
}

pub(crate) fn items(expr: &Expr) -> Option<Vec<Expr>> {
    match expr {
        Expr::Literal(Value::List(items)) => Some(items.iter().cloned().map(Expr::Literal).collect()),
        Expr::Call(call) if call.call == Builtin::List => Some(call.args.clone()),
        _ => None,
    }
}

fn refined_fields(definition: &Definition) -> Option<&Map<Definition>> {
    Some(&definition.fields).filter(|fields| !fields.is_empty())
}

/// The type of a value or of a part of one, with what it inherits from the slot that holds it.
#[derive(Clone, Copy)]
pub(crate) struct Shape<'t> {
    types: &'t Map<Type>,
    data: Option<&'t Type>,
    entry_schema: Option<&'t Schema>,
    /// Those that take the place of the data type's own.
    fields: Option<&'t Map<Definition>>,
    pub immutable: bool,
    pub sensitive: bool,
}

impl<'t> Shape<'t> {
    pub fn of(slot: &'t Slot, types: &'t Map<Type>) -> Self {
        let immutable = slot.mutability == Some(Mutability::Immutable);
        let entry_schema = slot.entry_schema.as_deref();
        Self { types, data: types.get(&slot.type_id), entry_schema, fields: None, immutable, sensitive: slot.sensitive }
    }

    /// With the fields that the slot's definition refines.
    pub fn refined_by(self, definition: Option<&'t Definition>) -> Self {
        Self { fields: definition.and_then(refined_fields), ..self }
    }

    fn field(&self, name: &str) -> Option<&'t Definition> {
        self.fields.and_then(|fields| fields.get(name)).or_else(|| self.data?.properties.get(name))
    }

    fn entry_schema(&self) -> Option<&'t Schema> {
        self.entry_schema.or(self.data.and_then(|data| data.entry_schema.as_deref()))
    }

    /// The field of that name, or else an entry of the list or map.
    pub fn entry(&self, key: Option<&str>) -> Self {
        if let Some(field) = key.and_then(|key| self.field(key)) {
            return Self {
                types: self.types,
                data: self.types.get(&field.type_id),
                entry_schema: field.entry_schema.as_deref(),
                fields: refined_fields(field),
                immutable: self.immutable || field.mutability == Some(Mutability::Immutable),
                sensitive: self.sensitive || field.sensitive,
            };
        }
        let schema = self.entry_schema();
        let data = schema.and_then(|schema| self.types.get(&schema.type_id));
        Self { data, entry_schema: schema.and_then(|schema| schema.entry_schema.as_deref()), fields: None, ..*self }
    }

    /// Whether it, or a part of it at any depth, passes the test.
    fn any_part(&self, test: fn(&Self) -> bool) -> bool {
        if test(self) || self.data.is_none() && self.entry_schema.is_none() {
            return test(self);
        }
        let mut seen = Vec::new();
        let mut stack = vec![*self];
        while let Some(shape) = stack.pop() {
            if test(&shape) {
                return true;
            }
            let identity = (shape.data.map(std::ptr::from_ref), shape.fields.map(std::ptr::from_ref));
            let unseen = shape.data.filter(|_| !seen.contains(&identity));
            if shape.entry_schema.is_some() || unseen.is_some_and(|data| data.entry_schema.is_some()) {
                stack.push(shape.entry(None));
            }
            if let Some(data) = unseen {
                seen.push(identity);
                stack.extend(data.properties.keys().map(|name| shape.entry(Some(name))));
            }
        }
        false
    }

    pub fn holds_secret(&self) -> bool {
        self.any_part(|shape| shape.sensitive)
    }

    /// Whether a value has an immutable part that is set, or may have one.
    pub fn holds_immutable(&self, value: &Expr) -> bool {
        match (value, entries(value), items(value)) {
            (Expr::Literal(Value::Null), ..) => false,
            _ if self.immutable => true,
            (_, Some(entries), _) => entries.iter().any(|(key, part)| self.entry(Some(key)).holds_immutable(part)),
            (.., Some(items)) => items.iter().any(|item| self.entry(None).holds_immutable(item)),
            (Expr::Literal(_), ..) => false,
            _ => self.any_part(|shape| shape.immutable),
        }
    }
}
