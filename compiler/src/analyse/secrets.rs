//! Follows sensitive values through `set`, `emit` and `changed`. The checker has already marked what
//! reads a secret directly; this marks the attributes that come to hold one, and all that reads them.

use rustc_hash::{FxHashMap, FxHashSet};
use scarpia_ir::{self as ir, Builtin, EventKind, Expr, Map, Step, Text, Variable};

use super::cells::{Cell, CellId, Member, Owner};
use super::{Actor, Analysis};
use crate::check::Cursor;
use crate::resolve::{EntityId, Part, Place, Resolver, parts};

/// The slots that only handlers make sensitive: for each place, whether each is an attribute, and its name.
#[derive(Default)]
pub struct Secrets(FxHashMap<Place, Vec<(bool, Text)>>);

impl Secrets {
    pub fn mark(&self, place: Place, properties: &mut Map<ir::Slot>, attributes: &mut Map<ir::Slot>) {
        for (is_attribute, name) in self.0.get(&place).into_iter().flatten() {
            let slots = if *is_attribute { &mut *attributes } else { &mut *properties };
            slots.get_mut(name).into_iter().for_each(|slot| slot.sensitive = true);
        }
    }
}

/// An entity's interface, one of its operations or notifications, and an input of that.
type OperationInput = (EntityId, [Text; 3]);

/// All that is to be marked.
#[derive(Default)]
pub struct Spread {
    slots: Secrets,
    outputs: Vec<Text>,
    inputs: Vec<OperationInput>,
    /// A handler, and a field of its event.
    fields: Vec<(EntityId, [Text; 2])>,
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
    /// `None` where no handler or mapping touches a secret.
    pub(super) fn spread_secrets(&mut self) -> Option<Spread> {
        let mut writes = self.actors.iter().flat_map(|actor| &actor.writes).chain(&self.stores);
        let mut fields = self.actors.iter().flat_map(|actor| &actor.site.effects.emits).flat_map(|it| &it.payload);
        let has_secrets = writes.any(|(_, write)| write.is_sensitive)
            || fields.any(|(_, typed)| typed.traits.is_sensitive)
            || self.graph.inputs.values().any(|input| input.definition.is_sensitive)
            || self.actors.iter().filter_map(|actor| actor.subject).any(|cell| self.is_marked(cell));
        if !has_secrets {
            return None;
        }
        let (actors, mut flows) = (std::mem::take(&mut self.actors), Flows::default());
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
        let mut spread = Spread {
            outputs: outputs.into_iter().filter(|(_, reads)| is_secret(reads)).map(|(name, _)| name.clone()).collect(),
            inputs: inputs.into_iter().filter(|(_, reads)| is_secret(reads)).map(|(input, _)| input).collect(),
            ..Spread::default()
        };
        for &id in &secret {
            if let (Some(place), member @ (Member::Property(name) | Member::Attribute(name))) =
                (self.cells.place(id), self.cells[id].member)
            {
                spread.slots.0.entry(place).or_default().push((matches!(member, Member::Attribute(_)), name.into()));
            }
        }
        for actor in &actors {
            let Owner::Entity(entity) = actor.owner else { continue };
            for field in actor.site.event.payload.keys() {
                if is_secret(self.field_cell(actor, field).as_slice()) {
                    spread.fields.push((entity, [actor.site.name.clone(), field.clone()]));
                }
            }
        }
        Some(spread)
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
        self.graph.outputs.iter().filter_map(|(name, slot)| Some((name, self.slot_reads(slot)?))).collect()
    }

    fn input_reads(&mut self) -> Vec<(OperationInput, Vec<CellId>)> {
        let (graph, mut found) = (self.graph, Vec::new());
        for entity in graph.entities.ids() {
            for (interface, own) in graph.entities[entity].behavior.iter().flat_map(|own| own.interfaces.iter()) {
                for (operation, own) in own.operations.iter().chain(own.notifications.iter()) {
                    found.extend(own.inputs.iter().filter_map(|(input, slot)| {
                        let reads = self.slot_reads(slot)?;
                        Some(((entity, [interface, operation, input].map(Text::clone)), reads))
                    }));
                }
            }
        }
        found
    }
}

impl Resolver<'_> {
    pub(super) fn mark_secrets(&mut self, spread: Spread) {
        for name in &spread.outputs {
            self.outputs.get_mut(name).into_iter().for_each(|slot| slot.sensitive = true);
        }
        for (entity, [interface, name, input]) in &spread.inputs {
            let Some(own) = self.behavior_mut(*entity).interfaces.get_mut(interface) else { continue };
            let operations = own.operations.get_mut(name).into_iter().chain(own.notifications.get_mut(name));
            operations.filter_map(|own| own.inputs.get_mut(input)).for_each(|slot| slot.sensitive = true);
        }
        for (entity, [handler, field]) in &spread.fields {
            let handler = self.behavior_mut(*entity).handlers.get_mut(handler);
            handler
                .and_then(|own| own.event.payload.get_mut(field))
                .into_iter()
                .for_each(|field| field.sensitive = true);
        }
        self.secrets = spread.slots;
    }
}
