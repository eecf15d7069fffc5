//! One side of a plan: takes a document and its state, and numbers the instances that they describe.
//!
//! After a stopped run, several instances have one id, and each may mean another of them by it. This module settles
//! that, and as a [`Topology`] it gets its lists of links and its walker from `scarpia-ir`.

use rustc_hash::FxHashMap;
use scarpia_ir::internal::retired_instance_meant;
use scarpia_ir::internal::{Declared, Links, Recorded, Target, Topology, is_old_key};
use scarpia_ir::{Definition, Entity, EntityState, Graph, Ir, Map, OpenRequirement, Part, Slot, State, Text, Type};

use crate::instance::{Instance, applied_entity};
use crate::member::{Cell, Role};

/// The instances of one side of a plan.
pub struct Revision<'a> {
    /// The document.
    pub ir: &'a Ir,
    /// By number: the document's nodes in order, then its relationships, then those with an `old:` key.
    pub instances: Vec<Instance<'a>>,
    /// The open requirements, which are numbered after `instances`. Paths lead through them, but they have no steps.
    pub(crate) open: Vec<Instance<'a>>,
    /// How open requirements were fulfilled. Both sides go by the state of the old one.
    pub(crate) recorded: Recorded<'a>,
    fulfilments: &'a State,
    graph: Graph<&'a Ir>,
    links: Links,
    /// By id: an `old:` instance that still serves, since the document's own is missing or gone.
    serving: FxHashMap<&'a str, usize>,
    /// By id: the instances that await deletion, oldest first.
    retired: FxHashMap<&'a str, Vec<usize>>,
    /// The instances that have an `old:` key, by that key.
    keyed: FxHashMap<&'a str, usize>,
}

impl<'a> Revision<'a> {
    pub(crate) fn new(ir: &'a Ir, state: &'a State, fulfilments: &'a State) -> Self {
        let instance = |entity: Entity<'a>| Instance::new(entity, ir, state.get(entity.id()));
        let entities = ir.nodes.iter().map(Entity::Node).chain(ir.relationships.iter().map(Entity::Relationship));
        let mut revision = Self {
            ir,
            instances: entities.map(instance).collect(),
            open: ir.open_requirements.iter().map(Entity::Open).map(instance).collect(),
            recorded: Recorded::new(fulfilments),
            fulfilments,
            graph: Graph::new(ir),
            links: Links::default(),
            serving: FxHashMap::default(),
            retired: FxHashMap::default(),
            keyed: FxHashMap::default(),
        };
        revision.add_old_instances(state);
        revision.find_ends();
        revision.links = Links::new(&revision);
        revision
    }

    /// Adds the instances that stopped runs left behind.
    fn add_old_instances(&mut self, state: &'a State) {
        for (key, entry) in state.iter().filter(|(key, _)| is_old_key(key)) {
            let Some(entity) = entry.applied.as_deref().and_then(applied_entity) else { continue };
            if self.current(key).is_some() || entry.missing && entity.as_node().is_some() {
                continue;
            }
            let number = self.instances.len();
            let id = entity.id();
            if entry.retired.is_some() {
                self.retired.entry(id).or_default().push(number);
            } else if !entry.missing && self.current(id).is_none_or(|at| self.instances[at].is_missing()) {
                self.serving.insert(id, number);
            }
            self.keyed.insert(key, number);
            self.instances.push(Instance { key: Some(key), ..Instance::new(entity, self.ir, Some(entry)) });
        }
        for all in self.retired.values_mut() {
            all.sort_by_key(|&at| self.instances[at].retired());
        }
    }

    fn find_ends(&mut self) {
        for at in 0..self.instances.len() {
            let it = &self.instances[at];
            let Some(relationship) = it.relationship() else { continue };
            let end = |id: &str| match it.key {
                Some(_) => self.seen_from(at, id),
                // One that is still to be made has nothing to do with an instance that is on its way out.
                None => self.current(id).filter(|&end| !it.is_missing() || self.instances[end].key.is_none()),
            };
            let source = end(&relationship.source);
            let target = end(&relationship.target);
            self.instances[at].source = source;
            self.instances[at].target = target;
        }
        for (at, open) in self.ir.open_requirements.iter().enumerate() {
            self.open[at].source = self.current(&open.source);
            self.open[at].target = self.fulfilment(&open.id).and_then(|state| self.current(state.target.as_deref()?));
        }
    }

