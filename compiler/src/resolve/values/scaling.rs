//! Templates whose count follows run time: takes a `count` with its `count_range`, and makes every instance up to
//! the upper bound.
//!
//! Invariant: whatever is read from an instance that may not exist is guarded by the count, and so is mutable with it.

use std::ops::Range;

use scarpia_grammar::keynames::Key;
use scarpia_grammar::yaml::Node;
use scarpia_grammar::{Code, Diagnostic, Dialect};
use scarpia_ir::{Builtin, Expr, Step};

use super::Evaluator;
use super::context::Context;
use super::demand::Demand;
use super::mutability::Cause;
use crate::declare::TypeId;
use crate::report::at;
use crate::resolve::instances::{Cursor, EntityId, Instances, Scaling, Typed};

#[derive(Clone, Copy)]
pub(super) struct CountRange<'a> {
    fewest: u32,
    /// `None` for `UNBOUNDED`.
    pub most: Option<u32>,
    at: Node<'a>,
}

pub(super) enum Counted {
    /// `None` if the count is faulty, or open in a check.
    Fixed(Option<usize>),
    /// The instances have been made.
    Scaled(Range<u32>),
}

impl<'a> Evaluator<'a> {
    /// Simple Profile's `occurrences` has the same key, and only bounds a count that is known.
    pub(super) fn count_range(&self, template: u32) -> Option<CountRange<'a>> {
        let range = self.graph.templates[template as usize].bodies.field(Key::CountRange)?;
        let [low, high] = range.items().exactly().filter(|_| range.dialect() >= Some(Dialect::Scarpia1_1))?;
        let bound = |node: Node<'a>| node.as_integer().map(|bound| bound.clamp(0, u32::MAX.into()) as u32);
        Some(CountRange { fewest: bound(low)?, most: bound(high), at: range })
    }

    pub(super) fn count_within(&mut self, template: u32, written: Node<'a>, range: CountRange<'a>) -> Counted {
        let this = self.self_of_count(template, written);
        let cx = Context::new(&this);
        let typed = self.on_demand(Demand::Count(template), |own| own.check_as(written, TypeId::INTEGER, cx));
        let mut typed = typed.unwrap_or_else(|| self.invalid());
        let is_open = typed.constant().is_none() && !typed.traits.is_invalid;
        if let Some(problem) = is_open.then(|| self.obstacle_to_scaling(written, &typed, &this, range)).flatten() {
            typed = self.fault(cx, problem);
        }
        let instances = match self.graph.templates[template as usize].instances.clone() {
            Instances::Made(instances) => instances,
            _ if typed.traits.is_invalid => return Counted::Fixed(None),
            _ if !is_open => return Counted::Fixed(Some(self.held_within(written, &typed, range))),
            _ if range.most.is_none() => return Counted::Fixed(self.known_count(written, &typed, cx)),
            _ => self.make_scaled_instances(template, range),
        };
        self.graph.templates[template as usize].scaling = Some(Scaling { fewest: range.fewest, count: Some(typed) });
        Counted::Scaled(instances)
    }

    fn obstacle_to_scaling(
        &self,
        written: Node<'a>,
        count: &Typed<'a>,
        this: &Cursor<'a>,
        range: CountRange<'a>,
    ) -> Option<Diagnostic> {
        let is_own = |id| matches!(this, Cursor::Place(place) if self.graph.referenced.get(id) == Some(&place.entity));
        let reads_self =
            count.expr.refs().iter().any(|read| read.entity.as_ref().map_or(read.requirement.is_none(), is_own));
        if reads_self && matches!(this, Cursor::Place(_)) {
            let message = "a count that changes belongs to no one instance, so it cannot read their state";
            return Some(
                at(Code::InvalidPath, written, message).help("keep the number in an attribute of another node"),
            );
        }
        if count.traits.is_sensitive {
            return Some(at(Code::TypeMismatch, written, "a count cannot be a secret, since every plan shows it"));
        }
        (range.most.is_none() && count.traits.mutable.is_some()).then(|| {
            at(Code::CountOutOfRange, range.at, "a count that follows mutable data needs an upper bound")
                .related(written.span(), "the count is here")
                .note("the IR lists every instance that may exist")
        })
    }

    /// A count that is known. An unset one is the lower bound.
    fn held_within(&mut self, written: Node<'a>, count: &Typed<'a>, range: CountRange<'a>) -> usize {
        let Some(wanted) = count.constant().and_then(|count| count.as_i64()) else { return range.fewest as usize };
        let held = wanted.min(range.most.unwrap_or(u32::MAX).into()).max(range.fewest.into());
        if held != wanted {
            let message = format!("this is {wanted}, and `count_range` holds the count at {held}");
            let diagnostic = at(Code::CountOutOfRange, written, message).related(range.at.span(), "the range is here");
            self.report.add(diagnostic.tolerated(Code::CountOutOfRange));
        }
        held as usize
    }

    pub(super) fn make_scaled_instances(&mut self, template: u32, range: CountRange<'a>) -> Range<u32> {
        self.graph.templates[template as usize].scaling = Some(Scaling { fewest: range.fewest, count: None });
        self.add_instances(template, range.most.map(|most| most as usize))
    }

    /// The condition under which an entity exists. `None` if it surely does whenever `SELF` does.
    pub(super) fn existence(&mut self, cursor: &Cursor<'a>, read: Node<'a>, cx: Context<'_, 'a>) -> Option<Typed<'a>> {
        let Cursor::Place(place) = cursor else { return None };
        if !self.graph.comes_and_goes(place.entity) {
            return None;
        }
        self.context_uses += 1;
        let node = self.graph.node_of(place.entity);
        if self.exists_with_self(node, cx) {
            return None;
        }
        let instance = self.graph.instance(node)?;
        let scaling = self.graph.scaling_of(node)?;
        let Some((count, expr)) = scaling.count.as_ref().zip(scaling.exists(instance.index?)) else {
            return Some(self.count_feeds_itself(instance.template, read));
        };
        let mut traits = count.traits;
        traits.mutable = traits.mutable.and_then(|reason| self.reason(read, Cause::Count(reason)));
        Some(Typed { expr, schema: self.model.plain(TypeId::BOOLEAN).clone(), traits })
    }

    fn exists_with_self(&self, node: EntityId, cx: Context<'_, 'a>) -> bool {
        // A comprehension has guarded the entity that it binds.
        if cx.bound_entities().any(|bound| self.graph.node_of(bound) == node) {
            return true;
        }
        let Cursor::Place(this) = cx.this else { return false };
        // A filter is only asked about a candidate that exists.
        if self.graph.as_link(this.entity).and_then(|link| link.target).is_some_and(|target| target.entity == node) {
            return true;
        }
        // Instances come and go at the highest index, so those below `SELF` exist too.
        let both = self.graph.instance(self.graph.node_of(this.entity)).zip(self.graph.instance(node));
        both.is_some_and(|(own, other)| own.template == other.template && own.index >= other.index)
    }

    #[cold]
    fn count_feeds_itself(&mut self, template: u32, read: Node<'a>) -> Typed<'a> {
        let own = &self.graph.templates[template as usize];
        let message = format!("the count of `{}` feeds itself, with no event between", own.key.text());
        let diagnostic = at(Code::EventCycle, own.count.unwrap_or(own.key), message)
            .related(read.span(), "this reads the instances that the count makes")
            .help("keep the number in an attribute, and set that in a handler with a timer such as `every: 1 m`");
        self.report.add(diagnostic.error_if(true));
        self.invalid()
    }

    /// Why a node may stop being the target of a requirement, if its template's instances come and go.
    pub fn reason_to_rematch(&mut self, node: EntityId) -> Option<u32> {
        let scaling = self.graph.scaling_of(node)?;
        let reason = scaling.count.as_ref().and_then(|count| count.traits.mutable);
        let written = self.graph.bodies_of(node).field(Key::Count)?;
        reason.or_else(|| self.reason(written, Cause::Declared(written)))
    }

    /// The condition under which the open requirement that a cursor is at, or comes through, has a target.
    pub(super) fn fulfilment(&mut self, cursor: &Cursor<'a>) -> Option<Typed<'a>> {
        let mut route = match cursor {
            Cursor::Sketch(sketch) => sketch.route.clone(),
            Cursor::Place(place) if self.graph.as_link(place.entity).is_some_and(|link| link.target.is_none()) => {
                self.graph.route_to(cursor)
            }
            _ => return None,
        };
        let link = *self.graph.referenced.get(route.requirement.as_ref()?)?;
        route.via = vec![Step::Target];
        route.capability = None;
        route.interface = None;
        let is_unset = Expr::call(Builtin::Equal, None, vec![Expr::Ref(route.into()), Expr::default()]);
        let expr = Expr::call(Builtin::Not, None, vec![is_unset]);
        let mut typed = Typed::new(expr, self.model.plain(TypeId::BOOLEAN));
        typed.traits.mutable = self.graph.link(link).open.as_ref().and_then(|open| open.mutable);
        Some(typed)
    }
}
