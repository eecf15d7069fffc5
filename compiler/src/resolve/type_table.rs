//! Lists the types, functions and inputs for the IR: takes those in use, and returns them flattened.

use std::sync::Arc;

use rustc_hash::FxHashSet;
use scarpia_grammar::keynames::{Key, TypeKind};
use scarpia_grammar::yaml::Node;
use scarpia_ir as ir;
use scarpia_ir::{Map, Mutability, Text, build};

use super::UnusedInput;
use super::instances::{Cursor, Graph, Sketch, parts, slot_count};
use super::values::{Evaluator, STEPS_PER_MEMBER};
use crate::declare::{Base, Layout, Members, Model, Operation, TypeId, Wanted};
use crate::plain::{description, metadata, text, version_literal};

/// The parts of the IR that describe what the graph is made of.
pub struct Definitions {
    pub types: ir::Types,
    pub functions: Map<ir::Function>,
    pub inputs: Map<ir::Definition>,
    pub unused_inputs: Vec<UnusedInput>,
}

struct TypeTable<'e, 'a> {
    evaluator: &'e mut Evaluator<'a>,
    model: &'a Model<'a>,
}

pub fn list_definitions(evaluator: &mut Evaluator<'_>) -> Definitions {
    // A mapped property has an attribute of its own in the IR, even if no value reads it.
    if evaluator.graph.mapped.is_none() {
        evaluator.find_mapped_properties();
    }
    let unused_inputs = evaluator.unused_inputs();
    let mut table = TypeTable { model: evaluator.model, evaluator };
    table.use_graph_types();
    let inputs = table.input_definitions();
    let (types, functions) = table.used_definitions();
    Definitions { types, functions, inputs, unused_inputs }
}

impl<'a> TypeTable<'_, 'a> {
    fn graph(&self) -> &Graph<'a> {
        &self.evaluator.graph
    }
}

/// What one ancestor and one definition in the IR cost.
const STEPS_PER_ANCESTOR: usize = 2;

