//! Starts a machine from an IR or a snapshot.

use std::collections::BTreeSet;
use std::sync::Arc;

use scarpia_ir::internal::{CLOCK_KEY, Recorded, Topology, input_key};
use scarpia_ir::{Capability, EntityState, Interface, Map, Node, PartState, Slot, Text, Value, build};

use super::propagate::Wave;
use super::{Fault, Machine, unix_ms};
use crate::datum::Datum;
use crate::graph::{
    CellGraph, CellId, CellKey, CellKind, Def, Holder, Instance, LinkTarget, Progress, Revision, Rule, SERVICE,
    Standing, TypeOrigin, target_value,
};
use crate::plan::Lifecycles;
use crate::trace::Cause;

fn observed<'s>(state: &'s EntityState, key: &CellKey) -> Option<&'s Value> {
    let (properties, attributes) = match &key.part {
        Holder::Whole => (&state.properties, &state.attributes),
        Holder::Capability(name) | Holder::Interface(name) => {
            let parts = if matches!(key.part, Holder::Capability(_)) { &state.capabilities } else { &state.interfaces };
            parts.get(name).map(|part| (&part.properties, &part.attributes))?
        }
    };
    match key.member {
        CellKind::Property => properties.get(&key.name),
        CellKind::Attribute => attributes.get(&key.name),
        _ => None,
    }
}

fn progress(state: &EntityState) -> Option<Arc<Progress>> {
    let EntityState { bound, creating, deleting, uncertain, package, .. } = state.clone();
    Some(Progress { bound, creating, deleting, uncertain, package })
        .filter(|it| *it != Progress::default())
        .map(Arc::new)
}

/// The entities of a snapshot: those of the document, each with the definition that it really has, and the old ones.
pub(super) fn entities_of(revision: &Revision, lifecycles: &Lifecycles) -> Vec<Instance> {
    let applied = |state: &EntityState, standing| {
        let applied = state.applied.as_deref()?;
        let (id, def) = match (&applied.node, &applied.relationship) {
            (Some(node), _) => (node.id.clone(), Def::Node(Arc::new(node.clone()))),
            (_, Some(it)) => (it.id.clone(), Def::Relationship(Arc::new(it.clone()))),
            _ => return None,
        };
        let type_origin = Some(TypeOrigin { name: applied.type_name.clone(), profile: applied.type_profile.clone() });
        Some(Instance { standing, type_origin, ..Instance::new(id, def, revision) })
    };
    let mut entities = Instance::all_with(revision, lifecycles);
    for entity in &mut entities[1..] {
        if let Some(earlier) = revision.state().get(&entity.id).and_then(|state| applied(state, Standing::Outdated)) {
            let former_id = earlier.node().map(|node| node.id.clone()).filter(|id| *id != entity.id);
            *entity = Instance { id: entity.id.clone(), lifecycle: entity.lifecycle.take(), former_id, ..earlier };
        }
    }
    let old = revision.state().iter().filter(|(key, _)| revision.get(key).is_none());
    entities.extend(
        old.filter_map(|(key, state)| applied(state, Standing::Old { key: key.clone(), retired: state.retired })),
    );
    let recorded = Recorded::new(revision.state());
    for entity in &mut entities[1..] {
        let state = revision.state().get(entity.state_key());
        entity.origin = entity.state_key().clone();
        entity.progress = state.and_then(progress);
        entity.first_target =
            entity.open().and_then(|open| recorded.target_of(scarpia_ir::Entity::Open(open))).map(LinkTarget::of);
    }
    let targets: BTreeSet<&Text> = revision.state().values().flat_map(|state| &state.target).collect();
    let outside = targets.into_iter().filter(|id| revision.get(id).is_none());
    entities.extend(outside.filter_map(|id| {
        Some(outside_node(revision, id, revision.state().get(id).filter(|it| it.applied.is_none())?))
    }));
    entities
}

/// A node with the slots that were observed of a target outside the service.
fn outside_node(revision: &Revision, id: &Text, state: &EntityState) -> Instance {
    let slots = |values: &Map<Value>| {
        values
            .iter()
            .map(|(name, value)| (name.clone(), build!(Slot { type_id: "any".into(), value: Some(value.clone()) })))
            .collect()
    };
    let capability =
        |it: &PartState| build!(Capability { properties: slots(&it.properties), attributes: slots(&it.attributes) });
    let interface = |it: &PartState| build!(Interface { attributes: slots(&it.attributes) });
    let node = build!(Node {
        id: id.clone(),
        properties: slots(&state.properties),
        attributes: slots(&state.attributes),
        capabilities: state.capabilities.iter().map(|(name, it)| (name.clone(), capability(it))).collect(),
        interfaces: state.interfaces.iter().map(|(name, it)| (name.clone(), interface(it))).collect(),
    });
    let standing = Standing::Outside(Arc::new(state.clone()));
    Instance { standing, ..Instance::new(id.clone(), Def::Node(Arc::new(node)), revision) }
}

impl Machine {
    /// A machine with the entities of a revision, and no values yet.
    pub fn new(revision: &Revision, lifecycles: &Lifecycles) -> Self {
        Self::empty(CellGraph::new(revision.clone(), entities_of(revision, lifecycles)))
    }

