//! Whether two revisions of a definition mean the same. Descriptions, metadata, locations, type ids,
//! the names of files with one digest and the indexes of relationships do not count.

use rustc_hash::FxHashMap;
use scarpia_ir::{
    Activity, Artifact, Expr, Handler, Implementation, Interface, Map, OpenRequirement, Operation, Ref, Slot, Text,
};

#[derive(Clone, Copy)]
pub(crate) struct Same<'s> {
    /// The new id of each entity that has one.
    pub renamed: &'s FxHashMap<&'s str, &'s str>,
}

/// The entries of two maps side by side, in the order of their names.
pub(crate) fn merged<'m, V>(
    old: &'m Map<V>,
    new: &'m Map<V>,
) -> impl Iterator<Item = (&'m Text, Option<&'m V>, Option<&'m V>)> {
    let (mut old, mut new) = (old.iter().peekable(), new.iter().peekable());
    std::iter::from_fn(move || {
        let order = match (old.peek(), new.peek()) {
            (Some(a), Some(b)) => a.0.cmp(b.0),
            (a, b) => b.is_some().cmp(&a.is_some()),
        };
        let (a, b) = (old.next_if(|_| order.is_le()), new.next_if(|_| order.is_ge()));
        Some((a.or(b)?.0, a.map(|entry| entry.1), b.map(|entry| entry.1)))
    })
}

fn maps<V>(old: &Map<V>, new: &Map<V>, same: impl Fn(&V, &V) -> bool) -> bool {
    old.len() == new.len() && old.iter().zip(new.iter()).all(|(a, b)| a.0 == b.0 && same(a.1, b.1))
}

fn lists<V>(old: &[V], new: &[V], same: impl Fn(&V, &V) -> bool) -> bool {
    old.len() == new.len() && old.iter().zip(new).all(|(a, b)| same(a, b))
}

pub(crate) fn options<V>(old: Option<&V>, new: Option<&V>, same: impl Fn(&V, &V) -> bool) -> bool {
    match (old, new) {
        (Some(old), Some(new)) => same(old, new),
        (old, new) => old.is_none() && new.is_none(),
    }
}

/// Whether an artifact has other content, as far as its digest and version tell.
pub(crate) fn has_new_content(old: &Artifact, new: &Artifact) -> bool {
    old.version != new.version || matches!((&old.digest, &new.digest), (Some(old), Some(new)) if old != new)
}

/// Whether two artifacts are one file. Without digests, the address is all that there is to go by.
pub(crate) fn is_same_file(old: &Artifact, new: &Artifact) -> bool {
    !has_new_content(old, new) && (old.digest.is_some() && new.digest.is_some() || old.file == new.file)
}

