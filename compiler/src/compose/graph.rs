//! The IR while it grows, with an index of its entities, and the final ordering of its nodes.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use scarpia_grammar::Code;
use scarpia_ir::{Capability, Interface, Ir, Map, Node, Ref, Slot, Text, Type};

use super::Unit;
use super::demands::Demand;
use super::merge::Names;
use crate::resolve::order_by_tiers;

#[derive(Clone, Copy)]
pub enum Entity {
    Node(usize),
    Relationship(usize),
    Open(usize),
    Group(usize),
}

/// A node, and one of its capabilities.
pub type Target = (Text, Option<Text>);

/// What is wrong with a node of the composed graph.
pub struct Fault {
    pub node: Text,
    pub code: Code,
    pub message: String,
}

#[derive(Default)]
pub struct Graph {
    pub ir: Ir,
    entities: FxHashMap<Text, Entity>,
    /// By node and requirement: the index and the id of each relationship, open or not.
    links: FxHashMap<(Text, Text), Vec<(u64, Text)>>,
    /// For a capability of a substituted node, the inner one that provides it.
    pub providers: FxHashMap<Target, Target>,
    /// The node type that a relationship asked for while it was open.
    pub wanted: FxHashMap<Text, Text>,
    /// What the inner services ask of the targets that they were handed.
    pub demands: Vec<Demand>,
    /// The nodes that stand for a number of instances which a check does not know.
    pub stand_ins: FxHashSet<Text>,
    pub faults: Vec<Fault>,
    /// By the address of each unit that is grafted: what its types are called here.
    pub names: FxHashMap<*const Unit, Rc<Names>>,
}

/// The members of an entity that hold slots.
struct Holder<'g> {
    slots: [&'g Map<Slot>; 2],
    capabilities: Option<&'g Map<Capability>>,
    interfaces: &'g Map<Interface>,
}

impl Graph {
    pub fn new(ir: Ir) -> Self {
        let mut graph = Self { ir, ..Self::default() };
        graph.index_from([0; 4]);
        graph
    }

    /// How many entities of each kind there are.
    pub fn counts(&self) -> [usize; 4] {
        [self.ir.nodes.len(), self.ir.relationships.len(), self.ir.open_requirements.len(), self.ir.groups.len()]
    }

    /// Indexes the entities that were added since `counts`.
    pub fn index_from(&mut self, [nodes, relationships, open, groups]: [usize; 4]) {
        let ir = &self.ir;
        self.entities.extend((nodes..ir.nodes.len()).map(|at| (ir.nodes[at].id.clone(), Entity::Node(at))));
        self.entities.extend((groups..ir.groups.len()).map(|at| (ir.groups[at].id.clone(), Entity::Group(at))));
        let fulfilled = ir.relationships.iter().enumerate().skip(relationships);
        let fulfilled = fulfilled
            .map(|(at, it)| (Entity::Relationship(at), &it.id, &it.source, &it.requirement, it.index.unwrap_or(0)));
        let open = ir.open_requirements.iter().enumerate().skip(open);
        let mut all: Vec<_> = fulfilled
            .chain(open.map(|(at, it)| (Entity::Open(at), &it.id, &it.source, &it.requirement, it.index)))
            .collect();
        all.sort_by_key(|(.., index)| *index);
        for (entity, id, source, requirement, index) in all {
            self.entities.insert(id.clone(), entity);
            self.links.entry((source.clone(), requirement.clone())).or_default().push((index, id.clone()));
        }
    }

    pub fn entity(&self, id: &str) -> Option<Entity> {
        self.entities.get(id).copied()
    }

    pub fn node_position(&self, id: &str) -> Option<usize> {
        if let Entity::Node(position) = self.entity(id)? { Some(position) } else { None }
    }

    pub fn node(&self, id: &str) -> Option<&Node> {
        self.node_position(id).map(|position| &self.ir.nodes[position])
    }

    /// Directives are tried in order, so a node that is first created is not selected.
    pub fn is_selected(&self, id: &str) -> bool {
        self.node(id).is_some_and(|node| node.directives.first().is_some_and(|word| word == "select"))
    }

    pub fn has_directive(&self, id: &str, directive: &str) -> bool {
        self.node(id).is_some_and(|node| node.directives.iter().any(|word| word == directive))
    }

    /// The ids of a requirement's relationships, open or not, in order.
    pub fn links_of(&self, node: &Text, requirement: &Text) -> Vec<Text> {
        self.links.get(&(node.clone(), requirement.clone())).into_iter().flatten().map(|(_, id)| id.clone()).collect()
    }

    /// The target, then what provides its capability, and so on inward.
    pub fn inwards(&self, target: Target) -> impl Iterator<Item = Target> {
        std::iter::successors(Some(target), |target| self.providers.get(target).cloned())
    }

