//! One side of a plan: the instances of a document, with those that a stopped run left behind,
//! and the slots that references name in them.

use std::fmt::{self, Write};

use rustc_hash::FxHashMap;
use scarpia_ir::{
    Artifact, Capability, Definition, EntityState, Handler, Interface, Ir, Map, Node, Operation, Ref, Relationship,
    Slot, State, Step, Text, Type, Value,
};

use crate::shape::Shape;

use crate::lists::Lists;

/// The start of a `state` key for an instance that is not one of the document's entities.
pub const OLD_PREFIX: &str = "old:";

/// A number for the run that starts from a snapshot, above every one that it has in a key or under `retired`.
pub fn run_number(old: &Ir) -> u64 {
    let in_key = |key: &Text| key.strip_prefix(OLD_PREFIX)?.split(':').next()?.parse::<u64>().ok();
    let entries = old.state.iter().flatten();
    let numbers = entries.flat_map(|(key, it)| it.bound.values().chain([key]).filter_map(in_key).chain(it.retired));
    numbers.max().map_or(1, |last| last.saturating_add(1))
}

/// The definition of an instance.
#[derive(Clone, Copy)]
pub(crate) enum Declaration<'a> {
    Node(&'a Node),
    Relationship(&'a Relationship),
}

/// A node or a relationship.
pub struct Instance<'a> {
    pub id: &'a Text,
    def: Declaration<'a>,
    pub properties: &'a Map<Slot>,
    pub attributes: &'a Map<Slot>,
    pub interfaces: &'a Map<Interface>,
    pub handlers: &'a Map<Handler>,
    /// The profile and the declared name, by which a type is known across revisions.
    pub type_key: (Option<&'a Text>, Option<&'a Text>),
    pub state: Option<&'a EntityState>,
    /// Its `old:` key, if it has one.
    pub key: Option<&'a Text>,
    /// Of a relationship: the instances at its ends.
    pub source: Option<usize>,
    pub target: Option<usize>,
}

impl<'a> Instance<'a> {
    fn new(def: Declaration<'a>, ir: &'a Ir, state: Option<&'a EntityState>) -> Self {
        let applied = state.and_then(|state| state.applied.as_deref());
        let def = applied.and_then(applied_def).unwrap_or(def);
        let (id, properties, attributes, interfaces, handlers, type_id, types) = match def {
            Declaration::Node(n) => {
                (&n.id, &n.properties, &n.attributes, &n.interfaces, &n.handlers, Some(&n.type_id), &ir.types.node)
            }
            Declaration::Relationship(r) => {
                let types = &ir.types.relationship;
                (&r.id, &r.properties, &r.attributes, &r.interfaces, &r.handlers, r.type_id.as_ref(), types)
            }
        };
        let type_key = match applied {
            Some(applied) => (applied.type_profile.as_ref(), applied.type_name.as_ref().or(type_id)),
            None => type_id.map_or((None, None), |id| type_key(types, id)),
        };
        let (key, source, target) = (None, None, None);
        Self { id, def, properties, attributes, interfaces, handlers, type_key, state, key, source, target }
    }

