//! Narrows a capability, relationship, interface or value to a derived type.
//!
//! Two lines of refinements start at the same type: those of the derived type, and those that definitions made on the
//! way. The result has both. Conditions add up, a fixed value beats a default, and where both lines give a default or an
//! implementation, the one made on the way wins, since it was written for this very place.

use std::sync::Arc;

use rustc_hash::FxHashSet;
use scarpia_grammar::yaml::Node;
use scarpia_grammar::{Code, Diagnostic};

use super::{Clauses, Layout, Members, Model, Operation, Property, Refiner, Restriction, Schema, TypeId};
use crate::report::{Report, at};

/// A data type may hold itself, so merging needs an end.
const MAX_DEPTH: usize = 64;

/// One thing in three states.
#[derive(Clone, Copy)]
struct Fork<T> {
    /// As the old type has it.
    base: T,
    /// As the new type has it.
    derived: T,
    /// As the old type has it, with the refinements that were made on the way.
    refined: T,
}

impl<T> Fork<T> {
    fn map<U>(self, mut part: impl FnMut(T) -> U) -> Fork<U> {
        Fork { base: part(self.base), derived: part(self.derived), refined: part(self.refined) }
    }

    /// What was changed on the way, or else what the new type has.
    fn latest(self) -> T
    where
        T: PartialEq,
    {
        if self.refined == self.base { self.derived } else { self.refined }
    }
}

/// A kind of member. Only a line that has changed it is given to `merge`.
trait Member<'a>: Sized {
    /// What to compare with, where each line has added the member by itself.
    fn blank(&self, merger: &Merger<'_, 'a>) -> Self;
    fn merge(fork: Fork<&Self>, merger: &mut Merger<'_, 'a>) -> Self;
}

impl<'a> Refiner<'_, 'a> {
    /// The layout of the type `id`, with the refinements that `old` made to its own type.
    pub fn narrowed(&mut self, old: &Layout<'a>, id: TypeId) -> Layout<'a> {
        self.merger().narrowed(old, id)
    }

    /// The schema of the data type `id`, which derives from that of `old`, with all that `old` adds to its type.
    pub(super) fn narrowed_schema(&mut self, old: &Schema<'a>, id: TypeId, name: Node<'a>) -> Schema<'a> {
        self.merger().narrowed_schema(old, id, name)
    }

    fn merger(&mut self) -> Merger<'_, 'a> {
        Merger { model: self.model, report: self.report, depth: 0 }
    }
}

/// Simple Profile's tools let the later definition win, so there a conflict is tolerated.
pub(super) fn conflict(diagnostic: Diagnostic, place: Node<'_>) -> Diagnostic {
    if place.is_simple_profile() { diagnostic.tolerated(Code::NonstandardDefinition) } else { diagnostic }
}

struct Merger<'m, 'a> {
    model: &'m Model<'a>,
    report: &'m mut Report<'a>,
    /// How many schemas are being merged, one inside the other. Once it is at its limit, it stays there.
    depth: usize,
}

