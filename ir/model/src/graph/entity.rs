//! One view of the five kinds of entity, and of the slots in them.

use crate::{
    Artifact, Capability, Definition, EntityState, Group, Handler, Interface, Map, Node, OpenRequirement, Policy, Ref,
};
use crate::{Relationship, Slot, Text, Type, Types, Value};

/// Anything in a document that has an id.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Entity<'i> {
    /// A node.
    Node(&'i Node),
    /// A fulfilled requirement.
    Relationship(&'i Relationship),
    /// An open requirement, which also defines the relationship that will fulfil it.
    Open(&'i OpenRequirement),
    /// A group.
    Group(&'i Group),
    /// A policy.
    Policy(&'i Policy),
}

/// What holds a slot, within an entity.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Part<'n> {
    /// The entity itself.
    Whole,
    /// Its capability of this name.
    Capability(&'n str),
    /// Its interface of this name.
    Interface(&'n str),
}

/// What a relationship and an open requirement have in common.
#[derive(Clone, Copy)]
pub struct Link<'i> {
    /// The id of the node that has the requirement.
    pub source: &'i Text,
    /// The name of the requirement.
    pub requirement: &'i Text,
    /// Which of the requirement's relationships this is.
    pub index: u64,
    /// Whether the source runs on the target.
    pub hosting: bool,
}

/// The slots of an entity, or of one of its capabilities or interfaces.
#[derive(Clone, Copy)]
pub struct Slots<'i> {
    /// The properties, by name.
    pub properties: &'i Map<Slot>,
    /// The attributes, by name.
    pub attributes: &'i Map<Slot>,
}

/// A slot that was looked up by name.
#[derive(Clone, Copy)]
pub struct Found<'i> {
    /// The slot itself.
    pub slot: &'i Slot,
    /// Its name.
    pub name: &'i str,
    /// Whether it is a property, and no attribute.
    pub is_property: bool,
}

/// A field that the entities of the listed kinds have, and that is empty for the others.
macro_rules! members {
    ($($field:ident: $type:ty = $($kind:ident)|+;)*) => {$(
        #[doc = concat!("Its ", stringify!($field), ". The map is empty for a kind of entity that has none.")]
        pub fn $field(self) -> &'i Map<$type> {
            #[allow(unreachable_patterns)]
            match self {
                $(Self::$kind(entity) => &entity.$field,)+
                _ => const { &Map::new() },
            }
        }
    )*};
}

impl<'i> Entity<'i> {
    /// Its id.
    pub fn id(self) -> &'i Text {
        match self {
            Self::Node(Node { id, .. })
            | Self::Relationship(Relationship { id, .. })
            | Self::Open(OpenRequirement { id, .. })
            | Self::Group(Group { id, .. })
            | Self::Policy(Policy { id, .. }) => id,
        }
    }

    /// The id of its type. A relationship may have none.
    pub fn type_id(self) -> Option<&'i Text> {
        match self {
            Self::Node(Node { type_id, .. })
            | Self::Group(Group { type_id, .. })
            | Self::Policy(Policy { type_id, .. }) => Some(type_id),
            Self::Relationship(Relationship { type_id, .. }) | Self::Open(OpenRequirement { type_id, .. }) => {
                type_id.as_ref()
            }
        }
    }

    members! {
        properties: Slot = Node | Relationship | Open | Group | Policy;
        attributes: Slot = Node | Relationship | Open | Group;
        capabilities: Capability = Node;
        interfaces: Interface = Node | Relationship | Open | Group;
        artifacts: Artifact = Node;
        handlers: Handler = Node | Relationship | Open | Policy;
    }

    /// The property or attribute that a reference names in one part of this entity.
    pub fn slot(self, part: Part<'_>, reference: &Ref) -> Option<&'i Slot> {
        Some(self.slots(part)?.named_by(reference)?.slot)
    }
}

