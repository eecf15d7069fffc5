//! The reference of a profile: takes its flattened types, and returns text for a terminal or the files of a site.
//!
//! Both are made from the same [`Page`](page::Page). Invariant: no secret's value is in one, and all that a user wrote
//! is escaped on its way out.

mod find;
mod page;
mod rows;
pub mod site;
mod terminal;

use std::collections::{BTreeMap, BTreeSet, HashMap};

use scarpia_compiler::internal::profile::{File, Namespace, Profile, TypeIndex};
use scarpia_grammar::keynames::TypeKind;

use crate::uses;

/// The kinds in the order in which a reader wants them.
const KINDS: [TypeKind; 8] = [
    TypeKind::Node,
    TypeKind::Relationship,
    TypeKind::Capability,
    TypeKind::Interface,
    TypeKind::Data,
    TypeKind::Artifact,
    TypeKind::Group,
    TypeKind::Policy,
];

/// What has a page.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Item {
    Type(TypeIndex),
    Function(usize),
}

/// Takes the credentials out of a user's text.
pub type Redact = fn(&str) -> std::borrow::Cow<'_, str>;

pub struct Reference<'p> {
    profile: &'p Profile,
    title: String,
    redact: Redact,
    /// Each item with its name. Where several of one kind share a name, each also has its file.
    labels: BTreeMap<Item, String>,
    /// By type: those that derive from it, by name.
    children: HashMap<TypeIndex, Vec<TypeIndex>>,
    /// By type: those that name it in a member of their own.
    users: HashMap<TypeIndex, Vec<Item>>,
}

/// The items of one kind, each after its parent.
struct Hierarchy {
    title: String,
    entries: Vec<Entry>,
}

struct Entry {
    item: Item,
    depth: usize,
}

impl<'p> Reference<'p> {
    /// `name` is the title if the profile states none.
    pub fn new(profile: &'p Profile, name: &str, redact: Redact) -> Self {
        let mut reference = Self {
            profile,
            title: name.to_owned(),
            redact,
            labels: BTreeMap::new(),
            children: HashMap::new(),
            users: HashMap::new(),
        };
        if let Some(stated) = reference.main_file().and_then(|file| file.profile.as_ref()) {
            reference.title = stated.to_string();
        }
        reference.label(documented(profile));
        reference.link();
        reference
    }