impl<'a> Merger<'_, 'a> {
    fn narrowed(&mut self, old: &Layout<'a>, id: TypeId) -> Layout<'a> {
        let model = self.model;
        let derived = &*model[id].layout;
        let Some(old_id) = old.type_id else { return derived.clone() };
        if old_id == id {
            return old.clone();
        }
        // Simple Profile may also name a parent type again, or put an unrelated one in the place of the old.
        if !model.is_subtype(id, old_id) && !model.is_subtype(old_id, id) {
            return derived.clone();
        }
        let merged = self.merge_layouts(Fork { base: &model[old_id].layout, derived, refined: old });
        Layout { declared: derived.declared, ..merged }
    }

    fn narrowed_schema(&mut self, old: &Schema<'a>, id: TypeId, name: Node<'a>) -> Schema<'a> {
        let from = &self.model[old.type_id];
        let to = &self.model[id];
        let mut part = |own: &Option<Arc<Schema<'a>>>, base: &Option<_>, derived: &Option<_>| {
            // With none of its own, a schema has that of its type.
            own.as_ref()?;
            self.merge_parts(Fork { base, derived, refined: own }, name)
        };
        let key = part(&old.key, &from.key, &to.key);
        let entry = part(&old.entry, &from.entry, &to.entry).or_else(|| to.entry.clone());
        let fields = old.fields.as_ref().map(|fields| Arc::new(self.narrowed(fields, id)));
        Schema { type_id: id, key, entry, fields, validation: old.validation.clone(), transitions: old.transitions }
    }

    fn merge_layouts(&mut self, fork: Fork<&Layout<'a>>) -> Layout<'a> {
        let Fork { derived, refined, .. } = fork;
        Layout {
            type_id: derived.type_id,
            declared: refined.declared,
            is_incomplete: derived.is_incomplete || refined.is_incomplete,
            properties: self.merge_members(fork.map(|layout| &layout.properties)),
            attributes: self.merge_members(fork.map(|layout| &layout.attributes)),
            interfaces: self.merge_members(fork.map(|layout| &layout.interfaces)),
            inputs: self.merge_members(fork.map(|layout| &layout.inputs)),
            operations: self.merge_members(fork.map(|layout| &layout.operations)),
            notifications: self.merge_members(fork.map(|layout| &layout.notifications)),
            valid_sources: self.merge_restrictions(fork.map(|layout| &layout.valid_sources)),
            valid_relationships: self.merge_restrictions(fork.map(|layout| &layout.valid_relationships)),
            occurrences: fork.map(|layout| layout.occurrences).latest(),
            // Only a type can state the rest.
            capabilities: derived.capabilities.clone(),
            requirements: derived.requirements.clone(),
            artifacts: derived.artifacts.clone(),
            events: derived.events.clone(),
            handlers: derived.handlers.clone(),
            valid_targets: derived.valid_targets.clone(),
            valid_capabilities: derived.valid_capabilities.clone(),
            rollout: derived.rollout,
            replace: derived.replace,
            invariants: derived.invariants.clone(),
            is_protected: derived.is_protected,
        }
    }

    fn merge_members<T: Member<'a>>(&mut self, fork: Fork<&Members<'a, T>>) -> Members<'a, T> {
        let mut merged = fork.derived.clone();
        for (name, refined) in fork.refined.iter() {
            let base = fork.base.get(name);
            let is_unchanged = |member: &Arc<T>| base.is_some_and(|base| Arc::ptr_eq(base, member));
            if is_unchanged(refined) {
                continue;
            }
            let Some(derived) = fork.derived.get(name).filter(|derived| !is_unchanged(derived)) else {
                merged.insert(name, refined.clone());
                continue;
            };
            let base = base.cloned().unwrap_or_else(|| Arc::new(refined.blank(self)));
            merged.insert(name, T::merge(Fork { base: &base, derived, refined }, self));
        }
        merged
    }

    /// The types that both lines allow.
    fn merge_restrictions(&self, fork: Fork<&Option<Restriction<'a>>>) -> Option<Restriction<'a>> {
        let places = fork.map(|restriction| restriction.as_ref().map(|restriction| restriction.at));
        if places.refined == places.base {
            return fork.derived.clone();
        }
        let (Some(derived), Some(refined), true) = (fork.derived, fork.refined, places.derived != places.base) else {
            return fork.refined.clone();
        };
        let allowed = |own: &Restriction<'a>, other: &Restriction<'a>| -> Vec<TypeId> {
            own.types.iter().copied().filter(|id| self.model.allows(other, Some(*id))).collect()
        };
        let mut types = [allowed(refined, derived), allowed(derived, refined)].concat();
        types.sort_unstable();
        types.dedup();
        Some(Restriction { types: types.into(), at: refined.at })
    }

    /// The narrower of two types. If neither derives from the other, that is reported at `place`.
    fn narrower(&mut self, fork: Fork<TypeId>, place: Node<'a>) -> TypeId {
        let Fork { base, derived, refined } = fork;
        if refined == base || refined == TypeId::ANY || self.model.is_subtype(derived, refined) {
            return derived;
        }
        if derived != base && derived != TypeId::ANY && !self.model.may_be(refined, derived) {
            let own = self.model[refined].name;
            let other = self.model[derived].name;
            let message = format!("this is a `{own}`, and a derived type makes it a `{other}`");
            let diagnostic = at(Code::InvalidRefinement, place, message);
            self.report.add(conflict(diagnostic.note("neither of the two derives from the other"), place));
        }
        refined
    }

    fn merge_schemas(&mut self, fork: Fork<&Schema<'a>>, place: Node<'a>) -> Schema<'a> {
        if self.depth == MAX_DEPTH {
            let message = "these refinements hold each other, so there is no end to combining them";
            self.report.add(at(Code::InvalidRefinement, place, message));
            return fork.refined.clone();
        }
        self.depth += 1;
        let merged = self.merge_schema_parts(fork, place);
        if self.depth < MAX_DEPTH {
            self.depth -= 1;
        }
        merged
    }

    fn merge_schema_parts(&mut self, fork: Fork<&Schema<'a>>, place: Node<'a>) -> Schema<'a> {
        let type_id = self.narrower(fork.map(|schema| schema.type_id), place);
        let lifted = fork.map(|schema| self.narrowed_schema(schema, type_id, place));
        let fork = Fork { base: &lifted.base, derived: &lifted.derived, refined: &lifted.refined };
        let has_fields = fork.derived.fields.is_some() || fork.refined.fields.is_some();
        let model = self.model;
        let fields = has_fields.then(|| Arc::new(self.merge_layouts(fork.map(|schema| model.fields_of(schema)))));
        Schema {
            type_id,
            key: self.merge_parts(fork.map(|schema| &schema.key), place),
            entry: self.merge_parts(fork.map(|schema| &schema.entry), place),
            fields,
            validation: merge_clauses(fork.map(|schema| &schema.validation)),
            transitions: fork.map(|schema| schema.transitions).latest(),
        }
    }

    /// The schemas of the keys or of the entries.
    fn merge_parts(&mut self, fork: Fork<&Option<Arc<Schema<'a>>>>, place: Node<'a>) -> Option<Arc<Schema<'a>>> {
        let (Some(derived), Some(refined)) = (fork.derived, fork.refined) else {
            return fork.refined.clone().or_else(|| fork.derived.clone());
        };
        // A list type may hold itself, so this is also where the descent ends.
        if Arc::ptr_eq(derived, refined) {
            return Some(refined.clone());
        }
        let base = fork.base.as_ref().unwrap_or(self.model.plain(TypeId::ANY));
        if Arc::ptr_eq(base, derived) || Arc::ptr_eq(base, refined) {
            return Some(if Arc::ptr_eq(base, derived) { refined } else { derived }.clone());
        }
        Some(Arc::new(self.merge_schemas(Fork { base, derived, refined }, place)))
    }

    /// A fixed value or mapping. The two lines may not fix different ones.
    fn merge_fixed(&mut self, fork: Fork<Option<Node<'a>>>, key: Node<'a>, noun: &str) -> Option<Node<'a>> {
        if let (Some(derived), Some(refined)) = (fork.derived, fork.refined)
            && fork.derived != fork.base
            && fork.refined != fork.base
            && derived.span().text() != refined.span().text()
        {
            let message = format!("`{}` has a fixed {noun}, and a derived type fixes another", key.text());
            let diagnostic = at(Code::FixedValue, refined, message).related(derived.span(), "the other is here");
            self.report.add(conflict(diagnostic, refined));
        }
        fork.latest()
    }
}

