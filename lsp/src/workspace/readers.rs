//! Who can see whom: takes some files, and returns those whose checks may read one of them.
//!
//! Invariant: it may name a file too many, and leaves none out.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use scarpia_compiler::Location;
use scarpia_project::disk;

use super::index::Lead;
use super::{Entry, Role, Texts, Workspace, settings_above};

impl Entry {
    /// The leads by which other files may come to it.
    fn addresses(&self) -> impl Iterator<Item = Lead> {
        let names = [self.file.file_name().to_owned()].into_iter().chain(self.profile.clone());
        names.map(Lead::Name).chain([Lead::File(self.real.clone())])
    }

    /// Those that no other file imports.
    pub fn outermost(entries: &[Arc<Self>]) -> HashSet<&Location> {
        let leads: HashSet<&Lead> = entries.iter().flat_map(|entry| &entry.leads).collect();
        let unnamed = entries.iter().filter(|entry| !entry.addresses().any(|address| leads.contains(&address)));
        unnamed.map(|entry| &entry.file).collect()
    }
}

impl Workspace {
    /// The scarpia.toml of a service, and the inputs files that it names.
    pub fn given_files(&self, service: &Location) -> Vec<Location> {
        let Some(settings) = settings_above(service).find(|file| disk::path(file).is_file()) else { return Vec::new() };
        let mut files = self.project(service, &Texts::new()).options.input_files;
        files.retain(|file| *file != settings);
        files.push(settings);
        files
    }

    /// The services to which an inputs file or a scarpia.toml gives values. `file` is a real name.
    pub fn services_given(&self, entries: &[Arc<Entry>], file: &Location) -> Vec<Arc<Entry>> {
        let mut by_settings = HashMap::new();
        let is_given = |entry: &&Arc<Entry>| {
            let settings = settings_above(&entry.file).find(|file| disk::path(file).is_file());
            let has_it = || self.given_files(&entry.file).iter().any(|given| self.real(given) == *file);
            *by_settings.entry(settings).or_insert_with(has_it)
        };
        entries.iter().filter(|entry| entry.role == Role::Service).filter(is_given).cloned().collect()
    }

    /// The entries that are among `files`, or lead to one. Those have their real names, and `asker` can see them.
    pub fn readers(&self, entries: &[Arc<Entry>], asker: &Location, files: BTreeSet<Location>) -> Vec<Arc<Entry>> {
        let libraries = self.project(asker, &Texts::new()).options.libraries;
        let libraries: Vec<Location> = libraries.iter().map(|folder| self.real(folder)).collect();
        let needs_no_import = |file: &Location| {
            !self.buffers.contains_key(file) && !disk::path(file).is_file()
                || libraries.iter().any(|folder| file.is_within(folder))
        };
        let mut by_lead: HashMap<&Lead, Vec<&Arc<Entry>>> = HashMap::new();
        let mut by_real: HashMap<&Location, Vec<&Arc<Entry>>> = HashMap::new();
        for entry in entries {
            entry.leads.iter().for_each(|lead| by_lead.entry(lead).or_default().push(entry));
            by_real.entry(&entry.real).or_default().push(entry);
        }
        let mut waiting: Vec<Location> = files.iter().cloned().collect();
        let mut reached = files;
        while let Some(file) = waiting.pop() {
            if needs_no_import(&file) {
                return entries.to_vec();
            }
            let mut addresses = vec![Lead::Anywhere, Lead::Name(file.file_name().to_owned()), Lead::File(file.clone())];
            let mut readers: Vec<Arc<Entry>> = Vec::new();
            match by_real.get(&file) {
                Some(aliases) => addresses.extend(aliases.iter().flat_map(|alias| alias.addresses())),
                // It was reached through a profile or an import path, from files that the index does not have.
                None if self.text(&file).is_some_and(|text| text.is_tosca()) => return entries.to_vec(),
                None => readers = self.services_given(entries, &file),
            }
            readers.extend(addresses.iter().filter_map(|address| by_lead.remove(address)).flatten().cloned());
            waiting.extend(readers.iter().map(|entry| entry.real.clone()).filter(|real| reached.insert(real.clone())));
        }
        entries.iter().filter(|entry| reached.contains(&entry.real)).cloned().collect()
    }
}
