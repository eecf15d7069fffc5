//! What differs between an old instance and its new definition, down to the fields of data types.

use scarpia_ir::internal::display::Key;
use scarpia_ir::internal::{
    ArtifactFields, CapabilityFields, Declared, Feature, HandlerFields, InterfaceFields, Needs, NodeFields,
    OperationFields, RelationshipFields, artifact_value,
};
use scarpia_ir::{Artifact, Capability, Expr, Handler, Interface, Map, Operation, Part, Slot, Text, Value};

use crate::comparison::{Comparison, Side, Sources};
use crate::instance::Instance;
use crate::member::{Cell, Member, Role};
use crate::retype::Retyped;
use crate::same::{has_new_content, is_same_file, merged, options};
use crate::seen::Seen;
use crate::shape::{entries, items, sets_immutable};
use crate::wording::Wording;
use crate::{Change, Tagged};

/// A member whose value changes, and not merely its definition.
#[derive(Clone, Copy)]
pub(crate) struct Touched<'a> {
    pub member: Member<'a>,
    /// Whether handlers hear of it. An artifact can change without new content.
    pub raises: bool,
}

#[derive(Clone, Default)]
pub(crate) struct Diff<'a> {
    pub changes: Vec<Change>,
    pub touched: Vec<Touched<'a>>,
    /// What a reader must know to read the definitions in `changes`.
    pub features: Vec<Feature>,
}

impl Diff<'_> {
    pub fn push(&mut self, path: impl Into<Text>, old: Tagged, new: Tagged, forces_replacement: bool) {
        self.changes.push(Change { path: path.into(), old, new, forces_replacement, wording: None });
    }

    /// Has the text form show the last change as the lines of two definitions, of an old and a new instance.
    pub fn word<T>(
        &mut self,
        comparison: &Comparison<'_>,
        [old, new]: [usize; 2],
        [before, after]: [Option<&T>; 2],
        lines: impl Fn(&Wording<'_>, &T) -> Vec<String>,
    ) {
        let wording =
            [(&comparison.old, old, before), (&comparison.new, new, after)].map(|(revision, instance, definition)| {
                definition
                    .map(|it| lines(&Wording::new(revision, &revision.instances[instance]), it))
                    .unwrap_or_default()
            });
        if let Some(change) = self.changes.last_mut() {
            change.wording = Some(Box::new(wording));
        }
    }
}

/// Text as a tagged value.
pub(crate) fn text(text: Option<&Text>) -> Tagged {
    text.map_or(Tagged::Unset, |text| Tagged::Value(text.clone().into()))
}

/// The values that a new instance starts with.
pub(crate) fn initial(comparison: &Comparison<'_>, instance: usize) -> Vec<Change> {
    let it = &comparison.new.instances[instance];
    let properties = it
        .property_sets()
        .flat_map(|(part, slots)| slots.keys().map(move |name| Member { part, role: Role::Property, name }));
    let artifacts = it.artifacts().keys().map(|name| Member { part: Part::Whole, role: Role::Artifact, name });
    let change = |member: Member<'_>| {
        let new = Some(comparison.shown(Side::New, Cell { instance, member })).filter(|new| *new != Tagged::Unset)?;
        Some(Change {
            path: member.to_string().into(),
            old: Tagged::Unset,
            new,
            forces_replacement: false,
            wording: None,
        })
    };
    properties.chain(artifacts).filter_map(change).collect()
}

