//! Finds what each definition of the old version has become, and reports the names that users can no longer write.
//!
//! A name is looked up in both versions as a user's file would, from the file that it imports and through every prefix.
//! Types that no user can name, or that have lost their name, are paired by their declared names, and then by likeness.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet, VecDeque};

use scarpia_compiler::internal::profile::{File, FileIndex, Name, Namespace, Prefix, Profile, Type, TypeIndex};
use scarpia_compiler::{Code, Diagnostic};
use scarpia_grammar::keynames::TypeKind;
use scarpia_ir::Text;

use super::change::{Change, Whom};
use crate::uses;
use crate::wording::is_builtin;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Pair {
    pub old: usize,
    pub new: usize,
}

pub struct Pairing {
    /// By old type: the new one.
    pub types: Vec<Option<TypeIndex>>,
    /// What one name means in both versions. Two names of one old type may lead to two new ones.
    named: BTreeSet<Pair>,
    pub functions: BTreeSet<Pair>,
}

impl Pairing {
    /// The types that users can name or come upon, each after its ancestors.
    pub fn compared(&self, old: &Profile) -> Vec<Pair> {
        let is_own = |index: &TypeIndex| old.types[*index].file.is_some_and(|file| old.files[file].is_own);
        let of_functions = self.functions.iter().flat_map(|pair| uses::of_function(&old.functions[pair.old]));
        // The file of normative types also has those of other versions, which are no part of this one.
        let written = (0..old.types.len()).filter(is_own).filter(|index| !is_builtin(&old.types[*index].body.span));
        let start = self.named.iter().map(|pair| pair.old).chain(written).chain(of_functions);
        let mut pairs = self.named.clone();
        pairs.extend(uses::closure(old, start).into_iter().filter_map(|old| Some(Pair { old, new: self.types[old]? })));
        let mut pairs = Vec::from_iter(pairs);
        pairs.sort_by_cached_key(|pair| (old.types[pair.old].kind, old.lineage(pair.old).count()));
        pairs
    }
}

/// The files behind one chain of prefixes, in both versions.
struct Scope {
    prefix: String,
    old: Vec<FileIndex>,
    new: Vec<FileIndex>,
}

/// A definition that a name no longer leads to.
struct Loss<'p> {
    prefix: String,
    name: &'p Name,
}

struct Pairer<'p> {
    old: &'p Profile,
    new: &'p Profile,
    pairing: Pairing,
    repositories: BTreeSet<Pair>,
    losses: Vec<Loss<'p>>,
    found: Vec<Diagnostic>,
}

pub fn pair(old: &Profile, new: &Profile) -> (Pairing, Vec<Diagnostic>) {
    let pairing = Pairing { types: vec![None; old.types.len()], named: BTreeSet::new(), functions: BTreeSet::new() };
    let mut pairer = Pairer { old, new, pairing, repositories: BTreeSet::new(), losses: Vec::new(), found: Vec::new() };
    let roots = pairer.pair_roots();
    pairer.follow_names(roots);
    pairer.pair_by_declared_name();
    pairer.pair_renamed();
    pairer.report_losses();
    pairer.compare_repositories();
    (pairer.pairing, pairer.found)
}

/// The name of the profile, without its version.
fn profile_name(file: &File) -> Option<&str> {
    let name = file.profile.as_deref()?;
    Some(name.rsplit_once(':').map_or(name, |(name, _)| name))
}

fn path_of<'p>(profile: &'p Profile, own: &Type) -> Option<&'p str> {
    own.file.map(|file| profile.files[file].path.as_str())
}

/// What a renamed type is known again by.
#[derive(PartialEq, Eq, Hash)]
struct Likeness<'p> {
    kind: TypeKind,
    parent: Option<&'p Text>,
    description: Option<&'p Text>,
    members: BTreeSet<&'p Text>,
}

impl<'p> Likeness<'p> {
    fn of(profile: &'p Profile, index: TypeIndex) -> Self {
        let own = &profile.types[index];
        let body = &own.body;
        let values = body.properties.keys().chain(body.attributes.keys());
        let parts = body.capabilities.keys().chain(body.requirements.keys()).chain(body.interfaces.keys());
        let members = values.chain(parts).chain(body.operations.keys()).chain(body.events.keys()).collect();
        let parent = own.parent.map(|parent| &profile.types[parent].name);
        Self { kind: own.kind, parent, description: body.description.as_ref(), members }
    }
}

impl<'p> Pairer<'p> {
    fn report(&mut self, change: Change, title: &str) {
        self.found.push(change.into_diagnostic(title));
    }

