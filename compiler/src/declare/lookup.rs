//! Resolves the name of a type, and explains it when there is none.

use scarpia_grammar::keynames::TypeKind;
use scarpia_grammar::yaml::Node;
use scarpia_grammar::{Code, Diagnostic, Dialect, NEEDS_1_1};
use scarpia_stdlib::Standing;

use super::model::BUILTINS;
use super::{Miss, Model, Namespace, TypeId};
use crate::load::{FileId, simple_version};
use crate::report::{Report, at};

impl<'a> Model<'a> {
    /// The type that a name means, with an error if there is none.
    pub fn resolve_type(&self, kind: TypeKind, name: Node<'a>, report: &mut Report<'a>) -> Option<TypeId> {
        let found = self.find_type(kind, name, report);
        if found.is_none()
            && name.as_name().is_some()
            && let Some(diagnostic) = self.unknown_type(kind, name, report)
        {
            report.add(diagnostic);
        }
        found
    }

    /// The type that a name means, if any. A name that is found in a way that the standard lacks gets a warning.
    pub fn find_type(&self, kind: TypeKind, name: Node<'a>, report: &mut Report<'a>) -> Option<TypeId> {
        let text = name.as_name()?;
        let file = self.scopes.file_of(name);
        let builtin = (kind == TypeKind::Data).then(|| builtin_named(text)).flatten();
        if let Some(id) = builtin.filter(|id| name.dialect().is_some_and(|dialect| id.is_standard_in(dialect))) {
            let is_redefined = self.redefines_builtins && self.scopes.find(file, Namespace::Type(kind), text).is_ok();
            if !is_redefined {
                return Some(id);
            }
        }
        let is_normative_file = self.scopes.normative.is_some_and(|(normative, _)| normative == file);
        let found = match self.scopes.find(file, Namespace::Type(kind), text) {
            Ok(definition) if !is_normative_file => Some(TypeId(definition.index)),
            _ => self
                .find_implicit(kind, name, report)
                .or_else(|| foreign_builtin(builtin?, name, report))
                .or_else(|| self.misnamed_builtin(kind, name, report)),
        }?;
        if let Some(key) = self[found].key_node() {
            report.refer(name, key);
        }
        Some(found)
    }

    /// A normative type by its full name. A file's own definition of it wins, for the built-in types too.
    pub fn normative_type(&self, kind: TypeKind, full_name: &str) -> Option<TypeId> {
        let (builtin, _) = self.scopes.normative?;
        let all = self
            .scopes
            .all_named(Namespace::Type(kind), full_name)
            .iter()
            .filter(|found| found.key.is_simple_profile());
        all.min_by_key(|found| (found.file == builtin, found.file)).map(|found| TypeId(found.index))
    }

    /// The types that need no import: normative ones, those of libraries, and in Simple Profile those of any file.
    fn find_implicit(&self, kind: TypeKind, name: Node<'a>, report: &mut Report<'a>) -> Option<TypeId> {
        let all = self.scopes.all_named(Namespace::Type(kind), name.text());
        let from_library = all.iter().find(|found| self.scopes.is_library(found.file)).map(|found| TypeId(found.index));
        let Some((builtin, version)) = self.scopes.normative.filter(|_| name.is_simple_profile()) else {
            return from_library;
        };
        // A prefixed import passes on the normative types that it sees.
        let bare = name.text().rsplit_once(':').map(|(_, bare)| bare).filter(|bare| bare.starts_with("tosca."));
        let entry = version.find(kind.section(), name.text()).or_else(|| version.find(kind.section(), bare?));
        if let Some((entry, id)) = entry.and_then(|entry| Some((entry.name, self.normative_type(kind, entry.name)?))) {
            let own_version = name.dialect().and_then(simple_version).and_then(|own| own.find(kind.section(), entry));
            let standing = own_version.map_or(Standing::OtherVersion, |entry| entry.standing);
            if standing != Standing::Normative && self[id].declared.is_some_and(|(file, _)| file == builtin) {
                let title = name.dialect().map_or("", |dialect| dialect.title());
                let help = if standing == Standing::OtherVersion {
                    "use this version's name for it"
                } else {
                    "define it, or import a file that does"
                };
                let diagnostic =
                    at(Code::NonstandardType, name, format!("`{entry}` is not a normative type of {title}"));
                // Before 1.2 gave the name to a kind of string, files used it for any structure.
                if entry == "tosca.datatypes.json" {
                    report.add_once_per_file(diagnostic.note("Scarpia lets it hold any value"));
                    return Some(TypeId::ANY);
                }
                report.add_once_per_file(
                    diagnostic.note("Scarpia uses its built-in definition, but other tools may have none").help(help),
                );
            }
            return Some(id);
        }
        from_library.or_else(|| {
            let found = all.iter().min_by_key(|found| found.file)?;
            let diagnostic = at(Code::UnimportedType, name, format!("this file does not import `{}`", name.text()))
                .related(found.key.span(), "it is defined here")
                .help("import the file that defines it");
            // Behind a prefix, the bare name is no oversight of an import: it is the wrong name.
            let is_prefixed = self.prefixed_spelling(self.scopes.file_of(name), kind, name.text()).is_some();
            (!is_prefixed).then(|| report.add_once_per_file(diagnostic)).map(|()| TypeId(found.index))
        })
    }

    /// Simple Profile files call a built-in type what other languages do, such as `int` or `String`.
    fn misnamed_builtin(&self, kind: TypeKind, name: Node<'a>, report: &mut Report<'a>) -> Option<TypeId> {
        if kind != TypeKind::Data || !name.is_simple_profile() || self.scopes.any_incomplete() {
            return None;
        }
        let meant = usual_name(name.text())?;
        let diagnostic = at(Code::NonstandardType, name, format!("TOSCA calls this type `{meant}`"));
        report.add(diagnostic.replace(format!("change to `{meant}`"), name.respelled(meant)).safe());
        builtin_named(meant)
    }