/// The clauses of both lines, less those of the old type that either has dropped.
fn merge_clauses<'a>(fork: Fork<&Clauses<'a>>) -> Clauses<'a> {
    let sets = fork.map(|clauses| clauses.iter().collect::<FxHashSet<Node<'a>>>());
    let own = fork.refined.iter().filter(|clause| !sets.base.contains(clause) && !sets.derived.contains(clause));
    let inherited = fork.derived.iter().filter(|clause| !sets.base.contains(clause) || sets.refined.contains(clause));
    let latest_first: Vec<Node<'a>> = own.chain(inherited).collect();
    latest_first.into_iter().rev().fold(Clauses::default(), |clauses, clause| clauses.with(Some(clause)))
}

impl<'a> Member<'a> for Property<'a> {
    fn blank(&self, merger: &Merger<'_, 'a>) -> Self {
        Self { is_required: false, ..Self::new(self.key, merger.model.plain(TypeId::ANY).clone()) }
    }

    fn merge(fork: Fork<&Self>, merger: &mut Merger<'_, 'a>) -> Self {
        let Fork { derived, refined, .. } = fork;
        let schema = merger.merge_schemas(fork.map(|property| &*property.schema), refined.type_at);
        Self {
            key: refined.key,
            keys: merge_clauses(fork.map(|property| &property.keys)),
            type_at: if schema.type_id == derived.schema.type_id { derived.type_at } else { refined.type_at },
            schema: Arc::new(schema),
            is_required: fork.map(|property| property.is_required).latest(),
            is_sensitive: derived.is_sensitive || refined.is_sensitive,
            is_assigned: refined.is_assigned,
            default: fork.map(|property| property.default).latest(),
            fixed: merger.merge_fixed(fork.map(|property| property.fixed), refined.key, "value"),
            mapping: merger.merge_fixed(fork.map(|property| property.mapping), refined.key, "mapping"),
            mutability: refined.mutability.into_iter().chain(derived.mutability).min_by_key(|(level, _)| *level),
            description: fork.map(|property| property.description).latest(),
            metadata: fork.map(|property| property.metadata).latest(),
            status: fork.map(|property| property.status).latest(),
        }
    }
}

