//! Chooses the target of each relationship: the first that fits, by template name and then by index.

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use scarpia_grammar::keynames::Key;
use scarpia_grammar::yaml::Node;
use scarpia_grammar::{Code, Diagnostic};
use scarpia_ir::internal::apply;
use scarpia_ir::{Builtin, Expr, OpenReason, Ref, Step, Text, Value};

use super::assignments::Target;
use super::{Assignment, EntityId, Open, Part, Place, Resolver, SlotId};
use crate::check::{Context, Cursor, Traits, Typed};
use crate::declare::{Base, Layout, Restriction, TypeId, Wanted};
use crate::report::{at, counted, listed};

/// How many refused candidates a diagnostic explains.
const SHOWN_REFUSALS: usize = 4;

#[derive(Default)]
pub struct Pools {
    /// The node templates of each type.
    by_type: Option<Vec<(TypeId, Vec<u32>)>>,
    by_need: FxHashMap<(Option<TypeId>, Option<TypeId>, Option<TypeId>, u32, Option<TypeId>, Text, Text), Pool>,
    by_places: FxHashMap<Vec<(TypeId, Part)>, Pool>,
    /// For a pool and a property: which candidates have each value. `None` if some value is not plain or not known.
    by_value: FxHashMap<(usize, Ref), Option<FxHashMap<Value, Vec<Place>>>>,
    /// How much of each capability property is taken.
    allocated: FxHashMap<(Place, Text), Value>,
    /// For an assignment's pool and demand: how many candidates at its front are full.
    exhausted: FxHashMap<(usize, Vec<(Text, Value)>), usize>,
}

type Pool = Arc<[Place]>;

enum Verdict {
    Fits(Vec<(Text, Value)>),
    /// Only run time can tell. With the reason, if that is mutable data.
    Open(Option<u32>),
    Refused(Refusal),
}

enum Refusal {
    Filter(Option<String>),
    Full(Text),
}

