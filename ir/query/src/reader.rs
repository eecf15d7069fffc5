//! Reads the present values of a graph: what was observed, or else what the document says.
//!
//! Invariants: a chain of live properties of any length is followed without recursion. A sensitive slot is unknown
//! before its value is looked at, so no result can depend on that value.

use rustc_hash::FxHashMap;
use scarpia_ir::internal::apply;
use scarpia_ir::{Artifact, Builtin, Environment, EvalError, Expr, Map, Ref, Slot, State, Step, Text, Value, evaluate};

use crate::{Entity, Graph, Owner, Part};

/// Each link of a chain can double a value, so a computed one is limited to this many bytes and entries.
const MAX_COMPUTED_SIZE: usize = 1 << 22;
const MAX_COMPUTED_DEPTH: usize = 128;

/// A slot, with what the state says of it.
#[derive(Clone, Copy)]
pub struct Found<'g> {
    pub slot: &'g Slot,
    pub observed: Option<&'g Value>,
}

/// Where a reference has got to.
#[derive(Clone, Copy)]
enum At<'n> {
    Inside(Owner<'n>),
    /// A target that is not in the document. Only the state can know of it.
    Outside(&'n str, Part<'n>),
}

/// An [`Environment`] over one state. It remembers computed values, so make a new one when the state changes.
pub struct Reader<'g> {
    graph: &'g Graph,
    state: &'g State,
    /// By the slot's address, since its references are absolute. `None` while it waits for what it reads.
    computed: FxHashMap<usize, Option<Result<Value, EvalError>>>,
    is_allocating: bool,
}

fn whole(entity: Entity) -> Owner<'static> {
    Owner { entity, part: Part::Whole }
}

fn address(slot: &Slot) -> usize {
    std::ptr::from_ref(slot).addr()
}

impl<'g> Reader<'g> {
    /// Reads the graph's own state.
    pub fn new(graph: &'g Graph) -> Self {
        Self::with_state(graph, graph.state())
    }

    pub fn with_state(graph: &'g Graph, state: &'g State) -> Self {
        Self { graph, state, computed: FxHashMap::default(), is_allocating: false }
    }

    /// A reader of the same state that remembers nothing.
    pub fn fresh(&self) -> Self {
        Self { computed: FxHashMap::default(), ..*self }
    }

