//! Tells which faults of imported files the service depends on. The others cannot fail it.
//!
//! While the service is resolved, every definition that it uses is noted. A fault then belongs to the smallest
//! definition around it. Invariant: only what lies in a type, a function or a file's notes can be unreached, and
//! whenever the service has a value or a type that is not sound, some error stays.

use std::collections::BTreeMap;
use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};
use scarpia_grammar::keynames::{Entity, Key};
use scarpia_grammar::yaml::{Kind, Node};
use scarpia_grammar::{Code, Diagnostic, Span};
use scarpia_ir::internal::display::counted;

use super::address;
use crate::Options;
use crate::load::{ENTRY, File, FileId, Program};

/// What the service uses.
#[derive(Clone, Default)]
pub struct Reach<'a> {
    /// Whether what is being checked belongs to the service, and there are imports whose faults it may spare.
    pub is_recording: bool,
    /// The keys of the definitions in use, and the defaults in use.
    pub used: FxHashSet<Node<'a>>,
    /// The keys of the lists and maps that have an entry, and of the types that relationships have or target.
    pub filled: FxHashSet<Node<'a>>,
    /// Names that were not found, and not reported because a failed import might have supplied them.
    pub hidden: Vec<Node<'a>>,
    /// Whether the service has a value that is invalid, or a type that is incomplete.
    pub is_unsound: bool,
}

/// The smallest node found so far around one place.
#[derive(Clone, Copy)]
struct Holder {
    length: usize,
    is_reached: bool,
}

/// One walk through a file, for some places in it.
struct Search<'r, 'a> {
    reach: &'r Reach<'a>,
    /// Byte offsets in rising order, each with its holder.
    places: Vec<(usize, Holder)>,
    /// With none, all that a node holds lies inside its own text.
    has_anchors: bool,
}

/// Which places of the imported files the service reaches, by the address of the file and the byte offset.
struct Reached(FxHashMap<(usize, usize), bool>);

impl Reached {
    fn contains(&self, span: &Span) -> bool {
        self.0.get(&(address(&span.file), span.range.start)) != Some(&false)
    }
}

impl<'a> Reach<'a> {
    /// Puts one finding for each imported file in the place of those that the service does not reach.
    pub fn sum_up_unreached(
        &self,
        diagnostics: Vec<Diagnostic>,
        program: &'a Program,
        options: &Options,
        is_of_service: impl Fn(&Diagnostic) -> bool,
    ) -> Vec<Diagnostic> {
        let entry = &program.files[ENTRY];
        let has_service = entry.root().is_some_and(|root| root.entry(Key::Service).is_some());
        // To check a profile is to check all its files.
        let is_own = |file: &File| !has_service && entry.profile.is_some() && file.profile == entry.profile;
        let imports = program.files.iter().enumerate().skip(1);
        let imports = imports.filter(|(_, file)| !file.location.is_builtin() && !is_own(file));
        let imports: FxHashMap<usize, FileId> =
            imports.map(|(id, file)| (address(file.parsed.document.source()), id)).collect();
        let import_of = |span: &Span| imports.get(&address(&span.file)).copied();
        let hidden: Vec<Span> = self.hidden.iter().map(|name| name.span()).collect();
        let reached = self.search(program, &imports, diagnostics.iter().flat_map(places).chain(&hidden));
        let misses_a_name = hidden.iter().any(|name| reached.contains(name));
        let matters = |diagnostic: &Diagnostic| match diagnostic.code {
            _ if import_of(&diagnostic.span).is_none() || is_of_service(diagnostic) => true,
            // These are about a whole file, or about the run.
            Code::YamlSyntax | Code::InvalidEncoding | Code::LimitExceeded => true,
            _ if is_missing_import(diagnostic) => misses_a_name,
            // A file of types is there for the names that it gathers, and neither import has the fault by itself.
            Code::DuplicateDefinition if !has_service && joins_files(diagnostic) => true,
            _ => places(diagnostic).any(|place| reached.contains(place)),
        };
        if self.is_unsound && !diagnostics.iter().any(|diagnostic| diagnostic.is_error() && matters(diagnostic)) {
            return diagnostics;
        }
        let (mut kept, unreached): (Vec<Diagnostic>, Vec<Diagnostic>) = diagnostics.into_iter().partition(matters);
        let mut by_file: BTreeMap<Option<FileId>, Vec<Diagnostic>> = BTreeMap::new();
        let is_allowed = |fault: &Diagnostic| options.allow.contains(&fault.code) || options.allows_in_its_place(fault);
        for fault in unreached.into_iter().filter(|fault| fault.is_error() || !is_allowed(fault)) {
            if is_missing_import(&fault) {
                // Nobody can tell what the file would have defined again, so this is never only counted.
                let code = fault.code;
                kept.push(fault.tolerated(code).note("the service needs no name that is missing"));
            } else {
                by_file.entry(import_of(&fault.span)).or_default().push(fault);
            }
        }
        kept.extend(by_file.values().filter_map(|faults| summary(faults)));
        kept
    }

