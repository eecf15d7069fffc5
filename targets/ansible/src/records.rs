//! Says what the snapshot holds at every moment of a run, as records that the playbook merges.
//!
//! A record counts once one of its `when` marks is set, and until one of its `unless` marks is. So whichever steps
//! succeed, each instance that exists is in the snapshot, with the definition that it has had applied.

use scarpia_ir::internal::{CLOCK_KEY, input_key, old_key};
use scarpia_ir::{Applied, EntityState, Expr, Handler, Map, Part, Text, TimerState, Value, build};
use scarpia_plan::backend::{Cell, Life, Member, Role, Side, TARGET_PATH};
use scarpia_plan::{Op, Tagged};
use serde::Serialize;

use crate::checks::has_timer;
use crate::tables::{Document, Mark, Writer};

/// A part of one entry of the snapshot's `state`.
#[derive(Clone, Default, Serialize)]
pub(crate) struct Record {
    pub key: Text,
    pub when: Vec<String>,
    pub unless: Vec<String>,
    pub fields: EntityState,
    /// The values that only run time has, each with its path in the entry.
    pub cells: Vec<(String, Vec<Text>)>,
    /// Whether the entry is written even if it is empty.
    pub is_listed: bool,
}

fn marks<const N: usize>(marks: [Mark<'_>; N]) -> Vec<String> {
    marks.iter().map(Mark::to_string).collect()
}

/// Set from the first operation that runs for a new instance, even if it fails, or when its step is through. While
/// the step is under way the instance may exist, so a run that is killed leaves it to be finished or deleted.
fn exists(instance: usize) -> Vec<String> {
    marks([Mark::Exists(instance), Mark::Done(instance), Mark::Underway(instance)])
}

impl<'a> Writer<'_, 'a> {
    pub fn records(&mut self) -> Vec<Record> {
        let comparison = self.comparison;
        let mut records = Vec::new();
        for (at, it) in comparison.old.instances.iter().enumerate() {
            match comparison.successor[at].filter(|&successor| comparison.life[successor] != Life::Fresh) {
                _ if it.is_missing() && self.document == Document::Old && it.key.is_none() => {
                    records.push(missing(it.id, Vec::new(), Vec::new()))
                }
                _ if it.is_missing() && self.tenant_gone(at).is_none() => {}
                Some(successor) => self.surviving(at, successor, &mut records),
                None => self.leaving(at, &mut records),
            }
        }
        for (at, it) in
            comparison.new.instances.iter().enumerate().filter(|(at, _)| comparison.life[*at] == Life::Fresh)
        {
            records.push(missing(it.id, Vec::new(), exists(at)));
            records.push(Record { when: exists(at), ..self.values(it.id, Side::New, at) });
            let fields = build!(EntityState { creating: Some(Vec::new()) });
            records.push(Record {
                key: it.id.clone(),
                when: exists(at),
                unless: marks([Mark::Done(at)]),
                fields,
                ..Record::default()
            });
        }
        self.progress(&mut records);
        self.surprise_records(&mut records);
        self.outside(&mut records);
        records.retain(|record| record.fields != EntityState::default() || !record.cells.is_empty());
        self.counts(&mut records);
        records
    }

    /// Which instances of a template with a count exist. Of one that has no entry, a reader would go by the count.
    fn counts(&self, records: &mut Vec<Record>) {
        let side = self.document_side();
        let absent = self.analysis.sides().absent(side);
        records.extend(absent.iter().map(|id| missing(id, Vec::new(), Vec::new())));
        for node in self.comparison.revision(side).ir.nodes.iter().filter(|node| node.exists.is_some()) {
            records.push(Record { key: node.id.clone(), is_listed: true, ..Record::default() });
        }
        for scaled in self.scaled() {
            records.extend(self.followers(&scaled).into_iter().map(|(at, member)| Record {
                key: self.comparison.new.instances[at].id.clone(),
                when: marks([Mark::Begun(scaled.check)]),
                unless: marks([Mark::Done(scaled.check)]),
                fields: build!(EntityState { uncertain: vec![member.to_string().into()] }),
                ..Record::default()
            }));
        }
    }

    fn document_side(&self) -> Side {
        if self.document == Document::Old { Side::Old } else { Side::New }
    }

    /// The attributes of an instance, and the place of its files.
    fn values(&mut self, key: &Text, side: Side, instance: usize) -> Record {
        let it = &self.comparison.revision(side).instances[instance];
        let mut record = Record { key: key.clone(), ..Record::default() };
        for (part, slots) in it.attribute_sets() {
            for (name, _) in slots.iter().filter(|(_, slot)| !self.is_secret(side, slot)).collect::<Vec<_>>() {
                let cell = Cell { instance, member: Member { part, role: Role::Attribute, name } };
                let path: &[&str] = match part {
                    Part::Capability(owner) => &["capabilities", owner, "attributes", name],
                    Part::Interface(owner) => &["interfaces", owner, "attributes", name],
                    _ => &["attributes", name],
                };
                let path = || path.iter().map(|&key| key.into()).collect();
                record.cells.extend(self.held_cell(side, cell).map(|name| (name, path())));
            }
        }
        let mut operations = it.interfaces.values().flat_map(|it| it.operations.values());
        if operations.any(|operation| operation.implementation.is_some()) {
            match (side, self.old_package(it)) {
                (Side::Old, Some(package)) => record.fields.package = Some(package),
                _ => record.cells.push(("package".into(), vec!["package".into()])),
            }
        }
        record
    }

    /// An old instance as it is, with what it needs so that the next plan finds the same changes.
    fn unchanged(&mut self, key: &Text, at: usize) -> Record {
        let comparison = self.comparison;
        let it = &comparison.old.instances[at];
        let mut record = self.values(key, Side::Old, at);
        let package = record.fields.package.take();
        let fields = &mut record.fields;
        *fields = it.state.cloned().unwrap_or_default();
        (fields.package, fields.attributes, fields.interfaces) = (package, Map::new(), Map::new());
        fields.capabilities.iter_mut().for_each(|(_, part)| part.attributes = Map::new());
        fields.applied = Some(Box::new(build!(Applied {
            node: it.node().cloned(),
            relationship: it.relationship().cloned(),
            type_profile: it.type_key.profile.cloned(),
            type_name: it.type_key.name.cloned(),
        })));
        fields.bound = self.bindings(at);
        // What an expression reads may move on before this instance does, so its value of today is noted.
        let touched = comparison.successor[at].into_iter().flat_map(|it| self.analysis.changed_members(it));
        for member in touched
            .filter(|it| comparison.old.slot(Cell { instance: at, member: *it }).is_some_and(|it| it.expr.is_some()))
        {
            match (comparison.shown(Side::Old, Cell { instance: at, member }), member.role, member.part) {
                (Tagged::Value(value), Role::Property, Part::Whole) => fields.properties.insert(member.name, value),
                (Tagged::Value(value), Role::Property, Part::Capability(name)) => {
                    let mut part = fields.capabilities.get(name).cloned().unwrap_or_default();
                    part.properties.insert(member.name, value);
                    fields.capabilities.insert(name, part);
                }
                _ if fields.uncertain.contains(&member.to_string().into()) => {}
                _ => fields.uncertain.push(member.to_string().into()),
            }
        }
        record
    }

    /// For each id that an old instance names, the key that the instance it means has in the snapshot.
    fn bindings(&self, at: usize) -> Map<Text> {
        let comparison = self.comparison;
        let it = &self.comparison.old.instances[at];
        let mut ids: Vec<&Text> = it.node().into_iter().flat_map(|node| &node.depends_on).collect();
        ids.extend(it.relationship().into_iter().flat_map(|it| [&it.source, &it.target]));
        let operations = it.interfaces.values().flat_map(|it| it.operations.values());
        let slots = it.property_sets().map(|(_, slots)| slots).chain(operations.map(|it| &it.inputs));
        let reads = slots.flat_map(Map::values).flat_map(|slot| &slot.expr).flat_map(Expr::refs);
        ids.extend(reads.chain(it.handlers.values().flat_map(|it| &it.reads)).filter_map(|it| it.entity.as_ref()));
        let key = |id: &Text| {
            let Some(other) = comparison.old.seen_from(at, id) else { return it.state?.bound.get(id).cloned() };
            Some(match comparison.successor[other].filter(|&successor| comparison.life[successor] != Life::Fresh) {
                None if !comparison.old.instances[other].is_missing() => self.leaving_key(other),
                _ => id.clone(),
            })
        };
        ids.into_iter().filter(|id| *id != it.id).filter_map(|id| Some((id.clone(), key(id)?))).collect()
    }

    fn surviving(&mut self, before: usize, at: usize, records: &mut Vec<Record>) {
        let old = &self.comparison.old.instances[before];
        let it = &self.comparison.new.instances[at];
        let analysis = self.analysis;
        let detailed = &analysis.steps()[at];
        let mut after = self.values(it.id, Side::New, at);
        after.fields.timers = old.state.map(|state| running(state, it.handlers)).unwrap_or_default();
        if !detailed.step.op.is_change() {
            if let Some(state) = old.state.filter(|_| it.is_selected()) {
                after.fields.properties = state
                    .properties
                    .iter()
                    .filter(|(name, _)| it.properties.contains_key(name))
                    .map(|(name, value)| (name.clone(), value.clone()))
                    .collect();
            }
            return records.push(after);
        }
        let done = marks([Mark::Done(at)]);
        records.push(Record { when: done.clone(), ..after });
        records.push(Record { unless: done.clone(), ..self.unchanged(it.id, before) });
        let mut uncertain = |when: Mark<'_>, uncertain: Vec<Text>| {
            let fields = build!(EntityState { uncertain });
            records.push(Record {
                key: it.id.clone(),
                when: marks([when]),
                unless: done.clone(),
                fields,
                ..Record::default()
            });
        };
        uncertain(Mark::Begun(at), analysis.changed_members(at).map(|member| member.to_string().into()).collect());
        if let Some(target) = it.target.filter(|_| analysis.notifies_of_target(at)) {
            uncertain(Mark::Done(target), vec![TARGET_PATH.into()]);
        }
    }

    /// The marks by which an old instance is gone. A selected node that an owned one replaces has no step of its own.
    fn gone(&self, at: usize) -> Vec<String> {
        let replaced = || self.comparison.successor[at].map(exists).unwrap_or_default();
        self.analysis.removal(at).map_or_else(replaced, |step| marks([Mark::Done(step)]))
    }

    /// Of a hosting relationship whose source is deleted: the marks by which that is gone.
    fn tenant_gone(&self, at: usize) -> Option<Vec<String>> {
        let it = &self.comparison.old.instances[at];
        let source = it.source.filter(|_| it.relationship().is_some_and(|it| it.hosting))?;
        self.analysis.removal(source).map(|_| self.gone(source))
    }

    fn leaving(&mut self, at: usize, records: &mut Vec<Record>) {
        let comparison = self.comparison;
        let key = self.leaving_key(at);
        let it = &comparison.old.instances[at];
        let mut gone = if it.is_missing() { Vec::new() } else { self.gone(at) };
        let mut record = self.unchanged(&key, at);
        if key == *it.id {
            record.fields.applied = it.state.and_then(|state| state.applied.clone());
            record.fields.bound = Map::new();
            records.push(missing(&key, gone.clone(), Vec::new()));
        } else if let Some(tenant_gone) = self.tenant_gone(at) {
            // It stays on as missing for as long as its source does, to say where that runs.
            let EntityState { applied, bound, retired, .. } = record.fields.clone();
            let fields = build!(EntityState { missing: true, applied, bound, retired });
            records.push(Record {
                key: key.clone(),
                when: gone.clone(),
                unless: tenant_gone.clone(),
                fields,
                ..Record::default()
            });
            if !it.is_missing() {
                records.push(Record { unless: gone.clone(), ..std::mem::take(&mut record) });
            }
            gone = tenant_gone;
        }
        if !it.is_missing() {
            records.push(Record { unless: gone.clone(), ..record });
        }
        let heirs = [Some(at), it.source, it.target].into_iter().flatten().filter_map(|it| comparison.successor[it]);
        let when: Vec<String> = heirs.filter(|&heir| comparison.life[heir] == Life::Fresh).flat_map(exists).collect();
        if it.retired().is_none() && !when.is_empty() {
            records.push(Record {
                key,
                when,
                unless: gone,
                fields: build!(EntityState { retired: Some(self.run) }),
                ..Record::default()
            });
        }
    }

    /// The key of an old instance that does not go on. The document of a destruction is still the old one.
    fn leaving_key(&self, at: usize) -> Text {
        let it = &self.comparison.old.instances[at];
        let fresh = || old_key(self.run, it.id);
        it.key.cloned().unwrap_or_else(|| if self.document == Document::Old { it.id.clone() } else { fresh() })
    }

    /// What has succeeded of the creations and deletions that are under way, and the handlers that are owed.
    fn progress(&mut self, records: &mut Vec<Record>) {
        let comparison = self.comparison;
        for (step, detailed) in self.analysis.steps().iter().enumerate() {
            let Some((side, instance)) = detailed.subject else { continue };
            if side == Side::Old && !detailed.calls.is_empty() {
                // It may be gone in part, so a plan that wants it back must not take it for whole.
                records.push(Record {
                    key: self.leaving_key(instance),
                    when: marks([Mark::Underway(step)]),
                    unless: marks([Mark::Done(step)]),
                    fields: build!(EntityState { deleting: Some(Vec::new()) }),
                    ..Record::default()
                });
            }
            let reactions =
                detailed.raised.iter().flat_map(|raised| raised.reactions.iter().map(move |it| (raised, it)));
            let own =
                reactions.clone().filter(|(raised, _)| raised.subject.is_none()).map(|(_, it)| (instance, it.label()));
            let calls = detailed.calls.iter().map(|call| (call.instance, call.label()));
            for (instance, label) in calls.chain(own).filter(|_| detailed.step.op != Op::Update) {
                let when = marks([Mark::Did(side, instance, &label)]);
                let (key, done, fields) = match side {
                    Side::New => (
                        comparison.new.instances[instance].id.clone(),
                        instance,
                        build!(EntityState { creating: Some(vec![label]) }),
                    ),
                    Side::Old => {
                        (self.leaving_key(instance), step, build!(EntityState { deleting: Some(vec![label]) }))
                    }
                };
                records.push(Record { key, when, unless: marks([Mark::Done(done)]), fields, ..Record::default() });
            }
            for (raised, reaction) in reactions.filter(|(_, reaction)| !detailed.runs(reaction)) {
                let old = raised.payload.get("old").and_then(Tagged::known).unwrap_or(Value::Null);
                records.push(Record {
                    key: comparison.new.instances[reaction.instance].id.clone(),
                    when: exists(step),
                    unless: marks([Mark::heard(reaction)]),
                    fields: build!(EntityState { pending: [(reaction.name.clone(), old)].into_iter().collect() }),
                    ..Record::default()
                });
            }
        }
    }

    /// The inputs, the clock, and how open requirements were fulfilled.
    fn outside(&mut self, records: &mut Vec<Record>) {
        let comparison = self.comparison;
        let document = comparison.revision(self.document_side());
        let saved = |key: &str| comparison.old.ir.state.as_ref()?.get(key);
        let mut keep =
            |key: &Text, fields: EntityState| records.push(Record { key: key.clone(), fields, ..Record::default() });
        for requirement in &document.ir.open_requirements {
            let Some((state, target)) =
                document.fulfilment(&requirement.id).and_then(|it| Some((it, it.target.as_ref()?)))
            else {
                continue;
            };
            let is_outside = comparison.old.current(target).is_none();
            if is_outside || document.current(target).is_some() {
                let mut kept = state.clone();
                kept.timers = running(state, &requirement.handlers);
                keep(&requirement.id, kept);
            }
            if is_outside && let Some(outside) = saved(target) {
                keep(target, outside.clone());
            }
        }
        for policy in &document.ir.policies {
            let timers = saved(&policy.id).map(|state| running(state, &policy.handlers)).unwrap_or_default();
            keep(&policy.id, build!(EntityState { timers }));
        }
        keep(&CLOCK_KEY.into(), saved(CLOCK_KEY).cloned().unwrap_or_default());
        for (name, input) in document.ir.inputs.iter().filter(|(_, input)| input.value.is_none()) {
            let key = input_key(name);
            let fields =
                build!(EntityState { version: comparison.input_version(name).filter(|_| input.sensitive).cloned() });
            let cells = if input.sensitive { Vec::new() } else { vec![(self.input_cell(name), vec!["value".into()])] };
            records.push(Record { key, fields, cells, ..Record::default() });
        }
    }
}

/// The timers of an entity that its handlers still have. An orchestrator fits each to its handler when it starts.
fn running(state: &EntityState, handlers: &Map<Handler>) -> Map<TimerState> {
    let kept = state.timers.iter().filter(|(name, _)| handlers.get(name).is_some_and(has_timer));
    kept.map(|(name, timer)| (name.clone(), timer.clone())).collect()
}

fn missing(key: &Text, when: Vec<String>, unless: Vec<String>) -> Record {
    Record { key: key.clone(), when, unless, fields: build!(EntityState { missing: true }), ..Record::default() }
}
