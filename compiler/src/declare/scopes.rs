//! Namespaces: which definitions each file can see, and under which names.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use scarpia_grammar::keynames::TypeKind;
use scarpia_grammar::yaml::{Document, Node};
use scarpia_grammar::{Code, Diagnostic};
use scarpia_stdlib::SimpleVersion;

use crate::load::{FileId, Program};
use crate::report::at;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Namespace {
    Type(TypeKind),
    Function,
    Repository,
}

#[derive(Clone, Copy)]
pub struct Definition<'a> {
    pub file: FileId,
    pub key: Node<'a>,
    pub body: Node<'a>,
    /// Its position in the table of types or functions.
    pub index: u32,
}

#[derive(Clone)]
pub struct Scopes<'a> {
    files: Arc<[Scope]>,
    by_document: FxHashMap<usize, FileId>,
    definitions: FxHashMap<(Namespace, &'a str), Vec<Definition<'a>>>,
    own: FxHashMap<(FileId, Namespace, &'a str), Definition<'a>>,
    pub normative: Option<(FileId, SimpleVersion)>,
}

#[derive(Clone, Default)]
struct Scope {
    /// A bit for each file in its root namespace: itself, and all that it imports with no prefix, at any depth.
    visible: Vec<u64>,
    /// Its own imports that have a prefix. One that failed has no file.
    prefixes: FxHashMap<String, Vec<Option<FileId>>>,
    /// Whether a file of its root namespace is missing or cannot be parsed.
    is_incomplete: bool,
    is_builtin: bool,
    is_library: bool,
    is_in_profile: bool,
}

/// Why a name was not found.
pub enum Miss<'n> {
    /// A broken import might have supplied it.
    Hidden,
    Prefix(&'n str),
    /// The files that were searched, and the name without its prefixes.
    Name(Vec<FileId>, &'n str),
}

fn address(document: &Document) -> usize {
    std::ptr::from_ref(document).addr()
}

impl Scope {
    fn sees(&self, file: FileId) -> bool {
        self.visible.get(file / 64).is_some_and(|word| word & (1 << (file % 64)) != 0)
    }

    fn visible_files(&self) -> impl Iterator<Item = FileId> {
        let words = self.visible.iter().enumerate().filter(|(_, word)| **word != 0);
        words.flat_map(|(at, word)| (0..64).filter(move |bit| word & (1 << bit) != 0).map(move |bit| at * 64 + bit))
    }
}

impl<'a> Scopes<'a> {
    pub(super) fn new(program: &Program) -> Self {
        let mut files: Vec<Scope> = program.files.iter().map(|_| Scope::default()).collect();
        let mut graph = petgraph::graph::DiGraph::<(), ()>::with_capacity(files.len(), files.len());
        let nodes: Vec<_> = files.iter().map(|_| graph.add_node(())).collect();
        for (id, (file, scope)) in program.files.iter().zip(&mut files).enumerate() {
            (scope.is_builtin, scope.is_library, scope.is_incomplete) =
                (file.location.is_builtin(), file.is_library, file.root().is_none());
            scope.is_in_profile = file.profile.is_some();
            for import in &file.imports {
                match (&import.prefix, import.target) {
                    (Some(prefix), target) => scope.prefixes.entry(prefix.clone()).or_default().push(target),
                    (None, Some(target)) => _ = graph.add_edge(nodes[id], nodes[target], ()),
                    (None, None) => scope.is_incomplete = true,
                }
            }
        }
        // Components come after all that they import, and the files of a cycle see the same.
        for component in petgraph::algo::kosaraju_scc(&graph) {
            let mut visible = Vec::new();
            let mut is_incomplete = false;
            for file in
                component.iter().flat_map(|&member| graph.neighbors(member).chain([member])).map(|node| node.index())
            {
                visible.resize(visible.len().max(files[file].visible.len()).max(file / 64 + 1), 0);
                visible[file / 64] |= 1 << (file % 64);
                visible.iter_mut().zip(&files[file].visible).for_each(|(own, other)| *own |= other);
                is_incomplete |= files[file].is_incomplete;
            }
            for member in component {
                (files[member.index()].visible, files[member.index()].is_incomplete) = (visible.clone(), is_incomplete);
            }
        }
        let by_document =
            program.files.iter().enumerate().map(|(id, file)| (address(&file.parsed.document), id)).collect();
        Self {
            files: files.into(),
            by_document,
            definitions: FxHashMap::default(),
            own: FxHashMap::default(),
            normative: program.normative,
        }
    }

    /// Keeps the definitions, and takes from this program which file sees which.
    pub fn follow(&mut self, program: &Program) {
        let Self { files, by_document, .. } = Self::new(program);
        (self.files, self.by_document) = (files, by_document);
    }

    pub(super) fn define(&mut self, namespace: Namespace, definition: Definition<'a>) {
        self.definitions.entry((namespace, definition.key.text())).or_default().push(definition);
        self.own.insert((definition.file, namespace, definition.key.text()), definition);
    }

    /// The file that a node is in. An inputs file counts as the entry.
    #[inline]
    pub fn file_of(&self, node: Node<'_>) -> FileId {
        self.by_document.get(&address(node.document())).copied().unwrap_or(crate::load::ENTRY)
    }

    pub fn is_builtin(&self, node: Node<'_>) -> bool {
        self.files[self.file_of(node)].is_builtin
    }

    pub fn is_in_profile(&self, node: Node<'_>) -> bool {
        self.files[self.file_of(node)].is_in_profile
    }

    pub fn is_library(&self, file: FileId) -> bool {
        self.files[file].is_library
    }

    pub fn any_incomplete(&self) -> bool {
        self.files.iter().any(|scope| scope.is_incomplete)
    }

    /// Every definition of that name, in any file.
    pub fn all_named<'s>(&'s self, namespace: Namespace, name: &'s str) -> &'s [Definition<'a>] {
        let definitions: &FxHashMap<(Namespace, &str), _> = &self.definitions;
        definitions.get(&(namespace, name)).map_or(&[], Vec::as_slice)
    }

    /// In a root namespace, the file's own definition wins, and then that of the nearest import.
    fn in_root(&self, file: FileId, namespace: Namespace, name: &str) -> Option<Definition<'a>> {
        let own: &FxHashMap<(FileId, Namespace, &str), Definition<'a>> = &self.own;
        if let Some(definition) = own.get(&(file, namespace, name)) {
            return Some(*definition);
        }
        let scope = &self.files[file];
        let all = self.all_named(namespace, name);
        if all.len() > 64 {
            return scope.visible_files().find_map(|visible| own.get(&(visible, namespace, name)).copied());
        }
        all.iter().filter(|definition| scope.sees(definition.file)).min_by_key(|definition| definition.file).copied()
    }

    /// The file itself, and all that it imports with no prefix, at any depth.
    pub fn root_namespace(&self, file: FileId) -> impl Iterator<Item = FileId> {
        self.files[file].visible_files()
    }

    /// The files behind a prefix: the file's own imports, or else those of its root namespace.
    pub fn behind(&self, file: FileId, prefix: &str) -> Vec<Option<FileId>> {
        self.files[file].prefixes.get(prefix).cloned().unwrap_or_else(|| {
            self.files[file]
                .visible_files()
                .filter_map(|other| self.files[other].prefixes.get(prefix))
                .flatten()
                .copied()
                .collect()
        })
    }

    /// Resolves a name, with any prefixes, as that file sees it.
    pub fn find<'n>(&self, file: FileId, namespace: Namespace, name: &'n str) -> Result<Definition<'a>, Miss<'n>> {
        if let Some(found) = self.in_root(file, namespace, name) {
            return Ok(found);
        }
        let mut files = vec![file];
        let mut rest = name;
        let mut is_hidden = self.files[file].is_incomplete;
        while let Some((prefix, after)) = rest.split_once(':') {
            let targets: Vec<Option<FileId>> = files.iter().flat_map(|file| self.behind(*file, prefix)).collect();
            if targets.is_empty() {
                return Err(if is_hidden { Miss::Hidden } else { Miss::Prefix(prefix) });
            }
            is_hidden = targets.iter().any(|target| target.is_none_or(|target| self.files[target].is_incomplete));
            (files, rest) = (targets.into_iter().flatten().collect(), after);
            files.sort_unstable();
            files.dedup();
            if let Some(found) = files.iter().find_map(|file| self.in_root(*file, namespace, rest)) {
                return Ok(found);
            }
        }
        Err(if is_hidden { Miss::Hidden } else { Miss::Name(files, rest) })
    }

    /// The names in the root namespaces of those files.
    pub fn names_in(&self, files: &[FileId], namespace: Namespace) -> impl Iterator<Item = &'a str> {
        let is_visible =
            move |definition: &Definition<'_>| files.iter().any(|file| self.files[*file].sees(definition.file));
        self.definitions
            .iter()
            .filter(move |(key, all)| key.0 == namespace && all.iter().any(is_visible))
            .map(|(key, _)| key.1)
    }

    /// The prefixes that a file can use, each with the files behind it.
    pub fn prefixes_in(&self, file: FileId) -> impl Iterator<Item = (&str, FileId)> {
        let tables = self.files[file].visible_files().flat_map(|other| &self.files[other].prefixes);
        tables.flat_map(|(prefix, targets)| targets.iter().flatten().map(move |target| (prefix.as_str(), *target)))
    }

    /// Reports each name that two files of one root namespace define.
    pub(super) fn duplicates(&self, is_exempt: impl Fn(Namespace, &str) -> bool) -> Vec<Diagnostic> {
        let merging: Vec<&Scope> = self.files.iter().filter(|scope| scope.visible_files().nth(1).is_some()).collect();
        let mut found = Vec::new();
        for ((namespace, name), all) in
            self.definitions.iter().filter(|(key, all)| all.len() > 1 && !is_exempt(key.0, key.1))
        {
            for scope in &merging {
                let mut seen: Vec<_> = all.iter().filter(|definition| scope.sees(definition.file)).collect();
                seen.sort_by_key(|definition| definition.file);
                let [first, second, ..] = seen[..] else { continue };
                // A file may be loaded after one that it imports, if another file names that one first.
                let sees = |a: &Definition<'_>, b: &Definition<'_>| self.files[a.file].sees(b.file);
                let (first, second) =
                    if sees(second, first) && !sees(first, second) { (second, first) } else { (first, second) };
                let is_simple_profile = first.key.is_simple_profile() || second.key.is_simple_profile();
                // Packages often hold one file under two names, and it does no harm.
                if is_simple_profile && first.body.span().text() == second.body.span().text() {
                    continue;
                }
                let noun = match namespace {
                    Namespace::Type(kind) => format!("{} type", kind.noun()),
                    Namespace::Function => "function".to_owned(),
                    Namespace::Repository => "repository".to_owned(),
                };
                if *namespace != Namespace::Repository && self.files[first.file].sees(second.file) {
                    let diagnostic =
                        at(Code::ShadowedDefinition, first.key, format!("this hides the imported {noun} `{name}`"))
                            .related(second.key.span(), "the imported one is defined here")
                            .note("they are two different definitions, and the imported file still uses its own");
                    found.push(diagnostic);
                    break;
                }
                let keyname = if is_simple_profile { "namespace_prefix" } else { "namespace" };
                let diagnostic = at(
                    Code::DuplicateDefinition,
                    first.key,
                    format!("{noun} `{name}` is defined twice in one namespace"),
                )
                .related(second.key.span(), "an imported file defines it here")
                .help(format!("rename one of them, or give the import a `{keyname}`"));
                found.push(diagnostic.error_if(!is_simple_profile));
                break;
            }
        }
        found
    }
}
