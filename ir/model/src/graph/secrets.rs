//! Takes a document, and says which of its slots and definitions hold a secret.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::{Definition, Expr, Ir, Schema, Slot, Text};

/// What is sensitive in one document.
#[derive(Clone, Debug, Default)]
pub struct Secrets {
    /// The data types with a sensitive field at any depth.
    types: FxHashSet<Text>,
    inputs: FxHashSet<Text>,
}

impl Secrets {
    /// Finds the types and inputs that hold a secret.
    pub fn new(ir: &Ir) -> Self {
        let mut secrets = Self { types: secret_types(ir), ..Self::default() };
        let inputs = ir.inputs.iter().filter(|(_, input)| secrets.is_secret(input));
        secrets.inputs = inputs.map(|(name, _)| name.clone()).collect();
        secrets
    }

    /// Whether a slot is marked sensitive, has a sensitive field, or is computed straight from a sensitive input.
    pub fn is_sensitive(&self, slot: &Slot) -> bool {
        slot.sensitive
            || slot.expr.as_ref().is_some_and(|expr| self.reads_secret_input(expr))
            || self.has_secret_field(&slot.type_id, slot.entry_schema.as_deref())
    }

    /// Whether a definition is marked sensitive, or has a sensitive field.
    pub fn is_secret(&self, definition: &Definition) -> bool {
        definition.sensitive || self.has_secret_field(&definition.type_id, definition.entry_schema.as_deref())
    }

    fn reads_secret_input(&self, expr: &Expr) -> bool {
        match expr {
            Expr::Input(name) => self.inputs.contains(name),
            _ => expr.args().iter().any(|arg| self.reads_secret_input(arg)),
        }
    }

    fn has_secret_field(&self, type_id: &Text, entry: Option<&Schema>) -> bool {
        !self.types.is_empty() && entry_types(entry).chain([type_id]).any(|id| self.types.contains(id))
    }
}

/// The types of entries, of their entries, and so on.
fn entry_types(entry: Option<&Schema>) -> impl Iterator<Item = &Text> {
    std::iter::successors(entry, |schema| schema.entry_schema.as_deref()).map(|schema| &schema.type_id)
}

/// Starts at the types that have a sensitive field, and goes on to the types that hold those.
fn secret_types(ir: &Ir) -> FxHashSet<Text> {
    let mut holders: FxHashMap<&Text, Vec<&Text>> = FxHashMap::default();
    let mut pending = Vec::new();
    for (id, data) in ir.types.data.iter() {
        let fields = data.properties.values();
        let in_fields = fields.flat_map(|field| entry_types(field.entry_schema.as_deref()).chain([&field.type_id]));
        for held in in_fields.chain(entry_types(data.entry_schema.as_deref())) {
            holders.entry(held).or_default().push(id);
        }
        if data.properties.values().any(|field| field.sensitive) {
            pending.push(id);
        }
    }
    let mut secret = FxHashSet::default();
    while let Some(id) = pending.pop() {
        secret.insert(id.clone());
        pending.extend(holders.remove(id).unwrap_or_default());
    }
    secret
}
