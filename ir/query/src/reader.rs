//! Reads the present values of a graph: what was observed, or else what the document says.
//!
//! Invariants: a chain of live properties of any length is followed without recursion. A sensitive slot is unknown
//! before its value is looked at, so no result can depend on that value.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;
use scarpia_ir::internal::display::Sensitivity;
use scarpia_ir::internal::{Found, Recorded, Target, apply, artifact_value, follow, input_key};
use scarpia_ir::{Builtin, Entity, Environment, EvalError, Expr, Part, Place, Reached, Ref, Slot, State, Step};
use scarpia_ir::{Text, Value, build, evaluate};

use crate::Graph;

/// Each link of a chain can double a value, so a computed one is limited to this many bytes and entries.
const MAX_COMPUTED_SIZE: usize = 1 << 22;
const MAX_COMPUTED_DEPTH: usize = 128;

/// A slot, with what the state says of it.
#[derive(Clone, Copy)]
pub struct Observed<'g> {
    pub slot: &'g Slot,
    /// `None` if nothing was observed.
    pub value: Option<&'g Value>,
}

/// An [`Environment`] over one state. It remembers computed values, so make a new one when the state changes.
pub struct Reader<'g> {
    graph: &'g Graph,
    state: &'g State,
    fulfilments: Recorded<'g>,
    /// By the slot's address, since its references are absolute. `None` while it waits for what it reads.
    computed: FxHashMap<usize, Option<Result<Value, EvalError>>>,
    is_allocating: bool,
}

/// What is still to do for a slot that is being computed.
enum Task<'g> {
    FindReads(&'g Slot),
    Evaluate(&'g Slot),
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
        Self { graph, state, fulfilments: Recorded::new(state), computed: FxHashMap::default(), is_allocating: false }
    }

    /// A reader of the same state that remembers nothing.
    pub fn fresh(&self) -> Self {
        Self::with_state(self.graph, self.state)
    }

    pub fn index(&self) -> &'g Graph {
        self.graph
    }

    /// Whether the state says that the entity does not exist.
    pub fn is_absent(&self, entity: Entity) -> bool {
        self.state.get(entity.id()).is_some_and(|state| state.missing)
    }

    /// The target of a relationship, or of an open requirement that is fulfilled.
    pub fn target_of(&self, link: Entity<'g>) -> Option<Target<'g>> {
        self.fulfilments.target_of(link)
    }

    /// The id of that target.
    pub fn target_id(&self, link: Entity<'g>) -> Option<&'g Text> {
        match link {
            Entity::Relationship(relationship) => Some(&relationship.target),
            Entity::Open(open) => self.state.get(&open.id)?.target.as_ref(),
            _ => None,
        }
    }

    /// Adds to a slot of that entity and part what the state says of it.
    pub fn observe(&self, entity: Entity, part: Part, found: Found<'g>) -> Observed<'g> {
        let value = self.state.get(entity.id()).and_then(|state| part.observed(state, found));
        Observed { slot: found.slot, value }
    }

    /// Whether an expression names a sensitive slot or input.
    pub fn reads_secret(&self, expr: &Expr) -> bool {
        Sensitivity::reads_secret(self, expr)
    }

    /// The slot's present value; `null` if it is unset.
    pub fn value(&mut self, Observed { slot, value }: Observed<'g>) -> Result<Value, EvalError> {
        if self.graph.secrets().is_sensitive(slot) {
            return Err(EvalError::Unknown);
        }
        if slot.expr.is_none() || value.is_some() {
            return Ok(value.or(slot.value.as_ref()).cloned().unwrap_or_default());
        }
        if !self.computed.contains_key(&address(slot)) {
            self.compute(slot);
        }
        let cycle = || Err(EvalError::Fault("the value depends on itself".into()));
        self.computed[&address(slot)].clone().unwrap_or_else(cycle)
    }

    /// Computes all that a slot reads before the slot itself, so that evaluating finds every read remembered.
    fn compute(&mut self, slot: &'g Slot) {
        let mut pending = vec![Task::FindReads(slot)];
        while let Some(task) = pending.pop() {
            let (Task::FindReads(slot) | Task::Evaluate(slot)) = task;
            let Some(expr) = &slot.expr else { continue };
            if let Task::Evaluate(_) = task {
                let value = evaluate(expr, self).and_then(bounded);
                self.computed.insert(address(slot), Some(value));
            } else if let Entry::Vacant(entry) = self.computed.entry(address(slot)) {
                entry.insert(None);
                pending.push(Task::Evaluate(slot));
                let reads = expr.refs().into_iter().flat_map(|reference| self.slots_read_by(reference));
                pending.extend(reads.filter(|read| read.value.is_none()).map(|read| Task::FindReads(read.slot)));
            }
        }
    }

    fn follow<'r>(&self, reference: &'r Ref) -> Reached<'r>
    where
        'g: 'r,
    {
        let Ok(reached) = follow(self.graph, None, reference, &mut &self.fulfilments);
        reached
    }

    /// The slots that a reference reads now.
    fn slots_read_by(&self, reference: &Ref) -> Vec<Observed<'g>> {
        let slot = |place| match place {
            Place::Inside { entity, part } => self.slot_at(entity, part, reference),
            _ => None,
        };
        self.follow(reference).places.into_iter().filter_map(slot).collect()
    }

    fn slot_at(&self, entity: usize, part: Part, reference: &Ref) -> Option<Observed<'g>> {
        let entity = self.graph.entity(entity)?;
        let slots = entity.slots(part)?;
        let found = match &reference.allocation {
            Some(name) => slots.property(name),
            None => slots.named_by(reference),
        };
        Some(self.observe(entity, part, found?))
    }

    fn read_at(&mut self, place: Place, reference: &Ref) -> Result<Value, EvalError> {
        match place {
            Place::Inside { entity, part } => self.read_inside(entity, part, reference),
            Place::Outside { id, part } => self.read_outside(id, part, reference).cloned().ok_or(EvalError::Unknown),
        }
    }

    fn read_inside(&mut self, entity: usize, part: Part, reference: &Ref) -> Result<Value, EvalError> {
        let node = self.graph.entity(entity).and_then(Entity::as_node);
        if let (Some(name), Some(node)) = (&reference.artifact, node) {
            return Ok(node.artifacts.get(name).map_or(Value::Null, artifact_value));
        }
        let value = match self.slot_at(entity, part, reference) {
            Some(slot) => self.value(slot)?,
            None => Value::Null,
        };
        match (&reference.allocation, node) {
            (Some(name), Some(node)) => self.remainder(value, &node.id, part, name),
            _ => Ok(value),
        }
    }

    /// A node outside the service declares nothing here, so all that is known of it is what was observed.
    fn read_outside(&self, id: &str, part: Part, reference: &Ref) -> Option<&'g Value> {
        let state = self.state.get(id)?;
        let (properties, attributes) = match part {
            Part::Capability(name) => state.capabilities.get(name).map(|it| (&it.properties, &it.attributes))?,
            Part::Interface(name) => state.interfaces.get(name).map(|it| (&it.properties, &it.attributes))?,
            _ => (&state.properties, &state.attributes),
        };
        match &reference.attribute {
            Some(name) => attributes.get(name).or_else(|| properties.get(name)),
            None => properties.get(reference.property.as_ref()?),
        }
    }

    /// What is left of a property after the allocations of all the links that target its node or capability.
    fn remainder(&mut self, mut left: Value, node: &Text, part: Part, name: &str) -> Result<Value, EvalError> {
        let via = match part {
            Part::Capability(capability) => vec![Step::Capability(capability.into()), Step::Incoming],
            _ => vec![Step::Incoming],
        };
        let incoming = build!(Ref { entity: Some(node.clone()), via });
        for place in self.follow(&incoming).places {
            if let Place::Inside { entity: link, .. } = place
                && let Some(taken) = self.allocation(link, name)?
            {
                left = apply(Builtin::Difference, None, &[left, taken])?;
            }
        }
        Ok(left)
    }

    /// How much of a capability's property a link takes.
    fn allocation(&mut self, link: usize, name: &str) -> Result<Option<Value>, EvalError> {
        let amount = match self.graph.entity(link) {
            Some(Entity::Relationship(relationship)) => return Ok(relationship.allocation.get(name).cloned()),
            Some(Entity::Open(open)) => open.allocation.get(name),
            _ => None,
        };
        let Some(amount) = amount else { return Ok(None) };
        // An amount may itself read what is left.
        if self.is_allocating {
            return Err(EvalError::Unknown);
        }
        self.is_allocating = true;
        let taken = evaluate(amount, self);
        self.is_allocating = false;
        taken.map(Some)
    }
}