impl Same<'_> {
    fn entity(self, old: &Text, new: &Text) -> bool {
        self.renamed.get(old.as_str()).map_or(old == new, |renamed| new == renamed)
    }

    fn reference(self, old: &Ref, new: &Ref) -> bool {
        match old.entity.as_ref().and_then(|entity| self.renamed.get(entity.as_str())) {
            Some(&renamed) => {
                let mut old = old.clone();
                old.entity = Some(renamed.into());
                old == *new
            }
            None => old == new,
        }
    }

    pub fn expr(self, old: &Expr, new: &Expr) -> bool {
        let same_args = || lists(old.args(), new.args(), |a, b| self.expr(a, b));
        match (old, new) {
            (Expr::Ref(old), Expr::Ref(new)) => self.reference(old, new),
            (Expr::Call(old), Expr::Call(new)) => old.call == new.call && old.operand == new.operand && same_args(),
            (Expr::Function(old), Expr::Function(new)) => old.function == new.function && same_args(),
            _ => old == new,
        }
    }

    fn exprs(self, old: &Map<Expr>, new: &Map<Expr>) -> bool {
        maps(old, new, |a, b| self.expr(a, b))
    }

    pub fn optional(self, old: &Option<Expr>, new: &Option<Expr>) -> bool {
        options(old.as_ref(), new.as_ref(), |a, b| self.expr(a, b))
    }

    pub fn slot(self, old: &Slot, new: &Slot) -> bool {
        old.value == new.value && self.optional(&old.expr, &new.expr)
    }

    pub fn slots(self, old: &Map<Slot>, new: &Map<Slot>) -> bool {
        maps(old, new, |a, b| self.slot(a, b))
    }

    pub fn implementation(self, old: &Implementation, new: &Implementation) -> bool {
        let artifact = |a: &Artifact, b: &Artifact| is_same_file(a, b) && self.slots(&a.properties, &b.properties);
        (old.timeout, &old.host) == (new.timeout, &new.host)
            && options(old.primary.as_ref(), new.primary.as_ref(), artifact)
            && lists(&old.dependencies, &new.dependencies, artifact)
    }

    pub fn outputs(self, old: &Operation, new: &Operation) -> bool {
        maps(&old.outputs, &new.outputs, |a, b| {
            a.path == b.path && options(a.to.as_ref(), b.to.as_ref(), |a, b| self.reference(a, b))
        })
    }

    pub fn operation(self, old: &Operation, new: &Operation) -> bool {
        options(old.implementation.as_ref(), new.implementation.as_ref(), |a, b| self.implementation(a, b))
            && self.slots(&old.inputs, &new.inputs)
            && self.outputs(old, new)
    }

    fn interface(self, old: &Interface, new: &Interface) -> bool {
        maps(&old.operations, &new.operations, |a, b| self.operation(a, b))
            && maps(&old.notifications, &new.notifications, |a, b| self.operation(a, b))
    }

    pub fn handler(self, old: &Handler, new: &Handler) -> bool {
        let activities = |old: &[Activity], new: &[Activity]| lists(old, new, |a, b| self.activity(a, b));
        let (a, b) = (&old.event, &new.event);
        (a.kind, &a.name, &a.interface, old.concurrency) == (b.kind, &b.name, &b.interface, new.concurrency)
            && options(a.subject.as_ref(), b.subject.as_ref(), |a, b| self.reference(a, b))
            && old.schedule == new.schedule
            && (old.period, old.evaluations, &old.method) == (new.period, new.evaluations, &new.method)
            && self.optional(&old.condition, &new.condition)
            && activities(&old.action, &new.action)
            && activities(&old.on_failure, &new.on_failure)
    }

    fn activity(self, old: &Activity, new: &Activity) -> bool {
        match (old, new) {
            (Activity::Set(old), Activity::Set(new)) => lists(old, new, |a, b| {
                a.path == b.path && self.reference(&a.to, &b.to) && self.expr(&a.value, &b.value)
            }),
            (Activity::Emit(old), Activity::Emit(new)) => {
                (&old.event, &old.to_open) == (&new.event, &new.to_open)
                    && lists(&old.to, &new.to, |a, b| self.entity(a, b))
                    && self.exprs(&old.payload, &new.payload)
            }
            (Activity::CallOperation(old), Activity::CallOperation(new)) => {
                (&old.interface, &old.operation) == (&new.interface, &new.operation)
                    && self.entity(&old.entity, &new.entity)
                    && self.exprs(&old.inputs, &new.inputs)
            }
            _ => old == new,
        }
    }

    /// The candidates do not count: they follow from the rest of the graph.
    pub fn open_requirement(self, old: &OpenRequirement, new: &OpenRequirement) -> bool {
        (old.optional, old.hosting, &old.capability) == (new.optional, new.hosting, &new.capability)
            && self.optional(&old.filter, &new.filter)
            && self.exprs(&old.allocation, &new.allocation)
            && self.slots(&old.properties, &new.properties)
            && maps(&old.interfaces, &new.interfaces, |a, b| self.interface(a, b))
            && maps(&old.handlers, &new.handlers, |a, b| self.handler(a, b))
    }
}
