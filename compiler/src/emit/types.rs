//! Emits the types and functions in use, flattened, and gives each its id.

use std::collections::BTreeSet;
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashSet;
use scarpia_grammar::Limit;
use scarpia_grammar::keynames::{Key, TypeKind};
use scarpia_grammar::yaml::Node;
use scarpia_ir::{self as ir, Expr, Map, Mutability, Text, build};

use super::{description, metadata};
use crate::check::{Context, Cursor, Sketch, version_literal};
use crate::declare::{Base, Clauses, Layout, Members, Namespace, Operation, Property, Schema, TypeId, Wanted};
use crate::load::ENTRY;
use crate::resolve::{Resolver, parts, slot_count};

/// What one ancestor and one definition in the IR cost.
const STEPS_PER_ANCESTOR: usize = 2;
const STEPS_PER_MEMBER: usize = 6;

#[derive(Default)]
pub struct Used {
    /// By type: its id, once it is in use.
    ids: Vec<Option<Text>>,
    /// In use, and not emitted yet.
    pending: Vec<TypeId>,
    functions: BTreeSet<usize>,
    pub repositories: Map<ir::Repository>,
    pub paths: OnceLock<Vec<Text>>,
    /// The names of the workflows that are inlined, and that the service leaves to the orchestrator to define.
    pub generated_workflows: BTreeSet<Text>,
    /// How many refinements of fields the definition that is being emitted is inside.
    field_depth: usize,
}

impl Used {
    pub fn forget_types(&mut self) {
        (self.ids, self.pending, self.functions) = Default::default();
    }
}

impl<'a> Resolver<'a> {
    /// The declared name. Where several definitions share it, all but the entry file's add where they come from.
    pub fn qualified_name(&self, namespace: Namespace, key: Node<'a>) -> Text {
        let (name, file, files) = (key.text(), self.model.scopes.file_of(key), &self.program.files);
        let is_replaced = |other: usize| self.program.normative.is_some_and(|(normative, _)| normative == other);
        let others: Vec<usize> = self
            .model
            .scopes
            .all_named(namespace, name)
            .iter()
            .map(|other| other.file)
            .filter(|other| *other != file && !is_replaced(*other))
            .collect();
        let is_builtin_name = namespace == Namespace::Type(TypeKind::Data)
            && self.model.type_ids().take_while(|id| *id <= TypeId::BITRATE).any(|id| self.model[id].name == name);
        match &files[file].profile {
            _ if !is_builtin_name && (others.is_empty() || file == ENTRY) => name.into(),
            Some(profile) if others.iter().all(|other| files[*other].profile.as_ref() != Some(profile)) => {
                format!("{name}@{profile}").into()
            }
            _ => format!("{name}@{}", self.program.path_of(file)).into(),
        }
    }

    pub fn type_id(&self, id: TypeId) -> Text {
        let own = &self.model[id];
        let computed =
            || own.key_node().map_or(own.name.into(), |key| self.qualified_name(Namespace::Type(own.kind), key));
        self.used.ids.get(id.index()).cloned().flatten().unwrap_or_else(computed)
    }

    /// The id of a type, which the IR will then list.
    pub fn use_type(&mut self, id: TypeId) -> Text {
        self.used.ids.resize(self.model.type_ids().len(), None);
        if self.used.ids[id.index()].is_none() {
            self.used.ids[id.index()] = Some(self.type_id(id));
            self.used.pending.extend((!id.is_primitive()).then_some(id));
        }
        self.type_id(id)
    }

    pub fn use_schema(&mut self, schema: &Schema<'a>) {
        self.use_type(schema.type_id);
        schema.key.iter().chain(&schema.entry).for_each(|part| self.use_schema(part));
    }

    pub fn function_id(&mut self, index: usize) -> Text {
        self.used.functions.insert(index);
        self.qualified_name(Namespace::Function, self.model.functions()[index].declared.key)
    }

    /// Puts in use the types of the graph, or those of every file if there is no service.
    pub(super) fn use_graph_types(&mut self) {
        let mut seen = FxHashSet::default();
        for entity in self.entities.ids() {
            if let Some(link) = self.as_link(entity).filter(|link| link.target.is_none()) {
                let assignment = &self.assignments[link.assignment as usize];
                let capability = if let Wanted::Type(id, _) = assignment.capability { Some(id) } else { None };
                assignment.node_type.into_iter().chain(capability).for_each(|id| _ = self.use_type(id));
            }
            if !self.entities[entity].is_phantom && seen.insert(Arc::as_ptr(&self.entities[entity].layout)) {
                for (_, part) in parts(&self.entities[entity].layout.clone()) {
                    part.type_id.into_iter().for_each(|id| _ = self.use_type(id));
                    part.properties
                        .iter()
                        .chain(part.attributes.iter())
                        .for_each(|(_, own)| self.use_schema(&own.schema));
                }
            }
        }
        if self.service.is_none() {
            let model = self.model;
            model
                .type_ids()
                .filter(|id| model[*id].key_node().is_some_and(|key| !model.scopes.is_builtin(key)))
                .for_each(|id| _ = self.use_type(id));
            self.used.functions.extend(0..model.functions().len());
        }
    }