    fn search<'s>(
        &self,
        program: &'a Program,
        imports: &FxHashMap<usize, FileId>,
        spans: impl Iterator<Item = &'s Span>,
    ) -> Reached {
        let mut offsets: FxHashMap<usize, Vec<usize>> = FxHashMap::default();
        for span in spans {
            offsets.entry(address(&span.file)).or_default().push(span.range.start);
        }
        let mut reached = FxHashMap::default();
        for (file, mut offsets) in offsets {
            let Some(root) = imports.get(&file).and_then(|id| program.files[*id].root()) else { continue };
            offsets.sort_unstable();
            let outside = Holder { length: usize::MAX, is_reached: true };
            let places = offsets.into_iter().map(|at| (at, outside)).collect();
            let mut search = Search { reach: self, places, has_anchors: root.document().has_anchors() };
            search.visit_file(root);
            reached.extend(search.places.into_iter().map(|(at, holder)| ((file, at), holder.is_reached)));
        }
        Reached(reached)
    }
}

/// The places of the definitions that a finding is about.
fn places(diagnostic: &Diagnostic) -> impl Iterator<Item = &Span> {
    let is_shared = matches!(diagnostic.code, Code::DuplicateKey | Code::DuplicateDefinition | Code::TypeCycle);
    let others = diagnostic.related.iter().filter(move |_| is_shared).map(|related| &related.span);
    std::iter::once(&diagnostic.span).chain(others)
}

fn is_missing_import(diagnostic: &Diagnostic) -> bool {
    matches!(diagnostic.code, Code::ImportNotFound | Code::UnknownProfile)
}

fn joins_files(diagnostic: &Diagnostic) -> bool {
    diagnostic.related.iter().any(|related| address(&related.span.file) != address(&diagnostic.span.file))
}

/// It stands at the first error, or else at the first warning.
fn summary(faults: &[Diagnostic]) -> Option<Diagnostic> {
    let first = faults.iter().min_by_key(|fault| (!fault.is_error(), fault.span.range.start))?;
    let message = format!("this file has {} in what the service does not use", counted(faults.len() as u64, "fault"));
    let diagnostic = Diagnostic::new(Code::UnreachedFaults, first.span.clone(), message).label(&first.message);
    Some(diagnostic.help("to see them all, check this file by itself, or use `--strict`"))
}