impl<'a> Member<'a> for Operation<'a> {
    fn blank(&self, _: &Merger<'_, 'a>) -> Self {
        Self::new(self.key)
    }

    fn merge(fork: Fork<&Self>, merger: &mut Merger<'_, 'a>) -> Self {
        Self {
            key: fork.refined.key,
            implementation: fork.map(|operation| operation.implementation).latest(),
            inputs: merger.merge_members(fork.map(|operation| &operation.inputs)),
            outputs: merger.merge_members(fork.map(|operation| &operation.outputs)),
            description: fork.map(|operation| operation.description).latest(),
        }
    }
}

/// An interface of a relationship. Each line may have narrowed its type too.
impl<'a> Member<'a> for Layout<'a> {
    fn blank(&self, merger: &Merger<'_, 'a>) -> Self {
        self.type_id.map(|id| Layout::clone(&merger.model[id].layout)).unwrap_or_default()
    }

    fn merge(fork: Fork<&Self>, merger: &mut Merger<'_, 'a>) -> Self {
        let types = (fork.base.type_id, fork.derived.type_id, fork.refined.type_id, fork.refined.declared);
        let (Some(base), Some(derived), Some(refined), Some(declared)) = types else {
            return merger.merge_layouts(fork);
        };
        let is_narrowed_on_the_way = merger.model.is_subtype(refined, derived);
        let id = if is_narrowed_on_the_way {
            refined
        } else {
            merger.narrower(Fork { base, derived, refined }, declared.key)
        };
        let lifted = fork.map(|layout| merger.narrowed(layout, id));
        let merged =
            merger.merge_layouts(Fork { base: &lifted.base, derived: &lifted.derived, refined: &lifted.refined });
        Layout { declared: Some(declared), ..merged }
    }
}
