//! Checks what the document declares: types, functions and inputs.

use super::expr::Place;
use super::values::Owner;
use super::{At, FindingKind, Verifier};
use crate::typing::{BUILT_IN, NO_FIELDS, Shape};
use crate::{Definition, Map, OperationDefinition, Schema, Signature, Type, Types};

impl<'i> Verifier<'i> {
    pub(super) fn declarations(&mut self) {
        let Types { node, relationship, capability, interface, data, artifact, group, policy } = &self.ir.types;
        let kinds = [
            ("node", node),
            ("relationship", relationship),
            ("capability", capability),
            ("interface", interface),
            ("data", data),
            ("artifact", artifact),
            ("group", group),
            ("policy", policy),
        ];
        for (kind, types) in kinds {
            self.each(At::top("types").key(kind), types, |this, at, id, declared| {
                this.list(at.key("ancestors"), &declared.ancestors, |this, at, ancestor| {
                    if this.type_id(at, kind, types, Some(ancestor)).is_some() && ancestor == id {
                        this.report(FindingKind::Reference, at, &format!("`{id}` is its own ancestor"));
                    }
                });
                this.members(at, declared);
            });
        }
        self.each(At::top("types").key("data"), data, |this, at, _, declared| this.data_type(at, declared));
        self.each(At::top("functions"), &self.ir.functions, |this, at, _, function| {
            this.list(at.key("signatures"), &function.signatures, Self::signature);
        });
        self.definitions(At::top("inputs"), &self.ir.inputs);
        for (name, input) in self.ir.inputs.iter() {
            if input.sensitive && (input.value.is_some() || input.default.is_some()) {
                let message = "the input is sensitive, so the document must hold no value or default for it";
                self.report(FindingKind::Value, At::top("inputs").key(name), message);
            }
        }
    }

    fn members(&mut self, at: At<'_>, declared: &'i Type) {
        let types = &self.ir.types;
        self.location(at, &declared.location);
        self.definitions(at.key("properties"), &declared.properties);
        self.definitions(at.key("attributes"), &declared.attributes);
        self.each(at.key("capabilities"), &declared.capabilities, |this, at, _, capability| {
            this.type_id(at.key("type"), "capability", &types.capability, Some(&capability.type_id));
            this.definitions(at.key("properties"), &capability.properties);
            this.definitions(at.key("attributes"), &capability.attributes);
        });
        self.each(at.key("requirements"), &declared.requirements, |this, at, _, it| {
            this.type_id(at.key("capability_type"), "capability", &types.capability, it.capability_type.as_ref());
            this.type_id(at.key("node_type"), "node", &types.node, it.node_type.as_ref());
            this.type_id(
                at.key("relationship_type"),
                "relationship",
                &types.relationship,
                it.relationship_type.as_ref(),
            );
        });
        self.each(at.key("interfaces"), &declared.interfaces, |this, at, _, id| {
            this.type_id(at, "interface", &types.interface, Some(id));
        });
        self.each(at.key("events"), &declared.events, |this, at, _, event| {
            this.definitions(at.key("payload"), &event.payload);
        });
        let operation = |this: &mut Self, at: At<'_>, _: &_, operation: &'i OperationDefinition| {
            this.definitions(at.key("inputs"), &operation.inputs);
            this.definitions(at.key("outputs"), &operation.outputs);
        };
        self.each(at.key("operations"), &declared.operations, operation);
        self.each(at.key("notifications"), &declared.notifications, operation);
    }

    fn data_type(&mut self, at: At<'_>, declared: &'i Type) {
        match declared.base.as_deref() {
            Some("scalar") if !matches!(declared.number.as_deref(), None | Some("integer" | "float")) => {
                self.malformed(at.key("number"), "the number of a scalar is `integer` or `float`");
            }
            Some(base) if base != "scalar" && !BUILT_IN.contains(&base) => {
                self.missing(at.key("base"), "built-in type", base);
            }
            _ => {}
        }
        let key_schema = declared.key_schema.as_deref();
        let entry_schema = declared.entry_schema.as_deref();
        self.shape(
            at,
            Shape {
                type_id: "any",
                key_schema,
                entry_schema,
                validation: &declared.validation,
                transitions: &[],
                fields: &NO_FIELDS,
            },
        );
    }

    fn signature(&mut self, at: At<'_>, signature: &'i Signature) {
        let schema = |this: &mut Self, at: At<'_>, schema: &'i Schema| this.shape(at, schema.into());
        self.list(at.key("arguments"), &signature.arguments, schema);
        self.list(at.key("optional_arguments"), &signature.optional_arguments, schema);
        signature.result.iter().for_each(|result| schema(self, at.key("result"), result));
        self.implementation(at, signature.implementation.as_ref());
    }

    pub(super) fn definitions(&mut self, at: At<'_>, definitions: &'i Map<Definition>) {
        self.each(at, definitions, |this, at, _, definition| {
            let shape = Shape::from(definition);
            this.shape(at, shape);
            this.refined_fields(at.key("fields"), definition);
            if let Some(value) = &definition.value {
                this.value(at.key("value"), shape, value, definition.sensitive, Owner::NONE);
            }
            this.list(at.key("transitions"), &definition.transitions, |this, at, transition| {
                this.value(at.key("from"), shape, &transition.from, false, Owner::NONE);
                this.list(at.key("to"), &transition.to, |this, at, to| {
                    this.value(at, shape, to, false, Owner::NONE);
                });
            });
            // A derived type may narrow the validation of an inherited default, which then binds only those who take it.
            if let Some(default) = &definition.default {
                let shape = Shape { validation: &[], transitions: &[], ..shape };
                this.value(at.key("default"), shape, default, definition.sensitive, Owner::NONE);
            }
        });
    }

    fn refined_fields(&mut self, at: At<'_>, definition: &'i Definition) {
        self.definitions(at, &definition.fields);
        let declared = self.ir.types.data.get(&definition.type_id);
        for name in definition.fields.keys() {
            if !declared.is_some_and(|declared| declared.properties.contains_key(name)) {
                self.missing(at.key(name), "field", name);
            }
        }
    }

    pub(super) fn shape(&mut self, at: At<'_>, shape: Shape<'_>) {
        if !BUILT_IN.contains(&shape.type_id) && !self.ir.types.data.contains_key(shape.type_id) {
            self.missing(at.key("type"), "data type", shape.type_id);
        }
        shape.key_schema.into_iter().for_each(|schema| self.shape(at.key("key_schema"), schema.into()));
        shape.entry_schema.into_iter().for_each(|schema| self.shape(at.key("entry_schema"), schema.into()));
        self.list(at.key("validation"), shape.validation, |this, at, expr| this.expr(at, expr, Place::Validation));
    }
}
