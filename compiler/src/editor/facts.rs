//! What an editor shows all over a file: the kind of each name, what was inferred, links, and the types' ancestry.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use scarpia_grammar::keynames::{Key, Referent, Shape, TypeKind};
use scarpia_grammar::yaml::Node;
use scarpia_grammar::{Lowered, SourceFile, Span};
use scarpia_ir::Mutability;

use super::names::{Slot, spelling};
use super::structure::{as_scalar, visit};
use super::{Inspection, SymbolKind};
use crate::Location;
use crate::load::ENTRY;
use crate::resolve::Part;

/// How many targets a hint names.
const SHOWN_TARGETS: usize = 3;

pub struct Token {
    pub range: Range<usize>,
    pub kind: SymbolKind,
    pub is_definition: bool,
    pub is_builtin: bool,
    pub mutability: Option<Mutability>,
}

/// Words to show after an offset.
pub struct Hint {
    pub offset: usize,
    pub label: String,
    pub explanation: &'static str,
}

pub struct Link {
    pub range: Range<usize>,
    pub target: Location,
    /// Of an import: the text that it gave.
    pub source: Option<Arc<SourceFile>>,
}

/// A relationship, by the lines of its keys, so that no name is part of it.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Wire {
    pub source_line: usize,
    requirement_line: usize,
    target_line: usize,
    /// Its position in the target.
    capability: Option<u32>,
}

pub struct TypeInfo {
    pub name: String,
    pub kind: TypeKind,
    pub key: Span,
    pub parent: Option<Span>,
}

impl Slot<'_> {
    /// As declared, or else the default for its kind. Parameters have none.
    pub(super) fn mutability(&self) -> Option<Mutability> {
        self.property.mutability.map(|(declared, _)| declared).or(match self.kind {
            SymbolKind::Property => Some(Mutability::Configurable),
            SymbolKind::Attribute => Some(Mutability::Mutable),
            _ => None,
        })
    }
}

impl<'a> Inspection<'a> {
    /// Whether a property that declares nothing becomes mutable with this value, or else with its default.
    pub(super) fn becomes_mutable(&self, slot: &Slot<'a>, value: Option<Node<'a>>) -> bool {
        let observed = value.or(slot.property.preset()).and_then(|value| self.resolved.observed.values.get(&value));
        slot.kind == SymbolKind::Property
            && slot.property.mutability.is_none()
            && observed.is_some_and(|observed| observed.typed.traits.mutable.is_some())
    }

    /// The value that a name's slot has there: the one assigned to that key, or that of the path which ends in it.
    pub(super) fn values_by_name(&self) -> FxHashMap<Node<'a>, Node<'a>> {
        let mut values = self.assigned_values();
        values.extend(
            self.resolved.observed.values.keys().filter(|node| node.call().is_none()).flat_map(|map| map.entries()),
        );
        let reads = self.resolved.observed.values.keys().filter_map(|node| node.call());
        let reads = reads.filter(|call| call.is(Lowered::Path) || call.name.starts_with("get_"));
        values.extend(reads.filter_map(|call| Some((call.args.iter().next_back()?, call.node))));
        values
    }

    /// The names of the entry, in order. They do not overlap.
    pub fn tokens(&self) -> Vec<Token> {
        let slots = self.slots();
        let values = self.values_by_name();
        let roots = self.program.files.iter().filter_map(|file| file.root());
        let mut kinds: FxHashMap<Node<'a>, SymbolKind> = roots.flat_map(Self::definitions).collect();
        kinds.extend(self.variables.iter().map(|(_, name)| (*name, SymbolKind::Variable)));
        let own = kinds.keys().map(|key| (*key, *key));
        let token = |(usage, definition): (Node<'a>, Node<'a>)| {
            let slot = slots.get(&definition);
            let is_inferred = slot.is_some_and(|slot| self.becomes_mutable(slot, values.get(&usage).copied()));
            Some(Token {
                range: spelling(usage, definition.text()),
                kind: *kinds.get(&definition)?,
                is_definition: usage == definition,
                is_builtin: self.model.scopes.is_builtin(definition),
                mutability: if is_inferred { Some(Mutability::Mutable) } else { slot.and_then(Slot::mutability) },
            })
        };
        let mut tokens: Vec<Token> =
            own.chain(self.uses()).filter(|(usage, _)| self.is_in_entry(*usage)).filter_map(token).collect();
        tokens.sort_by_key(|token| token.range.start);
        tokens.dedup_by(|next, kept| next.range.start < kept.range.end);
        tokens
    }