    pub fn node(&self) -> Option<&'a Node> {
        if let Declaration::Node(node) = self.def { Some(node) } else { None }
    }

    pub fn relationship(&self) -> Option<&'a Relationship> {
        if let Declaration::Relationship(relationship) = self.def { Some(relationship) } else { None }
    }

    pub fn capabilities(&self) -> &'a Map<Capability> {
        static NONE: Map<Capability> = Map::new();
        self.node().map_or(&NONE, |node| &node.capabilities)
    }

    pub fn artifacts(&self) -> &'a Map<Artifact> {
        static NONE: Map<Artifact> = Map::new();
        self.node().map_or(&NONE, |node| &node.artifacts)
    }

    pub fn operation(&self, interface: &str, operation: &str) -> Option<&'a Operation> {
        self.interfaces.get(interface)?.operations.get(operation)
    }

    /// The name that all like instances share: a node's template, or a relationship's requirement.
    pub fn family(&self) -> &'a Text {
        match self.def {
            Declaration::Node(node) => &node.template,
            Declaration::Relationship(relationship) => &relationship.requirement,
        }
    }

    pub fn is_selected(&self) -> bool {
        self.node().is_some_and(|node| node.directives.first().is_some_and(|directive| directive == "select"))
    }

    pub fn is_missing(&self) -> bool {
        self.state.is_some_and(|state| state.missing)
    }

    /// Whether it has the definition of an earlier revision.
    pub fn is_behind(&self) -> bool {
        self.state.is_some_and(|state| state.applied.is_some())
    }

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
        std::iter::once((Part::Own, self.properties)).chain(capabilities)
    }

    /// The attributes of the entity, and of each capability and interface.
    pub fn attribute_sets(&self) -> impl Iterator<Item = (Part<'a>, &'a Map<Slot>)> + use<'a> {
        let capabilities = self.capabilities().iter().map(|(name, it)| (Part::Capability(name), &it.attributes));
        let interfaces = self.interfaces.iter().map(|(name, it)| (Part::Interface(name), &it.attributes));
        std::iter::once((Part::Own, self.attributes)).chain(capabilities).chain(interfaces)
    }

    pub fn slot(&self, member: Member<'_>) -> Option<&'a Slot> {
        let slots = match (member.part, member.role) {
            (Part::Own, Role::Property) => self.properties,
            (Part::Own, Role::Attribute) => self.attributes,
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
            Part::Own => (&state.properties, &state.attributes),
            Part::Capability(name) => state.capabilities.get(name).map(|it| (&it.properties, &it.attributes))?,
            Part::Interface(name) => state.interfaces.get(name).map(|it| (&it.properties, &it.attributes))?,
        };
        match member.role {
            Role::Property => properties.get(member.name),
            Role::Attribute => attributes.get(member.name),
            Role::Artifact | Role::Input(_) => None,
        }
    }
}

fn applied_def(applied: &scarpia_ir::Applied) -> Option<Declaration<'_>> {
    applied.node.as_ref().map(Declaration::Node).or(applied.relationship.as_ref().map(Declaration::Relationship))
}

/// The profile and the declared name of a type.
pub(crate) fn type_key<'a>(types: &'a Map<Type>, id: &'a Text) -> (Option<&'a Text>, Option<&'a Text>) {
    types.get(id).map_or((None, Some(id)), |it| (it.profile.as_ref(), it.name.as_ref().or(Some(id))))
}

/// What holds a member.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Part<'a> {
    Own,
    Capability(&'a str),
    Interface(&'a str),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Role<'a> {
    Property,
    Attribute,
    Artifact,
    /// An input of this operation.
    Input(&'a str),
}

/// A slot or an artifact, from its entity. It displays as the path that a plan gives it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Member<'a> {
    pub part: Part<'a>,
    pub role: Role<'a>,
    pub name: &'a str,
}

/// One more key of a path: `.name`, or `["a.b"]` where the dot would mislead.
pub(crate) struct Key<'a>(pub &'a str);

impl fmt::Display for Key<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.0.is_empty() && self.0.chars().all(|c| c.is_alphanumeric() || matches!(c, '_' | '-')) {
            f.write_char('.')?;
            f.write_str(self.0)
        } else {
            write!(f, "[{}]", Value::from(self.0))
        }
    }
}

impl fmt::Display for Member<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.part {
            Part::Own => {}
            Part::Capability(name) => write!(f, "capabilities{}.", Key(name))?,
            Part::Interface(name) => write!(f, "interfaces{}.", Key(name))?,
        }
        match self.role {
            Role::Property => f.write_str("properties")?,
            Role::Attribute => f.write_str("attributes")?,
            Role::Artifact => f.write_str("artifacts")?,
            Role::Input(operation) => write!(f, "operations{}.inputs", Key(operation))?,
        }
        Key(self.name).fmt(f)
    }
}

/// A member of one instance.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Cell<'a> {
    pub instance: usize,
    pub member: Member<'a>,
}

