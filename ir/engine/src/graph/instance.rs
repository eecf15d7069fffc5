//! One entity with its definition, which may come from an earlier revision than the graph's.

use std::sync::Arc;

use scarpia_ir::internal::{Declared, Link, fits_attribute};
use scarpia_ir::{Artifact, Capability, Definition, Entity, Group, Handler, Interface, Ir, Map, Node, OpenRequirement};
use scarpia_ir::{Invariant, Transition};
use scarpia_ir::{Operation, OperationDefinition, Policy, Relationship, Schema, Slot, Text, Type, Types};

use super::{CellKey, CellKind, Holder, LinkTarget};
use crate::plan::{Lifecycle, Lifecycles};

/// A compiled service, with its index.
pub type Revision = Arc<scarpia_ir::Graph<Arc<Ir>>>;

pub fn index(ir: Ir) -> Revision {
    Arc::new(scarpia_ir::Graph::new(Arc::new(ir)))
}

#[derive(Clone)]
pub(crate) enum Def {
    /// Holds the inputs.
    Service,
    Node(Arc<Node>),
    Relationship(Arc<Relationship>),
    Open(Arc<OpenRequirement>),
    Group(Arc<Group>),
    Policy(Arc<Policy>),
}

#[derive(Clone, PartialEq)]
pub(crate) enum Standing {
    Current,
    /// It has the definition of an earlier revision, since its update has not succeeded.
    Outdated,
    /// It fulfils an open requirement from outside the service, and only a snapshot knows of it.
    Outside(Arc<scarpia_ir::EntityState>),
    /// The revision does not have it, and it awaits deletion. These are its key and its number in a snapshot.
    Old {
        key: Text,
        retired: Option<u64>,
    },
}

#[derive(Clone)]
pub struct Instance {
    pub id: Text,
    pub(crate) def: Def,
    /// The key under which `revision` or its `state` has that definition.
    pub(crate) origin: Text,
    /// Where its types are.
    pub revision: Revision,
    pub(crate) standing: Standing,
    /// Where its type comes from, if a snapshot said so with an earlier definition.
    pub(crate) type_origin: Option<TypeOrigin>,
    /// It stays with the instance until a step of a plan has succeeded on it.
    pub(crate) progress: Option<Arc<Progress>>,
    /// Of an open requirement: the node and capability that it starts with, which need not be a candidate.
    pub(crate) first_target: Option<LinkTarget>,
    /// Of an entity that comes and goes with a count.
    pub(crate) lifecycle: Option<Arc<Lifecycle>>,
    /// Of a node whose template has a new name: its id before.
    pub(crate) former_id: Option<Text>,
}

/// The declared name and the profile of a type.
#[derive(Clone, Default)]
pub(crate) struct TypeOrigin {
    pub name: Option<Text>,
    pub profile: Option<Text>,
}

/// What a snapshot says of how far a run came with an instance, in the fields of the same names. So does a save.
#[derive(Clone, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub(crate) struct Progress {
    pub bound: Map<Text>,
    pub creating: Option<Vec<Text>>,
    pub deleting: Option<Vec<Text>>,
    pub uncertain: Vec<Text>,
    pub package: Option<Text>,
}

/// Declares the accessor of a map that every entity has, and that is empty for the service.
macro_rules! maps {
    ($($name:ident: $entry:ty;)*) => {$(
        pub(crate) fn $name(&self) -> &Map<$entry> {
            self.entity().map_or(const { &Map::new() }, Entity::$name)
        }
    )*};
}

impl Instance {
    maps! {
        properties: Slot;
        attributes: Slot;
        interfaces: Interface;
        handlers: Handler;
        capabilities: Capability;
        artifacts: Artifact;
    }

