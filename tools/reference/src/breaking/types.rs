//! Compares two versions of one type: its ancestors, what its kind adds, and then its members.

use std::collections::{BTreeSet, HashSet};

use scarpia_compiler::Code;
use scarpia_compiler::internal::profile::{Base, Type, TypeIndex, Units};
use scarpia_grammar::keynames::TypeKind;
use scarpia_ir::Text;

use super::Comparison;
use super::change::{Change, Whom};
use super::pairing::Pair;

impl Comparison<'_> {
    pub(super) fn type_changes(&self, pair: Pair) -> Vec<Change> {
        let old = &self.old.types[pair.old];
        let new = &self.new.types[pair.new];
        let mut changes = Vec::from_iter(self.lost_ancestor(pair));
        if old.kind == TypeKind::Data && old.base != new.base && new.base != Base::Any {
            // All else about its values follows from this.
            if changes.is_empty() {
                let detail = format!("takes {} in place of {}", values(new.base), values(old.base));
                changes
                    .push(Change::new(Code::ChangedType, &new.body.span, detail, Whom::Everyone).was(&old.body.span));
            }
            return changes;
        }
        if old.kind == TypeKind::Data {
            changes.extend(self.data_type(old, new));
        }
        if self.immutable_data.contains(&pair.old) {
            changes.extend(self.added_to_immutable(&old.body, &new.body));
        }
        if let (Some(old_units), Some(new_units)) = (&old.units, &new.units) {
            changes.extend(self.units(old, old_units, new, new_units));
        }
        changes.extend(file_format(old, new));
        changes.extend(kubernetes_binding(old, new));
        changes.extend(self.members(old.kind, &old.body, &new.body));
        changes
    }

    /// The nearest ancestor that it no longer has.
    fn lost_ancestor(&self, pair: Pair) -> Option<Change> {
        let kept: HashSet<TypeIndex> = self.new.lineage(pair.new).collect();
        let is_lost = |ancestor: &TypeIndex| match self.pairing.types[*ancestor] {
            Some(new) => !kept.contains(&new),
            None => true,
        };
        let lost = self.old.lineage(pair.old).skip(1).find(is_lost)?;
        let detail = format!("no longer derives from `{}`", self.old.types[lost].name);
        let change = Change::new(Code::ChangedParent, &self.new.types[pair.new].parent_span, detail, Whom::Everyone);
        Some(change.was(&self.old.types[pair.old].parent_span))
    }

    fn units(&self, old_type: &Type, old: &Units, new_type: &Type, new: &Units) -> Vec<Change> {
        let changed = |detail: String, whom| {
            Change::new(Code::ChangedType, &new_type.body.span, detail, whom).was(&old_type.body.span)
        };
        let mut changes = Vec::new();
        if !self.is_covered(old.number, new.number) {
            changes.push(changed(self.other_type("number type", Some(old.number), Some(new.number)), Whom::Everyone));
        }
        let is_rebased = old.canonical != new.canonical;
        if is_rebased {
            let detail = format!("has the canonical unit `{}` in place of `{}`", new.canonical, old.canonical);
            changes.push(changed(detail, Whom::Services));
        }
        for (unit, size) in old.sizes.iter() {
            let change = match new.sizes.get(unit) {
                None => {
                    let whom = Whom::TemplatesAndDerivedTypes;
                    Change::new(Code::RemovedMember, &old_type.body.span, "is removed", whom)
                        .became(&new_type.body.span)
                }
                Some(new_size) if new_size != size && !is_rebased => changed(
                    format!("is {new_size} {} in place of {size} {}", new.canonical, old.canonical),
                    Whom::Services,
                ),
                Some(_) => continue,
            };
            changes.push(change.inside("unit", unit));
        }
        changes
    }
}

fn values(base: Base) -> String {
    match base {
        Base::Any => "any value".to_owned(),
        Base::Record => "a map of its properties".to_owned(),
        Base::Scalar => "a number with a unit".to_owned(),
        _ => format!("values of `{}`", base.type_id()),
    }
}

/// Of an artifact type.
fn file_format(old: &Type, new: &Type) -> Vec<Change> {
    let changed = |detail, whom| Change::new(Code::ChangedType, &new.body.span, detail, whom).was(&old.body.span);
    let mut changes = Vec::new();
    if let Some(mime_type) = old.mime_type.as_ref().filter(|_| old.mime_type != new.mime_type) {
        changes.push(changed(format!("no longer has the media type `{mime_type}`"), Whom::Services));
    }
    for extension in old.file_extensions.iter().filter(|extension| !new.file_extensions.contains(extension)) {
        changes.push(changed(format!("no longer has the file extension `{extension}`"), Whom::Templates));
    }
    changes
}

/// Metadata only informs, but for the entries that say which objects a node type stands for in a cluster.
fn kubernetes_binding(old: &Type, new: &Type) -> Vec<Change> {
    let keys: BTreeSet<&Text> = old.metadata.keys().chain(new.metadata.keys()).collect();
    let differs = |key: &&Text| key.starts_with("x-kubernetes-") && old.metadata.get(key) != new.metadata.get(key);
    let change = |key| {
        let detail = format!("has another `{key}` in its metadata");
        Change::new(Code::ChangedBehavior, &new.body.span, detail, Whom::Services).was(&old.body.span)
    };
    keys.into_iter().filter(differs).map(change).collect()
}