impl<'a> Resolver<'a> {
    /// Gives targets to the relationships of one assignment. `taken` has the nodes that the requirement already has.
    pub(super) fn choose_for(&mut self, position: u32, run: Range<usize>, mut taken: Option<&mut FxHashSet<EntityId>>) {
        let first = self.outgoing_links[run.start];
        let (source, assignment) = (self.link(first).source, self.assignments[position as usize].clone());
        let filters: Vec<Node<'a>> = self.entities[source]
            .layout
            .requirements
            .at(assignment.requirement as usize)
            .1
            .filters
            .iter()
            .chain(assignment.field(Key::Filter))
            .collect();
        let is_plain = filters.is_empty() && assignment.field(Key::Allocation).is_none();
        let pool = match assignment.target {
            Target::Broken => None,
            Target::Any if assignment.directives().next() == Some("external") => Some(Pool::default()),
            Target::Any if self.is_handed_over(source, &assignment) => Some(Pool::default()),
            Target::Any => Some(self.pool(source, &assignment)),
            Target::Template { template, name, index } => match self
                .named_parts(source, &assignment, template, name)
                .zip(self.instances(template))
            {
                Some((parts, nodes))
                    if is_plain
                        && index.is_none()
                        && run.len() == 1
                        && let Some(entity) = nodes.clone().next() =>
                {
                    return self.connect(first, Place { entity, part: parts[0] });
                }
                Some((parts, nodes)) if index.is_some() || self.templates[template as usize].has_open_count => {
                    return run.for_each(|at| {
                        self.choose_by_index(self.outgoing_links[at], &assignment, nodes.clone(), parts[0], &filters)
                    });
                }
                found => found.map(|(parts, nodes)| self.named_pool(template, &parts, nodes)),
            },
        };
        let Some(pool) = pool else { return };
        let mut start = 0;
        for link in run.clone().map(|at| self.outgoing_links[at]).collect::<Vec<_>>() {
            let filter = (!filters.is_empty() && taken.is_some()).then(|| self.filter(link, &filters, false));
            if filter.as_ref().is_some_and(|filter| filter.traits.is_invalid) {
                return;
            }
            let indexed = filter.as_ref().and_then(|filter| self.matching(&pool, &filter.expr));
            let demand = self
                .allocation(link, &assignment, true)
                .into_iter()
                .filter_map(|(name, typed)| Some((name, typed.constant()?.clone())))
                .collect::<Vec<_>>();
            let front = (!demand.is_empty() && indexed.is_none()).then(|| (Arc::as_ptr(&pool).addr(), demand));
            let skipped = if indexed.is_some() {
                0
            } else {
                front.as_ref().and_then(|front| self.pools.exhausted.get(front)).map_or(start, |full| start.max(*full))
            };
            let (mut open, mut refusals, mut is_connected) = (Open::default(), Vec::new(), false);
            let used: FxHashSet<EntityId> = if taken.is_none() && run.len() > 1 && skipped > 0 {
                [pool[skipped - 1].entity].into_iter().filter(|_| skipped == start).collect()
            } else {
                FxHashSet::default()
            };
            for (at, &candidate) in indexed.as_deref().unwrap_or(&pool).iter().enumerate().skip(skipped) {
                if used.contains(&candidate.entity)
                    || taken
                        .as_ref()
                        .is_some_and(|taken| candidate.entity == source || taken.contains(&candidate.entity))
                {
                    continue;
                }
                match if is_plain {
                    Verdict::Fits(Vec::new())
                } else {
                    self.judge(link, candidate, &assignment, &filters, taken.is_some())
                } {
                    Verdict::Fits(allocation) if open.candidates.is_empty() => {
                        self.commit(link, candidate, allocation);
                        let stands_for_many = self.instance(candidate.entity).is_some_and(|node| node.index.is_none());
                        taken
                            .iter_mut()
                            .filter(|_| !stands_for_many)
                            .for_each(|taken| _ = taken.insert(candidate.entity));
                        (is_connected, start) = (
                            true,
                            if filters.is_empty() && !stands_for_many || taken.is_none() { at + 1 } else { start },
                        );
                        break;
                    }
                    Verdict::Fits(_) => open.candidates.push(candidate),
                    Verdict::Open(mutable) => {
                        (open.mutable, _) = (open.mutable.or(mutable), open.candidates.push(candidate))
                    }
                    Verdict::Refused(refusal) => {
                        if let (Refusal::Full(_), Some(front)) = (&refusal, &front) {
                            let full = self.pools.exhausted.entry(front.clone()).or_default();
                            *full += usize::from(*full == at);
                        }
                        refusals.extend((refusals.len() < SHOWN_REFUSALS).then_some((candidate, refusal)));
                    }
                }
            }
            if !is_connected {
                if open.candidates.is_empty() {
                    for &candidate in pool
                        .iter()
                        .filter(|candidate| candidate.entity != source)
                        .take(if refusals.is_empty() && !is_plain { SHOWN_REFUSALS } else { 0 })
                    {
                        if let Verdict::Refused(refusal) = self.judge(link, candidate, &assignment, &filters, true) {
                            refusals.push((candidate, refusal));
                        }
                    }
                    self.report_no_target(link, &assignment, &refusals, run.len());
                }
                self.leave_open(link, &assignment, &filters, open);
            }
        }
    }