    /// Its definition, unless it is the service.
    pub(crate) fn entity(&self) -> Option<Entity<'_>> {
        Some(match &self.def {
            Def::Service => return None,
            Def::Node(it) => Entity::Node(it),
            Def::Relationship(it) => Entity::Relationship(it),
            Def::Open(it) => Entity::Open(it),
            Def::Group(it) => Entity::Group(it),
            Def::Policy(it) => Entity::Policy(it),
        })
    }

    pub(crate) fn new(id: Text, def: Def, revision: &Revision) -> Self {
        Self {
            origin: id.clone(),
            id,
            def,
            revision: revision.clone(),
            standing: Standing::Current,
            type_origin: None,
            progress: None,
            first_target: None,
            lifecycle: None,
            former_id: None,
        }
    }

    /// The entities of a revision, in the order of the document, after the service itself.
    pub fn all(revision: &Revision) -> Vec<Self> {
        fn of<T: Clone>(all: &[T], id: fn(&T) -> &Text, def: fn(Arc<T>) -> Def) -> impl Iterator<Item = (Text, Def)> {
            all.iter().map(move |it| (id(it).clone(), def(Arc::new(it.clone()))))
        }
        let ir: &Ir = revision.ir();
        std::iter::once(("inputs".into(), Def::Service))
            .chain(of(&ir.nodes, |it| &it.id, Def::Node))
            .chain(of(&ir.relationships, |it| &it.id, Def::Relationship))
            .chain(of(&ir.open_requirements, |it| &it.id, Def::Open))
            .chain(of(&ir.groups, |it| &it.id, Def::Group))
            .chain(of(&ir.policies, |it| &it.id, Def::Policy))
            .map(|(id, def)| Self::new(id, def, revision))
            .collect()
    }

    pub(crate) fn all_with(revision: &Revision, lifecycles: &Lifecycles) -> Vec<Self> {
        let mut entities = Self::all(revision);
        for entity in &mut entities {
            entity.lifecycle = lifecycles.get(&entity.id).cloned();
        }
        entities
    }

    /// What must hold of it. An instance that awaits deletion promises nothing.
    pub(crate) fn invariants(&self) -> &Map<Invariant> {
        match &self.def {
            Def::Service => &self.revision.ir().invariants,
            Def::Node(node) if !self.is_old() => &node.invariants,
            _ => const { &Map::new() },
        }
    }

    /// The only changes that an attribute may make. With none listed, it may make any.
    pub(crate) fn transitions(&self, key: &CellKey) -> &[Transition] {
        self.definition(key).map_or(&[], |definition| &definition.transitions)
    }

    /// Its key in a snapshot's `state`.
    pub(crate) fn state_key(&self) -> &Text {
        if let Standing::Old { key, .. } = &self.standing { key } else { &self.id }
    }

    /// The run that gave it a successor.
    pub(crate) fn retired(&self) -> Option<u64> {
        if let Standing::Old { retired, .. } = self.standing { retired } else { None }
    }

    pub(crate) fn is_old(&self) -> bool {
        matches!(self.standing, Standing::Old { .. })
    }

    pub fn node(&self) -> Option<&Node> {
        if let Def::Node(node) = &self.def { Some(node) } else { None }
    }

    pub(crate) fn open(&self) -> Option<&OpenRequirement> {
        if let Def::Open(open) = &self.def { Some(open) } else { None }
    }

    pub(crate) fn link(&self) -> Option<Link<'_>> {
        self.entity()?.as_link()
    }

    pub(crate) fn types(&self) -> &Types {
        &self.revision.ir().types
    }

    pub(crate) fn declared(&self) -> Option<&Type> {
        self.entity()?.declared(self.types())
    }

    /// Its properties and attributes, with those of its capabilities and interfaces.
    pub(crate) fn slots(&self) -> impl Iterator<Item = (CellKey, &Slot)> {
        let own = [
            (Holder::Whole, CellKind::Property, self.properties()),
            (Holder::Whole, CellKind::Attribute, self.attributes()),
        ];
        let capabilities = self.capabilities().iter().flat_map(|(name, it)| {
            [(CellKind::Property, &it.properties), (CellKind::Attribute, &it.attributes)]
                .map(|(member, slots)| (Holder::Capability(name.clone()), member, slots))
        });
        let interfaces = self
            .interfaces()
            .iter()
            .map(|(name, it)| (Holder::Interface(name.clone()), CellKind::Attribute, &it.attributes));
        own.into_iter().chain(capabilities).chain(interfaces).flat_map(|(part, member, slots)| {
            slots.iter().map(move |(name, slot)| (CellKey { part: part.clone(), member, name: name.clone() }, slot))
        })
    }

    pub(crate) fn slot(&self, key: &CellKey) -> Option<&Slot> {
        let slots = self.entity()?.slots(key.part.as_part())?;
        let slots = match key.member {
            CellKind::Property => slots.properties,
            CellKind::Attribute => slots.attributes,
            _ => return None,
        };
        slots.get(&key.name)
    }

    /// The type of a slot, with its validation.
    pub(crate) fn schema(&self, key: &CellKey) -> Option<Schema> {
        let slot = self.slot(key)?;
        Some(
            self.definition(key)
                .filter(|it| it.type_id == slot.type_id)
                .map_or_else(|| slot.schema(), Definition::schema),
        )
    }

    /// What is declared of each part of an attribute's value. It is `None` for any other cell.
    pub(crate) fn declared_attribute(&self, key: &CellKey) -> Option<Declared<'_>> {
        let slot = self.slot(key).filter(|_| key.member == CellKind::Attribute)?;
        let definition = self.definition(key).filter(|it| it.type_id == slot.type_id);
        Some(Declared::of_attribute(slot, &self.types().data).refined_by(definition))
    }

    /// Whether a value that an attribute has had fits its present definition.
    pub(crate) fn can_keep(&self, key: &CellKey, value: &scarpia_ir::Value) -> bool {
        self.slot(key).is_none_or(|slot| fits_attribute(self.types(), slot, self.definition(key), value))
    }

    /// An attribute that reflects a property has that property's definition.
    fn definition<'e>(&'e self, key: &CellKey) -> Option<&'e Definition> {
        let pick = |properties: &'e Map<Definition>, attributes: &'e Map<Definition>| {
            attributes
                .get(&key.name)
                .filter(|_| key.member == CellKind::Attribute)
                .or_else(|| properties.get(&key.name))
        };
        let of_type = |declared: Option<&'e Type>| declared.and_then(|it| pick(&it.properties, &it.attributes));
        match &key.part {
            Holder::Whole => of_type(self.declared()),
            Holder::Capability(name) => {
                let refined = self.declared().and_then(|it| it.capabilities.get(name));
                refined
                    .and_then(|it| pick(&it.properties, &it.attributes))
                    .or_else(|| of_type(self.types().capability.get(&self.capabilities().get(name)?.type_id)))
            }
            Holder::Interface(name) => of_type(self.interface_type(name)),
        }
    }

    pub(crate) fn interface_type(&self, name: &str) -> Option<&Type> {
        self.types().interface.get(self.interfaces().get(name)?.type_id.as_ref()?)
    }

    /// Its operations, as `Interface.operation`, each with its outputs.
    pub fn operations(&self) -> Vec<(Text, Map<Definition>)> {
        self.with_outputs(|it| &it.operations, |it| &it.operations)
    }

    /// An output is declared by the interface's type, or by its mapping on the entity.
    fn with_outputs(
        &self,
        own: fn(&Interface) -> &Map<Operation>,
        typed: fn(&Type) -> &Map<OperationDefinition>,
    ) -> Vec<(Text, Map<Definition>)> {
        let mut all = Vec::new();
        for (interface, it) in self.interfaces().iter() {
            let own = own(it);
            let typed = self.interface_type(interface).map(typed).cloned().unwrap_or_default();
            for name in own.keys().chain(typed.keys().filter(|name| !own.contains_key(name))) {
                let mapped = own.get(name).into_iter().flat_map(|it| it.outputs.iter());
                let mapped = mapped.map(|(name, output)| (name.clone(), output_definition(output)));
                let declared = typed.get(name).into_iter().flat_map(|it| it.outputs.iter());
                let outputs = mapped.chain(declared.map(|(name, it)| (name.clone(), it.clone()))).collect();
                all.push((format!("{interface}.{name}").into(), outputs));
            }
        }
        all
    }

    /// Every event that can be sent to it, with the fields that it carries. An external event has no type.
    pub fn events(&self) -> Vec<(Text, Option<Map<Definition>>)> {
        let declared = self.declared().into_iter().flat_map(|it| it.events.iter());
        let mut events: Vec<_> = declared.map(|(name, event)| (name.clone(), Some(event.payload.clone()))).collect();
        let notifications = self.with_outputs(|it| &it.notifications, |it| &it.notifications);
        events.extend(notifications.into_iter().map(|(name, outputs)| (name, Some(outputs))));
        for event in self.handlers().values().map(|handler| &handler.event) {
            if let Some(super::Signal::Named(name)) = super::Signal::of(event)
                && !events.iter().any(|(known, _)| *known == name)
            {
                events.push((name, (event.kind != scarpia_ir::EventKind::External).then(|| event.payload.clone())));
            }
        }
        events
    }
}

pub(crate) fn output_definition(output: &scarpia_ir::Output) -> Definition {
    let key_schema = output.key_schema.clone();
    let entry_schema = output.entry_schema.clone();
    scarpia_ir::build!(Definition { type_id: output.type_id.clone(), key_schema, entry_schema })
}
