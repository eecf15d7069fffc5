//! Writes a world as a snapshot.

use std::collections::BTreeSet;

use scarpia_ir::internal::MisfitKind;
use scarpia_ir::{Applied, EntityState, Ir, Map, PartState, State, Text, Value, build};

use super::World;
use crate::graph::{Def, Entity, EntityId, Key, Member, Part, Progress, Standing, Target};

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

pub(super) fn input_key(name: &str) -> Text {
    format!("input:{name}").into()
}

impl World {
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
            } else if values {
                if self.exists(id) {
                    self.describe_values(id, &mut state);
                }
                describe_standing(entity, &mut state);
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

    fn describe_values(&self, id: EntityId, state: &mut EntityState) {
        let (graph, entity) = (&*self.graph, &self.graph.entities[id]);
        for cell in graph.cells_in(id).filter(|cell| !graph.cells[*cell].secret) {
            let (key, Some(value)) = (&graph.cells[cell].key, self.store.get(cell).shown()) else { continue };
            let Some(slot) = entity.slot(key) else { continue };
            // A snapshot cannot hold a record whose required field waits for its source. The expression gives it again.
            let is_compound = slot.expr.is_some() && matches!(value, Value::Map(_) | Value::List(_));
            if is_compound && self.fitted(cell, value).is_err_and(|it| it.kind == MisfitKind::MissingField) {
                continue;
            }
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
    }
}

/// Says how far runs have come with an instance, and which definition it has, unless that is the document's.
fn describe_standing(entity: &Entity, state: &mut EntityState) {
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
    let declared = || entity.declared().map(|it| (it.name.clone(), it.profile.clone())).unwrap_or_default();
    let (type_name, type_profile) = entity.type_origin.clone().unwrap_or_else(declared);
    let mut applied = build!(Applied { type_name, type_profile, node: entity.node().cloned() });
    if let Def::Relationship(it) = &entity.def {
        applied.relationship = Some((**it).clone());
    }
    state.applied = Some(Box::new(applied));
}
