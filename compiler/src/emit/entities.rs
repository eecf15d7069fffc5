//! Emits nodes, relationships, open requirements, groups and policies.

use scarpia_grammar::keynames::Key;
use scarpia_grammar::yaml::Node;
use scarpia_ir as ir;
use scarpia_ir::{Expr, Map, Mutability, Ref, Text, build};

use crate::analyse::Secrets;
use crate::declare::{Property, Wanted};
use crate::plain::{description, metadata};
use crate::resolve::{Behavior, EntityId, Graph, Names, Part, Place, Typed};

#[derive(Clone, Copy)]
pub(super) struct EntityWriter<'a> {
    pub graph: &'a Graph<'a>,
    pub names: &'a Names<'a>,
    pub secrets: &'a Secrets,
}

impl<'a> EntityWriter<'a> {
    /// The properties and the attributes of an entity or of one of its parts.
    fn slots(&self, place: Place) -> (Map<ir::Slot>, Map<ir::Slot>) {
        let layout = self.graph.layout_of(place);
        let mut values = self.graph.values_of(place);
        let slot = |definition: &Property<'a>, typed: Option<&Typed<'a>>, default| {
            let mut slot = self.names.slot_of(&definition.schema, typed);
            let inferred =
                if typed.is_some_and(|typed| typed.traits.mutable.is_some()) { Mutability::Mutable } else { default };
            slot.mutability = Some(definition.mutability.map_or(inferred, |(declared, _)| declared));
            slot.sensitive |= definition.is_sensitive;
            slot
        };
        let mut properties: Map<ir::Slot> = layout
            .properties
            .iter()
            .map(|(name, own)| (name, slot(own, values.next().flatten(), Mutability::Configurable)))
            .collect();
        // The attributes that reflect a property, and that an output mapping or run time writes.
        let written = [self.graph.mapped.as_ref(), Some(&self.graph.entities.awaited_attributes)];
        let names = written
            .into_iter()
            .flatten()
            .filter(|written| !written.is_empty())
            .flat_map(|written| layout.properties.names().filter(move |name| written.contains(&(place, *name))));
        let reflected = names.map(|name| {
            let mut own = properties[name].clone();
            own.mutability = Some(Mutability::Mutable);
            (name, own)
        });
        let mut attributes = reflected
            .chain(
                layout
                    .attributes
                    .iter()
                    .map(|(name, own)| (name, slot(own, values.next().flatten(), Mutability::Mutable))),
            )
            .collect();
        self.secrets.mark_slots(place, &mut properties, &mut attributes);
        (properties, attributes)
    }

    fn behavior(&self, entity: EntityId) -> Behavior {
        let own = &self.graph.entities[entity];
        let mut behavior = own.behavior.as_deref().cloned().unwrap_or_default();
        self.secrets.mark_behavior(entity, &mut behavior);
        for ((name, _), position) in
            own.layout.interfaces.iter().zip(0..).filter(|((_, interface), _)| !interface.attributes.is_empty())
        {
            if let Some(interface) = behavior.interfaces.get_mut(name) {
                interface.attributes = self.slots(Place { entity, part: Part::Interface(position) }).1;
            }
        }
        for (name, path) in self.graph.entities.deploy_paths.get(&entity).into_iter().flatten() {
            if let Some(artifact) = behavior.artifacts.get_mut(name) {
                artifact.deploy_path = Some(path.clone());
            }
        }
        for &[interface_name, operation_name, output] in self.graph.captured_outputs.get(&entity).into_iter().flatten()
        {
            let Some(interface) = behavior.interfaces.get_mut(interface_name) else { continue };
            let attribute = Text::from(format!("{operation_name}.{output}"));
            interface.attributes.insert(
                attribute.clone(),
                build!(ir::Slot { type_id: "any".into(), mutability: Some(Mutability::Mutable) }),
            );
            let to = build!(Ref {
                entity: Some(self.graph.id_of(entity)),
                interface: Some(interface_name.into()),
                attribute: Some(attribute)
            });
            let unmapped = interface
                .operations
                .get_mut(operation_name)
                .filter(|operation| operation.outputs.get(output).is_none_or(|output| output.to.is_none()));
            if let Some(operation) = unmapped {
                operation.outputs.insert(output, build!(ir::Output { type_id: "any".into(), to: Some(to.clone()) }));
            }
        }
        behavior
    }

    fn notes(&self, entity: EntityId) -> (Option<Text>, Map<ir::Value>) {
        let bodies = self.graph.bodies_of(entity);
        (
            bodies.iter().find_map(description),
            bodies.iter().find(|body| body.field(Key::Metadata).is_some()).map(metadata).unwrap_or_default(),
        )
    }

    fn type_of(&self, place: Place) -> Option<Text> {
        self.graph.layout_of(place).type_id.map(|id| self.names.type_id(id))
    }

