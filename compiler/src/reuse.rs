//! Keeps imports declared and checked: between keystrokes, and for all the services of a folder that share them.
//!
//! Invariant: it is used only while the imports are the very same parsed files and nothing in them can
//! depend on the entry, so the findings are those of a run from scratch.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashSet;
use scarpia_grammar::keynames::{Key, TypeKind};
use scarpia_grammar::yaml::Node;
use scarpia_grammar::{Code, Lowered};
use self_cell::self_cell;

use crate::declare::{Model, Type, TypeId};
use crate::load::{ENTRY, File, Import, Program};
use crate::report::Report;
use crate::resolve::{CheckedTypes, Goal, GraphFunction, Request};
use crate::service::Service;
use crate::{Location, Options};

static NO_FILES: BTreeMap<Location, Vec<u8>> = BTreeMap::new();

type Types<'a> = (Model<'a>, Report<'a>);
type Findings<'a> = (Report<'a>, Vec<(Node<'a>, Node<'a>)>);

self_cell! {
    struct Declared {
        owner: Program,
        #[covariant]
        dependent: Types,
    }
}

self_cell! {
    struct Checked {
        owner: (Declared, Options, Vec<bool>),
        #[covariant]
        dependent: Findings,
    }
}

pub struct Imports {
    checked: Checked,
    /// The names that the imports use for types. In Simple Profile, the entry can supply them.
    mentions: FxHashSet<String>,
    /// For each of their types, whether it has been checked here once and for all.
    settled: Vec<bool>,
}

/// Whether a report is to keep what each name resolved to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum References {
    Kept,
    Dropped,
}

impl Imports {
    pub fn new(mut program: Program, options: &Options, references: References) -> Self {
        program.empty_entry(&options.limits);
        program.inputs.clear();
        let mentions = program.files.iter().flat_map(|file| &file.parsed.type_mentions);
        let mentions = mentions.map(|(_, name)| name.clone()).collect();
        let declared = Declared::new(program, |program| {
            let mut report = Report::default();
            report.references = (references == References::Kept).then(Vec::new);
            (Model::declare_imports(program, &mut report), report)
        });
        let options =
            Options { limits: options.limits, loads_all_builtins: options.loads_all_builtins, ..Options::default() };
        let settled = settled_types(&declared.borrow_dependent().0);
        let unsettled: Vec<bool> = settled.iter().map(|is_settled| !is_settled).collect();
        let checked = Checked::new((declared, options, unsettled), |(declared, options, unsettled)| {
            let (model, report) = declared.borrow_dependent();
            let request = Request::new(declared.borrow_owner(), model, &NO_FILES, options, Goal::Check);
            let (_, mut report) =
                Service::check(Request { types: CheckedTypes::AllBut(unsettled), ..request }, report.clone());
            let references = report.references.take().unwrap_or_default();
            (report, references)
        });
        Self { checked, mentions, settled }
    }

    /// The types that each run must still check.
    pub fn checked_types(&self) -> CheckedTypes<'_> {
        CheckedTypes::AllBut(&self.settled)
    }

    pub fn are_those_of(&self, program: &Program) -> bool {
        let known = &self.checked.borrow_owner().0.borrow_owner().files;
        let is_same = |(old, new): (&File, &File)| {
            Arc::ptr_eq(&old.parsed, &new.parsed)
                && old.is_library == new.is_library
                && old.imports.iter().map(|import| import.target).eq(new.imports.iter().map(|import| import.target))
        };
        let misses = |file: &File| file.imports.iter().any(|import| import.target.is_none() && import.prefix.is_none());
        known.len() == program.files.len()
            && misses(&known[ENTRY]) == misses(&program.files[ENTRY])
            && known.iter().zip(&program.files).skip(1).all(is_same)
    }

    /// The model of the whole program. `None` if the entry can change what is found in the imports.
    pub fn under<'a>(&'a self, program: &'a Program, wanted: References) -> Option<Types<'a>> {
        let (model, _) = self.checked.borrow_owner().0.borrow_dependent();
        let root = program.files[ENTRY].root()?;
        if self.depend_on_types_of(root) || root.field(Key::Service).is_some_and(|it| self.depend_on_service(it)) {
            return None;
        }
        let (report, references) = self.checked.borrow_dependent();
        let mut report = report.clone();
        report.references = (wanted == References::Kept).then(|| references.clone());
        let mut model = model.clone();
        if !sees_the_same(&self.checked.borrow_owner().0.borrow_owner().files[ENTRY], &program.files[ENTRY]) {
            model.scopes.follow(program);
        }
        Some((model.with_entry(program, &mut report), report))
    }

    fn depend_on_types_of(&self, entry: Node<'_>) -> bool {
        let (model, _) = self.checked.borrow_owner().0.borrow_dependent();
        // These stand at the first place that leads to them, and the entry's types decide which that is.
        let depend_on_order = self.have(&[Code::TypeCycle, Code::NonstandardType, Code::UnimportedType]);
        // An import may mean a built-in type by another of its names.
        let is_builtin = |kind: TypeKind, name: &str| {
            let found = model.scopes.normative.and_then(|(_, version)| version.find(kind.section(), name));
            found.is_some_and(|builtin| builtin.name == name)
        };
        TypeKind::ALL.into_iter().any(|kind| {
            let mut names = entry.section(Key::Types(kind)).map(|(key, _)| key.text());
            names.any(|name| depend_on_order || self.mentions.contains(name) || is_builtin(kind, name))
        })
    }

    /// A service can add a signature to an imported function, and less is asked of the type that it stands in for.
    fn depend_on_service(&self, service: Node<'_>) -> bool {
        service.field(Key::Functions).is_some()
            || (service.field(Key::Substitution).is_some() && self.have(&[Code::NonstandardDefinition]))
    }

    fn have(&self, codes: &[Code]) -> bool {
        let (report, _) = self.checked.borrow_dependent();
        report.found().iter().any(|found| codes.contains(&found.code))
    }
}

