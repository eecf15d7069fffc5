//! An index over an IR or snapshot: entities by id, instances by template, and relationships by either end.
//!
//! It is built in linear time, and trusts nothing: an id that names no entity is passed over.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use scarpia_ir::{Definition, Expr, Interface, Ir, Map, Node, Schema, Slot, State, Text};

static NO_SLOTS: Map<Slot> = Map::new();
static NO_INTERFACES: Map<Interface> = Map::new();
static NO_STATE: State = State::new();

/// A position in one of the document's lists.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Entity {
    Node(usize),
    Relationship(usize),
    Open(usize),
    Group(usize),
    Policy(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part<'n> {
    Whole,
    Capability(&'n str),
    Interface(&'n str),
}

/// What holds slots: an entity, or one of its capabilities or interfaces.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Owner<'n> {
    pub entity: Entity,
    pub part: Part<'n>,
}

#[derive(Clone, Copy)]
pub struct Members<'g> {
    pub properties: &'g Map<Slot>,
    pub attributes: &'g Map<Slot>,
}

pub struct Graph {
    ir: Arc<Ir>,
    entities: FxHashMap<Text, Entity>,
    /// By parent and template: nodes in the order of their indexes.
    instances: FxHashMap<(Option<Text>, Text), Vec<usize>>,
    /// By node: its relationships and open requirements, sorted by requirement and index.
    outgoing: Vec<Vec<Entity>>,
    /// By node: the relationships that target it.
    incoming: Vec<Vec<usize>>,
    /// The data types with a sensitive field at any depth.
    secret_types: FxHashSet<Text>,
}

impl Graph {
    pub fn new(ir: impl Into<Arc<Ir>>) -> Self {
        let ir: Arc<Ir> = ir.into();
        let mut graph = Self {
            ir: ir.clone(),
            entities: FxHashMap::default(),
            instances: FxHashMap::default(),
            outgoing: Vec::new(),
            incoming: vec![Vec::new(); ir.nodes.len()],
            secret_types: secret_types(&ir),
        };
        let all = (0..ir.policies.len())
            .map(Entity::Policy)
            .chain((0..ir.groups.len()).map(Entity::Group))
            .chain(links(&ir))
            .chain((0..ir.nodes.len()).map(Entity::Node));
        graph.entities = all.map(|entity| (graph.id(entity).clone(), entity)).collect();
        for (at, node) in ir.nodes.iter().enumerate() {
            graph.instances.entry((node.parent.clone(), node.template.clone())).or_default().push(at);
        }
        graph.instances.values_mut().for_each(|nodes| nodes.sort_by_key(|at| ir.nodes[*at].index));
        let mut outgoing = vec![Vec::new(); ir.nodes.len()];
        for link in links(&ir) {
            if let Some(source) = graph.source(link) {
                outgoing[source].push(link);
            }
        }
        outgoing.iter_mut().for_each(|links| links.sort_by_key(|link| graph.requirement(*link)));
        graph.outgoing = outgoing;
        for (at, relationship) in ir.relationships.iter().enumerate() {
            if let Some(target) = graph.node_position(&relationship.target) {
                graph.incoming[target].push(at);
            }
        }
        graph
    }

    pub fn ir(&self) -> &Ir {
        &self.ir
    }

    /// The snapshot's state; empty for a plain IR.
    pub fn state(&self) -> &State {
        self.ir.state.as_ref().unwrap_or(&NO_STATE)
    }

    pub fn entity(&self, id: &str) -> Option<Entity> {
        self.entities.get(id).copied()
    }

    pub(crate) fn node_position(&self, id: &str) -> Option<usize> {
        if let Entity::Node(at) = self.entity(id)? { Some(at) } else { None }
    }

    pub fn node(&self, id: &str) -> Option<&Node> {
        self.node_position(id).map(|at| &self.ir.nodes[at])
    }

    /// The nodes of a template, by index. `parent` is the substituted node that they are inside.
    pub fn instances(&self, parent: Option<&Text>, template: &str) -> &[usize] {
        self.instances.get(&(parent.cloned(), template.into())).map_or(&[], Vec::as_slice)
    }

    /// The names of the templates that are inside no other node, in no order.
    pub fn templates(&self) -> impl Iterator<Item = &Text> {
        self.instances.keys().filter(|(parent, _)| parent.is_none()).map(|(_, template)| template)
    }

    /// A node's relationships and open requirements, by requirement and index.
    pub fn outgoing(&self, node: usize) -> &[Entity] {
        &self.outgoing[node]
    }

    /// Every relationship, then every open requirement.
    pub fn all_links(&self) -> impl Iterator<Item = Entity> {
        links(&self.ir)
    }

    /// A node's relationships and open requirements of one name, by index.
    pub fn links(&self, node: usize, requirement: &str) -> &[Entity] {
        let all = self.outgoing(node);
        let start = all.partition_point(|link| self.requirement(*link).0 < requirement);
        &all[start..all.partition_point(|link| self.requirement(*link).0 <= requirement)]
    }

    /// The relationships that target a node. Open requirements are not among them.
    pub fn incoming(&self, node: usize) -> &[usize] {
        &self.incoming[node]
    }

    /// Of a relationship or open requirement: the requirement's name, and which of its relationships this is.
    pub fn requirement(&self, link: Entity) -> (&str, u64) {
        match link {
            Entity::Relationship(at) => {
                (&self.ir.relationships[at].requirement, self.ir.relationships[at].index.unwrap_or(0))
            }
            Entity::Open(at) => (&self.ir.open_requirements[at].requirement, self.ir.open_requirements[at].index),
            _ => ("", 0),
        }
    }

