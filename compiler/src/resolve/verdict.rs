//! Tries one candidate against the filters and the allocation of a requirement, and explains a refusal.

use scarpia_grammar::keynames::Key;
use scarpia_grammar::yaml::Node;
use scarpia_grammar::{Code, Diagnostic};
use scarpia_ir::internal::apply;
use scarpia_ir::{Builtin, Text, Value};

use super::assignments::Target;
use super::candidates::SHOWN_REFUSALS;
use super::{Assignment, EntityId, Place, Resolver, SlotId};
use crate::check::{Context, Cursor, Traits, Typed};
use crate::declare::{Base, TypeId};
use crate::report::{at, counted};

pub enum Verdict {
    Fits(Vec<(Text, Value)>),
    /// Only run time can tell. With the reason, if that is mutable data.
    Open(Option<u32>),
    Refused(Refusal),
}

pub enum Refusal {
    Filter(Option<String>),
    Full(Text),
}

impl<'a> Resolver<'a> {
    /// All filters as one condition, on the relationship as it stands: with a candidate as its target, or with none.
    pub(super) fn filter(&mut self, link: EntityId, filters: &[Node<'a>], is_probe: bool) -> Typed<'a> {
        let (this, mut traits) = (Cursor::from(link), Traits::default());
        let checked = filters
            .iter()
            .map(|filter| self.check_as(*filter, TypeId::BOOLEAN, Context { is_probe, ..Context::new(&this) }));
        let mut parts = checked.inspect(|part| traits.join(part.traits)).map(|part| part.expr).collect();
        let expr = scarpia_ir::internal::fold_call(Builtin::And, None, &mut parts).unwrap_or_default();
        Typed { expr, schema: self.model.plain(TypeId::BOOLEAN).clone(), traits }
    }

    /// What the relationship takes of each property of its target's capability.
    pub(super) fn allocation(
        &mut self,
        link: EntityId,
        assignment: &Assignment<'a>,
        is_probe: bool,
    ) -> Vec<(Text, Typed<'a>)> {
        let Some(section) = assignment.field(Key::Allocation) else { return Vec::new() };
        let (this, capability) = (Cursor::from(link), self.target_of(&link.into(), true));
        let cx = Context { is_probe, ..Context::new(&this) };
        let entries = section.named_items().map(|(key, value)| {
            // Run time may find a capability of a derived type that has the property.
            let is_unknown = matches!(capability, Cursor::Sketch(_)) && !self.has_value(&capability, key.text());
            let typed = match if is_unknown {
                Some(None)
            } else {
                self.member(&capability, crate::check::MemberKind::Property, key, cx)
            } {
                Some(Some(member))
                    if matches!(
                        self.base_of(&member.definition.schema),
                        Base::Integer | Base::Float | Base::Scalar
                    ) =>
                {
                    self.check(
                        value,
                        &member.definition.schema,
                        Context { is_operand: true, ..cx.for_slot(&member.definition) },
                    )
                }
                Some(Some(_)) => self.fault(
                    cx,
                    at(
                        Code::TypeMismatch,
                        key,
                        format!("only numbers and scalars can be allocated, and `{}` is neither", key.text()),
                    ),
                ),
                Some(None) => self.check_as(value, TypeId::ANY, cx),
                None => self.invalid(),
            };
            let amount = typed.expr.as_literal().map(|value| value.as_scalar().map_or(value, |(number, _)| number));
            if amount.and_then(|amount| amount.as_f64()).is_some_and(|amount| amount < 0.0) {
                let diagnostic = at(Code::InvalidLiteral, value, "an allocation cannot be negative");
                return (key.text().into(), self.fault(cx, diagnostic));
            }
            (key.text().into(), typed)
        });
        entries.collect()
    }

    /// Tries a candidate as the target. Errors are findings when it is named, and mere refusals when it is not.
    pub(super) fn judge(
        &mut self,
        link: EntityId,
        candidate: Place,
        assignment: &Assignment<'a>,
        filters: &[Node<'a>],
        is_probe: bool,
    ) -> Verdict {
        (self.link_mut(link).target, self.probe_fault) = (Some(candidate), None);
        let (filter, demands) = (self.filter(link, filters, is_probe), self.allocation(link, assignment, is_probe));
        self.link_mut(link).target = None;
        self.reset_slots(link);
        if filter.traits.is_invalid || demands.iter().any(|(_, demand)| demand.traits.is_invalid) {
            return if is_probe {
                Verdict::Refused(Refusal::Filter(self.probe_fault.take()))
            } else {
                Verdict::Fits(Vec::new())
            };
        }
        if filter.constant().is_some_and(|holds| *holds != Value::Bool(true)) {
            return Verdict::Refused(Refusal::Filter(None));
        }
        let (mut allocation, mut is_known) = (Vec::new(), filter.constant().is_some());
        for (name, demand) in demands {
            let position = self.layout_of(candidate).properties.position(&name).unwrap_or_default() as u32;
            let stored = self.layout_of(candidate).properties.get(&name).is_some().then_some(SlotId {
                place: candidate,
                is_attribute: false,
                position,
            });
            let capacity = stored
                .and_then(|id| self.slot(id))
                .map_or((!self.is_selected(candidate.entity)).then_some(Value::Null), |at| {
                    self.values[at as usize].constant().cloned()
                });
            match (demand.constant(), capacity) {
                (Some(demand), Some(capacity))
                    if apply(
                        Builtin::LessOrEqual,
                        None,
                        &[self.allocated_with(candidate, &name, demand), capacity.clone()],
                    ) != Ok(true.into()) =>
                {
                    return Verdict::Refused(Refusal::Full(name));
                }
                (Some(demand), capacity) => {
                    (is_known, _) =
                        (is_known && (capacity.is_some() || !is_probe), allocation.push((name, demand.clone())))
                }
                (None, _) => is_known = false,
            }
        }
        if is_known { Verdict::Fits(allocation) } else { Verdict::Open(filter.traits.mutable) }
    }

    pub(super) fn allocated_with(&self, capability: Place, name: &Text, demand: &Value) -> Value {
        let before = self.pools.allocated.get(&(capability, name.clone()));
        before.map_or(demand.clone(), |before| {
            apply(Builtin::Sum, None, &[before.clone(), demand.clone()]).unwrap_or_default()
        })
    }

    pub(super) fn commit(&mut self, link: EntityId, target: Place, allocation: Vec<(Text, Value)>) {
        self.connect(link, target);
        let is_stand_in =
            self.entities[link].is_phantom || self.instance(target.entity).is_some_and(|node| node.index.is_none());
        if !allocation.is_empty() && !is_stand_in {
            for (name, demand) in &allocation {
                self.pools.allocated.insert((target, name.clone()), self.allocated_with(target, name, demand));
            }
            self.entities.allocations.insert(link, allocation);
        }
    }

    /// Names the value for which the filters are false.
    fn why_filtered(&mut self, link: EntityId, candidate: Place, assignment: &Assignment<'a>) -> String {
        let definition =
            self.entities[self.link(link).source].layout.requirements.at(assignment.requirement as usize).1;
        let mut pending: Vec<Node<'a>> = definition.filters.iter().chain(assignment.field(Key::Filter)).collect();
        let this = Cursor::from(link);
        let cx = Context::new(&this).probe();
        self.link_mut(link).target = Some(candidate);
        let mut why = "the node filter is false for it".to_owned();
        while let Some(call) = pending
            .iter()
            .find(|part| {
                self.check_as(**part, TypeId::BOOLEAN, cx).constant().is_some_and(|holds| *holds != Value::Bool(true))
            })
            .and_then(|part| part.call())
        {
            pending = call.args.iter().collect();
            if !matches!(call.name, "and" | "(all_of)") {
                let reads = |arg: &Node<'a>| {
                    arg.call()
                        .filter(|read| matches!(read.name, "get_property" | "get_attribute" | "(candidate)" | "(path)"))
                };
                if let Some((read, name)) =
                    pending.iter().find_map(reads).and_then(|read| Some((read, read.args.iter().next_back()?.text())))
                {
                    let seen = self.check_as(read.node, TypeId::ANY, cx);
                    let seen = seen
                        .constant()
                        .filter(|value| !value.is_null())
                        .map_or("unset".to_owned(), |value| format!("`{}`", value.to_text()));
                    why = format!("its `{name}` is {seen}, and the node filter is false for that");
                }
                break;
            }
        }
        self.link_mut(link).target = None;
        self.reset_slots(link);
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
        let (source, name) = (self.link(link).source, assignment.key.text());
        let is_internal =
            assignment.directives().next().is_some() && assignment.directives().all(|word| word == "internal");
        let place = if assignment.body.is_some() { assignment.key } else { self.key_of(source) };
        let mut diagnostic: Diagnostic = match assignment.target {
            _ if assignment.is_optional || self.entities[link].is_phantom => return,
            Target::Template { template, name: target, .. } if refusals.is_empty() => {
                let count = counted(self.templates[template as usize].instance_count() as u64, "instance");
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
                Refusal::Full(property) => format!("too little of `{property}` is left"),
            };
            diagnostic = diagnostic.related(
                self.key_of(candidate.entity).span(),
                format!("`{}` is refused: {why}", self.id_of(candidate.entity)),
            );
        }
        let others = self
            .templates
            .iter()
            .filter(|_| refusals.is_empty() && is_internal)
            .take(64)
            .filter(|other| other.key != self.key_of(source));
        for (other, (why, _)) in others
            .filter_map(|other| Some((other, self.fitting_parts(source, assignment, &other.layout).err()?)))
            .take(SHOWN_REFUSALS)
        {
            diagnostic = diagnostic.related(other.key.span(), format!("`{}` is refused: {why}", other.key.text()));
        }
        self.report.add(diagnostic);
    }
}