    fn main_file(&self) -> Option<&'p File> {
        let roots: Vec<&File> = self.profile.roots.iter().map(|root| &self.profile.files[*root]).collect();
        let named: Vec<&File> = roots.iter().copied().filter(|file| file.profile.is_some()).collect();
        match (&roots[..], &named[..]) {
            ([only], _) | (_, [only]) => Some(only),
            _ => None,
        }
    }

    fn name(&self, item: Item) -> &'p str {
        match item {
            Item::Type(index) => &self.profile.types[index].name,
            Item::Function(index) => &self.profile.functions[index].name,
        }
    }

    /// Such as `node` and `function`.
    fn kind(&self, item: Item) -> &'static str {
        match item {
            Item::Type(index) => self.profile.types[index].kind.noun(),
            Item::Function(_) => "function",
        }
    }

    /// Such as `node type` and `function`.
    fn noun(&self, item: Item) -> String {
        if matches!(item, Item::Type(_)) { format!("{} type", self.kind(item)) } else { self.kind(item).to_owned() }
    }

    fn file(&self, item: Item) -> Option<&'p File> {
        let index = match item {
            Item::Type(index) => self.profile.types[index].file?,
            Item::Function(index) => self.profile.functions[index].file,
        };
        Some(&self.profile.files[index])
    }

    fn is_own(&self, item: Item) -> bool {
        self.file(item).is_some_and(|file| file.is_own)
    }

    fn description(&self, item: Item) -> Option<&'p str> {
        match item {
            Item::Type(index) => self.profile.types[index].body.description.as_deref(),
            Item::Function(index) => self.profile.functions[index].description.as_deref(),
        }
    }

    /// The first sentence of the description, on one line.
    fn summary(&self, item: Item) -> String {
        let words: Vec<&str> = self.description(item).unwrap_or_default().split_whitespace().collect();
        let text = (self.redact)(&words.join(" ")).into_owned();
        let is_end = |(at, _): &(usize, &str)| text[at + 2..].starts_with(char::is_uppercase);
        let sentence = text.match_indices(". ").find(is_end).map_or(&text[..], |(at, _)| &text[..=at]);
        scarpia_ir::internal::display::shortened(sentence.to_owned(), 160)
    }

    fn label(&mut self, items: BTreeSet<Item>) {
        let mut counts: HashMap<(&str, &str), usize> = HashMap::new();
        for item in &items {
            *counts.entry((self.kind(*item), self.name(*item))).or_default() += 1;
        }
        for item in items {
            let name = self.name(item);
            let label = match self.file(item) {
                Some(file) if counts[&(self.kind(item), name)] > 1 => format!("{name}@{}", file.path),
                _ => name.to_owned(),
            };
            self.labels.insert(item, label);
        }
    }

    fn sorted_items(&self) -> Vec<Item> {
        let mut items: Vec<Item> = self.labels.keys().copied().collect();
        items.sort_by_cached_key(|item| (self.labels[item].to_lowercase(), self.kind(*item)));
        items
    }

    fn link(&mut self) {
        let types = &self.profile.types;
        for item in self.sorted_items() {
            let used = match item {
                Item::Function(index) => uses::of_function(&self.profile.functions[index]),
                Item::Type(index) => {
                    let parent = types[index].parent;
                    if let Some(parent) = parent {
                        self.children.entry(parent).or_default().push(index);
                    }
                    let inherited = parent.map(|parent| uses::of_type(&types[parent])).unwrap_or_default();
                    &uses::of_type(&types[index]) - &inherited
                }
            };
            for index in used.into_iter().filter(|index| Item::Type(*index) != item) {
                self.users.entry(index).or_default().push(item);
            }
        }
    }

    /// The kinds that have any items.
    fn hierarchies(&self) -> Vec<Hierarchy> {
        let items = self.sorted_items();
        let mut all = Vec::new();
        for kind in KINDS {
            let is_top = |item: &&Item| {
                let Item::Type(index) = **item else { return false };
                let own = &self.profile.types[index];
                own.kind == kind && own.parent.is_none_or(|parent| !self.labels.contains_key(&Item::Type(parent)))
            };
            let title = format!("{} types", capitalized(kind.noun()));
            all.push(Hierarchy { title, entries: self.with_descendants(items.iter().filter(is_top).copied()) });
        }
        let functions = items.iter().copied().filter(|item| matches!(item, Item::Function(_)));
        all.push(Hierarchy { title: "Functions".to_owned(), entries: self.with_descendants(functions) });
        all.retain(|hierarchy| !hierarchy.entries.is_empty());
        all
    }

    fn with_descendants(&self, tops: impl DoubleEndedIterator<Item = Item>) -> Vec<Entry> {
        let mut pending: Vec<Entry> = tops.rev().map(|item| Entry { item, depth: 0 }).collect();
        let mut entries = Vec::new();
        while let Some(entry) = pending.pop() {
            if let Item::Type(index) = entry.item {
                let children = self.children.get(&index).into_iter().flatten().rev();
                pending.extend(children.map(|child| Entry { item: Item::Type(*child), depth: entry.depth + 1 }));
            }
            entries.push(entry);
        }
        entries
    }
}

/// The profile's own types and functions, and the types that those build on. A file that has none gets all it imports.
fn documented(profile: &Profile) -> BTreeSet<Item> {
    let named_in = |files: &mut dyn Iterator<Item = &File>| -> BTreeSet<Item> {
        let items = files.flat_map(|file| &file.names).filter_map(|name| match name.namespace {
            Namespace::Type(_) => Some(Item::Type(name.index)),
            Namespace::Function => Some(Item::Function(name.index)),
            Namespace::Repository => None,
        });
        items.collect()
    };
    let is_own = |item: &Item| match *item {
        Item::Type(index) => profile.types[index].file.is_some_and(|file| profile.files[file].is_own),
        Item::Function(index) => profile.files[profile.functions[index].file].is_own,
    };
    let mut items = named_in(&mut profile.files.iter().filter(|file| file.is_own));
    items.retain(is_own);
    if items.is_empty() {
        items = named_in(&mut profile.files.iter());
    }
    let types = items.iter().flat_map(|item| match *item {
        Item::Type(index) => BTreeSet::from([index]),
        Item::Function(index) => uses::of_function(&profile.functions[index]),
    });
    let needed = uses::closure(profile, types).into_iter().filter(|index| profile.types[*index].file.is_some());
    items.extend(needed.map(Item::Type));
    items
}

fn capitalized(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}
