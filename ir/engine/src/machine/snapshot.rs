//! Writes an engine's state as a snapshot.

use std::collections::BTreeSet;

use scarpia_ir::internal::{CLOCK_KEY, Feature, MisfitKind, input_key};
use scarpia_ir::{Applied, EntityState, Ir, Map, PartState, State, Text, Value, build};

use super::Machine;
use super::timers::saved_timestamp;
use crate::graph::{CellKey, CellKind, Def, EntityId, Holder, Instance, Progress, Standing, TypeOrigin, target_in};

fn observe(state: &mut EntityState, key: &CellKey, value: Value) {
    fn part<'s>(parts: &'s mut Map<PartState>, name: &Text) -> Option<(&'s mut Map<Value>, &'s mut Map<Value>)> {
        if !parts.contains_key(name) {
            parts.insert(name.clone(), PartState::default());
        }
        parts.get_mut(name).map(|part| (&mut part.properties, &mut part.attributes))
    }
    let maps = match &key.part {
        Holder::Whole => Some((&mut state.properties, &mut state.attributes)),
        Holder::Capability(name) => part(&mut state.capabilities, name),
        Holder::Interface(name) => part(&mut state.interfaces, name),
    };
    if let Some((properties, attributes)) = maps {
        if key.member == CellKind::Property { properties } else { attributes }.insert(key.name.clone(), value);
    }
}

/// How much a state says.
#[derive(Clone, Copy, PartialEq)]
enum Detail {
    /// What exists, and how open requirements are fulfilled.
    Topology,
    Values,
}

impl Machine {
    /// The document with the present state. It holds no secret.
    pub fn snapshot(&self) -> Ir {
        let mut ir = self.graph.revision.ir().clone();
        ir.state = Some(self.state());
        ir
    }

    /// All that a snapshot records.
    pub fn state(&self) -> State {
        self.describe(Detail::Values)
    }

    /// A state that says only what exists, how open requirements are fulfilled, and what the open inputs are.
    pub fn topology(&self) -> State {
        self.describe(Detail::Topology)
    }

    fn describe(&self, detail: Detail) -> State {
        let graph = &*self.graph;
        let mut all = Vec::new();
        let mut targets = BTreeSet::new();
        for (id, entity) in graph.entities.iter().enumerate().skip(1) {
            let mut state = EntityState::default();
            if entity.open().is_some() {
                if let Some(target) = target_in(&self.store.get(graph.presence(id)).value) {
                    state.target = Some(target.id.into());
                    state.capability = target.capability.map(Text::from);
                }
                targets.extend(state.target.clone());
            } else {
                state.missing = !self.exists(id);
            }
            if let Standing::Outside(observed) = &entity.standing {
                state = if targets.contains(&entity.id) { (**observed).clone() } else { continue };
            } else if detail == Detail::Values {
                if self.exists(id) {
                    self.describe_values(id, &mut state);
                    state.timers = self.saved_timers(id);
                }
                describe_standing(entity, &mut state);
                if graph.comes_and_goes(id) {
                    state.creating = self.creating(id);
                }
            }
            // Of an instance that has no entry, a reader would go by the count.
            if state != EntityState::default() || (graph.comes_and_goes(id) && entity.node().is_some()) {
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
        let knows_time = [Feature::Time, Feature::Timers].iter().any(|feature| feature.is_in(graph.revision.ir()));
        if knows_time && detail == Detail::Values {
            let value = saved_timestamp(self.now_ms()).map(Value::from);
            all.push((CLOCK_KEY.into(), build!(EntityState { value })));
        }
        all.into_iter().collect()
    }

    fn describe_values(&self, id: EntityId, state: &mut EntityState) {
        let graph = &*self.graph;
        let entity = &self.graph.entities[id];
        for cell in graph.cells_in(id).filter(|cell| !graph.cells[*cell].secret) {
            let (key, Some(value)) = (&graph.cells[cell].key, self.store.get(cell).shown()) else { continue };
            let Some(slot) = entity.slot(key) else { continue };
            // A snapshot cannot hold a record whose required field waits for its source. The expression gives it again.
            let is_compound = slot.expr.is_some() && matches!(value, Value::Map(_) | Value::List(_));
            if is_compound && self.fitted(cell, value).is_err_and(|it| it.kind == MisfitKind::MissingField) {
                continue;
            }
            // A property is listed only where the document does not state its value.
            let stated = if key.member == CellKind::Property || value.is_null() { slot.value.as_ref() } else { None };
            let has_lost_its_start = key.member == CellKind::Attribute && slot.expr.is_some();
            if value != stated.unwrap_or(&Value::Null) || has_lost_its_start {
                observe(state, key, value.clone());
            }
        }
        let pending =
            self.pending.range((entity.id.clone(), Text::default())..).take_while(|((id, _), _)| *id == entity.id);
        let pending = pending.filter(|_| !entity.is_old());
        state.pending =
            pending.map(|((_, handler), old)| (handler.clone(), old.shown().cloned().unwrap_or_default())).collect();
    }
}

/// Says how far runs have come with an instance, and which definition it has, unless that is the document's.
fn describe_standing(entity: &Instance, state: &mut EntityState) {
    if let Some(progress) = entity.progress.as_deref().cloned() {
        Progress {
            bound: state.bound,
            creating: state.creating,
            deleting: state.deleting,
            uncertain: state.uncertain,
            package: state.package,
        } = progress;
    }
    if entity.standing == Standing::Current {
        return;
    }
    if let Standing::Old { retired, .. } = entity.standing {
        state.retired = retired;
    }
    let declared = || {
        entity
            .declared()
            .map(|it| TypeOrigin { name: it.name.clone(), profile: it.profile.clone() })
            .unwrap_or_default()
    };
    let origin = entity.type_origin.clone().unwrap_or_else(declared);
    let mut applied =
        build!(Applied { type_name: origin.name, type_profile: origin.profile, node: entity.node().cloned() });
    if let Def::Relationship(it) = &entity.def {
        applied.relationship = Some((**it).clone());
    }
    state.applied = Some(Box::new(applied));
}
