//! One entity with its definition, which may come from an earlier revision than the graph's.

use std::sync::Arc;

use scarpia_ir::{Artifact, Capability, Definition, Group, Handler, Interface, Ir, Map, Node, OpenRequirement};
use scarpia_ir::{Operation, OperationDefinition, Policy, Relationship, Schema, Slot, Text, Type, Types};

use super::{Key, Member, Part};

/// A compiled service, with its index.
pub(crate) type Revision = Arc<scarpia_query::Graph>;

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
pub(crate) struct Entity {
    pub id: Text,
    pub def: Def,
    /// Where its types are.
    pub revision: Revision,
    pub standing: Standing,
    /// The declared name and the profile of its type, if a snapshot gave them with an earlier definition.
    pub type_origin: Option<(Option<Text>, Option<Text>)>,
    /// It stays with the instance until a step of a plan has succeeded on it.
    pub progress: Option<Arc<Progress>>,
    /// Of an open requirement: the node and capability that it starts with, which need not be a candidate.
    pub first_target: Option<(Text, Option<Text>)>,
}

/// What a snapshot says of how far a run came with an instance, in the fields of the same names.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct Progress {
    pub bound: Map<Text>,
    pub creating: Option<Vec<Text>>,
    pub deleting: Option<Vec<Text>>,
    pub uncertain: Vec<Text>,
    pub package: Option<Text>,
}

/// Declares the accessor of a map that only some kinds of entity have.
macro_rules! maps {
    ($($name:ident of $entry:ty, in $($kind:ident)+;)*) => {$(
        pub fn $name(&self) -> &Map<$entry> {
            static NONE: Map<$entry> = Map::new();
            match &self.def {
                $(Def::$kind(def) => &def.$name,)+
                _ => &NONE,
            }
        }
    )*};
}

impl Entity {
    maps! {
        properties of Slot, in Node Relationship Open Group Policy;
        attributes of Slot, in Node Relationship Open Group;
        interfaces of Interface, in Node Relationship Open Group;
        handlers of Handler, in Node Relationship Open Policy;
        capabilities of Capability, in Node;
        artifacts of Artifact, in Node;
    }

    pub fn new(id: Text, def: Def, revision: &Revision) -> Self {
        Self {
            id,
            def,
            revision: revision.clone(),
            standing: Standing::Current,
            type_origin: None,
            progress: None,
            first_target: None,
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

    /// Its key in a snapshot's `state`.
    pub fn state_key(&self) -> &Text {
        if let Standing::Old { key, .. } = &self.standing { key } else { &self.id }
    }

    pub fn is_old(&self) -> bool {
        matches!(self.standing, Standing::Old { .. })
    }

    pub fn node(&self) -> Option<&Node> {
        if let Def::Node(node) = &self.def { Some(node) } else { None }
    }

    pub fn open(&self) -> Option<&OpenRequirement> {
        if let Def::Open(open) = &self.def { Some(open) } else { None }
    }

    /// Of a relationship or an open requirement: its source, its requirement, and whether the source runs on the target.
    pub fn link(&self) -> Option<(&Text, &Text, bool)> {
        match &self.def {
            Def::Relationship(it) => Some((&it.source, &it.requirement, it.hosting)),
            Def::Open(it) => Some((&it.source, &it.requirement, it.hosting)),
            _ => None,
        }
    }

    pub fn types(&self) -> &Types {
        &self.revision.ir().types
    }

    pub fn declared(&self) -> Option<&Type> {
        let types = self.types();
        match &self.def {
            Def::Service => None,
            Def::Node(it) => types.node.get(&it.type_id),
            Def::Relationship(it) => types.relationship.get(it.type_id.as_ref()?),
            Def::Open(it) => types.relationship.get(it.type_id.as_ref()?),
            Def::Group(it) => types.group.get(&it.type_id),
            Def::Policy(it) => types.policy.get(&it.type_id),
        }
    }

    /// Its properties and attributes, with those of its capabilities and interfaces.
    pub fn slots(&self) -> impl Iterator<Item = (Key, &Slot)> {
        let own =
            [(Part::Whole, Member::Property, self.properties()), (Part::Whole, Member::Attribute, self.attributes())];
        let capabilities = self.capabilities().iter().flat_map(|(name, it)| {
            [(Member::Property, &it.properties), (Member::Attribute, &it.attributes)]
                .map(|(member, slots)| (Part::Capability(name.clone()), member, slots))
        });
        let interfaces = self
            .interfaces()
            .iter()
            .map(|(name, it)| (Part::Interface(name.clone()), Member::Attribute, &it.attributes));
        own.into_iter().chain(capabilities).chain(interfaces).flat_map(|(part, member, slots)| {
            slots.iter().map(move |(name, slot)| (Key { part: part.clone(), member, name: name.clone() }, slot))
        })
    }

    pub fn slot(&self, key: &Key) -> Option<&Slot> {
        let slots = match (&key.part, key.member) {
            (Part::Whole, Member::Property) => self.properties(),
            (Part::Whole, Member::Attribute) => self.attributes(),
            (Part::Capability(name), Member::Property) => &self.capabilities().get(name)?.properties,
            (Part::Capability(name), Member::Attribute) => &self.capabilities().get(name)?.attributes,
            (Part::Interface(name), Member::Attribute) => &self.interfaces().get(name)?.attributes,
            _ => return None,
        };
        slots.get(&key.name)
    }

    /// The type of a slot, with its validation.
    pub fn schema(&self, key: &Key) -> Option<Schema> {
        let slot = self.slot(key)?;
        Some(
            self.definition(key)
                .filter(|it| it.type_id == slot.type_id)
                .map_or_else(|| slot.schema(), Definition::schema),
        )
    }

    /// An attribute that reflects a property has that property's definition.
    fn definition<'e>(&'e self, key: &Key) -> Option<&'e Definition> {
        let pick = |properties: &'e Map<Definition>, attributes: &'e Map<Definition>| {
            attributes.get(&key.name).filter(|_| key.member == Member::Attribute).or_else(|| properties.get(&key.name))
        };
        let of_type = |declared: Option<&'e Type>| declared.and_then(|it| pick(&it.properties, &it.attributes));
        match &key.part {
            Part::Whole => of_type(self.declared()),
            Part::Capability(name) => {
                let refined = self.declared().and_then(|it| it.capabilities.get(name));
                refined
                    .and_then(|it| pick(&it.properties, &it.attributes))
                    .or_else(|| of_type(self.types().capability.get(&self.capabilities().get(name)?.type_id)))
            }
            Part::Interface(name) => of_type(self.interface_type(name)),
        }
    }

    pub fn interface_type(&self, name: &str) -> Option<&Type> {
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
            let (own, typed) = (own(it), self.interface_type(interface).map(typed).cloned().unwrap_or_default());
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
    let (key_schema, entry_schema) = (output.key_schema.clone(), output.entry_schema.clone());
    scarpia_ir::build!(Definition { type_id: output.type_id.clone(), key_schema, entry_schema })
}
