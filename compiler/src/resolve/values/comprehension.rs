//! Checks comprehensions, and paths that give the ids of nodes.
//!
//! One over a list value becomes the call `for`. One over instances or targets is unrolled into `keep`, with a condition
//! and a value for each entity, so that every read in the IR names its entity.

use std::sync::Arc;

use scarpia_grammar::yaml::{Call, Node, Nodes};
use scarpia_grammar::{Code, Dialect, Limit, Lowered};
use scarpia_ir::internal::{Class, bytes_up_to, gives_list};
use scarpia_ir::{Builtin, Expr, Value};

use super::Evaluator;
use super::context::Context;
use super::expression_path::STARTS;
use super::walk::Walk;
use crate::declare::{Base, Schema, TypeId};
use crate::report::at;
use crate::resolve::instances::{Cursor, EntityId, TargetPart, Traits, Typed};

/// What one entity of an unrolled comprehension costs, besides its condition and its value.
const STEPS_PER_ENTITY: usize = 4;

const AGGREGATES: [&str; 8] = ["sum", "min", "max", "avg", "any", "all", "sort", "length"];

/// What one comprehension binds.
pub struct Local<'c, 'a> {
    name: &'a str,
    binding: Binding<'a>,
    shared: &'c [Shared<'a>],
    outer: Option<&'c Local<'c, 'a>>,
}

#[derive(Clone)]
pub(super) enum Binding<'a> {
    Value(Typed<'a>),
    Entity(Cursor<'a>),
}

/// An aggregate that is the same for every entity, and so is computed once. Unrolled, it would have quadratic size.
struct Shared<'a> {
    call: Node<'a>,
    /// No author can write this name.
    name: Typed<'a>,
    value: Typed<'a>,
}

/// The parts of `[VALUE for NAME in LIST if CONDITION]`.
#[derive(Clone, Copy)]
struct Parts<'a> {
    whole: Node<'a>,
    name: Node<'a>,
    value: Node<'a>,
    condition: Option<Node<'a>>,
}

impl<'c, 'a> Context<'c, 'a> {
    fn locals(self) -> impl Iterator<Item = &'c Local<'c, 'a>> {
        std::iter::successors(self.local, |local| local.outer)
    }

    pub(super) fn binding_of(self, name: &str) -> Option<&'c Binding<'a>> {
        self.locals().find(|local| local.name == name).map(|local| &local.binding)
    }

    pub(super) fn bound_names(self) -> impl Iterator<Item = &'a str> {
        self.locals().map(|local| local.name)
    }

    pub(super) fn bound_entities(self) -> impl Iterator<Item = EntityId> {
        self.locals().filter_map(|local| match &local.binding {
            Binding::Entity(Cursor::Place(place)) => Some(place.entity),
            _ => None,
        })
    }

    /// What stands for a call that a comprehension around it has computed already.
    pub(super) fn shared_value(self, call: Node<'a>) -> Option<Typed<'a>> {
        let shared = self.locals().flat_map(|local| local.shared).find(|shared| shared.call == call)?;
        Some(item(&shared.name, &shared.value.schema, shared.value.traits))
    }
}

fn item<'a>(name: &Typed<'a>, schema: &Arc<Schema<'a>>, of_list: Traits) -> Typed<'a> {
    let expr = Expr::call(Builtin::Item, None, vec![name.expr.clone()]);
    Typed { expr, schema: schema.clone(), traits: Traits { size: 8, ..of_list } }
}

/// Finds the aggregates of a plain path from `nodes`, which no comprehension can bind.
fn find_aggregates<'a>(node: Node<'a>, found: &mut Vec<Node<'a>>) {
    let Some(call) = node.call() else { return };
    let is_plain = |segment: Node<'a>| segment.call().is_none_or(|call| call.is(Lowered::AllIndexes));
    let is_over_nodes = |path: Call<'a>| {
        path.is(Lowered::Path)
            && path.args.get(0).is_some_and(|head| head.text() == "nodes")
            && path.args.iter().all(is_plain)
    };
    match call.args.exactly() {
        Some([only]) if AGGREGATES.contains(&call.name) && only.call().is_some_and(is_over_nodes) => found.push(node),
        _ => call.args.iter().for_each(|arg| find_aggregates(arg, found)),
    }
}

