//! The IR while services are added to it, with what substitution knows beyond the document.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use scarpia_grammar::Code;
use scarpia_ir::internal::{Found, Topology};
use scarpia_ir::{Entity, Graph, Ir, Map, Node, Part, Ref, Relationship, Slot, Text, Type};

use super::Unit;
use super::constraints::Constraint;
use super::merge::Renames;

/// A node, and one of its capabilities.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Endpoint {
    pub node: Text,
    pub capability: Option<Text>,
}

impl Endpoint {
    /// The one that a relationship targets.
    pub fn of(relationship: &Relationship) -> Self {
        Self { node: relationship.target.clone(), capability: relationship.capability.clone() }
    }
}

/// What is wrong with a node of the composed graph.
pub struct Fault {
    pub node: Text,
    pub code: Code,
    pub message: String,
}

#[derive(Default)]
pub struct Composition {
    pub graph: Graph,
    /// For a capability of a substituted node, the inner one that provides it.
    pub providers: FxHashMap<Endpoint, Endpoint>,
    /// The node type that a relationship asked for while it was open.
    pub wanted: FxHashMap<Text, Text>,
    /// What the inner services ask of the targets that they were passed.
    pub constraints: Vec<Constraint>,
    /// The nodes that stand for a number of instances which a check does not know.
    pub stand_ins: FxHashSet<Text>,
    pub faults: Vec<Fault>,
    /// By the address of each unit that is inlined: what its types are called here.
    pub renames: FxHashMap<*const Unit, Rc<Renames>>,
}

/// The slots of an entity or a capability, to edit.
pub struct SlotsMut<'g> {
    pub properties: &'g mut Map<Slot>,
    pub attributes: &'g mut Map<Slot>,
}

impl Composition {
    pub fn new(ir: Ir) -> Self {
        Self { graph: Graph::new(ir), ..Self::default() }
    }

    pub fn ir(&self) -> &Ir {
        self.graph.ir()
    }

    /// An entity that is added is found only after [`Graph::index_appended`].
    pub fn ir_mut(&mut self) -> &mut Ir {
        self.graph.document_mut()
    }

    /// A reference to a policy is left as it is written, so no policy is found here.
    pub fn entity(&self, id: &str) -> Option<Entity<'_>> {
        self.graph.get(id).filter(|entity| !matches!(entity, Entity::Policy(_)))
    }

    pub fn node_position(&self, id: &str) -> Option<usize> {
        self.graph.node(id).map(|(position, _)| position)
    }

    pub fn node(&self, id: &str) -> Option<&Node> {
        self.graph.get(id)?.as_node()
    }

    /// Directives are tried in order, so a node that is first created is not selected.
    pub fn is_selected(&self, id: &str) -> bool {
        self.node(id).is_some_and(|node| node.directives.first().is_some_and(|word| word == "select"))
    }

    /// Whether the node may yet get a substitute, or has one that provides nothing further.
    pub fn is_abstract(&self, id: &str) -> bool {
        self.node(id).is_some_and(|node| node.directives.iter().any(|word| word == "substitute"))
    }

    /// The ids of a requirement's relationships, open or not, in order.
    pub fn relationships_of(&self, node: &str, requirement: &str) -> Vec<Text> {
        let Some(node) = self.graph.number(node) else { return Vec::new() };
        let links = self.graph.links_of(node, requirement).iter();
        links.filter_map(|link| Some(self.graph.entity(*link)?.id().clone())).collect()
    }

    /// The endpoint, then what provides its capability, and so on inward.
    pub fn provider_chain(&self, outermost: Endpoint) -> impl Iterator<Item = Endpoint> {
        std::iter::successors(Some(outermost), |endpoint| self.providers.get(endpoint).cloned())
    }

    /// The slot that a reference with no steps names. For what is left of a property, it is that property.
    pub fn slot(&self, reference: &Ref) -> Option<Found<'_>> {
        let slots = self.entity(start_of(reference)?)?.slots(Part::of(reference))?;
        slots.named_by(reference).or_else(|| slots.property(reference.allocation.as_ref()?))
    }

    /// The slots of the node, capability or relationship that a reference with no steps names.
    pub fn slots_mut(&mut self, reference: &Ref) -> Option<SlotsMut<'_>> {
        macro_rules! slots_of {
            ($holder:expr) => {{
                let holder = $holder;
                Some(SlotsMut { properties: &mut holder.properties, attributes: &mut holder.attributes })
            }};
        }
        let number = self.graph.number(start_of(reference)?)?;
        let at = self.graph.position(number);
        match (self.graph.entity(number)?, &reference.capability) {
            (Entity::Node(_), Some(name)) => slots_of!(self.ir_mut().nodes[at].capabilities.get_mut(name)?),
            (Entity::Node(_), None) => slots_of!(&mut self.ir_mut().nodes[at]),
            (Entity::Relationship(_), _) => slots_of!(&mut self.ir_mut().relationships[at]),
            (Entity::Open(_), _) => slots_of!(&mut self.ir_mut().open_requirements[at]),
            _ => None,
        }
    }

    /// A node type, then its ancestors.
    pub fn lineage(&self, type_id: &str) -> Vec<&Type> {
        lineage(&self.ir().types.node, type_id).collect()
    }

    /// How many steps a node type is below another.
    pub fn distance(&self, type_id: &str, wanted: &Type) -> Option<usize> {
        lineage(&self.ir().types.node, type_id).position(|own| is_namesake(own, wanted))
    }

    /// Whether a capability type is another one, or below it.
    pub fn capability_derives_from(&self, type_id: &Text, wanted: &Text) -> bool {
        let types = &self.ir().types.capability;
        type_id == wanted
            || types.get(wanted).is_some_and(|wanted| lineage(types, type_id).any(|own| is_namesake(own, wanted)))
    }
}

/// The id of the entity or open requirement at which a reference starts.
pub fn start_of(reference: &Ref) -> Option<&Text> {
    reference.entity.as_ref().or(reference.requirement.as_ref())
}

fn lineage<'t>(types: &'t Map<Type>, id: &str) -> impl Iterator<Item = &'t Type> + use<'t> {
    let own = types.get(id);
    let ancestors = own.into_iter().flat_map(|own| &own.ancestors);
    own.into_iter().chain(ancestors.filter_map(|id| types.get(id)))
}

/// Across services, a type is known by its profile and its name.
fn is_namesake(a: &Type, b: &Type) -> bool {
    a.name == b.name && a.profile == b.profile
}