    fn pair_roots(&mut self) -> VecDeque<Scope> {
        let (old, new) = (self.old, self.new);
        let mut scopes = VecDeque::new();
        for &root in &old.roots {
            let file = &old.files[root];
            let Some(counterpart) = self.counterpart(file) else {
                let change = Change::new(Code::RemovedType, &file.span, "is removed", Whom::Importers);
                self.report(change, &format!("the file `{}`", file.path));
                continue;
            };
            let other = &new.files[counterpart];
            if let Some(name) = profile_name(file).filter(|name| profile_name(other) != Some(name)) {
                let detail =
                    profile_name(other).map_or("has no name any more".into(), |new| format!("is renamed to `{new}`"));
                let change = Change::new(Code::RemovedType, &other.span, detail, Whom::Importers).was(&file.span);
                self.report(change, &format!("the profile `{name}`"));
            }
            scopes.push_back(Scope { prefix: String::new(), old: vec![root], new: vec![counterpart] });
        }
        scopes
    }

    /// The file that users import in the place of this one.
    fn counterpart(&self, file: &File) -> Option<FileIndex> {
        if let ([_], [only]) = (&self.old.roots[..], &self.new.roots[..]) {
            return Some(*only);
        }
        let files = &self.new.files;
        let by_path = files.iter().position(|other| other.path == file.path);
        let has_same_name =
            |root: &FileIndex| file.profile.is_some() && profile_name(&files[*root]) == profile_name(file);
        by_path.or_else(|| self.new.roots.iter().copied().find(has_same_name))
    }

    fn follow_names(&mut self, mut scopes: VecDeque<Scope>) {
        let mut visited = HashSet::new();
        while let Some(scope) = scopes.pop_front() {
            if !visited.insert((scope.old.clone(), scope.new.clone())) {
                continue;
            }
            self.pair_names(&scope);
            if scope.prefix.is_empty() {
                self.report_hidden_builtins(&scope);
            }
            let new_prefixes = prefixes(self.new, &scope.new);
            for (name, old) in prefixes(self.old, &scope.old) {
                let prefix = format!("{}{name}:", scope.prefix);
                match new_prefixes.get(name) {
                    Some(new) => scopes.push_back(Scope { prefix, old: files_behind(&old), new: files_behind(new) }),
                    None => {
                        let change = Change::new(Code::RemovedType, &old[0].span, "is removed", Whom::Importers);
                        self.report(change, &format!("the namespace `{name}`"));
                    }
                }
            }
        }
    }

    fn pair_names(&mut self, scope: &Scope) {
        let (old, new) = (self.old, self.new);
        // Of several files behind one prefix, the first wins.
        let new_names = scope.new.iter().rev().flat_map(|file| &new.files[*file].names);
        let offered: HashMap<_, _> = new_names.map(|it| ((it.namespace, &it.name), it.index)).collect();
        let mut seen = HashSet::new();
        for name in scope.old.iter().flat_map(|file| &old.files[*file].names) {
            let key = (name.namespace, &name.name);
            if !seen.insert(key) {
                continue;
            }
            let Some(&index) = offered.get(&key) else {
                self.losses.push(Loss { prefix: scope.prefix.clone(), name });
                continue;
            };
            let pair = Pair { old: name.index, new: index };
            match name.namespace {
                Namespace::Type(_) => {
                    self.pairing.types[pair.old].get_or_insert(pair.new);
                    self.pairing.named.insert(pair);
                }
                Namespace::Function => _ = self.pairing.functions.insert(pair),
                Namespace::Repository => _ = self.repositories.insert(pair),
            }
        }
    }

    /// A user's file that names the built-in one now gets the profile's.
    fn report_hidden_builtins(&mut self, scope: &Scope) {
        let (old, new) = (self.old, self.new);
        let old_names = scope.old.iter().flat_map(|file| &old.files[*file].names);
        let known: HashSet<_> = old_names.map(|it| (it.namespace, &it.name)).collect();
        let new_names = scope.new.iter().flat_map(|file| &new.files[*file].names);
        for name in new_names.filter(|it| it.hides_builtin && !known.contains(&(it.namespace, &it.name))) {
            let detail = "is new, and hides the built-in one of that name";
            let (noun, change) = match name.namespace {
                Namespace::Type(kind) => {
                    let span = &new.types[name.index].body.span;
                    (format!("{} type", kind.noun()), Change::new(Code::RemovedType, span, detail, Whom::Importers))
                }
                Namespace::Function => {
                    let span = &new.functions[name.index].span;
                    ("function".to_owned(), Change::new(Code::ChangedFunction, span, detail, Whom::Callers))
                }
                Namespace::Repository => continue,
            };
            self.report(change, &format!("{noun} `{}`", name.name));
        }
    }

    fn unpaired_old(&self) -> Vec<TypeIndex> {
        (0..self.old.types.len()).filter(|index| self.pairing.types[*index].is_none()).collect()
    }

    /// Any number of old types may become one that is built in.
    fn unpaired_new(&self) -> Vec<TypeIndex> {
        let taken: HashSet<TypeIndex> = self.pairing.types.iter().flatten().copied().collect();
        let is_free = |index: &TypeIndex| !taken.contains(index) || is_builtin(&self.new.types[*index].body.span);
        (0..self.new.types.len()).filter(is_free).collect()
    }