    pub(super) fn emit_node(&self, entity: EntityId) -> ir::Node {
        let instance = self.graph.instance(entity).expect("the entity is a node");
        let template = &self.graph.templates[instance.template as usize];
        let layout = &self.graph.entities[entity].layout;
        let (properties, mut attributes) = self.slots(entity.into());
        let (description, metadata) = self.notes(entity);
        let is_unnamed = |name: &ir::Slot| name.value.is_none() && name.expr.is_none() && name.type_id == "string";
        if attributes.get("tosca_name").is_some_and(is_unnamed)
            && let Some(name) = attributes.get_mut("tosca_name")
        {
            name.value = Some(template.key.text().into());
        }
        let capabilities = layout.capabilities.names().zip(0..).map(|(name, position)| {
            let place = Place { entity, part: Part::Capability(position) };
            let (properties, attributes) = self.slots(place);
            let directives = template
                .bodies
                .iter()
                .find_map(|body| body.field(Key::Capabilities)?.get(name)?.field(Key::Directives));
            let directives =
                directives.into_iter().flat_map(Node::one_or_many).map(|word| word.text().into()).collect();
            (
                name,
                build!(ir::Capability {
                    type_id: self.type_of(place).unwrap_or_default(),
                    properties,
                    attributes,
                    directives
                }),
            )
        });
        let Behavior { interfaces, artifacts, handlers, rollout, invariants, filter } = self.behavior(entity);
        build!(ir::Node {
            id: self.graph.id_of(entity),
            template: template.key.text().into(),
            index: instance.index.unwrap_or(0).into(),
            type_id: self.type_of(entity.into()).unwrap_or_default(),
            directives: template.directives().into_iter().map(Text::from).collect(),
            exists: template.scaling.as_ref().zip(instance.index).and_then(|(scaling, index)| scaling.exists(index)),
            filter,
            properties,
            attributes,
            capabilities: capabilities.collect(),
            interfaces,
            artifacts,
            handlers,
            rollout,
            replace: layout.replace.filter(|word| word.text() == "delete-first").map(|_| ir::Replace::DeleteFirst),
            invariants,
            protect: template.is_protected(),
            moved_from: template.moved_from().map(|name| name.text().into()),
            description,
            metadata,
            location: self.names.source_location(template.key),
        })
    }

    pub(super) fn emit_relationship(&self, entity: EntityId) -> ir::Relationship {
        let link = self.graph.link(entity);
        let behavior = self.behavior(entity);
        let (properties, attributes) = self.slots(entity.into());
        let (description, metadata) = self.notes(entity);
        build!(ir::Relationship {
            id: self.graph.id_of(entity),
            source: self.graph.id_of(link.source),
            requirement: self.graph.key_of(entity).text().into(),
            target: link.target.map(|target| self.graph.id_of(target.entity)).unwrap_or_default(),
            index: Some(link.index.into()),
            type_id: self.type_of(entity.into()),
            capability: link.target.and_then(|target| self.graph.part_name(target)).map(Text::from),
            hosting: self.graph.is_hosting(link.assignment),
            allocation: self.graph.entities.allocations.get(&entity).into_iter().flatten().cloned().collect(),
            properties,
            attributes,
            interfaces: behavior.interfaces,
            handlers: behavior.handlers,
            description,
            metadata,
        })
    }

    pub(super) fn emit_open_requirement(&self, entity: EntityId) -> ir::OpenRequirement {
        let link = self.graph.link(entity);
        let own = self.emit_relationship(entity);
        let assignment = &self.graph.assignments[link.assignment as usize];
        let open = link.open.as_deref();
        let filter = open.and_then(|open| open.filter.clone());
        let mut reads: Vec<Ref> =
            filter.iter().chain(self.graph.counts_of_candidates(entity)).flat_map(Expr::refs).cloned().collect();
        reads.sort();
        reads.dedup();
        let candidate = |place: &Place| {
            build!(ir::Candidate {
                node: self.graph.id_of(place.entity),
                capability: self.graph.part_name(*place).map(Text::from)
            })
        };
        build!(ir::OpenRequirement {
            id: own.id,
            source: own.source,
            requirement: own.requirement,
            index: link.index.into(),
            reason: open.map(|open| open.reason).unwrap_or_default(),
            optional: assignment.is_optional,
            directives: assignment.directives().map(Text::from).collect(),
            node_type: assignment.node_type.map(|id| self.names.type_id(id)),
            capability_type: if let Wanted::Type(id, _) = assignment.capability {
                Some(self.names.type_id(id))
            } else {
                None
            },
            capability: if let Wanted::Name(name) = assignment.capability { Some(name.text().into()) } else { None },
            filter,
            reads,
            candidates: open.into_iter().flat_map(|open| &open.candidates).map(candidate).collect(),
            allocation: open.into_iter().flat_map(|open| open.allocation.iter().cloned()).collect(),
            type_id: own.type_id,
            hosting: own.hosting,
            properties: own.properties,
            attributes: own.attributes,
            interfaces: own.interfaces,
            handlers: own.handlers,
        })
    }

    fn ids(&self, entities: &[EntityId]) -> Vec<Text> {
        entities.iter().map(|entity| self.graph.id_of(*entity)).collect()
    }

    pub(super) fn emit_group(&self, entity: EntityId) -> ir::Group {
        let (properties, attributes) = self.slots(entity.into());
        let (description, metadata) = self.notes(entity);
        let id = self.graph.id_of(entity);
        let name = self.graph.key_of(entity).text().into();
        let type_id = self.type_of(entity.into()).unwrap_or_default();
        let members = self.ids(&self.graph.collective(entity).nodes);
        let interfaces = self.behavior(entity).interfaces;
        build!(ir::Group { id, name, type_id, members, properties, attributes, interfaces, description, metadata })
    }

    pub(super) fn emit_policy(&self, entity: EntityId) -> ir::Policy {
        let ir::Group { id, name, type_id, members: targets, properties, description, metadata, .. } =
            self.emit_group(entity);
        let groups = self.ids(&self.graph.collective(entity).groups);
        let handlers = self.behavior(entity).handlers;
        build!(ir::Policy { id, name, type_id, targets, groups, properties, handlers, description, metadata })
    }
}
