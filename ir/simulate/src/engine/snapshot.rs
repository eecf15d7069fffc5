//! Starts a world from an IR or a snapshot, and writes a world as a snapshot.

use std::collections::BTreeSet;
use std::sync::Arc;

use scarpia_ir::{
    Applied, Capability, EntityState, Interface, Ir, Map, Node, PartState, Slot, State, Text, Value, build,
};

use super::propagate::Wave;
use super::{Fault, World};
use crate::datum::{Datum, Fields};
use crate::graph::{
    CellId, Def, Entity, EntityId, Graph, Key, Member, Part, Revision, Rule, SERVICE, Signal, Standing, Target,
};
use crate::trace::Cause;

fn observed<'s>(state: &'s EntityState, key: &Key) -> Option<&'s Value> {
    let (properties, attributes) = match &key.part {
        Part::Whole => (&state.properties, &state.attributes),
        Part::Capability(name) | Part::Interface(name) => {
            let parts = if matches!(key.part, Part::Capability(_)) { &state.capabilities } else { &state.interfaces };
            parts.get(name).map(|part| (&part.properties, &part.attributes))?
        }
    };
    match key.member {
        Member::Property => properties.get(&key.name),
        Member::Attribute => attributes.get(&key.name),
        _ => None,
    }
}

fn observe(state: &mut EntityState, key: &Key, value: Value) {
    fn part<'s>(parts: &'s mut Map<PartState>, name: &Text) -> Option<(&'s mut Map<Value>, &'s mut Map<Value>)> {
        if !parts.contains_key(name) {
            parts.insert(name.clone(), PartState::default());
        }
        parts.get_mut(name).map(|part| (&mut part.properties, &mut part.attributes))
    }
    let maps = match &key.part {
        Part::Whole => Some((&mut state.properties, &mut state.attributes)),
        Part::Capability(name) => part(&mut state.capabilities, name),
        Part::Interface(name) => part(&mut state.interfaces, name),
    };
    if let Some((properties, attributes)) = maps {
        if key.member == Member::Property { properties } else { attributes }.insert(key.name.clone(), value);
    }
}

fn input_key(name: &str) -> Text {
    format!("input:{name}").into()
}

/// The entities of a snapshot: those of the document, each with the definition that it really has, and the old ones.
fn entities_of(revision: &Revision) -> Vec<Entity> {
    let applied = |state: &EntityState, standing| {
        let applied = state.applied.as_deref()?;
        let (id, def) = match (&applied.node, &applied.relationship) {
            (Some(node), _) => (node.id.clone(), Def::Node(Arc::new(node.clone()))),
            (_, Some(it)) => (it.id.clone(), Def::Relationship(Arc::new(it.clone()))),
            _ => return None,
        };
        let type_origin = Some((applied.type_name.clone(), applied.type_profile.clone()));
        Some(Entity { id, def, revision: revision.clone(), standing, type_origin })
    };
    let mut entities = Entity::all(revision);
    for entity in &mut entities[1..] {
        if let Some(earlier) = revision.state().get(&entity.id).and_then(|state| applied(state, Standing::Outdated)) {
            *entity = Entity { id: entity.id.clone(), ..earlier };
        }
    }
    let old = revision.state().iter().filter(|(key, _)| revision.entity(key).is_none());
    entities.extend(
        old.filter_map(|(key, state)| applied(state, Standing::Old { key: key.clone(), retired: state.retired })),
    );
    let targets: BTreeSet<&Text> = revision.state().values().flat_map(|state| &state.target).collect();
    let outside = targets.into_iter().filter(|id| revision.entity(id).is_none());
    entities.extend(outside.filter_map(|id| {
        Some(outside_node(revision, id, revision.state().get(id).filter(|it| it.applied.is_none())?))
    }));
    entities
}

/// A node with the slots that were observed of a target outside the service.
fn outside_node(revision: &Revision, id: &Text, state: &EntityState) -> Entity {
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
    Entity { id: id.clone(), def: Def::Node(Arc::new(node)), revision: revision.clone(), standing, type_origin: None }
}

impl World {
    /// A world with the entities of a revision, and no values yet.
    pub(crate) fn new(revision: &Revision) -> Self {
        Self::empty(Graph::new(revision.clone(), entities_of(revision)))
    }

