//! The prefixes of imports as names: takes a checked file, and joins each `prefix:` to the import that declares it.

use scarpia_grammar::keynames::Key;
use scarpia_grammar::yaml::Node;

use super::Inspection;
use super::names::{Occurrence, spelling};
use crate::load::{ENTRY, FileId};

/// The `namespace` of one import.
#[derive(Clone, Copy)]
struct Declaration<'a> {
    name: Node<'a>,
    target: Option<FileId>,
}

fn occurrence(usage: scarpia_grammar::Span, declared: Node<'_>) -> Occurrence {
    let name = declared.text();
    Occurrence { usage, definition: declared.document().source().span(spelling(declared, name)), name: name.to_owned() }
}

impl<'a> Inspection<'a> {
    fn declarations_in(&self, id: FileId) -> Vec<Declaration<'a>> {
        let file = &self.program.files[id];
        let imports = file.root().and_then(|root| root.field(Key::Imports)).into_iter().flat_map(Node::one_or_many);
        let declaration = |(node, import): (Node<'a>, &crate::load::Import)| {
            Some(Declaration { name: node.field(Key::Namespace)?, target: import.target })
        };
        imports.zip(&file.imports).filter_map(declaration).collect()
    }

    /// A file's own imports with that prefix, or else those of the files that it imports with none.
    fn declarations_for(&self, file: FileId, prefix: &str) -> Vec<Declaration<'a>> {
        let mut files = vec![file];
        let mut found = Vec::new();
        let mut done = 0;
        while let Some(&next) = files.get(done) {
            found.extend(self.declarations_in(next).into_iter().filter(|own| own.name.text() == prefix));
            if done == 0 && !found.is_empty() {
                break;
            }
            let imports = self.program.files[next].imports.iter().filter(|import| import.prefix.is_none());
            for target in imports.filter_map(|import| import.target) {
                if !files.contains(&target) {
                    files.push(target);
                }
            }
            done += 1;
        }
        found
    }

    /// The prefixes before one use of a name, as in `outer:inner:Type`.
    fn prefixes_before(&self, usage: Node<'a>, definition: Node<'a>) -> Vec<Occurrence> {
        let source = usage.document().source();
        let end = spelling(usage, definition.text()).start;
        let head = source.text().get(usage.range().start..end).unwrap_or_default().trim_start_matches(['"', '\'', '$']);
        let mut start = end - head.len();
        let mut files = vec![self.model.scopes.file_of(usage)];
        let mut found = Vec::new();
        for prefix in head.strip_suffix(':').into_iter().flat_map(|head| head.split(':')) {
            let declarations: Vec<_> = files.iter().flat_map(|file| self.declarations_for(*file, prefix)).collect();
            let span = source.span(start..start + prefix.len());
            found.extend(declarations.iter().map(|own| occurrence(span.clone(), own.name)));
            files = declarations.iter().filter_map(|own| own.target).collect();
            start += prefix.len() + 1;
        }
        found
    }

    /// Imports that share a prefix share one namespace, so each is a use of the first.
    fn declared_prefixes(&self, file: FileId) -> Vec<Occurrence> {
        let all = self.declarations_in(file);
        let joined = |own: &Declaration<'a>| {
            let first = all.iter().find(|other| other.name.text() == own.name.text()).unwrap_or(own);
            occurrence(own.name.document().source().span(spelling(own.name, own.name.text())), first.name)
        };
        all.iter().map(joined).collect()
    }

    pub(super) fn prefixes_at(&self, offset: usize) -> Vec<Occurrence> {
        let mut found = self.declared_prefixes(ENTRY);
        for (usage, definition) in self.meanings(offset) {
            found.extend(self.prefixes_before(usage, definition));
        }
        found.retain(|own| (own.usage.range.start..=own.usage.range.end).contains(&offset));
        found
    }

    /// Whether any import, in any file, has that prefix.
    fn has_prefix(&self, name: &str) -> bool {
        let mut imports = self.program.files.iter().flat_map(|file| &file.imports);
        imports.any(|import| import.prefix.as_deref() == Some(name))
    }

    pub fn is_prefix_at(&self, offset: usize) -> bool {
        !self.prefixes_at(offset).is_empty()
    }

    /// Whether the entry can use that prefix already.
    pub fn sees_prefix(&self, name: &str) -> bool {
        !self.declarations_for(ENTRY, name).is_empty()
    }

    pub(super) fn prefixes_named(&self, name: &str) -> Vec<Occurrence> {
        if !self.has_prefix(name) {
            return Vec::new();
        }
        let mut found: Vec<_> = (0..self.program.files.len()).flat_map(|file| self.declared_prefixes(file)).collect();
        for (usage, definition) in self.uses().filter(|(usage, _)| usage.text().contains(name)) {
            found.extend(self.prefixes_before(usage, definition));
        }
        found.retain(|own| own.name == name);
        found
    }
}