/// For Scarpia's own crates, like all of `internal`.
#[doc(hidden)]
impl<'i> Entity<'i> {
    pub fn as_node(self) -> Option<&'i Node> {
        if let Self::Node(node) = self { Some(node) } else { None }
    }

    pub fn as_relationship(self) -> Option<&'i Relationship> {
        if let Self::Relationship(relationship) = self { Some(relationship) } else { None }
    }

    pub fn as_open(self) -> Option<&'i OpenRequirement> {
        if let Self::Open(open) = self { Some(open) } else { None }
    }

    pub fn as_link(self) -> Option<Link<'i>> {
        match self {
            Self::Relationship(Relationship { source, requirement, index, hosting, .. }) => {
                Some(Link { source, requirement, index: index.unwrap_or(0), hosting: *hosting })
            }
            Self::Open(OpenRequirement { source, requirement, index, hosting, .. }) => {
                Some(Link { source, requirement, index: *index, hosting: *hosting })
            }
            _ => None,
        }
    }

    /// The kind of its type, as `types` names it, with the types of that kind, and its type's id.
    pub(crate) fn type_in(self, types: &'i Types) -> (&'static str, &'i Map<Type>, Option<&'i Text>) {
        let (kind, types) = match self {
            Self::Node(_) => ("node", &types.node),
            Self::Relationship(_) | Self::Open(_) => ("relationship", &types.relationship),
            Self::Group(_) => ("group", &types.group),
            Self::Policy(_) => ("policy", &types.policy),
        };
        (kind, types, self.type_id())
    }

    /// Its type.
    pub fn declared(self, types: &'i Types) -> Option<&'i Type> {
        let (_, types, id) = self.type_in(types);
        types.get(id?)
    }

    /// The definitions of the properties and of the attributes of one of its parts.
    pub fn definitions(self, part: Part<'_>, types: &'i Types) -> Option<(&'i Map<Definition>, &'i Map<Definition>)> {
        let declared = match part {
            Part::Whole => self.declared(types),
            Part::Capability(name) => match self.declared(types).and_then(|it| it.capabilities.get(name)) {
                Some(refined) => return Some((&refined.properties, &refined.attributes)),
                None => types.capability.get(&self.capabilities().get(name)?.type_id),
            },
            Part::Interface(name) => types.interface.get(self.interfaces().get(name)?.type_id.as_ref()?),
        };
        declared.map(|declared| (&declared.properties, &declared.attributes))
    }

    /// Its own slots, or those of the capability or interface of that name.
    pub fn slots(self, part: Part<'_>) -> Option<Slots<'i>> {
        Some(match part {
            Part::Whole => Slots { properties: self.properties(), attributes: self.attributes() },
            Part::Capability(name) => {
                let capability = self.capabilities().get(name)?;
                Slots { properties: &capability.properties, attributes: &capability.attributes }
            }
            Part::Interface(name) => {
                Slots { properties: const { &Map::new() }, attributes: &self.interfaces().get(name)?.attributes }
            }
        })
    }

    /// Whether one of its parts has the slot or the artifact that a reference names.
    pub fn has_member(self, part: Part<'_>, reference: &Ref) -> bool {
        if let Some(name) = &reference.artifact {
            return part == Part::Whole && self.artifacts().contains_key(name);
        }
        match &reference.allocation {
            Some(name) => self.slots(part).is_some_and(|slots| slots.properties.contains_key(name)),
            None => self.slot(part, reference).is_some(),
        }
    }
}

/// For Scarpia's own crates, like all of `internal`.
#[doc(hidden)]
impl<'n> Part<'n> {
    /// The capability or interface that a reference names, or else the whole entity.
    pub fn of(reference: &'n Ref) -> Self {
        Self::Whole.narrowed_by(reference)
    }

    /// The capability or interface that a reference names, or else this part.
    pub fn narrowed_by(self, reference: &'n Ref) -> Self {
        match (&reference.capability, &reference.interface) {
            (Some(name), _) => Self::Capability(name),
            (None, Some(name)) => Self::Interface(name),
            (None, None) => self,
        }
    }

    /// What was observed of a slot of this part.
    pub fn observed<'s>(self, state: &'s EntityState, found: Found<'_>) -> Option<&'s Value> {
        let (properties, attributes) = match self {
            Self::Whole => (&state.properties, &state.attributes),
            Self::Capability(name) => state.capabilities.get(name).map(|it| (&it.properties, &it.attributes))?,
            Self::Interface(name) => state.interfaces.get(name).map(|it| (&it.properties, &it.attributes))?,
        };
        if found.is_property { properties } else { attributes }.get(found.name)
    }
}

impl<'i> Slots<'i> {
    /// The property of that name.
    pub fn property(self, name: &str) -> Option<Found<'i>> {
        self.properties.entry(name).map(|(name, slot)| Found { slot, name, is_property: true })
    }

    /// The attribute, or else the property of that name.
    pub fn attribute(self, name: &str) -> Option<Found<'i>> {
        let attribute = self.attributes.entry(name).map(|(name, slot)| Found { slot, name, is_property: false });
        attribute.or_else(|| self.property(name))
    }

    /// The slot that a reference ends in.
    pub fn named_by(self, reference: &Ref) -> Option<Found<'i>> {
        match &reference.property {
            Some(name) => self.property(name),
            None => self.attribute(reference.attribute.as_deref()?),
        }
    }
}

/// An artifact as an expression or an event sees it.
pub fn artifact_value(artifact: &Artifact) -> Value {
    let fields =
        [("digest", artifact.digest.as_ref()), ("file", Some(&artifact.file)), ("version", artifact.version.as_ref())];
    Value::Map(fields.into_iter().filter_map(|(name, text)| Some((name, Value::from(text?.clone())))).collect())
}
