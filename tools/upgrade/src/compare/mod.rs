//! Compares the IRs of the original and of the result: takes both, and gives each place where they differ.
//!
//! Invariant: it walks the whole of both documents and knows no list of fields, so a new field of the IR is compared
//! too. Only `normalise` and `profile` make two different things equal.

mod normalise;
mod profile;
mod report;

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use self::profile::{Inherited, Profile};
pub use self::report::report;

/// What the upgrade has given other names.
#[derive(Default)]
pub struct Renaming {
    /// The new id of a type, by its old one.
    pub types: BTreeMap<String, String>,
    /// The new path of an artifact, by its old one.
    pub files: BTreeMap<String, String>,
    /// The new ids of the data types that the compiler had built in.
    pub data_types: BTreeSet<String>,
    /// The types of the support file.
    pub supplied: BTreeSet<String>,
    /// The types of the profile, if it is used, by their kind.
    pub of_profile: BTreeMap<&'static str, BTreeSet<String>>,
    /// The empty root types that the profile does without.
    pub needless_roots: BTreeSet<String>,
    /// Whether `range` has become a list of two integers.
    pub has_bounded_ranges: bool,
}

#[derive(Debug, PartialEq)]
pub struct Difference {
    /// Fields and names from the top of the IR. An entity is named by its id.
    pub path: Vec<String>,
    pub old: Option<Value>,
    pub new: Option<Value>,
}

impl Difference {
    /// Whether it leaves all nodes, values, links and operations alone. What no line here names does not.
    pub fn is_of_definition(&self) -> bool {
        let path = Vec::from_iter(self.path.iter().map(String::as_str));
        match path[..] {
            // A data type reads and completes the values that come later, so it may only take more of them.
            ["types", "data", _, ref inner @ ..] => inner.is_empty() || is_demand(inner),
            ["types", ..] | ["inputs", _, "required"] => true,
            ["nodes", _, "capabilities", _, ref slot @ ..]
            | ["nodes" | "relationships" | "open_requirements" | "groups" | "policies", _, ref slot @ ..] => {
                // The type of a slot is its definition's. A change of its value is a difference of its own.
                matches!(slot, ["properties" | "attributes", _, "type" | "key_schema" | "entry_schema", ..])
            }
            _ => false,
        }
    }
}

/// Whether a path in a data type leads to what it demands of a value.
fn is_demand(path: &[&str]) -> bool {
    match path {
        ["required" | "validation", ..] => true,
        ["properties", _, inner @ ..] | ["key_schema" | "entry_schema", inner @ ..] => is_demand(inner),
        _ => false,
    }
}

/// Both are whole IRs, as JSON.
pub fn compare(mut old: Value, mut new: Value, renaming: &Renaming) -> Vec<Difference> {
    normalise::normalise(&mut old, &mut new, renaming);
    let profile = Profile::take(&mut old, &mut new, renaming);
    let mut comparison = Comparison { profile: &profile, path: Vec::new(), differences: Vec::new() };
    comparison.visit(Some(&old), Some(&new), &[]);
    comparison.differences
}

struct Comparison<'c> {
    profile: &'c Profile,
    path: Vec<String>,
    differences: Vec<Difference>,
}

/// The id of each item, if all are entities.
fn ids(items: &[Value]) -> Option<Vec<&str>> {
    items.iter().map(|item| item.get("id")?.as_str()).collect()
}