/// Compares the new instance `new` with the old instance `old`.
pub(crate) fn diff<'a>(comparison: &Comparison<'a>, old: usize, new: usize, seen: &mut Seen) -> Diff<'a> {
    let before = &comparison.old.instances[old];
    let after = &comparison.new.instances[new];
    let uncertain = before.state.map_or(&[][..], |state| &state.uncertain);
    let mut differ = Differ { comparison, old, new, before, uncertain, diff: Diff::default() };
    // What was found of shared maps holds only for an instance that the snapshot says nothing more of.
    let is_plain = before.state.is_none_or(|state| state.capabilities.is_empty() && state.uncertain.is_empty());
    let seen = if is_plain { seen } else { &mut Seen::default() };

    // The views are taken apart with no `..`, so that a field that is added to one does not build until it is compared.
    if let Some(node) = after.node() {
        let NodeFields { properties, capabilities, artifacts, interfaces, handlers } = NodeFields::of(node);
        differ.properties(Part::Whole, before.properties, properties);
        differ.capabilities(capabilities, seen);
        differ.attributes();
        for (name, a, b) in merged(before.artifacts(), artifacts) {
            differ.artifact(name, a, b);
        }
        differ.interfaces(interfaces, seen);
        differ.handlers(handlers);
    } else if let Some(relationship) = after.relationship() {
        let RelationshipFields { properties, interfaces, handlers, allocation } = RelationshipFields::of(relationship);
        differ.properties(Part::Whole, before.properties, properties);
        differ.attributes();
        differ.interfaces(interfaces, seen);
        differ.handlers(handlers);
        differ.allocation(allocation);
    }
    differ.diff
}

fn is_constant(slots: &Map<Slot>) -> bool {
    slots.values().all(|slot| slot.expr.is_none())
}

/// Where an interface lists an operation.
#[derive(Clone, Copy, PartialEq)]
enum Section {
    Operations,
    Notifications,
}

impl Section {
    fn key(self) -> &'static str {
        match self {
            Self::Operations => "operations",
            Self::Notifications => "notifications",
        }
    }
}

/// Some fields of a definition, as the IR spells them.
pub(crate) fn definition(definition: Option<&impl serde::Serialize>, fields: &[&str]) -> Tagged {
    let whole = definition.and_then(|it| serde_json::to_value(it).and_then(serde_json::from_value::<Map<Value>>).ok());
    let pick = |whole: Map<Value>| fields.iter().filter_map(|&name| Some((name, whole.get(name)?.clone()))).collect();
    whole.map_or(Tagged::Unset, |whole| Tagged::Value(Value::Map(pick(whole))))
}

struct Differ<'w, 'a> {
    comparison: &'w Comparison<'a>,
    old: usize,
    new: usize,
    before: &'w Instance<'a>,
    uncertain: &'a [Text],
    diff: Diff<'a>,
}

