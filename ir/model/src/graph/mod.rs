//! The index over a document: takes an [`Ir`], and finds its entities, their links, and where a reference leads.
//!
//! Invariants: it is built in linear time, and each table only when it is first needed. It trusts nothing, since the
//! verifier uses it too: an id that names no entity is passed over, and of two entities with one id the first has it.

pub(crate) mod entity;
pub(crate) mod existence;
pub(crate) mod links;
pub(crate) mod secrets;
pub(crate) mod walk;

use std::borrow::Borrow;
use std::collections::hash_map::Entry;
use std::sync::OnceLock;

use rustc_hash::FxHashMap;

pub(crate) use entity::Found;
pub use entity::{Entity, Part};
use links::{Links, Topology};
use secrets::Secrets;
use walk::Recorded;
pub use walk::{Place, Reached};

use crate::{Ir, Node, Ref, State, Text};

/// A document with an index of its entities. It holds an [`Ir`], an `&Ir` or an `Arc<Ir>`.
///
/// Each entity has a number, from 0 and without gaps, so that a `Vec` can keep something for each.
/// A number means something only to the graph that gave it: store ids. A *link* is a relationship or an open requirement.
///
/// ```
/// use scarpia_ir::{Graph, Ir, Part, Place, State};
///
/// # fn main() -> Result<(), Box<dyn std::error::Error>> {
/// let graph = Graph::new(Ir::from_json(include_bytes!("../../examples/hosted.json"))?);
/// let app = graph.number("app[0]").ok_or("no app")?;
/// let server = graph.number("server[0]").ok_or("no server")?;
///
/// // The app has one open requirement, and the snapshot says that the server fulfils it.
/// let link = graph.outgoing(app)[0];
/// assert_eq!(graph.incoming(server), [link]);
/// assert_eq!(graph.target(link, graph.state()), Some(server));
/// assert!(graph.hosts(app, graph.state()).eq([server]));
///
/// // The app's `address` reads an attribute of whichever node that is.
/// let address = &graph.entity(app).ok_or("no app")?.properties()["address"];
/// let reference = address.expr.as_ref().ok_or("not live")?.refs()[0];
/// let reached = graph.follow(reference, graph.state());
/// assert_eq!(reached.places, [Place::Inside { entity: server, part: Part::Whole }]);
///
/// // Before the requirement is fulfilled, the reference leads nowhere, and its value is unset.
/// assert_eq!(graph.follow(reference, &State::new()).places, []);
/// # Ok(()) }
/// ```
#[derive(Clone, Debug, Default)]
pub struct Graph<D = Ir> {
    document: D,
    /// By number.
    listings: Vec<Listing>,
    /// By [`List`]: how many of its entities have a number.
    counts: [usize; List::ALL.len()],
    numbers: FxHashMap<Text, usize>,
    /// The entities whose id an earlier one has.
    repeated: Vec<usize>,
    links: OnceLock<Links>,
    instances: OnceLock<FxHashMap<Template, Vec<usize>>>,
    secrets: OnceLock<Secrets>,
}

/// One of the document's lists of entities.
#[derive(Clone, Copy, Debug)]
enum List {
    Nodes,
    Relationships,
    OpenRequirements,
    Groups,
    Policies,
}

impl List {
    const ALL: [Self; 5] = [Self::Nodes, Self::Relationships, Self::OpenRequirements, Self::Groups, Self::Policies];

    fn field(self) -> &'static str {
        match self {
            Self::Nodes => "nodes",
            Self::Relationships => "relationships",
            Self::OpenRequirements => "open_requirements",
            Self::Groups => "groups",
            Self::Policies => "policies",
        }
    }

    fn get(self, ir: &Ir, position: usize) -> Option<Entity<'_>> {
        match self {
            Self::Nodes => ir.nodes.get(position).map(Entity::Node),
            Self::Relationships => ir.relationships.get(position).map(Entity::Relationship),
            Self::OpenRequirements => ir.open_requirements.get(position).map(Entity::Open),
            Self::Groups => ir.groups.get(position).map(Entity::Group),
            Self::Policies => ir.policies.get(position).map(Entity::Policy),
        }
    }
}

/// Where the document has an entity.
#[derive(Clone, Copy, Debug)]
struct Listing {
    list: List,
    position: usize,
}

/// A node template, within the substituted node that it is a part of.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Template {
    parent: Option<Text>,
    name: Text,
}

impl<D: Borrow<Ir>> Graph<D> {
    /// Indexes a document, in linear time. The document need not be valid.
    pub fn new(document: D) -> Self {
        let ir: &Ir = document.borrow();
        let expected = ir.nodes.len() + ir.relationships.len() + ir.open_requirements.len();
        let mut graph = Self {
            document,
            listings: Vec::with_capacity(expected),
            counts: Default::default(),
            numbers: FxHashMap::with_capacity_and_hasher(expected, Default::default()),
            repeated: Vec::new(),
            links: OnceLock::new(),
            instances: OnceLock::new(),
            secrets: OnceLock::new(),
        };
        graph.index_appended();
        graph
    }

    /// The document.
    pub fn ir(&self) -> &Ir {
        self.document.borrow()
    }

    /// The document's state, which is empty unless it is a snapshot.
    pub fn state(&self) -> &State {
        static NONE: State = State::new();
        self.ir().state.as_ref().unwrap_or(&NONE)
    }