/// The instances of one side: the document's nodes in order, then its relationships, then the `old:` ones.
pub struct Revision<'a> {
    pub ir: &'a Ir,
    pub instances: Vec<Instance<'a>>,
    /// The relationships from and to each node.
    pub(crate) outgoing: Lists,
    pub(crate) incoming: Lists,
    /// What tells how open requirements were fulfilled. Both sides use that of the old one.
    fulfilments: Option<&'a State>,
    current: FxHashMap<&'a str, usize>,
    retired: FxHashMap<&'a str, Vec<usize>>,
    /// The instances that have an `old:` key, by that key.
    keyed: FxHashMap<&'a str, usize>,
}

impl<'a> Revision<'a> {
    pub(crate) fn new(ir: &'a Ir, state: Option<&'a State>, fulfilments: Option<&'a State>) -> Self {
        let nodes = ir.nodes.iter().map(|node| (&node.id, Declaration::Node(node)));
        let relationships = ir.relationships.iter().map(|it| (&it.id, Declaration::Relationship(it)));
        let mut instances: Vec<Instance<'a>> = nodes
            .chain(relationships)
            .map(|(id, def)| Instance::new(def, ir, state.and_then(|state| state.get(id))))
            .collect();
        let mut current: FxHashMap<&str, usize> =
            instances.iter().enumerate().map(|(at, instance)| (instance.id.as_str(), at)).collect();
        let mut retired: FxHashMap<&str, Vec<usize>> = FxHashMap::default();
        for (key, entry) in state.into_iter().flatten().filter(|(key, _)| key.starts_with(OLD_PREFIX)) {
            let Some(def) = entry.applied.as_deref().and_then(applied_def) else { continue };
            if current.contains_key(key.as_str()) || entry.missing && matches!(def, Declaration::Node(_)) {
                continue;
            }
            let instance = Instance { key: Some(key), ..Instance::new(def, ir, Some(entry)) };
            if entry.retired.is_some() {
                retired.entry(instance.id).or_default().push(instances.len());
            } else if !entry.missing && current.get(instance.id.as_str()).is_none_or(|&at| instances[at].is_missing()) {
                current.insert(instance.id, instances.len());
            }
            instances.push(instance);
        }
        retired.values_mut().for_each(|all| all.sort_by_key(|&at| instances[at].retired()));

        let (outgoing, incoming) = Default::default();
        let keyed = instances.iter().enumerate().filter_map(|(at, it)| Some((it.key?.as_str(), at))).collect();
        let mut revision = Self { ir, instances, outgoing, incoming, fulfilments, current, retired, keyed };
        for at in 0..revision.instances.len() {
            let Some(relationship) = revision.instances[at].relationship() else { continue };
            let it = &revision.instances[at];
            let end = |id: &str| match it.key {
                Some(_) => revision.seen_from(at, id),
                // One that is still to be made has nothing to do with an instance that is on its way out.
                None => revision.current(id).filter(|&end| !it.is_missing() || revision.instances[end].key.is_none()),
            };
            (revision.instances[at].source, revision.instances[at].target) =
                (end(&relationship.source), end(&relationship.target));
        }
        let all = revision.instances.iter().enumerate();
        revision.outgoing = Lists::new(all.len(), all.clone().filter_map(|(at, it)| Some((it.source?, at))));
        revision.incoming = Lists::new(all.len(), all.filter_map(|(at, it)| Some((it.target?, at))));
        revision
    }

    /// The instance that stands for an id now.
    pub fn current(&self, id: &str) -> Option<usize> {
        self.current.get(id).copied()
    }

    /// The instances of an id that await deletion, oldest first.
    pub fn retired(&self, id: &str) -> &[usize] {
        self.retired.get(id).map_or(&[], Vec::as_slice)
    }

    /// The instance that `from` means by an id. One with an earlier definition still knows the instance of its time.
    pub fn seen_from(&self, from: usize, id: &str) -> Option<usize> {
        let reader = &self.instances[from];
        if reader.id == id {
            return Some(from);
        }
        if let Some(key) = reader.state.and_then(|state| state.bound.get(id)) {
            return if key == id { self.current(id) } else { self.keyed.get(key.as_str()).copied() };
        }
        let earlier = match reader.retired() {
            Some(run) => self.retired(id).iter().find(|&&at| self.instances[at].retired() >= Some(run)),
            None => self.retired(id).last().filter(|_| reader.is_behind()),
        };
        earlier.copied().or_else(|| self.current(id))
    }