impl<'c> Comparison<'c> {
    fn visit(&mut self, old: Option<&Value>, new: Option<&Value>, inherited: &[Inherited<'c>]) {
        if old == new || self.is_of_profile(old, new, inherited) {
            return;
        }
        match (old, new) {
            // In the IR, an integer equals the float of the same value.
            (Some(Value::Number(a)), Some(Value::Number(b))) if a.as_f64() == b.as_f64() => {}
            (Some(a @ Value::Object(_)), Some(b @ Value::Object(_))) => self.visit_fields(a, b, inherited),
            (Some(Value::Array(a)), Some(Value::Array(b))) => self.visit_items(a, b),
            // An empty section is left out, so what one side has of it is compared member by member.
            (Some(only @ Value::Object(members)), None) | (None, Some(only @ Value::Object(members)))
                if !members.is_empty() && self.is_at_section() =>
            {
                let empty = Value::Object(Default::default());
                if old.is_some() {
                    self.visit_fields(only, &empty, inherited)
                } else {
                    self.visit_fields(&empty, only, inherited)
                }
            }
            _ => self.differ(old.cloned(), new.cloned()),
        }
    }

    fn differ(&mut self, old: Option<Value>, new: Option<Value>) {
        self.differences.push(Difference { path: self.path.clone(), old, new });
    }

    fn is_at_section(&self) -> bool {
        self.path.last().is_some_and(|field| ["properties", "attributes", "requirements"].contains(&field.as_str()))
    }

    fn is_of_profile(&self, old: Option<&Value>, new: Option<&Value>, inherited: &[Inherited<'c>]) -> bool {
        match self.path.first().map(String::as_str) {
            Some("types") => inherited.iter().any(|it| it.old == old && it.new == new),
            // Only a whole member can be idle, and no field of one.
            _ => {
                let section = self.path.iter().rev().nth(1).map_or("", String::as_str);
                let is_member = ["properties", "attributes", "operations"].contains(&section);
                let is_group_interface =
                    matches!(&self.path[..], [top, _, last] if top == "groups" && last == "interfaces");
                (is_member || is_group_interface) && inherited.iter().any(|it| it.explains_idle(old, new))
            }
        }
    }

    fn visit_fields(&mut self, old: &Value, new: &Value, inherited: &[Inherited<'c>]) {
        let inherited: Vec<_> = inherited.iter().copied().chain(self.inherited_here(old)).collect();
        let fields: BTreeSet<&String> =
            [old, new].into_iter().filter_map(Value::as_object).flat_map(|it| it.keys()).collect();
        for field in fields.into_iter().filter(|field| old.get(field) != new.get(field)) {
            let inner: Vec<_> = inherited.iter().map(|it| it.get(field)).collect();
            self.path.push(field.clone());
            self.visit(old.get(field), new.get(field), &inner);
            self.path.pop();
        }
    }

    /// What the type or the typed thing at the present place has from the profile.
    fn inherited_here(&self, record: &Value) -> Option<Inherited<'c>> {
        let kind = match Vec::from_iter(self.path.iter().map(String::as_str))[..] {
            ["types", kind, id] => return self.profile.inherited(kind, id),
            ["nodes", _] => "node",
            ["relationships" | "open_requirements", _] => "relationship",
            ["groups", _] => "group",
            ["nodes", _, "capabilities", _] | ["types", _, _, "capabilities", _] => "capability",
            ["nodes" | "relationships" | "open_requirements" | "groups", _, "interfaces", _] => "interface",
            _ => return None,
        };
        self.profile.inherited(kind, record.get("type")?.as_str()?)
    }

    fn visit_items(&mut self, old: &[Value], new: &[Value]) {
        if let Some((old_ids, new_ids)) = ids(old).zip(ids(new)).filter(|_| self.path.len() == 1) {
            let by_id = |ids: &[&str], items: &[Value]| -> Value {
                Value::Object(ids.iter().map(|id| (*id).to_owned()).zip(items.iter().cloned()).collect())
            };
            let found = self.differences.len();
            self.visit_fields(&by_id(&old_ids, old), &by_id(&new_ids, new), &[]);
            if self.differences.len() == found && old_ids != new_ids {
                self.differ(Some(old_ids.into()), Some(new_ids.into()));
            }
        } else if old.len() == new.len() {
            for (position, (old, new)) in old.iter().zip(new).enumerate() {
                self.path.push(position.to_string());
                self.visit(Some(old), Some(new), &[]);
                self.path.pop();
            }
        } else {
            self.differ(Some(old.into()), Some(new.into()));
        }
    }
}