    /// Gives every cell its first value. Unless the revision is a snapshot, its entities now enter the graph.
    ///
    /// `date_ms` is the date of the start, in milliseconds from the start of 1970. A snapshot has its own, and the
    /// timers that fall due between the two fire once.
    pub fn start(&mut self, inputs: &Map<Value>, date_ms: Option<i64>, cause: Cause) -> Result<(), Fault> {
        let graph = self.graph.clone();
        let snapshot = graph.revision.state();
        let is_snapshot = graph.revision.ir().state.is_some();
        let saved_date = snapshot.get(CLOCK_KEY).and_then(|clock| unix_ms(clock.value.as_ref()?.as_str()?));
        self.start_date_ms = date_ms.or(saved_date).unwrap_or(self.start_date_ms);
        self.horizon_ms = date_ms.unwrap_or(i64::MIN);
        self.is_updating = is_snapshot;
        let mut wave = Wave::default();
        let mut fallbacks = Vec::new();
        for (id, entity) in graph.entities.iter().enumerate() {
            let state = snapshot.get(entity.state_key()).filter(|_| id != SERVICE);
            // A count brings its instances in, unless a snapshot says which there are.
            let awaits_count =
                graph.comes_and_goes(id) && (!is_snapshot || graph.source(id).is_some_and(|it| !self.exists(it)));
            let is_missing = awaits_count || state.is_some_and(|state| state.missing);
            let presence = match entity.open() {
                Some(_) => entity.first_target.as_ref().map(|target| target_value(target.borrowed())),
                None => (!is_missing).then_some(true.into()),
            };
            self.store.set(graph.presence(id), Datum::plain(presence.unwrap_or_default()));
            for cell in graph.cells_in(id) {
                let definition = &graph.cells[cell];
                match (state.and_then(|state| observed(state, &definition.key)), &definition.rule) {
                    _ if definition.key.member == CellKind::Wanted => self.refresh(&mut wave, cell),
                    _ if is_missing && graph.comes_and_goes(id) => {}
                    (Some(value), Rule::Live(expr)) if expr.as_literal().is_none() => {
                        fallbacks.push((cell, value));
                        self.refresh(&mut wave, cell);
                    }
                    (Some(value), _) => drop(self.store.set(cell, Datum::new(value.clone(), definition.secret))),
                    (None, Rule::Initial(_)) if is_missing => {}
                    // Most cells are constants, which need no place in the order.
                    (None, Rule::Live(expr) | Rule::Initial(expr)) if let Some(value) = expr.as_literal() => {
                        self.store.set(cell, Datum::new(value.clone(), definition.secret));
                    }
                    (None, _) => self.reset(&mut wave, cell),
                }
            }
            if let Some(done) = state.and_then(|state| state.creating.as_ref()).filter(|_| !is_missing) {
                self.set_creating(id, done.iter().cloned().map(Value::from).collect());
            }
            let pending = state.iter().flat_map(|state| state.pending.iter());
            self.pending.extend(
                pending.map(|(handler, old)| ((entity.id.clone(), handler.clone()), Datum::plain(old.clone()))),
            );
        }
        for (name, cell) in self.input_cells() {
            let state = snapshot.get(&input_key(&name));
            self.versions.extend(state.and_then(|state| Some((name.clone(), state.version.clone()?))));
            let value = self.input_value(&name, inputs, state.and_then(|state| state.value.as_ref()));
            self.store.set(cell, Datum::new(value, graph.cells[cell].secret));
        }
        self.propagate(&mut wave)?;
        // What was observed stands in for a live value that the engine cannot compute.
        fallbacks.retain(|(cell, _)| self.store.get(*cell).value.is_null());
        for (cell, value) in fallbacks {
            self.put(&mut wave, cell, Datum::plain(value.clone()));
        }
        self.propagate(&mut wave)?;
        self.is_updating = false;
        if is_snapshot {
            // Of an instance that the snapshot does not mention, the count decides.
            for (node, entity) in graph.entities.iter().enumerate() {
                if graph.comes_and_goes(node) && !snapshot.contains_key(&entity.id) {
                    self.follow_count(&mut wave, node);
                }
            }
            self.propagate(&mut wave)?;
            self.restore_timers();
        } else {
            (0..graph.entities.len()).for_each(|entity| self.raise_created(entity, cause));
            self.follow_all_triggers(cause);
            self.flush_at_once();
        }
        Ok(())
    }

    pub(super) fn input_cells(&self) -> Vec<(Text, CellId)> {
        let inputs = self.graph.cells_in(SERVICE).filter(|cell| self.graph.cells[*cell].key.member == CellKind::Input);
        inputs.map(|cell| (self.graph.cells[cell].key.name.clone(), cell)).collect()
    }

    /// What the input was compiled with, or else what is given, what it had before, or its default.
    pub(super) fn input_value(&self, name: &str, given: &Map<Value>, before: Option<&Value>) -> Value {
        let input = &self.graph.revision.ir().inputs[name];
        input.value.as_ref().or(given.get(name)).or(before).or(input.default.as_ref()).cloned().unwrap_or_default()
    }
}