    /// What the text does not say: properties that turn out mutable, and the targets that were chosen.
    pub fn hints(&self) -> Vec<Hint> {
        let slots = self.slots();
        let values = self.assigned_values();
        let assigned =
            self.uses().filter_map(|(key, definition)| Some((key, slots.get(&definition)?, Some(*values.get(&key)?))));
        let defaults = slots.iter().filter(|(key, _)| self.is_in_entry(**key)).map(|(key, slot)| (*key, slot, None));
        let inferred = assigned.chain(defaults).filter(|(_, slot, value)| self.becomes_mutable(slot, *value));
        let explanation = "Its value depends on data that changes at run time.";
        let mut hints: Vec<Hint> = inferred
            .map(|(key, ..)| Hint { offset: key.range().end, label: "mutable".to_owned(), explanation })
            .collect();
        hints.extend(self.target_hints());
        hints.sort_by(|a, b| (a.offset, &a.label).cmp(&(b.offset, &b.label)));
        hints.dedup_by(|a, b| a.offset == b.offset && a.label == b.label);
        hints
    }

    /// For each requirement assignment: the nodes that fulfil it. `None` stands for an open one.
    pub(super) fn targets(&self) -> FxHashMap<u32, (Node<'a>, Vec<Option<String>>)> {
        let (resolved, mut targets) = (&self.resolved, FxHashMap::<u32, (Node<'a>, Vec<Option<String>>)>::default());
        for link in resolved.graph().entities.ids().filter_map(|entity| resolved.graph().as_link(entity)) {
            let (_, names) =
                targets.entry(link.assignment).or_insert((resolved.graph().key_of(link.source), Vec::new()));
            if names.len() <= SHOWN_TARGETS && (link.target.is_some() || link.open.is_some()) {
                let name = link.target.map(|place| resolved.graph().id_of(place.entity).to_string());
                names.extend((!names.contains(&name)).then_some(name));
            }
        }
        targets.retain(|_, (_, names)| !names.is_empty());
        targets
    }

    pub fn wires(&self) -> BTreeSet<Wire> {
        let graph = self.graph();
        let line = |entity| graph.key_of(entity).span().start().0;
        let wires = graph.entities.ids().filter_map(|entity| {
            let link = graph.as_link(entity)?;
            let target = link.target?;
            let capability = if let Part::Capability(position) = target.part { Some(position) } else { None };
            Some(Wire {
                source_line: line(link.source),
                requirement_line: line(entity),
                target_line: line(target.entity),
                capability,
            })
        });
        wires.collect()
    }

    fn target_hints(&self) -> impl Iterator<Item = Hint> {
        self.targets().into_iter().filter_map(|(position, (template, names))| {
            let assignment = &self.graph().assignments[position as usize];
            let named = assignment.body.and_then(|body| body.field_or_short(Key::Node));
            let named = named.and_then(|name| self.graph().template_names.get(name.text()));
            if named.is_some_and(|template| self.graph().templates[*template as usize].count.is_none()) {
                return None;
            }
            let (after, requirement) = match assignment.body {
                Some(_) => (assignment.key, String::new()),
                None => (template, format!("{} ", assignment.key.text())),
            };
            let label = format!("{requirement}→ {}", list_targets(&names));
            self.is_in_entry(after).then_some(Hint {
                offset: after.range().end,
                label,
                explanation: "What fulfils the requirement.",
            })
        })
    }

    /// Imports, and the artifacts that are there.
    pub fn links(&self) -> Vec<Link> {
        let program = self.program;
        let mut links = Vec::new();
        let entry = &program.files[ENTRY];
        let Some((root, dialect)) = entry.root().and_then(|root| Some((root, root.dialect()?))) else { return links };
        for import in &entry.imports {
            links.extend(import.target.map(|target| Link {
                range: import.span.range.clone(),
                target: program.files[target].location.clone(),
                source: Some(program.files[target].parsed.document.source().clone()),
            }));
        }
        visit(root, dialect, &mut |path| {
            let Some(step) = path.last().filter(|_| path[0].keyname() != Some(Key::Imports)) else { return };
            let Some(name) =
                step.value.as_str().filter(|_| as_scalar(step.shape, dialect) == Shape::Name(Referent::File))
            else {
                return;
            };
            let beside = [entry.location.folder(), program.root.clone()].map(|folder| folder.join(name));
            let local = || beside.into_iter().flatten().find(|file| self.resolved.request.sources.exists(file));
            let target = Location::from_url(name).or_else(local);
            links.extend(target.map(|target| Link { range: spelling(step.value, name), target, source: None }));
        });
        links
    }

    /// Every type that some file declares.
    pub fn types(&self) -> Vec<TypeInfo> {
        let model = self.model;
        let key =
            |id| model[id].key_node().map(|key: Node<'a>| key.document().source().span(spelling(key, key.text())));
        let info = |id| {
            let own: &crate::declare::Type<'a> = &model[id];
            Some(TypeInfo {
                name: own.name.to_owned(),
                kind: own.kind,
                key: key(id)?,
                parent: own.parent.and_then(key),
            })
        };
        model.type_ids().filter_map(info).collect()
    }
}

pub(super) fn list_targets(names: &[Option<String>]) -> String {
    let shown = names.iter().take(SHOWN_TARGETS).map(|name| name.as_deref().unwrap_or("open"));
    shown.chain((names.len() > SHOWN_TARGETS).then_some("…")).collect::<Vec<_>>().join(", ")
}
