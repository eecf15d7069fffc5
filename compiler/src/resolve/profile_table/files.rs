//! Lists the files of a profile: which of them users import, and what each lets them name.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashSet;
use scarpia_grammar::Dialect;
use scarpia_grammar::keynames::Key;
use scarpia_grammar::yaml::Node;

use super::ProfileTable;
use crate::declare::Namespace;
use crate::load::{ENTRY, FileId, Program};
use crate::plain::{description, text};
use crate::profile::{File, Name, Prefix, Repository, Start};
use crate::resolve::values::builtin_names;

pub(super) struct Listed {
    pub files: Vec<File>,
    pub roots: Vec<FileId>,
    pub repositories: Vec<Repository>,
}

impl ProfileTable<'_, '_> {
    pub(super) fn files(&mut self, start: Start) -> Listed {
        let program = self.evaluator.program;
        let mut defined = self.types_and_functions(start);
        let repositories = self.repositories(&mut defined);
        let given: BTreeSet<FileId> = match start {
            Start::Main => [ENTRY].into(),
            Start::Gathering => imports_of(program, ENTRY).collect(),
            Start::Normative => program.normative.map(|(file, _)| file).into_iter().collect(),
        };
        let profiles: BTreeSet<&Option<String>> = given.iter().map(|file| &program.files[*file].profile).collect();
        let folder = program.files[ENTRY].location.folder();
        let mut files = Vec::new();
        for (id, file) in program.files.iter().enumerate() {
            let root = file.root();
            let name = root.and_then(|root| root.field(Key::Profile));
            let place = name.or_else(|| Some(root?.entries().next()?.0));
            let is_part = profiles.contains(&file.profile) && !file.location.is_builtin() && !file.is_library;
            let is_helper = id == ENTRY && start != Start::Main;
            let has_room = !is_helper && !self.evaluator.is_past_a_limit();
            let is_near = file.location.is_within(&folder);
            files.push(File {
                path: if is_near { file.location.relative_to(&folder) } else { program.path_of(id) },
                span: place.map_or_else(|| file.parsed.document.source().span(0..0), Node::span),
                profile: text(name),
                description: root.and_then(description),
                is_own: given.contains(&id) || (is_part && !is_helper),
                names: if has_room { self.names(id, &defined) } else { Vec::new() },
                prefixes: if has_room { self.prefixes(id) } else { BTreeMap::new() },
            });
        }
        let roots = outermost(program, &given, &files);
        Listed { files, roots, repositories }
    }

    /// By file: what it defines itself.
    fn types_and_functions(&self, start: Start) -> Vec<Vec<Name>> {
        let model = self.model;
        let mut defined = vec![Vec::new(); self.evaluator.program.files.len()];
        for id in model.type_ids() {
            let own = &model[id];
            // The file of normative types also has those of other versions.
            let is_offered = start != Start::Normative || model.is_normative_name(own.kind, own.name);
            if let Some((file, _)) = own.declared.filter(|_| is_offered) {
                let hides_builtin = own.key_node().is_some_and(|key| model.hides_builtin(own.kind, key));
                let namespace = Namespace::Type(own.kind);
                defined[file].push(Name { namespace, name: own.name.into(), index: id.index(), hides_builtin });
            }
        }
        for (index, function) in model.functions().iter().enumerate() {
            let key = function.declared.key;
            let hides_builtin = builtin_names(Some(Dialect::Scarpia1_1)).any(|name| name == key.text());
            let name = Name { namespace: Namespace::Function, name: key.text().into(), index, hides_builtin };
            defined[model.scopes.file_of(key)].push(name);
        }
        defined
    }

    fn repositories(&mut self, defined: &mut [Vec<Name>]) -> Vec<Repository> {
        let mut repositories = Vec::new();
        let program = self.evaluator.program;
        for (id, file) in program.files.iter().enumerate() {
            for (key, body) in file.root().into_iter().flat_map(|root| root.section(Key::Repositories)) {
                let index = repositories.len();
                defined[id].push(Name {
                    namespace: Namespace::Repository,
                    name: key.text().into(),
                    index,
                    hides_builtin: false,
                });
                self.secrets.extend(body.get("credential"));
                let url = text(body.field_or_short(Key::Url));
                repositories.push(Repository { name: key.text().into(), span: key.span(), url });
            }
        }
        repositories
    }

    /// Where several files define a name, it is listed for the one that wins.
    fn names(&mut self, file: FileId, defined: &[Vec<Name>]) -> Vec<Name> {
        let scopes = &self.model.scopes;
        let mut names = Vec::new();
        for visible in scopes.root_namespace(file) {
            let wins = |own: &&Name| scopes.find(file, own.namespace, &own.name).is_ok_and(|it| it.file == visible);
            names.extend(defined[visible].iter().filter(wins).cloned());
        }
        let program = self.evaluator.program;
        if let Some(root) = program.files[file].root() {
            self.evaluator.spend(names.len(), root);
        }
        names
    }

    fn prefixes(&self, file: FileId) -> BTreeMap<scarpia_ir::Text, Prefix> {
        let scopes = &self.model.scopes;
        let files = &self.evaluator.program.files;
        let mut prefixes = BTreeMap::new();
        for import in [file].into_iter().chain(scopes.root_namespace(file)).flat_map(|file| &files[file].imports) {
            let Some(name) = import.prefix.as_deref() else { continue };
            prefixes.entry(name.into()).or_insert_with(|| Prefix {
                span: import.span.clone(),
                files: scopes.behind(file, name).into_iter().flatten().collect(),
            });
        }
        prefixes
    }
}

fn imports_of(program: &Program, file: FileId) -> impl Iterator<Item = FileId> {
    program.files[file].imports.iter().filter_map(|import| import.target)
}

/// Those that name a profile or that no other imports, and those that only a cycle of imports leads to.
fn outermost(program: &Program, given: &BTreeSet<FileId>, files: &[File]) -> Vec<FileId> {
    let imported: FxHashSet<FileId> = given.iter().flat_map(|file| imports_of(program, *file)).collect();
    let is_outermost = |file: &FileId| !imported.contains(file) || files[*file].profile.is_some();
    let mut pending: Vec<FileId> = given.iter().copied().filter(is_outermost).collect();
    let mut reached = FxHashSet::default();
    while let Some(file) = pending.pop() {
        if reached.insert(file) {
            pending.extend(imports_of(program, file));
        }
    }
    given.iter().copied().filter(|file| is_outermost(file) || !reached.contains(file)).collect()
}