    /// Gives every cell its first value. Unless the revision is a snapshot, its entities now enter the graph.
    pub(crate) fn start(&mut self, inputs: &Map<Value>, cause: Cause) -> Result<(), Fault> {
        let graph = self.graph.clone();
        let snapshot = graph.revision.state();
        let (mut wave, mut fallbacks) = (Wave::default(), Vec::new());
        for (id, entity) in graph.entities.iter().enumerate() {
            let state = snapshot.get(entity.state_key()).filter(|_| id != SERVICE);
            let is_missing = state.is_some_and(|state| state.missing);
            let presence = match entity.open() {
                Some(open) => state.and_then(|state| {
                    let offered = open.candidates.iter().find(|it| Some(&it.node) == state.target.as_ref());
                    let capability = state.capability.as_ref().or(offered.and_then(|it| it.capability.as_ref()));
                    Some(Target::value(state.target.as_ref()?, capability.or(open.capability.as_ref())))
                }),
                None => (!is_missing).then_some(true.into()),
            };
            self.store.set(graph.presence(id), Datum::plain(presence.unwrap_or_default()));
            for cell in graph.cells_in(id) {
                let definition = &graph.cells[cell];
                match (state.and_then(|state| observed(state, &definition.key)), &definition.rule) {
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
        // What was observed stands in for a live value that the simulator cannot compute.
        fallbacks.retain(|(cell, _)| self.store.get(*cell).value.is_null());
        for (cell, value) in fallbacks {
            self.put(&mut wave, cell, Datum::plain(value.clone()));
        }
        self.propagate(&mut wave)?;
        if graph.revision.ir().state.is_none() {
            (0..graph.entities.len()).for_each(|entity| self.raise_created(entity, cause));
            self.flush_at_once();
        }
        Ok(())
    }

    pub(super) fn input_cells(&self) -> Vec<(Text, CellId)> {
        self.graph.cells_in(SERVICE).skip(1).map(|cell| (self.graph.cells[cell].key.name.clone(), cell)).collect()
    }

    /// What the input was compiled with, or else what the scenario gives, what it had before, or its default.
    pub(super) fn input_value(&self, name: &str, given: &Map<Value>, before: Option<&Value>) -> Value {
        let input = &self.graph.revision.ir().inputs[name];
        input.value.as_ref().or(given.get(name)).or(before).or(input.default.as_ref()).cloned().unwrap_or_default()
    }

    /// The id of the target of a relationship, or of an open requirement that is fulfilled.
    pub(super) fn target(&self, link: EntityId) -> Option<Text> {
        match &self.graph.entities[link].def {
            Def::Relationship(it) => Some(it.target.clone()),
            _ => Target::parts(&self.store.get(self.graph.presence(link)).value).map(|(node, _)| node),
        }
    }

    pub(super) fn raise_created(&mut self, entity: EntityId, cause: Cause) {
        self.raise(entity, &Signal::Created, &Fields::default(), cause);
        if let Some(target) = self.target(entity) {
            self.raise_link(entity, Signal::Linked, target, cause);
        }
    }

    /// The document with the present state. It holds no secret.
    pub(crate) fn snapshot(&self) -> Ir {
        let mut ir = self.graph.revision.ir().clone();
        ir.state = Some(self.state(true));
        ir
    }

    /// Without `values`, it says only what exists and how open requirements are fulfilled.
    pub(crate) fn state(&self, values: bool) -> State {
        let graph = &*self.graph;
        let (mut all, mut targets) = (Vec::new(), BTreeSet::new());
        for (id, entity) in graph.entities.iter().enumerate().skip(1) {
            let mut state = EntityState::default();
            if entity.open().is_some() {
                (state.target, state.capability) = Target::parts(&self.store.get(graph.presence(id)).value)
                    .map_or((None, None), |(node, it)| (Some(node), it));
                targets.extend(state.target.clone());
            } else {
                state.missing = !self.exists(id);
            }
            if let Standing::Outside(observed) = &entity.standing {
                state = if targets.contains(&entity.id) { (**observed).clone() } else { continue };
            } else if values && self.exists(id) {
                self.describe(id, &mut state);
            }
            if state != EntityState::default() {
                all.push((entity.state_key().clone(), state));
            }
        }
        for (name, cell) in
            self.input_cells().into_iter().filter(|(name, _)| graph.revision.ir().inputs[name].value.is_none())
        {
            let value = self.store.get(cell).shown().filter(|value| !value.is_null()).cloned();
            let version = self.versions.get(&name).cloned();
            if value.is_some() || version.is_some() {
                all.push((input_key(&name), build!(EntityState { value, version })));
            }
        }
        all.into_iter().collect()
    }

    fn describe(&self, id: EntityId, state: &mut EntityState) {
        let (graph, entity) = (&*self.graph, &self.graph.entities[id]);
        for cell in graph.cells_in(id).filter(|cell| !graph.cells[*cell].secret) {
            let (key, Some(value)) = (&graph.cells[cell].key, self.store.get(cell).shown()) else { continue };
            let Some(slot) = entity.slot(key) else { continue };
            // A property is listed only where the document does not state its value.
            let stated = if key.member == Member::Property || value.is_null() { slot.value.as_ref() } else { None };
            let has_lost_its_start = key.member == Member::Attribute && slot.expr.is_some();
            if value != stated.unwrap_or(&Value::Null) || has_lost_its_start {
                observe(state, key, value.clone());
            }
        }
        let pending =
            self.pending.range((entity.id.clone(), Text::default())..).take_while(|((id, _), _)| *id == entity.id);
        let pending = pending.filter(|_| !entity.is_old());
        state.pending =
            pending.map(|((_, handler), old)| (handler.clone(), old.shown().cloned().unwrap_or_default())).collect();
        if entity.standing == Standing::Current {
            return;
        }
        if let Standing::Old { retired, .. } = entity.standing {
            state.retired = retired;
        }
        let declared = || entity.declared().map(|it| (it.name.clone(), it.profile.clone())).unwrap_or_default();
        let (type_name, type_profile) = entity.type_origin.clone().unwrap_or_else(declared);
        let mut applied = build!(Applied { type_name, type_profile, node: entity.node().cloned() });
        if let Def::Relationship(it) = &entity.def {
            applied.relationship = Some((**it).clone());
        }
        state.applied = Some(Box::new(applied));
    }
}