    fn prefixed_spelling(&self, file: FileId, kind: TypeKind, name: &str) -> Option<String> {
        let prefixes = self
            .scopes
            .prefixes_in(file)
            .filter(|(_, target)| self.scopes.find(*target, Namespace::Type(kind), name).is_ok());
        prefixes.map(|(prefix, _)| prefix).min().map(|prefix| format!("{prefix}:{name}"))
    }

    /// `None` if a broken import might have supplied the name.
    pub fn unknown_type(&self, kind: TypeKind, name: Node<'a>, report: &mut Report<'a>) -> Option<Diagnostic> {
        let text = name.text();
        let file = self.scopes.file_of(name);
        let noun = kind.noun();
        let (files, bare) = match self.scopes.find(file, Namespace::Type(kind), text) {
            Ok(_) => return None,
            Err(Miss::Hidden) => return report.hide(name),
            Err(_) if name.is_simple_profile() && self.scopes.any_incomplete() => return report.hide(name),
            Err(Miss::Prefix("tosca")) if name.is_simple_profile() => (vec![file], text),
            Err(Miss::Prefix(prefix)) => {
                let diagnostic = at(Code::UnknownNamespace, name, format!("no import has the namespace `{prefix}`"));
                return Some(report.suggest(
                    diagnostic,
                    prefix,
                    self.scopes.prefixes_in(file).map(|(prefix, _)| prefix),
                ));
            }
            Err(Miss::Name(files, bare)) => (files, bare),
        };
        let diagnostic = at(Code::UnknownType, name, format!("there is no {noun} type `{text}`"));
        if builtin_named(text) == Some(TypeId::DURATION) && name.dialect() == Some(Dialect::Scarpia1_0) {
            return Some(diagnostic.help(NEEDS_1_1));
        }
        if let Some(prefixed) = self.prefixed_spelling(file, kind, bare) {
            return Some(
                diagnostic
                    .help(format!("did you mean `{prefixed}`?"))
                    .replace(format!("change to `{prefixed}`"), prefixed),
            );
        }
        let version = self.scopes.normative.map(|(_, version)| version).filter(|_| name.is_simple_profile());
        let is_of_kind = |other: &TypeKind| {
            self.scopes.find(file, Namespace::Type(*other), text).is_ok()
                || version.is_some_and(|version| version.find(other.section(), text).is_some())
        };
        if let Some(other) = TypeKind::ALL.into_iter().filter(|other| *other != kind).find(is_of_kind) {
            return Some(diagnostic.label(format!("this is the name of a type in `{}`", other.section())));
        }
        if let Some(elsewhere) = self
            .scopes
            .all_named(Namespace::Type(kind), text)
            .first()
            .filter(|found| !self.scopes.is_builtin(found.key))
        {
            return Some(
                diagnostic.related(elsewhere.key.span(), "it is defined here").help("import the file that defines it"),
            );
        }
        let normative = version
            .into_iter()
            .flat_map(|version| version.types())
            .filter(|entry| entry.section == kind.section() && entry.standing == Standing::Normative);
        let builtins = BUILTINS.iter().filter(|(id, ..)| {
            kind == TypeKind::Data && name.dialect().is_some_and(|dialect| id.is_standard_in(dialect))
        });
        let names = builtins
            .map(|builtin| builtin.1)
            .chain(normative.map(|entry| entry.name))
            .chain(self.scopes.names_in(&files, Namespace::Type(kind)));
        let mut diagnostic = report.suggest(diagnostic, bare, names);
        diagnostic.notes.clear();
        Some(match usual_name(text).filter(|_| kind == TypeKind::Data) {
            Some(meant) => diagnostic.help(format!("TOSCA calls it `{meant}`")).replace(format!("change to `{meant}`"), meant),
            None if diagnostic.help.is_some() => diagnostic,
            None if name.is_simple_profile() => diagnostic.help("import the file that defines it, or make a tree of type files visible with `--library DIR`"),
            None if text.starts_with("tosca.") => diagnostic.help("TOSCA 2.0 has no implicit types: import the profile `org.oasis-open.simple:2.0` and use its short names"),
            None => diagnostic.help("define it, or import the file that does"),
        })
    }
}

/// TOSCA's name for what other languages call so.
fn usual_name(name: &str) -> Option<&'static str> {
    Some(match name.to_ascii_lowercase().as_str() {
        "int" | "integer" => "integer",
        "str" | "string" => "string",
        "bool" | "boolean" => "boolean",
        "number" | "double" | "float" => "float",
        "array" | "list" => "list",
        "dict" | "map" => "map",
        _ => return None,
    })
}

pub(super) fn builtin_named(name: &str) -> Option<TypeId> {
    let name = if name == "null" { "nil" } else { name };
    BUILTINS.iter().find(|builtin| builtin.1 == name).map(|builtin| builtin.0)
}

/// A built-in data type of another version of TOSCA.
fn foreign_builtin<'a>(id: TypeId, name: Node<'a>, report: &mut Report<'a>) -> Option<TypeId> {
    if name.text() == "null" && name.is_simple_profile() {
        return Some(id);
    }
    if matches!(id, TypeId::SCALAR | TypeId::DURATION) || (id == TypeId::ANY && !name.is_simple_profile()) {
        return None;
    }
    let diagnostic =
        at(Code::NonstandardType, name, format!("{} has no built-in type `{}`", name.dialect()?.title(), name.text()));
    report.add_once_per_file(if id > TypeId::RANGE {
        diagnostic.help("derive a type from `scalar`, with the units that you need")
    } else {
        diagnostic
    });
    Some(id)
}