fn sees_the_same(old: &File, new: &File) -> bool {
    let is_same = |(old, new): (&Import, &Import)| old.target == new.target && old.prefix == new.prefix;
    old.profile == new.profile
        && old.is_library == new.is_library
        && old.imports.len() == new.imports.len()
        && old.imports.iter().zip(&new.imports).all(is_same)
}

/// For each type, whether checking it finds the same in any service.
fn settled_types(model: &Model<'_>) -> Vec<bool> {
    let is_settled = |id| !model[id].layout.has_rules() && model[id].body().is_none_or(is_self_contained);
    let mut settled: Vec<bool> = model.type_ids().map(is_settled).collect();
    let mut pending: Vec<TypeId> = model.type_ids().filter(|id| !settled[id.index()]).collect();
    // The defaults and validations of a data type apply wherever it is used.
    if pending.iter().any(|id| model[*id].kind == TypeKind::Data) {
        return vec![false; settled.len()];
    }

    // A refinement is checked together with the values and implementations that it takes over.
    let mut refiners = vec![Vec::new(); settled.len()];
    for id in model.type_ids() {
        refined_types(&model[id]).for_each(|refined| refiners[refined.index()].push(id));
    }
    while let Some(id) = pending.pop() {
        for refiner in &refiners[id.index()] {
            if std::mem::take(&mut settled[refiner.index()]) {
                pending.push(*refiner);
            }
        }
    }
    settled
}

/// Its parent, and the types of its capabilities, interfaces and relationships.
fn refined_types<'t>(own: &'t Type<'_>) -> impl Iterator<Item = TypeId> + 't {
    let relationships = own.layout.requirements.iter().map(|(_, requirement)| &requirement.relationship);
    let holders = relationships.chain([&own.layout]);
    let layouts = holders.flat_map(|holder| {
        let parts = holder.capabilities.iter().chain(holder.interfaces.iter());
        parts.map(|(_, part)| part).chain([holder])
    });
    layouts.filter_map(|layout| layout.type_id).chain(own.parent)
}

fn is_self_contained(node: Node<'_>) -> bool {
    if let Some(call) = node.call() {
        let reads_graph = match call.name {
            "value" => false,
            _ if call.is(Lowered::Path) => call.args.get(0).is_none_or(|start| start.text() != "value"),
            name => name.starts_with("get_") || GraphFunction::from_name(name).is_some(),
        };
        return !reads_graph && call.args.iter().all(is_self_contained);
    }
    node.items().iter().all(is_self_contained)
        && node.entries().all(|(key, value)| !acts(key, value) && is_self_contained(value))
}

/// Whether an entry of a type runs, writes or looks for something. An operation that is only declared does not.
fn acts(key: Node<'_>, value: Node<'_>) -> bool {
    // The short notation of an operation is its implementation.
    match key.key() {
        Some(Key::BareOperation) => value.is_short(),
        Some(Key::Operations | Key::Notifications) => value.named_items().any(|(_, body)| body.is_short()),
        Some(Key::Artifacts | Key::Filter | Key::Handlers | Key::Implementation | Key::Outputs | Key::Triggers) => true,
        _ => false,
    }
}
