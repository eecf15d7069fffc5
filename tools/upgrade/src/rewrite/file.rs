//! Rewrites the top level of a file: its version, the facts that move into its metadata, and its imports.

use scarpia_compiler::internal::survey::{File, FileId};
use scarpia_compiler::{Code, Diagnostic, Location};
use scarpia_grammar::keynames::{Entity, Key};
use scarpia_grammar::yaml::{Document, Kind, Node};
use scarpia_grammar::{Limits, VERSION_KEY};

use super::{Definition, Entry, Plan, Rewriter};
use crate::names::{Home, PROFILE};
use crate::text::Term;

/// The import by which a file in `folder` sees a home. `None` if it needs none.
pub fn import_term(plan: Plan<'_, '_>, folder: &Location, home: Home) -> Option<Term> {
    let location = match home {
        Home::Profile => return Some(Term::entry("profile", Term::string(PROFILE))),
        Home::Support => &plan.places.support,
        Home::File(file) => &plan.facts.survey.program.files[file].location,
    };
    let path = plan.places.is_moved(location).then(|| location.relative_to(folder));
    // A library that stays where it is needs no import.
    path.or_else(|| location.as_url()).map(|url| Term::string(&url))
}

impl<'a> Rewriter<'_, 'a> {
    fn own_file(&self) -> &'a File {
        &self.facts.survey.program.files[self.file]
    }

    pub fn whole_file(&mut self, root: Node<'a>) {
        self.hide_duplicates();
        let file = Definition { key: root, body: root, entity: Entity::File, parent: Entity::File };
        self.version(root);
        self.definition(file);
        self.move_facts(root);
        self.imports(root);
    }

    /// Of two equal keys the last counts, and TOSCA 2.0 allows only one.
    fn hide_duplicates(&mut self) {
        let duplicates = self.own_file().parsed.diagnostics.iter().filter(|found| found.code == Code::DuplicateKey);
        for first in duplicates.filter_map(|found| found.related.first()) {
            if !self.editor.is_in_flow(first.span.range.start) {
                self.editor.comment_out_hidden(first.span.range.start);
                let message = format!("`{}` is a comment now: a later key replaces it", first.span.text());
                self.warnings.push(Diagnostic::new(Code::NotUpgraded, first.span.clone(), message));
            }
        }
    }

    fn version(&mut self, root: Node<'a>) {
        let version = self.plan.dialect.version_string();
        let Some((first, _)) = root.entries().next() else { return };
        match root.entry(Key::Version) {
            Some((key, value)) if key == first => return self.editor.rename(value, version),
            Some((key, value)) => self.editor.remove(key, value),
            None => {}
        }
        if root.is_flow() {
            return self.editor.insert(root.range().start + 1, &format!("\"{VERSION_KEY}\": \"{version}\", "));
        }
        self.editor.insert_above(first.range().start, &format!("{VERSION_KEY}: {version}"));
    }

    /// Such as `template_name`, which early versions have at the top level.
    fn move_facts(&mut self, root: Node<'a>) {
        let metadata = root.entry(Key::Metadata).filter(|(_, metadata)| metadata.kind() == Kind::Map);
        let mut moved = Vec::new();
        let mut last = None;
        for (key, value) in root.entries().filter(|(key, value)| key.key() == Some(Key::FileFact) && !value.is_null()) {
            if metadata.is_some_and(|(_, metadata)| metadata.get(key.text()).is_some()) {
                self.set_aside(Entry { key, value }, "`metadata` has it too");
                continue;
            }
            let term = value.as_name().map(Term::string).unwrap_or_else(|| self.data_term(value));
            moved.push((key.text().to_owned(), term));
            self.editor.remove(key, value);
            last = Some(Entry { key, value });
        }
        match (metadata, last) {
            (Some((key, map)), _) => moved.into_iter().for_each(|(name, term)| self.editor.add(key, map, &name, term)),
            (None, Some(last)) => self.editor.add_after(last.key, last.value, "metadata", Term::map(moved).tall()),
            (None, None) => {}
        }
    }

    fn imports(&mut self, root: Node<'a>) {
        let folder = self.own_file().location.folder();
        let homes = self.homes.iter().filter(|home| **home != Home::File(self.file));
        let added: Vec<Term> = homes.filter_map(|home| import_term(self.plan, &folder, *home)).collect();
        let Some((key, list)) = root.entry(Key::Imports).filter(|(_, list)| !list.is_null()) else {
            let is_preamble = |(key, _): &(Node<'a>, Node<'a>)| {
                matches!(key.key(), None | Some(Key::Version | Key::Description | Key::Metadata | Key::FileFact))
            };
            match (root.entries().take_while(is_preamble).last(), root.entries().next()) {
                _ if added.is_empty() => {}
                (Some((key, value)), _) => self.editor.add_after(key, value, "imports", Term::list(added).tall()),
                (None, Some((first, _))) if !root.is_flow() => {
                    self.editor
                        .insert_above(first.range().start, &format!("imports: {}", Term::list(added).in_one_line()));
                }
                (None, _) => self.editor.add(root, root, "imports", Term::list(added)),
            }
            return;
        };
        let is_plain_item = |import: Node<'a>| match list.is_flow() {
            true => !self.editor.follows_a_key(import),
            false => self.editor.dash_of(import).is_some(),
        };
        if list.kind() != Kind::List || !list.items().iter().all(is_plain_item) {
            return self.named_imports(Entry { key, value: list }, added);
        }
        for (position, import) in list.items().iter().enumerate() {
            self.import(key, import, position);
        }
        if !added.is_empty() {
            self.editor.add_items(key, list, added);
        }
    }

    fn import(&mut self, list_key: Node<'a>, import: Node<'a>, position: usize) {
        let owner = Definition { key: list_key, body: import, entity: Entity::Import, parent: Entity::File };
        let new_path = self.new_path(import, position);
        for (key, value) in import.entries() {
            match key.key() {
                Some(Key::Url) => self.rename_key(key, Entity::Import),
                Some(Key::Repository) if new_path.is_some() => {
                    self.set_aside(Entry { key, value }, "the file is upgraded with this one");
                }
                _ => self.keyname(Entry { key, value }, owner),
            }
        }
        if let Some((written, path)) = import.field_or_short(Key::Url).zip(new_path) {
            self.editor.rename(written, &path);
        }
    }

    /// The path from this file to one that moves with it, unless the import says just that.
    fn new_path(&self, import: Node<'a>, position: usize) -> Option<String> {
        let file = self.own_file();
        let target: FileId = file.imports.get(position)?.target?;
        let target = &self.facts.survey.program.files[target].location;
        let written = import.field_or_short(Key::Url)?.text();
        let folder = file.location.folder();
        let is_direct = import.field(Key::Repository).is_none()
            && !written.starts_with('/')
            && folder.join(written).as_ref() == Some(target);
        (self.plan.places.is_moved(target) && !is_direct).then(|| target.relative_to(&folder))
    }

    /// Before 1.2 an import may have a name, which nothing refers to. One that is more than the file's becomes a description.
    fn named_imports(&mut self, section: Entry<'a>, added: Vec<Term>) {
        // The shape check has put each import in the place of its name.
        let (written, _) = Document::parse(section.key.document().source().clone(), &Limits::default());
        let written = written.root().and_then(|root| root.get(section.key.text()));
        let names: Vec<_> = written.into_iter().flat_map(Node::named_items).collect();
        let mut imports = Vec::new();
        for (position, import) in section.value.one_or_many().enumerate() {
            let new_path = self.new_path(import, position);
            let url = import.field_or_short(Key::Url).map_or("", Node::text);
            let mut entries = vec![("url".to_owned(), Term::string(new_path.as_deref().unwrap_or(url)))];
            for (key, value) in import.entries() {
                let row = Entity::Import.keynames(self.plan.dialect).find(|row| Some(row.key) == key.key());
                match row {
                    _ if key.key() == Some(Key::Url) || value.is_null() => {}
                    Some(row) if row.key != Key::Repository || new_path.is_none() => {
                        entries.push((row.name.to_owned(), self.data_term(value)));
                    }
                    _ => {
                        self.editor.quote(key.range().start..value.range().end, section.key.range().start);
                        self.warn(key, format!("`{}` is a comment now: the import has no use for it", key.text()));
                    }
                }
            }
            let name = names.iter().find(|(_, value)| value.range() == import.range()).map(|(name, _)| name);
            let is_told = |name: &str| url.contains(name) || import.field(Key::Description).is_some();
            if let Some(name) = name.filter(|name| !is_told(name.text())) {
                entries.push(("description".to_owned(), Term::string(name.text())));
            }
            let term = if entries.len() == 1 { entries.remove(0).1 } else { Term::map(entries) };
            imports.push(term.at(name.map_or(import.range().start, |name| name.range().start)));
        }
        imports.extend(added);
        self.editor.set_value(section.key, section.value, Term::list(imports).tall());
    }
}
