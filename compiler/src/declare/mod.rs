//! Declares every type: takes the loaded files, and returns namespaces and flattened types.
//!
//! Invariant: every type gets a result. A cycle or a missing parent is reported once and marks the
//! type incomplete; later passes stay quiet about its members. From here on, all dialects are one model.

mod ancestry;
mod artifact;
mod base;
mod data_order;
mod flatten;
mod function;
mod interface;
mod layout;
mod lookup;
mod members;
mod missing_import;
mod model;
mod narrow;
mod property;
mod requirement;
mod scopes;
mod units;

pub use artifact::Artifact;
pub use function::{Function, Signature};
pub use layout::{Clauses, Layout, Named, Operation, Property, Requirement, Restriction, Schema, Wanted};
pub use members::Members;
pub use model::{Base, Model, Type, TypeId};
pub use property::{Role, fixed_value};
use scarpia_grammar::Code;
use scarpia_grammar::keynames::{Key, TypeKind};
use scarpia_grammar::yaml::Node;
use scarpia_stdlib::Standing;
pub use scopes::{Definition, Miss, Namespace, Scopes};
pub use units::{Number, Units};

use crate::load::{File, FileId, Program};
use crate::report::{Report, at};

/// Lays definitions over what they inherit. Types use it, and so do the templates that refine them.
pub struct Refiner<'r, 'a> {
    pub model: &'r Model<'a>,
    pub report: &'r mut Report<'a>,
}

impl<'a> Model<'a> {
    pub fn declare(program: &'a Program, report: &mut Report<'a>) -> Self {
        let mut model = Self::with_builtins(Scopes::new(program));
        model.declare_files(program, 0..program.files.len(), report);
        Self::finish(model, program, report)
    }

    /// All but the entry file, which `with_entry` adds.
    pub fn declare_imports(program: &'a Program, report: &mut Report<'a>) -> Self {
        let mut model = Self::with_builtins(Scopes::new(program));
        model.declare_files(program, 1..program.files.len(), report);
        model
    }

    /// Apart from its entry, `program` must have the files that were declared, and the scopes must follow it.
    pub fn with_entry(mut self, program: &'a Program, report: &mut Report<'a>) -> Self {
        self.declare_files(program, 0..1, report);
        Self::finish(self, program, report)
    }

    fn declare_files(&mut self, program: &'a Program, files: std::ops::Range<FileId>, report: &mut Report<'a>) {
        let first = self.types.len();
        files.clone().for_each(|id| self.name_definitions(id, &program.files[id], report));
        let order = self.link_parents(first, report);
        self.flatten(&order, report);
        files.for_each(|id| self.declare_functions(id, &program.files[id], report));
    }

    fn finish(mut model: Self, program: &'a Program, report: &mut Report<'a>) -> Self {
        let is_normative =
            |namespace, name: &str| matches!(namespace, Namespace::Type(kind) if model.is_normative_name(kind, name));
        model.scopes.duplicates(is_normative).into_iter().for_each(|diagnostic| report.add(diagnostic));
        model.declare_service_functions(&program.files[crate::load::ENTRY], report);
        model
    }

    fn with_builtins(scopes: Scopes<'a>) -> Self {
        let builtin =
            |&(id, name, base)| Type { base, units: Units::builtin(id), ..Type::new(id, TypeKind::Data, name, None) };
        let types = model::BUILTINS.iter().map(builtin).collect();
        Self { types, functions: Vec::new(), scopes, redefines_builtins: false }
    }

    pub fn is_normative_name(&self, kind: TypeKind, name: &str) -> bool {
        let found = self.scopes.normative.and_then(|(_, version)| version.find(kind.section(), name));
        found.is_some_and(|entry| entry.name == name && entry.standing == Standing::Normative)
    }

    /// Whether a type with that key takes the name of a built-in data type, or the short name of a normative type.
    pub fn hides_builtin(&self, kind: TypeKind, key: Node<'_>) -> bool {
        let version = self.scopes.normative.filter(|_| key.is_simple_profile());
        let normative = version.and_then(|(_, version)| version.find(kind.section(), key.text()));
        normative.is_some_and(|entry| entry.name != key.text())
            || (kind == TypeKind::Data && lookup::builtin_named(key.text()) == Some(TypeId::DURATION))
    }

    fn name_definitions(&mut self, id: FileId, file: &'a File, report: &mut Report<'a>) {
        let Some(root) = file.root() else { return };
        if let (Some(profile), Some((key, _))) = (root.field(Key::Profile), root.entry(Key::Service)) {
            let diagnostic =
                at(Code::NonstandardDefinition, key, "a file that defines a profile cannot also define a service");
            report.add(diagnostic.related(profile.span(), "the profile is named here"));
        }
        for (key, body) in root.section(Key::Repositories) {
            self.scopes.define(Namespace::Repository, Definition { file: id, key, body, index: 0 });
        }
        for kind in TypeKind::ALL {
            for (key, body) in root.section(Key::Types(kind)) {
                let Some(name) = key.as_name() else { continue };
                let builtin = lookup::builtin_named(name).filter(|_| kind == TypeKind::Data);
                if builtin == Some(TypeId::DURATION) {
                    // Files had types of this name before Scarpia did, and theirs win.
                    self.redefines_builtins = true;
                } else if builtin.zip(key.dialect()).is_some_and(|(builtin, dialect)| builtin.is_standard_in(dialect)) {
                    let diagnostic = at(
                        Code::DuplicateDefinition,
                        key,
                        format!("`{name}` is a built-in type, and cannot be defined again"),
                    );
                    // A published profile keeps its own meaning of the name.
                    let is_kept = !key.is_simple_profile() && file.profile.is_some();
                    report.add(diagnostic.error_if(!key.is_simple_profile() && !is_kept));
                    if !is_kept {
                        continue;
                    }
                    self.redefines_builtins = true;
                }
                if key.is_simple_profile() && !file.location.is_builtin() && self.is_normative_name(kind, name) {
                    let diagnostic = at(Code::RedefinedNormativeType, key, "this file defines normative types again")
                        .note("its definitions replace the built-in ones, everywhere in the service");
                    report.add_once_per_file(diagnostic.help("remove them, or give them names of your own"));
                }
                let index = self.types.len() as u32;
                self.types.push(Type::new(TypeId(index), kind, name, Some((id, Named { key, body }))));
                self.scopes.define(Namespace::Type(kind), Definition { file: id, key, body, index });
            }
        }
    }
}