impl<'a> Differ<'_, 'a> {
    fn is_uncertain(&self, member: Member<'_>) -> bool {
        !self.uncertain.is_empty() && self.uncertain.contains(&member.to_string().into())
    }

    fn cells(&self, member: Member<'a>) -> (Cell<'a>, Cell<'a>) {
        (Cell { instance: self.old, member }, Cell { instance: self.new, member })
    }

    fn capabilities(&mut self, new: &'a Map<Capability>, seen: &mut Seen) {
        static NO_SLOTS: Map<Slot> = Map::new();
        let properties_of = |capability: Option<&'a Capability>| match capability.map(CapabilityFields::of) {
            Some(CapabilityFields { properties }) => properties,
            None => &NO_SLOTS,
        };
        let old = self.before.capabilities();
        seen.unless_idle([old, new], || {
            for (name, a, b) in merged(old, new) {
                self.properties(Part::Capability(name), properties_of(a), properties_of(b));
            }
            new.values().all(|it| is_constant(&it.properties)) && old == new
        });
    }

    fn attributes(&mut self) {
        for retyped in self.comparison.retyped.get(&self.new).into_iter().flatten() {
            self.attribute(retyped);
        }
    }

    fn interfaces(&mut self, new: &'a Map<Interface>, seen: &mut Seen) {
        let old = self.before.interfaces;
        seen.unless_idle([old, new], || {
            for (name, a, b) in merged(old, new) {
                self.interface(name, a, b);
            }
            let mut operations = new.values().flat_map(|it| it.operations.values());
            operations.all(|it| is_constant(&it.inputs) && it.outputs.is_empty()) && old == new
        });
    }

    fn handlers(&mut self, new: &Map<Handler>) {
        for (name, a, b) in merged(self.before.handlers, new) {
            if !options(a, b, |a, b| self.comparison.same().handler(a, b)) {
                let [was, is] = [a, b].map(|it| definition(it, HandlerFields::NAMES));
                self.diff.push(format!("handlers{}", Key(name)), was, is, false);
                self.diff.word(self.comparison, [self.old, self.new], [a, b], |words, it| words.handler(it));
                let mut needs = Needs::default();
                a.into_iter().chain(b).for_each(|handler| needs.handler(handler));
                self.diff.features.extend(needs.features());
            }
        }
    }

    fn allocation(&mut self, new: &Map<Value>) {
        if let Some(old) = self.before.relationship().filter(|old| old.allocation != *new) {
            let [was, is] = [&old.allocation, new].map(|it| Tagged::Value(Value::Map(it.clone())));
            self.diff.push("allocation", was, is, false);
        }
    }

    fn properties(&mut self, part: Part<'a>, old: &'a Map<Slot>, new: &'a Map<Slot>) {
        for (name, a, b) in merged(old, new) {
            let member = Member { part, role: Role::Property, name };
            let changed = match (a, b) {
                (Some(a @ Slot { expr: None, .. }), Some(b @ Slot { expr: None, .. })) if !a.sensitive => {
                    let was = self.before.observed(member).or(a.value.as_ref());
                    was.unwrap_or(&Value::Null) != b.value.as_ref().unwrap_or(&Value::Null)
                }
                _ => self.comparison.is_changed(self.cells(member).1),
            };
            if changed || self.is_uncertain(member) {
                self.property(member, a, b);
            }
        }
    }

    fn property(&mut self, member: Member<'a>, a: Option<&'a Slot>, b: Option<&'a Slot>) {
        let (comparison, (old, new)) = (self.comparison, self.cells(member));
        let Some(slot) = b.or(a) else { return };
        let tree = |side, cell: Cell<'_>, slot: Option<&Slot>| match comparison.value(side, cell) {
            Some(value) => Some(Expr::Literal(value)),
            None => Some(comparison.fold(side, cell.instance, slot?.expr.as_ref()?)),
        };
        let mut declared =
            if b.is_some() { comparison.new.declared(new, slot) } else { comparison.old.declared(old, slot) };
        declared.is_sensitive |= a.is_some_and(|slot| slot.sensitive);
        let first = self.diff.changes.len();
        if let (Some(a), Some(b)) = (tree(Side::Old, old, a), tree(Side::New, new, b)) {
            self.descend(member.to_string(), &a, &b, &declared);
        }
        if self.diff.changes.len() == first {
            // The definitions agree, so it is the snapshot that does not know what was applied.
            let new = comparison.shown(Side::New, new);
            let old = if new == Tagged::Sensitive { Tagged::Sensitive } else { Tagged::Unknown };
            self.diff.push(member.to_string(), old, new, declared.is_immutable());
        }
        self.diff.touched.push(Touched { member, raises: true });
    }

    /// Lists the smallest parts of two values that differ.
    fn descend(&mut self, path: String, old: &Expr, new: &Expr, declared: &Declared<'_>) {
        if self.comparison.same().expr(old, new) && !self.comparison.follows_change(self.new, new) {
            return;
        }
        let parts = match (entries(old), entries(new), items(old), items(new)) {
            (Some(old), Some(new), ..) => {
                let part = |(key, a, b): (&Text, Option<&Expr>, Option<&Expr>)| {
                    (
                        Key(key).to_string(),
                        a.cloned().unwrap_or_default(),
                        b.cloned().unwrap_or_default(),
                        declared.at_key(key),
                    )
                };
                merged(&old, &new).map(part).collect()
            }
            (.., Some(old), Some(new)) => {
                let item = |items: &[Expr], at: usize| items.get(at).cloned().unwrap_or_default();
                let part = |at| (format!("[{at}]"), item(&old, at), item(&new, at), declared.entry());
                (0..old.len().max(new.len())).map(part).collect()
            }
            _ => Vec::new(),
        };
        let first = self.diff.changes.len();
        parts.iter().for_each(|(key, old, new, part)| self.descend(format!("{path}{key}"), old, new, part));
        let found = &self.diff.changes[first..];
        // The keys of a secret are a part of it, and a list whose length changes reads best as a whole.
        let is_resized = matches!((items(old), items(new)), (Some(old), Some(new)) if old.len() != new.len());
        if found.is_empty() || declared.is_sensitive || is_resized {
            let forces = match found {
                [] => sets_immutable(declared, old) || sets_immutable(declared, new),
                _ => found.iter().any(|change| change.forces_replacement),
            };
            let [old, new] = [old, new].map(|expr| match expr {
                Expr::Literal(Value::Null) => Tagged::Unset,
                _ if declared.holds_secret() => Tagged::Sensitive,
                _ => expr.as_literal().cloned().into(),
            });
            self.diff.changes.truncate(first);
            self.diff.push(path, old, new, forces || declared.is_immutable());
        }
    }

    fn attribute(&mut self, it: &Retyped<'a>) {
        let (member, (old, new)) = (it.member, self.cells(it.member));
        if let Some([a, b]) = &it.types {
            self.diff.push(format!("{member}.type"), text(Some(a)), text(Some(b)), false);
        }
        if it.loses_value {
            let initial = self.stated(Side::New, self.comparison.new.slot(new));
            let held =
                if initial == Tagged::Sensitive { Tagged::Sensitive } else { self.comparison.shown(Side::Old, old) };
            self.diff.push(member.to_string(), held, initial, false);
            self.diff.touched.push(Touched { member, raises: true });
        }
    }

    fn artifact(&mut self, name: &'a Text, old: Option<&Artifact>, new: Option<&Artifact>) {
        let member = Member { part: Part::Whole, role: Role::Artifact, name };
        let first = self.diff.changes.len();
        let [a, b] =
            [old, new].map(|artifact| move || Tagged::from(Some(artifact.map(artifact_value).unwrap_or_default())));
        let mut raises = !options(old, new, |old, new| !has_new_content(old, new));
        if !options(old, new, is_same_file) {
            self.diff.push(member.to_string(), a(), b(), false);
        } else if self.is_uncertain(member) {
            raises = true;
            self.diff.push(member.to_string(), Tagged::Unknown, b(), false);
        }
        if let (Some(old), Some(new)) = (old, new) {
            let ArtifactFields { deploy_path, properties } = ArtifactFields::of(old);
            if *deploy_path != new.deploy_path {
                let [old, new] = [old, new].map(|artifact| text(artifact.deploy_path.as_ref()));
                self.diff.push(format!("{member}.deploy_path"), old, new, false);
            }
            for (name, a, b) in merged(properties, &new.properties) {
                if !options(a, b, |a, b| self.comparison.same().slot(a, b)) {
                    let [a, b] = [(Side::Old, a), (Side::New, b)].map(|(side, slot)| self.stated(side, slot));
                    self.diff.push(format!("{member}.properties{}", Key(name)), a, b, false);
                }
            }
        }
        if self.diff.changes.len() > first {
            self.diff.touched.push(Touched { member, raises });
        }
    }

    /// What the definition of a slot says by itself.
    fn stated(&self, side: Side, slot: Option<&Slot>) -> Tagged {
        match slot {
            Some(slot) if Declared::of(slot, &self.comparison.revision(side).ir.types.data).holds_secret() => {
                Tagged::Sensitive
            }
            Some(Slot { expr: Some(_), .. }) => Tagged::Unknown,
            _ => Some(slot.and_then(|slot| slot.value.clone()).unwrap_or_default()).into(),
        }
    }

    fn interface(&mut self, name: &'a Text, old: Option<&'a Interface>, new: Option<&'a Interface>) {
        static EMPTY: std::sync::LazyLock<Interface> = std::sync::LazyLock::new(Interface::default);
        let InterfaceFields { operations, notifications } = InterfaceFields::of(old.unwrap_or(&EMPTY));
        let new = new.unwrap_or(&EMPTY);
        for (operation, a, b) in merged(operations, &new.operations) {
            self.operation(name, Section::Operations, operation, a, b);
        }
        for (notification, a, b) in merged(notifications, &new.notifications) {
            self.operation(name, Section::Notifications, notification, a, b);
        }
    }

    fn operation(
        &mut self,
        interface: &'a Text,
        section: Section,
        name: &'a Text,
        old: Option<&'a Operation>,
        new: Option<&'a Operation>,
    ) {
        static BARE: std::sync::LazyLock<Operation> = std::sync::LazyLock::new(Operation::default);
        let old = old.unwrap_or(&BARE);
        let new = new.unwrap_or(&BARE);
        let OperationFields { implementation, inputs, outputs } = OperationFields::of(old);
        let same = self.comparison.same();
        let instances = [self.old, self.new];
        let path = |last: &str| format!("interfaces{}.{}{}.{last}", Key(interface), section.key(), Key(name));
        let [a, b] = [implementation.as_deref(), new.implementation.as_deref()];
        if !options(a, b, |a, b| same.implementation(a, b)) {
            let [was, is] = [a, b].map(|it| Tagged::from(Some(it.map(implementation_value).unwrap_or_default())));
            self.diff.push(path("implementation"), was, is, false);
            self.diff.word(self.comparison, instances, [a, b], |words, it| words.implementation(it));
        }
        if !same.outputs(outputs, &new.outputs) {
            let [a, b] = [old, new].map(|it| serde_json::to_value(&it.outputs).and_then(serde_json::from_value).ok());
            self.diff.push(path("outputs"), a.into(), b.into(), false);
            self.diff.word(self.comparison, instances, [Some(old), Some(new)], |words, it| words.outputs(&it.outputs));
        }
        for (input, a, b) in merged(inputs, &new.inputs) {
            let member = Member { part: Part::Interface(interface), role: Role::Input(name), name: input };
            let (before, after) = self.cells(member);
            let is_same = options(a, b, |a, b| same.slot(a, b));
            let expr = b.and_then(|slot| slot.expr.as_ref()).filter(|_| section == Section::Operations);
            // What an input reads of its own entity is listed there.
            let follows = expr.is_some_and(|expr| {
                self.comparison.is_changed(after)
                    && self.comparison.changed_source(self.new, expr, Sources::Foreign).is_some()
            });
            let follows = follows || self.is_uncertain(member);
            if is_same && !follows {
                continue;
            }
            let slots = [a, b];
            let (a, b) = match section {
                Section::Operations => {
                    (self.comparison.shown(Side::Old, before), self.comparison.shown(Side::New, after))
                }
                Section::Notifications => (self.stated(Side::Old, a), self.stated(Side::New, b)),
            };
            if follows {
                self.diff.touched.push(Touched { member, raises: false });
            } else if a.known().is_some() && (a == b || self.is_echo(&a, &b)) {
                continue;
            }
            let a = if b == Tagged::Sensitive && a != Tagged::Unset { Tagged::Sensitive } else { a };
            // Where no value is known, it is the expression that tells what has changed.
            let is_vague = !is_same && [&a, &b].contains(&&Tagged::Unknown) && ![&a, &b].contains(&&Tagged::Sensitive);
            self.diff.push(path(&format!("inputs{}", Key(input))), a, b, false);
            if is_vague {
                self.diff.word(self.comparison, instances, slots, |words, it| Vec::from_iter(words.slot(it)));
            }
        }
    }

    /// Whether an input merely repeats a property or artifact that is listed already, having been folded from it.
    fn is_echo(&self, old: &Tagged, new: &Tagged) -> bool {
        let repeats = |touched: &Touched<'a>| {
            let (before, after) = self.cells(touched.member);
            let a = self.comparison.shown(Side::Old, before);
            let b = self.comparison.shown(Side::New, after);
            let field =
                |whole: &Tagged, name| Tagged::from(whole.known().and_then(|it| it.as_map()?.get(name).cloned()));
            match touched.member.role {
                Role::Property => (&a, &b) == (old, new),
                Role::Artifact => {
                    ["digest", "file", "version"].iter().any(|name| (&field(&a, name), &field(&b, name)) == (old, new))
                }
                _ => false,
            }
        };
        self.diff.touched.iter().any(repeats)
    }
}

fn implementation_value(implementation: &scarpia_ir::Implementation) -> Value {
    let dependencies = Some(&implementation.dependencies).filter(|all| !all.is_empty());
    let fields = [
        ("primary", implementation.primary.as_ref().map(artifact_value)),
        ("dependencies", dependencies.map(|all| all.iter().map(artifact_value).collect())),
        ("timeout", implementation.timeout.map(|seconds| Value::from(seconds as f64))),
        ("host", implementation.host.clone().map(Value::from)),
    ];
    Value::Map(fields.into_iter().filter_map(|(name, value)| Some((name, value?))).collect())
}
