//! Numbers the things that handlers read, write and listen to, and tells what each live value follows.

use std::ops::Range;
use std::sync::Arc;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};
use scarpia_grammar::yaml::Node;
use scarpia_ir::{Expr, Mutability, Ref, Step};

use crate::declare::{Layout, Property};
use crate::resolve::{Cursor, EntityId, Graph, Part, Place, SlotId, Typed, Write};

pub type CellId = u32;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Owner {
    Entity(EntityId),
    /// `self` in a type, by the address of its sketch, which the handlers keep alive.
    Type(usize),
    /// The service as a whole, as in an output.
    Service,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Content<'r> {
    Property(&'r str),
    Attribute(&'r str),
    Artifact(&'r str),
    /// The arrival of a declared event.
    Event(&'r str),
    /// A field of a declared event's payload.
    Field(&'r str, &'r str),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Cell<'r> {
    pub owner: Owner,
    /// The steps that only run time can take from the owner.
    pub via: &'r [Step],
    pub capability: Option<&'r str>,
    pub interface: Option<&'r str>,
    pub member: Content<'r>,
}

impl<'r> Cell<'r> {
    pub fn of(owner: Owner, member: Content<'r>) -> Self {
        Self { owner, via: &[], capability: None, interface: None, member }
    }

    pub fn name(&self) -> &'r str {
        let (Content::Property(name)
        | Content::Attribute(name)
        | Content::Artifact(name)
        | Content::Event(name)
        | Content::Field(_, name)) = self.member;
        name
    }
}

pub struct Cells<'r, 'a> {
    graph: &'r Graph<'a>,
    all: IndexSet<Cell<'r>, FxBuildHasher>,
    layouts: FxHashMap<usize, Arc<Layout<'a>>>,
    /// For each cell that has been asked about: a run of `sources`.
    runs: Vec<Option<Range<usize>>>,
    sources: Vec<CellId>,
}

impl<'r> std::ops::Index<CellId> for Cells<'r, '_> {
    type Output = Cell<'r>;

    fn index(&self, id: CellId) -> &Cell<'r> {
        &self.all[id as usize]
    }
}

impl<'r, 'a> Cells<'r, 'a> {
    pub fn new(graph: &'r Graph<'a>) -> Self {
        Self { graph, all: IndexSet::default(), layouts: FxHashMap::default(), runs: Vec::new(), sources: Vec::new() }
    }

    pub fn len(&self) -> u32 {
        self.all.len() as u32
    }

    pub fn add(&mut self, cell: Cell<'r>) -> CellId {
        self.all.insert_full(cell).0 as CellId
    }

    pub fn owner_at(&mut self, this: &Cursor<'a>) -> Owner {
        match self.graph.whole(this) {
            Cursor::Nowhere => Owner::Service,
            Cursor::Place(place) => Owner::Entity(place.entity),
            Cursor::Sketch(sketch) => {
                let address = Arc::as_ptr(&sketch).addr();
                // An interface type has no node around it.
                if let Some(layout) = sketch.layout.clone().or_else(|| self.graph.layout_at(this)) {
                    self.layouts.insert(address, layout);
                }
                Owner::Type(address)
            }
        }
    }

    /// What a reference names, as seen from a handler of `this`.
    pub fn named_by(&mut self, reference: &'r Ref, this: Owner) -> Option<CellId> {
        let owner = match reference.entity.as_ref().or(reference.requirement.as_ref()) {
            Some(id) => Owner::Entity(*self.graph.referenced.get(id)?),
            None => this,
        };
        let member = (reference.attribute.as_deref().map(Content::Attribute))
            .or(reference.property.as_deref().map(Content::Property))
            .or(reference.artifact.as_deref().map(Content::Artifact))?;
        let capability = reference.capability.as_deref();
        let interface = reference.interface.as_deref();
        Some(self.add(Cell { owner, via: &reference.via, capability, interface, member }))
    }

    pub fn read_by(&mut self, expr: &'r Expr, this: Owner) -> Vec<CellId> {
        expr.refs().into_iter().filter_map(|reference| self.named_by(reference, this)).collect()
    }

    pub fn written_by(&mut self, write: &'r Write<'a>, this: Owner) -> Option<CellId> {
        self.named_by(&write.to, this).filter(|cell| self.can_affect(this, self[*cell].owner))
    }

    /// What is not in the graph does nothing to what is.
    pub fn can_affect(&self, actor: Owner, other: Owner) -> bool {
        let is_real = |owner| match owner {
            Owner::Entity(entity) => !self.graph.entities[entity].is_phantom(),
            Owner::Type(_) => false,
            Owner::Service => true,
        };
        is_real(actor) || !is_real(other)
    }

    pub fn place(&self, id: CellId) -> Option<Place> {
        let Cell { owner: Owner::Entity(entity), via: [], capability, interface, .. } = self[id] else { return None };
        let layout = &self.graph.entities[entity].layout;
        let part = match (capability, interface) {
            (Some(name), _) => Part::Capability(layout.capabilities.position(name)? as u32),
            (_, Some(name)) => Part::Interface(layout.interfaces.position(name)? as u32),
            _ => Part::Own,
        };
        Some(Place { entity, part })
    }

    fn slot(&self, id: CellId) -> Option<SlotId> {
        let place = self.place(id)?;
        let layout = self.graph.layout_of(place);
        let (is_attribute, position) = match self[id].member {
            Content::Attribute(name) => (true, layout.attributes.position(name)?),
            Content::Property(name) => (false, layout.properties.position(name)?),
            _ => return None,
        };
        Some(SlotId { place, is_attribute, position: position as u32 })
    }

    pub fn definition(&self, id: CellId) -> Option<&Arc<Property<'a>>> {
        let Cell { owner: Owner::Type(address), via: [], capability, interface, member } = self[id] else {
            return self.slot(id).map(|slot| self.graph.definition_of(slot));
        };
        let whole = self.layouts.get(&address)?;
        let layout = match (capability, interface) {
            (Some(name), _) => whole.capabilities.get(name)?,
            (_, Some(name)) => whole.interfaces.get(name)?,
            _ => whole,
        };
        match member {
            Content::Attribute(name) => layout.attributes.get(name),
            Content::Property(name) => layout.properties.get(name),
            _ => None,
        }
    }

    /// The word that declares it immutable.
    pub fn immutable_at(&self, id: CellId) -> Option<Node<'a>> {
        let (mutability, word) = self.definition(id)?.mutability?;
        (mutability == Mutability::Immutable).then_some(word)
    }

    /// A property's value, or an attribute's initial one.
    pub fn value(&self, id: CellId) -> Option<&'r Typed<'a>> {
        self.graph.value_of(self.slot(id)?).filter(|typed| !typed.is_unset())
    }

    /// For a cell past an open requirement: the same member of each node that may fulfil it.
    pub fn candidates(&mut self, id: CellId) -> Vec<CellId> {
        let graph = self.graph;
        let cell = self[id];
        let (Owner::Entity(link), [step @ (Step::Target | Step::TargetCapability)]) = (cell.owner, cell.via) else {
            return Vec::new();
        };
        let places = graph.as_link(link).and_then(|link| link.open.as_ref()).into_iter().flat_map(|it| &it.candidates);
        let members = places.map(|place| {
            let capability = if *step == Step::Target { cell.capability } else { graph.part_name(*place) };
            self.add(Cell { owner: Owner::Entity(place.entity), via: &[], capability, ..cell })
        });
        members.collect()
    }

    /// The cells whose change changes this one at once: what a live property reads, or what decides an open requirement.
    pub fn sources(&mut self, id: CellId) -> &[CellId] {
        self.runs.resize(self.all.len(), None);
        let run = self.runs[id as usize].clone().unwrap_or_else(|| {
            let graph = self.graph;
            let cell = self[id];
            let start = self.sources.len();
            let expr = match (cell.owner, cell.member) {
                (Owner::Entity(link), _) if !cell.via.is_empty() => {
                    graph.as_link(link).and_then(|link| link.open.as_ref()?.filter.as_ref())
                }
                (_, Content::Property(_)) => self.value(id).map(|typed| &typed.expr),
                _ => None,
            };
            let mut found = self.candidates(id);
            let counts = match cell.owner {
                Owner::Entity(link) if !cell.via.is_empty() => graph.counts_of_candidates(link),
                _ => Vec::new(),
            };
            found.extend(expr.into_iter().chain(counts).flat_map(|expr| self.read_by(expr, cell.owner)));
            self.sources.extend(found.into_iter().filter(|source| *source != id));
            start..self.sources.len()
        });
        self.runs[id as usize] = Some(run.clone());
        &self.sources[run]
    }
}
