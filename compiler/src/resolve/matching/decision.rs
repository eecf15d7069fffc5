//! Tries one candidate against the filters and the allocation of a requirement, and explains a refusal.

use scarpia_grammar::keynames::Key;
use scarpia_grammar::yaml::Node;
use scarpia_grammar::{Code, Diagnostic};
use scarpia_ir::internal::apply;
use scarpia_ir::internal::display::counted;
use scarpia_ir::{Builtin, Text, Value};

use super::Matcher;
use super::candidates::SHOWN_REFUSALS;
use crate::declare::{Base, TypeId};
use crate::report::at;
use crate::resolve::instances::{
    Assignment, Cursor, EntityId, Place, Scope, SlotId, Target, TargetPart, Traits, Typed,
};
use crate::resolve::values::{Context, MemberKind};

/// Why a candidate is tried.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Attempt {
    /// It is one of several, so an error only means that it does not fit.
    Probe,
    /// It is named or chosen, so an error is reported.
    Real,
}

impl Attempt {
    fn context<'c, 'a>(self, link: &'c Cursor<'a>) -> Context<'c, 'a> {
        Context { is_probe: self == Self::Probe, ..Context::new(link) }
    }
}

pub enum Decision {
    Fits(Vec<(Text, Value)>),
    /// Only run time can tell. With the reason, if that is mutable data.
    Open(Option<u32>),
    Refused(Refusal),
}

pub enum Refusal {
    /// The filter is false, or with a reason, the allocation does not apply to the candidate.
    Filter(Option<String>),
    /// The filter has an error with this candidate.
    Fault(Box<Diagnostic>),
    Full(Text),
    /// The capability has all the relationships that its `occurrences` allow.
    Crowded,
}

/// What holds of a candidate however full it is.
pub struct Assessment {
    pub decision: Decision,
    /// The part of the allocation that is known.
    pub amounts: Vec<(Text, Value)>,
}

