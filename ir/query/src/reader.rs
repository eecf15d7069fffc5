//! Reads the present values of a graph: what was observed, or else what the document says.
//!
//! Invariants: a chain of live properties of any length is followed without recursion. A sensitive slot is unknown
//! before its value is looked at, so no result can depend on that value.

use std::collections::hash_map::Entry;
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;
use scarpia_ir::internal::display::Sensitivity;
use scarpia_ir::internal::{
    CLOCK_KEY, Found, Recorded, Target, apply, artifact_value, follow, gives_id, input_key, is_present,
};
use scarpia_ir::{Builtin, Entity, Environment, EvalError, Expr, Part, Place, Reached, Ref, Slot, State, Step};
use scarpia_ir::{Text, TimerState, Value, build, evaluate};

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
    /// By id, the nodes that a count leaves out or may. Readers of one state share it.
    left_out: Arc<OnceLock<FxHashMap<&'g str, Existence>>>,
}

/// Whether a node that the document lists is a part of the graph now.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Existence {
    Present,
    /// Its template's count leaves it out.
    Absent,
    /// The count needs a value that only run time has, or cannot be computed.
    Unknown,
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
        Self {
            graph,
            state,
            fulfilments: Recorded::new(state),
            computed: FxHashMap::default(),
            is_allocating: false,
            left_out: Arc::default(),
        }
    }

    /// A reader of the same state that remembers no value.
    pub fn fresh(&self) -> Self {
        Self { left_out: self.left_out.clone(), ..Self::with_state(self.graph, self.state) }
    }

    pub fn index(&self) -> &'g Graph {
        self.graph
    }

    /// Whether the state says that the entity does not exist, or a count leaves it out.
    pub fn is_absent(&self, entity: Entity) -> bool {
        self.state.get(entity.id()).is_some_and(|state| state.missing) || self.existence(entity) == Existence::Absent
    }

    /// What the counts say of a node, or of the source of a link. A node that is merely missing is still present.
    pub fn existence(&self, entity: Entity) -> Existence {
        self.existence_of(entity.as_link().map_or(entity.id(), |link| link.source))
    }

    /// Whether the node with this id is sure to be a part of the graph. Only those are shown.
    pub fn shows(&self, node: &str) -> bool {
        self.existence_of(node) == Existence::Present
    }

    fn existence_of(&self, node: &str) -> Existence {
        let left_out = self.left_out.get_or_init(|| {
            // A count guards its own reads of such nodes, so it is read as if every node were there.
            let mut reader = Self { left_out: Arc::new(OnceLock::from(FxHashMap::default())), ..self.fresh() };
            let scaled = self.graph.ir().nodes.iter().filter(|node| node.exists.is_some());
            let left_out = scaled.filter_map(|node| match is_present(node, self.state, &mut reader) {
                Ok(true) => None,
                Ok(false) => Some((node.id.as_str(), Existence::Absent)),
                Err(_) => Some((node.id.as_str(), Existence::Unknown)),
            });
            left_out.collect()
        });
        left_out.get(node).copied().unwrap_or(Existence::Present)
    }

    /// How far the timer of one of an entity's handlers has come.
    pub fn timer(&self, entity: Entity, handler: &str) -> Option<&'g TimerState> {
        self.state.get(entity.id())?.timers.get(handler)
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

    /// As `follow`, without the places that a count leaves out.
    fn follow_existing<'r>(&self, reference: &'r Ref) -> Result<Reached<'r>, EvalError>
    where
        'g: 'r,
    {
        let existence = |place: &Place| match *place {
            Place::Inside { entity, .. } => {
                self.graph.entity(entity).map_or(Existence::Present, |it| self.existence(it))
            }
            Place::Outside { .. } => Existence::Present,
        };
        let mut reached = self.follow(reference);
        if reached.places.iter().any(|place| existence(place) == Existence::Unknown) {
            return Err(EvalError::Unknown);
        }
        reached.places.retain(|place| existence(place) == Existence::Present);
        Ok(reached)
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
            Place::Inside { entity, .. } if gives_id(reference) => {
                Ok(self.graph.entity(entity).map_or(Value::Null, |it| it.id().clone().into()))
            }
            Place::Outside { id, .. } if gives_id(reference) => Ok(id.into()),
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
        for place in self.follow_existing(&incoming)?.places {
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
        let Reached { places, is_list, .. } = self.follow_existing(reference)?;
        let mut values = places.into_iter().map(|place| self.read_at(place, reference));
        if is_list { values.collect() } else { values.next().unwrap_or(Ok(Value::Null)) }
    }

    fn now(&mut self) -> Result<Value, EvalError> {
        self.state.get(CLOCK_KEY).and_then(|clock| clock.value.clone()).ok_or(EvalError::Unknown)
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
