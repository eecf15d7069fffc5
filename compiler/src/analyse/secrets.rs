//! Follows sensitive values through `set`, `emit` and `changed`. The checker has already marked what
//! reads a secret directly; this marks the attributes that come to hold one, and all that reads them.

use rustc_hash::{FxHashMap, FxHashSet};
use scarpia_ir::{self as ir, Builtin, EventKind, Expr, Step, Text, Variable};

use super::cells::{Cell, CellId, Member, Owner};
use super::sensitive::{EventField, OperationInput, Secrets, SlotName};
use super::{Actor, Analysis};
use crate::resolve::Cursor;
use crate::resolve::{EntityId, Part, Place, parts};

/// The cells that one input of an operation reads.
struct InputReads {
    entity: EntityId,
    input: OperationInput,
    cells: Vec<CellId>,
}

#[derive(Default)]
struct Flows {
    into: FxHashMap<CellId, Vec<CellId>>,
    secret: Vec<CellId>,
}

impl Flows {
    fn add(&mut self, from: Vec<CellId>, to: CellId, is_sensitive: bool) {
        from.into_iter().for_each(|from| self.into.entry(from).or_default().push(to));
        self.secret.extend(is_sensitive.then_some(to));
    }

    fn reached(mut self) -> FxHashSet<CellId> {
        let mut reached = FxHashSet::default();
        while let Some(cell) = self.secret.pop() {
            if reached.insert(cell) {
                self.secret.extend(self.into.remove(&cell).unwrap_or_default());
            }
        }
        reached
    }
}

/// The fields of `event` that a value reads, with `None` for all of them.
fn event_fields<'r>(expr: &'r Expr, fields: &mut Vec<Option<&'r str>>) {
    match (expr, expr.args()) {
        (Expr::Variable(Variable::Event), _) => fields.push(None),
        (Expr::Call(call), [Expr::Variable(Variable::Event), Expr::Literal(name)]) if call.call == Builtin::Get => {
            fields.push(name.as_str())
        }
        (_, args) => args.iter().for_each(|arg| event_fields(arg, fields)),
    }
}

impl<'r, 'a> Analysis<'r, 'a> {
    pub(super) fn spread_secrets(&mut self) -> Secrets {
        let mut writes = self.actors.iter().flat_map(|actor| &actor.writes).chain(&self.stores);
        let mut fields = self.actors.iter().flat_map(|actor| &actor.site.effects.emits).flat_map(|it| &it.payload);
        let has_secrets = writes.any(|(_, write)| write.is_sensitive)
            || fields.any(|(_, typed)| typed.traits.is_sensitive)
            || self.resolved.inputs().values().any(|input| input.definition.is_sensitive)
            || self.actors.iter().filter_map(|actor| actor.subject).any(|cell| self.is_marked(cell));
        if !has_secrets {
            return Secrets::default();
        }
        let actors = std::mem::take(&mut self.actors);
        let mut flows = Flows::default();
        actors.iter().for_each(|actor| self.add_handler(actor, &mut flows));
        for (cell, write) in std::mem::take(&mut self.stores) {
            let reads = self.cells.read_by(&write.value, Owner::Service);
            self.add_write(reads, cell, write.is_sensitive, &mut flows);
        }
        self.add_slots(&mut flows);
        let (outputs, inputs) = (self.output_reads(), self.input_reads());
        for cell in 0..self.cells.len() {
            let candidates = self.cells.candidates(cell);
            flows.secret.extend(candidates.iter().chain([&cell]).filter(|cell| self.is_marked(**cell)));
            flows.add(candidates, cell, false);
        }
        let secret = flows.reached();
        let is_secret = |reads: &[CellId]| reads.iter().any(|read| secret.contains(read));
        let mut secrets = Secrets::default();
        for (name, _) in outputs.into_iter().filter(|(_, reads)| is_secret(reads)) {
            secrets.outputs.push(name.clone());
        }
        for read in inputs.into_iter().filter(|read| is_secret(&read.cells)) {
            secrets.inputs.entry(read.entity).or_default().push(read.input);
        }
        for &id in &secret {
            let slot = match self.cells[id].member {
                Member::Property(name) => SlotName::Property(name.into()),
                Member::Attribute(name) => SlotName::Attribute(name.into()),
                _ => continue,
            };
            if let Some(place) = self.cells.place(id) {
                secrets.slots.entry(place).or_default().push(slot);
            }
        }
        for actor in &actors {
            let Owner::Entity(entity) = actor.owner else { continue };
            for field in actor.site.event.payload.keys() {
                if is_secret(self.field_cell(actor, field).as_slice()) {
                    let field = EventField { handler: actor.site.name.clone(), field: field.clone() };
                    secrets.fields.entry(entity).or_default().push(field);
                }
            }
        }
        secrets
    }