    /// Every entity, by number.
    pub fn entities(&self) -> impl Iterator<Item = Entity<'_>> {
        (0..self.listings.len()).filter_map(|number| self.entity(number))
    }

    /// The entity with that number.
    pub fn entity(&self, number: usize) -> Option<Entity<'_>> {
        let Listing { list, position } = *self.listings.get(number)?;
        list.get(self.ir(), position)
    }

    /// The number of the entity with that id.
    pub fn number(&self, id: &str) -> Option<usize> {
        self.numbers.get(id).copied()
    }

    /// The entity with that id.
    pub fn get(&self, id: &str) -> Option<Entity<'_>> {
        self.entity(self.number(id)?)
    }

    /// The links that start at a node, by the name of the requirement and then by index.
    pub fn outgoing(&self, node: usize) -> &[usize] {
        self.links().by_requirement(node)
    }

    /// The relationships that target a node, and the open requirements that have it as a candidate.
    pub fn incoming(&self, node: usize) -> &[usize] {
        self.links().incoming(node)
    }

    /// The node at which a link starts.
    pub fn source(&self, link: usize) -> Option<usize> {
        Topology::source(self, link)
    }

    /// The node at which a link ends. An open requirement has one while `state` fulfils it with a node of this service.
    pub fn target(&self, link: usize, state: &State) -> Option<usize> {
        self.number(Recorded::new(state).target_of(self.entity(link)?)?.id)
    }

    /// The nodes of this service that a node runs directly on, with open requirements fulfilled as `state` says.
    pub fn hosts(&self, node: usize, state: &State) -> impl Iterator<Item = usize> {
        self.hosting_links(node).filter_map(|link| self.target(link, state))
    }

    /// Follows every step of a reference, with open requirements fulfilled as `state` says.
    ///
    /// A reference with neither `entity` nor `requirement` leads nowhere: give it the `entity` that it is about.
    pub fn follow<'g>(&'g self, reference: &'g Ref, state: &'g State) -> Reached<'g> {
        let Ok(reached) = walk::follow(self, None, reference, &mut &Recorded::new(state));
        reached
    }
}

/// For Scarpia's own crates, like all of `internal`.
///
/// A new graph numbers the nodes first, so a node's number is its position in `nodes`. Then come the relationships,
/// the open requirements, the groups and the policies.
#[doc(hidden)]
impl<D: Borrow<Ir>> Graph<D> {
    /// The document, to edit. An entity that has a number must keep its position, its id, and the ends of its link.
    pub fn document_mut(&mut self) -> &mut D {
        &mut self.document
    }

    pub fn into_document(self) -> D {
        self.document
    }

    /// Gives the next numbers to the entities that were added at the ends of the document's lists.
    pub fn index_appended(&mut self) {
        for list in List::ALL {
            let position = &mut self.counts[list as usize];
            while let Some(entity) = list.get(self.document.borrow(), *position) {
                let number = self.listings.len();
                self.listings.push(Listing { list, position: *position });
                match self.numbers.entry(entity.id().clone()) {
                    Entry::Vacant(free) => _ = free.insert(number),
                    Entry::Occupied(_) => self.repeated.push(number),
                }
                *position += 1;
            }
        }
        if let Some(mut links) = self.links.take() {
            links.extend(self);
            self.links = links.into();
        }
        self.instances.take();
        self.secrets.take();
    }

    /// The position of an entity in the document's list of its kind.
    pub fn position(&self, number: usize) -> usize {
        self.listings[number].position
    }

    /// The top-level field that lists an entity, and its position there.
    pub(crate) fn listing(&self, number: usize) -> (&'static str, usize) {
        (self.listings[number].list.field(), self.position(number))
    }

    /// The entities whose id an earlier one has, with their numbers.
    pub(crate) fn repeated(&self) -> impl Iterator<Item = (usize, Entity<'_>)> {
        self.repeated.iter().filter_map(|&number| Some((number, self.entity(number)?)))
    }

    /// The node with that id, and its position in `nodes`.
    pub fn node(&self, id: &str) -> Option<(usize, &Node)> {
        let number = self.number(id)?;
        Some((self.position(number), self.entity(number)?.as_node()?))
    }

    /// The nodes of a template, by index. `parent` is the substituted node that they are inside.
    pub fn instances(&self, parent: Option<&Text>, template: &str) -> &[usize] {
        let template = Template { parent: parent.cloned(), name: template.into() };
        self.by_template().get(&template).map_or(&[], Vec::as_slice)
    }

    /// The names of the templates that are inside no other node, in no order.
    pub fn templates(&self) -> impl Iterator<Item = &Text> {
        self.by_template().keys().filter(|template| template.parent.is_none()).map(|template| &template.name)
    }

    fn by_template(&self) -> &FxHashMap<Template, Vec<usize>> {
        self.instances.get_or_init(|| {
            let mut instances: FxHashMap<Template, Vec<usize>> = FxHashMap::default();
            for (number, entity) in self.entities().enumerate() {
                if let Entity::Node(node) = entity {
                    let template = Template { parent: node.parent.clone(), name: node.template.clone() };
                    instances.entry(template).or_default().push(number);
                }
            }
            for nodes in instances.values_mut() {
                nodes.sort_by_key(|&node| self.ir().nodes[self.position(node)].index);
            }
            instances
        })
    }

    pub fn secrets(&self) -> &Secrets {
        self.secrets.get_or_init(|| Secrets::new(self.ir()))
    }
}

impl<D: Borrow<Ir>> Topology for Graph<D> {
    fn count(&self) -> usize {
        self.listings.len()
    }

    fn entity(&self, number: usize) -> Option<Entity<'_>> {
        Graph::entity(self, number)
    }

    fn find(&self, id: &str, _from: Option<usize>) -> Option<usize> {
        self.number(id)
    }

    fn links(&self) -> &Links {
        self.links.get_or_init(|| Links::new(self))
    }
}