    /// Of a relationship or open requirement: the node that has the requirement.
    pub fn source(&self, link: Entity) -> Option<usize> {
        match link {
            Entity::Relationship(at) => self.node_position(&self.ir.relationships[at].source),
            Entity::Open(at) => self.node_position(&self.ir.open_requirements[at].source),
            _ => None,
        }
    }

    pub fn id(&self, entity: Entity) -> &Text {
        match entity {
            Entity::Node(at) => &self.ir.nodes[at].id,
            Entity::Relationship(at) => &self.ir.relationships[at].id,
            Entity::Open(at) => &self.ir.open_requirements[at].id,
            Entity::Group(at) => &self.ir.groups[at].id,
            Entity::Policy(at) => &self.ir.policies[at].id,
        }
    }

    pub fn type_id(&self, entity: Entity) -> Option<&Text> {
        match entity {
            Entity::Node(at) => Some(&self.ir.nodes[at].type_id),
            Entity::Relationship(at) => self.ir.relationships[at].type_id.as_ref(),
            Entity::Open(at) => self.ir.open_requirements[at].type_id.as_ref(),
            Entity::Group(at) => Some(&self.ir.groups[at].type_id),
            Entity::Policy(at) => Some(&self.ir.policies[at].type_id),
        }
    }

    pub fn interfaces(&self, entity: Entity) -> &Map<Interface> {
        match entity {
            Entity::Node(at) => &self.ir.nodes[at].interfaces,
            Entity::Relationship(at) => &self.ir.relationships[at].interfaces,
            Entity::Open(at) => &self.ir.open_requirements[at].interfaces,
            Entity::Group(at) => &self.ir.groups[at].interfaces,
            Entity::Policy(_) => &NO_INTERFACES,
        }
    }

    /// `None` if the entity has no such capability or interface.
    pub fn members(&self, owner: Owner) -> Option<Members<'_>> {
        macro_rules! of {
            ($holder:expr) => {{
                let holder = &$holder;
                (&holder.properties, &holder.attributes)
            }};
        }
        let (properties, attributes) = match (owner.part, owner.entity) {
            (Part::Interface(name), entity) => (&NO_SLOTS, &self.interfaces(entity).get(name)?.attributes),
            (Part::Capability(name), Entity::Node(at)) => of!(*self.ir.nodes[at].capabilities.get(name)?),
            (Part::Capability(_), _) => return None,
            (Part::Whole, Entity::Node(at)) => of!(self.ir.nodes[at]),
            (Part::Whole, Entity::Relationship(at)) => of!(self.ir.relationships[at]),
            (Part::Whole, Entity::Open(at)) => of!(self.ir.open_requirements[at]),
            (Part::Whole, Entity::Group(at)) => of!(self.ir.groups[at]),
            (Part::Whole, Entity::Policy(at)) => (&self.ir.policies[at].properties, &NO_SLOTS),
        };
        Some(Members { properties, attributes })
    }

    /// Whether a slot is marked sensitive, has a sensitive field, or is computed straight from a sensitive input.
    pub fn is_sensitive(&self, slot: &Slot) -> bool {
        let mut reads_secret = false;
        if let Some(expr) = &slot.expr {
            expr.walk(&mut |expr| {
                reads_secret |= matches!(expr, Expr::Input(name) if self.ir.inputs.get(name).is_some_and(|input| self.is_secret(input)));
            });
        }
        slot.sensitive || reads_secret || holds_any(&self.secret_types, &slot.type_id, slot.entry_schema.as_deref())
    }

    /// Whether a definition is marked sensitive, or has a sensitive field.
    pub fn is_secret(&self, definition: &Definition) -> bool {
        definition.sensitive || holds_any(&self.secret_types, &definition.type_id, definition.entry_schema.as_deref())
    }
}

fn links(ir: &Ir) -> impl Iterator<Item = Entity> {
    (0..ir.relationships.len()).map(Entity::Relationship).chain((0..ir.open_requirements.len()).map(Entity::Open))
}

/// The types of entries, of their entries, and so on.
fn entry_types(entry: Option<&Schema>) -> impl Iterator<Item = &Text> {
    std::iter::successors(entry, |schema| schema.entry_schema.as_deref()).map(|schema| &schema.type_id)
}

fn holds_any(types: &FxHashSet<Text>, type_id: &Text, entry: Option<&Schema>) -> bool {
    !types.is_empty() && entry_types(entry).chain([type_id]).any(|id| types.contains(id))
}

fn secret_types(ir: &Ir) -> FxHashSet<Text> {
    let (mut holders, mut pending) = (FxHashMap::<&Text, Vec<&Text>>::default(), Vec::new());
    for (id, data) in ir.types.data.iter() {
        let fields = data.properties.values();
        let held = fields.clone().flat_map(|field| entry_types(field.entry_schema.as_deref()).chain([&field.type_id]));
        held.chain(entry_types(data.entry_schema.as_deref()))
            .for_each(|held| holders.entry(held).or_default().push(id));
        pending.extend(fields.filter(|field| field.sensitive).map(|_| id));
    }
    let mut secret = FxHashSet::default();
    while let Some(id) = pending.pop() {
        secret.insert(id.clone());
        pending.extend(holders.remove(id).unwrap_or_default());
    }
    secret
}