    pub fn graph(&self) -> &'g Graph {
        self.graph
    }

    pub fn is_missing(&self, entity: Entity) -> bool {
        self.state.get(self.graph.id(entity)).is_some_and(|state| state.missing)
    }

    /// The id of the target of a relationship, or of an open requirement that is fulfilled, with the target's capability.
    pub fn target(&self, link: Entity) -> Option<(&'g Text, Option<&'g Text>)> {
        match link {
            Entity::Relationship(at) => {
                let relationship = &self.graph.ir().relationships[at];
                Some((&relationship.target, relationship.capability.as_ref()))
            }
            Entity::Open(at) => {
                let open = &self.graph.ir().open_requirements[at];
                let state = self.state.get(&open.id)?;
                let target = state.target.as_ref()?;
                let offered = || open.candidates.iter().find(|it| it.node == *target)?.capability.as_ref();
                Some((target, state.capability.as_ref().or(open.capability.as_ref()).or_else(offered)))
            }
            _ => None,
        }
    }

    fn observed(&self, id: &str, part: Part) -> Option<(&'g Map<Value>, &'g Map<Value>)> {
        let state = self.state.get(id)?;
        match part {
            Part::Whole => Some((&state.properties, &state.attributes)),
            Part::Capability(name) => state.capabilities.get(name).map(|it| (&it.properties, &it.attributes)),
            Part::Interface(name) => state.interfaces.get(name).map(|it| (&it.properties, &it.attributes)),
        }
    }

    pub fn property(&self, owner: Owner, name: &str) -> Option<Found<'g>> {
        let slot = self.graph.members(owner)?.properties.get(name)?;
        let observed = self.observed(self.graph.id(owner.entity), owner.part);
        Some(Found { slot, observed: observed.and_then(|(properties, _)| properties.get(name)) })
    }

    /// The attribute, or else the property of that name.
    pub fn attribute(&self, owner: Owner, name: &str) -> Option<Found<'g>> {
        let Some(slot) = self.graph.members(owner)?.attributes.get(name) else { return self.property(owner, name) };
        let observed = self.observed(self.graph.id(owner.entity), owner.part);
        Some(Found { slot, observed: observed.and_then(|(_, attributes)| attributes.get(name)) })
    }

    /// The slot's present value; `null` if it is unset.
    pub fn value(&mut self, found: Found<'g>) -> Result<Value, EvalError> {
        if self.graph.is_sensitive(found.slot) {
            return Err(EvalError::Unknown);
        }
        if found.slot.expr.is_none() || found.observed.is_some() {
            return Ok(found.observed.or(found.slot.value.as_ref()).cloned().unwrap_or_default());
        }
        if !self.computed.contains_key(&address(found.slot)) {
            self.compute(found.slot);
        }
        let cycle = || Err(EvalError::Fault("the value depends on itself".into()));
        self.computed[&address(found.slot)].clone().unwrap_or_else(cycle)
    }

    /// Computes all that a slot reads before the slot itself, so that evaluating finds every read remembered.
    fn compute(&mut self, slot: &'g Slot) {
        let mut pending = vec![(slot, false)];
        while let Some((slot, is_ready)) = pending.pop() {
            let Some(expr) = &slot.expr else { continue };
            if is_ready {
                let value = evaluate(expr, self).and_then(bounded);
                self.computed.insert(address(slot), Some(value));
            } else if let std::collections::hash_map::Entry::Vacant(entry) = self.computed.entry(address(slot)) {
                entry.insert(None);
                pending.push((slot, true));
                let reads = expr.refs().into_iter().flat_map(|reference| self.find(reference));
                pending.extend(reads.filter(|found| found.observed.is_none()).map(|found| (found.slot, false)));
            }
        }
    }

    /// The slots that a reference reads now.
    pub fn find(&self, reference: &Ref) -> Vec<Found<'g>> {
        self.owners(reference).into_iter().filter_map(|owner| self.member(owner, reference)).collect()
    }

    /// The entities, capabilities or interfaces that a reference leads to now. It need not name a member.
    fn owners<'n>(&self, reference: &'n Ref) -> Vec<Owner<'n>>
    where
        'g: 'n,
    {
        let places = self.follow(reference).0.into_iter();
        places.filter_map(|at| if let At::Inside(owner) = at { Some(owner) } else { None }).collect()
    }

    /// Whether an expression names a sensitive slot or input.
    pub fn reads_secret(&self, expr: &Expr) -> bool {
        let (graph, mut found) = (self.graph, false);
        expr.walk(&mut |expr| {
            found |= match expr {
                Expr::Ref(reference) => self.find(reference).iter().any(|found| graph.is_sensitive(found.slot)),
                Expr::Input(name) => graph.ir().inputs.get(name).is_some_and(|input| graph.is_secret(input)),
                _ => false,
            }
        });
        found
    }

    fn member(&self, owner: Owner, reference: &Ref) -> Option<Found<'g>> {
        match reference.property.as_ref().or(reference.allocation.as_ref()) {
            Some(name) => self.property(owner, name),
            None => self.attribute(owner, reference.attribute.as_ref()?),
        }
    }

    /// Where a reference leads, and whether it gives a list.
    fn follow<'n>(&self, reference: &'n Ref) -> (Vec<At<'n>>, bool)
    where
        'g: 'n,
    {
        let fulfilled = || self.graph.entity(reference.requirement.as_ref()?).filter(|it| self.target(*it).is_some());
        let start = reference.entity.as_ref().map_or_else(fulfilled, |id| self.graph.entity(id));
        let mut places: Vec<At> = start.map(|entity| At::Inside(whole(entity))).into_iter().collect();
        let mut open_lists = 0_usize;
        let mut steps = reference.via.iter().peekable();
        while let Some(step) = steps.next() {
            let index = steps.next_if(|next| matches!(next, Step::Index(_)));
            open_lists += usize::from(index.is_none() && matches!(step, Step::Outgoing(_) | Step::Incoming));
            let next = places.into_iter().flat_map(|at| {
                let all = self.step(at, step, reference).unwrap_or_default();
                match index {
                    Some(Step::Index(index)) => all.into_iter().skip(*index as usize).take(1).collect(),
                    _ => all,
                }
            });
            places = next.collect();
        }
        (places.into_iter().map(|at| narrow(at, reference)).collect(), open_lists > 0 && start.is_some())
    }

    fn step<'n>(&self, at: At<'n>, step: &'n Step, reference: &Ref) -> Option<Vec<At<'n>>>
    where
        'g: 'n,
    {
        let At::Inside(Owner { entity, part }) = at else { return None };
        let inside = |entity| At::Inside(whole(entity));
        Some(match (step, entity) {
            (Step::Source, link) => vec![inside(Entity::Node(self.graph.source(link)?))],
            (Step::Target | Step::TargetCapability, link) => {
                let (id, capability) = self.target(link)?;
                let part = if *step == Step::Target { Part::Whole } else { Part::Capability(capability?) };
                vec![self.graph.entity(id).map_or(At::Outside(id, part), |entity| At::Inside(Owner { entity, part }))]
            }
            (Step::Capability(name), entity) => vec![At::Inside(Owner { entity, part: Part::Capability(name) })],
            (Step::Outgoing(name), Entity::Node(node)) => self
                .graph
                .links(node, name)
                .iter()
                .filter(|it| self.target(**it).is_some())
                .copied()
                .map(inside)
                .collect(),
            (Step::Incoming, Entity::Node(node)) => self.incoming(node, part).into_iter().map(inside).collect(),
            (Step::Host, Entity::Node(node)) => {
                let next = |at: &At| match at {
                    At::Inside(Owner { entity: Entity::Node(node), .. }) => self.host(*node),
                    _ => None,
                };
                // Nothing is known of what an outside host runs on, so the search ends there.
                let has_member = |host: &At| match narrow(*host, reference) {
                    At::Inside(owner) => self.member(owner, reference).is_some(),
                    At::Outside(..) => true,
                };
                // Hosting may run in a circle.
                let hosts = std::iter::successors(self.host(node), next);
                vec![hosts.take(self.graph.ir().nodes.len()).find(has_member)?]
            }
            _ => return None,
        })
    }

    /// The relationships and the fulfilled open requirements that target a node, or one capability of it.
    fn incoming(&self, node: usize, part: Part) -> Vec<Entity> {
        let fixed = self.graph.incoming(node).iter().map(|at| Entity::Relationship(*at));
        let links = fixed.chain((0..self.graph.ir().open_requirements.len()).map(Entity::Open));
        let arrives = |(id, capability): (&Text, Option<&Text>)| {
            id == self.graph.id(Entity::Node(node))
                && (part == Part::Whole || capability.is_some_and(|name| part == Part::Capability(name)))
        };
        links.filter(|link| self.target(*link).is_some_and(arrives)).collect()
    }

    /// How much of a capability's property a relationship takes.
    fn allocation(&mut self, link: Entity, name: &str) -> Result<Option<Value>, EvalError> {
        let ir = self.graph.ir();
        let amount = match link {
            Entity::Relationship(at) => {
                return Ok(ir.relationships[at].allocation.get(name).cloned());
            }
            Entity::Open(at) => ir.open_requirements[at].allocation.get(name),
            _ => None,
        };
        let Some(amount) = amount else { return Ok(None) };
        // An amount may itself read what is left.
        if std::mem::replace(&mut self.is_allocating, true) {
            return Err(EvalError::Unknown);
        }
        let taken = evaluate(amount, self);
        self.is_allocating = false;
        taken.map(Some)
    }

    fn host(&self, node: usize) -> Option<At<'g>> {
        let is_hosting = |link: &&Entity| match **link {
            Entity::Relationship(at) => self.graph.ir().relationships[at].hosting,
            Entity::Open(at) => self.graph.ir().open_requirements[at].hosting,
            _ => false,
        };
        let (id, _) = self.graph.outgoing(node).iter().filter(is_hosting).find_map(|link| self.target(*link))?;
        Some(self.graph.entity(id).map_or(At::Outside(id, Part::Whole), |host| At::Inside(whole(host))))
    }

    fn read_at(&mut self, at: At, reference: &Ref) -> Result<Value, EvalError> {
        let owner = match at {
            At::Inside(owner) => owner,
            At::Outside(id, part) => {
                let (properties, attributes) = self.observed(id, part).ok_or(EvalError::Unknown)?;
                let attribute = reference.attribute.as_ref();
                let property = || properties.get(reference.property.as_ref().or(attribute)?);
                return attribute
                    .and_then(|name| attributes.get(name))
                    .or_else(property)
                    .cloned()
                    .ok_or(EvalError::Unknown);
            }
        };
        if let (Some(name), Entity::Node(node)) = (&reference.artifact, owner.entity) {
            return Ok(self.graph.ir().nodes[node].artifacts.get(name).map_or(Value::Null, artifact_value));
        }
        let value = self.member(owner, reference).map_or(Ok(Value::Null), |found| self.value(found))?;
        let (Some(name), Entity::Node(node)) = (&reference.allocation, owner.entity) else { return Ok(value) };
        self.incoming(node, owner.part).into_iter().try_fold(value, |left, link| match self.allocation(link, name)? {
            Some(taken) => apply(Builtin::Difference, None, &[left, taken]),
            None => Ok(left),
        })
    }
}

