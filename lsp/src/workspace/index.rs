//! The files of the workspace: what each is, and which others it names. Nothing here runs the compiler.
//!
//! A folder is listed again only when something in it has changed on disk.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use percent_encoding::percent_decode_str;
use scarpia_compiler::internal::editor::{depth, readable};
use scarpia_compiler::{Location, SourceFile};
use scarpia_grammar::yaml::{Document, Node};
use scarpia_grammar::{Limits, VERSION_KEY, has_service, has_types, top_level_value};
use scarpia_project::{Watch, disk};

use super::{SETTINGS, Texts, Workspace};
use crate::text::Text;

/// Larger JSON is data, and is not read to see whether it is a template or a scenario.
const MOST_JSON_BYTES: u64 = 1 << 20;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    Service,
    Types,
    Scenario,
    Settings,
    Other,
}

impl Role {
    pub fn is_tosca(self) -> bool {
        matches!(self, Self::Service | Self::Types)
    }
}

/// How one file may lead to another.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Lead {
    /// By its real name.
    File(Location),
    /// The name of a profile, or that of a file whose folder only the compiler can tell.
    Name(String),
    /// The imports cannot be read.
    Anywhere,
}

pub struct Entry {
    pub file: Location,
    pub real: Location,
    pub text: Text,
    pub role: Role,
    pub profile: Option<String>,
    pub leads: Vec<Lead>,
}

impl Entry {
    /// Whether checking it may come upon a name that has this word.
    pub fn may_use(&self, word: &str) -> bool {
        let text = self.text.as_str();
        // In Simple Profile, an imported file may use what only its importer has imported.
        let joins_files = || {
            let is_simple = top_level_value(text, VERSION_KEY).is_some_and(|version| version.contains("simple"));
            self.role == Role::Service && is_simple && !self.leads.is_empty()
        };
        let has_inputs_file = || self.role == Role::Scenario && top_level_value(text, "inputs_file").is_some();
        text.contains(word) || joins_files() || has_inputs_file()
    }
}

/// A folder, and whether its subfolders count.
type Root = (Location, bool);

#[derive(Default)]
struct Listing {
    watch: Watch,
    entries: Vec<Arc<Entry>>,
    /// The files elsewhere that those import, since a chain of imports may leave the folder and come back.
    outside: Vec<Arc<Entry>>,
}

#[derive(Default)]
pub struct Index {
    listings: BTreeMap<Root, Listing>,
}

impl Index {
    /// Forgets the folders in which something has changed, and tells whether there were any.
    pub fn drop_outdated(&mut self) -> bool {
        let before = self.listings.len();
        self.listings.retain(|_, listing| !listing.watch.has_changed());
        self.listings.len() < before
    }
}

/// The file that a scenario means by a path.
pub fn beside(scenario: &Location, path: &str) -> Option<Location> {
    disk::locate(&disk::path(&scenario.folder()).join(path)).ok()
}

fn may_matter(file: &Location) -> bool {
    let name = file.file_name().to_lowercase();
    let is_small = || disk::path(file).metadata().is_ok_and(|about| about.len() <= MOST_JSON_BYTES);
    [".yaml", ".yml", ".tosca"].iter().any(|ending| name.ends_with(ending)) || (name.ends_with(".json") && is_small())
}

/// The start of a text, up to the end of its imports.
fn through_imports(text: &str) -> &str {
    let mut end = 0;
    let mut is_inside = false;
    for line in text.split_inclusive('\n') {
        if depth(line) == 0 && line.starts_with(char::is_alphabetic) {
            if is_inside {
                break;
            }
            is_inside = line.starts_with("imports");
        }
        end += line.len();
    }
    &text[..end]
}

/// Each scalar that is no key and no prefix, whichever notation the imports have.
fn import_words(node: Node<'_>) -> Vec<&str> {
    let values = node.entries().filter(|(key, _)| !key.text().starts_with("namespace")).map(|(_, value)| value);
    let own = node.is_scalar().then(|| node.text().trim());
    own.into_iter().chain(values.chain(node.items().iter()).flat_map(import_words)).collect()
}

impl Workspace {
    pub fn role(&self, file: &Location, text: &Text) -> Role {
        let names_service = |path: &str| {
            let template = beside(file, path).and_then(|template| self.text(&template));
            template.is_some_and(|template| scarpia_simulate::is_service(template.as_str()))
        };
        match text.is_tosca() {
            _ if file.file_name() == SETTINGS => Role::Settings,
            true if has_service(text.as_str()) => Role::Service,
            true => Role::Types,
            false if scarpia_simulate::is_surely_scenario(&text.source, names_service) => Role::Scenario,
            false => Role::Other,
        }
    }

    fn leads_of_imports(&self, file: &Location, text: &str) -> Vec<Lead> {
        if top_level_value(text, "imports").is_none() {
            return Vec::new();
        }
        let head = through_imports(text);
        let (document, _) = Document::parse(SourceFile::new("", head), &Limits::default());
        let Some(root) = document.root() else { return vec![Lead::Anywhere] };
        let Some(imports) = root.get("imports") else { return Vec::new() };
        let has_repository = imports.span().text().contains("repository");
        let mut leads = Vec::new();
        for word in import_words(imports) {
            let path = word.replace('\\', "/");
            let near = file.folder().join(&path).filter(|near| disk::path(near).is_file());
            let is_settled = near.is_some() && !has_repository && !path.starts_with('/');
            leads.extend(near.map(|near| Lead::File(self.real(&near))));
            if !is_settled {
                let name = path.rsplit(['/', ':']).next().unwrap_or_default();
                let decoded = percent_decode_str(name).decode_utf8_lossy();
                leads.extend([word, name, &decoded].map(|name| Lead::Name(name.to_owned())));
            }
        }
        leads
    }