impl<'a> TypeTable<'_, 'a> {
    /// Puts in use the types of the graph, or those of every file if there is no service.
    pub fn use_graph_types(&mut self) {
        let mut seen = FxHashSet::default();
        for entity in self.graph().entities.ids() {
            if let Some(link) = self.graph().as_link(entity).filter(|link| link.target.is_none()) {
                let assignment = &self.graph().assignments[link.assignment as usize];
                let capability = if let Wanted::Type(id, _) = assignment.capability { Some(id) } else { None };
                for id in assignment.node_type.into_iter().chain(capability) {
                    self.evaluator.names.use_type(id);
                }
            }
            if !self.graph().entities[entity].is_phantom()
                && seen.insert(Arc::as_ptr(&self.graph().entities[entity].layout))
            {
                for (_, part) in parts(&self.graph().entities[entity].layout.clone()) {
                    if let Some(id) = part.type_id {
                        self.evaluator.names.use_type(id);
                    }
                    for (_, own) in part.properties.iter().chain(part.attributes.iter()) {
                        self.evaluator.names.use_schema(&own.schema);
                    }
                }
            }
        }
        if self.evaluator.service.is_none() || self.evaluator.options.lists_all_types {
            let model = self.model;
            for id in
                model.type_ids().filter(|id| model[*id].key_node().is_some_and(|key| !model.scopes.is_builtin(key)))
            {
                self.evaluator.names.use_type(id);
            }
            self.evaluator.names.functions.extend(0..model.functions().len());
        }
    }

    /// Emitting one type or function puts others in use, so this goes on until none is left.
    pub fn used_definitions(&mut self) -> (ir::Types, Map<ir::Function>) {
        let mut types = Vec::new();
        let mut functions = std::collections::BTreeMap::new();
        loop {
            while let Some(id) = self.evaluator.names.pending.pop() {
                // Each type lists all its ancestors and all that it inherits, so a long chain costs its square.
                let own = &self.model[id];
                let steps = STEPS_PER_ANCESTOR * own.depth as usize + STEPS_PER_MEMBER * slot_count(&own.layout);
                if own.key_node().is_none_or(|key| self.evaluator.spend(steps, key)) {
                    types.push((own.kind, self.evaluator.names.type_id(id), self.emit_type(id)));
                }
            }
            let new: Vec<usize> =
                self.evaluator.names.functions.iter().copied().filter(|index| !functions.contains_key(index)).collect();
            if new.is_empty() {
                break;
            }
            functions.extend(
                new.into_iter()
                    .map(|index| (index, (self.evaluator.names.function_id(index), self.emit_function(index)))),
            );
        }
        let mut of = |wanted: TypeKind| {
            types.extract_if(.., |(kind, ..)| *kind == wanted).map(|(_, id, own)| (id, own)).collect()
        };
        let types = build!(ir::Types {
            node: of(TypeKind::Node),
            relationship: of(TypeKind::Relationship),
            capability: of(TypeKind::Capability),
            interface: of(TypeKind::Interface),
            data: of(TypeKind::Data),
            artifact: of(TypeKind::Artifact),
            group: of(TypeKind::Group),
            policy: of(TypeKind::Policy),
        });
        (types, functions.into_values().collect())
    }

    fn emit_type(&mut self, id: TypeId) -> ir::Type {
        let model = self.model;
        let own = &self.model[id];
        let layout = &own.layout;
        let body = own.body();
        let this = if own.kind == TypeKind::Data {
            Sketch::anything()
        } else {
            Sketch { is_link: own.kind == TypeKind::Relationship, ..Sketch::own(layout, None) }.into()
        };
        let inherited = |key| {
            model.lineage(id).take_while(|_| own.kind == TypeKind::Artifact).find_map(|id| model[id].body()?.field(key))
        };
        let profile = own.declared.and_then(|(file, _)| self.evaluator.program.files[file].profile.as_deref());
        let mut emitted = build!(ir::Type {
            name: Some(own.name.into()),
            profile: profile.map(|profile| profile.rsplit_once(':').map_or(profile, |(name, _)| name).into()),
            ancestors: model
                .lineage(id)
                .skip(1)
                .filter(|id| !id.is_primitive())
                .map(|id| self.evaluator.names.use_type(id))
                .collect(),
            version: body
                .and_then(|body| version_literal(body.field(Key::Version)?).0)
                .map(|version| version.to_text()),
            description: body.and_then(description),
            metadata: body.map(metadata).unwrap_or_default(),
            location: own.key_node().and_then(|key| self.evaluator.names.source_location(key)),
            properties: self.evaluator.definitions(
                &layout.properties,
                (own.kind != TypeKind::Data).then_some(Mutability::Configurable),
                &this
            ),
            attributes: self.evaluator.definitions(&layout.attributes, Some(Mutability::Mutable), &this),
            interfaces: layout
                .interfaces
                .iter()
                .filter_map(|(name, interface)| Some((name, self.evaluator.names.use_type(interface.type_id?))))
                .collect(),
            operations: self.operation_definitions(&layout.operations, layout),
            notifications: self.operation_definitions(&layout.notifications, layout),
            mime_type: inherited(Key::MimeType).map(|text| text.text().into()),
            file_extensions: inherited(Key::FileExt)
                .into_iter()
                .flat_map(Node::one_or_many)
                .map(|text| text.text().into())
                .collect(),
        });
        emitted.events = layout
            .events
            .iter()
            .map(|(name, event)| {
                (
                    name,
                    build!(ir::EventDefinition {
                        payload: self.evaluator.definitions(&event.outputs, None, &this),
                        description: text(event.description)
                    }),
                )
            })
            .collect();
        emitted.capabilities = layout
            .capabilities
            .iter()
            .filter_map(|(name, part)| {
                let this = Sketch {
                    route: build!(ir::Ref { capability: Some(name.into()) }),
                    ..Sketch::own(part, Some(&this))
                }
                .into();
                let properties = self.evaluator.definitions(&part.properties, Some(Mutability::Configurable), &this);
                let attributes = self.evaluator.definitions(&part.attributes, Some(Mutability::Mutable), &this);
                Some((
                    name,
                    build!(ir::CapabilityDefinition {
                        type_id: self.evaluator.names.use_type(part.type_id?),
                        properties,
                        attributes,
                        description: part.declared.and_then(|declared| description(declared.body)),
                        metadata: part.declared.map(|declared| metadata(declared.body)).unwrap_or_default()
                    }),
                ))
            })
            .collect();
        emitted.requirements = layout
            .requirements
            .iter()
            .map(|(name, own)| {
                let capability_type = if let Wanted::Type(id, _) = own.capability {
                    Some(self.evaluator.names.use_type(id))
                } else {
                    None
                };
                let node_type = own.node.map(|(id, _)| self.evaluator.names.use_type(id));
                let relationship_type = own.relationship.type_id.map(|id| self.evaluator.names.use_type(id));
                (
                    name,
                    build!(ir::RequirementDefinition {
                        min: own.min,
                        max: own.max,
                        capability_type,
                        node_type,
                        relationship_type,
                        description: text(own.description)
                    }),
                )
            })
            .collect();
        if own.kind == TypeKind::Data {
            let primitive = model.lineage(id).find(|id| id.is_primitive()).map(|id| model[id].name);
            emitted.base = match self.model.base_of(&own.plain) {
                Base::Scalar => Some("scalar"),
                Base::Any => Some("any"),
                _ => primitive,
            }
            .map(Text::from);
            emitted.key_schema = self.evaluator.part(own.key.as_ref(), &this);
            emitted.entry_schema = self.evaluator.part(own.entry.as_ref(), &this);
            emitted.validation = self.evaluator.validation(&own.validation, &own.plain, &this);
        }
        if let Some(units) = &own.units {
            emitted.number = Some(if model[units.number].base == Base::Integer { "integer" } else { "float" }.into());
            emitted.unit = Some(units.canonical.clone());
            emitted.units = units.all.iter().map(|(unit, size)| (unit.clone(), size.to_value())).collect();
        }
        emitted
    }

    fn operation_definitions(
        &mut self,
        operations: &Members<'a, Operation<'a>>,
        interface: &Layout<'a>,
    ) -> Map<ir::OperationDefinition> {
        let this = Sketch::anything();
        let emitted = operations.iter().map(|(name, operation)| {
            let inputs = self.evaluator.definitions(&interface.inputs_of(operation), None, &this);
            (
                name,
                build!(ir::OperationDefinition {
                    inputs,
                    outputs: self.evaluator.definitions(&operation.outputs, None, &this),
                    description: text(operation.description)
                }),
            )
        });
        emitted.collect()
    }

    pub fn input_definitions(&mut self) -> Map<ir::Definition> {
        let emitted = (0..self.evaluator.inputs.len()).map(|position| {
            let own = self.evaluator.inputs[position].definition.clone();
            let mut emitted = self.evaluator.definition(&own, None, &Cursor::Nowhere);
            emitted.value = self.evaluator.inputs[position].value.as_ref().and_then(|typed| typed.constant().cloned());
            (own.key.text(), emitted)
        });
        emitted.collect()
    }

    fn emit_function(&mut self, index: usize) -> ir::Function {
        let function = &self.model.functions()[index];
        let this = Sketch::anything();
        let signatures = function.signatures.iter().map(|signature| {
            let mut arguments: Vec<ir::Schema> =
                signature.arguments.iter().map(|schema| self.evaluator.schema(schema, &this)).collect();
            let optional_arguments = arguments.split_off(signature.required);
            let result = signature.result.as_ref().map(|schema| self.evaluator.schema(schema, &this));
            let implementation = signature.implementation.map(|body| self.evaluator.implementation(body, &this));
            build!(ir::Signature {
                arguments,
                optional_arguments,
                variadic: signature.is_variadic,
                result,
                implementation
            })
        });
        build!(ir::Function {
            signatures: signatures.collect(),
            description: description(function.declared.body),
            metadata: metadata(function.declared.body)
        })
    }
}
