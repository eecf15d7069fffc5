//! Compares two versions of a declared function. A call goes to the first signature that takes it, so order counts.

use scarpia_compiler::Code;
use scarpia_compiler::internal::profile::{Base, Function, Schema, Signature};

use super::Comparison;
use super::change::{Change, Whom};
use super::implication::is_implied;
use super::members::behavior;
use super::schemas::Use;

fn max_arguments(signature: &Signature) -> usize {
    if signature.is_variadic { usize::MAX } else { signature.arguments.len() }
}

/// The last one stands for all that follow it.
fn argument(signature: &Signature, position: usize) -> Option<&Schema> {
    signature.arguments.get(position).or(signature.arguments.last())
}

impl Comparison<'_> {
    pub(super) fn function(&self, old: &Function, new: &Function) -> Vec<Change> {
        let mut changes = Vec::new();
        // The new signatures that stand for the old ones so far.
        let mut heirs = Vec::new();
        // Those among them that take no more calls than before, and so none away from a later one.
        let mut unchanged = Vec::new();
        for (signature, number) in old.signatures.iter().zip(1..) {
            let changed =
                |span, detail| Change::new(Code::ChangedFunction, span, detail, Whom::Callers).was(&signature.span);
            let mut fitting = (0..new.signatures.len()).filter(|at| self.takes_all(signature, &new.signatures[*at]));
            let unused = fitting.clone().find(|at| !heirs.contains(at));
            let Some(position) = unused.or_else(|| fitting.next()) else {
                changes.push(changed(&new.span, format!("may refuse calls that its old signature {number} took")));
                continue;
            };
            let heir = &new.signatures[position];
            let is_rival =
                |at: &usize| !unchanged.contains(at) && self.may_share_calls(signature, &new.signatures[*at]);
            if let Some(rival) = (0..position).find(is_rival) {
                let detail = format!("may give calls of its old signature {number} to an earlier one");
                changes.push(changed(&new.signatures[rival].span, detail));
            }
            if !self.keeps_result(signature.result.as_ref(), heir.result.as_ref()) {
                changes.push(changed(&heir.span, format!("has another result than its old signature {number} had")));
            }
            changes.extend(behavior("implementation", &signature.implementation, &heir.implementation, &heir.span));
            heirs.push(position);
            if self.has_same_arguments(signature, heir) {
                unchanged.push(position);
            }
        }
        changes
    }

    fn has_same_arguments(&self, old: &Signature, new: &Signature) -> bool {
        let form = |own: &Signature| (own.required, own.arguments.len(), own.is_variadic);
        let mut arguments = old.arguments.iter().zip(&new.arguments);
        form(old) == form(new) && arguments.all(|(old, new)| self.has_same_types(old, new))
    }

    fn has_same_types(&self, old: &Schema, new: &Schema) -> bool {
        let has_same_entries = match (&old.entry, &new.entry) {
            (Some(old), Some(new)) => self.has_same_types(old, new),
            (old, new) => old.is_none() && new.is_none(),
        };
        self.is_same_type(old.type_index, new.type_index) && has_same_entries
    }

    fn takes_all(&self, old: &Signature, new: &Signature) -> bool {
        let positions = old.arguments.len().max(new.arguments.len()).min(max_arguments(old));
        let fits = |position| match (argument(old, position), argument(new, position)) {
            (Some(before), Some(after)) => {
                let before = Use { schema: before, span: &old.span };
                self.schema(before, Use { schema: after, span: &new.span }, 0).is_empty()
            }
            (_, after) => after.is_none(),
        };
        new.required <= old.required && max_arguments(new) >= max_arguments(old) && (0..positions).all(fits)
    }

    fn may_share_calls(&self, old: &Signature, new: &Signature) -> bool {
        let fewest = old.required.max(new.required);
        let may_fit = |position| {
            argument(old, position).zip(argument(new, position)).is_none_or(|(before, after)| {
                may_be_written_alike(self.old.types[before.type_index].base, self.new.types[after.type_index].base)
            })
        };
        fewest <= max_arguments(old).min(max_arguments(new)) && (0..fewest).all(may_fit)
    }

    /// A result may become narrower. With none stated, it may be anything.
    fn keeps_result(&self, old: Option<&Schema>, new: Option<&Schema>) -> bool {
        let Some((old, new)) = old.zip(new) else { return old.is_none() };
        let promises: Vec<_> = new.validation.iter().chain(&self.new.types[new.type_index].schema.validation).collect();
        self.new.lineage(new.type_index).any(|ancestor| self.is_same_type(old.type_index, ancestor))
            && old.validation.iter().all(|clause| is_implied(&promises, clause))
            && self.keeps_result(old.key.as_deref(), new.key.as_deref())
            && self.keeps_result(old.entry.as_deref(), new.entry.as_deref())
    }
}

/// Whether one argument could fit both, as `1` fits an integer and a float.
fn may_be_written_alike(a: Base, b: Base) -> bool {
    let written = |base| match base {
        Base::Integer | Base::Float => Base::Float,
        Base::Bytes | Base::Timestamp | Base::Version | Base::Scalar => Base::String,
        Base::Range => Base::List,
        Base::Record => Base::Map,
        other => other,
    };
    a == Base::Any || b == Base::Any || written(a) == written(b)
}