    fn holder(&self, id: &str) -> Option<Holder<'_>> {
        macro_rules! holder {
            ($entity:expr, $capabilities:expr) => {
                Holder {
                    slots: [&$entity.properties, &$entity.attributes],
                    capabilities: $capabilities,
                    interfaces: &$entity.interfaces,
                }
            };
        }
        Some(match self.entity(id)? {
            Entity::Node(at) => holder!(self.ir.nodes[at], Some(&self.ir.nodes[at].capabilities)),
            Entity::Relationship(at) => holder!(self.ir.relationships[at], None),
            Entity::Open(at) => holder!(self.ir.open_requirements[at], None),
            Entity::Group(at) => holder!(self.ir.groups[at], None),
        })
    }

    /// The slot that a reference with no steps names, and whether that is a property.
    pub fn slot(&self, reference: &Ref) -> Option<(&Slot, bool)> {
        let holder = self.holder(reference.entity.as_ref().or(reference.requirement.as_ref())?)?;
        let [properties, attributes] = match (&reference.capability, &reference.interface) {
            (Some(name), _) => holder.capabilities?.get(name).map(|it| [&it.properties, &it.attributes])?,
            (_, Some(name)) => {
                return holder
                    .interfaces
                    .get(name)?
                    .attributes
                    .get(reference.attribute.as_ref()?)
                    .map(|it| (it, false));
            }
            _ => holder.slots,
        };
        let attribute = reference.attribute.as_ref().and_then(|name| attributes.get(name));
        let name = [&reference.property, &reference.attribute, &reference.allocation].into_iter().flatten().next()?;
        attribute.map(|slot| (slot, false)).or_else(|| Some((properties.get(name)?, true)))
    }

    /// The properties and the attributes of the entity or capability that a reference with no steps names.
    pub fn slots_mut(&mut self, reference: &Ref) -> Option<[&mut Map<Slot>; 2]> {
        macro_rules! slots {
            ($holder:expr) => {{
                let holder = $holder;
                Some([&mut holder.properties, &mut holder.attributes])
            }};
        }
        match (self.entity(reference.entity.as_ref().or(reference.requirement.as_ref())?)?, &reference.capability) {
            (Entity::Node(at), Some(name)) => slots!(self.ir.nodes[at].capabilities.get_mut(name)?),
            (Entity::Node(at), None) => slots!(&mut self.ir.nodes[at]),
            (Entity::Relationship(at), _) => slots!(&mut self.ir.relationships[at]),
            (Entity::Open(at), _) => slots!(&mut self.ir.open_requirements[at]),
            (Entity::Group(_), _) => None,
        }
    }

    /// A node type, then its ancestors.
    pub fn lineage(&self, type_id: &str) -> Vec<&Type> {
        let Some(own) = self.ir.types.node.get(type_id) else { return Vec::new() };
        [own].into_iter().chain(own.ancestors.iter().filter_map(|id| self.ir.types.node.get(id))).collect()
    }

    /// How many steps a node type is below another. Across services, a type is known by its profile and its name.
    pub fn distance(&self, type_id: &str, wanted: &Type) -> Option<usize> {
        self.lineage(type_id).iter().position(|own| (&own.name, &own.profile) == (&wanted.name, &wanted.profile))
    }

    /// Whether a capability type is another one, or below it. Types are known as they are to `distance`.
    pub fn capability_derives_from(&self, type_id: &Text, wanted: &Text) -> bool {
        let types = &self.ir.types.capability;
        let (Some(own), Some(wanted)) = (types.get(type_id), types.get(wanted)) else { return type_id == wanted };
        let mut lineage = [own].into_iter().chain(own.ancestors.iter().filter_map(|id| types.get(id)));
        lineage.any(|own| (&own.name, &own.profile) == (&wanted.name, &wanted.profile))
    }

    /// Orders the nodes, and seals the document.
    pub fn finish(mut self) -> Ir {
        let number = |id: &str| {
            let node = match self.entity(id)? {
                Entity::Relationship(at) => &self.ir.relationships[at].source,
                Entity::Open(at) => &self.ir.open_requirements[at].source,
                _ => id,
            };
            self.node_position(node).map(|position| position as u32)
        };
        let mut tiers: [Vec<(u32, u32)>; 4] = Default::default();
        let mut add = |tier: usize, from: &str, to: &str| tiers[tier].extend(number(from).zip(number(to)));
        let read_by = |slots: Vec<&Map<Slot>>, interfaces: &Map<Interface>| {
            let inputs = interfaces.values().flat_map(|it| it.operations.values()).map(|it| &it.inputs);
            let exprs = slots.into_iter().chain(inputs).flat_map(Map::values).filter_map(|slot| slot.expr.as_ref());
            exprs.flat_map(|expr| expr.refs()).filter_map(|reference| reference.entity.clone()).collect::<Vec<_>>()
        };
        for node in &self.ir.nodes {
            node.depends_on.iter().for_each(|other| add(0, &node.id, other));
            let slots = node.capabilities.values().map(|it| &it.properties).chain([&node.properties]).collect();
            read_by(slots, &node.interfaces).iter().for_each(|other| add(3, &node.id, other));
        }
        for link in &self.ir.relationships {
            add(if link.hosting { 1 } else { 2 }, &link.source, &link.target);
            read_by(vec![&link.properties], &link.interfaces).iter().for_each(|other| add(3, &link.source, other));
        }
        let (order, dependencies) = order_by_tiers(self.ir.nodes.len(), tiers);
        let ids: Vec<Text> = order.iter().map(|node| self.ir.nodes[*node as usize].id.clone()).collect();
        let mut nodes = std::mem::take(&mut self.ir.nodes);
        let placed = order.iter().zip(dependencies).map(|(node, dependencies)| {
            let mut node = std::mem::take(&mut nodes[*node as usize]);
            node.depends_on = dependencies.into_iter().map(|position| ids[position as usize].clone()).collect();
            node
        });
        self.ir.nodes = placed.collect();
        let positions: FxHashMap<&Text, usize> = ids.iter().zip(0..).collect();
        self.ir.relationships.sort_by_key(|it| positions.get(&it.source).copied());
        self.ir.open_requirements.sort_by_key(|it| positions.get(&it.source).copied());
        self.ir.seal();
        self.ir
    }
}