impl<'a> Evaluator<'a> {
    #[inline(never)]
    pub(super) fn comprehension(
        &mut self,
        call: Call<'a>,
        expected: &Arc<Schema<'a>>,
        cx: Context<'_, 'a>,
    ) -> Typed<'a> {
        let (Some(name), Some(list), Some(value)) = (call.args.get(0), call.args.get(1), call.args.get(2)) else {
            return self.invalid();
        };
        if STARTS.contains(&name.text()) {
            let message = format!("paths already start at `{}`, so a comprehension needs another name", name.text());
            return self.fault(cx, at(Code::InvalidPath, name, message));
        }
        let parts = Parts { whole: call.node, name, value, condition: call.args.get(3) };
        let is_list = self.model.base_of(expected) == Base::List;
        let entry = if is_list { self.model.entry_of(expected) } else { self.model.plain(TypeId::ANY) };
        let Some(path) = list.call().filter(|path| self.starts_at_entity(*path, cx)) else {
            let entries = self.infer(list, cx);
            return self.over_values(parts, list, entries, entry, cx);
        };
        match self.entity_path(path.args, cx.operand()) {
            Some(reached) if reached.rest.is_empty() => self.over_entities(parts, list, reached.walk, entry, cx),
            Some(reached) => {
                let entries = self.read_path(reached, list, cx.operand());
                self.over_values(parts, list, entries, entry, cx)
            }
            None => self.invalid(),
        }
    }

    fn starts_at_entity(&self, path: Call<'a>, cx: Context<'_, 'a>) -> bool {
        let head = path.args.get(0).filter(|_| path.is(Lowered::Path)).map_or("", Node::text);
        matches!(head, "self" | "nodes" | "source" | "target")
            || matches!(cx.binding_of(head), Some(Binding::Entity(_)))
    }

    /// The condition and the value for one entry.
    fn entry_of_comprehension(
        &mut self,
        parts: Parts<'a>,
        local: &Local<'_, 'a>,
        entry: &Arc<Schema<'a>>,
        cx: Context<'_, 'a>,
    ) -> [Typed<'a>; 2] {
        self.observe_variable(parts.name, &local.binding);
        // A list may be empty, and an entity may not exist.
        let cx = Context { local: Some(local), is_untaken: true, ..cx };
        let condition = match parts.condition {
            Some(condition) => self.check_as(condition, TypeId::BOOLEAN, cx.operand()),
            None => Typed::literal(true, self.model.plain(TypeId::BOOLEAN)),
        };
        // A value that is never kept need not meet the validation of the place.
        let is_dropped = condition.constant().is_some_and(|holds| *holds != Value::Bool(true));
        let value = self.check(parts.value, entry, Context { is_operand: cx.is_operand || is_dropped, ..cx });
        [condition, value]
    }

    fn over_values(
        &mut self,
        parts: Parts<'a>,
        list: Node<'a>,
        entries: Typed<'a>,
        entry: &Arc<Schema<'a>>,
        cx: Context<'_, 'a>,
    ) -> Typed<'a> {
        if entries.traits.is_invalid {
            return entries;
        }
        let base = self.model.base_of(&entries.schema);
        if !Class::LIST.admits(base) {
            let message = format!("`for` needs a list, but this is {}", self.model.describe(&entries.schema));
            let diagnostic = at(Code::TypeMismatch, list, message);
            return self.fault(
                cx,
                if base == Base::Map { diagnostic.help("take its `keys` or `values`") } else { diagnostic },
            );
        }
        let name = Typed::literal(parts.name.text(), self.model.plain(TypeId::STRING));
        let binding = Binding::Value(item(&name, self.model.entry_of(&entries.schema), entries.traits));
        let local = Local { name: parts.name.text(), binding, shared: &[], outer: cx.local };
        let [condition, value] = self.entry_of_comprehension(parts, &local, entry, cx);
        let length = entries.constant().and_then(Value::as_list).map_or(1, <[Value]>::len);
        if !self.spend(length, list) {
            return self.invalid();
        }
        let most = value.traits.size.saturating_mul(length.try_into().unwrap_or(u32::MAX));
        let schema = Schema::list_of(value.schema.clone());
        let mut typed = self.apply(Builtin::For, None, [name, entries, condition, value], &schema, parts.whole, cx);
        // One that is left to run time stays as small as it is written, and its value meets the limit there.
        if let Some(result) = typed.constant() {
            let past_the_limit = self.options.limits.get(Limit::ValueSize).saturating_add(1) as u64;
            typed.traits.size = bytes_up_to(result, past_the_limit.min(most.max(typed.traits.size).into())) as u32;
        }
        typed.traits = typed.traits.nested();
        typed
    }

    fn over_entities(
        &mut self,
        parts: Parts<'a>,
        list: Node<'a>,
        walk: Walk<'a>,
        entry: &Arc<Schema<'a>>,
        cx: Context<'_, 'a>,
    ) -> Typed<'a> {
        if !walk.is_list || walk.pick.is_some() {
            let diagnostic = at(Code::TypeMismatch, list, "`for` needs a list, but this is one entity");
            return self.fault(cx, diagnostic.help("write `[*]` for all instances, or for all of a requirement"));
        }
        if !self.can_list(&walk, list, cx) {
            return self.invalid();
        }
        let shared = if walk.at.len() > 1 { self.shared_aggregates(parts, cx) } else { Vec::new() };
        let mut args = Vec::with_capacity(walk.at.len() * 2);
        let mut common: Option<Arc<Schema<'a>>> = None;
        for cursor in &walk.at {
            let binding = Binding::Entity(cursor.clone());
            let local = Local { name: parts.name.text(), binding, shared: &shared, outer: cx.local };
            let [condition, mut value] = self.entry_of_comprehension(parts, &local, entry, cx);
            match &common {
                Some(first) if self.is_assignable(&value.schema, first) => {}
                Some(first) if !self.is_assignable(first, &value.schema) => {
                    value = self.fit(value, first, parts.value, cx.operand());
                }
                _ => common = Some(value.schema.clone()),
            }
            args.extend([self.if_present(cursor, condition, list, cx), value]);
        }
        let schema = Schema::list_of(common.unwrap_or_else(|| entry.clone()));
        let kept = self.keep(&walk, args, &schema, parts.whole, cx);
        shared.into_iter().fold(kept, |body, shared| self.with_shared(shared, body, cx))
    }

    /// Whether the compiler can name each entity of a walk, with an error if not.
    fn can_list(&mut self, walk: &Walk<'a>, path: Node<'a>, cx: Context<'_, 'a>) -> bool {
        let is_endless = |cursor: &Cursor<'a>| matches!(cursor, Cursor::Sketch(sketch) if sketch.route.requirement.is_some() && gives_list(&sketch.route));
        let problem = if walk.at.iter().any(is_endless) {
            "past an open requirement, only run time knows how many relationships there are"
        } else if cx.value.is_some() {
            "a validation cannot go through instances or targets"
        } else {
            return self.spend(walk.at.len() * STEPS_PER_ENTITY, path);
        };
        self.warn(cx, at(Code::InvalidPath, path, problem).help("gather the values in a property, and read that"));
        false
    }

    /// The condition, but false while the entity does not exist or is not linked.
    fn if_present(
        &mut self,
        cursor: &Cursor<'a>,
        condition: Typed<'a>,
        path: Node<'a>,
        cx: Context<'_, 'a>,
    ) -> Typed<'a> {
        let mut all: Vec<Typed<'a>> =
            self.existence(cursor, path, cx).into_iter().chain(self.fulfilment(cursor)).collect();
        if all.is_empty() {
            return condition;
        }
        all.push(condition);
        self.apply(Builtin::And, None, all, self.model.plain(TypeId::BOOLEAN), path, cx)
    }

    /// The call `keep` of a condition and a value for each entity of a walk.
    fn keep(
        &mut self,
        walk: &Walk<'a>,
        args: Vec<Typed<'a>>,
        schema: &Arc<Schema<'a>>,
        node: Node<'a>,
        cx: Context<'_, 'a>,
    ) -> Typed<'a> {
        let mut typed = self.apply(Builtin::Keep, None, args, schema, node, cx);
        // In a type, one sketch stands for any number of entities.
        let is_sketched =
            |cursor: &Cursor<'a>| matches!(cursor, Cursor::Sketch(sketch) if sketch.route.requirement.is_none());
        if typed.traits.is_invalid {
            return typed;
        } else if walk.is_void {
            return Typed::literal(Value::from_iter([]), schema);
        } else if walk.is_uncertain || walk.at.iter().any(is_sketched) {
            typed.expr = Typed::unknown(schema).expr;
        }
        typed.traits.mutable = typed.traits.mutable.or(walk.mutable).filter(|_| typed.expr.as_literal().is_none());
        typed.traits = typed.traits.nested();
        typed
    }

    fn shared_aggregates(&mut self, parts: Parts<'a>, cx: Context<'_, 'a>) -> Vec<Shared<'a>> {
        let mut calls = Vec::new();
        for part in parts.condition.into_iter().chain([parts.value]) {
            find_aggregates(part, &mut calls);
        }
        let around = cx.locals().map(|local| local.shared.len()).sum::<usize>();
        let mut shared = Vec::new();
        for call in calls.into_iter().filter(|call| cx.shared_value(*call).is_none()) {
            let value = self.infer(call, Context { is_untaken: true, ..cx });
            let name = format!("#{}", around + shared.len() + 1);
            // A constant is no larger than a name.
            if value.constant().is_none() {
                shared.push(Shared {
                    call,
                    name: Typed::literal(name.as_str(), self.model.plain(TypeId::STRING)),
                    value,
                });
            }
        }
        shared
    }

    /// Binds the name of a shared value, as `[BODY for NAME in [VALUE]][0]`.
    fn with_shared(&mut self, shared: Shared<'a>, body: Typed<'a>, cx: Context<'_, 'a>) -> Typed<'a> {
        if body.constant().is_some() {
            return body;
        }
        let schema = body.schema.clone();
        let list = self.model.plain(TypeId::LIST);
        let one = self.apply(Builtin::List, None, [shared.value], list, shared.call, cx);
        let always = Typed::literal(true, self.model.plain(TypeId::BOOLEAN));
        let all = self.apply(Builtin::For, None, [shared.name, one, always, body], list, shared.call, cx);
        let first = Typed::literal(0, self.model.plain(TypeId::INTEGER));
        self.apply(Builtin::Get, None, [all, first], &schema, shared.call, cx)
    }

    /// Where a path starts that has a bound name first. A relationship stands for its target, unless it has what follows.
    pub(super) fn start_at_bound(&mut self, entity: &Cursor<'a>, rest: Nodes<'a>) -> Walk<'a> {
        let next = rest.get(0).map_or("", Node::text);
        let is_own = matches!(next, "source" | "target" | "capability") || self.graph.has_value(entity, next);
        if self.graph.is_link(entity) && !is_own {
            return Walk::new(self.graph.target_of(entity, TargetPart::Node));
        }
        Walk::new(entity.clone())
    }

    /// A path that ends at nodes gives their ids, where it is compared, counted or collected.
    pub(super) fn read_ids(&mut self, walk: Walk<'a>, path: Node<'a>, cx: Context<'_, 'a>) -> Typed<'a> {
        let is_wanted = cx.is_operand || cx.local.is_some();
        let is_part = |cursor: &Cursor<'a>| self.graph.is_part(cursor);
        if !is_wanted
            || path.dialect() < Some(Dialect::Scarpia1_1)
            || walk.pick.is_some()
            || walk.at.iter().any(is_part)
        {
            let message = "this path ends at an entity: add the name of a property or an attribute";
            return self.fault(cx, at(Code::InvalidPath, path, message));
        }
        if !self.can_list(&walk, path, cx) {
            return self.invalid();
        }
        let string = self.model.plain(TypeId::STRING);
        let mut args = Vec::with_capacity(walk.at.len() * 2);
        for cursor in &walk.at {
            let always = Typed::literal(true, self.model.plain(TypeId::BOOLEAN));
            args.extend([self.if_present(cursor, always, path, cx), self.id_at(cursor, walk.mutable)]);
        }
        if walk.is_list {
            return self.keep(&walk, args, &Schema::list_of(string.clone()), path, cx);
        }
        let unset = Typed::new(Expr::default(), string);
        if walk.is_void {
            return unset;
        }
        // A reference is unset by itself while its requirement is unfulfilled.
        if matches!(walk.at[0], Cursor::Sketch(_)) {
            return args.swap_remove(1);
        }
        args.push(unset);
        self.apply(Builtin::If, None, args, string, path, cx)
    }

    fn id_at(&mut self, cursor: &Cursor<'a>, mutable: Option<u32>) -> Typed<'a> {
        let string = self.model.plain(TypeId::STRING);
        let node =
            if self.graph.is_link(cursor) { self.graph.target_of(cursor, TargetPart::Node) } else { cursor.clone() };
        match &node {
            Cursor::Place(place) if self.graph.instance(place.entity).is_none_or(|node| node.index.is_some()) => {
                self.has_ids_as_values = true;
                let own = self.graph.id_of(place.entity);
                let ids = self.options.binding.as_ref().and_then(|binding| binding.ids.as_ref());
                Typed::literal(ids.map(|ids| ids.in_whole(&own)).unwrap_or(own), string)
            }
            Cursor::Sketch(sketch) if sketch.route.requirement.is_some() => {
                let mut typed = Typed::new(Expr::Ref(Arc::new(sketch.route.clone())), string);
                typed.traits.mutable = mutable;
                typed
            }
            _ => Typed::unknown(string),
        }
    }
}