impl<'a> Matcher<'_, 'a> {
    /// The filters of a requirement's definition, and then that of its assignment.
    pub(super) fn filters_of(&self, source: EntityId, assignment: &Assignment<'a>) -> Vec<Node<'a>> {
        let definition = self.graph().entities[source].layout.requirements.at(assignment.requirement as usize).1;
        definition.filters.iter().chain(assignment.field(Key::Filter)).collect()
    }

    /// All filters as one condition, on the relationship as it stands: with a candidate as its target, or with none.
    pub(super) fn filter(&mut self, link: EntityId, filters: &[Node<'a>], attempt: Attempt) -> Typed<'a> {
        let this = Cursor::from(link);
        let mut traits = Traits::default();
        let checked =
            filters.iter().map(|filter| self.evaluator.check_as(*filter, TypeId::BOOLEAN, attempt.context(&this)));
        let mut parts = checked.inspect(|part| traits.join(part.traits)).map(|part| part.expr).collect();
        let expr = scarpia_ir::internal::fold_call(Builtin::And, None, &mut parts).unwrap_or_default();
        Typed { expr, schema: self.model.plain(TypeId::BOOLEAN).clone(), traits }
    }

    /// What the relationship takes of each property of its target's capability.
    pub(super) fn allocation(
        &mut self,
        link: EntityId,
        assignment: &Assignment<'a>,
        attempt: Attempt,
    ) -> Vec<(Text, Typed<'a>)> {
        let Some(section) = assignment.field(Key::Allocation) else { return Vec::new() };
        let this = Cursor::from(link);
        let capability = self.evaluator.graph.target_of(&link.into(), TargetPart::Capability);
        let cx = attempt.context(&this);
        let entries = section.named_items().map(|(key, value)| {
            // Run time may find a capability of a derived type that has the property.
            let is_unknown =
                matches!(capability, Cursor::Sketch(_)) && !self.graph().has_value(&capability, key.text());
            let typed = match if is_unknown {
                Some(None)
            } else {
                self.evaluator.member(&capability, MemberKind::Property, key, cx)
            } {
                Some(Some(member))
                    if matches!(
                        self.model.base_of(&member.definition.schema),
                        Base::Integer | Base::Float | Base::Scalar
                    ) =>
                {
                    self.evaluator.check(
                        value,
                        &member.definition.schema,
                        Context { is_operand: true, ..cx.for_slot(&member.definition) },
                    )
                }
                Some(Some(_)) => self.evaluator.fault(
                    cx,
                    at(
                        Code::TypeMismatch,
                        key,
                        format!("only numbers and scalars can be allocated, and `{}` is neither", key.text()),
                    ),
                ),
                Some(None) => self.evaluator.check_as(value, TypeId::ANY, cx),
                None => self.evaluator.invalid(),
            };
            let amount = typed.expr.as_literal().map(|value| value.as_scalar().map_or(value, |(number, _)| number));
            if amount.and_then(|amount| amount.as_f64()).is_some_and(|amount| amount < 0.0) {
                let diagnostic = at(Code::InvalidLiteral, value, "an allocation cannot be negative");
                return (key.text().into(), self.evaluator.fault(cx, diagnostic));
            }
            (key.text().into(), typed)
        });
        entries.collect()
    }

    /// Tries a candidate as the target.
    pub(super) fn try_candidate(
        &mut self,
        link: EntityId,
        candidate: Place,
        assignment: &Assignment<'a>,
        filters: &[Node<'a>],
        attempt: Attempt,
    ) -> Decision {
        let Assessment { decision, amounts } = self.assess(link, candidate, assignment, filters, attempt);
        match decision {
            Decision::Refused(_) => decision,
            _ => self.lack_of_room(candidate, &amounts).map_or(decision, Decision::Refused),
        }
    }

    /// Like `try_candidate`, with no regard to the room that is left.
    pub(super) fn assess(
        &mut self,
        link: EntityId,
        candidate: Place,
        assignment: &Assignment<'a>,
        filters: &[Node<'a>],
        attempt: Attempt,
    ) -> Assessment {
        self.evaluator.graph.link_mut(link).target = Some(candidate);
        self.evaluator.probe_fault = None;
        let filter = self.filter(link, filters, attempt);
        let filter_fault = self.evaluator.probe_fault.take();
        let demands = self.allocation(link, assignment, attempt);
        self.evaluator.graph.link_mut(link).target = None;
        self.evaluator.reset_slots(link);
        let settled = |decision| Assessment { decision, amounts: Vec::new() };
        if filter.traits.is_invalid || demands.iter().any(|(_, demand)| demand.traits.is_invalid) {
            return settled(match filter_fault.filter(|_| filter.traits.is_invalid) {
                _ if attempt == Attempt::Real => Decision::Fits(Vec::new()),
                Some(error) => Decision::Refused(Refusal::Fault(error)),
                None => {
                    Decision::Refused(Refusal::Filter(self.evaluator.probe_fault.take().map(|error| error.message)))
                }
            });
        }
        if filter.constant().is_some_and(|holds| *holds != Value::Bool(true)) {
            return settled(Decision::Refused(Refusal::Filter(None)));
        }
        let mut amounts = Vec::new();
        let mut is_known = filter.constant().is_some();
        for (name, demand) in demands {
            // A probe must not count on a capacity that only run time knows.
            if attempt == Attempt::Probe && self.capacity(candidate, &name).is_none() {
                is_known = false;
            }
            match demand.constant() {
                Some(amount) => amounts.push((name, amount.clone())),
                None => is_known = false,
            }
        }
        let decision = match self.reason_to_rematch(candidate, assignment) {
            Some(reason) => Decision::Open(Some(reason)),
            None if is_known => Decision::Fits(amounts.clone()),
            None => Decision::Open(filter.traits.mutable),
        };
        Assessment { decision, amounts }
    }

    /// A requirement on a template whose instances come and go is open, unless it names one that always exists.
    pub(super) fn reason_to_rematch(&mut self, candidate: Place, assignment: &Assignment<'a>) -> Option<u32> {
        let is_named = matches!(assignment.target, Target::Template { index: Some(_), .. });
        if is_named && !self.graph().comes_and_goes(candidate.entity) {
            return None;
        }
        self.evaluator.reason_to_rematch(candidate.entity)
    }

    /// The value of a capability's property. `None` if only run time knows it.
    pub(super) fn capacity(&mut self, capability: Place, name: &str) -> Option<Value> {
        let position = self.graph().layout_of(capability).properties.position(name);
        let id = position.map(|position| SlotId { place: capability, is_attribute: false, position: position as u32 });
        match id.and_then(|id| self.evaluator.slot(id)) {
            Some(stored) => self.graph().values[stored as usize].constant().cloned(),
            None => (!self.graph().is_selected(capability.entity)).then_some(Value::Null),
        }
    }

    /// Why a capability cannot take one more relationship with these amounts, if it cannot.
    pub(super) fn lack_of_room(&mut self, capability: Place, amounts: &[(Text, Value)]) -> Option<Refusal> {
        for (name, amount) in amounts {
            let Some(capacity) = self.capacity(capability, name) else { continue };
            let total = self.allocated_with(capability, name, amount);
            if apply(Builtin::LessOrEqual, None, &[total, capacity]) != Ok(true.into()) {
                return Some(Refusal::Full(name.clone()));
            }
        }
        (self.relationships_left(capability) == Some(0)).then_some(Refusal::Crowded)
    }

    /// Whether a node is the one instance of a template whose count is open.
    pub(super) fn stands_for_many(&self, node: EntityId) -> bool {
        self.graph().instance(node).is_some_and(|instance| instance.index.is_none())
    }

    fn allocated_with(&self, capability: Place, name: &Text, demand: &Value) -> Value {
        let before = self.evaluator.matching.pools.allocated.get(&(capability, name.clone()));
        before.map_or(demand.clone(), |before| {
            apply(Builtin::Sum, None, &[before.clone(), demand.clone()]).unwrap_or_default()
        })
    }

    pub(super) fn commit(&mut self, link: EntityId, target: Place, allocation: Vec<(Text, Value)>) {
        self.connect(link, target);
        let is_stand_in = self.graph().entities[link].is_phantom() || self.stands_for_many(target.entity);
        if !allocation.is_empty() && !is_stand_in {
            for (name, demand) in &allocation {
                self.evaluator
                    .matching
                    .pools
                    .allocated
                    .insert((target, name.clone()), self.allocated_with(target, name, demand));
            }
            self.evaluator.graph.entities.allocations.insert(link, allocation);
        }
    }

    /// Undoes `commit`.
    pub(super) fn disconnect(&mut self, link: EntityId) {
        let Some(target) = self.evaluator.graph.link_mut(link).target.take() else { return };
        self.evaluator.reset_slots(link);
        if let Some(count) = self.evaluator.matching.pools.admissions.counts.get_mut(&target) {
            *count -= 1;
        }
        for (name, amount) in self.evaluator.graph.entities.allocations.remove(&link).unwrap_or_default() {
            if let Some(total) = self.evaluator.matching.pools.allocated.get_mut(&(target, name)) {
                *total = apply(Builtin::Difference, None, &[total.clone(), amount]).unwrap_or_default();
            }
        }
    }

    /// Names the value for which the filters are false.
    fn why_filtered(&mut self, link: EntityId, candidate: Place, assignment: &Assignment<'a>) -> String {
        let mut pending = self.filters_of(self.graph().link(link).source, assignment);
        let this = Cursor::from(link);
        let cx = Context::new(&this).probe();
        self.evaluator.graph.link_mut(link).target = Some(candidate);
        let mut why = "the node filter is false for it".to_owned();
        while let Some(call) = pending
            .iter()
            .find(|part| {
                self.evaluator
                    .check_as(**part, TypeId::BOOLEAN, cx)
                    .constant()
                    .is_some_and(|holds| *holds != Value::Bool(true))
            })
            .and_then(|part| part.call())
        {
            pending = call.args.iter().collect();
            if !call.is_conjunction() {
                let reads = |arg: &Node<'a>| arg.call().filter(|read| read.reads_member());
                if let Some((read, name)) =
                    pending.iter().find_map(reads).and_then(|read| Some((read, read.args.iter().next_back()?.text())))
                {
                    let seen = self.evaluator.check_as(read.node, TypeId::ANY, cx);
                    let seen = seen
                        .constant()
                        .filter(|value| !value.is_null())
                        .map_or("unset".to_owned(), |value| format!("`{}`", value.to_text()));
                    why = format!("its `{name}` is {seen}, and the node filter is false for that");
                }
                break;
            }
        }
        self.evaluator.graph.link_mut(link).target = None;
        self.evaluator.reset_slots(link);
        why
    }

    /// A named target that does not fit is an error. With none named, the target may be outside the service.
    #[cold]
    pub(super) fn report_no_target(
        &mut self,
        link: EntityId,
        assignment: &Assignment<'a>,
        refusals: &[(Place, Refusal)],
        wanted: usize,
    ) {
        let source = self.graph().link(link).source;
        let name = assignment.key.text();
        let is_internal = assignment.scope == Scope::Internal;
        let place = if assignment.body.is_some() { assignment.key } else { self.graph().key_of(source) };
        let mut diagnostic: Diagnostic = match assignment.target {
            _ if assignment.is_optional || self.graph().entities[link].is_phantom() => return,
            Target::Template { template, name: target, .. } if refusals.is_empty() => {
                let count = counted(self.graph().templates[template as usize].instance_count() as u64, "instance");
                at(Code::UnfitTarget, target, format!("`{name}` needs {}, and `{}` has {count}", counted(wanted as u64, "different target"), target.text()))
            }
            Target::Template { name: target, .. } => at(Code::UnfitTarget, target, format!("`{}` cannot fulfil `{name}`", target.text())),
            _ if is_internal => at(Code::NoTarget, place, format!("no node of this service can fulfil `{name}`, which must be fulfilled inside it")).error_if(true),
            _ if refusals.is_empty() => return,
            _ => at(Code::NoTarget, place, format!("no node of this service can fulfil `{name}`, so it stays open"))
                .help("if the target is outside the service, say so with `directives: [ external ]`, or allow this warning"),
        };
        for (candidate, refusal) in refusals {
            let why = match refusal {
                Refusal::Filter(None) => self.why_filtered(link, *candidate, assignment),
                Refusal::Filter(Some(fault)) => fault.clone(),
                Refusal::Fault(error) => error.message.clone(),
                Refusal::Crowded => "its capability has all the relationships that its `occurrences` allow".to_owned(),
                Refusal::Full(property) => format!("too little of `{property}` is left"),
            };
            diagnostic = diagnostic.related(
                self.graph().key_of(candidate.entity).span(),
                format!("`{}` is refused: {why}", self.graph().id_of(candidate.entity)),
            );
        }
        let others = self
            .graph()
            .templates
            .iter()
            .filter(|_| refusals.is_empty() && is_internal)
            .take(64)
            .filter(|other| other.key != self.graph().key_of(source));
        for (other, (why, _)) in others
            .filter_map(|other| Some((other, self.fitting_parts(source, assignment, &other.layout).err()?)))
            .take(SHOWN_REFUSALS)
        {
            diagnostic = diagnostic.related(other.key.span(), format!("`{}` is refused: {why}", other.key.text()));
        }
        if self.evaluator.matching.linking.contest.was_cut_short && self.needs_room(assignment) {
            diagnostic =
                diagnostic.note("the search for other allocations was cut short: a higher `work` limit may find one");
        }
        self.evaluator.report.add(diagnostic);
    }
}