/// An artifact as an expression or an event sees it.
pub fn artifact_value(artifact: &Artifact) -> Value {
    let fields =
        [("digest", artifact.digest.as_ref()), ("file", Some(&artifact.file)), ("version", artifact.version.as_ref())];
    Value::Map(fields.into_iter().filter_map(|(name, text)| Some((name, Value::from(text?.clone())))).collect())
}

/// Goes on to the capability or interface that the reference names.
fn narrow<'n>(at: At<'n>, reference: &'n Ref) -> At<'n> {
    let part =
        reference.capability.as_deref().map(Part::Capability).or(reference.interface.as_deref().map(Part::Interface));
    match (at, part) {
        (At::Inside(owner), Some(part)) => At::Inside(Owner { part, ..owner }),
        (At::Outside(id, _), Some(part)) => At::Outside(id, part),
        (at, None) => at,
    }
}

fn bounded(value: Value) -> Result<Value, EvalError> {
    /// Takes the value's size from what is left.
    fn measure(value: &Value, left: usize, depth: usize) -> Option<usize> {
        let (left, depth) = (left.checked_sub(1)?, depth.checked_sub(1)?);
        match value {
            Value::String(text) => left.checked_sub(text.len()),
            Value::List(items) => items.iter().try_fold(left, |left, item| measure(item, left, depth)),
            Value::Map(map) => map.values().try_fold(left, |left, item| measure(item, left, depth)),
            _ => Some(left),
        }
    }
    let fits = measure(&value, MAX_COMPUTED_SIZE, MAX_COMPUTED_DEPTH).is_some();
    if fits { Ok(value) } else { Err(EvalError::Fault("the value is too large".into())) }
}

impl Environment for Reader<'_> {
    fn read(&mut self, reference: &Ref) -> Result<Value, EvalError> {
        match self.follow(reference) {
            (places, true) => places.into_iter().map(|at| self.read_at(at, reference)).collect(),
            (places, false) => places.first().map_or(Ok(Value::Null), |at| self.read_at(*at, reference)),
        }
    }

    fn input(&mut self, name: &str) -> Result<Value, EvalError> {
        let input = self.graph.ir().inputs.get(name).ok_or(EvalError::Unknown)?;
        if self.graph.is_secret(input) {
            return Err(EvalError::Unknown);
        }
        let given = || self.state.get(format!("input:{name}").as_str())?.value.as_ref();
        input.value.as_ref().or_else(given).cloned().ok_or(EvalError::Unknown)
    }
}