fn bounded(value: Value) -> Result<Value, EvalError> {
    /// Takes the value's size from what is left.
    fn measure(value: &Value, left: usize, depth: usize) -> Option<usize> {
        let left = left.checked_sub(1)?;
        let depth = depth.checked_sub(1)?;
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

impl Sensitivity for Reader<'_> {
    fn is_secret_reference(&self, reference: &Ref) -> bool {
        self.slots_read_by(reference).iter().any(|read| self.graph.secrets().is_sensitive(read.slot))
    }

    fn is_secret_input(&self, name: &str) -> bool {
        self.graph.ir().inputs.get(name).is_some_and(|input| self.graph.secrets().is_secret(input))
    }
}

impl Environment for Reader<'_> {
    fn read(&mut self, reference: &Ref) -> Result<Value, EvalError> {
        let Reached { places, is_list, .. } = self.follow(reference);
        let mut values = places.into_iter().map(|place| self.read_at(place, reference));
        if is_list { values.collect() } else { values.next().unwrap_or(Ok(Value::Null)) }
    }

    fn input(&mut self, name: &str) -> Result<Value, EvalError> {
        let input = self.graph.ir().inputs.get(name).ok_or(EvalError::Unknown)?;
        if self.graph.secrets().is_secret(input) {
            return Err(EvalError::Unknown);
        }
        let given = || self.state.get(&input_key(name))?.value.as_ref();
        input.value.as_ref().or_else(given).cloned().ok_or(EvalError::Unknown)
    }
}