    /// An instance or an open requirement.
    pub(crate) fn instance(&self, number: usize) -> &Instance<'a> {
        self.instances.get(number).unwrap_or_else(|| &self.open[number - self.instances.len()])
    }

    /// Whether a number is that of an open requirement.
    pub(crate) fn is_open(&self, number: usize) -> bool {
        number >= self.instances.len()
    }

    /// The number of the open requirement with this id.
    pub(crate) fn open_number(&self, id: &str) -> Option<usize> {
        let number = self.graph.number(id)?;
        self.graph.entity(number)?.as_open().map(|_| self.instances.len() + self.graph.position(number))
    }

    /// The relationships from a node.
    pub(crate) fn outgoing(&self, node: usize) -> &[usize] {
        self.without_open(self.links.outgoing(node))
    }

    /// The relationships to a node.
    pub(crate) fn incoming(&self, node: usize) -> &[usize] {
        self.without_open(self.links.incoming(node))
    }

    /// The links are in the order of their numbers, so the open ones come last.
    fn without_open<'l>(&self, links: &'l [usize]) -> &'l [usize] {
        &links[..links.partition_point(|&link| !self.is_open(link))]
    }

    /// The instance that stands for an id now.
    pub fn current(&self, id: &str) -> Option<usize> {
        // The graph numbers nodes and relationships as `instances` does.
        let listed = || self.graph.number(id).filter(|&it| it < self.ir.nodes.len() + self.ir.relationships.len());
        self.serving.get(id).copied().or_else(listed)
    }

    /// The instances of an id that await deletion, oldest first.
    pub(crate) fn retired(&self, id: &str) -> &[usize] {
        self.retired.get(id).map_or(&[], Vec::as_slice)
    }

    /// The instance that `from` means by an id. One with an earlier definition still knows the instance of its time.
    pub fn seen_from(&self, from: usize, id: &str) -> Option<usize> {
        let reader = self.instance(from);
        if reader.id == id {
            return Some(from);
        }
        if let Some(key) = reader.state.and_then(|state| state.bound.get(id)) {
            return if key == id { self.current(id) } else { self.keyed.get(key.as_str()).copied() };
        }
        let retired = self.retired(id).iter().filter_map(|&at| Some((self.instances[at].retired()?, at)));
        let is_earlier = reader.retired().is_some() || reader.is_behind();
        retired_instance_meant(reader.retired(), retired).filter(|_| is_earlier).or_else(|| self.current(id))
    }

    /// The nodes that a node runs on.
    pub fn hosts(&self, node: usize) -> impl Iterator<Item = usize> {
        let links = self.outgoing(node).iter().map(|&at| &self.instances[at]);
        links.filter(|link| link.relationship().is_some_and(|it| it.hosting)).filter_map(|link| link.target)
    }

    /// How the snapshot says that an open requirement was fulfilled.
    pub fn fulfilment(&self, requirement: &str) -> Option<&'a EntityState> {
        self.fulfilments.get(requirement).filter(|state| state.target.is_some() && !state.missing)
    }

    /// Whether an open requirement may have a target that the old revision does not name.
    /// A snapshot that leaves an optional one without a target is taken at its word.
    pub(crate) fn is_in_doubt(&self, requirement: &OpenRequirement) -> bool {
        match self.fulfilments.get(&requirement.id) {
            Some(state) if state.missing || state.target.is_some() => false,
            _ => !requirement.optional || self.fulfilments.is_empty(),
        }
    }

    /// The slot of a cell that is not an artifact.
    pub fn slot(&self, cell: Cell<'_>) -> Option<&'a Slot> {
        self.instance(cell.instance).slot(cell.member)
    }

    /// The declaration of a property or an attribute.
    pub fn definition(&self, cell: Cell<'_>) -> Option<&'a Definition> {
        let types = &self.ir.types;
        let it = self.instance(cell.instance);
        it.entity.type_id()?;
        let own = it.entity.declared(types);
        let pick = |properties: &'a Map<Definition>, attributes: &'a Map<Definition>| match cell.member.role {
            Role::Property => properties.get(cell.member.name),
            Role::Attribute => attributes.get(cell.member.name),
            _ => None,
        };
        let declared = |of: Option<&'a Type>| of.and_then(|it| pick(&it.properties, &it.attributes));
        match cell.member.part {
            Part::Capability(name) => {
                let refined = own?.capabilities.get(name).and_then(|it| pick(&it.properties, &it.attributes));
                refined.or_else(|| declared(types.capability.get(&it.capabilities().get(name)?.type_id)))
            }
            Part::Interface(name) => declared(types.interface.get(it.interfaces.get(name)?.type_id.as_ref()?)),
            _ => declared(own),
        }
    }

    /// What is declared of the value in a cell's slot.
    pub(crate) fn declared<'s>(&'s self, cell: Cell<'_>, slot: &'s Slot) -> Declared<'s> {
        Declared::of(slot, &self.ir.types.data).refined_by(self.definition(cell))
    }

    /// Whether the value of a slot is a secret, or has a part that is.
    pub fn holds_secret(&self, slot: &Slot) -> bool {
        Declared::of(slot, &self.ir.types.data).holds_secret()
    }

    /// The built-in type behind a data type, or `scalar`.
    pub fn base<'t>(&'t self, type_id: &'t Text) -> &'t str {
        self.ir.types.data.get(type_id).map_or(type_id, |data| data.base.as_deref().unwrap_or("map"))
    }
}

impl Topology for Revision<'_> {
    fn count(&self) -> usize {
        self.instances.len() + self.open.len()
    }

    fn entity(&self, number: usize) -> Option<Entity<'_>> {
        (number < self.count()).then(|| self.instance(number).entity)
    }

    fn find(&self, id: &str, from: Option<usize>) -> Option<usize> {
        let instance = from.map_or_else(|| self.current(id), |from| self.seen_from(from, id));
        instance.or_else(|| self.open_number(id))
    }

    fn links(&self) -> &Links {
        &self.links
    }

    fn source(&self, link: usize) -> Option<usize> {
        self.instance(link).source
    }

    fn node_at(&self, link: usize, target: Target<'_>) -> Option<usize> {
        let it = self.instance(link);
        // An open requirement leads to the instance that its source knows.
        if self.is_open(link) { self.seen_from(it.source?, target.id) } else { it.target }
    }
}