    /// Whether the checker has found it sensitive.
    fn is_marked(&self, cell: CellId) -> bool {
        self.cells.definition(cell).is_some_and(|definition| definition.is_sensitive)
            || self.cells.value(cell).is_some_and(|typed| typed.traits.is_sensitive)
    }

    /// Where a field of a handler's event comes from, if from inside the service.
    fn field_cell(&mut self, actor: &Actor<'r, 'a>, field: &'r str) -> Option<CellId> {
        match (actor.site.event.kind, &actor.site.event.name) {
            (EventKind::Declared, Some(event)) => {
                Some(self.cells.add(Cell::of(actor.owner, Member::Field(event, field))))
            }
            _ => actor.subject,
        }
    }

    fn handler_reads(&mut self, actor: &Actor<'r, 'a>, value: &'r Expr) -> Vec<CellId> {
        let (mut reads, mut fields) = (self.cells.read_by(value, actor.owner), Vec::new());
        event_fields(value, &mut fields);
        let names =
            actor.site.event.payload.keys().filter(|name| fields.contains(&None) || fields.contains(&Some(name)));
        reads.extend(names.filter_map(|name| self.field_cell(actor, name)));
        reads
    }

    fn add_write(&mut self, reads: Vec<CellId>, cell: CellId, is_sensitive: bool, flows: &mut Flows) {
        flows.add(reads, cell, is_sensitive);
        self.cells.candidates(cell).into_iter().for_each(|candidate| flows.add(vec![cell], candidate, false));
    }

    fn add_handler(&mut self, actor: &Actor<'r, 'a>, flows: &mut Flows) {
        for &(cell, write) in &actor.writes {
            let reads = self.handler_reads(actor, &write.value);
            self.add_write(reads, cell, write.is_sensitive, flows);
        }
        for emission in &actor.site.effects.emits {
            for (name, typed) in &emission.payload {
                let (reads, member) = (self.handler_reads(actor, &typed.expr), Member::Field(emission.at.text(), name));
                for receiver in &emission.receivers {
                    let open = match receiver {
                        Cursor::Sketch(sketch) => sketch.route.requirement.as_ref().zip(Some(&sketch.route.via[..])),
                        _ => None,
                    };
                    let (owner, via): (_, &'r [Step]) =
                        match open.and_then(|(id, via)| Some((self.graph.referenced.get(id)?, via))) {
                            Some((link, via)) => (Owner::Entity(*link), via),
                            None => (self.cells.owner_at(receiver), &[]),
                        };
                    if self.cells.can_affect(actor.owner, owner) {
                        let field = self.cells.add(Cell { via, ..Cell::of(owner, member) });
                        self.add_write(reads.clone(), field, typed.traits.is_sensitive, flows);
                    }
                }
            }
        }
    }

    fn add_slots(&mut self, flows: &mut Flows) {
        let graph = self.graph;
        for entity in graph.entities.ids() {
            for (part, layout) in parts(&graph.entities[entity].layout) {
                let (place, owner) = (Place { entity, part }, Owner::Entity(entity));
                let name = graph.part_name(place);
                let (capability, interface) =
                    if matches!(part, Part::Interface(_)) { (None, name) } else { (name, None) };
                let members = layout
                    .properties
                    .names()
                    .map(Member::Property)
                    .chain(layout.attributes.names().map(Member::Attribute));
                for (member, typed) in members.zip(graph.values_of(place)) {
                    let reads = typed.map(|typed| self.cells.read_by(&typed.expr, owner)).unwrap_or_default();
                    if !reads.is_empty() {
                        flows.add(
                            reads,
                            self.cells.add(Cell { capability, interface, ..Cell::of(owner, member) }),
                            false,
                        );
                    }
                }
            }
        }
    }

    fn slot_reads(&mut self, slot: &'r ir::Slot) -> Option<Vec<CellId>> {
        Some(self.cells.read_by(slot.expr.as_ref().filter(|_| !slot.sensitive)?, Owner::Service))
    }

    fn output_reads(&mut self) -> Vec<(&'r Text, Vec<CellId>)> {
        self.resolved.outputs.iter().filter_map(|(name, slot)| Some((name, self.slot_reads(slot)?))).collect()
    }

    fn input_reads(&mut self) -> Vec<InputReads> {
        let graph = self.graph;
        let mut found = Vec::new();
        for entity in graph.entities.ids() {
            for (interface, own) in graph.entities[entity].behavior.iter().flat_map(|own| own.interfaces.iter()) {
                for (operation, own) in own.operations.iter().chain(own.notifications.iter()) {
                    for (name, slot) in own.inputs.iter() {
                        let Some(cells) = self.slot_reads(slot) else { continue };
                        let input = OperationInput {
                            interface: interface.clone(),
                            operation: operation.clone(),
                            name: name.clone(),
                        };
                        found.push(InputReads { entity, input, cells });
                    }
                }
            }
        }
        found
    }
}