    fn choose_by_index(
        &mut self,
        link: EntityId,
        assignment: &Assignment<'a>,
        mut nodes: impl ExactSizeIterator<Item = EntityId>,
        part: Part,
        filters: &[Node<'a>],
    ) {
        let Target::Template { template, name, index } = assignment.target else { return };
        let (count, is_open) = (nodes.len(), self.templates[template as usize].has_open_count);
        let typed = index.map(|index| self.check_as(index, TypeId::INTEGER, Context::new(&link.into())));
        let is_stand_in = self.instance(self.link(link).source).is_some_and(|source| source.index.is_none())
            || !self.link(link).has_known_index;
        let chosen = match (typed.as_ref().and_then(Typed::constant).and_then(Value::as_i64), index) {
            _ if typed.as_ref().is_some_and(|typed| typed.traits.is_invalid) => return,
            (Some(position), Some(index)) if !is_open => {
                usize::try_from(position).ok().and_then(|position| nodes.nth(position)).or_else(|| {
                    let diagnostic = at(
                        Code::UnfitTarget,
                        index,
                        format!(
                            "`{}` has {}, so none has the index {position}",
                            name.text(),
                            counted(count as u64, "instance")
                        ),
                    );
                    (!assignment.is_optional).then(|| self.report.add(diagnostic)).and(None)
                })
            }
            (None, Some(index)) if self.goal == super::Goal::Compile && !is_stand_in => {
                self.report.add(
                    at(Code::OpenCount, index, "the graph cannot be built until this index is known")
                        .help("give values to the inputs that it depends on"),
                );
                None
            }
            _ => nodes.next(),
        };
        let Some(candidate) = chosen.map(|entity| Place { entity, part }) else {
            return self.leave_open(link, assignment, filters, Open::default());
        };
        match self.judge(link, candidate, assignment, filters, false) {
            Verdict::Fits(allocation) if !is_open => self.commit(link, candidate, allocation),
            Verdict::Refused(refusal) if !is_open && !is_stand_in => {
                self.report_no_target(link, assignment, &[(candidate, refusal)], 1);
                self.leave_open(link, assignment, filters, Open::default());
            }
            Verdict::Open(mutable) => self.leave_open(
                link,
                assignment,
                filters,
                Open { mutable, candidates: vec![candidate], ..Open::default() },
            ),
            _ => self.connect(link, candidate),
        }
    }

    /// The capabilities of a named template that fit, with an error if none does.
    fn named_parts(
        &mut self,
        source: EntityId,
        assignment: &Assignment<'a>,
        template: u32,
        name: Node<'a>,
    ) -> Option<Vec<Part>> {
        let target = &self.templates[template as usize];
        let definition = self.entities[source].layout.requirements.at(assignment.requirement as usize).1;
        // Real Simple Profile files go by the capability alone where a normative type also names a node type.
        let is_other_type = |(wanted, at): &(TypeId, Node<'a>)| {
            target.layout.type_id.is_some_and(|id| !self.model.may_be(id, *wanted))
                && at.is_simple_profile()
                && self.model.scopes.is_builtin(*at)
        };
        if let Some((wanted, _)) = definition.node.filter(is_other_type)
            && let Ok(parts) =
                self.fitting_parts(source, &Assignment { node_type: None, ..assignment.clone() }, &target.layout)
        {
            let message = format!(
                "`{}` needs a `{}`, and `{}` is not one",
                assignment.key.text(),
                self.model[wanted].name,
                name.text()
            );
            self.report.add(
                at(Code::NonstandardTarget, name, message).note("it has the capability, so the relationship is made"),
            );
            return Some(parts);
        }
        // They also pass over the list of capability types that a normative relationship type has.
        if assignment
            .layout
            .valid_capabilities
            .as_ref()
            .is_some_and(|list| list.at.is_simple_profile() && self.model.scopes.is_builtin(list.at))
            && self.fitting_parts(source, assignment, &target.layout).is_err()
        {
            let layout = Arc::new(Layout { valid_capabilities: None, ..Layout::clone(&assignment.layout) });
            if let Ok(parts) = self.fitting_parts(source, &Assignment { layout, ..assignment.clone() }, &target.layout)
            {
                let message = format!(
                    "{} does not target the capability that `{}` asks for",
                    self.model.title(&assignment.layout),
                    assignment.key.text()
                );
                self.report.add(
                    at(Code::NonstandardTarget, name, message)
                        .note("the target has the capability, so the relationship is made"),
                );
                return Some(parts);
            }
        }
        self.fitting_parts(source, assignment, &target.layout)
            .map_err(|(why, place)| {
                let diagnostic = at(
                    Code::UnfitTarget,
                    name,
                    format!("`{}` cannot fulfil `{}`: {why}", name.text(), assignment.key.text()),
                );
                let place = place.filter(|place| !self.model.scopes.is_builtin(*place));
                place
                    .into_iter()
                    .fold(diagnostic, |diagnostic, place| diagnostic.related(place.span(), "because of this"))
                    .related(target.key.span(), format!("`{}` is declared here", name.text()))
            })
            .map_err(|diagnostic| self.report.add(diagnostic))
            .ok()
    }

    /// The capabilities of a node type that can fulfil an assignment, best first; or else why none can, and the place that says so.
    fn fitting_parts(
        &self,
        source: EntityId,
        assignment: &Assignment<'a>,
        target: &Layout<'a>,
    ) -> Result<Vec<Part>, (String, Option<Node<'a>>)> {
        let (model, from, relationship) = (self.model, &self.entities[source].layout, &assignment.layout);
        let definition = from.requirements.at(assignment.requirement as usize).1;
        let name_of = |id: TypeId| model[id].name;
        let allow =
            |restriction: &Option<Restriction<'a>>, id: Option<TypeId>, who: &dyn Fn() -> String| match restriction
                .as_ref()
                .filter(|restriction| !model.allows(restriction, id))
            {
                Some(restriction) => Err((
                    format!(
                        "{} {}, and not `{}`",
                        who(),
                        listed(restriction.types.iter().map(|id| name_of(*id))),
                        id.map_or("", name_of)
                    ),
                    Some(restriction.at),
                )),
                None => Ok(()),
            };
        if let Some((id, wanted)) =
            target.type_id.zip(assignment.node_type).filter(|(id, wanted)| !model.may_be(*id, *wanted))
        {
            return Err((
                format!("it is a `{}`, and the requirement needs a `{}`", name_of(id), name_of(wanted)),
                definition.node.map(|(_, at)| at),
            ));
        }
        allow(&relationship.valid_targets, target.type_id, &|| format!("{} targets only", model.title(relationship)))?;
        allow(&relationship.valid_sources, from.type_id, &|| format!("{} comes only from", model.title(relationship)))?;
        let is_wanted = |wanted: Wanted<'a>, name: &str, capability: &Layout<'a>| match wanted {
            Wanted::Any => true,
            Wanted::Type(id, _) => capability.type_id.is_none_or(|own| model.may_be(own, id)),
            Wanted::Name(wanted) => wanted.text() == name,
        };
        // In Simple Profile, the capability of an assignment replaces that of the definition.
        let defined = if assignment.key.is_simple_profile() { assignment.capability } else { definition.capability };
        let (mut fitting, mut refusal) = (Vec::new(), None);
        for ((name, capability), position) in target
            .capabilities
            .iter()
            .zip(0..)
            .filter(|((name, own), _)| is_wanted(assignment.capability, name, own) && is_wanted(defined, name, own))
        {
            let by_node = relationship
                .valid_capabilities
                .as_ref()
                .is_some_and(|restriction| model.allows(restriction, target.type_id));
            let checks =
                allow(&capability.valid_sources, from.type_id, &|| format!("its capability `{name}` takes only"))
                    .and_then(|()| {
                        allow(&capability.valid_relationships, relationship.type_id, &|| {
                            format!("its capability `{name}` takes only")
                        })
                    })
                    .and_then(|()| {
                        allow(&relationship.valid_capabilities, capability.type_id.filter(|_| !by_node), &|| {
                            format!("{} targets only", model.title(relationship))
                        })
                    });
            match checks {
                Ok(()) => fitting.push(position),
                Err(why) => refusal = refusal.or(Some(why)),
            }
        }
        let exact = if let Wanted::Type(id, _) = assignment.capability { Some(id) } else { None };
        fitting.sort_by_key(|position| {
            let (name, capability) = target.capabilities.at(*position as usize);
            (name != assignment.key.text(), capability.type_id != exact, name)
        });
        let lacking = if target.capabilities.iter().any(|(name, own)| is_wanted(assignment.capability, name, own)) {
            defined
        } else {
            assignment.capability
        };
        match lacking {
            _ if !fitting.is_empty() => Ok(fitting.into_iter().map(Part::Capability).collect()),
            _ if target.is_incomplete => Ok(vec![Part::Own]),
            Wanted::Any => Ok(vec![Part::Own]),
            Wanted::Type(id, at) => {
                Err(refusal.unwrap_or_else(|| (format!("it has no capability of type `{}`", name_of(id)), Some(at))))
            }
            Wanted::Name(name) => {
                Err(refusal.unwrap_or_else(|| (format!("it has no capability `{}`", name.text()), Some(name))))
            }
        }
    }

    fn named_pool(&mut self, template: u32, parts: &[Part], nodes: impl Iterator<Item = EntityId>) -> Pool {
        let key = (None, None, None, template, None, Text::default(), format!("{parts:?}").into());
        self.pools
            .by_need
            .entry(key)
            .or_insert_with(|| nodes.flat_map(|entity| parts.iter().map(move |&part| Place { entity, part })).collect())
            .clone()
    }

    fn templates_by_type(&mut self) -> &[(TypeId, Vec<u32>)] {
        self.pools.by_type.get_or_insert_with(|| {
            let mut by_type: std::collections::BTreeMap<TypeId, Vec<u32>> = Default::default();
            for (template, position) in self.templates.iter().zip(0..) {
                template.layout.type_id.into_iter().for_each(|id| by_type.entry(id).or_default().push(position));
            }
            by_type.into_iter().collect()
        })
    }

    /// Every capability of the service that fits an assignment, filters and allocations aside.
    fn pool(&mut self, source: EntityId, assignment: &Assignment<'a>) -> Pool {
        let (capability_type, capability_name) = match assignment.capability {
            Wanted::Any => (None, ""),
            Wanted::Type(id, _) => (Some(id), ""),
            Wanted::Name(name) => (None, name.text()),
        };
        let need = (
            self.entities[source].layout.type_id,
            assignment.node_type,
            assignment.layout.type_id,
            u32::MAX,
            capability_type,
            capability_name.into(),
            assignment.key.text().into(),
        );
        if let Some(pool) = self.pools.by_need.get(&need) {
            return pool.clone();
        }
        let types: Vec<TypeId> = self.templates_by_type().iter().map(|(id, _)| *id).collect();
        let fitting = |id: TypeId| {
            self.fitting_parts(source, assignment, &self.model[id].layout)
                .unwrap_or_default()
                .into_iter()
                .map(move |part| (id, part))
        };
        let places: Vec<(TypeId, Part)> = types
            .into_iter()
            .filter(|id| assignment.node_type.is_none_or(|wanted| self.model.may_be(*id, wanted)))
            .flat_map(fitting)
            .collect();
        let pool = self.pools.by_places.get(&places).cloned().unwrap_or_else(|| {
            let parts_of = |id| {
                &places[places.partition_point(|(other, _)| *other < id)
                    ..places.partition_point(|(other, _)| *other <= id)]
            };
            let templates = self
                .templates_by_type()
                .iter()
                .filter(|(id, _)| !parts_of(*id).is_empty())
                .flat_map(|(_, templates)| templates.iter().copied())
                .collect();
            let nodes = self
                .instances_by_name(templates)
                .into_iter()
                .filter_map(|entity| Some((entity, self.entities[entity].layout.type_id?)));
            nodes.flat_map(|(entity, id)| parts_of(id).iter().map(move |&(_, part)| Place { entity, part })).collect()
        });
        self.pools.by_places.insert(places, pool.clone());
        self.pools.by_need.insert(need, pool.clone());
        pool
    }

    /// The candidates that a filter can hold for, if it asks for one value of one property.
    fn matching(&mut self, pool: &Pool, filter: &Expr) -> Option<Vec<Place>> {
        let Expr::Call(call) = filter else { return None };
        let (reference, value) = match (call.call, call.args.as_slice()) {
            (Builtin::And, parts) => return parts.iter().find_map(|part| self.matching(pool, part)),
            (
                Builtin::Equal,
                [Expr::Ref(reference), Expr::Literal(value)] | [Expr::Literal(value), Expr::Ref(reference)],
            ) if call.operand.is_none() => (reference, value),
            _ => return None,
        };
        let mut key = (Arc::as_ptr(pool).addr(), Ref::clone(reference));
        key.1.requirement.take()?;
        if !self.pools.by_value.contains_key(&key) {
            let index = self.index_by_value(pool, &key.1);
            self.pools.by_value.insert(key.clone(), index);
        }
        Some(self.pools.by_value[&key].as_ref()?.get(value).cloned().unwrap_or_default())
    }

    fn index_by_value(&mut self, pool: &[Place], reference: &Ref) -> Option<FxHashMap<Value, Vec<Place>>> {
        let name =
            reference.property.as_ref().or(reference.attribute.as_ref()).filter(|_| reference.interface.is_none())?;
        let mut index: FxHashMap<Value, Vec<Place>> = FxHashMap::default();
        for &candidate in pool {
            let part = match (reference.via.as_slice(), &reference.capability) {
                ([Step::TargetCapability], None) => candidate.part,
                ([Step::Target], None) => Part::Own,
                ([Step::Target], Some(name)) => {
                    Part::Capability(self.entities[candidate.entity].layout.capabilities.position(name)? as u32)
                }
                _ => return None,
            };
            let place = Place { entity: candidate.entity, part };
            let layout = self.layout_of(place);
            let id = SlotId {
                place,
                is_attribute: false,
                position: layout.properties.position(name).filter(|_| layout.attributes.get(name).is_none())? as u32,
            };
            // A value that is computed may need this very requirement, so only what is written out is indexed.
            let definition = self.definition_of(id);
            let is_plain = matches!(self.base_of(&definition.schema), Base::String | Base::Integer | Base::Boolean)
                && definition.mutability.is_none_or(|(declared, _)| declared != scarpia_ir::Mutability::Mutable);
            if !is_plain || self.is_selected(place.entity) || self.reads_graph(id) {
                return None;
            }
            let value = self.slot(id).map_or(Some(Value::Null), |at| self.values[at as usize].constant().cloned())?;
            index.entry(value).or_default().push(candidate);
        }
        Some(index)
    }

    /// All filters as one condition, on the relationship as it stands: with a candidate as its target, or with none.
    fn filter(&mut self, link: EntityId, filters: &[Node<'a>], is_probe: bool) -> Typed<'a> {
        let (this, mut traits) = (Cursor::from(link), Traits::default());
        let checked = filters
            .iter()
            .map(|filter| self.check_as(*filter, TypeId::BOOLEAN, Context { is_probe, ..Context::new(&this) }));
        let mut parts = checked.inspect(|part| traits.join(part.traits)).map(|part| part.expr).collect();
        let expr = scarpia_ir::internal::fold_call(Builtin::And, None, &mut parts).unwrap_or_default();
        Typed { expr, schema: self.model.plain(TypeId::BOOLEAN).clone(), traits }
    }

    /// What the relationship takes of each property of its target's capability.
    fn allocation(&mut self, link: EntityId, assignment: &Assignment<'a>, is_probe: bool) -> Vec<(Text, Typed<'a>)> {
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
            (key.text().into(), typed)
        });
        entries.collect()
    }

    /// Tries a candidate as the target. Errors are findings when it is named, and mere refusals when it is not.
    fn judge(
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

    fn allocated_with(&self, capability: Place, name: &Text, demand: &Value) -> Value {
        let before = self.pools.allocated.get(&(capability, name.clone()));
        before.map_or(demand.clone(), |before| {
            apply(Builtin::Sum, None, &[before.clone(), demand.clone()]).unwrap_or_default()
        })
    }

    fn commit(&mut self, link: EntityId, target: Place, allocation: Vec<(Text, Value)>) {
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

    fn leave_open(&mut self, link: EntityId, assignment: &Assignment<'a>, filters: &[Node<'a>], mut open: Open) {
        // One named target is the target, whatever a filter on run-time inputs will say of it.
        if let ([only], None, Target::Template { .. }) = (&open.candidates[..], open.mutable, assignment.target) {
            return self.connect(link, *only);
        }
        let filter = (!filters.is_empty()).then(|| self.filter(link, filters, !open.candidates.is_empty()));
        open.mutable = open
            .mutable
            .or(filter.as_ref().and_then(|filter| filter.traits.mutable).filter(|_| open.candidates.is_empty()));
        open.filter = filter.map(|filter| filter.expr);
        open.allocation =
            self.allocation(link, assignment, false).into_iter().map(|(name, typed)| (name, typed.expr)).collect();
        open.reason = match (open.mutable, open.candidates.is_empty()) {
            (Some(_), _) => OpenReason::Mutable,
            (None, false) => OpenReason::RunTime,
            (None, true) => OpenReason::External,
        };
        self.count_relationships(open.candidates.len(), self.link(link).assignment);
        self.link_mut(link).open = Some(Box::new(open));
    }

    /// A named target that does not fit is an error. With none named, the target may be outside the service.
    #[cold]
    fn report_no_target(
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
                Refusal::Filter(None) => "the node filter is false for it".to_owned(),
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