    fn leads_of_scenario(&self, file: &Location, text: &Text) -> Vec<Lead> {
        let document = readable(&text.source);
        let Some(root) = document.root() else { return vec![Lead::Anywhere] };
        let paths = scarpia_simulate::templates(root).into_iter().chain(root.get("inputs_file"));
        paths.filter_map(|path| beside(file, path.text())).map(|target| Lead::File(self.real(&target))).collect()
    }

    /// `None` for a file that neither imports nor is checked.
    fn entry(&self, file: Location, text: Text) -> Option<Entry> {
        let role = self.role(&file, &text);
        let leads = match role {
            Role::Service | Role::Types => self.leads_of_imports(&file, text.as_str()),
            Role::Scenario => self.leads_of_scenario(&file, &text),
            // Simple Profile lets an imported file leave out its version.
            Role::Other if has_types(text.as_str()) => self.leads_of_imports(&file, text.as_str()),
            Role::Settings | Role::Other => return None,
        };
        let profile = top_level_value(text.as_str(), "profile").map(str::to_owned);
        Some(Entry { real: self.real(&file), file, text, role, profile, leads })
    }

    fn list(&self, (folder, deep): &Root) -> Listing {
        let mut listing = Listing::default();
        listing.watch.add(folder);
        let files = self.project(folder, &Texts::new()).files;
        let all = files.list(folder, *deep);
        let parents: BTreeSet<Location> = all.iter().map(Location::folder).collect();
        for parent in parents {
            disk::upwards(parent).take_while(|own| own.is_within(folder)).for_each(|own| listing.watch.add(&own));
        }
        for file in all.into_iter().filter(may_matter) {
            listing.watch.add(&file);
            // Whoever imports a file that cannot be read reports that.
            let Ok(bytes) = files.read(&file) else { continue };
            let text = Text::of_source(SourceFile::decode(file.to_string(), bytes).0, self.editor.encoding);
            listing.entries.extend(self.entry(file, text).map(Arc::new));
        }
        self.add_outside(&mut listing);
        listing
    }

    fn add_outside(&self, listing: &mut Listing) {
        let mut known: BTreeSet<Location> = listing.entries.iter().map(|entry| entry.real.clone()).collect();
        let mut waiting: Vec<Arc<Entry>> =
            listing.entries.iter().filter(|own| own.role != Role::Scenario).cloned().collect();
        while let Some(importer) = waiting.pop() {
            for lead in &importer.leads {
                let Lead::File(file) = lead else { continue };
                if !known.insert(file.clone()) || !may_matter(file) {
                    continue;
                }
                listing.watch.add(file);
                let entry = self.text(file).and_then(|text| self.entry(file.clone(), text));
                let entry = entry.map(|entry| Arc::new(Entry { role: Role::Other, ..entry }));
                waiting.extend(entry.clone());
                listing.outside.extend(entry);
            }
        }
    }

    /// The editor's folders, and for a file outside them, its own folder.
    fn roots(&self, near: Option<&Location>) -> BTreeSet<Root> {
        let folders = &self.editor.folders;
        let is_outside = |file: &&Location| !folders.iter().any(|folder| file.is_within(folder)) && !self.is_copy(file);
        let ours = self.buffers.iter().filter(|(file, buffer)| self.role(file, &buffer.text) != Role::Other);
        let outside = ours.map(|(file, _)| file).chain(near).filter(is_outside);
        folders.iter().map(|folder| (folder.clone(), true)).chain(outside.map(|file| (file.folder(), false))).collect()
    }

    /// The TOSCA files and the scenarios that are open, in the editor's folders, or beside an open one or `near`.
    pub fn entries(&mut self, near: Option<&Location>) -> Vec<Arc<Entry>> {
        let roots = self.roots(near);
        self.index.listings.retain(|root, _| roots.contains(root));
        self.index.drop_outdated();
        for root in roots {
            if !self.index.listings.contains_key(&root) {
                let listing = self.list(&root);
                self.index.listings.insert(root, listing);
            }
        }
        let outside = self.index.listings.values().flat_map(|listing| &listing.outside);
        let listed = outside.chain(self.index.listings.values().flat_map(|listing| &listing.entries));
        let mut entries: BTreeMap<Location, Arc<Entry>> = listed.map(|own| (own.file.clone(), own.clone())).collect();
        for (file, buffer) in self.buffers.iter().filter(|(file, _)| !self.is_copy(file)) {
            let aliases = entries.values().filter(|entry| entry.real == buffer.real).map(|entry| entry.file.clone());
            for name in aliases.chain([file.clone()]).collect::<BTreeSet<_>>() {
                entries.remove(&name);
                entries.extend(self.entry(name.clone(), buffer.text.clone()).map(|entry| (name, Arc::new(entry))));
            }
        }
        entries.into_values().collect()
    }
}
