//! Passes over the candidates that a filter or an allocation is sure to refuse, so that choosing stays linear.
//!
//! Invariant: it never changes which candidate is chosen, since each one that it leaves is still judged.

use super::Matcher;
use super::pools::Pool;
use crate::declare::Base;
use crate::resolve::instances::EntityId;
use crate::resolve::instances::Part;
use crate::resolve::instances::Place;
use crate::resolve::instances::SlotId;
use rustc_hash::FxHashMap;
use scarpia_ir::Builtin;
use scarpia_ir::Call;
use scarpia_ir::Expr;
use scarpia_ir::Mutability;
use scarpia_ir::Ref;
use scarpia_ir::Step;
use scarpia_ir::Text;
use scarpia_ir::Value;
use scarpia_ir::internal::apply;
use std::ops::Range;
use std::sync::Arc;

#[derive(Default)]
pub struct Shortlists {
    /// Which candidates have each value.
    by_value: FxHashMap<Column, Option<FxHashMap<Value, Pool>>>,
    /// The candidates whose value is the highest so far (`true`) or the lowest, with their positions.
    records: FxHashMap<(Column, bool), Option<Records>>,
    /// A candidate that has refused a request will again, unless a relationship moves away from it.
    pub refused: FxHashMap<Request, Refused>,
}

/// The candidates at the front of a pool that need not be tried.
#[derive(Default)]
pub struct Refused {
    pub end: usize,
    /// Those among them that were never asked, such as the node that was asking.
    exceptions: Vec<usize>,
}

impl Refused {
    pub fn before(end: usize) -> Self {
        Self { end, exceptions: Vec::new() }
    }

    /// The positions that are left in a range, in order.
    pub fn others(&self, range: Range<usize>) -> impl Iterator<Item = usize> + use<> {
        let exceptions: Vec<usize> = self.exceptions.iter().copied().filter(|at| range.contains(at)).collect();
        exceptions.into_iter().chain(self.end.max(range.start)..range.end)
    }

    pub fn add(&mut self, position: usize) {
        self.end += usize::from(position == self.end);
        self.exceptions.retain(|other| *other != position);
    }

    pub fn pass_over(&mut self, position: usize) {
        if position == self.end {
            self.exceptions.push(position);
            self.end += 1;
        }
    }
}

/// The address of a pool, and a property of its candidates. An index is `None` if some value is not known.
type Column = (usize, Ref);

type Records = Vec<(usize, Value)>;

/// The address of a pool, a filter with nothing left of who asks, and an allocation.
pub type Request = (usize, Vec<Token>, Vec<(Text, Value)>);

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Token {
    Literal(Value),
    Ref(Ref),
    Call(Builtin, usize),
}

/// What a reference reads of the target of the open requirement with that id, if that is what it reads.
fn of_target(reference: &Ref, requirement: &str) -> Option<Ref> {
    let mut own = reference.clone();
    (own.requirement.take()? == requirement).then_some(own)
}

/// The parts that must all hold, if they compare a reference with a value, and whether the reference comes first.
fn comparisons(filter: &Expr) -> Vec<(&Call, &Ref, &Value, bool)> {
    let Expr::Call(call) = filter else { return Vec::new() };
    match call.args.as_slice() {
        parts if call.call == Builtin::And => parts.iter().flat_map(comparisons).collect(),
        [Expr::Ref(reference), Expr::Literal(value)] => vec![(call, reference, value, true)],
        [Expr::Literal(value), Expr::Ref(reference)] => vec![(call, reference, value, false)],
        _ => Vec::new(),
    }
}

impl Matcher<'_, '_> {
    /// The candidates that a filter can hold for, if it asks for one value of one property.
    pub(super) fn matching(&mut self, pool: &Pool, link: EntityId, filter: &Expr) -> Option<Pool> {
        let id = self.graph().id_of(link);
        let tests = comparisons(filter).into_iter();
        tests.filter(|(call, ..)| call.call == Builtin::Equal && call.operand.is_none()).find_map(
            |(_, read, value, _)| {
                let column = (Arc::as_ptr(pool).addr(), of_target(read, &id)?);
                if !self.evaluator.matching.shortlists.by_value.contains_key(&column) {
                    let values = self.column(pool, &column.1, &[Base::String, Base::Integer, Base::Boolean]);
                    let index = values.map(|values| {
                        let mut index: FxHashMap<Value, Vec<Place>> = FxHashMap::default();
                        pool.iter().zip(values).for_each(|(place, value)| index.entry(value).or_default().push(*place));
                        index.into_iter().map(|(value, places)| (value, places.into())).collect()
                    });
                    self.evaluator.matching.shortlists.by_value.insert(column.clone(), index);
                }
                Some(
                    self.evaluator.matching.shortlists.by_value[&column]
                        .as_ref()?
                        .get(value)
                        .cloned()
                        .unwrap_or_default(),
                )
            },
        )
    }

