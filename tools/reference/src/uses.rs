//! Which types a definition names.

use std::collections::BTreeSet;

use scarpia_compiler::internal::profile::{Body, Function, Profile, Property, Schema, Type, TypeIndex, Wanted};

/// Those that its members name, inherited members too. Its parent is not among them.
pub fn of_type(own: &Type) -> BTreeSet<TypeIndex> {
    let mut found = BTreeSet::new();
    add_members(&own.body, &mut found);
    for part in own.schema.key.iter().chain(&own.schema.entry) {
        add_schema(part, &mut found);
    }
    found.extend(own.units.as_ref().map(|units| units.number));
    found
}

pub fn of_function(function: &Function) -> BTreeSet<TypeIndex> {
    let mut found = BTreeSet::new();
    for signature in &function.signatures {
        for schema in signature.arguments.iter().chain(&signature.result) {
            add_schema(schema, &mut found);
        }
    }
    found
}

pub fn of_schema(schema: &Schema) -> BTreeSet<TypeIndex> {
    let mut found = BTreeSet::new();
    add_schema(schema, &mut found);
    found
}

/// These types, their ancestors, and all that any of them names.
pub fn closure(profile: &Profile, start: impl IntoIterator<Item = TypeIndex>) -> BTreeSet<TypeIndex> {
    let mut pending = Vec::from_iter(start);
    let mut found = BTreeSet::new();
    while let Some(index) = pending.pop() {
        if found.insert(index) {
            pending.extend(profile.types[index].parent);
            pending.extend(of_type(&profile.types[index]));
        }
    }
    found
}

fn add_members(body: &Body, found: &mut BTreeSet<TypeIndex>) {
    let operations = body.operations.values().chain(body.notifications.values()).chain(body.events.values());
    let parameters = operations.flat_map(|operation| operation.inputs.values().chain(operation.outputs.values()));
    let values = body.properties.values().chain(body.attributes.values()).chain(body.inputs.values());
    for Property { schema, .. } in values.chain(parameters) {
        add_schema(schema, found);
    }
    let relationships = body.requirements.values().map(|requirement| &requirement.relationship);
    for part in body.capabilities.values().chain(body.interfaces.values()).chain(relationships) {
        found.extend(part.type_index);
        add_members(part, found);
    }
    for requirement in body.requirements.values() {
        found.extend(requirement.node);
        if let Wanted::Type(capability) = requirement.capability {
            found.insert(capability);
        }
    }
    let lists = [&body.valid_sources, &body.valid_targets, &body.valid_capabilities, &body.valid_relationships];
    found.extend(lists.into_iter().flatten().flat_map(|list| &list.types));
}

fn add_schema(schema: &Schema, found: &mut BTreeSet<TypeIndex>) {
    found.insert(schema.type_index);
    let parts = schema.key.as_deref().into_iter().chain(schema.entry.as_deref());
    for part in parts.chain(schema.fields.values().map(|field| &field.schema)) {
        add_schema(part, found);
    }
}