    fn pair_by_declared_name(&mut self) {
        let (old, new) = (self.old, self.new);
        let mut free: HashMap<_, Vec<TypeIndex>> = HashMap::new();
        for index in self.unpaired_new() {
            free.entry((new.types[index].kind, &new.types[index].name)).or_default().push(index);
        }
        for index in self.unpaired_old() {
            let own = &old.types[index];
            let Some(candidates) = free.get(&(own.kind, &own.name)) else { continue };
            let is_in_same_file = |other: &&TypeIndex| path_of(new, &new.types[**other]) == path_of(old, own);
            let mut alike = candidates
                .iter()
                .filter(|other| is_builtin(&new.types[**other].body.span) == is_builtin(&own.body.span));
            let only_alike = alike.next().filter(|_| alike.next().is_none());
            let only = candidates.first().filter(|_| candidates.len() == 1);
            self.pairing.types[index] = candidates.iter().find(is_in_same_file).or(only_alike).or(only).copied();
        }
    }

    /// The rename is still reported. Pairing spares a finding for each place that names the type.
    fn pair_renamed(&mut self) {
        let (old, new) = (self.old, self.new);
        let old_names: HashSet<_> = old.types.iter().map(|own| (own.kind, &own.name)).collect();
        let mut alike: HashMap<Likeness<'_>, (Vec<TypeIndex>, Vec<TypeIndex>)> = HashMap::new();
        for index in self.unpaired_old() {
            alike.entry(Likeness::of(old, index)).or_default().0.push(index);
        }
        for index in self.unpaired_new() {
            let own = &new.types[index];
            if !old_names.contains(&(own.kind, &own.name)) && !is_builtin(&own.body.span) {
                alike.entry(Likeness::of(new, index)).or_default().1.push(index);
            }
        }
        for (gone, added) in alike.values() {
            if let ([gone], [added]) = (&gone[..], &added[..]) {
                self.pairing.types[*gone] = Some(*added);
            }
        }
    }

    fn report_losses(&mut self) {
        let mut seen = HashSet::new();
        for Loss { prefix, name } in std::mem::take(&mut self.losses) {
            if !seen.insert((name.namespace, name.index)) {
                continue;
            }
            let removed = |code, span, whom| Some(Change::new(code, span, "is removed", whom));
            let (noun, change) = match name.namespace {
                Namespace::Type(kind) => (format!("{} type", kind.noun()), self.lost_type(name.index)),
                Namespace::Function => {
                    let span = &self.old.functions[name.index].span;
                    ("function".to_owned(), removed(Code::ChangedFunction, span, Whom::Callers))
                }
                Namespace::Repository => {
                    let span = &self.old.repositories[name.index].span;
                    ("repository".to_owned(), removed(Code::RemovedType, span, Whom::Importers))
                }
            };
            if let Some(change) = change {
                self.report(change, &format!("{noun} `{prefix}{}`", name.name));
            }
        }
    }

    fn lost_type(&self, index: TypeIndex) -> Option<Change> {
        let old = &self.old.types[index];
        let change =
            |detail: String| Change::new(Code::RemovedType, &old.body.span, detail, Whom::TemplatesAndDerivedTypes);
        let Some(new) = self.pairing.types[index].map(|new| &self.new.types[new]) else {
            return Some(change("is removed".into()));
        };
        let file = new.file.map(|file| &self.new.files[file]);
        let detail = match file {
            _ if new.name != old.name => format!("is removed, or renamed to `{}`", new.name),
            // A copy of a normative type is dropped, and every Simple Profile file can name the original.
            Some(file) if is_builtin(&file.span) && !file.is_own && new.name.starts_with("tosca.") => return None,
            _ if is_builtin(&new.body.span) => "is removed".into(),
            _ => "still exists, but users can no longer write this name for it".into(),
        };
        Some(change(detail).became(&new.body.span))
    }

    fn compare_repositories(&mut self) {
        for pair in std::mem::take(&mut self.repositories) {
            let old = &self.old.repositories[pair.old];
            let new = &self.new.repositories[pair.new];
            if old.url != new.url {
                let change = Change::new(Code::ChangedBehavior, &new.span, "has another URL", Whom::Services);
                self.report(change.was(&old.span), &format!("repository `{}`", new.name));
            }
        }
    }
}

fn prefixes<'p>(profile: &'p Profile, files: &[FileIndex]) -> BTreeMap<&'p Text, Vec<&'p Prefix>> {
    let mut all: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (name, prefix) in files.iter().flat_map(|file| &profile.files[*file].prefixes) {
        all.entry(name).or_default().push(prefix);
    }
    all
}

fn files_behind(prefixes: &[&Prefix]) -> Vec<FileIndex> {
    let files: BTreeSet<FileIndex> = prefixes.iter().flat_map(|prefix| &prefix.files).copied().collect();
    files.into_iter().collect()
}
