//! Where each name is defined and used, down to the characters that spell it.

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use scarpia_grammar::Span;
use scarpia_grammar::keynames::{Key, Shape};
use scarpia_grammar::yaml::Node;

use super::Inspection;
use super::outline::{SymbolKind, is_definition};
use super::structure::{path_to, visit};
use crate::declare::{Layout, Members, Property};

/// A use of a name, or a definition, which is its own use.
#[derive(Clone)]
pub struct Occurrence {
    pub usage: Span,
    pub definition: Span,
    /// As it is defined. The usage may be another name for it, such as an alias or a normative type's short name.
    pub name: String,
}

/// The characters of a node that spell a name: `prefix:Type`, `Interface.operation` and `$function` hold more.
pub(super) fn spelling(node: Node<'_>, name: &str) -> Range<usize> {
    let range = node.range();
    let text = node.document().source().text();
    let written = text.get(range.clone()).unwrap_or_default();
    let is_whole = |at: &usize| {
        let before = &written[..*at];
        let after = &written[at + name.len()..];
        (before.is_empty() || before.ends_with(['"', '\'', ':', '.', '$', ' ']))
            && (after.is_empty() || after.starts_with(['"', '\'', '.', '$', '\\']))
    };
    let found = written.rmatch_indices(name).map(|(at, _)| at).find(is_whole).filter(|_| !name.is_empty());
    found.map_or(range.clone(), |at| range.start + at..range.start + at + name.len())
}

fn occurrence((usage, definition): (Node<'_>, Node<'_>)) -> Occurrence {
    let span = |node: Node<'_>| node.document().source().span(spelling(node, definition.text()));
    Occurrence { usage: span(usage), definition: span(definition), name: definition.text().to_owned() }
}

/// A definition that holds others, by its key.
type Owner<'a> = (SymbolKind, Node<'a>);

/// What a key in a checked file defines, its body, and the outermost definition that holds it.
pub(super) fn describe(key: Node<'_>) -> Option<(SymbolKind, Node<'_>, Option<Owner<'_>>)> {
    let path = path_to(key.document().root()?, key.range().start, key.dialect()?);
    let owner = (1..path.len()).find_map(|depth| Some((SymbolKind::at(&path[..depth])?, path[depth - 1].key?)));
    Some((SymbolKind::at(&path)?, path.last()?.value, owner))
}

/// A property, attribute or parameter.
#[derive(Clone)]
pub(super) struct Slot<'a> {
    pub property: Arc<Property<'a>>,
    pub kind: SymbolKind,
}

impl<'a> Inspection<'a> {
    /// Each use of a name in a TOSCA file, once, with the key that defines it.
    pub(super) fn uses(&self) -> impl Iterator<Item = (Node<'a>, Node<'a>)> {
        let mut seen = FxHashSet::default();
        let is_name = |(usage, definition): &(Node<'a>, Node<'a>)| {
            usage != definition && usage.is_scalar() && usage.dialect().is_some() && !usage.range().is_empty()
        };
        self.references.iter().copied().filter(is_name).filter(move |pair| seen.insert(*pair))
    }

    /// The keys that define something in a file.
    pub(super) fn definitions(root: Node<'a>) -> Vec<(Node<'a>, SymbolKind)> {
        let mut found = Vec::new();
        let Some(dialect) = root.dialect() else { return found };
        visit(root, dialect, &mut |path| {
            found.extend(
                path.last().filter(|step| is_definition(step)).and_then(|step| step.key).zip(SymbolKind::at(path)),
            );
        });
        found
    }

    /// What the name at an offset of the entry stands for. In a type it may be several things, one for each instance.
    pub(super) fn meanings(&self, offset: usize) -> Vec<(Node<'a>, Node<'a>)> {
        let is_there = |(usage, _): &(Node<'a>, Node<'a>)| {
            self.is_in_entry(*usage) && (usage.range().start..=usage.range().end).contains(&offset)
        };
        let mut found: Vec<_> = self.uses().filter(is_there).collect();
        let distance = |(usage, definition): &(Node<'a>, Node<'a>)| {
            let range = spelling(*usage, definition.text());
            range.start.saturating_sub(offset) + offset.saturating_sub(range.end)
        };
        let nearest = found.iter().map(distance).min();
        found.retain(|pair| Some(distance(pair)) == nearest);
        if found.is_empty() {
            let own = self.root().map(Self::definitions).unwrap_or_default();
            let own = own.into_iter().map(|(key, _)| (key, key));
            found.extend(self.variables.iter().copied().chain(own).filter(is_there).take(1));
        }
        found
    }

    pub fn occurrences_at(&self, offset: usize) -> Vec<Occurrence> {
        let prefixes = self.prefixes_at(offset);
        if prefixes.is_empty() { self.meanings(offset).into_iter().map(occurrence).collect() } else { prefixes }
    }

    /// The uses of everything that has this name, in the entry and in all that it imports.
    pub fn occurrences_of(&self, name: &str) -> Vec<Occurrence> {
        let uses = self.uses().filter(|(_, definition)| definition.text() == name);
        uses.map(occurrence).chain(self.prefixes_named(name)).collect()
    }

    /// Each mention of a comprehension's variable in the entry, in the order of the text.
    pub fn variables(&self) -> Vec<Occurrence> {
        self.variables.iter().copied().map(occurrence).collect()
    }

    /// Every property, attribute and parameter, by the key that defines it.
    pub(super) fn slots(&self) -> FxHashMap<Node<'a>, Slot<'a>> {
        let resolved = &self.resolved;
        let mut slots = FxHashMap::default();
        let mut add = |members: &Members<'a, Property<'a>>, kind| {
            for (_, property) in members.iter() {
                slots.entry(property.key).or_insert_with(|| Slot { property: property.clone(), kind });
            }
        };
        let types = resolved.request.model.type_ids().map(|id| &resolved.request.model[id].layout);
        let mut waiting: Vec<&Arc<Layout<'a>>> =
            types.chain(resolved.graph().templates.iter().map(|own| &own.layout)).collect();
        let mut seen = FxHashSet::default();
        while let Some(layout) = waiting.pop() {
            if !seen.insert(Arc::as_ptr(layout)) {
                continue;
            }
            add(&layout.properties, SymbolKind::Property);
            add(&layout.attributes, SymbolKind::Attribute);
            add(&layout.inputs, SymbolKind::Input);
            for (_, own) in layout.operations.iter().chain(layout.notifications.iter()).chain(layout.events.iter()) {
                add(&own.inputs, SymbolKind::Input);
                add(&own.outputs, SymbolKind::Output);
            }
            waiting.extend(layout.capabilities.iter().chain(layout.interfaces.iter()).map(|(_, part)| part));
            waiting.extend(layout.requirements.iter().map(|(_, requirement)| &requirement.relationship));
        }
        for property in resolved.inputs().values().map(|input| input.definition.clone()) {
            slots.insert(property.key, Slot { property, kind: SymbolKind::Input });
        }
        slots
    }

    /// The keys of the entry that are given a value, each with that value.
    pub(super) fn assigned_values(&self) -> FxHashMap<Node<'a>, Node<'a>> {
        let mut found = FxHashMap::default();
        let Some((root, dialect)) = self.root().and_then(|root| Some((root, root.dialect()?))) else { return found };
        visit(root, dialect, &mut |path| match path {
            [.., section, step] if section.keyname() == Some(Key::Properties) && step.shape == Shape::Value => {
                found.extend(step.key.map(|key| (key, step.value)));
            }
            _ => {}
        });
        found
    }
}