    /// The nodes that a node runs on.
    pub fn hosts(&self, node: usize) -> impl Iterator<Item = usize> {
        let links = self.outgoing.of(node).iter().map(|&at| &self.instances[at]);
        links.filter(|link| link.relationship().is_some_and(|it| it.hosting)).filter_map(|link| link.target)
    }

    /// How the snapshot says that an open requirement was fulfilled.
    pub fn fulfilment(&self, requirement: &str) -> Option<&'a EntityState> {
        self.fulfilments?.get(requirement).filter(|state| state.target.is_some() && !state.missing)
    }

    /// What a reference in `from` names, unless only run time can tell.
    pub fn resolve<'r>(&self, from: usize, reference: &'r Ref) -> Option<Cell<'r>>
    where
        'a: 'r,
    {
        let mut capability = reference.capability.as_deref();
        let instance = match (&reference.entity, &reference.requirement) {
            (Some(entity), _) => self.seen_from(from, entity)?,
            (None, Some(requirement)) => {
                let fulfilment = self.fulfilment(requirement)?;
                match reference.via.as_slice() {
                    [Step::Target] => {}
                    [Step::TargetCapability] => capability = Some(fulfilment.capability.as_deref()?),
                    _ => return None,
                }
                self.seen_from(from, fulfilment.target.as_deref()?)?
            }
            (None, None) => return None,
        };
        let part = capability.map(Part::Capability).or(reference.interface.as_deref().map(Part::Interface));
        let member = |role, name: &'r Text| Member { part: part.unwrap_or(Part::Own), role, name };
        let member = match (&reference.attribute, &reference.property, &reference.artifact) {
            (Some(name), ..) if self.instances[instance].slot(member(Role::Attribute, name)).is_some() => {
                member(Role::Attribute, name)
            }
            (Some(name), ..) | (_, Some(name), _) => member(Role::Property, name),
            (.., Some(name)) => member(Role::Artifact, name),
            _ => return None,
        };
        Some(Cell { instance, member })
    }

    pub fn slot(&self, cell: Cell<'_>) -> Option<&'a Slot> {
        self.instances[cell.instance].slot(cell.member)
    }

    /// The declaration of an attribute.
    pub fn definition(&self, cell: Cell<'_>) -> Option<&'a Definition> {
        let (types, it) = (&self.ir.types, &self.instances[cell.instance]);
        let own = match it.def {
            Declaration::Node(node) => types.node.get(&node.type_id),
            Declaration::Relationship(relationship) => types.relationship.get(relationship.type_id.as_ref()?),
        };
        let pick = |properties: &'a Map<Definition>, attributes: &'a Map<Definition>| match cell.member.role {
            Role::Property => properties.get(cell.member.name),
            Role::Attribute => attributes.get(cell.member.name),
            _ => None,
        };
        let declared = |of: Option<&'a Type>| of.and_then(|it| pick(&it.properties, &it.attributes));
        match cell.member.part {
            Part::Own => declared(own),
            Part::Capability(name) => {
                let refined = own?.capabilities.get(name).and_then(|it| pick(&it.properties, &it.attributes));
                refined.or_else(|| declared(types.capability.get(&it.capabilities().get(name)?.type_id)))
            }
            Part::Interface(name) => declared(types.interface.get(it.interfaces.get(name)?.type_id.as_ref()?)),
        }
    }

    /// The parts of the value in a cell's slot.
    pub(crate) fn shape<'s>(&'s self, cell: Cell<'_>, slot: &'s Slot) -> Shape<'s> {
        Shape::of(slot, &self.ir.types.data).refined_by(self.definition(cell))
    }

    /// Whether the value of a slot is a secret, or has a part that is.
    pub fn holds_secret(&self, slot: &Slot) -> bool {
        Shape::of(slot, &self.ir.types.data).holds_secret()
    }

    /// The built-in type behind a data type, or `scalar`.
    pub fn base<'t>(&'t self, type_id: &'t Text) -> &'t str {
        self.ir.types.data.get(type_id).map_or(type_id, |data| data.base.as_deref().unwrap_or("map"))
    }
}
