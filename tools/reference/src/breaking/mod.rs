//! Compares two versions of a profile: takes their flattened types, and returns an error for each change that may
//! break a user of the old one.
//!
//! Invariant: a change is left out only if it is known to be harmless. One that a type merely inherits, or has from the
//! type of a capability, interface or relationship, is reported once, for the type that makes it.

mod additions;
mod change;
mod functions;
mod implication;
mod members;
mod pairing;
mod requirements;
mod schemas;
mod types;
mod values;

use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap, HashSet};
use std::rc::Rc;

use scarpia_compiler::Diagnostic;
use scarpia_compiler::internal::profile::{Profile, TypeIndex, redact};

use self::change::Change;
use self::pairing::{Pair, Pairing};
use crate::wording::{Place, is_builtin};

struct Comparison<'p> {
    old: &'p Profile,
    new: &'p Profile,
    pairing: Pairing,
    /// The old data types whose values may be part of an immutable property.
    immutable_data: BTreeSet<TypeIndex>,
    /// All that differs in a pair of types, inherited changes too.
    known: RefCell<HashMap<Pair, Rc<[Change]>>>,
}

/// The findings in the order of their places, with no secret in the lines that they quote.
pub fn compare(old: &Profile, new: &Profile) -> Vec<Diagnostic> {
    let (pairing, mut found) = pairing::pair(old, new);
    let immutable_data = additions::immutable_data(old);
    let comparison = Comparison { old, new, pairing, immutable_data, known: RefCell::default() };
    let mut secrets = [&old.secrets[..], &new.secrets[..]].concat();
    let mut seen = HashSet::new();
    for pair in comparison.pairing.compared(old) {
        let own = &new.types[pair.new];
        let title = format!("{} type `{}`", own.kind.noun(), own.name);
        for mut change in comparison.own_changes(pair) {
            secrets.append(&mut change.secrets);
            // One line can reach many types in other ways too, as through a new parent or an input of an interface.
            if !seen.insert((change.code, Place::of(&change.span), change.path.first().cloned(), change.detail.clone()))
            {
                continue;
            }
            if is_builtin(&change.span) && !is_builtin(&own.body.span) {
                change.span = own.body.span.clone();
            }
            found.push(change.into_diagnostic(&title));
        }
    }
    for pair in &comparison.pairing.functions {
        let function = &new.functions[pair.new];
        let title = format!("function `{}`", function.name);
        let changes = comparison.function(&old.functions[pair.old], function);
        found.extend(changes.into_iter().map(|change| change.into_diagnostic(&title)));
    }
    found.sort_by(|a, b| (a.span.file.name(), a.span.range.start).cmp(&(b.span.file.name(), b.span.range.start)));
    redact(&mut found, &secrets);
    found
}

impl Comparison<'_> {
    fn all_changes(&self, pair: Pair) -> Rc<[Change]> {
        if let Some(known) = self.known.borrow().get(&pair) {
            return known.clone();
        }
        // A data type may refine the fields of its own type, and so ask for this again.
        self.known.borrow_mut().insert(pair, Rc::new([]));
        let changes: Rc<[Change]> = self.type_changes(pair).into();
        self.known.borrow_mut().insert(pair, changes.clone());
        changes
    }

    fn own_changes(&self, pair: Pair) -> Vec<Change> {
        let mut changes = self.all_changes(pair).to_vec();
        for ancestor in self.old.lineage(pair.old).skip(1) {
            self.drop_changes_of(ancestor, &mut changes);
        }
        changes
    }

    /// Drops the changes that are reported for that type of the old version.
    fn drop_changes_of(&self, old: TypeIndex, changes: &mut Vec<Change>) {
        if let Some(new) = self.pairing.types[old].filter(|_| !changes.is_empty()) {
            let theirs = self.all_changes(Pair { old, new });
            let theirs: HashSet<_> = theirs.iter().map(Change::identity).collect();
            changes.retain(|change| !theirs.contains(&change.identity()));
        }
    }

    fn is_same_type(&self, old: TypeIndex, new: TypeIndex) -> bool {
        self.pairing.types[old] == Some(new)
    }

    /// Whether what had the old type has the new one too. A lost ancestor counts, as that is a finding of its own.
    fn is_covered(&self, old: TypeIndex, new: TypeIndex) -> bool {
        let is_below = |own: TypeIndex| self.new.lineage(own).any(|ancestor| ancestor == new);
        self.old.lineage(old).filter_map(|ancestor| self.pairing.types[ancestor]).any(is_below)
    }

    /// Such as "has the type `B` in place of `A`", also if two types have one name.
    fn other_type(&self, what: &str, old: Option<TypeIndex>, new: Option<TypeIndex>) -> String {
        let old = old.map(|old| &self.old.types[old].name);
        match (old, new.map(|new| &self.new.types[new].name)) {
            (Some(old), Some(new)) if old == new => format!("has another {what} that is also named `{new}`"),
            (Some(old), Some(new)) => format!("has the {what} `{new}` in place of `{old}`"),
            (None, Some(new)) => format!("now has the {what} `{new}`"),
            (_, None) => format!("no longer has a {what}"),
        }
    }
}