    /// Emitting one type or function puts others in use, so this goes on until none is left.
    pub(super) fn used_definitions(&mut self) -> (ir::Types, Map<ir::Function>) {
        let (mut types, mut functions) = (Vec::new(), std::collections::BTreeMap::new());
        loop {
            while let Some(id) = self.used.pending.pop() {
                // Each type lists all its ancestors and all that it inherits, so a long chain costs its square.
                let own = &self.model[id];
                let steps = STEPS_PER_ANCESTOR * own.depth as usize + STEPS_PER_MEMBER * slot_count(&own.layout);
                if own.key_node().is_none_or(|key| self.spend(steps, key)) {
                    types.push((own.kind, self.type_id(id), self.emit_type(id)));
                }
            }
            let new: Vec<usize> =
                self.used.functions.iter().copied().filter(|index| !functions.contains_key(index)).collect();
            if new.is_empty() {
                break;
            }
            functions
                .extend(new.into_iter().map(|index| (index, (self.function_id(index), self.emit_function(index)))));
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
        let (model, own) = (self.model, &self.model[id]);
        let (layout, body) = (&own.layout, own.body());
        let this = if own.kind == TypeKind::Data {
            Sketch::anything()
        } else {
            Sketch::own(layout, own.kind == TypeKind::Relationship, None).into()
        };
        let inherited = |key| {
            model.lineage(id).take_while(|_| own.kind == TypeKind::Artifact).find_map(|id| model[id].body()?.field(key))
        };
        let profile = own.declared.and_then(|(file, _)| self.program.files[file].profile.as_deref());
        let mut emitted = build!(ir::Type {
            name: Some(own.name.into()),
            profile: profile.map(|profile| profile.rsplit_once(':').map_or(profile, |(name, _)| name).into()),
            ancestors: model.lineage(id).skip(1).filter(|id| !id.is_primitive()).map(|id| self.use_type(id)).collect(),
            version: body
                .and_then(|body| version_literal(body.field(Key::Version)?).0)
                .map(|version| version.to_text()),
            description: body.and_then(description),
            metadata: body.map(metadata).unwrap_or_default(),
            location: own.key_node().and_then(|key| self.source_location(key)),
            properties: self.definitions(
                &layout.properties,
                (own.kind != TypeKind::Data).then_some(Mutability::Configurable),
                &this
            ),
            attributes: self.definitions(&layout.attributes, Some(Mutability::Mutable), &this),
            interfaces: layout
                .interfaces
                .iter()
                .filter_map(|(name, interface)| Some((name, self.use_type(interface.type_id?))))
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
                        payload: self.definitions(&event.outputs, None, &this),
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
                    ..Sketch::own(part, false, Some(&this))
                }
                .into();
                let (properties, attributes) = (
                    self.definitions(&part.properties, Some(Mutability::Configurable), &this),
                    self.definitions(&part.attributes, Some(Mutability::Mutable), &this),
                );
                Some((
                    name,
                    build!(ir::CapabilityDefinition {
                        type_id: self.use_type(part.type_id?),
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
                let capability_type =
                    if let Wanted::Type(id, _) = own.capability { Some(self.use_type(id)) } else { None };
                let (node_type, relationship_type) =
                    (own.node.map(|(id, _)| self.use_type(id)), own.relationship.type_id.map(|id| self.use_type(id)));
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
            emitted.base = match self.base_of(&own.plain) {
                Base::Scalar => Some("scalar"),
                Base::Any => Some("any"),
                _ => primitive,
            }
            .map(Text::from);
            (emitted.key_schema, emitted.entry_schema) =
                (self.part(own.key.as_ref(), &this), self.part(own.entry.as_ref(), &this));
            emitted.validation = self.validation(&own.validation, &own.plain, &this);
        }
        if let Some(units) = &own.units {
            emitted.number = Some(if model[units.number].base == Base::Integer { "integer" } else { "float" }.into());
            (emitted.unit, emitted.units) = (
                Some(units.canonical.clone()),
                units.all.iter().map(|(unit, size)| (unit.clone(), size.to_value())).collect(),
            );
        }
        emitted
    }

    /// A clause that names an input or a template means nothing outside an instance, and is left out.
    fn validation(&mut self, clauses: &Clauses<'a>, schema: &Arc<Schema<'a>>, this: &Cursor<'a>) -> Vec<Expr> {
        let is_local = |clause: Node<'a>| {
            !["get_input", "inputs.", "nodes."].iter().any(|word| clause.span().text().contains(word))
        };
        let checked = clauses
            .iter()
            .filter(|clause| is_local(*clause))
            .map(|clause| self.clause(clause, schema, Context::new(this).probe()));
        let mut all: Vec<Expr> = checked
            .filter(|typed| !typed.traits.is_invalid && typed.constant().is_none())
            .map(|typed| typed.expr)
            .collect();
        all.reverse();
        all
    }

    fn part(&mut self, schema: Option<&Arc<Schema<'a>>>, this: &Cursor<'a>) -> Option<Arc<ir::Schema>> {
        schema.map(|schema| Arc::new(self.schema(schema, this)))
    }

    fn schema(&mut self, schema: &Arc<Schema<'a>>, this: &Cursor<'a>) -> ir::Schema {
        let (key_schema, entry_schema) = (self.part(schema.key.as_ref(), this), self.part(schema.entry.as_ref(), this));
        build!(ir::Schema {
            type_id: self.use_type(schema.type_id),
            key_schema,
            entry_schema,
            validation: self.validation(&schema.validation, schema, this)
        })
    }

    /// `mutability` is for those that state none.
    pub fn definitions(
        &mut self,
        members: &Members<'a, Property<'a>>,
        mutability: Option<Mutability>,
        this: &Cursor<'a>,
    ) -> Map<ir::Definition> {
        members.iter().map(|(name, own)| (name, self.definition(own, mutability, this))).collect()
    }

    fn definition(&mut self, own: &Property<'a>, mutability: Option<Mutability>, this: &Cursor<'a>) -> ir::Definition {
        let ir::Schema { type_id, key_schema, entry_schema, validation, .. } = self.schema(&own.schema, this);
        let preset = own
            .preset()
            .filter(|_| !own.is_sensitive)
            .map(|preset| self.check_slot(preset, own, Context::new(this).probe()));
        build!(ir::Definition {
            type_id,
            key_schema,
            entry_schema,
            validation,
            fields: self.refined_fields(&own.schema, this),
            // The normative types mark a few properties, and that alone must not ask for a later version of the IR.
            status: text(own.status.filter(|status| !self.model.scopes.is_builtin(*status))),
            required: own.is_required && mutability != Some(Mutability::Mutable),
            mutability: own.mutability.map(|(declared, _)| declared).or(mutability),
            sensitive: own.is_sensitive,
            default: preset.and_then(|preset| preset.constant().cloned()),
            description: text(own.description),
            metadata: own
                .metadata
                .and_then(|metadata| crate::check::untyped_value(metadata).as_map().cloned())
                .unwrap_or_default(),
        })
    }

    /// The fields of a data type that one use of it refines.
    fn refined_fields(&mut self, schema: &Schema<'a>, this: &Cursor<'a>) -> Map<ir::Definition> {
        let Some(fields) = &schema.fields else { return Map::new() };
        let originals = &self.model[schema.type_id].layout.properties;
        let mut refined = Vec::new();
        for (name, field) in fields.properties.iter() {
            if originals.get(name).is_none_or(|original| original.key == field.key) {
                continue;
            }
            // A field keeps the refinements that its data type gave it, so they can nest deeper than any file does.
            if self.used.field_depth >= self.options.limits.get(Limit::Nesting) {
                self.give_up(Limit::Nesting, field.key);
            }
            if !self.spend(STEPS_PER_MEMBER, field.key) {
                break;
            }
            self.used.field_depth += 1;
            refined.push((name, self.definition(field, None, this)));
            self.used.field_depth -= 1;
        }
        refined.into_iter().collect()
    }

    fn operation_definitions(
        &mut self,
        operations: &Members<'a, Operation<'a>>,
        interface: &Layout<'a>,
    ) -> Map<ir::OperationDefinition> {
        let this = Sketch::anything();
        let emitted = operations.iter().map(|(name, operation)| {
            let inputs = self.definitions(&interface.inputs_of(operation), None, &this);
            (
                name,
                build!(ir::OperationDefinition {
                    inputs,
                    outputs: self.definitions(&operation.outputs, None, &this),
                    description: text(operation.description)
                }),
            )
        });
        emitted.collect()
    }

    pub(super) fn input_definitions(&mut self) -> Map<ir::Definition> {
        let emitted = (0..self.inputs.len()).map(|position| {
            let own = self.inputs[position].definition.clone();
            let mut emitted = self.definition(&own, None, &Cursor::Nowhere);
            emitted.value = self.inputs[position].value.as_ref().and_then(|typed| typed.constant().cloned());
            (own.key.text(), emitted)
        });
        emitted.collect()
    }

    fn emit_function(&mut self, index: usize) -> ir::Function {
        let (function, this) = (&self.model.functions()[index], Sketch::anything());
        let signatures = function.signatures.iter().map(|signature| {
            let mut arguments: Vec<ir::Schema> =
                signature.arguments.iter().map(|schema| self.schema(schema, &this)).collect();
            let optional_arguments = arguments.split_off(signature.required);
            let (result, implementation) = (
                signature.result.as_ref().map(|schema| self.schema(schema, &this)),
                signature.implementation.map(|body| self.implementation(body, &this)),
            );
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

fn text(node: Option<Node<'_>>) -> Option<Text> {
    node.and_then(Node::as_name).map(Text::from)
}