    /// How many candidates at the front of a pool are on the wrong side of a bound that the filter sets.
    pub(super) fn out_of_bounds(&mut self, pool: &Pool, link: EntityId, filter: &Expr) -> usize {
        let id = self.graph().id_of(link);
        let fronts = comparisons(filter).into_iter().filter_map(|(call, read, bound, reads_first)| {
            let wants_high = match call.call {
                Builtin::GreaterThan | Builtin::GreaterOrEqual => reads_first,
                Builtin::LessThan | Builtin::LessOrEqual => !reads_first,
                _ => return None,
            };
            let key = ((Arc::as_ptr(pool).addr(), of_target(read, &id)?), wants_high);
            if !self.evaluator.matching.shortlists.records.contains_key(&key) {
                let values = self.column(pool, &key.0.1, &[Base::Integer, Base::Float, Base::Scalar]);
                self.evaluator
                    .matching
                    .shortlists
                    .records
                    .insert(key.clone(), values.and_then(|values| records(values, wants_high)));
            }
            // The first candidate within a bound beats all those before it, so it is a record.
            let records = self.evaluator.matching.shortlists.records[&key].as_ref()?;
            let is_refused = |(_, value): &(usize, Value)| {
                let args = if reads_first { [value.clone(), bound.clone()] } else { [bound.clone(), value.clone()] };
                apply(call.call, call.operand, &args) == Ok(false.into())
            };
            Some(records.get(records.partition_point(is_refused)).map_or(pool.len(), |(position, _)| *position))
        });
        fronts.max().unwrap_or(0)
    }

    /// What tells this request from others to the same pool. `None` if the filter reads more than the candidate.
    pub(super) fn request(
        &self,
        pool: &Pool,
        link: EntityId,
        filter: &Expr,
        demand: Vec<(Text, Value)>,
    ) -> Option<Request> {
        let (id, mut tokens) = (self.graph().id_of(link), Vec::new());
        filter.walk(&mut |part| {
            tokens.push(match part {
                Expr::Literal(value) => Some(Token::Literal(value.clone())),
                Expr::Ref(reference) => of_target(reference, &id).map(Token::Ref),
                Expr::Call(call) => Some(Token::Call(call.call, call.args.len())),
                _ => None,
            })
        });
        Some((Arc::as_ptr(pool).addr(), tokens.into_iter().collect::<Option<_>>()?, demand))
    }

    /// The value that each candidate has for a property of one of those types, if all are known and cannot change.
    fn column(&mut self, pool: &[Place], reference: &Ref, bases: &[Base]) -> Option<Vec<Value>> {
        let name =
            reference.property.as_ref().or(reference.attribute.as_ref()).filter(|_| reference.interface.is_none())?;
        let value_of = |candidate: &Place| {
            let part = match (reference.via.as_slice(), &reference.capability) {
                ([Step::TargetCapability], None) => candidate.part,
                ([Step::Target], None) => Part::Own,
                ([Step::Target], Some(name)) => {
                    Part::Capability(self.graph().entities[candidate.entity].layout.capabilities.position(name)? as u32)
                }
                _ => return None,
            };
            let place = Place { entity: candidate.entity, part };
            let layout = self.graph().layout_of(place);
            let position = layout.properties.position(name).filter(|_| layout.attributes.get(name).is_none())?;
            let id = SlotId { place, is_attribute: false, position: position as u32 };
            let definition = self.graph().definition_of(id);
            let is_plain = bases.contains(&self.model.base_of(&definition.schema))
                && definition.mutability.is_none_or(|(declared, _)| declared != Mutability::Mutable);
            let name = definition.key.text();
            if reference.attribute.is_some() && self.evaluator.is_mapped(place, name) {
                return None;
            }
            // A value that is computed may need this very requirement, so only what is written out is indexed.
            if !is_plain || self.graph().is_selected(place.entity) || self.graph().reads_graph(id) {
                return None;
            }
            self.evaluator.slot(id).map_or(Some(Value::Null), |at| self.graph().values[at as usize].constant().cloned())
        };
        pool.iter().map(value_of).collect()
    }
}

/// The values that beat all before them, with their positions. `None` if two cannot be compared.
fn records(values: Vec<Value>, wants_high: bool) -> Option<Records> {
    let beats = if wants_high { Builtin::GreaterThan } else { Builtin::LessThan };
    let mut records = Records::new();
    // An unset value and NaN are within no bound.
    let is_ordered = |value: &Value| !value.is_null() && !value.as_f64().is_some_and(f64::is_nan);
    for (position, value) in values.into_iter().enumerate().filter(|(_, value)| is_ordered(value)) {
        let is_record = match records.last() {
            Some((_, best)) => {
                apply(beats, Some(scarpia_ir::Operand::Float), &[value.clone(), best.clone()]).ok()?.as_bool()?
            }
            None => true,
        };
        records.extend(is_record.then_some((position, value)));
    }
    Some(records)
}