impl<'a> Search<'_, 'a> {
    fn visit_file(&mut self, root: Node<'a>) {
        for (key, value) in root.entries() {
            match key.key() {
                Some(Key::Types(_) | Key::Functions | Key::Repositories) => self.definitions(value, false),
                Some(Key::Description | Key::Metadata | Key::DslDefinitions | Key::Inert) => {
                    self.mark(key.range(), false);
                    self.visit(value, key, false);
                }
                // A fault here may change which definitions there are. An alias here may lead into a type.
                _ => self.visit_whole(value),
            }
        }
    }

    fn may_hold_a_place(&self, node: Node<'a>) -> bool {
        let first = self.places.partition_point(|(at, _)| *at < node.range().start);
        self.has_anchors || self.places.get(first).is_some_and(|(at, _)| *at < node.range().end)
    }

    fn mark(&mut self, range: Range<usize>, is_reached: bool) {
        let first = self.places.partition_point(|(at, _)| *at < range.start);
        for (_, holder) in self.places[first..].iter_mut().take_while(|(at, _)| *at < range.end) {
            // An alias leads to one node twice, and one use is enough.
            if range.len() < holder.length || (range.len() == holder.length && is_reached) {
                *holder = Holder { length: range.len(), is_reached };
            }
        }
    }

    /// A section whose entries are each used or not. `is_reached` is for what lies between them.
    fn definitions(&mut self, section: Node<'a>, is_reached: bool) {
        if !self.may_hold_a_place(section) {
            return;
        }
        self.mark(section.range(), is_reached);
        let mut is_used = false;
        for (key, body) in section.named_items() {
            // One that is named like a keyname is probably a part of the one before it, indented too little.
            is_used = self.reach.used.contains(&key) || (is_used && is_keyname_of_a_type(key.text()));
            self.mark(key.range(), is_used);
            if !self.may_hold_a_place(body) {
                continue;
            }
            self.visit(body, key, is_used);
            // The range says whether an unassigned requirement is in use at all.
            if let Some((_, range)) = body.entry(Key::CountRange) {
                self.mark(range.range(), is_reached);
            }
            // What is not understood may have been meant to put the definition to use, as a default does.
            for (unknown, _) in body.entries().filter(|(key, _)| key.key().is_none() && !body.is_short()) {
                self.mark(unknown.range(), is_reached);
            }
        }
    }

    /// `owner` is the key of the nearest definition that is used or not by itself.
    fn visit(&mut self, node: Node<'a>, owner: Node<'a>, is_reached: bool) {
        if !self.may_hold_a_place(node) {
            return;
        }
        self.mark(node.range(), is_reached);
        for item in arguments(node).chain(node.items().iter()) {
            self.visit(item, owner, is_reached);
        }
        for (key, value) in node.entries() {
            let is_part_reached = match key.key() {
                Some(Key::Properties | Key::Attributes | Key::Inputs | Key::Requirements) => {
                    self.mark(key.range(), is_reached);
                    self.definitions(value, is_reached);
                    continue;
                }
                Some(Key::Description | Key::Version) => false,
                // A map may say what is mutable or secret.
                Some(Key::Metadata) => is_reached && value.kind() == Kind::Map,
                Some(Key::Default | Key::Value) => self.reach.used.contains(&value),
                Some(Key::EntrySchema | Key::KeySchema | Key::ValidSourceTypes | Key::ValidRelationshipTypes) => {
                    is_reached && self.reach.filled.contains(&owner)
                }
                _ => is_reached,
            };
            self.mark(key.range(), is_part_reached);
            self.visit(value, owner, is_part_reached);
        }
    }

    fn visit_whole(&mut self, node: Node<'a>) {
        if !self.may_hold_a_place(node) {
            return;
        }
        self.mark(node.range(), true);
        let entries = node.entries().flat_map(|(key, value)| [key, value]);
        for child in arguments(node).chain(node.items().iter()).chain(entries) {
            self.visit_whole(child);
        }
    }
}

fn is_keyname_of_a_type(name: &str) -> bool {
    let tables = [Entity::NodeType, Entity::RelationshipType, Entity::DataType, Entity::InterfaceType];
    // These are common names of properties too, and say nothing of the graph.
    !matches!(name, "description" | "metadata" | "version")
        && tables.iter().flat_map(|entity| entity.table()).any(|row| row.name == name)
}

/// The parts of a constraint or an expression that was lowered to a call.
fn arguments(node: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    node.call().filter(|_| node.kind() == Kind::Call).into_iter().flat_map(|call| call.args.iter())
}
