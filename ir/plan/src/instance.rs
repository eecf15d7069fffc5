//! A node or a relationship as it exists, or should: its definition, with what a snapshot says of it.

use scarpia_ir::{
    Applied, Artifact, Capability, Entity, EntityState, Handler, Interface, Ir, Map, Node, Operation, Part,
    Relationship, Slot, Text, Type, Value,
};

use crate::member::{Member, Role};

/// What a type is known by across revisions, where its id may differ.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct TypeKey<'a> {
    /// The profile that declares it.
    pub profile: Option<&'a Text>,
    /// Its declared name.
    pub name: Option<&'a Text>,
}

impl<'a> TypeKey<'a> {
    pub(crate) fn of(types: &'a Map<Type>, id: &'a Text) -> Self {
        let declared = types.get(id);
        Self {
            profile: declared.and_then(|it| it.profile.as_ref()),
            name: declared.and_then(|it| it.name.as_ref()).or(Some(id)),
        }
    }
}

/// A node or a relationship.
pub struct Instance<'a> {
    /// The id of its entity. An instance that awaits deletion shares it with its successor.
    pub id: &'a Text,
    /// The definition that it has had applied, which after a stopped run may not be the document's.
    pub entity: Entity<'a>,
    /// Its own properties.
    pub properties: &'a Map<Slot>,
    /// Its own attributes.
    pub attributes: &'a Map<Slot>,
    /// Its interfaces.
    pub interfaces: &'a Map<Interface>,
    /// Its handlers.
    pub handlers: &'a Map<Handler>,
    /// Its type.
    pub type_key: TypeKey<'a>,
    /// What the snapshot says of it. Only an old instance has this.
    pub state: Option<&'a EntityState>,
    /// Its `old:` key in the snapshot, if it has one.
    pub key: Option<&'a Text>,
    /// Of a relationship: the instance that has the requirement.
    pub source: Option<usize>,
    /// Of a relationship: the instance that fulfils it.
    pub target: Option<usize>,
}

pub(crate) fn applied_entity(applied: &Applied) -> Option<Entity<'_>> {
    applied.node.as_ref().map(Entity::Node).or(applied.relationship.as_ref().map(Entity::Relationship))
}

impl<'a> Instance<'a> {
    pub(crate) fn new(entity: Entity<'a>, ir: &'a Ir, state: Option<&'a EntityState>) -> Self {
        let applied = state.and_then(|state| state.applied.as_deref());
        let entity = applied.and_then(applied_entity).unwrap_or(entity);
        let types = if entity.as_node().is_some() { &ir.types.node } else { &ir.types.relationship };
        let type_key = match applied {
            Some(it) => TypeKey { profile: it.type_profile.as_ref(), name: it.type_name.as_ref().or(entity.type_id()) },
            None => entity.type_id().map(|id| TypeKey::of(types, id)).unwrap_or_default(),
        };
        Self {
            id: entity.id(),
            entity,
            properties: entity.properties(),
            attributes: entity.attributes(),
            interfaces: entity.interfaces(),
            handlers: entity.handlers(),
            type_key,
            state,
            key: None,
            source: None,
            target: None,
        }
    }

    /// Its definition, if it is a node.
    pub fn node(&self) -> Option<&'a Node> {
        self.entity.as_node()
    }

    /// Its definition, if it is a relationship.
    pub fn relationship(&self) -> Option<&'a Relationship> {
        self.entity.as_relationship()
    }

    /// A relationship has none.
    pub fn capabilities(&self) -> &'a Map<Capability> {
        self.entity.capabilities()
    }

    /// A relationship has none.
    pub fn artifacts(&self) -> &'a Map<Artifact> {
        self.entity.artifacts()
    }

    /// An operation of one of its interfaces.
    pub fn operation(&self, interface: &str, operation: &str) -> Option<&'a Operation> {
        self.interfaces.get(interface)?.operations.get(operation)
    }

    /// The name that all like instances share: a node's template, or a relationship's requirement.
    pub fn family(&self) -> &'a Text {
        match self.node() {
            Some(node) => &node.template,
            None => self.entity.as_link().map_or(self.id, |link| link.requirement),
        }
    }

    /// Whether it exists elsewhere, and is only looked up.
    pub fn is_selected(&self) -> bool {
        self.node().is_some_and(|node| node.directives.first().is_some_and(|directive| directive == "select"))
    }

    /// Whether the snapshot says that it does not exist.
    pub fn is_missing(&self) -> bool {
        self.state.is_some_and(|state| state.missing)
    }

    /// Whether it has the definition of an earlier revision.
    pub fn is_behind(&self) -> bool {
        self.state.is_some_and(|state| state.applied.is_some())
    }

    /// The number of the run that replaced it, if it awaits deletion.
    pub fn retired(&self) -> Option<u64> {
        self.state.and_then(|state| state.retired)
    }

    /// What has succeeded, while its creation is unfinished.
    pub fn creating(&self) -> Option<&'a [Text]> {
        self.state.and_then(|state| state.creating.as_deref())
    }

    /// What has succeeded, while its deletion is unfinished.
    pub fn deleting(&self) -> Option<&'a [Text]> {
        self.state.and_then(|state| state.deleting.as_deref())
    }

    /// The properties of the entity and of each capability.
    pub fn property_sets(&self) -> impl Iterator<Item = (Part<'a>, &'a Map<Slot>)> + use<'a> {
        let capabilities = self.capabilities().iter().map(|(name, it)| (Part::Capability(name), &it.properties));
        std::iter::once((Part::Whole, self.properties)).chain(capabilities)
    }

    /// The attributes of the entity, and of each capability and interface.
    pub fn attribute_sets(&self) -> impl Iterator<Item = (Part<'a>, &'a Map<Slot>)> + use<'a> {
        let capabilities = self.capabilities().iter().map(|(name, it)| (Part::Capability(name), &it.attributes));
        let interfaces = self.interfaces.iter().map(|(name, it)| (Part::Interface(name), &it.attributes));
        std::iter::once((Part::Whole, self.attributes)).chain(capabilities).chain(interfaces)
    }

    /// The slot of a member that is not an artifact.
    pub fn slot(&self, member: Member<'_>) -> Option<&'a Slot> {
        let slots = match (member.part, member.role) {
            (Part::Whole, Role::Property) => self.properties,
            (Part::Whole, Role::Attribute) => self.attributes,
            (Part::Capability(name), Role::Property) => &self.capabilities().get(name)?.properties,
            (Part::Capability(name), Role::Attribute) => &self.capabilities().get(name)?.attributes,
            (Part::Interface(name), Role::Attribute) => &self.interfaces.get(name)?.attributes,
            (Part::Interface(name), Role::Input(operation)) => &self.operation(name, operation)?.inputs,
            _ => return None,
        };
        slots.get(member.name)
    }

    /// The value that the snapshot has for a slot.
    pub fn observed(&self, member: Member<'_>) -> Option<&'a Value> {
        let state = self.state.filter(|state| !state.missing)?;
        let (properties, attributes) = match member.part {
            Part::Capability(name) => state.capabilities.get(name).map(|it| (&it.properties, &it.attributes))?,
            Part::Interface(name) => state.interfaces.get(name).map(|it| (&it.properties, &it.attributes))?,
            _ => (&state.properties, &state.attributes),
        };
        match member.role {
            Role::Property => properties.get(member.name),
            Role::Attribute => attributes.get(member.name),
            Role::Artifact | Role::Input(_) => None,
        }
    }
}
